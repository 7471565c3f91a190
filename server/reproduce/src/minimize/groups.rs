//! Sorts traces by their crash, and mines the traces of one.

use reprose_device::Event;
use reprose_reduction::{Miner, Pattern};
use reprose_report::Exception;

use super::FieldTrace;
use crate::oracle::top_frame;

pub(super) struct Group {
    /// The shortest first.
    pub traces: Vec<FieldTrace>,
}

/// One way to a group's crash.
pub(super) struct Route<'a> {
    /// What its traces have in common, and then what most of them have.
    pub patterns: Vec<Vec<Event>>,
    /// The shortest first.
    pub traces: Vec<&'a FieldTrace>,
}

/// The commonest crash first. Traces that name none are one group.
pub(super) fn by_crash(mut traces: Vec<FieldTrace>) -> Vec<Group> {
    let key = |crash: Option<&Exception>| crash.map(|it| (it.name.clone(), top_frame(it)));
    traces.sort_by_cached_key(|it| (key(it.crash.as_ref()), it.trace.lines.len()));
    let mut groups: Vec<Group> = Vec::new();
    for trace in traces {
        match groups.last_mut().filter(|it| key(it.crash()) == key(trace.crash.as_ref())) {
            Some(group) => group.traces.push(trace),
            None => groups.push(Group { traces: vec![trace] }),
        }
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.traces.len()));
    groups
}

impl Group {
    pub fn crash(&self) -> Option<&Exception> {
        self.traces[0].crash.as_ref()
    }

    pub fn unmined(&self) -> Route<'_> {
        Route { patterns: Vec::new(), traces: self.traces.iter().collect() }
    }

    pub fn each_alone(&self) -> Vec<Route<'_>> {
        self.traces
            .iter()
            .map(|trace| Route { patterns: Vec::new(), traces: vec![trace] })
            .collect()
    }

    pub fn routes(&self) -> Vec<Route<'_>> {
        let abstracted =
            |it: &FieldTrace| it.trace.lines.iter().map(|it| without_value(&it.event)).collect();
        let sequences: Vec<Vec<Event>> = self.traces.iter().map(abstracted).collect();
        let miner = Miner::new(&sequences);
        let routes = miner.routes();
        // A trace that starts late, or fails in its own way, leaves all too little in common.
        let most = sequences.len() * 3 / 4;
        let lenient = (routes.len() == 1 && most > 1).then(|| miner.pattern(most));
        let route = |pattern: &Pattern<Event>| Route {
            patterns: std::iter::once(pattern)
                .chain(&lenient)
                .map(|it| self.with_values(it))
                .collect(),
            traces: pattern.supporters.iter().map(|&index| &self.traces[index]).collect(),
        };
        routes.iter().filter(|it| !it.supporters.is_empty()).map(route).collect()
    }

    /// Those of the shortest trace that holds the pattern, from as near its crash as can be.
    fn with_values(&self, pattern: &Pattern<Event>) -> Vec<Event> {
        let lines = pattern.supporters.iter().take(1).flat_map(|&it| &self.traces[it].trace.lines);
        let mut events = lines.map(|line| &line.event).rev();
        let latest = |wanted: &Event| events.find(|it| without_value(it) == *wanted).cloned();
        let mut found: Vec<Event> = pattern.items.iter().rev().filter_map(latest).collect();
        found.reverse();
        found
    }
}

pub(super) fn without_value(event: &Event) -> Event {
    match event {
        Event::Type(_, field) => Event::Type(String::new(), field.clone()),
        Event::Wait { .. } => Event::Wait { seconds: 0 },
        _ => event.clone(),
    }
}
