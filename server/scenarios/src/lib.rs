//! Runs a project's real Cucumber, turns step lists into scenarios, and suggests scenarios for
//! uncovered methods.
//!
//! Invariant: knows no LSP types, and changes no file of the user's but in [`Suggestions::write`].

mod build;
mod coverage;
mod editor;
mod options;
mod probe;
mod run;
mod steps;
mod suggest;
mod suite;

pub use coverage::{Coverage, MethodCoverage, coverage, fetch};
pub use editor::generate_scenario;
pub use options::RunOptions;
pub use run::{Failure, ScenarioResult, Selection, Status, run};
pub use steps::{Origin, Scenario, WrittenStep, scenario};
pub use suggest::{Suggestion, Suggestions, suggest};
pub use suite::Suite;
