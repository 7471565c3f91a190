//! Long walks for what the report left out: the steps again and again, with side trips between them.
//!
//! The tree pays a reset for each alternative, and a reset costs as much as dozens of events. A walk
//! tries many side trips on one install, and the reducer then finds the one that mattered.

use std::collections::HashMap;

use reprose_planning::StateId;
use reprose_support::{Job, Result};

use super::{
    Found, Played, Search, Stop,
    frontier::worn,
    tree::{Node, NodeId},
};
use crate::{
    moves::{Effect, Move, Purpose, is_required},
    oracle::names_its_crash,
};

/// How often a step is preceded by a side trip.
const TRIP_CHANCE: f32 = 0.5;
const LONGEST_TRIP: usize = 8;
const MOST_AFTERMATH: usize = 3;
/// After this many moves without a step, the walk goes back to an earlier step.
const PATIENCE: usize = 12;
const NOISE: f32 = 0.4;

/// By state and move.
type Tries = HashMap<(StateId, u64), u32>;

/// What the walks so far have tried.
#[derive(Default)]
pub(super) struct Footprints {
    by_edge: Tries,
    by_move: HashMap<u64, u32>,
    /// For each state, that of its most promising move when it was last seen.
    dullness: HashMap<StateId, f32>,
    /// By move: how often it led to a screen that had never been seen.
    discoveries: HashMap<u64, u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mood {
    /// Follows the plan, and has made this many moves without a step.
    Following(usize),
    /// On a side trip, with this many moves made.
    Straying(usize),
    /// Past the last step, with this many moves to go.
    Lingering(usize),
}

impl Search<'_> {
    /// One walk from a fresh install. It leaves the tree as it was, and adds to the graph.
    pub(super) fn wander(
        &mut self,
        job: &Job,
        may_go_on: &dyn Fn() -> bool,
    ) -> Result<Option<Stop>> {
        let kept = self.tree.nodes.len();
        let stop = self.walk(job, may_go_on);
        self.tree.nodes.truncate(kept);
        self.walker.position = None;
        stop
    }

    fn walk(&mut self, job: &Job, may_go_on: &dyn Fn() -> bool) -> Result<Option<Stop>> {
        if self.walker.restart()?.is_some() {
            return Ok(None);
        }
        let mut at = self.resume(0, self.tree.nodes[0].next_step);
        let mut mood = Mood::Following(0);
        let mut taken: Tries = HashMap::new();
        while may_go_on() && !self.tree.nodes[at].is_last {
            job.check()?;
            let next = match mood {
                Mood::Lingering(0) | Mood::Following(PATIENCE) => None,
                _ => self.choose(at, mood, &taken),
            };
            let Some(via) = next else {
                at = self.rewind(at);
                mood = self.before_a_step(at, 2.0 * TRIP_CHANCE);
                taken.clear();
                continue;
            };
            let edge = (self.tree.nodes[at].state, via.key);
            *taken.entry(edge).or_default() += 1;
            *self.footprints.by_edge.entry(edge).or_default() += 1;
            *self.footprints.by_move.entry(via.key).or_default() += 1;
            let screens = self.atlas.graph.states().len();
            at = match self.play(at, &via)? {
                Played::Failed(found) => {
                    let is_a_guess = !names_its_crash(self.guide.report);
                    return Ok(
                        found.map(|found| Stop::Found(Box::new(Found { is_a_guess, ..*found })))
                    );
                }
                Played::Arrived(page) => self.add_on_a_walk(at, &via, page),
                Played::Stopped => {
                    let page = self.surveyor.page(&mut self.walker.player)?;
                    self.walker.disown(&via, self.tree.nodes.len(), true);
                    self.add_on_a_walk(at, &Move::default(), page)
                }
            };
            let is_new = self.atlas.graph.states().len() > screens;
            *self.footprints.discoveries.entry(via.key).or_default() += u32::from(is_new);
            mood = self.next_mood(mood, at, is_new);
        }
        Ok(None)
    }

    fn next_mood(&mut self, mood: Mood, at: NodeId, is_new: bool) -> Mood {
        let node = &self.tree.nodes[at];
        let is_finished = node.next_step == self.guide.report.steps.len();
        match mood {
            Mood::Straying(_) if self.guide.report.steps.is_empty() => mood,
            Mood::Straying(moves) => {
                // A trip is worth most if it sees through what it began.
                let is_midway =
                    is_new || node.page.is_overlay() || node.via.effect == Effect::Opens;
                let goes_on = self.random.f32() < if is_midway { 0.85 } else { 0.35 };
                match goes_on && moves < LONGEST_TRIP || is_new {
                    true => Mood::Straying(moves + 1),
                    false => Mood::Following(0),
                }
            }
            Mood::Lingering(moves) => Mood::Lingering(moves - 1),
            _ if is_finished => Mood::Lingering(self.random.usize(0..=MOST_AFTERMATH)),
            _ if matches!(node.via.purpose, Purpose::Step { .. }) => {
                self.before_a_step(at, TRIP_CHANCE)
            }
            Mood::Following(moves) => Mood::Following(moves + 1),
        }
    }

    /// Shares the chance of a trip among the steps to come, so that long reports get to their end.
    fn before_a_step(&mut self, at: NodeId, chance: f32) -> Mood {
        let to_come = self.guide.report.steps.len() - self.tree.nodes[at].next_step;
        match self.random.f32() * (to_come as f32).sqrt() < chance {
            true => Mood::Straying(0),
            false => Mood::Following(0),
        }
    }

    /// Takes up the steps again from an earlier one, most often the last.
    fn rewind(&mut self, at: NodeId) -> NodeId {
        let steps = &self.guide.report.steps;
        let reached = self.tree.nodes[at].next_step.min(steps.len().saturating_sub(1));
        let first = self.tree.nodes[0].next_step.min(reached);
        let last = (first..=reached).rfind(|&it| steps.get(it).is_some_and(is_required));
        let step =
            last.filter(|_| self.random.bool()).unwrap_or(self.random.usize(first..=reached));
        for id in self.tree.lineage(at) {
            let purpose = &mut self.tree.nodes[id].via.purpose;
            if *purpose == Purpose::Aftermath || purpose.step().is_some_and(|done| done >= step) {
                *purpose = Purpose::Gap;
            }
        }
        self.resume(at, step)
    }

    fn choose(&mut self, at: NodeId, mood: Mood, taken: &Tries) -> Option<Move> {
        let node = &self.tree.nodes[at];
        let prices: Vec<Option<f32>> = match mood {
            Mood::Straying(_) => {
                node.untried.iter().map(|next| self.dullness(node, next)).collect()
            }
            Mood::Lingering(_) => {
                let price = |next: &Move| match next.purpose {
                    Purpose::Gap => self.dullness(node, next).map(|dullness| dullness + 1.5),
                    _ => Some(next.cost),
                };
                node.untried.iter().map(price).collect()
            }
            Mood::Following(_) => {
                let plan = self.frontier.plan(self.atlas, &self.guide);
                let price = |next: &Move| {
                    let (cost, rest) = self.frontier.appraise(node, next, self.atlas, &plan);
                    Some(
                        cost + rest + 0.1 * worn(&self.footprints.by_edge, &(node.state, next.key)),
                    )
                };
                node.untried.iter().map(price).collect()
            }
        };
        let all = node.untried.iter().filter_map(|next| self.dullness(node, next));
        self.footprints.dullness.insert(node.state, all.fold(f32::INFINITY, f32::min));
        let noisy = prices.into_iter().zip(&node.untried).filter_map(|(price, next)| {
            // Gumbel noise makes the cheapest a sample in proportion to exp(-price / NOISE).
            let noise = NOISE * (-self.random.f32().ln()).ln();
            Some((price? + 2.0 * worn(taken, &(node.state, next.key)) + noise, next))
        });
        noisy.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, next)| next.clone())
    }

    /// How little a side trip stands to learn from the move, or from where it leads.
    fn dullness(&self, node: &Node, next: &Move) -> Option<f32> {
        if matches!(next.purpose, Purpose::Step { .. }) {
            return None;
        }
        let Footprints { by_edge, by_move, discoveries, dullness } = &self.footprints;
        // Rotating or going home does much the same on every screen.
        let is_everywhere = next.events.iter().all(|event| event.selector().is_none());
        let wear = worn(by_edge, &(node.state, next.key))
            + if is_everywhere { 0.5 * worn(by_move, &next.key) } else { 0.0 };
        let own = 0.4 * next.cost + wear - 0.8 * worn(discoveries, &next.key);
        let elsewhere = self.frontier.destination(self.atlas, node.state, next);
        let beyond =
            elsewhere.filter(|state| *state != node.state).and_then(|it| dullness.get(&it));
        Some(beyond.map_or(own, |beyond| own.min(beyond + 0.25 * next.cost.max(1.0))))
    }
}
