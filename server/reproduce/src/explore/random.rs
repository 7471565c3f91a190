//! Walks at random, for the crashes that need a history or an odd value.

use std::collections::HashMap;

use reprose_device::End;
use reprose_planning::StateId;
use reprose_support::{Job, Result};

use super::Explorer;
use crate::moves::{Move, every_move, odd_typings};

const LONGEST_WALK: usize = 300;
const REPEAT_CHANCE: f32 = 0.08;
const MOST_REPEATS: usize = 10;

impl Explorer<'_> {
    pub(super) fn walk_at_random(
        &mut self,
        seed: u64,
        job: &Job,
        may_go_on: impl Fn() -> bool,
    ) -> Result<()> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut tries: HashMap<(StateId, u64), u32> = HashMap::new();
        while may_go_on() && self.player.replay(self.setup)?.end == End::Completed {
            self.history.clear();
            let mut from = self.arrive(Vec::new())?;
            // A move that cannot be played counts too, so that every walk ends.
            for _ in 0..LONGEST_WALK {
                if !may_go_on()
                    || self.history.len() >= LONGEST_WALK
                    || self.player.failure().is_some()
                {
                    break;
                }
                self.report_progress(job)?;
                let page = self.surveyor.page(&mut self.player)?;
                let mut moves = every_move(&page);
                moves.extend(odd_typings(&page));
                // The soonest of exponential clocks is a sample in proportion to their rates.
                let delay = |next: Move| {
                    let tried = tries.get(&(from, next.key)).map_or(0.0, |count| *count as f32);
                    (-random.f32().ln() * (1.0 + next.cost) * (1.0 + tried), next)
                };
                let Some((_, via)) =
                    moves.into_iter().map(delay).min_by(|a, b| a.0.total_cmp(&b.0))
                else {
                    break;
                };
                *tries.entry((from, via.key)).or_default() += 1;
                let repeats = if random.f32() < REPEAT_CHANCE { MOST_REPEATS } else { 1 };
                for _ in 0..repeats {
                    let was_played = self.play(&via.events)?;
                    if self.player.failure().is_some() {
                        break;
                    }
                    let to = self.arrive(self.history.clone())?;
                    if was_played {
                        self.connect(from, &via, to);
                    }
                    if std::mem::replace(&mut from, to) != to || !was_played {
                        break;
                    }
                }
            }
        }
        Ok(())
    }
}
