use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Failure {
    /// An exception that nothing caught, on any thread.
    Crash(Crash),
    /// The main thread stopped answering. These are its frames, innermost first.
    Hang { frames: Vec<String> },
    /// The device gave out, or lacks what the app needs. The app is not to blame.
    Device { reason: String },
}

/// In JSON this is the `crash` of the command line's contract.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crash {
    #[serde(flatten)]
    pub cause: Thrown,
    /// The exceptions around the root cause, innermost first.
    pub wrappers: Vec<Thrown>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thrown {
    pub exception: String,
    pub message: Option<String>,
    /// Each is `pkg.Class.method`, innermost first, as a phone would show them.
    pub frames: Vec<String>,
    /// The line of each frame, or 0, where the device gives them. A `mapping.txt` goes by these.
    #[serde(default, skip_serializing)]
    pub lines: Vec<u32>,
}

impl Crash {
    /// The root cause, then its wrappers.
    pub fn chain(&self) -> impl Iterator<Item = &Thrown> {
        std::iter::once(&self.cause).chain(&self.wrappers)
    }
}
