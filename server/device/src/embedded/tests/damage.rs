use super::*;

#[test]
fn converted_classes_that_are_damaged_or_torn_are_made_again_once() {
    let (_turn, cache) = (exclusive(), Cache::locate().unwrap());
    // Its own name gives it a store that no other test has mapped.
    let app = AppFile { sha256: format!("damaged-{}", fastrand::u64(..)), ..fixture("buggy") };
    let run = || {
        let mut device = Embedded::start(&app, 26, &cache, &Job::silent()).unwrap();
        check_completes(&mut device, "tap id=disc");
    };
    run();
    let mut stores = fs::read_dir(cache.root().join("classes")).unwrap().flatten();
    let store =
        stores.find(|it| it.file_name().to_string_lossy().starts_with(&app.sha256)).unwrap().path();
    let mut bytes = fs::read(&store).unwrap();
    bytes.drain(100..200);
    bytes.iter_mut().step_by(997).for_each(|it| *it ^= 0x55);
    bytes.truncate(bytes.len() - 7);
    fs::write(&store, &bytes).unwrap();

    let grown = || {
        let before = fs::metadata(&store).unwrap().len();
        run();
        fs::metadata(&store).unwrap().len() - before
    };
    let (first, second) = (grown(), grown());
    fs::remove_file(&store).unwrap();
    // How many classes are converted ahead varies.
    assert!(second < first / 2, "{first} bytes were made again, and then {second}");
}
