//! The device against the fixture app. A JVM takes seconds to start, so each test does a lot.

mod confinement;
mod damage;
mod espresso;
mod inputs;
mod modern;
mod translation;

use std::{
    fs,
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
};

use reprose_support::sha256_hex;

use super::*;
use crate::{End, Player, Screen, Trace};

/// One JVM at a time, to spare a small machine.
fn exclusive() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn fixture(name: &str) -> AppFile {
    let apk = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../fixtures/app/{name}.apk"));
    let manifest = reprose_android::Apk::open(&apk).unwrap().manifest;
    AppFile {
        sha256: sha256_hex(&fs::read(&apk).unwrap()),
        package: manifest.package,
        min_sdk: manifest.min_sdk,
        target_sdk: manifest.target_sdk,
        apk,
    }
}

fn source(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src/embedded/tests").join(file)
}

fn start(name: &str, api: u32) -> Embedded {
    Embedded::start(&fixture(name), api, &Cache::locate().unwrap(), &Job::silent()).unwrap()
}

/// Plays steps, which `;` separates, on a fresh install and past its welcome.
fn play(device: &mut Embedded, steps: &str) -> (End, Screen) {
    play_from_launch(device, &format!("tap text=\"Get started\"; {steps}"))
}

fn play_from_launch(device: &mut Embedded, steps: &str) -> (End, Screen) {
    let text = steps.replace("; ", "\n");
    let mut player = Player::new(device);
    let end = player.replay(&Trace::parse(&text).unwrap().events()).unwrap().end;
    (end, player.screen().clone())
}

#[track_caller]
fn check_completes(device: &mut Embedded, steps: &str) -> Screen {
    let (end, screen) = play(device, steps);
    let texts: Vec<_> = screen.widgets.iter().filter_map(|widget| widget.text.as_ref()).collect();
    assert_eq!(end, End::Completed, "{steps}\nended on {:?} with {texts:?}", screen.foreground);
    screen
}

#[track_caller]
fn check_crashes(device: &mut Embedded, steps: &str, exception: &str, frame: &str) {
    match play(device, steps).0 {
        End::Failed(failure) => check_is_crash(&failure, exception, frame),
        other => panic!("{steps}\nended with {other:?}"),
    }
}

#[track_caller]
fn check_is_crash(failure: &Failure, exception: &str, frame: &str) {
    let Failure::Crash(crash) = failure else { panic!("{failure:?}") };
    assert!(crash.cause.exception.ends_with(exception), "{crash:?}");
    assert!(crash.cause.frames.iter().any(|each| each.ends_with(frame)), "{crash:?}");
    for each in crash.chain().flat_map(|thrown| &thrown.frames) {
        let foreign = ["reprose.", "org.robolectric.", "androidx.test.", "jdk."];
        assert!(!foreign.iter().any(|prefix| each.starts_with(prefix)), "{crash:?}");
        assert!(!each.contains("$$robo"), "{crash:?}");
    }
}

#[test]
fn refuses_a_level_that_it_lacks_or_that_is_too_old_for_the_app() {
    let app = AppFile { min_sdk: 21, ..fixture("buggy") };
    for api in [19, 27] {
        let started = Embedded::start(&app, api, &Cache::locate().unwrap(), &Job::silent());
        assert!(matches!(started, Err(Error::BadInput(_))));
    }
}

#[test]
fn recovers_from_a_hang_a_dead_jvm_and_a_cancel() {
    let _turn = exclusive();
    let job = Job::silent();
    let mut device =
        Embedded::start(&fixture("buggy"), 26, &Cache::locate().unwrap(), &job).unwrap();
    let steps = r#"tap id=corner; tap text="Storage"; tap text="Rebuild index""#;
    let End::Failed(Failure::Hang { frames }) = play(&mut device, steps).0 else { panic!() };
    assert!(frames.iter().any(|frame| frame.ends_with("SettingsFragment.rebuildIndex")));
    check_completes(&mut device, "tap id=disc");

    device.jvm.kill();
    let failure = device.perform(&Input::Home).unwrap().failure;
    assert!(matches!(failure, Some(Failure::Device { .. })), "{failure:?}");
    check_completes(&mut device, "tap id=disc");

    job.cancel();
    assert!(matches!(device.reset(), Err(Error::Cancelled)));
}

#[test]
fn reports_a_crash_on_launch_each_time() {
    let _turn = exclusive();
    let mut device = start("crash-on-launch", 26);
    for _ in 0..2 {
        let failure = device.reset().unwrap().failure.unwrap();
        check_is_crash(&failure, "IllegalStateException", "CrashActivity.onCreate");
    }
}
