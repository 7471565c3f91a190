//! Between a step's text and the words of a pattern.

use reprose_gherkin::Span;
use reprose_java::{Pattern, Piece, Slot};

/// The values in a step that has no definition: quoted texts, numbers and placeholders.
pub(crate) fn literal_values(text: &str) -> Vec<Span> {
    let (mut values, mut at) = (Vec::new(), 0);
    let is_word = |it: char| {
        it.is_ascii_alphanumeric() || it == '_' || it.is_lowercase() || it.is_uppercase()
    };
    while let Some(first) = text[at..].chars().next() {
        let (rest, starts_word) = (&text[at..], !text[..at].ends_with(is_word));
        let length = match first {
            '"' => quoted_length(rest, first),
            '\'' if starts_word => {
                quoted_length(rest, first).filter(|it| !rest[*it..].starts_with(is_word))
            }
            '<' => reprose_gherkin::placeholders(rest)
                .next()
                .filter(|it| it.start == 0)
                .map(|it| it.end),
            '-' | '0'..='9' if starts_word => {
                number_length(rest).filter(|it| !rest[*it..].starts_with(is_word))
            }
            _ => None,
        };
        values.extend(length.map(|length| Span::new(at, at + length)));
        at += length.unwrap_or(first.len_utf8());
    }
    values
}

fn quoted_length(text: &str, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    let closing = text[1..].find(|it| {
        let closes = it == quote && !is_escaped;
        is_escaped = it == '\\' && !is_escaped;
        closes
    });
    closing.map(|at| at + 2)
}

fn number_length(text: &str) -> Option<usize> {
    let digits = |from: usize| {
        Some(from + text[from..].bytes().take_while(u8::is_ascii_digit).count())
            .filter(|end| *end > from)
    };
    let whole = digits(usize::from(text.starts_with('-')))?;
    Some(text[whole..].starts_with('.').then(|| digits(whole + 1)).flatten().unwrap_or(whole))
}

/// The text with something else in place of each span.
pub(crate) fn replace(
    text: &str,
    spans: &[Span],
    mut with: impl FnMut(usize, &str) -> String,
) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for (index, span) in spans.iter().enumerate() {
        result = result + &text[copied..span.start] + &with(index, &text[*span]);
        copied = span.end;
    }
    result + &text[copied..]
}

pub fn render(wording: &[Piece], mut argument: impl FnMut(usize) -> String) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Text(text) | Piece::Wildcard(text) => text.clone(),
        Piece::Argument(slot) => argument(*slot),
    };
    wording.iter().map(piece).collect()
}

/// A value that the slot takes, where one is easily found.
pub(crate) fn example(slot: &Slot) -> String {
    let usual = ["text", "\"\"", "1", "1.5"].into_iter().find(|it| slot.accepts(it));
    let spelled = slot
        .values()
        .into_iter()
        .next()
        .filter(|_| slot.type_name.as_deref().is_none_or(|it| !is_built_in(it)));
    spelled.or(usual.map(String::from)).or_else(|| slot.made_up()).unwrap_or_default()
}

pub(crate) fn is_built_in(type_name: &str) -> bool {
    reprose_java::built_in_type(type_name, reprose_java::Rules::Grammar).is_some()
}

/// The step that the pattern matches and that is most like `text`, with its values where they fit.
pub(crate) fn adapted(pattern: &Pattern, text: &str) -> Option<String> {
    const MOST_TRIED: usize = 16;
    let values = literal_values(text);
    let rest = replace(text, &values, |_, _| " ".into());
    let adapt = |wording: &Vec<Piece>| {
        let fixed = render(wording, |_| " ".into());
        let is_free = |word: &&str| {
            fixed
                .split_whitespace()
                .all(|it| strsim::normalized_damerau_levenshtein(it, word) < 0.6)
        };
        let mut spare: Vec<&str> = values
            .iter()
            .map(|it| &text[*it])
            .chain(rest.split_whitespace().filter(is_free))
            .collect();
        render(wording, |slot| {
            let slot = &pattern.slots[slot];
            let fitting = |value: &str| {
                let forms =
                    [unquoted(value).to_owned(), value.into(), format!("\"{}\"", unquoted(value))];
                let is_bare = unquoted(value) == value || fixed.contains(['"', '\'']);
                let is_placeholder = |it: &String| {
                    it.starts_with('<') && slot.type_name.as_deref() != Some("string")
                };
                forms
                    .into_iter()
                    .skip(usize::from(!is_bare))
                    .find(|it| slot.accepts(it) || is_placeholder(it))
            };
            let found =
                spare.iter().enumerate().find_map(|(index, value)| Some((index, fitting(value)?)));
            found
                .inspect(|(index, _)| _ = spare.remove(*index))
                .map_or_else(|| example(slot), |(_, value)| value)
        })
    };
    let all = pattern.wordings().iter().take(MOST_TRIED).map(adapt);
    all.min_by_key(|it| strsim::levenshtein(it, text))
}

pub fn unquoted(value: &str) -> &str {
    let inner = |quote: char| value.strip_prefix(quote)?.strip_suffix(quote);
    inner('"').or_else(|| inner('\'')).unwrap_or(value)
}

/// The smallest change from one text to another: the span in the old one, and what goes there.
pub fn difference<'a>(old: &str, new: &'a str) -> (Span, &'a str) {
    let (prefix, suffix) = shared_ends(old, new);
    (Span::new(prefix, old.len() - suffix), &new[prefix..new.len() - suffix])
}

/// How many bytes the texts share at their start, and then at their end.
fn shared_ends(old: &str, new: &str) -> (usize, usize) {
    fn shared(pairs: impl Iterator<Item = (char, char)>) -> usize {
        pairs.take_while(|(old, new)| old == new).map(|(old, _)| old.len_utf8()).sum()
    }
    let prefix = shared(old.chars().zip(new.chars()));
    (prefix, shared(old[prefix..].chars().rev().zip(new[prefix..].chars().rev())))
}
