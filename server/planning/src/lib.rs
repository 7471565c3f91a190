//! A graph of states, and the cheapest way to do a list of vaguely known steps in it.
//!
//! Invariant: knows nothing of Android or Cucumber. States and edges are only data.

mod graph;
mod plan;

pub use graph::{StateGraph, StateId};
pub use plan::{Choice, Plan, Problem, StepCosts};
