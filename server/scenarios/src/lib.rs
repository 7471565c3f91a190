//! Runs a project's real Cucumber, builds its feature graph, turns step lists into scenarios, and
//! suggests scenarios for uncovered code.
//!
//! Invariant: knows no LSP types, and changes no file of the user's but in [`Suggestions::write`].

mod build;
mod coverage;
mod editor;
mod graph;
mod items;
mod options;
mod probe;
mod run;
mod runners;
mod steps;
mod suggest;
mod suite;
mod survey;
mod tags;
mod trend;

pub use coverage::{Coverage, MethodCoverage, Share, coverage};
pub use editor::generate_scenario;
pub use graph::FeatureGraph;
pub use items::{Item, ItemKind, items, method_name};
pub use options::{Debugger, Permission, RunOptions};
pub use probe::{Shelf, fetch};
pub use run::{Failure, ScenarioResult, Selection, Status, run, shortfall};
pub use steps::{Origin, Scenario, WrittenStep, scenario};
pub use suggest::{Aim, FileChange, Suggestion, Suggestions, suggest};
pub use suite::Suite;
pub use trend::{Revision, trend};
