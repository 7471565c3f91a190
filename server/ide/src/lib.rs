//! Editor features, as plain functions over documents.
//!
//! Invariant: knows no LSP types. A place in a document is a byte offset.

mod document;
mod espresso;
mod notes;

pub use document::{Document, Encoding, LineColumn};
pub use espresso::{Generated, NewFile, Request, Scope, generate_test, test_scope};
pub use notes::{Note, Severity};
pub use reprose_reproduce::Settings;
