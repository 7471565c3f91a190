//! The words, texts and marks of Java, Kotlin and Groovy. Broken code still gives tokens.

use std::ops::Range;

#[derive(Debug, Clone)]
pub(crate) struct Token<'a> {
    /// As it is written.
    pub source: &'a str,
    pub span: Range<usize>,
    /// A literal's value, with `%s` for each template in it.
    pub text: Option<String>,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.source.starts_with(|c: char| is_in_word(c) || c == '`')
    }

    /// 1 for an opening bracket, and -1 for a closing one.
    pub fn nesting(&self) -> isize {
        match self.source {
            "(" | "{" | "[" => 1,
            ")" | "}" | "]" => -1,
            _ => 0,
        }
    }
}

/// Only Java has no templates in its literals.
pub(crate) fn read(source: &str, has_templates: bool) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        let up_to = |end: &str, from: usize| {
            rest[from..].find(end).map_or(rest.len(), |it| from + it + end.len())
        };
        let (length, text) = match first {
            '/' if rest.starts_with("//") => (rest.find(['\n', '\r']).unwrap_or(rest.len()), None),
            '/' if rest.starts_with("/*") => (up_to("*/", 2), None),
            '"' | '\'' => literal(rest, has_templates && first == '"'),
            '`' => (up_to("`", 1), None),
            _ if is_in_word(first) => (rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()), None),
            _ => (first.len_utf8(), None),
        };
        if !first.is_whitespace() && (first != '/' || length == 1) {
            tokens.push(Token { source: &rest[..length], span: at..at + length, text });
        }
        at += length;
    }
    tokens
}

/// Whether the tokens begin with these.
pub(crate) fn begin(tokens: &[Token], with: &[&str]) -> bool {
    tokens.len() >= with.len() && tokens.iter().zip(with).all(|(token, it)| token.source == *it)
}

/// The length of the bracket that the tokens begin with, its ends included.
pub(crate) fn bracket(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += token.nesting();
        depth <= 0
    };
    tokens.iter().position(closes).map_or(tokens.len(), |end| end + 1)
}

/// The dotted name that the tokens begin with, and how many they are.
pub(crate) fn dotted(tokens: &[Token]) -> (String, usize) {
    let mut length = usize::from(tokens.first().is_some_and(Token::is_word));
    while length > 0
        && begin(&tokens[length..], &["."])
        && tokens.get(length + 1).is_some_and(Token::is_word)
    {
        length += 2;
    }
    (tokens[..length].iter().map(|token| token.source.trim_matches('`')).collect(), length)
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn literal(source: &str, has_templates: bool) -> (usize, Option<String>) {
    let is_long = source.starts_with("\"\"\"") || source.starts_with("'''");
    let quote = &source[..if is_long { 3 } else { 1 }];
    let (mut at, mut units) = (quote.len(), Vec::new());
    while let Some(c) = source[at..].chars().next().filter(|c| is_long || *c != '\n') {
        let rest = &source[at..];
        if rest.starts_with(quote) {
            at += quote.len();
            break;
        }
        let next = rest.chars().nth(1).unwrap_or(' ');
        let unit =
            rest.strip_prefix("\\u").and_then(|it| u16::from_str_radix(it.get(..4)?, 16).ok());
        let (length, value) = match c {
            '\\' if unit.is_some() => (6, String::new()),
            '\\' if !is_long && rest.len() > 1 => {
                (1 + next.len_utf8(), if "nrt".contains(next) { ' ' } else { next }.into())
            }
            '$' if has_templates && next == '{' => {
                (rest.find(['}', '\n']).map_or(1, |end| end + 1), "%s".into())
            }
            '$' if has_templates && next.is_alphabetic() => {
                (rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()), "%s".into())
            }
            _ => (c.len_utf8(), c.into()),
        };
        units.extend(unit.into_iter().chain(value.encode_utf16()));
        at += length;
    }
    (at, Some(String::from_utf16_lossy(&units)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_hide_code_and_texts_hide_comments() {
        let tokens = read(
            r#"a /* "no" */ '"' // "no"
            "\u00e9 \"// $n ${f("x")}" / b"#,
            true,
        );
        let said: Vec<_> =
            tokens.iter().map(|it| it.text.as_deref().unwrap_or(it.source)).collect();
        assert_eq!(said, ["a", "\"", "é \"// %s %s", "/", "b"]);
    }

    #[test]
    fn any_text_gives_tokens_that_lie_in_it() {
        let alphabet: Vec<char> = "au0 \"'\\$`{}/*\né".chars().collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let source: String =
                (0..random.usize(..14)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
            assert!(read(&source, true).iter().all(|it| &source[it.span.clone()] == it.source));
        }
    }
}
