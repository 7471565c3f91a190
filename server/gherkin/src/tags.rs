//! Tag expressions, such as `@fast and not (@wip or @flaky)`.

use std::{fmt, iter::Peekable, vec};

/// Deeper nesting, or a longer chain, would overflow the stack.
const MOST_WORDS: usize = 1000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TagExpression {
    /// The empty expression.
    Always,
    Tag(String),
    Not(Box<Self>),
    And(Box<Self>, Box<Self>),
    Or(Box<Self>, Box<Self>),
}

#[derive(PartialEq)]
enum Word {
    Open,
    Close,
    Text(String),
}

type Words = Peekable<vec::IntoIter<Word>>;

impl TagExpression {
    /// The error is a sentence, worded as Cucumber's.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut words = words(text)?.into_iter().peekable();
        if words.peek().is_none() {
            return Ok(Self::Always);
        }
        let expression = disjunction(&mut words)?;
        match words.next() {
            None => Ok(expression),
            Some(Word::Close) => Err("Unmatched ).".into()),
            Some(_) => Err("Expected operator.".into()),
        }
    }

    pub fn matches(&self, tags: &[impl AsRef<str>]) -> bool {
        match self {
            Self::Always => true,
            Self::Tag(name) => tags.iter().any(|tag| tag.as_ref() == name),
            Self::Not(inner) => !inner.matches(tags),
            Self::And(left, right) => left.matches(tags) && right.matches(tags),
            Self::Or(left, right) => left.matches(tags) || right.matches(tags),
        }
    }

    /// Every tag that it names.
    pub fn tags(&self) -> Vec<&str> {
        match self {
            Self::Always => Vec::new(),
            Self::Tag(name) => vec![name],
            Self::Not(inner) => inner.tags(),
            Self::And(left, right) | Self::Or(left, right) => [left.tags(), right.tags()].concat(),
        }
    }
}

impl fmt::Display for TagExpression {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Always => Ok(()),
            Self::Tag(name) => name.chars().try_for_each(|it| {
                write!(formatter, "{}{it}", if needs_escape(it) { "\\" } else { "" })
            }),
            Self::Not(inner) if matches!(**inner, Self::And(..) | Self::Or(..)) => {
                write!(formatter, "not {inner}")
            }
            Self::Not(inner) => write!(formatter, "not ( {inner} )"),
            Self::And(left, right) => write!(formatter, "( {left} and {right} )"),
            Self::Or(left, right) => write!(formatter, "( {left} or {right} )"),
        }
    }
}

fn needs_escape(character: char) -> bool {
    character.is_whitespace() || "()\\".contains(character)
}

fn words(text: &str) -> Result<Vec<Word>, String> {
    let (mut words, mut word, mut characters) = (Vec::new(), String::new(), text.chars());
    while let Some(character) = characters.next() {
        if character == '\\' {
            match characters.next() {
                Some(other) if !needs_escape(other) => {
                    return Err(format!("Illegal escape before \"{other}\"."));
                }
                escaped => word.extend(escaped),
            }
        } else if needs_escape(character) {
            words.extend((!word.is_empty()).then(|| Word::Text(std::mem::take(&mut word))));
            words.extend((character == '(').then_some(Word::Open));
            words.extend((character == ')').then_some(Word::Close));
        } else {
            word.push(character);
        }
    }
    words.extend((!word.is_empty()).then_some(Word::Text(word)));
    if words.len() > MOST_WORDS {
        return Err(format!("More than {MOST_WORDS} words."));
    }
    Ok(words)
}

fn take(words: &mut Words, operator: &str) -> bool {
    words.next_if(|word| matches!(word, Word::Text(text) if text == operator)).is_some()
}

fn disjunction(words: &mut Words) -> Result<TagExpression, String> {
    let mut left = conjunction(words)?;
    while take(words, "or") {
        left = TagExpression::Or(left.into(), conjunction(words)?.into());
    }
    Ok(left)
}

fn conjunction(words: &mut Words) -> Result<TagExpression, String> {
    let mut left = operand(words)?;
    while take(words, "and") {
        left = TagExpression::And(left.into(), operand(words)?.into());
    }
    Ok(left)
}

fn operand(words: &mut Words) -> Result<TagExpression, String> {
    match words.next() {
        Some(Word::Text(text)) if text == "not" => Ok(TagExpression::Not(operand(words)?.into())),
        Some(Word::Text(text)) if text != "and" && text != "or" => Ok(TagExpression::Tag(text)),
        Some(Word::Open) => {
            let inner = disjunction(words)?;
            match words.next() {
                Some(Word::Close) => Ok(inner),
                Some(_) => Err("Expected operator.".into()),
                None => Err("Unmatched (.".into()),
            }
        }
        _ => Err("Expected operand.".into()),
    }
}
