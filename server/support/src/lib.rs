//! What every layer needs: errors, the cache folder, progress with cancel, and reading text.
//!
//! Invariant: knows nothing of reports, apps or editors.

mod cache;
mod error;
mod files;
mod job;

pub use cache::Cache;
pub use error::{Error, IoContext, Result};
pub use files::{decode_text, read_text, sha256_hex, write_atomically};
pub use job::Job;
