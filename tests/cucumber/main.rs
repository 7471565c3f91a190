//! `check`, `fmt` and the language server on Cucumber projects, end to end.

#![cfg(unix)]

mod commands;
#[path = "../common/mod.rs"]
mod common;
mod dry_run;
#[path = "../common/editor.rs"]
mod editor;
mod server;
