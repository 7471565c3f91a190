//! Minimizing on devices: finds events that show a group's crash, and shrinks them.

use std::time::Instant;

use reprose_device::{End, Event, Failure, Player, Replay};
use reprose_reduction::{Failing, Trial, ddmin};
use reprose_report::Exception;
use reprose_support::{Error, Job, Result};

use super::{
    FieldTrace, Method, Minimal, Minimization, Problem,
    field_trace::{failure_signature, report_of},
    groups::Route,
    repair::Repair,
    shrink::shrink,
};
use crate::{
    App, Options,
    atlas::Atlas,
    confirm::{check_in_project, describe_outcome, run_test, stops_before_a_check},
    oracle::{Agreement, agreement, describe_failure},
    running::Running,
    search::Evidence,
    trials::Trials,
};

/// A trace that passes is played this often, in case its crash is flaky.
const FIRST_TRIES: usize = 4;
const MOST_TRACES_TRIED: usize = 4;
/// A mined pattern has whole traces to fall back on, so its repair gets few moves.
const SPARE_MOVES: usize = 20;

pub(super) struct Session<'a> {
    pub app: &'a App,
    pub options: &'a Options,
    pub method: Method,
    pub api: u32,
    pub devices: Vec<Running>,
    pub atlas: Atlas,
    pub job: &'a Job,
    pub outcome: Minimization,
    /// The shortest trace of each crash that was played to learn that crash.
    pub seeds: Vec<Seed>,
}

/// Events that were seen to fail.
pub(super) struct Seed {
    events: Vec<Event>,
    replay: Replay,
    failure: Failure,
    is_flaky: bool,
}

impl Session<'_> {
    /// Plays the traces that do not say how they end. Those for which there is no time are taken
    /// to end like a played one with the same last event.
    pub fn learn_crashes(&mut self, traces: &mut [FieldTrace], deadline: Instant) -> Result<()> {
        traces.sort_by_key(|it| it.trace.lines.len());
        for trace in traces.iter_mut().filter(|it| it.crash.is_none()) {
            let events = trace.events();
            if Instant::now() > deadline {
                let alike = self.seeds.iter().find(|seed| seed.events.last() == events.last());
                trace.crash = alike.and_then(|seed| failure_signature(&seed.failure));
                continue;
            }
            self.job.progress(&format!("playing {}", trace.origin));
            let Ok(seed) = self.probe(events, None, 1)? else { continue };
            trace.crash = failure_signature(&seed.failure);
            trace.trace.lines.truncate(seed.events.len());
            if self.seeds.iter().all(|known| failure_signature(&known.failure) != trace.crash) {
                self.seeds.push(seed);
            }
        }
        Ok(())
    }

    pub fn minimize(&mut self, route: &Route<'_>, deadline: Instant) -> Result<()> {
        let Some(Seed { events, replay, failure, is_flaky }) = self.find_seed(route, deadline)?
        else {
            return Ok(());
        };
        let evidence = Evidence::Failure(failure.clone());
        let mut players: Vec<_> = self.devices.iter_mut().map(|it| Player::new(it)).collect();
        let mut trials =
            Trials::new(&mut players, &self.options.setup, &evidence, deadline, self.job);
        trials.foresees = self.method != Method::Ddmin;
        trials.record(events.clone(), replay, true);
        let Trial::Fails(marks) = trials.verdict(&events)? else { return Ok(()) };
        let (best, rate) = match self.method {
            Method::Ddmin => (ddmin(Failing::new(events, marks), &mut trials)?, None),
            _ => shrink(Failing::new(events, marks), is_flaky, &mut trials)?,
        };
        let is_finished = !trials.gave_up;
        let script = evidence.script(&self.options.setup, &best.items);
        let played = trials.screens_of(&best.items)?;
        self.outcome.replays += trials.replays;
        if let Some(same) = self.outcome.results.iter_mut().find(|it| it.events == script) {
            same.origins.extend(route.traces.iter().map(|it| it.origin.clone()));
            return Ok(());
        }

        let mut result = Minimal::new(
            &self.options.name,
            route,
            script,
            Some(self.api),
            &played,
            failure_signature(&failure),
        );
        (result.is_minimal, result.rate) = (is_finished, rate);
        result.failure = Some(describe_failure(&failure));
        if let Failure::Crash(crash) = failure {
            result.crash = Some(crash);
        }
        self.job.progress("running the test with Espresso");
        let test = result.write_test(self.app, self.options, self.api, &played);
        match self.job.check().and_then(|()| run_test(&mut self.devices[0], &test)) {
            Ok(outcome) => {
                let is_alike =
                    evidence.fails_test(&outcome) && !stops_before_a_check(&test, &outcome);
                let unlike = Some(outcome).filter(|_| !is_alike && rate.is_none());
                let mut warnings = check_in_project(&self.devices[0], &test).unwrap_or_default();
                warnings.extend(unlike.map(|it| {
                    format!("unlike the trace, the written test {}", describe_outcome(&it))
                }));
                result.warning = (!warnings.is_empty()).then(|| warnings.join("\n"));
                result.test = Some(test);
            }
            Err(_) if self.job.check().is_err() => {
                result.warning = Some("interrupted, so no test was written".into())
            }
            Err(error) => result.warning = Some(format!("no test was written: {error}")),
        }
        self.outcome.results.push(result);
        Ok(())
    }

    /// The mined patterns, then the traces as they are, and then a trace with its gaps filled.
    fn find_seed(&mut self, route: &Route<'_>, deadline: Instant) -> Result<Option<Seed>> {
        let crash = route.traces[0].crash.as_ref();
        for (order, pattern) in route.patterns.iter().enumerate() {
            self.job.progress("playing what the traces have in common");
            if route.patterns[..order].contains(pattern) {
                continue;
            }
            if let Ok(seed) = self.probe(pattern.clone(), crash, 1)? {
                return Ok(Some(seed));
            }
        }
        let share = Instant::now() + deadline.saturating_duration_since(Instant::now()) / 2;
        if let Some(pattern) = route.patterns.first().filter(|it| it.len() > 1) {
            let may_go_on = |moves| moves < pattern.len() + SPARE_MOVES && Instant::now() < share;
            if let Some(seed) = self.repair(pattern, crash, may_go_on)? {
                return Ok(Some(seed));
            }
        }
        let mut stopping = None;
        for (order, trace) in route.traces.iter().enumerate() {
            let events = trace.events();
            if let Some(played) = self.seeds.iter().position(|seed| seed.events == events) {
                return Ok(Some(self.seeds.swap_remove(played)));
            }
            if order >= MOST_TRACES_TRIED && Instant::now() > share {
                break;
            }
            self.job.progress(&format!("playing {}", trace.origin));
            match self.probe(events, crash, FIRST_TRIES)? {
                Ok(seed) => return Ok(Some(seed)),
                Err(replay) => {
                    stopping = stopping.or((replay.end == End::NoWidget).then_some(trace));
                    self.outcome.problems.push(Problem::of(
                        trace,
                        &replay,
                        self.options.setup.len(),
                    ));
                }
            }
        }
        let Some(trace) = stopping else { return Ok(None) };
        let events = trace.events();
        // A few screens from the start should do. A search without end would hold up the message.
        let may_go_on =
            |moves| moves < 2 * events.len() + 10 * SPARE_MOVES && Instant::now() < share;
        let seed = self.repair(&events, crash, may_go_on)?;
        let problem = self.outcome.problems.iter_mut().find(|it| it.origin == trace.origin);
        problem.filter(|_| seed.is_some()).into_iter().for_each(Problem::repaired);
        Ok(seed)
    }

    fn repair(
        &mut self,
        events: &[Event],
        crash: Option<&Exception>,
        may_go_on: impl Fn(usize) -> bool,
    ) -> Result<Option<Seed>> {
        let repair = Repair { app: self.app, options: self.options, crash, job: self.job };
        let (repaired, resets) =
            repair.run(events, &mut self.devices[0], &mut self.atlas, may_go_on)?;
        self.outcome.replays += resets;
        Ok(repaired
            .map(|events| self.probe(events, crash, FIRST_TRIES))
            .transpose()?
            .and_then(Result::ok))
    }

    /// The last replay, if none shows the crash, or any failure where none is named.
    fn probe(
        &mut self,
        mut events: Vec<Event>,
        crash: Option<&Exception>,
        tries: usize,
    ) -> Result<Result<Seed, Replay>> {
        let script = [self.options.setup.as_slice(), &events].concat();
        let mut count = 0;
        loop {
            let replay = Player::new(&mut self.devices[0]).replay(&script)?;
            self.outcome.replays += 1;
            count += 1;
            match replay.end.clone() {
                End::Failed(Failure::Device { reason }) if replay.played.is_empty() => {
                    return Err(Error::Missing(format!(
                        "the device cannot start this app: {reason}"
                    )));
                }
                End::Failed(failure) if agreement(&report_of(crash), &failure) != Agreement::No => {
                    events.truncate(replay.played.len().saturating_sub(self.options.setup.len()));
                    return Ok(Ok(Seed { events, replay, failure, is_flaky: count > 1 }));
                }
                End::Completed if count < tries => {}
                _ => return Ok(Err(replay)),
            }
        }
    }
}
