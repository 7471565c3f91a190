//! Runs an attempt on each version of Android that suits a report, and takes the best.

use std::{sync::atomic::AtomicBool, thread, time::Instant};

use reprose_matching::{Matcher, Signal};
use reprose_report::Report;
use reprose_support::{Cache, Error, Job, Result};

use crate::{
    App, Options, Reproduction, Verdict, Without, attempt::Attempt, devices,
    oracle::names_its_crash,
};

/// Refuses a report that gives a search nothing to go by.
pub fn check_report(report: &Report) -> Result<()> {
    if report.steps.is_empty() && !names_its_crash(report) {
        return Err(Error::BadInput(
            "the report has no steps and no stack trace. Add a list under \"Steps to reproduce\", such as \"1. Tap Save\".".into(),
        ));
    }
    Ok(())
}

pub fn reproduce(app: &App, report: &Report, options: &Options, job: &Job) -> Result<Reproduction> {
    check_report(report)?;
    let cache = Cache::locate()?;
    let levels = devices::levels(app, options.api, &report.api_levels)?;
    let started = levels.iter().map(|&api| Ok((api, devices::start(app, api, &cache, job)?)));
    let devices = started.collect::<Result<Vec<_>>>()?;
    let (matcher, warning) = Matcher::load(&cache, job);
    let matcher = options.without.iter().fold(matcher, |matcher, part| match part {
        Without::Context => matcher.without(Signal::Context),
        Without::Icons => matcher.without(Signal::Icon),
        Without::Planning => matcher,
    });
    // Downloads on first use do not count against the budget.
    let deadline = Instant::now() + options.budget;
    let is_settled = AtomicBool::new(false);
    let attempts: Vec<Result<Reproduction>> = thread::scope(|scope| {
        let spawn = |(api, device)| {
            let job = if api == levels[0] { job.clone() } else { job.muted() };
            let (cache, matcher, is_settled) = (&cache, &matcher, &is_settled);
            let attempt =
                Attempt { app, report, options, cache, matcher, api, deadline, is_settled, job };
            scope.spawn(move || attempt.run(device))
        };
        let threads: Vec<_> = devices.into_iter().map(spawn).collect();
        let joined = threads.into_iter().map(|thread| thread.join());
        joined
            .map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    job.check()?;
    let rank = |attempt: &Result<Reproduction>| match attempt.as_ref().map(|it| it.verdict) {
        Ok(Verdict::Reproduced) => 0,
        Ok(_) => 1,
        Err(_) => 2,
    };
    let failed = levels.iter().zip(&attempts).filter_map(|(api, attempt)| {
        let error = attempt.as_ref().err().filter(|error| **error != Error::Cancelled)?;
        Some(format!("no search on API {api}: {error}"))
    });
    let warnings: Vec<String> = failed.chain(warning).collect();
    let mut best = attempts.into_iter().min_by_key(rank).unwrap_or(Err(Error::Cancelled))?;
    best.warnings.extend(warnings);
    Ok(best)
}
