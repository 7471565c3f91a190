//! Makes sure of a finding: from a clean start, and as a test.

use reprose_device::{End, Event, Replay, embedded::TestOutcome};
use reprose_support::{Error, IoContext, Result};

use crate::{
    GeneratedFile, Reproduction,
    oracle::{describe_failure, same_failure},
    running::Running,
    search::Evidence,
};

impl Evidence {
    /// The set-up, the events, and the expectation if that is the evidence.
    pub fn script(&self, setup: &[Event], events: &[Event]) -> Vec<Event> {
        let check = match self {
            Self::Unmet(check) => Some(check.clone()),
            Self::Failure(_) => None,
        };
        setup.iter().chain(events).cloned().chain(check).collect()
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

/// Runs the result's test, and gives its outcome if that is not the expected one.
pub(crate) fn check_test(
    device: &mut Running,
    result: &mut Reproduction,
    is_expected: impl Fn(&TestOutcome) -> bool,
) -> Result<Option<TestOutcome>> {
    let outcome = result.test.as_ref().map(|test| run_test(device, test)).transpose()?;
    Ok(outcome.filter(|outcome| !is_expected(outcome)))
}

/// Compiles the test, and runs it with Espresso.
pub(crate) fn run_test(device: &mut Running, test: &GeneratedFile) -> Result<TestOutcome> {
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
