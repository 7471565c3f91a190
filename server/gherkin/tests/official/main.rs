//! Holds the crate to all of Cucumber's own test data.

mod data;
mod expressions;
mod features;
