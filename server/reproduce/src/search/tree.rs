//! Every path that the search has played, each with its reading of the report's steps.

use std::{collections::BTreeMap, rc::Rc};

use reprose_device::Event;
use reprose_planning::StateId;
use reprose_report::{Action, Step};

use crate::{
    moves::{BELIEVABLE, Move, Purpose, is_required},
    page::Page,
};

pub(super) type NodeId = usize;

#[derive(Clone, Default)]
pub(super) struct Node {
    pub parent: Option<NodeId>,
    pub via: Move,
    pub page: Rc<Page>,
    /// The fingerprints of this page at each scroll position that it was left from.
    pub looks: Vec<u64>,
    pub state: StateId,
    pub next_step: usize,
    pub cost: f32,
    /// What its place is worth to the next step or the crash; not handed down.
    pub promise: f32,
    /// A hash of which events did which steps.
    pub reading: u64,
    /// A hash of the other events that may have changed what the app remembers.
    pub side_effects: u64,
    pub untried: Vec<Move>,
    /// Its path is as long as a path may be.
    pub is_last: bool,
}

#[derive(Default)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
}

/// Events from a fresh install, each with what it was for.
#[derive(Debug, Clone, Default)]
pub(crate) struct Path {
    pub events: Vec<(Event, Purpose)>,
    /// The steps that it did, with their scores. A step can be done without an event.
    pub done: BTreeMap<usize, f32>,
}

impl Tree {
    /// From the root down to the node.
    pub fn lineage(&self, node: NodeId) -> Vec<NodeId> {
        let mut lineage: Vec<_> =
            std::iter::successors(Some(node), |&id| self.nodes[id].parent).collect();
        lineage.reverse();
        lineage
    }

    pub fn moves_to(&self, node: NodeId) -> impl DoubleEndedIterator<Item = &Move> {
        self.lineage(node).into_iter().map(|id| &self.nodes[id].via)
    }

    pub fn path(&self, node: NodeId) -> Path {
        let mut path = Path::default();
        self.moves_to(node).for_each(|via| path.extend(via, via.events.len()));
        path
    }
}

impl Path {
    /// Adds the first `played` events of the move.
    pub fn extend(&mut self, via: &Move, played: usize) {
        self.events.extend(via.events.iter().take(played).map(|it| (it.clone(), via.purpose)));
        if let Purpose::Step { index, score } = via.purpose {
            self.done.insert(index, score);
        }
    }

    pub fn did(&self, step: usize) -> bool {
        self.done.get(&step).is_some_and(|score| *score >= BELIEVABLE)
    }

    pub fn first_missed(&self, steps: &[Step]) -> Option<usize> {
        (0..steps.len()).find(|&index| is_required(&steps[index]) && !self.did(index))
    }

    /// Whether a failure at its end is a failure of the report's steps. One step in three may be
    /// missed, since reports have steps that are stale or are no steps, but not the one that fails.
    pub fn follows(&self, steps: &[Step]) -> bool {
        let mut required: Vec<usize> =
            (0..steps.len()).filter(|&i| is_required(&steps[i])).collect();
        if required.is_empty() {
            let is_launch = |step: &Step| step.action == Action::Launch;
            required = (0..steps.len()).filter(|&i| !is_launch(&steps[i])).collect();
        }
        let Some(&last) = required.last() else {
            return !steps.is_empty() && self.events.iter().all(|it| it.1 != Purpose::Gap);
        };
        // "Do it again" may fail the first time already.
        let repeats = |index: usize| {
            let same = |earlier: usize| {
                let (a, b) = (&steps[earlier], &steps[index]);
                (a.action, &a.target) == (b.action, &b.target) && a.target.is_some()
            };
            (0..index).any(|earlier| self.did(earlier) && same(earlier))
        };
        let reached = self.done.keys().next_back().copied().unwrap_or(0);
        let counts = |&index: &usize| self.did(index) || index > reached && repeats(index);
        // No label can show that a goal such as "start a lesson" was reached, so where other
        // events stand in its place, it is missed only by half.
        let has_stand_ins = self.events.iter().any(|(_, purpose)| *purpose == Purpose::Gap);
        let missed = |&index: &usize| match steps[index].action {
            _ if counts(&index) => 0,
            Action::Generic if has_stand_ins => 1,
            _ => 2,
        };
        counts(&last) && 3 * required.iter().map(missed).sum::<usize>() <= 2 * required.len()
    }

    /// The events after the last one that did a step.
    pub fn tail(&self) -> impl Iterator<Item = Purpose> {
        let purposes = self.events.iter().rev().map(|(_, purpose)| *purpose);
        purposes.take_while(|purpose| !matches!(purpose, Purpose::Step { .. }))
    }

    pub fn only_events(&self) -> Vec<Event> {
        self.events.iter().map(|(event, _)| event.clone()).collect()
    }
}
