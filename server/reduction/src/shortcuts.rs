//! Replaces a roundabout way by a shorter one that was seen elsewhere, which no deletion can do.

use std::collections::{HashMap, VecDeque, hash_map::Entry};

use crate::{Failing, Replayer, Trial};

const MOST_TRIES: usize = 3;

/// An item that led from one place to another.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Edge<T> {
    pub from: u64,
    pub item: T,
    pub to: u64,
}

/// A shorter sequence that fails, if the edges offer one.
pub fn take_shortcuts<T: Clone, R: Replayer<T>>(
    sequence: &Failing<T>,
    edges: &[Edge<T>],
    replayer: &mut R,
) -> Result<Option<Failing<T>>, R::Error> {
    let Failing { items, marks } = sequence;
    let mut shorter = Vec::new();
    for start in 0..items.len() {
        let ways = ways_from(marks[start].place, edges);
        // A run that comes back to a place is there for what it does, and not to get anywhere.
        let is_new =
            |end: &usize| marks[start..*end].iter().all(|it| it.place != marks[*end].place);
        for end in (start + 1..items.len()).take_while(is_new) {
            if let Some(way) = ways.get(&marks[end].place).filter(|way| way.len() < end - start) {
                shorter.push([&items[..start], way, &items[end..]].concat());
            }
        }
    }
    shorter.sort_by_key(Vec::len);
    for items in shorter.into_iter().take(MOST_TRIES) {
        if let Trial::Fails(marks) = replayer.replay(&items)? {
            return Ok(Some(Failing::new(items, marks)));
        }
    }
    Ok(None)
}

fn ways_from<T: Clone>(start: u64, edges: &[Edge<T>]) -> HashMap<u64, Vec<T>> {
    let mut ways = HashMap::from([(start, Vec::new())]);
    let mut queue = VecDeque::from([start]);
    while let Some(place) = queue.pop_front() {
        let so_far = ways[&place].clone();
        for edge in edges.iter().filter(|edge| edge.from == place) {
            if let Entry::Vacant(way) = ways.entry(edge.to) {
                way.insert(so_far.iter().chain([&edge.item]).cloned().collect());
                queue.push_back(edge.to);
            }
        }
    }
    ways
}
