//! Cucumber expressions, such as `I have {int} cat(s)/dog(s)`.

mod parse;
mod regex;
mod tokens;

use std::fmt;

pub use self::{
    parse::{Node, NodeKind, parse},
    regex::{Translation, escape_regex, group, to_regex},
    tokens::{Token, TokenKind, tokenize},
};
use crate::Span;

/// The problems and their cures are worded as Cucumber's, so that users can search for them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    /// In the expression.
    pub span: Span,
    pub problem: String,
    pub cure: String,
}

impl Error {
    fn new(span: Span, problem: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { span, problem: problem.into(), cure: cure.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}. {}", self.problem, self.cure)
    }
}

/// The expression that matches just this text.
pub fn escape(text: &str) -> String {
    let escaped = |it: char| "\\({/".contains(it).then_some('\\').into_iter().chain([it]);
    text.chars().flat_map(escaped).collect()
}
