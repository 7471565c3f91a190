//! Reads an APK: its manifest, the labels in its resources and code, and which class uses what.
//!
//! Invariant: knows nothing of reports or devices, and runs none of the app.

mod apk;
mod archive;
mod code_labels;
mod code_map;
mod dex;
mod manifest;
mod ontology;
mod resources;
mod widgets;

pub use apk::Apk;
pub use code_map::CodeMap;
pub use manifest::{Activity, Manifest};
pub use ontology::{Entry, Ontology, Source};
