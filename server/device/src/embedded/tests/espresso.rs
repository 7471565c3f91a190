use super::*;

fn run(device: &mut Embedded, file: &str) -> Vec<TestResult> {
    device.run_test(&source(file)).unwrap().tests
}

#[test]
fn runs_espresso_tests() {
    let _turn = exclusive();
    let device = &mut start("buggy", 26);
    let results = run(device, "IdiomsTest.java");
    assert_eq!(results.len(), 11);
    for TestResult { name, outcome, .. } in &results {
        match (name.as_str(), outcome) {
            ("crashesInAClick", TestOutcome::AppFailed(failure)) => {
                check_is_crash(failure, "NoSuchElementException", "Sync.pickRoute");
            }
            ("crashesAfterTheLastAction", TestOutcome::AppFailed(failure)) => {
                check_is_crash(failure, "NegativeArraySizeException", "BackupService.pack");
            }
            ("crashesOnRotation", TestOutcome::AppFailed(failure)) => {
                check_is_crash(failure, "IllegalStateException", "RenameDialog.onCreateDialog");
            }
            ("crashesInANewProcess", TestOutcome::AppFailed(failure)) => {
                check_is_crash(failure, "NumberFormatException", "NotesApp.restoreSession");
            }
            ("crashesOnDenial", TestOutcome::AppFailed(failure)) => {
                check_is_crash(failure, "SecurityException", "EditorActivity.addLocation");
            }
            ("failsToFindAView", TestOutcome::Failed { exception, line, .. }) => {
                assert_eq!(exception, "androidx.test.espresso.NoMatchingViewException");
                let source = include_str!("IdiomsTest.java").lines();
                assert_eq!(
                    *line,
                    source.zip(1..).find(|it| it.0.contains("Nowhere")).map(|it| it.1)
                );
            }
            (name, TestOutcome::Passed) if name.starts_with("passes") => {}
            unexpected => panic!("{unexpected:?}"),
        }
    }

    let button = |seen: Observation| {
        seen.screen
            .widgets
            .into_iter()
            .find(|it| it.text.as_deref() == Some("Get started"))
            .unwrap()
    };
    let upright = button(device.reset().unwrap());
    assert_eq!(run(device, "TurningTest.java")[0].outcome, TestOutcome::Passed);
    let turned = button(device.perform(&Input::Wait { millis: 1 }).unwrap());
    assert_eq!((upright.is_turned, turned.is_turned, turned.bounds), (false, true, upright.bounds));

    let kotlin = run(device, "KotlinTest.kt");
    let TestOutcome::AppFailed(failure) = &kotlin[0].outcome else { panic!("{kotlin:?}") };
    check_is_crash(failure, "IllegalStateException", "RenameDialog.onCreateDialog");

    let folder = tempfile::tempdir().unwrap();
    for (file, text, part) in [
        ("Broken.java", "class Broken { int x = y; }", "Broken.java:1: error"),
        ("Empty.java", "public class Empty {}", "has no test"),
        ("notes.txt", "tap it", "Give a .java or a .kt file"),
    ] {
        fs::write(folder.path().join(file), text).unwrap();
        match device.run_test(&folder.path().join(file)) {
            Err(Error::BadInput(message)) => assert!(message.contains(part), "{message}"),
            other => panic!("{other:?}"),
        }
    }
    check_completes(device, "tap id=disc");
}
