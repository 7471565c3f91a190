//! Finds the stack trace of the crash among whatever was pasted.

use crate::{
    Exception, StackTrace,
    log_lines::{Severity, log_lines},
    text::pattern,
};

/// How many other lines may stand inside a trace: a long message, or other threads' logging.
const LONGEST_GAP: usize = 30;
const THROWABLE: &str = r"(?:[a-z]\w*\.)*[A-Z][\w$]*(?:Exception|Error|Throwable)\b(?:\$\w+)?|java\.lang\.(?:Exception|Error|Throwable)";

pub(crate) fn read(source: &str) -> Option<StackTrace> {
    let frame_or_cause = pattern!(
        r"\bat[ \t]+(?:[\w.]+/+)?(?P<frame>[\w$]+(?:\.[\w$<>-]+)+\.?)(?: ?\([^()]{0,120}\)?|$| [\w$]+\.java)",
        r"|^(?:\d+ +)?(?P<bare>[\w$]+(?:\.[\w$<>-]+){2,}) ?\((?:[\w$]+\.(?:java|kt)|Native|Unknown|SourceFile)[^()]{0,60}\)",
        r"|(?P<cause>\b(?:Caused [bB]y|Suppressed)\b:?)",
    );
    let mut reader = Reader::default();
    for line in log_lines(source) {
        let mut done = 0;
        for found in frame_or_cause.captures_iter(&line.text) {
            reader.text(&line.text[done..found.get_match().start()], line.severity);
            done = found.get_match().end();
            match found.name("frame").or(found.name("bare")) {
                Some(frame) => reader.frame(frame.as_str()),
                None => {
                    reader.expects = Some(if found[0].starts_with('C') {
                        Expects::Cause
                    } else {
                        Expects::Suppressed
                    })
                }
            }
        }
        reader.text(&line.text[done..], line.severity);
    }
    let rank = |found: &Found| {
        let has_frames = found.chain.iter().any(|exception| !exception.frames.is_empty());
        (has_frames, found.severity, found.chain[0].name.contains('.'))
    };
    let mut chain = reader.found.into_iter().rev().max_by_key(rank)?.chain;
    add_causes_from_message(&mut chain);
    chain.reverse();
    Some(StackTrace { chain })
}

struct Found {
    /// The outermost exception first.
    chain: Vec<Exception>,
    severity: Severity,
}

#[derive(PartialEq)]
enum Expects {
    Cause,
    Suppressed,
}

#[derive(Default)]
struct Reader {
    found: Vec<Found>,
    expects: Option<Expects>,
    /// The lines since the last trace's last part.
    gap: usize,
    /// A line such as "FATAL EXCEPTION" has announced the next trace.
    is_announced: bool,
    is_suppressed: bool,
}

impl Reader {
    fn open(&mut self) -> Option<&mut Found> {
        self.found.last_mut().filter(|_| self.gap <= LONGEST_GAP)
    }

    fn frame(&mut self, frame: &str) {
        if !self.is_suppressed
            && let Some(exception) = self.open().and_then(|found| found.chain.last_mut())
        {
            // A page that took "<init>" for a tag leaves only the dot.
            let constructor = if frame.ends_with('.') { "<init>" } else { "" };
            exception.frames.push(format!("{frame}{constructor}"));
            (self.gap, self.is_announced) = (0, false);
        }
    }

    fn text(&mut self, text: &str, severity: Severity) {
        let text = text.trim();
        if text.is_empty() {
            return;
        }
        self.gap += 1;
        if pattern!(r"(?i)fatal exception|^CRASH: |STACK_TRACE|uncaught exception").is_match(text) {
            self.is_announced = true;
        }
        let expects = self.expects.take();
        if expects == Some(Expects::Suppressed) {
            self.is_suppressed = true;
            return;
        }
        let is_cause = expects.is_some();
        let awaits_frames = self
            .open()
            .and_then(|found| found.chain.last())
            .is_some_and(|last| last.frames.is_empty() && last.name.contains('.'));
        let Some((exception, starts_line)) = header(text, is_cause) else { return };
        if awaits_frames && !is_cause && !starts_line && self.gap <= 3 {
            return;
        }
        let severity = if self.is_announced { Severity::Fatal } else { severity };
        match self.open() {
            Some(found) if is_cause => found.chain.push(exception),
            _ => self.found.push(Found { chain: vec![exception], severity }),
        }
        (self.gap, self.is_suppressed) = (0, false);
    }
}

/// The exception that a line names, and whether the line starts with it.
fn header(text: &str, is_cause: bool) -> Option<(Exception, bool)> {
    let any_class = pattern!(r"^((?:[a-z]\w*\.)+[A-Z][\w$]*)(?::|$)");
    let obfuscated = pattern!(r"^(\w+(?:\.[\w$]+)+)(?::|$)");
    let throwable = pattern!(r"(?:^|[^\w.$])(", THROWABLE, r")(?:$|[^\w.(]|\.(?:$|[^\w]))");
    let leading = if is_cause { obfuscated.captures(text) } else { any_class.captures(text) };
    let named = throwable.captures(text).and_then(|found| found.get(1));
    let leading = leading.and_then(|found| found.get(1)).filter(|name| {
        let is_component =
            pattern!(r"(?:Activity|Service|Fragment|Application|View)$").is_match(name.as_str());
        !is_component
            && (is_cause
                || named.is_none_or(|named| named.start() == 0)
                    && name.as_str().matches('.').count() > 1)
    });
    let name = leading.or(named)?;
    let message =
        text[name.end()..].strip_prefix(':').map(str::trim).filter(|message| !message.is_empty());
    let exception = Exception {
        name: name.as_str().to_owned(),
        message: message.map(str::to_owned),
        frames: Vec::new(),
    };
    Some((exception, name.start() == 0))
}

/// A trace that was cut short may still name its causes in the last message.
fn add_causes_from_message(chain: &mut Vec<Exception>) {
    let Some(message) = chain.last().and_then(|last| last.message.clone()) else { return };
    let nested = pattern!(r"(?:^|: )((?:[a-z]\w*\.)+[A-Z][\w$]*(?:Exception|Error))\b");
    for name in nested.captures_iter(&message).filter_map(|found| found.get(1)).take(10) {
        let rest = message[name.end()..].strip_prefix(": ").map(str::to_owned);
        chain.push(Exception { name: name.as_str().to_owned(), message: rest, frames: Vec::new() });
    }
}
