//! Lets the planner fill the gaps of events that do not play as they are: a mined pattern, or a
//! trace that starts in the middle of a session.

use std::cell::Cell;

use reprose_device::{Device, Event, Player};
use reprose_matching::Matcher;
use reprose_report::{Exception, Report};
use reprose_support::{Job, Result};

use super::field_trace::report_of;
use crate::{
    App, Options,
    atlas::Atlas,
    moves::{Guide, Hints, step_of},
    page::Surveyor,
    search::{Evidence, Search, Stop},
};

/// The plan's size is steps times screens, and causes are seldom further from their crash.
const MOST_STEPS: usize = 400;

pub(super) struct Repair<'a> {
    pub app: &'a App,
    pub options: &'a Options,
    pub crash: Option<&'a Exception>,
    pub job: &'a Job,
}

impl Repair<'_> {
    /// Events that ended in the crash, and how many fresh starts the search took.
    /// `may_go_on` is given the number of moves so far.
    pub fn run(
        &self,
        events: &[Event],
        device: &mut dyn Device,
        atlas: &mut Atlas,
        may_go_on: impl Fn(usize) -> bool,
    ) -> Result<(Option<Vec<Event>>, usize)> {
        let acts = |event: &&Event| !matches!(event, Event::Expect(..));
        let script: Vec<Event> = events[events.len().saturating_sub(MOST_STEPS)..]
            .iter()
            .filter(acts)
            .cloned()
            .collect();
        let report =
            Report { steps: script.iter().map(step_of).collect(), ..report_of(self.crash) };
        let matcher = Matcher::lexical();
        let hints = Hints::gather(self.app, &report, &matcher);
        let guide = Guide { report: &report, matcher: &matcher, hints, script: &script };
        let surveyor = Surveyor::new(&matcher, self.app.own_words());
        let mut search = Search::new(guide, surveyor, atlas, Player::new(device), self.options);
        let moves = Cell::new(0);
        let stop = match search.begin()? {
            Some(stop) => stop,
            None => search.run(self.job, || may_go_on(moves.replace(moves.get() + 1)))?,
        };
        let events = match stop {
            Stop::Found(found) if matches!(found.evidence, Evidence::Failure(_)) => {
                Some(found.history.into_iter().map(|(event, _)| event).collect())
            }
            _ => None,
        };
        Ok((events, search.resets()))
    }
}
