use std::{iter::Peekable, vec};

use super::{Error, Token, TokenKind, tokenize};
use crate::Span;

const MOST_DEPTH: usize = 32;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Node {
    pub kind: NodeKind,
    pub span: Span,
    /// Of a text node.
    pub text: String,
    pub children: Vec<Node>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NodeKind {
    Text,
    Optional,
    Alternation,
    Alternative,
    Parameter,
    Expression,
}

/// A node, with the kind of token that it starts with.
type Item = (TokenKind, Node);
type Tokens = Peekable<vec::IntoIter<Token>>;

pub fn parse(expression: &str) -> Result<Node, Error> {
    let mut tokens = tokenize(expression)?.into_iter().peekable();
    let (mut children, mut word) = (Vec::new(), Vec::new());
    while let Some(token) = tokens.next() {
        let item = (token.kind, node(token, &mut tokens, 0)?);
        if matches!(item.0, TokenKind::WhiteSpace | TokenKind::BeginParameter) {
            children.extend(alternation(std::mem::take(&mut word)));
            children.push(item.1);
        } else {
            word.push(item);
        }
    }
    children.extend(alternation(word));
    Ok(Node::over(NodeKind::Expression, Span::new(0, expression.len()), children))
}

impl Node {
    fn over(kind: NodeKind, span: Span, children: Vec<Self>) -> Self {
        Self { kind, span, text: String::new(), children }
    }

    /// All the text in it, which for a parameter is the name of its type.
    pub fn joined_text(&self) -> String {
        self.children.iter().fold(self.text.clone(), |text, child| text + &child.joined_text())
    }
}

fn node(token: Token, tokens: &mut Tokens, depth: usize) -> Result<Node, Error> {
    let (kind, end, symbols, purpose) = match token.kind {
        TokenKind::BeginOptional => {
            (NodeKind::Optional, TokenKind::EndOptional, ['(', ')'], "optional text")
        }
        TokenKind::BeginParameter => {
            (NodeKind::Parameter, TokenKind::EndParameter, ['{', '}'], "a parameter")
        }
        _ => return Ok(text(token)),
    };
    let mut children = Vec::new();
    while let Some(next) = tokens.next().filter(|_| depth < MOST_DEPTH) {
        match (kind, next.kind) {
            (_, found) if found == end => {
                return Ok(Node::over(kind, Span::new(token.span.start, next.span.end), children));
            }
            (NodeKind::Parameter, TokenKind::Text | TokenKind::WhiteSpace) => {
                children.push(text(next))
            }
            (NodeKind::Parameter, _) => {
                return Err(Error::new(
                    next.span,
                    r"Parameter names may not contain '{', '}', '(', ')', '\' or '/'",
                    "Did you mean to use a regular expression?",
                ));
            }
            (_, TokenKind::Alternation) => {
                return Err(Error::new(
                    next.span,
                    "An alternation can not be used inside an optional",
                    r"If you did not mean to use an alternation you can use '\/' to escape the '/'. Otherwise rephrase your expression or consider using a regular expression instead.",
                ));
            }
            _ => children.push(node(next, tokens, depth + 1)?),
        }
    }
    let [open, close] = symbols;
    Err(Error::new(
        token.span,
        format!("The '{open}' does not have a matching '{close}'"),
        format!(
            "If you did not intend to use {purpose} you can use '\\{open}' to escape the {purpose}"
        ),
    ))
}

fn text(token: Token) -> Node {
    Node { kind: NodeKind::Text, span: token.span, text: token.text, children: Vec::new() }
}

/// The nodes between two spaces or parameters are one alternation, if they hold a slash.
fn alternation(word: Vec<Item>) -> Vec<Node> {
    if word.iter().all(|(kind, _)| *kind != TokenKind::Alternation) {
        return word.into_iter().map(|(_, node)| node).collect();
    }
    let whole = Span::new(word[0].1.span.start, word[word.len() - 1].1.span.end);
    let empty = |start| Node::over(NodeKind::Alternative, Span::at(start), Vec::new());
    let (mut alternatives, mut current) = (Vec::new(), empty(whole.start));
    for (kind, node) in word {
        if kind == TokenKind::Alternation {
            alternatives.push(std::mem::replace(&mut current, empty(node.span.end)));
        } else {
            current.span.end = node.span.end;
            current.children.push(node);
        }
    }
    alternatives.push(current);
    vec![Node::over(NodeKind::Alternation, whole, alternatives)]
}
