//! Closed sequential patterns, by Wang and Han's bidirectional extension (BIDE).
//!
//! A pattern is closed if no longer one is in as many sequences.

use std::collections::BTreeMap;

pub(crate) type Symbol = usize;

pub(crate) struct Bide<'a> {
    sequences: &'a [&'a [Symbol]],
    min_support: usize,
    /// How many more symbols may be read.
    work: usize,
    counter: Counter,
    found: Vec<Vec<Symbol>>,
}

/// A sequence that holds a prefix, and where the first instance of each of its symbols ends.
#[derive(Clone)]
struct Projection {
    sequence: usize,
    ends: Vec<usize>,
}

impl<'a> Bide<'a> {
    /// All closed patterns, or those that were found before the work ran out. Their number can
    /// be exponential.
    pub fn mine(
        sequences: &'a [&'a [Symbol]],
        min_support: usize,
        work: usize,
    ) -> Vec<Vec<Symbol>> {
        let counter = Counter::new(sequences);
        let mut bide = Self { sequences, min_support, work, counter, found: Vec::new() };
        let all = (0..sequences.len()).map(|sequence| Projection { sequence, ends: Vec::new() });
        bide.grow(&mut Vec::new(), &all.collect::<Vec<_>>());
        bide.found
    }

    fn grow(&mut self, prefix: &mut Vec<Symbol>, projections: &[Projection]) {
        let sequences = self.sequences;
        let start = |it: &Projection| it.ends.last().copied().unwrap_or(0);
        let suffixes = projections.iter().map(|it| &sequences[it.sequence][start(it)..]);
        let next = self.counter.supports(suffixes);
        let read: usize = projections.iter().map(|it| sequences[it.sequence].len()).sum();
        self.work = self.work.saturating_sub(read * (1 + prefix.len() / 4));

        let grows_forwards = next.values().any(|support| *support == projections.len());
        let whole = |it: &Projection| sequences[it.sequence].len();
        if !prefix.is_empty() && !grows_forwards && !self.fits_between(prefix, projections, whole) {
            self.found.push(prefix.clone());
        }
        for (symbol, support) in next {
            if support < self.min_support || self.work == 0 {
                continue;
            }
            let longer = projections.iter().filter_map(|it| {
                let at = sequences[it.sequence][start(it)..].iter().position(|s| *s == symbol)?;
                let ends = [&it.ends[..], &[start(it) + at + 1]].concat();
                Some(Projection { sequence: it.sequence, ends })
            });
            let longer: Vec<Projection> = longer.collect();
            prefix.push(symbol);
            // BackScan: what fits inside the first instances fits in every pattern that grows from them.
            if !self.fits_between(prefix, &longer, start) {
                self.grow(prefix, &longer);
            }
            prefix.pop();
        }
    }

    /// Whether in every sequence one symbol can go before the same symbol of the prefix, with
    /// the prefix ending before `limit`.
    fn fits_between(
        &mut self,
        prefix: &[Symbol],
        projections: &[Projection],
        limit: impl Fn(&Projection) -> usize,
    ) -> bool {
        let sequences = self.sequences;
        let mut limits: Vec<usize> = projections.iter().map(limit).collect();
        (0..prefix.len()).rev().any(|index| {
            let periods = projections.iter().zip(&mut limits).map(|(it, limit)| {
                let sequence = sequences[it.sequence];
                *limit = sequence[..*limit].iter().rposition(|s| *s == prefix[index]).unwrap_or(0);
                &sequence[index.checked_sub(1).map_or(0, |before| it.ends[before])..*limit]
            });
            let periods: Vec<&[Symbol]> = periods.collect();
            self.work = self.work.saturating_sub(periods.len());
            periods.iter().all(|period| !period.is_empty())
                && self
                    .counter
                    .supports(periods.into_iter())
                    .values()
                    .any(|it| *it == projections.len())
        })
    }
}

/// Counts in how many slices each symbol is.
pub(crate) struct Counter {
    /// For each symbol, the number of the slice that it was last seen in, and its count.
    seen: Vec<(usize, usize)>,
    slices: usize,
}

impl Counter {
    pub fn new(sequences: &[&[Symbol]]) -> Self {
        let symbols = sequences.iter().copied().flatten().max().map_or(0, |most| most + 1);
        Self { seen: vec![(0, 0); symbols], slices: 0 }
    }

    pub fn supports<'s>(
        &mut self,
        slices: impl Iterator<Item = &'s [Symbol]>,
    ) -> BTreeMap<Symbol, usize> {
        let mut met = Vec::new();
        for slice in slices {
            self.slices += 1;
            for &symbol in slice {
                let (last, count) = &mut self.seen[symbol];
                met.extend((*count == 0).then_some(symbol));
                *count += usize::from(std::mem::replace(last, self.slices) != self.slices);
            }
        }
        met.into_iter().map(|symbol| (symbol, std::mem::take(&mut self.seen[symbol].1))).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::holds;

    fn by_brute_force(sequences: &[&[Symbol]], min_support: usize) -> BTreeSet<Vec<Symbol>> {
        let support = |pattern: &[Symbol]| sequences.iter().filter(|it| holds(it, pattern)).count();
        let all = sequences.iter().flat_map(|sequence| {
            (1..1_u32 << sequence.len()).map(|bits| {
                let kept = sequence.iter().enumerate().filter(|(index, _)| bits >> index & 1 == 1);
                kept.map(|(_, symbol)| *symbol).collect::<Vec<_>>()
            })
        });
        let frequent: BTreeSet<Vec<Symbol>> = all.filter(|it| support(it) >= min_support).collect();
        let is_closed = |it: &&Vec<Symbol>| {
            let mut longer =
                frequent.iter().filter(|other| other.len() > it.len() && holds(other, it));
            longer.all(|other| support(other) < support(it))
        };
        frequent.iter().filter(is_closed).cloned().collect()
    }

    #[test]
    fn it_finds_what_brute_force_finds() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let count = random.usize(1..5);
            let sequences: Vec<Vec<Symbol>> = (0..count)
                .map(|_| (0..random.usize(..8)).map(|_| random.usize(..3)).collect())
                .collect();
            let sequences: Vec<&[Symbol]> = sequences.iter().map(Vec::as_slice).collect();
            let min_support = random.usize(1..=count);
            let found = BTreeSet::from_iter(Bide::mine(&sequences, min_support, usize::MAX));
            assert_eq!(found, by_brute_force(&sequences, min_support), "{sequences:?}");
        }
    }
}
