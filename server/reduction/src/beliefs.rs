//! How likely each item is to be needed, given what the replays have shown.

use crate::{Mark, PINNED};

/// How many items a failure is first thought to need, beside the way to its place.
const EXPECTED_CAUSES: f64 = 0.7;
/// A cause is more often just before the failure than long before it.
const RECENCY: f64 = 6.0;

pub(crate) struct Beliefs {
    priors: Vec<f64>,
    /// Sets of items, each in order, of which one at least is needed.
    lessons: Vec<Vec<usize>>,
}

impl Beliefs {
    pub fn new(marks: &[Mark], suspicions: impl Iterator<Item = f64>) -> Self {
        let weight = |(index, suspicion): (usize, f64)| {
            let (before, after): (Mark, Option<&Mark>) = (marks[index], marks.get(index + 1));
            let effect = match after {
                None => return PINNED,
                Some(after) if after.look == before.look => 0.3,
                Some(after) if after.place == before.place => 2.0,
                Some(_) => 1.0,
            };
            suspicion * effect * (1.0 + RECENCY / (marks.len() - index) as f64)
        };
        let weights: Vec<f64> = suspicions.enumerate().map(weight).collect();
        let total: f64 = weights.iter().filter(|weight| weight.is_finite()).sum();
        let prior = |weight: f64| match weight.is_finite() {
            true => (EXPECTED_CAUSES * weight / total).clamp(1e-9, 0.4),
            false => 1.0,
        };
        Self { priors: weights.into_iter().map(prior).collect(), lessons: Vec::new() }
    }

    pub fn chances(&self) -> Vec<f64> {
        let mut chances = self.priors.clone();
        let mut lessons: Vec<&Vec<usize>> = self.lessons.iter().collect();
        // A small set that is known to hold a cause explains the larger ones around it.
        lessons.sort_by_key(|lesson| lesson.len());
        for (order, lesson) in lessons.iter().enumerate() {
            if lessons[..order].iter().any(|smaller| is_within(smaller, lesson)) {
                continue;
            }
            let any = 1.0 - lesson.iter().map(|&index| 1.0 - chances[index]).product::<f64>();
            lesson.iter().for_each(|&index| chances[index] = (chances[index] / any).min(1.0));
        }
        chances
    }

    /// The failure went away without these.
    pub fn learn(&mut self, deleted: Vec<usize>) {
        self.lessons.push(deleted);
    }

    pub fn rules_out(&self, deleted: &[usize]) -> bool {
        deleted.iter().any(|&index| self.priors[index] == 1.0)
            || self.lessons.iter().any(|lesson| is_within(lesson, deleted))
    }

    /// Numbers the items anew, after all but these were deleted.
    pub fn retain(&mut self, kept: &[usize]) {
        self.priors = kept.iter().map(|&index| self.priors[index]).collect();
        for lesson in &mut self.lessons {
            *lesson = lesson.iter().filter_map(|index| kept.binary_search(index).ok()).collect();
        }
        self.lessons.retain(|lesson| !lesson.is_empty());
    }
}

fn is_within(some: &[usize], all: &[usize]) -> bool {
    some.iter().all(|index| all.binary_search(index).is_ok())
}
