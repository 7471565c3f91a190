//! Features and glue, each case a small project on the disk.

mod builds;
mod completion;
mod diagnostics;
mod editing;
mod glue;
mod incremental;
mod navigation;
mod project;
