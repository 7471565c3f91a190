//! What every device must do, checked on the fixture app. `reprose doctor --device` runs it.

use std::{fs, time::Instant};

use reprose_device::{End, Failure, Foreground, Player, Trace, embedded::TestOutcome};
use reprose_jvm::Finding;
use reprose_support::{Cache, Error, IoContext, Job, Result, sha256_hex, write_atomically};

use crate::{
    App, Options, Settings,
    confirm::{describe_outcome, run_test},
    devices,
    espresso::{self, Block, TestPlan},
    oracle::describe_failure,
    running::{BackEnd, Running},
};

const APK: &[u8] = include_bytes!("../../../fixtures/app/buggy.apk");
const START: &str = "tap text=\"Get started\"";
const CRASH: &str = "menu; tap text=Templates; tap text=\"Wine tasting\"";
const CRASHED: &str = "EmptyStackException in TemplatesActivity.use";

/// What must hold after a check's last event.
#[derive(Clone, Copy)]
enum Then {
    Nothing,
    Screenshot,
    Wide,
    Home,
    /// The failure's description begins so.
    Fails(&'static str),
}

/// Each name, whether no search can do without it, and its events after [`START`].
const CHECKS: [(&str, bool, &str, Then); 17] = [
    (
        "install, read and tap",
        true,
        "expect absent text=\"Get started\"; expect shown id=disc",
        Then::Screenshot,
    ),
    (
        "clear, long press, Back",
        true,
        "long-press row=1; expect shown text=Rename; back; expect absent text=Rename",
        Then::Nothing,
    ),
    (
        "typing",
        true,
        r#"tap id=disc; type first into id=title; type "it's $HOME & `a` \\ \"5%s\" *" into id=title; expect text "it's $HOME & `a` \\ \"5%s\" *" in id=title"#,
        Then::Nothing,
    ),
    (
        "Unicode text",
        false,
        "tap id=disc; type \"é 日本 😀\" into id=title; expect text \"é 日本 😀\" in id=title",
        Then::Nothing,
    ),
    (
        "swipe, drag, double tap",
        false,
        "menu; tap text=Sketch; swipe left on id=canvas; expect text \"Swiped left\" in id=gesture; drag up on id=canvas; \
         expect text \"Dragged up\" in id=gesture; double-tap id=canvas; expect text \"Double tapped\" in id=gesture",
        Then::Nothing,
    ),
    (
        "pinch",
        false,
        "menu; tap text=Sketch; zoom in on id=canvas; expect text \"Zoomed in\" in id=gesture",
        Then::Nothing,
    ),
    ("scrolling, and a crash's trace", true, CRASH, Then::Fails(CRASHED)),
    (
        "rows of a list",
        false,
        "menu; tap text=Templates; tap row=30; expect text \"Project brief\" in id=title",
        Then::Nothing,
    ),
    (
        "a hang",
        false,
        "tap id=corner; tap text=Storage; tap text=\"Rebuild index\"; wait 1",
        Then::Fails("a hang"),
    ),
    (
        "a permission request",
        false,
        "tap id=disc; tap id=add_location; tap id=permission_deny_button",
        Then::Fails("SecurityException"),
    ),
    ("rotation", false, "rotate landscape", Then::Wide),
    (
        "Home and back again",
        true,
        "tap id=disc; home; launch; expect shown id=title; home",
        Then::Home,
    ),
    (
        "process death",
        false,
        "tap id=corner; tap text=\"Reopen last note\"; kill; launch",
        Then::Fails("NumberFormatException"),
    ),
    (
        "airplane mode",
        false,
        "airplane-mode on; menu; tap text=Tools; tap text=\"Sync now\"",
        Then::Fails("NoSuchElementException"),
    ),
    (
        "settings go back at a reset",
        true,
        "menu; tap text=Tools; tap text=\"Sync now\"",
        Then::Nothing,
    ),
    ("language", false, "language de; expect shown text=Notizen", Then::Nothing),
    (
        "dark mode and files",
        false,
        "dark-mode on; file \"Download/reprose-check.txt\" containing hello; expect shown id=disc",
        Then::Nothing,
    ),
];

/// It installs, clears and removes only the fixture app, so it needs no consent.
pub fn check_device(settings: &Settings, job: &Job) -> Result<Vec<Finding>> {
    let cache = Cache::locate()?;
    let file = cache.root().join(format!("fixtures/{}.apk", &sha256_hex(APK)[..16]));
    if fs::read(&file).ok().as_deref() != Some(APK) {
        write_atomically(&file, APK).own_path("write", &file)?;
    }
    let app = App::open(&file)?;
    let options =
        Options { phone: settings.phone()?, api: settings.api, ..Settings::default().options("")? };
    let api = devices::levels(&app, &options, &[])?[0];
    let mut device = devices::start(&app, api, &options, &cache, job)?;
    let name = options.phone.as_ref().map_or("the embedded one".into(), ToString::to_string);
    let mut findings = vec![finding("device", true, Ok(format!("{name}, API {api}")))];
    for (name, is_required, events, then) in CHECKS {
        job.progress(&format!("checking {name}"));
        let start = Instant::now();
        let fault = check(&mut device, events, then)?;
        findings.push(finding(
            name,
            is_required,
            fault.map_or_else(|| Ok(format!("{:.1} s", start.elapsed().as_secs_f32())), Err),
        ));
    }
    if let BackEnd::Connected(connected) = &device.back_end {
        let slow = "each event takes seconds. The warning above says why".into();
        findings.push(finding(
            "fast channel",
            false,
            connected.has_fast_channel().then(|| "in use".into()).ok_or(slow),
        ));
    }
    job.progress("checking a written test");
    findings.push(finding("a written test", false, check_test(&mut device, &app)?));
    if let BackEnd::Connected(connected) = device.back_end {
        connected.uninstall()?;
    }
    Ok(findings)
}

fn finding(name: &str, required: bool, result: Result<String, String>) -> Finding {
    let cure = "Please report it, with the output of `REPROSE_LOG=reprose_device=debug reprose doctor --device`.";
    let cure = (required && result.is_err()).then(|| cure.into());
    Finding {
        name: name.into(),
        found: result.is_ok(),
        required,
        detail: result.unwrap_or_else(|it| it),
        cure,
    }
}

fn trace(events: &str) -> Result<Trace> {
    Trace::parse(&format!("{START}; {events}").replace("; ", "\n"))
        .map_err(|error| Error::Failed(error.message))
}

/// What went wrong, if anything.
fn check(device: &mut Running, events: &str, then: Then) -> Result<Option<String>> {
    let events = trace(events)?.events();
    let mut player = Player::new(device);
    let replay = player.replay(&events)?;
    let played = replay.played.len();
    let lacks = |holds: bool, fault: &str| (!holds).then(|| fault.to_owned());
    Ok(match (&replay.end, then) {
        (End::Failed(Failure::Device { reason }), _) => Some(reason.clone()),
        (End::Failed(failure), Then::Fails(expected))
            if describe_failure(failure).starts_with(expected) =>
        {
            None
        }
        (End::Failed(failure), _) => {
            Some(format!("the app fails with {}", describe_failure(failure)))
        }
        (End::NoWidget, _) => Some(format!("`{}` finds no widget", events[played])),
        (End::Unmet, _) => Some(format!("`{}` does not hold", events[played - 1])),
        (End::Completed, Then::Fails(expected)) => Some(format!("{expected} was not seen")),
        (End::Completed, Then::Nothing) => None,
        (End::Completed, Then::Screenshot) => {
            lacks(player.screenshot()?.is_some(), "it gives no screenshot")
        }
        (End::Completed, Then::Wide) => {
            lacks(player.screen().width > player.screen().height, "the screen has not turned")
        }
        (End::Completed, Then::Home) => lacks(
            player.screen().foreground == Foreground::Home,
            "the home screen was not recognised",
        ),
    })
}

/// Writes a test of the crash from this device's screens, and runs it there.
fn check_test(device: &mut Running, app: &App) -> Result<Result<String, String>> {
    let events = trace(CRASH)?.events();
    let replay = Player::new(device).replay(&events)?;
    let blocks = vec![Block {
        comment: "Crash".into(),
        actions: events.iter().zip(&replay.played).collect(),
    }];
    let plan = TestPlan { app, stem: "Contract", about: Vec::new(), blocks, unfinished: None };
    Ok(match run_test(device, &espresso::write(&plan, None)) {
        Ok(TestOutcome::AppFailed(failure)) if describe_failure(&failure) == CRASHED => {
            Ok("fails with the app's crash, as it should".into())
        }
        Ok(outcome) => Err(format!("it {}", describe_outcome(&outcome))),
        Err(Error::Cancelled) => return Err(Error::Cancelled),
        Err(error) => Err(error.to_string()),
    })
}
