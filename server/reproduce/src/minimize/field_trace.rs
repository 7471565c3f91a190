//! A trace as it comes from the field, with the crash that it says it ends in.

use std::path::Path;

use reprose_device::{Crash, Event, Failure, Trace, TraceLine};
use reprose_report::{Exception, Report, StackTrace, Symptom};
use reprose_support::{Error, Result, read_text};

use crate::oracle::{is_app_frame, top_frame};

const CRASH_COMMENT: &str = "crash:";
/// The reducer keeps every screen of a replay, and a longer trace is no longer one session.
const MOST_EVENTS: usize = 20_000;

#[derive(Debug, Clone)]
pub struct FieldTrace {
    /// What the user knows it as.
    pub origin: String,
    pub(crate) trace: Trace,
    pub(crate) crash: Option<Exception>,
}

impl FieldTrace {
    pub fn read(file: &Path) -> Result<Self> {
        Self::parse(&file.display().to_string(), &read_text(file)?)
    }

    pub fn parse(origin: &str, text: &str) -> Result<Self> {
        let trace = Trace::parse(text).map_err(|error| {
            Error::BadInput(format!("{origin}:{}: {}", error.line, error.message))
        })?;
        if trace.lines.len() > MOST_EVENTS {
            return Err(Error::BadInput(format!(
                "{origin} has more than {MOST_EVENTS} events. Delete the early ones."
            )));
        }
        let comments = text.split(['\n', '\r']).filter_map(|line| line.trim().strip_prefix('#'));
        let crash =
            comments.filter_map(|it| it.trim().strip_prefix(CRASH_COMMENT)).find_map(|said| {
                let mut words =
                    said.split_whitespace().filter(|word| *word != "at").map(String::from);
                Some(Exception { name: words.next()?, message: None, frames: words.collect() })
            });
        Ok(Self { origin: origin.into(), trace, crash })
    }

    pub(super) fn events(&self) -> Vec<Event> {
        self.trace.events()
    }
}

/// A trace's text, which names its crash in a comment.
pub(crate) fn trace_text(api: Option<u32>, crash: Option<&Exception>, events: &[Event]) -> String {
    let mut comment = crash.map(|crash| {
        let frames = crash.frames.iter().map(|frame| format!(" at {frame}"));
        format!("{CRASH_COMMENT} {}{}", crash.name, String::from_iter(frames))
    });
    let line =
        |event: &Event| TraceLine { number: 0, comment: comment.take(), event: event.clone() };
    let text = Trace { api, lines: events.iter().map(line).collect() }.to_string();
    comment.map_or(text.clone(), |unplaced| {
        format!("{text}\n# {}\n", unplaced.replace(char::is_control, " "))
    })
}

/// The root cause, and the innermost frame of the app's own.
pub(crate) fn signature(crash: &Crash) -> Exception {
    let own = crash.chain().flat_map(|thrown| &thrown.frames).filter(|frame| is_app_frame(frame));
    let mut signature = Exception { name: crash.cause.exception.clone(), ..Exception::default() };
    for frame in own {
        signature.frames = vec![frame.clone()];
        if top_frame(&signature).is_some() {
            break;
        }
    }
    signature
}

pub(crate) fn failure_signature(failure: &Failure) -> Option<Exception> {
    match failure {
        Failure::Crash(crash) => Some(signature(crash)),
        _ => None,
    }
}

/// A report that says no more than that the app fails so.
pub(super) fn report_of(crash: Option<&Exception>) -> Report {
    let trace = crash.map(|crash| StackTrace { chain: vec![crash.clone()] });
    let symptom = if trace.is_some() { Symptom::Crash } else { Symptom::Unstated };
    Report { trace, symptom, ..Report::default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_crash_reads_back_with_or_without_events() {
        let crash =
            Exception { name: "a.Oops".into(), message: None, frames: vec!["b.C.d".into()] };
        for events in [&[Event::Home][..], &[]] {
            let text = trace_text(Some(26), Some(&crash), events);
            assert!(text.contains("\n# crash: a.Oops at b.C.d\n"), "{text}");
            let read = FieldTrace::parse("t", &text).unwrap();
            assert_eq!((read.events(), read.crash), (events.to_vec(), Some(crash.clone())));
        }
    }
}
