//! Just enough lexing to tell code from comments and strings, many times faster than parsing.

use memchr::{memchr2, memmem};
use reprose_gherkin::Span;

use crate::Language;

const MOST_DEPTH: usize = 16;

/// Words, literals and single signs. Comments and spaces are passed over.
#[derive(Clone)]
pub(super) struct Tokens<'a> {
    bytes: &'a [u8],
    at: usize,
    is_kotlin: bool,
    depth: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, language: Language) -> Self {
        let at = if text.starts_with('\u{feff}') { 3 } else { 0 };
        Self { bytes: text.as_bytes(), at, is_kotlin: language == Language::Kotlin, depth: 0 }
    }

    fn skip_comment(&mut self) -> bool {
        let rest = &self.bytes[self.at..];
        if rest.starts_with(b"//") {
            self.at += memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        } else if rest.starts_with(b"/*") {
            let (mut open, mut at) = (1, 2);
            while open > 0 && at < rest.len() {
                let end = memmem::find(&rest[at..], b"*/").map_or(rest.len(), |length| at + length);
                open += if self.is_kotlin {
                    memmem::find_iter(&rest[at..end], b"/*").count()
                } else {
                    0
                };
                (open, at) = (open - 1, end + 2);
            }
            self.at += at.min(rest.len());
        } else {
            return false;
        }
        true
    }

    /// An unclosed one ends with its line, unless it is a block.
    fn skip_quoted(&mut self, quote: u8) {
        let is_block = self.bytes[self.at..].starts_with(b"\"\"\"");
        self.at += if is_block { 3 } else { 1 };
        while let Some(&byte) = self.bytes.get(self.at) {
            let rest = &self.bytes[self.at..];
            match byte {
                b'\\' if quote != b'`' && !(is_block && self.is_kotlin) => self.at += 1,
                b'\n' | b'\r' if !is_block => return,
                b'"' if is_block && rest.starts_with(b"\"\"\"") => {
                    let extra =
                        rest[3..].iter().take_while(|it| self.is_kotlin && **it == b'"').count();
                    return self.at += 3 + extra;
                }
                b'$' if self.is_kotlin && quote == b'"' && rest.starts_with(b"${") => {
                    self.at = self.template_end(self.at + 1).unwrap_or(self.at + 1) - 1;
                }
                _ if byte == quote && !is_block => return self.at += 1,
                _ => {}
            }
            self.at += 1;
        }
        self.at = self.bytes.len();
    }

    /// After the brace that closes the one at `open`, if that is on the same line or near.
    pub fn template_end(&self, open: usize) -> Option<usize> {
        const MOST_TOKENS: usize = 400;
        let inner = Self { at: open, depth: self.depth + 1, ..self.clone() };
        let mut braces = 0;
        let last = inner
            .take(if self.depth < MOST_DEPTH { MOST_TOKENS >> self.depth } else { 0 })
            .find(|token| {
                braces += i32::from(self.bytes[token.start] == b'{')
                    - i32::from(self.bytes[token.start] == b'}');
                braces == 0
            });
        last.map(|token| token.end)
    }
}

impl Iterator for Tokens<'_> {
    type Item = Span;

    fn next(&mut self) -> Option<Span> {
        let is_word = |it: &u8| it.is_ascii_alphanumeric() || matches!(it, b'_' | b'$' | 0x80..);
        loop {
            let (start, byte) = (self.at, *self.bytes.get(self.at)?);
            match byte {
                b'\0'..=b' ' => self.at += 1,
                b'/' if self.skip_comment() => {}
                b'"' | b'\'' | b'`' => {
                    self.skip_quoted(byte);
                    return Some(Span::new(start, self.at));
                }
                _ => {
                    self.at +=
                        self.bytes[start..].iter().take_while(|it| is_word(it)).count().max(1);
                    return Some(Span::new(start, self.at));
                }
            }
        }
    }
}

/// The qualified names by which other files can reach this one. `stem` is the file's name without
/// its ending, which in Java names the one public class.
pub fn top_level_names(text: &str, stem: &str, language: Language) -> Vec<String> {
    let mut words =
        Tokens::new(text, language).map(|token| text[token].trim_matches('`')).peekable();
    let (mut package, mut names, mut depth, mut previous) = (String::new(), Vec::new(), 0, "");
    while let Some(word) = words.next() {
        match word {
            "package" if depth == 0 => {
                while let Some(part) = words.next() {
                    package = package + part + ".";
                    if words.next_if_eq(&".").is_none() {
                        break;
                    }
                }
            }
            "import" | "{" if language == Language::Java => break,
            "{" | "(" => depth += 1,
            "}" | ")" => depth -= 1,
            "class" | "interface" | "object" | "val" if depth == 0 && previous != ":" => {
                names.extend(words.peek())
            }
            _ => {}
        }
        previous = word;
    }
    let capital: String =
        stem.chars().take(1).flat_map(char::to_uppercase).chain(stem.chars().skip(1)).collect();
    let own = if language == Language::Kotlin { capital + "Kt" } else { stem.into() };
    names.into_iter().chain([own.as_str()]).map(|name: &str| format!("{package}{name}")).collect()
}
