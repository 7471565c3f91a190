//! Chooses the next move: the start of the best whole path that has not been played.

use std::{collections::HashMap, hash::Hash};

use reprose_device::Event;
use reprose_planning::{Choice, Plan, Problem, StateId, StepCosts};

use super::tree::{Node, NodeId, Tree};
use crate::{
    atlas::Atlas,
    moves::{Guide, Move, Purpose},
};

/// An edge that is known to lead towards the next step costs less than a guess.
const KNOWN_GAP: f32 = 0.8;
const LEAVING_THE_KNOWN: f32 = 1.0;
/// Keeps one reading of the steps, or one step on one screen, from taking the whole budget.
const CROWDING: f32 = 0.3;
/// After a few widgets of a screen were no good for a step, the step is probably elsewhere.
const DOUBT: f32 = 0.45;
/// Odd moves stay odd, even if one happened to lead the right way.
const DEAREST_KNOWN_GAP: f32 = 2.4;
/// Prefers an edge that has been played less often, on whatever path.
const STALENESS: f32 = 0.7;
const CHANGING_PLACE: f32 = 0.3;
const KNOWN_TO_FAIL: f32 = 2.0;
/// A match below this that has been tried to no avail is probably not the step.
const BEYOND_DOUBT: f32 = 0.9;
const DISILLUSION: f32 = 2.0;

#[derive(Default)]
pub(super) struct Frontier {
    uses_graph: bool,
    /// For each state, for each step, the moves that do it.
    matrix: Vec<Vec<Vec<Move>>>,
    tries_by_reading: HashMap<u64, u32>,
    /// By state and the step that is next.
    tries_by_place: HashMap<(StateId, usize), u32>,
    /// By state and the step that was tried.
    tries_by_step: HashMap<(StateId, usize), u32>,
    tries_by_edge: HashMap<(StateId, u64), u32>,
    /// By step and the move that stood for it.
    tries_by_match: HashMap<(usize, u64), u32>,
    failing_edges: Vec<(StateId, u64)>,
}

impl Frontier {
    pub fn new(uses_graph: bool) -> Self {
        Self { uses_graph, ..Self::default() }
    }

    pub fn note_failure(&mut self, state: StateId, via: &Move) {
        self.failing_edges.push((state, via.key));
    }

    pub fn note_try(&mut self, via: &Move) {
        if let Purpose::Step { index, .. } = via.purpose {
            *self.tries_by_match.entry((index, via.key)).or_default() += 1;
        }
    }

    fn disillusion(&self, via: &Move) -> f32 {
        let Purpose::Step { index, score } = via.purpose else { return 0.0 };
        DISILLUSION
            * (BEYOND_DOUBT - score).max(0.0)
            * worn(&self.tries_by_match, &(index, via.key))
    }

    pub fn take_best(
        &mut self,
        tree: &mut Tree,
        atlas: &Atlas,
        guide: &Guide<'_>,
        position: Option<NodeId>,
    ) -> Option<(NodeId, Move)> {
        let plan = self.plan(atlas, guide);
        let mut best = (f32::INFINITY, 0, 0, 0.0);
        for (id, node) in tree.nodes.iter().enumerate() {
            let crowd = worn(&self.tries_by_reading, &node.reading)
                + worn(&self.tries_by_place, &(node.state, node.next_step));
            let travel = if position == Some(id) { 0.0 } else { CHANGING_PLACE };
            let base = node.cost - node.promise + travel + CROWDING * crowd;
            for (index, next) in node.untried.iter().enumerate() {
                let (cost, rest) = self.appraise(node, next, atlas, &plan);
                if base + cost + rest < best.0 {
                    best = (base + cost + rest, id, index, cost);
                }
            }
        }
        let (total, id, index, cost) = best;
        let node = tree.nodes.get_mut(id).filter(|_| total.is_finite())?;
        let chosen = Move { cost, ..node.untried.swap_remove(index) };
        *self.tries_by_reading.entry(node.reading).or_default() += 1;
        *self.tries_by_edge.entry((node.state, chosen.key)).or_default() += 1;
        *self.tries_by_place.entry((node.state, node.next_step)).or_default() += 1;
        if let Purpose::Step { index, .. } = chosen.purpose {
            *self.tries_by_step.entry((node.state, index)).or_default() += 1;
        }
        Some((id, chosen))
    }

    /// What the move costs, and what is expected to come on top of that.
    pub fn appraise(&self, node: &Node, next: &Move, atlas: &Atlas, plan: &Plan) -> (f32, f32) {
        let destination = self.destination(atlas, node.state, next);
        if let Purpose::Step { index, .. } = next.purpose {
            let doubt = DOUBT * worn(&self.tries_by_step, &(node.state, index));
            return (
                next.cost,
                plan.remaining(index + 1, destination) + doubt + self.disillusion(next),
            );
        }
        let rest = plan.remaining(node.next_step, destination);
        let here = plan.remaining(node.next_step, Some(node.state));
        let edge = (node.state, next.key);
        let staleness = STALENESS * worn(&self.tries_by_edge, &edge);
        if destination.is_some()
            && rest + KNOWN_GAP <= here + 0.01
            && next.cost <= DEAREST_KNOWN_GAP
        {
            return (next.cost.min(KNOWN_GAP), rest + staleness / 2.0);
        }
        let is_aimless = next.purpose == Purpose::Gap;
        let failing =
            if is_aimless && self.failing_edges.contains(&edge) { KNOWN_TO_FAIL } else { 0.0 };
        // Seeing a step through may change the app though the screens are known.
        let rest = if is_aimless { rest } else { rest.min(plan.remaining(node.next_step, None)) };
        (next.cost, rest + failing + if is_aimless { staleness } else { staleness / 2.0 })
    }

    pub fn destination(&self, atlas: &Atlas, from: StateId, via: &Move) -> Option<StateId> {
        let stays =
            |event: &Event| matches!(event, Event::Type(..) | Event::Rotate(_) | Event::Set(_));
        let known = atlas.destination(from, via.key);
        known.or(via.events.iter().all(stays).then_some(from)).filter(|_| self.uses_graph)
    }

    pub fn plan(&mut self, atlas: &Atlas, guide: &Guide<'_>) -> Plan {
        let count = guide.report.steps.len();
        for page in atlas.graph.states().skip(self.matrix.len()).filter(|_| self.uses_graph) {
            self.matrix.push((0..count).map(|step| guide.step_moves(step, page)).collect());
        }
        let costs = |step: usize| {
            let choices = self
                .matrix
                .iter()
                .enumerate()
                .flat_map(|(from, row)| row[step].iter().map(move |via| (from, via)));
            let choices = choices.map(|(from, via)| Choice {
                from,
                to: self.destination(atlas, from, via),
                cost: via.cost + self.disillusion(via),
            });
            let (skip, unseen) = (guide.skip_cost(step), guide.unseen_cost(step));
            StepCosts { skip, unseen, choices: choices.collect() }
        };
        let edges = atlas.graph.edges().filter(|_| self.uses_graph);
        Plan::solve(&Problem {
            states: self.matrix.len(),
            steps: (0..count).map(costs).collect(),
            edges: edges.map(|(from, _, to)| (from, to)).collect(),
            gap: KNOWN_GAP,
            explore: LEAVING_THE_KNOWN,
        })
    }
}

/// Grows with each try, ever more slowly.
pub(super) fn worn<K: Hash + Eq>(tries: &HashMap<K, u32>, key: &K) -> f32 {
    tries.get(key).map_or(0.0, |count| (*count as f32).ln_1p())
}
