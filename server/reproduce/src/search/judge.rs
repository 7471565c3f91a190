//! What a failure, or the screen after the last step, means for the report.

use reprose_device::{Event, Failure};
use reprose_report::Symptom;

use super::{
    Evidence, Found, Search, Stop,
    tree::{NodeId, Path},
};
use crate::{
    expectation::examine,
    moves::{Move, Purpose},
    oracle::{Agreement, agreement, same_failure},
};

/// A failure that is not the reported one.
#[derive(Debug, Clone)]
pub(crate) struct SideFailure {
    pub failure: Failure,
    pub path: Path,
    /// The report's own steps led to it, with none left out on the way.
    pub on_the_way: bool,
    pub cost: f32,
}

impl Search<'_> {
    pub(super) fn judge_failure(
        &mut self,
        failure: Failure,
        path: Path,
        history: Vec<(Event, Purpose)>,
        cost: f32,
    ) -> Option<Box<Found>> {
        let steps = &self.guide.report.steps;
        let is_reported = match agreement(self.guide.report, &failure) {
            Agreement::Certain => true,
            Agreement::SameException => steps.is_empty() || path.follows(steps),
            Agreement::Possible => path.follows(steps) && path.tail().all(|it| it != Purpose::Gap),
            Agreement::No => false,
        };
        if is_reported {
            return Some(Box::new(Found {
                evidence: Evidence::Failure(failure),
                path,
                history,
                is_a_guess: false,
            }));
        }
        let reached = path.done.keys().next_back().copied();
        let on_the_way = path.events.is_empty()
            || reached.is_some_and(|last| {
                path.did(last) && path.first_missed(steps).is_none_or(|it| it > last)
            }) && path
                .tail()
                .all(|it| matches!(it, Purpose::PartOf(_)) && path.first_missed(steps).is_none());
        let side =
            SideFailure { failure, path: Path { events: history, ..path }, on_the_way, cost };
        match self.side_failures.iter_mut().find(|known| {
            known.failure == side.failure || same_failure(&known.failure, &side.failure)
        }) {
            Some(known) if side.on_the_way && (!known.on_the_way || side.cost < known.cost) => {
                *known = side
            }
            Some(_) => {}
            None => self.side_failures.push(side),
        }
        None
    }

    /// For a report of something other than a crash or a hang. The device is at the node.
    pub(super) fn judge_screen(&self, id: NodeId) -> Option<Stop> {
        let report = self.guide.report;
        let node = &self.tree.nodes[id];
        let path = self.tree.path(id);
        let is_finished = node.next_step == report.steps.len()
            && path.first_missed(&report.steps).is_none()
            && path.tail().all(|purpose| matches!(purpose, Purpose::PartOf(_)));
        let expectations = match &report.symptom {
            _ if !is_finished || report.trace.is_some() => return None,
            Symptom::Wrong(expectations) => expectations,
            Symptom::Uncheckable(_) => return Some(Stop::Finished(path)),
            _ => return None,
        };
        let screen = self.walker.player.screen();
        let examined =
            expectations.iter().filter_map(|it| examine(it, &self.guide, &node.page, screen));
        let examined: Vec<(Event, bool)> = examined.collect();
        match examined.iter().find(|(_, holds)| !holds) {
            Some((unmet, _)) => {
                let history = self.walker.history(&self.tree, id, &Move::default());
                let evidence = Evidence::Unmet(unmet.clone());
                Some(Stop::Found(Box::new(Found { evidence, path, history, is_a_guess: false })))
            }
            // The step's dialog may have to be answered before there is anything to see.
            None if examined.is_empty() && node.page.is_overlay() && path.tail().count() == 0 => {
                None
            }
            None => Some(Stop::Finished(path)),
        }
    }
}
