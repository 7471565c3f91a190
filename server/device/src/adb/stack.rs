//! Reads a stack trace as Android prints one.

use crate::{Crash, Thrown};

pub(super) fn parse<'a>(lines: impl IntoIterator<Item = &'a str>) -> Option<Crash> {
    let mut chain: Vec<Thrown> = Vec::new();
    let mut is_suppressed = false;
    for line in lines {
        let text = line.trim();
        let is_indented = line.starts_with(char::is_whitespace);
        let cause = text.strip_prefix("Caused by: ").filter(|_| !(is_suppressed && is_indented));
        if let Some(header) = cause.or((chain.is_empty() && !text.is_empty()).then_some(text)) {
            let (exception, message) = match header.split_once(':') {
                Some((exception, message)) => (exception, Some(message.trim().to_owned())),
                None => (header, None),
            };
            chain.push(Thrown { exception: exception.into(), message, ..Thrown::default() });
            is_suppressed = false;
        }
        is_suppressed |= text.starts_with("Suppressed: ");
        let is_header = cause.is_some() || chain.len() == 1 && is_header_of(&chain[0], text);
        let Some((last, outer)) = chain.split_last_mut().filter(|_| !is_suppressed && !is_header)
        else {
            continue;
        };
        if let Some((frame, line)) = frame(text) {
            last.frames.push(frame.into());
            last.lines.push(line);
        } else if let (Some(count), Some(outer)) = (elided(text), outer.last()) {
            let start = outer.frames.len().saturating_sub(count);
            last.frames.extend_from_slice(&outer.frames[start..]);
            last.lines.extend_from_slice(&outer.lines[start..]);
        } else if let Some(message) = last.message.as_mut().filter(|_| last.frames.is_empty()) {
            *message = format!("{message}\n{line}");
        }
    }
    chain.reverse();
    let mut chain = chain.into_iter();
    Some(Crash { cause: chain.next()?, wrappers: chain.collect() })
}

fn is_header_of(thrown: &Thrown, text: &str) -> bool {
    thrown.frames.is_empty() && text.starts_with(&thrown.exception)
}

/// `at a.B.c(B.java:7)` gives `a.B.c` and 7.
pub(super) fn frame(text: &str) -> Option<(&str, u32)> {
    let (frame, place) = text.trim().strip_prefix("at ")?.split_once('(')?;
    let line = place.rsplit_once(':').and_then(|(_, line)| line.trim_end_matches(')').parse().ok());
    (!frame.trim_end().contains(' ')).then_some((frame.trim_end(), line.unwrap_or(0)))
}

/// `... 9 more` stands for the last frames of the exception around this one.
fn elided(text: &str) -> Option<usize> {
    text.strip_prefix("... ")?.strip_suffix(" more")?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn causes_messages_and_elided_frames_are_read() {
        let text = "a.Outer: two\nlines\n\tat a.B.c(B.java:7)\n\tat a.Main.run(Native Method)\n\
                    \tSuppressed: a.Side\n\t\tat a.S.s(S.java:1)\n\tCaused by: a.SideCause\n\
                    Caused by: a.Inner\n\tat a.D.e(Unknown Source:3)\n\t... 1 more";
        let Crash { cause, wrappers } = parse(text.lines()).unwrap();
        assert_eq!((cause.exception.as_str(), cause.message), ("a.Inner", None));
        assert_eq!(
            (cause.frames, cause.lines),
            (vec!["a.D.e".into(), "a.Main.run".into()], vec![3, 0])
        );
        assert_eq!((wrappers.len(), wrappers[0].frames.len()), (1, 2));
        assert_eq!(wrappers[0].message.as_deref(), Some("two\nlines"));
    }
}
