//! Rewrites HTML, Jira markup and typography as plain lines with Markdown's block marks.

use std::ops::Range;

use crate::text::{Text, among, pattern};

/// Stands for a mark of bold text, which may make a heading but is otherwise dropped.
pub(crate) const BOLD: &str = "\u{1}";

pub(crate) fn clean(source: &str) -> Text {
    // No run goes past the next mark like its opening one, so unclosed marks cost linear time.
    let markup = pattern!(
        r#"(?P<verbatim>`[^`\r\n]+`|"[<*_\[][^"\r\n]*")"#,
        r"|(?P<hidden><!--(?s:.*?)(?:-->|\z)|<![dD][^<>\n]*>|<style>(?s:.*?)(?:</style>|\z)",
        r"|!\[[^\[\]\n]*\]\([^()\n]*\)|![\w-]+\.(?:png|jpg|gif)[^!\n]*!",
        r"|\{(?:color|panel|quote)[^{}\n]*\}|~~[^~\n]+~~|\x1b\[[\d;]{0,20}m)",
        r"|(?P<fence>```+|\{(?:code|noformat)[^{}\n]*\})",
        r"|</?(?P<tag>[a-zA-Z][a-zA-Z0-9]{0,9})(?: [^<>]*)?/?>",
        r"|\[(?P<link>[^\[\]\n|]+)(?:\]\([^()\n]*\)|\|[^\[\]\n]+\])",
        r"|\{\{(?P<monospace>[^{}\n]+)\}\}",
        r"|(?P<entity>&#?\w{2,8};)|(?P<bold>\*\*+|\b__|__\b)|\\(?P<escaped>[-*_#>.+\[\]()])",
        r"|\*(?P<starred>[^\s*](?:[^*\n]*[^\s*])?)\*\B|\b_(?P<italic>[^\s_][^_\n]*)_\b",
    );
    let is_page = pattern!(r"(?i)</(?:p|li|html|body)>").is_match(source);
    let mut writer = Writer { source, text: Text::default(), flowing: false };
    let mut done = 0;
    for found in markup.captures_iter(source) {
        let whole = found.get_match().range();
        writer.copy(done..whole.start);
        done = whole.end;
        let inner = ["link", "escaped", "italic"].into_iter().find_map(|name| found.name(name));
        if let Some(inner) = inner {
            writer.copy(inner.range());
        } else if let Some(inner) = found.name("starred") {
            writer.wrap(BOLD, inner.range(), whole);
        } else if let Some(inner) = found.name("monospace") {
            writer.wrap("`", inner.range(), whole);
        } else if let Some(tag) = found.name("tag") {
            writer.tag(&tag.as_str().to_ascii_lowercase(), whole, is_page);
        } else if let Some(entity) = found.name("entity") {
            for character in html_escape::decode_html_entities(entity.as_str()).chars() {
                writer.character(character, whole.clone());
            }
        } else if found.name("bold").is_some() {
            writer.text.push(BOLD, whole);
        } else if found.name("fence").is_some() {
            writer.text.push("\n```", whole);
        } else if found.name("verbatim").is_some() {
            writer.copy(whole);
        }
    }
    writer.copy(done..source.len());
    writer.text
}

struct Writer<'a> {
    source: &'a str,
    text: Text,
    /// Inside an HTML list item, where a line break is only a space.
    flowing: bool,
}

impl Writer<'_> {
    fn copy(&mut self, range: Range<usize>) {
        for (offset, character) in self.source[range.clone()].char_indices() {
            let start = range.start + offset;
            if !self.source[start..].starts_with("\r\n") {
                self.character(character, start..start + character.len_utf8());
            }
        }
    }

    fn character(&mut self, character: char, origin: Range<usize>) {
        let plain = match character {
            '\r' | '\n' | '\u{2028}' | '\u{2029}' if !self.flowing => '\n',
            '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{ad}' | '\u{fe0f}' => return,
            '“' | '”' | '„' | '«' | '»' | '″' => '"',
            '‘' | '’' | '‚' | '´' => '\'',
            '‐' | '‑' | '–' | '—' => '-',
            '…' => return self.text.push("...", origin),
            other if other.is_whitespace() || other.is_control() => ' ',
            other => other,
        };
        self.text.push(plain.encode_utf8(&mut [0; 4]), origin);
    }

    fn wrap(&mut self, mark: &str, inner: Range<usize>, whole: Range<usize>) {
        self.text.push(mark, whole.start..inner.start);
        self.copy(inner.clone());
        self.text.push(mark, inner.end..whole.end);
    }

    fn tag(&mut self, name: &str, whole: Range<usize>, is_page: bool) {
        let closing = self.source[whole.clone()].starts_with("</");
        let replacement = match name {
            "li" if closing => "",
            "li" => "\n- ",
            "b" | "strong" => BOLD,
            "code" | "kbd" | "tt" | "samp" | "q" => "`",
            "td" | "th" => " ",
            "p" | "div" if self.flowing => " ",
            "br" => "\n",
            _ if among(name, "h1 h2 h3 h4 h5 h6 summary") || name == "title" && is_page => {
                if closing {
                    "\n"
                } else {
                    "\n## "
                }
            }
            _ if among(name, "p div pre ol ul tr table hr blockquote details body html head") => {
                "\n\n"
            }
            _ if among(name, "a i em u span font img sub sup small meta tbody thead iframe") => "",
            _ => return self.copy(whole),
        };
        if among(name, "li ol ul pre") {
            self.flowing = name == "li" && !closing && is_page;
        }
        self.text.push(replacement, whole);
    }
}
