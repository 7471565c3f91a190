use std::{io, net::TcpListener};

use super::*;

/// What the fixture's diagnostics screen says after it has tried this.
fn outcome(device: &mut Embedded, field: &str, value: &str, button: &str) -> String {
    let open = r#"menu; tap text="Tools"; tap text="Diagnostics""#;
    let steps = format!("{open}; type {value:?} into id={field}; tap id={button}");
    let screen = check_completes(device, &steps);
    let outcome = screen.widgets.into_iter().find(|it| it.id.as_deref() == Some("outcome"));
    outcome.unwrap().text.unwrap()
}

fn check_confined(bubblewrap: Option<Bubblewrap>) {
    let _turn = exclusive();
    let (cache, job) = (Cache::locate().unwrap(), Job::silent());
    let device =
        &mut Embedded::start_in(bubblewrap, &fixture("buggy"), 26, &Network::Offline, &cache, &job)
            .unwrap();

    let host = tempfile::tempdir().unwrap();
    fs::write(host.path().join("secret"), "of the host").unwrap();
    let direct = host.path().join("secret").display().to_string();
    let climbing = format!("/sdcard{}{direct}", "/..".repeat(20));
    let from_a_library =
        format!("{}/libraries{}{direct}", cache.root().display(), "/..".repeat(20));
    for path in [direct, climbing, from_a_library] {
        let said = outcome(device, "path", &path, "read_file");
        assert!(said.starts_with("Failed: java.io.FileNotFoundException"), "{path}: {said}");
    }
    let own = "/data/data/org.reprose.notes/shared_prefs/NotesActivity.xml";
    let said = outcome(device, "path", own, "read_file");
    assert!(said.starts_with("Read: <?xml"), "{said}");

    let test = host.path().join("ConfinedTest.java");
    let folder = host.path().display().to_string();
    fs::write(&test, include_str!("ConfinedTest.java").replace("HOST_FOLDER", &folder)).unwrap();
    let results = device.run_test(&test).unwrap().tests;
    let outcomes: Vec<_> = results.into_iter().map(|result| result.outcome).collect();
    assert_eq!(outcomes, [TestOutcome::Passed, TestOutcome::Passed]);
    assert_eq!(fs::read_dir(host.path()).unwrap().count(), 2, "nothing was added or deleted");

    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let said =
        outcome(device, "url", &format!("http://{}/", server.local_addr().unwrap()), "open_url");
    assert!(said.contains("Network is unreachable"), "{said}");
    assert_eq!(server.accept().unwrap_err().kind(), io::ErrorKind::WouldBlock);
}

#[test]
fn the_jvm_alone_keeps_the_app_from_the_host() {
    check_confined(None);
}

#[test]
fn bubblewrap_keeps_the_app_from_the_host() {
    match Bubblewrap::locate() {
        Ok(bubblewrap) => check_confined(Some(bubblewrap)),
        Err(cause) => eprintln!("skipped: {cause}"),
    }
}

#[test]
fn the_jvm_ends_when_its_pipe_closes() {
    let _turn = exclusive();
    let (cache, job) = (Cache::locate().unwrap(), Job::silent());
    let mut device =
        Embedded::start_in(None, &fixture("hang-on-launch"), 26, &Network::Offline, &cache, &job)
            .unwrap();
    // This is all that the JVM sees when reprose is killed.
    assert!(device.jvm.close_pipe_and_wait().success());
}
