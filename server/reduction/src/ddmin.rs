//! Zeller and Hildebrandt's delta debugging, as the baseline for [`crate::reduce`].

use crate::{Failing, Replayer, Trial};

pub fn ddmin<T: Clone, R: Replayer<T>>(
    mut best: Failing<T>,
    replayer: &mut R,
) -> Result<Failing<T>, R::Error> {
    let mut parts = 2;
    'shrunk: while !best.items.is_empty() {
        let count = best.items.len();
        parts = parts.min(count);
        let part = |index: usize| index * count / parts..(index + 1) * count / parts;
        let subsets = (0..parts).filter(|_| parts > 1).map(|it| (best.items[part(it)].to_vec(), 2));
        let complements = (0..parts).map(part).map(|part| {
            ([&best.items[..part.start], &best.items[part.end..]].concat(), (parts - 1).max(2))
        });
        for (items, next_parts) in subsets.chain(complements).collect::<Vec<_>>() {
            match replayer.replay(&items)? {
                Trial::Fails(marks) => {
                    (best, parts) = (Failing::new(items, marks), next_parts);
                    continue 'shrunk;
                }
                Trial::Stops(_) | Trial::Passes => {}
                Trial::GiveUp => break 'shrunk,
            }
        }
        if parts == count {
            break;
        }
        parts *= 2;
    }
    Ok(best)
}
