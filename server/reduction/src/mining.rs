//! What the sequences of one failure have in common, without a replay.

use std::{
    collections::{BTreeMap, HashMap},
    hash::Hash,
};

use crate::bide::{Bide, Counter, Symbol};

/// About a tenth of a second.
const MOST_WORK: usize = 30_000_000;
const LONGEST_PATTERN: usize = 400;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pattern<T> {
    pub items: Vec<T>,
    /// The indices of the sequences that hold it.
    pub supporters: Vec<usize>,
}

/// Whether `pattern` is a subsequence of `sequence`.
pub fn holds<T: PartialEq>(sequence: &[T], pattern: &[T]) -> bool {
    let mut rest = sequence.iter();
    pattern.iter().all(|wanted| rest.any(|item| item == wanted))
}

/// Mines sequences that each fail at their last item.
pub struct Miner<'a, T> {
    alphabet: Vec<&'a T>,
    sequences: Vec<Vec<Symbol>>,
    /// For each symbol, in bits. What is everywhere in the noise says little.
    surprise: Vec<f64>,
}

impl<'a, T: Eq + Hash + Clone> Miner<'a, T> {
    pub fn new(sequences: &'a [Vec<T>]) -> Self {
        let (mut alphabet, mut counts, mut symbols) = (Vec::new(), Vec::new(), HashMap::new());
        let mut symbol = |item: &'a T| {
            let symbol = *symbols.entry(item).or_insert_with(|| {
                alphabet.push(item);
                counts.push(0_usize);
                alphabet.len() - 1
            });
            counts[symbol] += 1;
            symbol
        };
        let sequences = sequences.iter().map(|it| it.iter().map(&mut symbol).collect()).collect();
        let total: usize = counts.iter().sum();
        let surprise = counts.iter().map(|count| (1.0 + total as f64 / *count as f64).log2());
        Self { alphabet, sequences, surprise: surprise.collect() }
    }

    /// A pattern for each way to the failure, the commonest first.
    pub fn routes(&self) -> Vec<Pattern<T>> {
        let mut by_ending: BTreeMap<Symbol, Vec<usize>> = BTreeMap::new();
        for (index, sequence) in self.sequences.iter().enumerate() {
            sequence
                .last()
                .into_iter()
                .for_each(|&last| by_ending.entry(last).or_default().push(index));
        }
        // One odd ending is a late failure, and not a route.
        let mut groups: Vec<Vec<usize>> =
            by_ending.into_values().filter(|it| it.len() > 1).collect();
        if groups.len() < 2 {
            groups = vec![(0..self.sequences.len()).collect()];
        }
        let groups =
            groups.into_iter().flat_map(|all| self.fork(&all).map_or(vec![all], Vec::from));
        let mut routes: Vec<_> = groups.map(|group| self.among(&group, group.len())).collect();
        routes.sort_by_key(|route| std::cmp::Reverse(route.supporters.len()));
        routes
    }

    /// The most telling closed pattern that at least this many of the sequences hold.
    pub fn pattern(&self, min_support: usize) -> Pattern<T> {
        self.among(&Vec::from_iter(0..self.sequences.len()), min_support)
    }

    fn among(&self, group: &[usize], min_support: usize) -> Pattern<T> {
        let sequences = self.slices(group);
        let mut closed = Bide::mine(&sequences, min_support, MOST_WORK);
        closed.push(self.rarest_first(&sequences, min_support));
        let bits = |pattern: &[Symbol]| pattern.iter().map(|&it| self.surprise[it]).sum::<f64>();
        let ends_alike = |it: &[Symbol]| sequences.iter().any(|other| other.last() == it.last());
        let best = closed
            .into_iter()
            .max_by(|a, b| ends_alike(a).cmp(&ends_alike(b)).then(bits(a).total_cmp(&bits(b))));
        let best = best.unwrap_or_default();
        Pattern {
            items: best.iter().map(|&symbol| self.alphabet[symbol].clone()).collect(),
            supporters: group
                .iter()
                .copied()
                .filter(|&it| holds(&self.sequences[it], &best))
                .collect(),
        }
    }

    fn slices(&self, group: &[usize]) -> Vec<&[Symbol]> {
        group.iter().map(|&index| self.sequences[index].as_slice()).collect()
    }

    /// One closed pattern, for when there are too many to list: from the common ending, it puts
    /// the rarest symbol that fits anywhere in its place, until none fits.
    fn rarest_first(&self, sequences: &[&[Symbol]], min_support: usize) -> Vec<Symbol> {
        let mut counter = Counter::new(sequences);
        let endings = sequences.iter().map(|it| &it[it.len().saturating_sub(1)..]);
        let ending = counter.supports(endings).into_iter().find(|(_, it)| *it >= min_support);
        let mut pattern = Vec::from_iter(ending.map(|(symbol, _)| symbol));
        while pattern.len() < LONGEST_PATTERN {
            let holding = sequences.iter().filter(|sequence| holds(sequence, &pattern));
            let gaps: Vec<Vec<&[Symbol]>> = holding.map(|it| widest_gaps(it, &pattern)).collect();
            let mut best: Option<(f64, usize, Symbol)> = None;
            for gap in 0..=pattern.len() - usize::from(ending.is_some()) {
                for (symbol, support) in counter.supports(gaps.iter().map(|gaps| gaps[gap])) {
                    let worth = self.surprise[symbol] * support as f64;
                    if support >= min_support && best.is_none_or(|(most, ..)| worth >= most) {
                        best = Some((worth, gap, symbol));
                    }
                }
            }
            let Some((_, gap, symbol)) = best else { break };
            pattern.insert(gap, symbol);
        }
        pattern
    }

    /// The sequences with one symbol and those with another, if each sequence has one of the two
    /// and chance would hardly have it so.
    fn fork(&self, group: &[usize]) -> Option<[Vec<usize>; 2]> {
        let sequences = self.slices(group);
        let mut counter = Counter::new(&sequences);
        let mut partial = counter.supports(sequences.iter().copied());
        partial.retain(|_, support| (2..group.len() - 1).contains(support));
        let pairs = (partial.len() * partial.len().saturating_sub(1) / 2) as f64;
        let mut best: Option<(f64, Symbol, Symbol)> = None;
        for (&first, _) in partial.iter().filter(|(_, support)| **support * 2 >= group.len()) {
            let lacking: Vec<_> =
                sequences.iter().copied().filter(|it| !it.contains(&first)).collect();
            for (second, support) in counter.supports(lacking.iter().copied()) {
                let Some(&all) = partial.get(&second).filter(|_| support == lacking.len()) else {
                    continue;
                };
                let each =
                    (0..support).map(|taken| (all - taken) as f64 / (group.len() - taken) as f64);
                let chance = pairs * each.product::<f64>();
                if chance < best.map_or(0.5, |(least, ..)| least) {
                    best = Some((chance, first, second));
                }
            }
        }
        let (_, first, second) = best?;
        // A sequence with both may have failed by either.
        let only = |one: Symbol, other: Symbol| {
            let has = |index: usize, symbol: Symbol| self.sequences[index].contains(&symbol);
            group.iter().copied().filter(|&it| has(it, one) && !has(it, other)).collect()
        };
        Some([only(first, second), only(second, first)])
    }
}

/// Before each symbol of the pattern and after the last, all that can lie there.
fn widest_gaps<'s>(sequence: &'s [Symbol], pattern: &[Symbol]) -> Vec<&'s [Symbol]> {
    let mut ends = vec![sequence.len(); pattern.len() + 1];
    for (index, symbol) in pattern.iter().enumerate().rev() {
        ends[index] = sequence[..ends[index + 1]].iter().rposition(|it| it == symbol).unwrap_or(0);
    }
    let mut start = 0;
    let gap = |(index, end): (usize, usize)| {
        let gap = &sequence[start..end];
        start += sequence[start..]
            .iter()
            .position(|it| Some(it) == pattern.get(index))
            .map_or(0, |at| at + 1);
        gap
    };
    ends.into_iter().enumerate().map(gap).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn routes(sequences: &[impl AsRef<str>]) -> Vec<String> {
        let sequences: Vec<Vec<char>> =
            sequences.iter().map(|it| it.as_ref().chars().collect()).collect();
        let routes = Miner::new(&sequences).routes();
        routes.into_iter().map(|route| String::from_iter(route.items)).collect()
    }

    #[test]
    fn what_all_have_is_the_pattern() {
        assert_eq!(routes(&["ABCDEFGH", "ABCEGH", "ABCEFGH", "ABCDEGH"]), ["ABCEGH"]);
    }

    #[test]
    fn two_routes_give_two_answers() {
        assert_eq!(routes(&["AxBZ", "ABZ", "AyBZ", "ACZ", "zACZ"]), ["ABZ", "ACZ"]);
        assert_eq!(routes(&["AxY", "AY", "AY", "BZ", "yBZ"]), ["AY", "BZ"]);
    }

    #[test]
    fn a_lower_support_outlasts_a_sequence_that_was_cut() {
        let sequences = ["ABxZ", "AyBZ", "ABZ", "Z"].map(|it| it.chars().collect::<Vec<_>>());
        let pattern = Miner::new(&sequences).pattern(3);
        assert_eq!((pattern.items, pattern.supporters), (vec!['A', 'B', 'Z'], vec![0, 1, 2]));
    }

    #[test]
    fn the_causes_are_found_where_the_closed_patterns_are_too_many_to_list() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut noise = || String::from_iter((0..60).map(|_| random.char('a'..='d')));
        let sequences: Vec<_> =
            (0..6).map(|_| format!("{}X{}Y{}Z", noise(), noise(), noise())).collect();
        let [pattern] = &routes(&sequences)[..] else { panic!("not one route") };
        assert_eq!(pattern.replace(char::is_lowercase, ""), "XYZ");
    }
}
