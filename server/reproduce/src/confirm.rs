//! Makes sure of a finding: without the search's detours, in a new JVM, and as a test.

use std::time::Instant;

use reprose_device::{
    End, Event, Player, Replay,
    embedded::{Embedded, TestOutcome},
};
use reprose_reduction::{Trial, shrink};
use reprose_support::{Error, IoContext, Result};

use crate::{
    GeneratedFile,
    moves::Purpose,
    oracle::{describe_failure, same_failure},
    search::{Evidence, Found, Path},
};

impl Evidence {
    /// The set-up, the path, and the expectation if that is the evidence.
    pub fn script(&self, setup: &[Event], path: &Path) -> Vec<Event> {
        let check = match self {
            Self::Unmet(check) => Some(check.clone()),
            Self::Failure(_) => None,
        };
        setup.iter().cloned().chain(path.only_events()).chain(check).collect()
    }

    pub fn is_shown_by(&self, replay: &Replay, script: &[Event]) -> bool {
        match (self, &replay.end) {
            (Self::Failure(expected), End::Failed(seen)) => same_failure(expected, seen),
            (Self::Unmet(_), End::Unmet) => replay.played.len() == script.len(),
            _ => false,
        }
    }

    pub fn fails_test(&self, outcome: &TestOutcome) -> bool {
        match (self, outcome) {
            (Self::Failure(expected), TestOutcome::AppFailed(seen)) => same_failure(expected, seen),
            // Only an assertion throws these, or the matcher of a view that should be there.
            (Self::Unmet(_), TestOutcome::Failed { exception, .. }) => {
                exception.contains("Assertion") || exception.contains("NoMatchingView")
            }
            _ => false,
        }
    }
}

/// The report's steps and only those other events that the failure needs. `None` if it does not
/// come again.
pub(crate) fn drop_detours(
    player: &mut Player<'_>,
    setup: &[Event],
    found: &Found,
    deadline: Instant,
) -> Result<Option<Path>> {
    let with = |events: &[(Event, Purpose)]| Path {
        events: events.to_vec(),
        done: found.path.done.clone(),
    };
    let is_step = |(_, purpose): &(Event, Purpose)| matches!(purpose, Purpose::Step { .. });
    let mut trial = |events: &[(Event, Purpose)]| -> Result<Trial> {
        let script = found.evidence.script(setup, &with(events));
        let replay = player.replay(&script)?;
        let played = replay.played.len().saturating_sub(setup.len()).min(events.len());
        let is_whole = !events[played..].iter().any(is_step);
        let fails = found.evidence.is_shown_by(&replay, &script) && is_whole;
        Ok(if fails { Trial::Fails(played) } else { Trial::Passes })
    };
    let events =
        if found.history == found.path.events || trial(&found.path.events)? != Trial::Passes {
            &found.path.events
        } else if trial(&found.history)? != Trial::Passes {
            &found.history
        } else {
            return Ok(None);
        };
    // Something is missing from nearly every screen, so a check proves nothing about a shorter path.
    let is_check = matches!(found.evidence, Evidence::Unmet(_));
    let pinned = |event: &(Event, Purpose)| is_step(event) || is_check && event.1.step().is_some();
    let kept = shrink(events, pinned, |events| {
        if Instant::now() > deadline { Ok(Trial::GiveUp) } else { trial(events) }
    })?;
    Ok(Some(with(&kept)))
}

/// Compiles the test, and runs it with Espresso.
pub(crate) fn run_test(device: &mut Embedded, test: &GeneratedFile) -> Result<TestOutcome> {
    let folder = tempfile::tempdir().own_path("create a folder in", &std::env::temp_dir())?;
    let file = folder.path().join(&test.name);
    std::fs::write(&file, &test.text).own_path("write", &file)?;
    let run = device.run_test(&file).map_err(|error| match error {
        Error::BadInput(message) => Error::Failed(format!(
            "the written test does not compile, which is a bug in reprose. Please report it.\n{message}"
        )),
        other => other,
    })?;
    let outcome = run.tests.into_iter().next().map(|test| test.outcome);
    outcome.ok_or_else(|| Error::Failed("the written test did not run".into()))
}

pub(crate) fn describe_outcome(outcome: &TestOutcome) -> String {
    match outcome {
        TestOutcome::Passed => "passes".into(),
        TestOutcome::AppFailed(failure) => format!("fails with {}", describe_failure(failure)),
        TestOutcome::Failed { exception, message, .. } => {
            format!("fails with {exception}: {}", message.lines().next().unwrap_or_default())
        }
    }
}
