//! Reads a bug report: its steps, what went wrong, and any pasted stack trace.
//!
//! Invariant: knows nothing of apps or devices. An app's labels are only a list of phrases.

mod model;

pub use model::*;
