//! Splits a sentence into words, quotations, asides and marks, and finds the app's labels in it.

use std::{collections::HashSet, ops::Range};

use crate::{
    lexicon::{self, Class, DETERMINERS, PREPOSITIONS, Verb},
    spelling,
    text::{among, pattern},
};

const LONGEST_LABEL: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Word,
    Quote,
    /// Something in parentheses.
    Aside,
    Mark,
}

#[derive(Debug, Clone)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    /// As written; for a quotation or an aside, what is inside.
    pub raw: &'a str,
    /// In lower case. Every arrow is `->`, every quotation `"` and every aside `(`.
    pub word: String,
    pub range: Range<usize>,
    /// The number of tokens in the longest label that starts here, or 0.
    pub label: usize,
}

impl Token<'_> {
    pub fn is(&self, words: &str) -> bool {
        among(&self.word, words)
    }

    pub fn verb(&self) -> Option<Verb> {
        lexicon::verb(&self.word)
    }

    pub fn is_quote(&self) -> bool {
        self.kind == Kind::Quote
    }

    pub fn is_capitalized(&self) -> bool {
        self.raw.starts_with(char::is_uppercase)
    }
}

pub(crate) trait Tokens {
    /// Whether there is a token at `index`, and it is one of `words`.
    fn at(&self, index: usize, words: &str) -> bool;
    fn has(&self, words: &str) -> bool;
    /// The first of `words` that is not inside a label.
    fn seek(&self, words: &str) -> Option<usize>;
    fn skipping(&self, words: &str) -> &Self;
    fn written(&self) -> String;
    /// In lower case and without articles, for matching against patterns.
    fn plain(&self) -> String;
}

impl Tokens for [Token<'_>] {
    fn at(&self, index: usize, words: &str) -> bool {
        self.get(index).is_some_and(|token| token.is(words))
    }

    fn has(&self, words: &str) -> bool {
        self.iter().any(|token| token.is(words))
    }

    fn seek(&self, words: &str) -> Option<usize> {
        let mut index = 0;
        while let Some(token) = self.get(index) {
            if token.label < 2 && token.is(words) {
                return Some(index);
            }
            index += token.label.max(1);
        }
        None
    }

    fn skipping(&self, words: &str) -> &Self {
        &self[self.iter().take_while(|token| token.is(words)).count()..]
    }

    fn written(&self) -> String {
        let mut written = String::new();
        for (index, token) in self.iter().enumerate() {
            if index > 0 && self[index - 1].range.end != token.range.start {
                written.push(' ');
            }
            written.push_str(token.raw);
        }
        written
    }

    fn plain(&self) -> String {
        let kept = self.iter().filter(|token| !token.is("the a an my your our its this"));
        let words: Vec<_> = kept.map(|token| token.raw.to_lowercase().replace('-', " ")).collect();
        words.join(" ")
    }
}

pub(crate) fn tokenize<'a>(sentence: &'a str, labels: &Labels) -> Vec<Token<'a>> {
    let token = pattern!(
        r#"^(?:(?P<quote>"[^"]*"|``[^`]+``|`[^`]+`|\[[^\[\]]+\]|''[^']+'')"#,
        r"|(?P<single>'(?:[^']|\b'\b)*?')(?:\W|$)|(?P<aside>\([^()]*\))",
        r"|(?P<arrow>-+ ?>+|=+>|>+|[→⇒➔➜➡›▸►])",
        r#"|(?P<word>(?i:e\.g|i\.e)\.?|[a-z]+://[^ "]*[^ ".,;)]|-?\d+(?:[.,:/-]\d+)+\b|-\d+"#,
        r#"|[./]?[^ "`()\[\],;:.!?>→⇒➔➜➡›▸►=/'-](?:[.'/-]?[^ "`()\[\],;:.!?>→⇒➔➜➡›▸►=/'-])*)|\.+|.)"#,
    );
    let mut tokens = Vec::new();
    let mut offset = 0;
    loop {
        offset = sentence.len() - sentence[offset..].trim_start().len();
        let Some(found) = token.captures(&sentence[offset..]) else { break };
        let written = found.name("single").unwrap_or(found.get_match()).as_str();
        let inside = || {
            let marks =
                if written.len() > 4 && (written.starts_with("``") || written.starts_with("''")) {
                    2
                } else {
                    1
                };
            written.get(marks..written.len() - marks).unwrap_or_default()
        };
        let (kind, raw, word) = if found.name("quote").or(found.name("single")).is_some() {
            (Kind::Quote, inside(), "\"".to_owned())
        } else if found.name("aside").is_some() {
            (Kind::Aside, inside(), "(".to_owned())
        } else if found.name("arrow").is_some() {
            (Kind::Mark, written, "->".to_owned())
        } else if found.name("word").is_some() {
            let word = written.to_lowercase();
            // A capital inside a sentence starts a name.
            let may_be_a_slip =
                (tokens.is_empty() || word == written) && !labels.words.contains(&word);
            match spelling::grammar_word(&word).filter(|_| may_be_a_slip) {
                Some(meant) => (Kind::Word, meant, meant.to_owned()),
                None => (Kind::Word, written, word),
            }
        } else {
            (Kind::Mark, written, written.replace(['"', '('], "'"))
        };
        // A path is a list of steps even in parentheses or quotes.
        let holds_path = kind != Kind::Mark && pattern!(r"\w ?(?:->|→| > ) ?\w").is_match(raw);
        if holds_path {
            if kind == Kind::Aside {
                let range = offset..offset + 1;
                tokens.push(Token {
                    kind: Kind::Mark,
                    raw: ";",
                    word: ";".into(),
                    range,
                    label: 0,
                });
            }
            offset += 1;
            continue;
        }
        push(
            &mut tokens,
            Token { kind, raw, word, range: offset..offset + written.len(), label: 0 },
        );
        offset += written.len();
    }
    labels.mark(&mut tokens);
    tokens
}

/// Adds a token, and spells a gesture that takes several words as one.
fn push<'a>(tokens: &mut Vec<Token<'a>>, mut token: Token<'a>) {
    let closed = token.word.replace('-', "");
    if closed != token.word && lexicon::verb(&closed).is_some() {
        token.word = closed;
    }
    if pattern!(r"^(?:tap|press|click|touch)-?(?:and|n|&|\+)?-?hold$").is_match(&token.word) {
        token.word = "hold".into();
    } else if pattern!(r"^drag-?(?:and|n|&|\+|'n')-?drop$").is_match(&token.word) {
        token.word = "drag".into();
    }
    let count = tokens.len();
    let before = |back: usize| count.checked_sub(back).map(|index| &tokens[index]);
    let class = |token: Option<&Token>| token.and_then(Token::verb).map(|verb| verb.class);
    let joined = before(1).is_some_and(|last| last.is("and & + n"));
    let merged = match (class(before(2)), before(1), class(Some(&token))) {
        (_, Some(last), Some(Class::Tap | Class::LongPress)) if last.is("long double") => {
            let word = format!("{}{}", last.word, token.word);
            let plain = if last.is("long") { "longpress" } else { "doubletap" };
            Some((1, if lexicon::verb(&word).is_some() { word } else { plain.into() }))
        }
        (_, Some(last), _) if token.is("long") && last.is("press click tap") => {
            Some((1, "longpress".into()))
        }
        (Some(Class::Tap), _, Some(Class::LongPress)) if joined => Some((2, token.word.clone())),
        (Some(Class::Drag), _, _) if joined && token.is("drop dropping") => {
            Some((2, tokens[count - 2].word.clone()))
        }
        _ => None,
    };
    if let Some((taken, word)) = merged {
        token.range.start = tokens[count - taken].range.start;
        token.word = word;
        tokens.truncate(count - taken);
    }
    tokens.push(token);
}

#[derive(Default)]
pub(crate) struct Labels {
    phrases: HashSet<String>,
    words: HashSet<String>,
}

impl Labels {
    pub fn new(labels: &[String]) -> Self {
        let phrases: HashSet<String> =
            labels.iter().map(|label| key(label)).filter(|key| !key.is_empty()).collect();
        let words = phrases.iter().flat_map(|phrase| phrase.split(' ')).map(String::from).collect();
        Self { phrases, words }
    }

    /// The phrase without its slips for words of the labels, if it has any.
    pub fn mend(&self, phrase: &str) -> Option<String> {
        spelling::mend(phrase, &self.words)
    }

    pub fn contains(&self, phrase: &str) -> bool {
        self.phrases.contains(&key(phrase))
    }

    fn mark(&self, tokens: &mut [Token]) {
        if self.phrases.is_empty() {
            return;
        }
        for start in 0..tokens.len() {
            let first = &tokens[start];
            // An app's own instructions ("Tap to add") and scraps ("in the list") name no widget.
            let is_grammar = first.is(PREPOSITIONS)
                || first.is(DETERMINERS)
                || first.is("and or then when after while if i it")
                || first.verb().is_some_and(Verb::is_gesture);
            if first.kind != Kind::Word || is_grammar && (start == 0 || !first.is_capitalized()) {
                continue;
            }
            let run = tokens[start..].iter().take(LONGEST_LABEL);
            let longest =
                run.take_while(|token| token.kind == Kind::Word || token.is(", /")).count();
            let fits = |&length: &usize| {
                let words = &tokens[start..start + length];
                words[length - 1].kind == Kind::Word && self.contains(&words.written())
            };
            tokens[start].label = (1..=longest).rev().find(fits).unwrap_or(0);
        }
    }
}

fn key(phrase: &str) -> String {
    let lower = phrase.to_lowercase().replace('&', " and ");
    let words = lower.split(|character: char| !character.is_alphanumeric() && character != '+');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
