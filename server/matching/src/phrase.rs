//! A text, analysed once so that it can be compared many times.

use crate::{
    lexicon::{LONGEST_ENTRY, Senses, stem},
    words,
};

/// A paragraph is no label, and its beginning says enough about it.
const MOST_WORDS: usize = 40;

const GRAMMAR: &[&str] = &[
    "a", "an", "the", "of", "to", "in", "on", "at", "for", "from", "by", "with", "and", "or", "as",
    "is", "are", "be", "it", "its", "this", "that", "my", "your", "you", "i", "me", "do", "some",
    "any", "into", "please", "here",
];
const WIDGET_WORDS: &[&str] = &[
    "button", "icon", "option", "item", "entry", "field", "box", "checkbox", "tab", "screen",
    "page", "view", "dialog", "section", "sign", "symbol", "menu", "activity", "toggle", "input",
    "textbox", "dropdown", "spinner", "slider", "mode", "bar",
];
const NEGATIONS: &[&str] = &["not", "dont", "doesnt", "never", "no", "without", "non"];
const NAME_NOISE: &[&str] = &[
    "btn",
    "bt",
    "button",
    "ic",
    "icon",
    "img",
    "iv",
    "ib",
    "tv",
    "txt",
    "et",
    "cb",
    "chk",
    "lbl",
    "action",
    "item",
    "id",
    "dp",
    "px",
    "sp",
    "baseline",
    "outline",
    "outlined",
    "round",
    "sharp",
    "twotone",
    "black",
    "white",
    "grey",
    "gray",
    "holo",
    "material",
    "mtrl",
    "abc",
    "alpha",
    "vector",
    "selector",
    "drawable",
    "layout",
    "container",
    "wrapper",
    "view",
    "widget",
    "pref",
    "key",
    "nav",
    "mi",
    "m",
    "md",
    "activity",
    "fragment",
    "textview",
    "edittext",
    "imageview",
    "imagebutton",
    "checkbox",
    "spinner",
    "field",
];
const NAME_NOISE_PAIRS: &[[&str; 2]] = &[
    ["edit", "text"],
    ["text", "view"],
    ["image", "view"],
    ["image", "button"],
    ["check", "box"],
    ["radio", "button"],
    ["seek", "bar"],
    ["holo", "dark"],
    ["holo", "light"],
];

#[derive(Debug, Default)]
pub(crate) struct Phrase {
    /// Its words, joined by spaces.
    pub text: String,
    /// Its words, joined by nothing, so that "Wi-Fi" is "wifi".
    pub letters: String,
    pub terms: Vec<Term>,
    /// The same, with "log in" as one term. `None` if it has no such idiom.
    idiomatic: Option<Vec<Term>>,
}

#[derive(Debug, Clone)]
pub(crate) struct Term {
    pub word: String,
    pub stem: String,
    pub senses: Option<&'static Senses>,
    /// How much it matters that this word is matched.
    pub weight: f32,
    pub negated: bool,
}

impl Phrase {
    pub(crate) fn of_prose(text: &str) -> Self {
        let spelled: String =
            text.split_whitespace().take(MOST_WORDS).fold(String::new(), |spelled, token| {
                spelled + " " + spell_symbol(token, token == text.trim())
            });
        let mut phrase = Self::of_words(words(&spelled));
        if phrase.terms.is_empty() {
            phrase.letters = text.trim().into();
        }
        phrase
    }

    /// For a programmer's name, such as `ic_menu_add_24dp`.
    pub(crate) fn of_name(name: &str) -> Self {
        let mut words = words(name);
        while let Some(at) =
            words.windows(2).position(|pair| NAME_NOISE_PAIRS.iter().any(|noise| pair == noise))
        {
            words.drain(at..at + 2);
        }
        let is_size = |word: &str| ["18", "24", "32", "36", "48"].contains(&word);
        words.retain(|word| !NAME_NOISE.contains(&word.as_str()) && !is_size(word));
        if words.iter().all(|word| is_number(word)) {
            words.clear();
        }
        if words.len() > 1 {
            words.retain(|word| word != "menu");
        }
        Self::of_words(words)
    }

    fn of_words(mut words: Vec<String>) -> Self {
        words.truncate(MOST_WORDS);
        let mut negating = false;
        let terms: Vec<Term> = (words.iter())
            .map(|word| {
                let mut term = Term::new(word.clone(), stem(word));
                if NEGATIONS.contains(&word.as_str()) {
                    negating = true;
                } else if !GRAMMAR.contains(&word.as_str()) {
                    term.negated = std::mem::take(&mut negating);
                }
                term
            })
            .collect();
        let idiomatic = Some(join_idioms(&terms)).filter(|joined| joined.len() < terms.len());
        Self { text: words.join(" "), letters: words.concat(), terms, idiomatic }
    }

    pub(crate) fn without_senses(mut self) -> Self {
        self.terms.iter_mut().for_each(|term| term.senses = None);
        Self { idiomatic: None, ..self }
    }

    pub(crate) fn idiomatic(&self) -> &[Term] {
        self.idiomatic.as_ref().unwrap_or(&self.terms)
    }

    pub(crate) fn has_idiom(&self) -> bool {
        self.idiomatic.is_some()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.letters.is_empty()
    }

    /// Numbers and single letters have no meaning that a model could compare.
    pub(crate) fn has_meaning(&self) -> bool {
        self.terms.iter().any(|term| term.word.len() > 1 && !is_number(&term.word))
    }
}

impl Term {
    fn new(word: String, stem: String) -> Self {
        let weight = match word.as_str() {
            word if GRAMMAR.contains(&word) => 0.1,
            word if WIDGET_WORDS.contains(&word) => 0.3,
            _ => 1.0,
        };
        Self { senses: Senses::of(&stem), word, stem, weight, negated: false }
    }
}

pub(crate) fn is_number(word: &str) -> bool {
    word.chars().all(char::is_numeric)
}

fn join_idioms(mut terms: &[Term]) -> Vec<Term> {
    let mut joined = Vec::new();
    while let Some(first) = terms.first() {
        let idiom = (2..=LONGEST_ENTRY.min(terms.len())).rev().find_map(|length| {
            let stems: Vec<&str> = terms[..length].iter().map(|term| term.stem.as_str()).collect();
            let stems = stems.join(" ");
            Senses::of(&stems)?;
            let word = terms[..length].iter().map(|term| term.word.as_str()).collect();
            Some((length, Term { negated: first.negated, ..Term::new(word, stems) }))
        });
        let (length, term) = idiom.unwrap_or_else(|| (1, first.clone()));
        joined.push(term);
        terms = &terms[length..];
    }
    joined
}

/// Some symbols are punctuation unless they are the whole text.
fn spell_symbol(token: &str, alone: bool) -> &str {
    match token.trim_matches(['"', '\'', '(', ')', '[', ']', '“', '”', '`']) {
        "+" | "＋" | "➕" => "plus",
        "⋮" | "⋯" => "three dots",
        "☰" | "≡" => "hamburger",
        "⚙" | "⚙️" => "gear",
        "✓" | "✔" | "✔️" => "checkmark",
        "×" | "✕" | "✖" => "x",
        "★" | "☆" | "⭐" => "star",
        "▶" | "►" => "play",
        "🔍" => "search",
        "🗑" | "🗑️" => "trash",
        "✎" | "✏" | "✏️" => "pencil",
        "&" => "and",
        "-" | "−" | "–" if alone => "minus",
        "..." | "…" if alone => "three dots",
        "?" if alone => "question mark",
        "<" | "←" | "<-" if alone => "left arrow",
        ">" | "→" | "->" if alone => "right arrow",
        _ => token,
    }
}
