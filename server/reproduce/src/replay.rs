//! Plays a trace, or compiles an Espresso test and runs it.

use std::path::{Path, PathBuf};

use reprose_android::TestSource;
use reprose_device::{
    Crash, End, Event, Failure, Player, Trace,
    embedded::{TestOutcome, TestResult},
};
use reprose_support::{Cache, Error, IoContext, Job, Result, read_text, scratch};

use crate::{
    App, GeneratedFile, Options, confirm::describe_outcome, devices, oracle::describe_failure,
    running::Running,
};

#[derive(Debug, Clone)]
pub struct Replayed {
    /// Every event could be performed.
    pub completed: bool,
    pub passed: bool,
    pub crash: Option<Crash>,
    /// Where in the file it stopped, if that is known.
    pub line: Option<usize>,
    pub summary: String,
}

pub fn read_trace(file: &Path) -> Result<Trace> {
    Trace::parse(&read_text(file)?).map_err(|error| {
        Error::BadInput(format!("{}:{}: {}", file.display(), error.line, error.message))
    })
}

pub fn replay(app: &App, file: &Path, options: &Options, job: &Job) -> Result<Replayed> {
    let start = |recorded: Option<u32>| {
        let api = devices::level_of_file(app, options, recorded)?;
        let device = devices::start(app, api, options, &Cache::locate()?, job);
        job.progress("replaying");
        device
    };
    if file.extension().is_some_and(|it| it == "java" || it == "kt") {
        let text = read_text(file)?;
        check_package(app, file, &text)?;
        return replay_test(&mut start(recorded_api(&text))?, file);
    }
    let trace = read_trace(file)?;
    replay_trace(&mut start(trace.api)?, &trace)
}

/// A test for another app would only fail with a `NullPointerException`.
fn check_package(app: &App, file: &Path, test: &str) -> Result<()> {
    let calls = test.split("getLaunchIntentForPackage(\"").skip(1);
    let launched: Vec<&str> = calls.filter_map(|it| Some(it.split_once("\")")?.0)).collect();
    let own = &app.apk.manifest.package;
    match launched[..] {
        [other] if other != own => Err(Error::BadInput(format!(
            "{} starts {other}, but the app is {own}. Give the test's own APK as --app.",
            file.display()
        ))),
        _ => Ok(()),
    }
}

/// Runs a test that need not be on the disk, and gives the result of each method by its name.
/// With `is_bare` it runs without its runner and its base class.
pub fn run_tests(
    app: &App,
    test: &GeneratedFile,
    is_bare: bool,
    options: &Options,
    job: &Job,
) -> Result<Vec<(String, Replayed)>> {
    let folder = scratch()?;
    let file = folder.path().join(&test.name);
    let bare = is_bare
        .then(|| TestSource::portable(&test.text, test.name.ends_with(".kt"), &app.apk, true));
    std::fs::write(&file, bare.as_ref().unwrap_or(&test.text)).own_path("write", &file)?;
    let api = devices::level_of_file(app, options, recorded_api(&test.text))?;
    let run = devices::start(app, api, options, &Cache::locate()?, job)?.run_test(&file);
    let run = run.map_err(|error| match error {
        Error::BadInput(message) => {
            Error::BadInput(message.replace(&*file.to_string_lossy(), &test.name))
        }
        other => other,
    })?;
    run.tests.into_iter().map(|test| Ok((test.name.clone(), sum_up(vec![test])?))).collect()
}

/// Runs a test that needs more sources and libraries.
pub fn run_with(
    app: &App,
    test: &GeneratedFile,
    sources: &[GeneratedFile],
    libraries: Vec<PathBuf>,
    options: &Options,
    job: &Job,
) -> Result<Replayed> {
    if options.phone.is_some() {
        return Err(Error::Missing("only the embedded device can run this".into()));
    }
    let api = devices::level_of_file(app, options, None)?;
    let mut device = devices::start(app, api, options, &Cache::locate()?, job)?;
    sum_up(device.run_with(test, sources, libraries)?.tests)
}

/// Starts the app, and takes it to where the work begins.
pub(crate) fn play_setup(player: &mut Player<'_>, setup: &[Event]) -> Result<()> {
    match player.replay(setup)?.end {
        End::Completed => Ok(()),
        End::Failed(failure) => Err(Error::Failed(format!(
            "the app fails at its start with {}. Check that this build starts on a phone, or try another --api.",
            describe_failure(blame_app(&failure)?)
        ))),
        _ => Err(Error::BadInput(
            "the set-up trace does not play. Check it with `reprose replay`.".into(),
        )),
    }
}

/// The level that the comment of a written test names.
fn recorded_api(source: &str) -> Option<u32> {
    let (_, rest) = source.split_once(" device at API ")?;
    rest.split('.').next()?.parse().ok()
}

fn replay_trace(device: &mut Running, trace: &Trace) -> Result<Replayed> {
    let mut player = Player::new(device);
    let replay = player.replay(&trace.events())?;
    let played = replay.played.len();
    let last = played.checked_sub(1).map(|index| &trace.lines[index]);
    let (line, summary) = match &replay.end {
        End::Completed => (None, format!("All {played} events were played, and nothing failed.")),
        End::NoWidget => {
            let line = &trace.lines[played];
            let widgets = player.screen().widgets.iter().filter(|widget| widget.touch.is_some());
            let labels =
                widgets.filter_map(|widget| widget.fixed_text().or(widget.description.as_deref()));
            let labels: Vec<&str> = labels.take(12).collect();
            (
                Some(line),
                format!("`{}` fits no widget on the screen, which shows {labels:?}.", line.event),
            )
        }
        End::Unmet => (last, format!("`{}` does not hold.", trace.lines[played - 1].event)),
        End::Failed(failure) => {
            (last, format!("The app fails with {}.", describe_failure(blame_app(failure)?)))
        }
    };
    Ok(Replayed {
        completed: played == trace.lines.len(),
        passed: replay.end == End::Completed,
        crash: match replay.end {
            End::Failed(Failure::Crash(crash)) => Some(crash),
            _ => None,
        },
        line: line.map(|line| line.number),
        summary,
    })
}

fn replay_test(device: &mut Running, file: &Path) -> Result<Replayed> {
    let tests = device.run_test(file)?.tests;
    if tests.is_empty() {
        return Err(Error::BadInput(format!(
            "{} has no test. Mark a method with @Test.",
            file.display()
        )));
    }
    sum_up(tests)
}

fn sum_up(tests: Vec<TestResult>) -> Result<Replayed> {
    let mut replayed =
        Replayed { completed: true, passed: true, crash: None, line: None, summary: String::new() };
    let mut lines = Vec::new();
    for test in tests {
        lines.push(format!("{} {}.", test.name, describe_outcome(&test.outcome)));
        replayed.passed &= matches!(test.outcome, TestOutcome::Passed);
        match test.outcome {
            TestOutcome::AppFailed(failure) => {
                replayed.line = replayed.line.or(test.reached_line);
                if let Failure::Crash(crash) = blame_app(&failure)? {
                    replayed.crash.get_or_insert_with(|| crash.clone());
                }
            }
            TestOutcome::Failed { exception, line, .. } => {
                replayed.completed &= exception.contains("Assertion");
                replayed.line = replayed.line.or(line);
            }
            TestOutcome::Passed => {}
        }
    }
    Ok(Replayed { summary: lines.join("\n"), ..replayed })
}

fn blame_app(failure: &Failure) -> Result<&Failure> {
    match failure {
        Failure::Device { reason } => {
            Err(Error::Missing(format!("the device cannot go on: {reason}")))
        }
        _ => Ok(failure),
    }
}
