//! The embedded device: the unmodified APK on Robolectric, in a JVM that reprose sets up itself.
//!
//! The Java side is in `server/agents/device`. It answers one line of JSON for each that it gets.

mod agent;
mod compile;
mod jvm;
mod launch;
mod libraries;
mod sandbox;
mod setup;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use reprose_support::{Cache, Error, Job, Result};
use serde_json::{Value, json};
pub use setup::{fetch, status};

use self::{
    jvm::{Jvm, Reply},
    launch::Launch,
    sandbox::Bubblewrap,
};
use crate::{Device, Failure, Input, Observation};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AppFile {
    pub apk: PathBuf,
    pub sha256: String,
    pub package: String,
    pub min_sdk: u32,
    pub target_sdk: u32,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TestRun {
    pub tests: Vec<TestResult>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TestResult {
    /// The name of the test's method.
    pub name: String,
    pub outcome: TestOutcome,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TestOutcome {
    Passed,
    /// The app's own failure, without Espresso's exceptions around it.
    AppFailed(Failure),
    /// The test threw: an assertion failed, or a view was not found.
    Failed {
        exception: String,
        message: String,
        line: Option<usize>,
    },
}

/// The versions of Android that it can run, oldest first.
pub fn api_levels() -> &'static [u32] {
    &libraries::API_LEVELS
}

/// Dropping it kills its JVM.
pub struct Embedded {
    launch: Launch,
    cache: Cache,
    job: Job,
    jvm: Jvm,
    /// The JVM was asked for its first reset as it started, and the reply is still to be read.
    resetting: bool,
}

impl Embedded {
    /// Sets up what is missing and starts the JVM, which goes on to launch the app by itself.
    pub fn start(app: &AppFile, api: u32, cache: &Cache, job: &Job) -> Result<Self> {
        Self::start_in(Bubblewrap::locate().ok(), app, api, cache, job)
    }

    fn start_in(
        bubblewrap: Option<Bubblewrap>,
        app: &AppFile,
        api: u32,
        cache: &Cache,
        job: &Job,
    ) -> Result<Self> {
        let launch = Launch::prepare(bubblewrap, app, api, cache, job)?;
        let mut jvm = launch.spawn()?;
        jvm.send(&json!({ "command": "reset" }));
        Ok(Self { launch, cache: cache.clone(), job: job.clone(), jvm, resetting: true })
    }

    /// Compiles an Espresso test in Java or Kotlin, and runs each of its methods on a fresh install.
    /// Call [`Device::reset`] before any other input.
    pub fn run_test(&mut self, source: &Path) -> Result<TestRun> {
        let compiled = compile::test(source, self.launch.agent(), &self.cache, &self.job)?;
        let listed = self.ask_about_test(&compiled, json!({ "command": "list-tests" }))?;
        if listed.tests.is_empty() {
            return Err(match listed.failure {
                Some(Failure::Device { reason }) => Error::Failed(reason),
                _ => Error::BadInput(format!(
                    "{} has no test. Mark a public method with @Test.",
                    source.display()
                )),
            });
        }
        let mut tests = Vec::new();
        for name in listed.tests {
            let reply =
                self.ask_about_test(&compiled, json!({ "command": "test", "name": name }))?;
            let outcome = match (reply.failure, reply.failed) {
                (Some(failure), _) => TestOutcome::AppFailed(failure),
                (None, Some(it)) => TestOutcome::Failed {
                    exception: it.exception,
                    message: it.message,
                    line: it.line,
                },
                (None, None) => TestOutcome::Passed,
            };
            let method = name.split_once('#').map_or(&*name, |(_, method)| method);
            tests.push(TestResult { name: method.into(), outcome });
        }
        Ok(TestRun { tests })
    }

    fn ask_about_test(&mut self, compiled: &compile::Classes, mut request: Value) -> Result<Reply> {
        if std::mem::take(&mut self.resetting) {
            self.jvm.receive(&self.job)?;
        }
        self.renew_if_worn()?;
        request["classes"] = json!(compiled.copy_into(self.jvm.shared_folder())?);
        self.ask(&request)
    }

    fn renew_if_worn(&mut self) -> Result<()> {
        if self.jvm.is_worn() {
            self.jvm.kill();
            self.jvm = self.launch.spawn()?;
        }
        Ok(())
    }

    fn ask(&mut self, request: &Value) -> Result<Reply> {
        if self.resetting {
            return Err(Error::Failed("the device was used before its first reset".into()));
        }
        self.jvm.send(request);
        self.jvm.receive(&self.job)
    }

    /// The JVM's process id, for measuring its memory. Under bubblewrap it is the JVM's ancestor.
    pub fn process_id(&self) -> u32 {
        self.jvm.id()
    }
}

impl Device for Embedded {
    fn reset(&mut self) -> Result<Observation> {
        if std::mem::take(&mut self.resetting) {
            return self.jvm.receive(&self.job).map(observation);
        }
        self.renew_if_worn()?;
        self.ask(&json!({ "command": "reset" })).map(observation)
    }

    fn perform(&mut self, input: &Input) -> Result<Observation> {
        self.ask(&json!({ "command": "perform", "input": input })).map(observation)
    }

    fn screenshot(&mut self) -> Result<Option<Vec<u8>>> {
        let hex = self.ask(&json!({ "command": "screenshot" }))?.png;
        Ok(hex.and_then(|hex| {
            let byte = |at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok();
            (0..hex.len()).step_by(2).map(byte).collect()
        }))
    }
}

fn observation(reply: Reply) -> Observation {
    Observation { screen: reply.screen, failure: reply.failure }
}
