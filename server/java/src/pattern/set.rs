//! Finds the few patterns that a text could match, without trying them all.

use std::sync::Arc;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use rustc_hash::FxHashMap;

use crate::{Pattern, regex::Node};

/// Shorter texts stand in most steps, so their rarity among patterns says nothing.
const TELLING_LENGTH: usize = 6;

#[derive(Clone, Default)]
pub struct PatternSet {
    patterns: Vec<Arc<Pattern>>,
    keys: Option<AhoCorasick>,
    /// For each key, the patterns that cannot match without it.
    keyed: Vec<Vec<usize>>,
    unkeyed: Vec<usize>,
}

impl PatternSet {
    pub fn new(patterns: Vec<Arc<Pattern>>) -> Self {
        let literals: Vec<Vec<String>> =
            patterns.iter().map(|it| literals(&it.regex.tree)).collect();
        let mut counts = FxHashMap::<&str, usize>::default();
        literals.iter().flatten().for_each(|literal| *counts.entry(literal).or_default() += 1);
        let (mut by_key, mut unkeyed) = (FxHashMap::<&str, Vec<usize>>::default(), Vec::new());
        for (index, literals) in literals.iter().enumerate() {
            let rank = |it: &&String| {
                (it.len().min(TELLING_LENGTH), usize::MAX - counts[it.as_str()], it.len())
            };
            match literals.iter().max_by_key(rank) {
                Some(key) => by_key.entry(key).or_default().push(index),
                None => unkeyed.push(index),
            }
        }
        let (keys, keyed): (Vec<_>, Vec<_>) = by_key.into_iter().unzip();
        let kind = Some(AhoCorasickKind::ContiguousNFA);
        let keys = AhoCorasick::builder().kind(kind).prefilter(false).build(keys).ok();
        if keys.is_none() {
            unkeyed.extend(keyed.iter().flatten());
        }
        Self { patterns, keys, keyed, unkeyed }
    }

    pub fn holds_just(&self, patterns: &[Arc<Pattern>]) -> bool {
        self.patterns.iter().map(Arc::as_ptr).eq(patterns.iter().map(Arc::as_ptr))
    }

    pub fn patterns(&self) -> &[Arc<Pattern>] {
        &self.patterns
    }

    /// Indexes in order, among which are all that match.
    pub fn candidates(&self, text: &str) -> Vec<usize> {
        let found = self.keys.iter().flat_map(|keys| keys.find_overlapping_iter(text));
        let mut all: Vec<usize> =
            found.flat_map(|it| &self.keyed[it.pattern()]).chain(&self.unkeyed).copied().collect();
        all.sort_unstable();
        all.dedup();
        all
    }
}

/// Texts that every match holds. None after a loop in a loop: Java would be caught in that before
/// it missed them, and this has to be found out.
fn literals(tree: &Node) -> Vec<String> {
    fn collect(node: &Node, found: &mut Vec<String>) -> Option<()> {
        match node {
            Node::Char(character) => found.last_mut()?.push(*character),
            Node::Sequence(_) | Node::Group { .. } => {
                node.children().iter().try_for_each(|child| collect(child, found))?;
            }
            _ if may_explode(node) => return None,
            _ => found.push(String::new()),
        }
        Some(())
    }
    let mut found = vec![String::new()];
    collect(tree, &mut found);
    found.retain(|literal| !literal.is_empty());
    found
}

fn may_explode(node: &Node) -> bool {
    fn can_vary(node: &Node) -> bool {
        matches!(node, Node::Repeat { .. } | Node::Choice(_))
            || node.children().iter().any(can_vary)
    }
    match node {
        Node::Repeat { inner, most, .. } if *most > 1 => !is_delimited(inner) && can_vary(inner),
        Node::Atomic(_) => false,
        _ => node.children().iter().any(may_explode),
    }
}

/// As in `(?:,\d+)*`, where the rounds can be told apart in only one way.
fn is_delimited(round: &Node) -> bool {
    let Node::Sequence(nodes) = round else { return false };
    let [Node::Char(mark), Node::Repeat { inner, .. }] = &nodes[..] else { return false };
    matches!(&**inner, Node::Set(set) if !set.contains(*mark))
}
