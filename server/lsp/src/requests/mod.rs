//! The requests on features and glue: convert, ask, convert back.

pub(crate) mod annotations;
pub(crate) mod completion;
pub(crate) mod edits;
pub(crate) mod navigation;
pub(crate) mod structure;
