//! Reads what is to be typed: a given text, or a description such as "a very long name".

use crate::{
    Value,
    lexicon::{self, DETERMINERS},
    phrase::EXAMPLES,
    text::pattern,
    tokens::{Kind, Labels, Token, Tokens, tokenize},
};

const MOST_DIGITS_OR_LINES: usize = 10_000;

/// Words that describe a value, and so are no part of its field's name.
pub(crate) const DESCRIPTIONS: &str = "empty blank nothing very really extremely too long large big
    huge invalid wrong incorrect malformed bad illegal negative random arbitrary valid different
    something anything text value values string characters character chars letters words stuff
    data number numbers integer digit digits one space spaces whitespace special only non-numeric
    emoji emojis unicode non-ascii multiple several lines line few gibberish no null alphabets input";

/// The values that the words give or describe, the given ones first.
pub(crate) fn read(tokens: &[Token]) -> Vec<Value> {
    let mut values: Vec<Value> = given(tokens);
    let unquoted: Vec<Token> = tokens.iter().filter(|token| !token.is_quote()).cloned().collect();
    for alternative in unquoted.split(|token| token.is("or")) {
        values.extend(described(&alternative.plain()));
    }
    values.dedup();
    values
}

fn given(tokens: &[Token]) -> Vec<Value> {
    let counts = |index: usize| {
        tokens.at(index + 1, "digit digits lines characters chars times")
            || index > 0 && tokens.at(index - 1, "than least over")
    };
    let is_example = |index: usize| {
        let before = tokens[..index].iter().rev().find(|token| !token.is(", : as"));
        before.is_some_and(|word| word.is(EXAMPLES))
            && tokens[index].kind == Kind::Word
            && !tokens[index].is(DETERMINERS)
            && !tokens[index].is("as")
            && tokens[index + 1..].iter().all(|token| token.kind == Kind::Mark)
    };
    let found = tokens.iter().enumerate().filter(|&(index, token)| {
        token.is_quote() || is_literal(token) && !counts(index) || is_example(index)
    });
    found.map(|(_, token)| literal(token.raw)).collect()
}

pub(crate) fn literal(text: &str) -> Value {
    if text.is_empty() { Value::Empty } else { Value::Literal(text.to_owned()) }
}

/// A number, an address or the like: no English word.
pub(crate) fn is_literal(token: &Token) -> bool {
    token.kind == Kind::Word
        && pattern!(r"\d|@|://|^/|\w\.[a-z]{2,4}$|^(?:foo|bar|abc\w*|asdf\w*|xyz)$")
            .is_match(&token.word)
        && !pattern!(r"^\d+(?:st|nd|rd|th|-\w+)$").is_match(&token.word)
}

fn described(words: &str) -> Option<Value> {
    let counted = pattern!(r"(than |over )?\b(\w+) (?:or more )?(digit|line)s?\b").captures(words);
    if let Some(found) = counted
        && let Some(count) = lexicon::number(&found[2])
    {
        let count = count.min(MOST_DIGITS_OR_LINES) + usize::from(found.get(1).is_some());
        return Some(if &found[3] == "digit" { Value::Digits(count) } else { Value::Lines(count) });
    }
    let symbol = pattern!(
        r"\b(apostrophe|single quote|quote|quotation mark|comma|dot|decimal point|backslash|slash|percent sign|ampersand|minus sign|zero|letter|alphabet)(?:e?s)?\b"
    );
    Some(if pattern!(r"\b(?:empty|blank|nothing|without|no|null)\b").is_match(words) {
        Value::Empty
    } else if pattern!(r"\b(?:long|large|big|huge|high) (?:number|integer|amount|value)").is_match(words)
    {
        Value::Digits(20)
    } else if pattern!(r"\b(?:long|huge|lots? of (?:text|characters)|\d{3,} char\w*)\b").is_match(words)
    {
        Value::VeryLong
    } else if pattern!(r"\b(?:invalid|wrong|incorrect|malformed|bad|illegal|non (?:numeric|exist\w+)|gibberish)\b")
        .is_match(words)
    {
        Value::Invalid
    } else if pattern!(r"\bnegative\b").is_match(words) {
        Value::Negative
    } else if pattern!(r"\b(?:white ?)?spaces?\b").is_match(words) {
        Value::Whitespace
    } else if pattern!(r"\bspecial (?:char|symbol)|\bsymbols\b").is_match(words) {
        Value::SpecialCharacters
    } else if pattern!(r"\b(?:emojis?|unicode|non (?:ascii|latin|english)|umlauts?|accent\w*|cyrillic|(?:chinese|japanese|arabic) (?:char|text))")
        .is_match(words)
    {
        Value::NonAscii
    } else if pattern!(r"\b(?:multi|multiple|several|many|few) ?lines?\b|line breaks?|newlines?").is_match(words) {
        Value::Lines(3)
    } else {
        literal(match &symbol.captures(words)?[1] {
            "apostrophe" | "single quote" => "'",
            "quote" | "quotation mark" => "\"",
            "comma" => ",",
            "dot" | "decimal point" => ".",
            "backslash" => "\\",
            "slash" => "/",
            "percent sign" => "%",
            "ampersand" => "&",
            "minus sign" => "-",
            "zero" => "0",
_ => "abc",
        })
    })
}

/// The values in an aside or a later sentence such as `e.g. "abc"`.
pub(crate) fn example(text: &str) -> Vec<Value> {
    let tokens = tokenize(text, &Labels::default());
    let is_example = tokens.skipping("for i used tried with").at(0, EXAMPLES)
        || tokens.at(0, "i") && tokens.at(1, "used tried")
        || tokens.len() <= 3 && tokens.has("example")
        || tokens.iter().all(|token| token.is_quote() || is_literal(token) || token.is("or ,"));
    if is_example { given(&tokens) } else { Vec::new() }
}

/// Puts given values before described ones, and drops a bare "anything" beside them.
pub(crate) fn merge(values: &mut Vec<Value>, more: Vec<Value>) {
    for value in more {
        if !values.contains(&value) {
            values.push(value);
        }
    }
    if values.len() > 1 {
        values.retain(|value| *value != Value::Any);
    }
    values.sort_by_key(|value| !matches!(value, Value::Literal(_)));
}
