//! Says how well a phrase names a candidate, on one scale from 0 to 1.
//!
//! Invariant: knows nothing of Android or Cucumber. A candidate is only its names and surroundings.

mod candidate;
mod features;
mod icons;
mod lexical;
mod lexicon;
mod matcher;
mod memo;
mod models;
mod network;
mod phrase;
mod scorer;
#[doc(hidden)]
pub mod training;
mod words;

pub use candidate::{Candidate, Kind, Query};
pub use icons::Picture;
pub use matcher::{Matcher, Signal};
pub use models::{fetch, is_fetched};
pub use words::words;
