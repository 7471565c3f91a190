//! Makes sure of a finding: from a clean start, and as a test.

use reprose_device::{End, Event, Replay, embedded::TestOutcome};
use reprose_support::{Error, IoContext, Result, scratch};

use crate::{
    GeneratedFile, Reproduction,
    espresso::{NOT_CONFIRMED, RUN_ON_A_PHONE},
    gradle,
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

/// Runs the result's test, and gives its outcome if that is not the expected one. A test that may be
/// offered is then checked against the project, and what is wrong goes into the warnings.
pub(crate) fn check_test(
    device: &mut Running,
    result: &mut Reproduction,
    is_expected: impl Fn(&TestOutcome) -> bool,
) -> Result<Option<TestOutcome>> {
    let Some(test) = &mut result.test else { return Ok(None) };
    // On a phone the trace has shown the failure twice, whatever keeps a test from running there.
    let obstacle = match run_test(device, test) {
        Ok(outcome) if is_expected(&outcome) && !stops_before_a_check(test, &outcome) => None,
        Ok(outcome) if device.is_connected() => Some(format!("it {}", describe_outcome(&outcome))),
        Ok(outcome) => return Ok(Some(outcome)),
        Err(error) if device.is_connected() && error != Error::Cancelled => Some(error.to_string()),
        Err(error) => return Err(error),
    };
    if let Some(obstacle) = obstacle {
        test.text = test.text.replacen(RUN_ON_A_PHONE, NOT_CONFIRMED, 1);
        result
            .warnings
            .push(format!("the written test is not confirmed on the device: {obstacle}"));
    }
    result.warnings.extend(check_in_project(device, test)?);
    Ok(None)
}

/// A step that finds no view throws what a check of a missing view does, so only the line tells.
pub(crate) fn stops_before_a_check(test: &GeneratedFile, outcome: &TestOutcome) -> bool {
    let TestOutcome::Failed { line: Some(line), .. } = outcome else { return false };
    let rest = test.text.lines().skip(*line).take_while(|it| *it != "    }").map(str::trim_start);
    let mut later = rest.skip_while(|it| it.starts_with('.')).filter(|it| !it.starts_with("//"));
    later.any(|it| it.contains(".check(") || it.contains("assert"))
}

/// Warnings about what the app's project lacks for the test, and about its compiling there.
pub(crate) fn check_in_project(device: &Running, test: &GeneratedFile) -> Result<Vec<String>> {
    let Some(project) = &device.origin.project else { return Ok(Vec::new()) };
    let uncompiled = match device.origin.buildable() {
        Some(project) => gradle::compile_test(project, test, &device.job)?
            .map(|cause| format!("the project's Gradle does not compile the test:\n{cause}")),
        None => Some("the project's Gradle has not compiled the test. That takes the Android SDK, gradlew, and no --no-build.".into()),
    };
    Ok(gradle::lacks(project, test).into_iter().chain(uncompiled).collect())
}

/// Compiles the test, and runs it with Espresso.
pub(crate) fn run_test(device: &mut Running, test: &GeneratedFile) -> Result<TestOutcome> {
    let folder = scratch()?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_failure_in_the_last_check_shows_the_bug() {
        let text = "onView(a).perform(click());\nonView(b)\n  .check(matches(c));\n// assert\n    }\nassert";
        let test = GeneratedFile { name: String::new(), text: text.into() };
        let stops = |line| {
            let (exception, message) = Default::default();
            stops_before_a_check(
                &test,
                &TestOutcome::Failed { exception, message, line: Some(line) },
            )
        };
        assert_eq!([1, 2, 3].map(stops), [true, false, false]);
    }
}
