//! A sequence as a walk from place to place, and the shorter walks inside it.

use std::collections::HashMap;

use crate::Mark;

/// The cheapest subsequence that has every wanted item and the last, and in which each item is
/// played in the place where it was played before.
pub(crate) fn shortest_with(
    marks: &[Mark],
    is_wanted: &[bool],
    cost: impl Fn(usize) -> f64,
) -> Vec<usize> {
    let Some(last) = marks.len().checked_sub(1) else { return Vec::new() };
    // For each place, the cost of being there and the item that led there.
    let mut best: HashMap<u64, (f64, Option<usize>)> =
        HashMap::from([(marks[0].place, (0.0, None))]);
    let mut previous = vec![None; marks.len()];
    for index in 0..=last {
        let (so_far, before) = best[&marks[index].place];
        previous[index] = before;
        let Some(next) = marks.get(index + 1) else { break };
        if is_wanted[index] {
            best.clear();
        }
        let arrival = (so_far + cost(index), Some(index));
        let known = best.entry(next.place).or_insert(arrival);
        if arrival.0 < known.0 {
            *known = arrival;
        }
    }
    let mut kept: Vec<usize> = std::iter::successors(Some(last), |&it| previous[it]).collect();
    kept.reverse();
    kept
}

/// Each run of items that leaves a place and first returns to it.
pub(crate) fn loops(marks: &[Mark]) -> impl Iterator<Item = std::ops::Range<usize>> {
    let mut last_seen = HashMap::new();
    let returns = marks.iter().enumerate();
    returns.filter_map(move |(index, mark)| Some(last_seen.insert(mark.place, index)?..index))
}
