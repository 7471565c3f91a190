use reprose_device::{Crash, End, Event, Played, Replay};
use reprose_report::Exception;

use super::{
    FieldTrace,
    english::sentences,
    field_trace::trace_text,
    groups::{Route, without_value},
};
use crate::{
    App, GeneratedFile, Options,
    espresso::{self, Block, TestPlan},
    oracle::describe_failure,
    page::simple_name,
};

#[derive(Debug, Default)]
pub struct Minimization {
    /// One for each crash and each route to it, the commonest first.
    pub results: Vec<Minimal>,
    pub problems: Vec<Problem>,
    pub replays: usize,
}

#[derive(Debug)]
pub struct Minimal {
    pub trace: GeneratedFile,
    /// `None` unless it was run.
    pub test: Option<GeneratedFile>,
    /// In plain English.
    pub steps: Vec<String>,
    /// As it was seen on the device.
    pub crash: Option<Crash>,
    /// The crash or the hang in a few words, if it is known.
    pub failure: Option<String>,
    /// The traces that it stands for, the shortest first.
    pub origins: Vec<String>,
    /// The number of events in the shortest of them.
    pub events_before: usize,
    /// The lines of that one which do not matter.
    pub needless_lines: Vec<usize>,
    /// Replays have shown that no line can go.
    pub is_minimal: bool,
    /// For a flaky crash: in how many of how many replays it came.
    pub rate: Option<(usize, usize)>,
    pub warning: Option<String>,
    pub(super) events: Vec<Event>,
}

/// Why a trace was of no use as it is.
#[derive(Debug, Clone)]
pub struct Problem {
    pub origin: String,
    pub line: Option<usize>,
    pub message: String,
}

impl Minimal {
    /// `played` is empty for a pattern that was only mined.
    pub(super) fn new(
        name: &str,
        route: &Route<'_>,
        events: Vec<Event>,
        api: Option<u32>,
        played: &[Played],
        crash: Option<Exception>,
    ) -> Self {
        let shortest = &route.traces[0].trace;
        let mut wanted = events.iter().rev().map(without_value).peekable();
        let needless = shortest.lines.iter().rev().filter(|line| {
            // A shortcut or a repair brings events that the trace does not have.
            let is_known =
                |it: &Event| shortest.lines.iter().any(|line| without_value(&line.event) == *it);
            while wanted.next_if(|it| !is_known(it)).is_some() {}
            wanted.next_if_eq(&without_value(&line.event)).is_none()
        });
        let mut needless_lines: Vec<usize> = needless.map(|line| line.number).collect();
        needless_lines.reverse();
        Self {
            trace: GeneratedFile {
                name: format!("{}.steps", espresso::class_stem(&format!("{name} minimal"))),
                text: trace_text(api, crash.as_ref(), &events),
            },
            test: None,
            steps: sentences(&events, played).into_iter().map(|(sentence, _)| sentence).collect(),
            crash: None,
            failure: crash.map(|crash| simple_name(&crash.name).into()),
            origins: route.traces.iter().map(|trace| trace.origin.clone()).collect(),
            events_before: shortest.lines.len(),
            needless_lines,
            is_minimal: false,
            rate: None,
            warning: None,
            events,
        }
    }

    pub fn event_count(&self) -> usize {
        self.events.len()
    }

    /// Numbers the trace and the test, until neither name is taken.
    pub fn avoid_names(&mut self, is_taken: impl Fn(&GeneratedFile) -> bool) {
        crate::outcome::avoid_names(&mut self.trace, self.test.as_mut(), is_taken);
    }

    pub(super) fn write_test(
        &self,
        app: &App,
        options: &Options,
        api: u32,
        played: &[Played],
    ) -> GeneratedFile {
        let mut actions = self.events.iter().zip(played);
        let block =
            |(comment, count)| Block { comment, actions: actions.by_ref().take(count).collect() };
        let launch = Block { comment: "Start the app".into(), actions: Vec::new() };
        let failure = self.failure.as_deref().unwrap_or_default();
        let rate = self.rate.map(|(failed, of)| {
            format!("The failure is flaky: it came in {failed} of {of} replays.")
        });
        let about = [format!("Fails while the bug exists. The app fails with {failure}.")];
        let plan = TestPlan {
            app,
            stem: self.trace.name.trim_end_matches(".steps"),
            about: about.into_iter().chain(rate).chain([espresso::ran_on(options, api)]).collect(),
            blocks: std::iter::once(launch)
                .chain(sentences(&self.events, played).into_iter().map(block))
                .collect(),
            unfinished: None,
        };
        espresso::write(&plan, options.language)
    }
}

impl Problem {
    pub(super) fn of(trace: &FieldTrace, replay: &Replay, setup_events: usize) -> Self {
        let lines = &trace.trace.lines;
        let played = replay.played.len().saturating_sub(setup_events);
        let last = played.checked_sub(1).and_then(|index| lines.get(index));
        let (line, message) = match (&replay.end, lines.get(played)) {
            (End::NoWidget, _) if replay.played.len() < setup_events => {
                (None, "the set-up trace stops before it. Check that with `reprose replay`.".into())
            }
            (End::NoWidget, Some(line)) => (
                Some(line),
                format!(
                    "`{}` fits no widget on the screen. Check that the trace is of this build.",
                    line.event
                ),
            ),
            (End::Failed(failure), _) => (
                last,
                format!(
                    "it ends in {}, which is not the crash that it names.",
                    describe_failure(failure)
                ),
            ),
            (End::Unmet, _) => (
                last,
                "this expectation does not hold, and only a crash or a hang can be minimized."
                    .into(),
            ),
            _ => (
                last,
                "the trace plays to its end and does not fail. Check that it is of this build."
                    .into(),
            ),
        };
        Self { origin: trace.origin.clone(), line: line.map(|line| line.number), message }
    }

    pub(super) fn repaired(&mut self) {
        let cause =
            self.message.rsplit_once(" Check that").map_or(&*self.message, |(cause, _)| cause);
        self.message = format!("{cause} Another way to the crash was found.");
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let line = self.line.map_or(String::new(), |line| format!(":{line}"));
        write!(out, "{}{line}: {}", self.origin, self.message)
    }
}
