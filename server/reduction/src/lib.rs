//! Shrinks a failing sequence.
//!
//! Invariant: knows nothing of Android. A replay is only a callback.

use std::collections::HashSet;

/// What a replay of some of the items showed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trial {
    /// The same failure, after this many of the items.
    Fails(usize),
    Passes,
    /// There is no time for more, and the best sequence so far is the result.
    GiveUp,
}

/// Deletes items of a failing sequence, in chunks and then one by one, until no more can go.
/// Those that are `pinned` stay, unless the failure comes before them.
pub fn shrink<T: Clone, E>(
    items: &[T],
    pinned: impl Fn(&T) -> bool,
    mut replay: impl FnMut(&[T]) -> Result<Trial, E>,
) -> Result<Vec<T>, E> {
    let pick = |indices: &[usize]| indices.iter().map(|&i| items[i].clone()).collect::<Vec<_>>();
    let loose = |kept: &[usize]| -> Vec<usize> {
        kept.iter().copied().filter(|&index| !pinned(&items[index])).collect()
    };
    let mut kept: Vec<usize> = (0..items.len()).collect();
    let mut passed = HashSet::new();
    let mut size = loose(&kept).len();
    while size > 0 {
        let before = kept.len();
        // Small chunks slide by one, so that a way in and its way out can go together.
        let stride = if size <= 2 { 1 } else { size };
        let mut start = 0;
        while let Some(rest) = loose(&kept).get(start..).filter(|rest| !rest.is_empty()) {
            let chunk = &rest[..size.min(rest.len())];
            let mut trial: Vec<_> = kept.iter().copied().filter(|i| !chunk.contains(i)).collect();
            let known = passed.contains(&trial);
            match if known { Trial::Passes } else { replay(&pick(&trial))? } {
                Trial::Fails(after) => {
                    trial.truncate(after);
                    kept = trial;
                }
                Trial::Passes => {
                    passed.insert(trial);
                    start += stride;
                }
                Trial::GiveUp => return Ok(pick(&kept)),
            }
        }
        size = match size {
            1 if kept.len() < before => 1,
            1 => 0,
            _ => size.div_ceil(2),
        };
    }
    Ok(pick(&kept))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(items: &str, fails: impl Fn(&str) -> bool) -> String {
        let items: Vec<char> = items.chars().collect();
        let replay = |trial: &[char]| -> Result<Trial, ()> {
            let failed = fails(&String::from_iter(trial));
            Ok(if failed { Trial::Fails(trial.len()) } else { Trial::Passes })
        };
        String::from_iter(shrink(&items, char::is_ascii_uppercase, replay).unwrap())
    }

    #[test]
    fn pinned_items_stay() {
        assert_eq!(check("aBcdEf", |trial| trial.contains('d')), "BdE");
    }

    #[test]
    fn a_way_in_and_its_way_out_go_together() {
        let balanced = |trial: &str| trial.contains('(') == trial.contains(')');
        assert_eq!(check("a()b", |t| t.contains('a') && t.contains('b') && balanced(t)), "ab");
    }

    #[test]
    fn giving_up_leaves_the_best_so_far() {
        let mut answers = vec![Trial::GiveUp, Trial::Fails(2), Trial::Passes];
        let result = shrink(&[1, 2, 3, 4], |_| false, |_| answers.pop().ok_or(()));
        assert_eq!(result, Ok(vec![3, 4]));
    }

    #[test]
    fn the_result_fails_and_no_single_item_can_go() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..200 {
            let items: String = ('a'..='z').take(random.usize(1..20)).collect();
            let salt = random.u64(..);
            // An arbitrary set of failing subsequences, with no order among them.
            let fails = |trial: &str| {
                let hash = trial.bytes().fold(salt, |h, b| h.rotate_left(7) ^ u64::from(b));
                trial == items || fastrand::Rng::with_seed(hash).u8(..4) == 0
            };
            let result = check(&items, fails);
            assert!(fails(&result));
            for index in 0..result.len() {
                assert!(!fails(&format!("{}{}", &result[..index], &result[index + 1..])));
            }
        }
    }
}
