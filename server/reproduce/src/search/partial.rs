//! The best that a search has to show when it found no failure.

use reprose_device::Failure;

use super::{Search, SideFailure, tree::Path};
use crate::{
    Stuck,
    moves::{BELIEVABLE, Purpose, names_a_widget},
    page::Page,
};

const NEAREST_SHOWN: usize = 5;
const AS_LIKELY: f32 = 1.0;

pub(crate) struct Partial {
    pub path: Path,
    cost: f32,
    /// `None` if the path does every step.
    pub stuck: Option<Stuck>,
}

impl Search<'_> {
    /// The cheapest of the paths that get furthest without missing a step.
    pub fn partial(&self) -> Partial {
        let steps = &self.guide.report.steps;
        let reach = |id: usize| self.tree.path(id).first_missed(steps).unwrap_or(steps.len());
        let in_order =
            (0..self.tree.nodes.len()).map(|id| (id, reach(id))).filter(|&(id, reach)| {
                let node = &self.tree.nodes[id];
                id == 0
                    || node.next_step <= reach && matches!(node.via.purpose, Purpose::Step { .. })
            });
        // Among those, a path that did the optional steps too is worth what they were expected to cost.
        let worth = |id: usize| {
            let node = &self.tree.nodes[id];
            -node.cost
                - (node.next_step..steps.len()).map(|it| self.guide.skip_cost(it)).sum::<f32>()
        };
        let best = in_order.max_by(|a, b| a.1.cmp(&b.1).then(worth(a.0).total_cmp(&worth(b.0))));
        let (id, reach) = best.unwrap_or((0, 0));
        let stuck = steps.get(reach).map(|step| Stuck {
            step: reach,
            wanted: step.to_string(),
            screen: self.tree.nodes[id].page.name(),
            nearest: if names_a_widget(step) {
                self.nearest(reach, &self.tree.nodes[id].page)
            } else {
                Vec::new()
            },
        });
        Partial { path: self.tree.path(id), cost: self.tree.nodes[id].cost, stuck }
    }

    /// Another failure that the steps run into. One that only a far-fetched reading of them meets
    /// says nothing about the report.
    pub fn in_the_way(&self, partial: &Partial) -> Option<&SideFailure> {
        let steps = &self.guide.report.steps;
        let reach = |path: &Path| path.first_missed(steps).unwrap_or(steps.len());
        let in_the_way = self.side_failures.iter().filter(|side| {
            let is_as_likely = side.cost <= partial.cost + AS_LIKELY;
            let (theirs, ours) = (reach(&side.path), reach(&partial.path));
            side.on_the_way
                && !matches!(side.failure, Failure::Device { .. })
                && (theirs > ours || theirs == ours && is_as_likely)
        });
        in_the_way.max_by_key(|side| side.path.done.len())
    }

    /// The labels most like the step's target, on this page, and elsewhere if they are much like it.
    fn nearest<'p>(&'p self, step: usize, here: &'p Page) -> Vec<String> {
        let step = &self.guide.report.steps[step];
        let mut scored: Vec<(f32, &str)> = Vec::new();
        let elsewhere = self.atlas.graph.states().map(|page| (page, BELIEVABLE));
        for (page, least) in std::iter::once((here, 0.0)).chain(elsewhere) {
            let scores = self.guide.target_scores(step, page).into_iter().zip(&page.controls);
            let usable = scores.filter(|(score, control)| {
                *score >= least && control.tappable && !control.label().is_empty()
            });
            scored.extend(usable.map(|(score, control)| (score, control.label())));
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut nearest: Vec<String> = Vec::new();
        for (_, label) in scored {
            if nearest.len() < NEAREST_SHOWN && !nearest.iter().any(|known| known == label) {
                nearest.push(label.into());
            }
        }
        nearest
    }
}
