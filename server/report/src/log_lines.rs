//! Takes logcat's and other tools' prefixes off pasted lines, and mends lines that were wrapped.

use crate::text::pattern;

/// How much a log says that the exception ended the app.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Severity {
    Logged,
    Unknown,
    Fatal,
}

pub(crate) struct LogLine {
    pub text: String,
    pub severity: Severity,
}

pub(crate) fn log_lines(source: &str) -> Vec<LogLine> {
    let prefix = pattern!(
        r"^[ \t>|`*/#!-]*(?:[\d\[][\d :./,+\[\]-]{4,}(?:[\w.:?]+ +)?)?",
        r"(?:(?:[\w.$-]+ +){0,2}(?P<column>[VDIWEF])  |(?P<level>[VDIWEFA]|ERROR|WARN|INFO|DEBUG)(?:/[^:(﹕]{1,60}(?:\( *\d+\))? ?[:﹕]| +[\w.$/-]{1,60} *:|\( *\d+(?:: *\d+)?\))",
        r"|(?:[\w.]+ +)?(?:AndroidRuntime|System\.err) *(?:\( *\d+\))?:?)?[ \t`*]*",
    );
    let breaks =
        pattern!(r"\r\n|[\r\n]|(?:\\r)?\\n(?:\\t)?|<br ?/?>|</?(?:p|pre|code|div)>|#012|#011");
    let decoded = html_escape::decode_html_entities(source).replace(['\u{a0}', '\u{feff}'], " ");
    let decoded = pattern!(r"\x1b\[[\d;]{0,20}m").replace_all(&decoded, "");
    let mut lines: Vec<LogLine> = Vec::new();
    let mut is_open = false;
    for line in breaks.split(&decoded) {
        let Some(found) = prefix.captures(line) else { continue };
        let (head, text) = line.split_at(found.get_match().end());
        let text = text.trim_end_matches([' ', '\t', '`']);
        let level = found.name("level").or(found.name("column")).map(|level| &level.as_str()[..1]);
        let severity = if head.contains("AndroidRuntime") || head.contains("ACRA") {
            Severity::Fatal
        } else if head.contains("System.err") || matches!(level, Some("V" | "D" | "I" | "W")) {
            Severity::Logged
        } else {
            Severity::Unknown
        };
        match lines.last_mut() {
            _ if text.is_empty() => continue,
            Some(last)
                if is_open
                    && level.is_none()
                    && !text.starts_with("at ")
                    && !text.starts_with("Caused") =>
            {
                if last.text.ends_with("at") || last.text.ends_with(':') {
                    last.text.push(' ');
                }
                last.text.push_str(text);
            }
            _ => lines.push(LogLine { text: text.to_owned(), severity }),
        }
        let joined = &lines[lines.len() - 1].text;
        is_open = joined.len() < 400
            && pattern!(r"^at(?: [\w$.<>-]*\.[\w$.<>-]*(?:\([^)]*)?)?$|^Caused by:(?: [a-z.]+)?$")
                .is_match(joined);
    }
    lines
}
