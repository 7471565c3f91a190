use std::collections::BTreeSet;

use petgraph::{
    graph::{DiGraph, NodeIndex},
    visit::EdgeRef,
};
use serde::{Deserialize, Serialize};

/// States that share at least this much of their features are one state.
const SAME_STATE_OVERLAP: f32 = 0.8;

/// States are numbered from 0 in the order of their discovery.
pub type StateId = usize;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StateGraph<S, E> {
    graph: DiGraph<Vertex<S>, E>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Vertex<S> {
    family: String,
    features: BTreeSet<u64>,
    state: S,
}

impl<S, E> Default for StateGraph<S, E> {
    fn default() -> Self {
        Self { graph: DiGraph::default() }
    }
}

impl<S, E: PartialEq> StateGraph<S, E> {
    /// The known state of this family whose features overlap most, or else a new one.
    pub fn find_or_add(
        &mut self,
        family: &str,
        features: BTreeSet<u64>,
        state: impl FnOnce() -> S,
    ) -> StateId {
        let nearest = (self.graph.node_weights().enumerate())
            .filter(|(_, vertex)| vertex.family == family)
            .map(|(id, vertex)| (id, overlap(&vertex.features, &features)))
            .max_by(|a, b| a.1.total_cmp(&b.1));
        match nearest {
            Some((id, overlap)) if overlap >= SAME_STATE_OVERLAP => id,
            _ => {
                let vertex = Vertex { family: family.into(), features, state: state() };
                self.graph.add_node(vertex).index()
            }
        }
    }

    /// Records where an edge led. It replaces what the same edge did before.
    pub fn connect(&mut self, from: StateId, edge: E, to: StateId) {
        let (from, to) = (NodeIndex::new(from), NodeIndex::new(to));
        if let Some(known) = self.graph.edges(from).find(|known| *known.weight() == edge) {
            if known.target() == to {
                return;
            }
            self.graph.remove_edge(known.id());
        }
        self.graph.add_edge(from, to, edge);
    }

    pub fn state(&self, id: StateId) -> &S {
        &self.graph[NodeIndex::new(id)].state
    }

    pub fn states(&self) -> impl ExactSizeIterator<Item = &S> {
        self.graph.raw_nodes().iter().map(|node| &node.weight.state)
    }

    pub fn edges(&self) -> impl Iterator<Item = (StateId, &E, StateId)> {
        let edges = self.graph.edge_references();
        edges.map(|edge| (edge.source().index(), edge.weight(), edge.target().index()))
    }
}

fn overlap(a: &BTreeSet<u64>, b: &BTreeSet<u64>) -> f32 {
    let shared = a.intersection(b).count();
    match a.len() + b.len() - shared {
        0 => 1.0,
        either => shared as f32 / either as f32,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_duplicates_of_one_family_merge() {
        let mut graph = StateGraph::<(), ()>::default();
        let mut add = |family, features: std::ops::Range<u64>| {
            graph.find_or_add(family, features.collect(), || ())
        };
        assert_eq!(
            [add("a", 0..10), add("a", 0..11), add("a", 5..15), add("b", 0..10)],
            [0, 0, 1, 2]
        );
    }

    #[test]
    fn an_edge_leads_where_it_last_led() {
        let mut graph = StateGraph::default();
        let [a, b] = ["a", "b"].map(|family| graph.find_or_add(family, BTreeSet::new(), || ()));
        graph.connect(a, "go", a);
        graph.connect(a, "go", b);
        graph.connect(a, "go", b);
        assert_eq!(graph.edges().collect::<Vec<_>>(), [(a, &"go", b)]);
    }
}
