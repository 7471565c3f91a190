//! Replays for the reducer: remembers verdicts, spares the replays whose end can be foreseen, and
//! plays on several devices at once.

use std::{collections::HashMap, panic::resume_unwind, thread, time::Instant};

use reprose_device::{End, Event, Played, Player, Replay};
use reprose_reduction::{Edge, Mark, Replayer, Trial};
use reprose_support::{Error, Job, Result};

use crate::{
    page::{fingerprint, place},
    search::Evidence,
};

pub(crate) struct Trials<'a, 'd> {
    players: &'a mut [Player<'d>],
    setup: &'a [Event],
    evidence: &'a Evidence,
    job: &'a Job,
    deadline: Instant,
    /// A verdict was wanted after the time was up.
    pub gave_up: bool,
    /// How often a sequence is played before it counts as passing.
    tries: usize,
    /// Whether to go by the screens of earlier replays, which plain delta debugging does not.
    pub foresees: bool,
    pub replays: usize,
    verdicts: HashMap<Vec<Event>, Trial>,
    edges: Vec<Edge<Event>>,
    /// The sequence that failed last, with the screen that each event met.
    latest: Vec<(Event, Played)>,
    /// The same for the set-up.
    prologue: Vec<Played>,
}

impl<'a, 'd> Trials<'a, 'd> {
    pub fn new(
        players: &'a mut [Player<'d>],
        setup: &'a [Event],
        evidence: &'a Evidence,
        deadline: Instant,
        job: &'a Job,
    ) -> Self {
        Self {
            players,
            setup,
            evidence,
            job,
            deadline,
            gave_up: false,
            tries: 1,
            foresees: true,
            replays: 0,
            verdicts: HashMap::new(),
            edges: Vec::new(),
            latest: Vec::new(),
            prologue: Vec::new(),
        }
    }

    /// Plays the events even if there is no time left.
    pub fn verdict(&mut self, events: &[Event]) -> Result<Trial> {
        if self.known(events).is_none() {
            self.play_each(vec![events.to_vec()])?;
        }
        Ok(self.known(events).unwrap_or(Trial::GiveUp))
    }

    /// In how many of how many further replays the events fail.
    pub fn sample(&mut self, events: &[Event], count: usize) -> Result<(usize, usize)> {
        let script = self.evidence.script(self.setup, events);
        let (mut failed, mut played) = (0, 0);
        while played < count && !self.is_over() {
            match self.players[0].replay(&script) {
                Err(_) if self.job.check().is_err() => break,
                replay => failed += usize::from(self.evidence.is_shown_by(&replay?, &script)),
            }
            played += 1;
        }
        self.replays += played;
        Ok((failed, played))
    }

    /// For a flaky failure: nothing counts as passing until it has passed this often.
    pub fn retry(&mut self, tries: usize) {
        self.tries = tries;
        self.verdicts.retain(|_, verdict| matches!(verdict, Trial::Fails(_)));
    }

    pub fn edges(&self) -> Vec<Edge<Event>> {
        self.edges.clone()
    }

    /// How the set-up and these events, which have failed, met the screen.
    pub fn screens_of(&mut self, events: &[Event]) -> Result<Vec<Played>> {
        if self.latest.iter().map(|(event, _)| event).eq(events) {
            let played = self.latest.iter().map(|(_, played)| played);
            return Ok(self.prologue.iter().chain(played).cloned().collect());
        }
        self.replays += 1;
        match self.players[0].replay(&self.evidence.script(self.setup, events)) {
            Err(_) if self.job.check().is_err() => Ok(Vec::new()),
            replay => Ok(replay?.played),
        }
    }

    fn known(&self, events: &[Event]) -> Option<Trial> {
        self.verdicts.get(events).cloned().or_else(|| self.foresee(events))
    }

    /// Where the events part from the last failing ones, the screen is known already.
    fn foresee(&self, events: &[Event]) -> Option<Trial> {
        let shared = events.iter().zip(&self.latest).take_while(|(a, b)| **a == b.0).count();
        let (_, played) = self.latest.get(shared).filter(|_| self.foresees && self.tries == 1)?;
        let Some(next) = events.get(shared) else {
            return matches!(self.evidence, Evidence::Failure(_)).then_some(Trial::Passes);
        };
        let widget = next.selector().filter(|_| !matches!(next, Event::Expect(..)))?;
        let is_all_in_sight = !played.scrolled && played.screen.main_list().is_none();
        (is_all_in_sight && widget.find(&played.screen).is_none()).then_some(Trial::Stops(shared))
    }

    /// At most one sequence for each device.
    fn play_each(&mut self, sequences: Vec<Vec<Event>>) -> Result<()> {
        let (setup, evidence, tries) = (self.setup, self.evidence, self.tries);
        let play = |player: &mut Player<'_>, events: &[Event]| -> Result<(Replay, bool, usize)> {
            let script = evidence.script(setup, events);
            let mut count = 0;
            loop {
                let replay = player.replay(&script)?;
                let fails = evidence.is_shown_by(&replay, &script);
                count += 1;
                if fails || count == tries {
                    return Ok((replay, fails, count));
                }
            }
        };
        let results: Vec<_> = thread::scope(|scope| {
            let pairs = self.players.iter_mut().zip(&sequences);
            let threads: Vec<_> =
                pairs.map(|(player, events)| scope.spawn(move || play(player, events))).collect();
            threads.into_iter().map(|it| it.join().unwrap_or_else(|p| resume_unwind(p))).collect()
        });
        for (events, result) in sequences.into_iter().zip(results) {
            if result.is_err() && self.job.check().is_err() {
                continue;
            }
            let (replay, fails, count) = result?;
            self.replays += count;
            self.record(events, replay, fails);
        }
        Ok(())
    }

    pub fn record(&mut self, events: Vec<Event>, mut replay: Replay, fails: bool) {
        let played = replay.played.split_off(self.setup.len().min(replay.played.len()));
        let played: Vec<(Event, Played)> = events.iter().cloned().zip(played).collect();
        let mark = |(_, it): &(Event, Played)| Mark {
            place: place(&it.screen),
            look: fingerprint(&it.screen),
        };
        let marks: Vec<Mark> = played.iter().map(mark).collect();
        let moves = marks.windows(2).zip(&events).filter(|(it, _)| it[0].place != it[1].place);
        // Where Back and the launcher lead depends on the way that was taken before.
        let moves = moves.filter(|(_, event)| event.selector().is_some());
        for (marks, event) in moves {
            let edge = Edge { from: marks[0].place, item: event.clone(), to: marks[1].place };
            if !self.edges.contains(&edge) {
                self.edges.push(edge);
            }
        }
        let verdict = match replay.end {
            _ if fails => Trial::Fails(marks),
            End::NoWidget if played.len() < events.len() => Trial::Stops(played.len()),
            _ => Trial::Passes,
        };
        tracing::debug!(events = events.len(), played = played.len(), fails, "trial");
        if fails {
            (self.prologue, self.latest) = (replay.played, played);
        }
        self.job.progress(&format!("dropping needless events: {} left", self.latest.len()));
        self.verdicts.insert(events, verdict);
    }

    fn is_over(&self) -> bool {
        Instant::now() > self.deadline || self.job.check().is_err()
    }
}

impl Replayer<Event> for Trials<'_, '_> {
    type Error = Error;

    fn replay(&mut self, events: &[Event]) -> Result<Trial> {
        let verdict = match self.known(events) {
            None if self.is_over() => Trial::GiveUp,
            _ => self.verdict(events)?,
        };
        self.gave_up |= verdict == Trial::GiveUp;
        Ok(verdict)
    }

    fn prepare(&mut self, upcoming: &mut dyn Iterator<Item = Vec<Event>>) -> Result<()> {
        let first = upcoming.next().filter(|it| self.known(it).is_none() && !self.is_over());
        let mut batch = Vec::from_iter(first);
        while (1..self.players.len()).contains(&batch.len())
            && let Some(events) = upcoming.next()
        {
            if self.known(&events).is_none() && !batch.contains(&events) {
                batch.push(events);
            }
        }
        self.play_each(batch)
    }
}

/// How much likelier than the usual event this one is to be needed by a failure at `last`.
pub(crate) fn suspicion(event: &Event, last: &Event) -> f64 {
    match event {
        _ if event == last => 40.0,
        Event::Type(..) | Event::Set(_) | Event::PushFile { .. } | Event::Kill => 2.0,
        _ => 1.0,
    }
}
