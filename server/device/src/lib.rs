//! A device that runs one app: what it shows, what can be done to it, and how the app fails.
//!
//! Invariant: knows nothing of reports or of the search.

pub mod adb;
mod aim;
pub mod embedded;
mod event;
mod failure;
mod input;
mod player;
mod screen;
mod selector;
mod trace;

pub use event::{Check, Event, Gesture, Side, Touch};
pub use failure::{Crash, Failure, Thrown};
pub use input::{Input, Key, Orientation, Setting};
pub use player::{End, Played, Player, Replay, WELL_SHOWN_PERCENT};
use reprose_support::Result;
pub use screen::{
    Bounds, Compose, Container, Foreground, Point, Role, Screen, Widget, Window, WindowKind,
};
pub use selector::Selector;
pub use trace::{Trace, TraceError, TraceLine};

/// Finding widgets, waiting for them and retrying belong above this trait.
pub trait Device: Send {
    /// Installs the app afresh, with every setting at its default, and launches it.
    /// This is the first call, and the only one that is allowed after a [`Failure`].
    fn reset(&mut self) -> Result<Observation>;

    /// Sends the input, and waits until the app is idle.
    fn perform(&mut self, input: &Input) -> Result<Observation>;

    /// The screen as PNG, in the pixels of [`Bounds`], or `None` where the device cannot draw.
    fn screenshot(&mut self) -> Result<Option<Vec<u8>>>;
}

#[derive(Debug, Clone, Default)]
pub struct Observation {
    pub screen: Screen,
    pub failure: Option<Failure>,
}
