//! A device of either kind that has the app on it.

use std::path::Path;

use reprose_device::{
    Device, Input, Observation,
    embedded::{Embedded, TestRun},
};
use reprose_support::Result;

pub(crate) struct Running {
    pub embedded: Embedded,
}

impl Running {
    /// Compiles an Espresso test, and runs each of its methods on a fresh install.
    pub fn run_test(&mut self, file: &Path) -> Result<TestRun> {
        self.embedded.run_test(file)
    }
}

impl Device for Running {
    fn reset(&mut self) -> Result<Observation> {
        self.embedded.reset()
    }

    fn perform(&mut self, input: &Input) -> Result<Observation> {
        self.embedded.perform(input)
    }

    fn screenshot(&mut self) -> Result<Option<Vec<u8>>> {
        self.embedded.screenshot()
    }
}
