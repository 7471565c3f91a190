//! Drops from a finding the events that neither the report nor the failure needs.

use std::time::Instant;

use reprose_device::{Event, Player};
use reprose_reduction::Replayer;
use reprose_reduction::{Failing, PINNED, Trial, reduce};
use reprose_support::{Job, Result};

use crate::{
    moves::Purpose,
    search::{Evidence, Found, Path},
    trials::{Trials, suspicion},
};

type Purposeful = (Event, Purpose);

/// `None` if the failure does not come again.
pub(crate) fn drop_detours(
    player: &mut Player<'_>,
    setup: &[Event],
    found: &Found,
    deadline: Instant,
    job: &Job,
) -> Result<Option<Path>> {
    let is_step = |(_, purpose): &Purposeful| matches!(purpose, Purpose::Step { .. });
    if found.history == found.path.events && found.history.iter().all(is_step) {
        return Ok(Some(found.path.clone()));
    }
    // A failure that comes before one of the steps is not the reported one.
    let after_every_step = |events: &[Purposeful], trial: Trial| match trial {
        Trial::Fails(marks) if events[marks.len()..].iter().any(is_step) => Trial::Passes,
        trial => trial,
    };
    let plain = |events: &[Purposeful]| events.iter().map(|it| it.0.clone()).collect::<Vec<_>>();
    let mut trials =
        Trials::new(std::slice::from_mut(player), setup, &found.evidence, deadline, job);
    for events in [&found.path.events, &found.history] {
        let Trial::Fails(marks) = after_every_step(events, trials.verdict(&plain(events))?) else {
            continue;
        };
        // Something is missing from nearly every screen, so a check proves nothing about a shorter path.
        let is_check = matches!(found.evidence, Evidence::Unmet(_));
        let weigh = |it: &Purposeful| match events.last() {
            Some((last, _)) if !(is_step(it) || is_check && it.1.step().is_some()) => {
                suspicion(&it.0, last).min(2.0)
            }
            _ => PINNED,
        };
        let mut replay = |events: &[Purposeful]| {
            trials.replay(&plain(events)).map(|trial| after_every_step(events, trial))
        };
        let kept = reduce(Failing::new(events.clone(), marks), weigh, &mut replay)?;
        return Ok(Some(Path { events: kept.items, done: found.path.done.clone() }));
    }
    Ok(None)
}
