//! Adds a node to the tree, with the moves that can be tried from it.

use std::rc::Rc;

use reprose_device::{Event, WindowKind};
use reprose_report::Action;

use super::{
    Search,
    tree::{Node, NodeId},
};
use crate::{
    moves::{Effect, Move, Purpose, Situation, is_required, opening_launches},
    oracle::names_its_crash,
    page::{Page, hash},
};

const MOST_SKIPPED_STEPS: usize = 3;
/// Moves past the last step, when only the steps can say that a failure is the reported one.
const MOST_MOVES_AFTER: usize = 3;
const MOST_MOVES: usize = 60;
/// For each earlier path that reached the same screen with the same reading of the steps.
const COMING_BACK: f32 = 0.9;

/// For doing what the next step clearly says, without counting it as that step.
const NOT_AS_THE_STEP: f32 = 1.8;

impl Search<'_> {
    pub(super) fn add_root(&mut self, page: Rc<Page>) {
        self.visits.insert((page.fingerprint, 0), vec![0]);
        let root = Node {
            looks: vec![page.fingerprint],
            state: self.atlas.state_of(&page),
            next_step: opening_launches(self.guide.report),
            page,
            ..Node::default()
        };
        self.add(root);
    }

    /// `None` if the move led to nothing that another path has not reached.
    pub(super) fn add_child(
        &mut self,
        parent: NodeId,
        via: &Move,
        page: Rc<Page>,
    ) -> Option<NodeId> {
        let state = self.atlas.state_of(&page);
        let from = &self.tree.nodes[parent];
        self.atlas.connect(from.state, &via.events, state);

        let (next_step, reading) = match via.purpose {
            Purpose::Step { index, .. } => (index + 1, hash(&(from.reading, index, via.key))),
            _ => (from.next_step, from.reading),
        };
        // Screens outside the app, and questions, look the same whatever they were opened for.
        let is_for_something = page.activity().is_none() || page.window == WindowKind::Dialog;
        let look = if is_for_something && state != from.state {
            hash(&(page.fingerprint, via.key))
        } else {
            page.fingerprint
        };
        let earlier = self.visits.entry((look, reading)).or_default();
        // A tap that closes its menu and shows nothing new did something out of sight.
        let acted_unseen = !earlier.is_empty()
            && via.effect == Effect::Opens
            && from.page.is_overlay()
            && !page.is_overlay();
        let is_step = matches!(via.purpose, Purpose::Step { .. });
        let changes = !is_step && (via.effect == Effect::Changes || acted_unseen);
        let side_effects = from.side_effects ^ if changes { via.key } else { 0 };
        if earlier.contains(&side_effects) {
            return None;
        }
        let visits = if from.page.asks_permission() { 0.0 } else { earlier.len() as f32 };
        let cost = from.cost + via.cost + COMING_BACK * visits.sqrt();
        earlier.push(side_effects);
        let effect = if acted_unseen { Effect::Changes } else { via.effect };
        Some(self.add(Node {
            parent: Some(parent),
            via: Move { effect, ..via.clone() },
            looks: vec![page.fingerprint],
            promise: self.guide.promise(&page, next_step),
            state,
            next_step,
            cost,
            reading,
            side_effects,
            page,
            ..Node::default()
        }))
    }

    /// A walk goes on even from a screen that it has seen before.
    pub(super) fn add_on_a_walk(&mut self, parent: NodeId, via: &Move, page: Rc<Page>) -> NodeId {
        let state = self.atlas.state_of(&page);
        let from = &self.tree.nodes[parent];
        self.atlas.connect(from.state, &via.events, state);
        let next_step = match via.purpose {
            Purpose::Step { index, .. } => index + 1,
            _ => from.next_step,
        };
        let (parent, cost, via) = (Some(parent), from.cost + via.cost, via.clone());
        self.add(Node { parent, via, state, next_step, cost, page, ..Node::default() })
    }

    /// The same screen, with this step as the next.
    pub(super) fn resume(&mut self, at: NodeId, next_step: usize) -> NodeId {
        let same = self.tree.nodes[at].clone();
        self.add(Node { parent: Some(at), via: Move::default(), next_step, ..same })
    }

    fn add(&mut self, node: Node) -> NodeId {
        let id = self.tree.nodes.len();
        self.tree.nodes.push(node);
        self.tree.nodes[id].is_last =
            self.tree.lineage(id).len() >= MOST_MOVES + self.guide.report.steps.len();
        if !self.tree.nodes[id].is_last {
            let (mut moves, mut gaps) = (self.step_moves(id), self.gap_moves(id));
            let next_step = self.tree.nodes[id].next_step;
            let is_clearly_the_step = |gap: &&mut Move| {
                let mut same = moves.iter().filter(|it| it.key == gap.key);
                same.any(|it| matches!(it.purpose, Purpose::Step { index, score } if index == next_step && score > 0.8))
            };
            gaps.iter_mut().filter(is_clearly_the_step).for_each(|gap| gap.cost += NOT_AS_THE_STEP);
            moves.append(&mut gaps);
            // The seed only breaks ties.
            moves.iter_mut().for_each(|next| next.cost += self.random.f32() * 0.02);
            self.tree.nodes[id].untried = moves;
        }
        id
    }

    fn step_moves(&mut self, id: NodeId) -> Vec<Move> {
        let node = &self.tree.nodes[id];
        let steps = &self.guide.report.steps;
        let mut moves = Vec::new();
        let (mut skipping, mut skipped) = (0.0, 0);
        for (index, step) in steps.iter().enumerate().skip(node.next_step) {
            let key = (node.page.fingerprint, index);
            let found = self
                .step_moves
                .entry(key)
                .or_insert_with(|| self.guide.step_moves(index, &node.page));
            let mut found = found.clone();
            let used = self.tree.moves_to(id).filter(|via| {
                matches!(via.purpose, Purpose::Step { index, .. } if Some(index) == step.same_as)
            });
            let same = used.filter_map(|via| via.events.first()?.selector()).next();
            if let Some(again) =
                same.and_then(|it| self.guide.same_widget_move(index, it, &node.page))
            {
                found.retain(|other| other.key != again.key);
                found.iter_mut().for_each(|other| other.cost += 1.0);
                found.push(again);
            }
            moves.extend(found.into_iter().map(|next| Move { cost: next.cost + skipping, ..next }));
            skipping += self.guide.skip_cost(index);
            skipped += usize::from(is_required(step));
            if skipped > MOST_SKIPPED_STEPS {
                break;
            }
        }
        moves
    }

    fn gap_moves(&self, id: NodeId) -> Vec<Move> {
        let node = &self.tree.nodes[id];
        let report = self.guide.report;
        let acted = || self.tree.moves_to(id).rev().filter(|via| !via.events.is_empty());
        let typed = |event: &'_ Event| matches!(event, Event::Type(..));
        let parent_page = node.parent.map(|parent| &self.tree.nodes[parent].page);
        // What was typed stays only while its form is open.
        let on_this_form = self.tree.lineage(id).into_iter().rev().map(|id| &self.tree.nodes[id]);
        let on_this_form =
            on_this_form.take_while(|earlier| earlier.page.fields().next().is_some());
        let situation = Situation {
            next_step: node.next_step,
            open_step: node.via.purpose.step(),
            value: (node.via.purpose.step().map(|index| &report.steps[index]))
                .filter(|step| step.action == Action::Generic)
                .and_then(|step| step.values.first()),
            just_typed: acted().next().and_then(|via| via.events.last()).is_some_and(typed),
            just_edited: matches!(node.via.purpose, Purpose::Step { .. })
                && parent_page.is_some_and(|page| page.family() == node.page.family()),
            just_finished: node.next_step == report.steps.len()
                && node.via.purpose.step().is_some(),
            just_opened: parent_page.is_some_and(|page| page.fingerprint != node.page.fingerprint),
            typed_into: (on_this_form.flat_map(|earlier| &earlier.via.events))
                .filter(|event| typed(event))
                .filter_map(Event::selector)
                .collect(),
        };
        let mut moves = self.guide.gap_moves(&node.page, &situation);
        // Many apps drop what they were asked to do while they ask for a permission.
        let asking = node
            .parent
            .map(|parent| &self.tree.nodes[parent])
            .filter(|it| it.page.asks_permission());
        for again in
            moves.iter_mut().filter(|it| asking.is_some_and(|asking| asking.via.key == it.key))
        {
            again.cost = again.cost.min(0.3);
            again.purpose = node.via.purpose.step().map_or(Purpose::Gap, Purpose::PartOf);
        }
        if node.next_step == report.steps.len() && !names_its_crash(report) {
            let after =
                acted().take_while(|via| !matches!(via.purpose, Purpose::Step { .. })).count();
            let may_wander = report.trace.is_some();
            moves.retain(|next| {
                after < MOST_MOVES_AFTER && (may_wander || next.purpose != Purpose::Gap)
            });
        }
        moves
    }
}
