//! Java's regular expressions, with a limit on backtracking.
//!
//! The `regex` crate lacks look-around, back references and possessive quantifiers, and takes
//! longer to compile a project's patterns than this engine takes to match all its steps.

mod class;
mod compile;
mod machine;
mod parse;
mod set;

use std::sync::atomic::{AtomicUsize, Ordering};

use reprose_gherkin::Span;

pub(crate) use self::parse::Node;

const STEPS: usize = 1_000_000;
const STEPS_FOR_A_BYTE: usize = 50;
/// A pattern that was cut off this often gets far fewer steps, so it cannot stall every text.
const PATIENCE: usize = 3;

#[derive(Debug)]
pub struct Regex {
    pub(crate) tree: Node,
    program: compile::Program,
    cut_offs: AtomicUsize,
}

/// The match was given up, because it backtracked for too long.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CutOff;

impl Regex {
    /// `is_unicode` is Java's `UNICODE_CHARACTER_CLASS`.
    pub fn new(source: &str, is_unicode: bool) -> Result<Self, String> {
        let (tree, groups) = parse::parse(source, is_unicode)?;
        Self::of(tree, groups)
    }

    pub(crate) fn of(tree: Node, groups: usize) -> Result<Self, String> {
        Ok(Self { program: compile::compile(&tree, groups)?, tree, cut_offs: AtomicUsize::new(0) })
    }

    /// The groups, from the first, if it matches all of the text, or with `is_prefix` its start.
    pub fn groups(&self, text: &str, is_prefix: bool) -> Result<Option<Vec<Option<Span>>>, CutOff> {
        let is_suspect = self.cut_offs.load(Ordering::Relaxed) >= PATIENCE;
        let steps = if is_suspect { STEPS / 100 } else { STEPS } + STEPS_FOR_A_BYTE * text.len();
        machine::run(&self.program, text, is_prefix, steps)
            .inspect_err(|_| _ = self.cut_offs.fetch_add(1, Ordering::Relaxed))
    }
}
