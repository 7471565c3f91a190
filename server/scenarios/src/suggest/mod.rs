//! Scenarios for the code that none covers: find a state that holds the objects, make the call or
//! change a step's value, and assert what was seen.

mod call;
mod checks;
mod classes;
mod composer;
mod entries;
mod expectation;
mod global;
mod homes;
mod local;
mod maker;
mod method;
mod offer;
mod pool;
mod rehearsal;
mod rows;
mod samples;
mod search;
mod signature;
mod states;
mod value;
mod variation;
mod verify;
mod voice;
mod wording;
mod workbench;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use classes::Classes;
pub(crate) use homes::writable_classes;
pub use offer::{FileChange, Suggestion, Suggestions};
use reprose_java::Kind;
use reprose_support::{Error, Job, Result};
use search::Search;
use verify::Verifier;
use voice::Voice;

use crate::{
    FeatureGraph, Suite,
    coverage::Code,
    probe::{Orders, Place, Probe, Ran, Session},
    run::{Batch, Status, batches, shortfall},
    survey::{Survey, largest},
};

const LEAST_PATIENCE: Duration = Duration::from_secs(15);
/// About so many do the checks need.
const RUNS_OF_THE_SUITE: u32 = 4;

#[derive(Debug, Clone)]
pub struct Aim {
    /// One method, as `pkg.Class.name(int)`, in place of all.
    pub method: Option<String>,
    pub budget: Duration,
    pub seed: u64,
}

impl Default for Aim {
    fn default() -> Self {
        Self { method: None, budget: Duration::from_secs(240), seed: 0 }
    }
}

/// When each stage must end.
struct Deadlines {
    global: Instant,
    local: [Instant; 2],
    checks: Instant,
}

pub fn suggest(suite: &Suite, aim: &Aim, job: &Job) -> Result<Suggestions> {
    let (start, batches) = (Instant::now(), batches(suite, &[], job)?);
    let batch = largest(&batches)?;
    let probe = batch.probe.measuring()?.guarded()?;
    let quick = aim.method.as_ref().and_then(|_| probe.reloading(&suite.shelf));
    let both = quick.iter().flat_map(|it| [it.clone(), it.elsewhere()]);
    both.map(Session::new).try_for_each(|mut it| it.warm_up())?;
    let survey = Survey::take(batch, &writable_classes(suite, batch), aim.method.is_some())?;
    let covered = covered(batch, &survey, &batches)?;
    let attempt = |probe| attempt((suite, batch, &survey), &covered, probe, (aim, start));
    // Some libraries cannot work with classes that are not on the class path.
    match quick.map(attempt) {
        Some(Ok(found)) if !found.suggestions.is_empty() => Ok(found),
        Some(Err(Error::Cancelled)) => Err(Error::Cancelled),
        _ => attempt(probe),
    }
}

fn attempt(
    (suite, batch, survey): (&Suite, &Batch<'_>, &Survey),
    covered: &BTreeSet<usize>,
    probe: Probe<'_>,
    (aim, start): (&Aim, Instant),
) -> Result<Suggestions> {
    let (built, code) = (&batch.probe.built, &survey.code);
    let wanted = wanted(code, aim)?;
    let is_uncovered =
        |it: &usize| code.methods[*it].is_counted() && !code.is_entered(*it, covered);
    let uncovered: Vec<usize> = wanted.iter().copied().filter(is_uncovered).collect();

    // The new feature goes last, so that what it does to shared state harms no other.
    let features = batch.scenarios.iter().map(|it| it.0);
    let last = features.max_by_key(|it| it.file.path.as_os_str()).unwrap_or(batch.scenarios[0].0);
    let classes = Classes::read(&built.class_folders(), &built.measured_classes());
    let homes = homes::homes(suite, batch, &last.file.path);
    let ways = FeatureGraph::of(suite, batch, survey).ways();
    let states = states::states(suite, &ways, &homes, &classes, code, &least_tags(suite, batch)?);
    let times = || {
        batch
            .scenarios
            .iter()
            .filter_map(|(_, it)| Some(Duration::from_millis(survey.of(it)?.milliseconds)))
    };
    let deadlines = Deadlines::new(aim.budget, start, times().sum());
    let missing = wanted.iter().flat_map(|it| code.spots(*it)).filter(|it| !covered.contains(it));
    let mut search =
        Search::new(code, &states, last.document.dialect, missing.collect(), deadlines.global);

    let mut hasty = probe.clone();
    hasty.patience = probe.patience.min(LEAST_PATIENCE + 3 * times().max().unwrap_or_default());
    let reasons =
        global::explore(&mut search, &mut Session::new(hasty.clone()), &classes, &homes, aim.seed)?;
    let mut result = Suggestions::default();
    result
        .warnings
        .extend(shortfall(batch.scenarios.iter().map(|it| Status::of(survey.of(&it.1)))));
    if aim.method.is_none() || wanted.iter().any(|it| search.is_open(*it)) {
        result.warnings.extend(local::explore(
            &mut search,
            &hasty,
            (suite, batch, survey),
            deadlines.local,
        )?);
    }
    search.deadline = deadlines.checks;

    // One method's scenario can only meet the others through static state.
    let meets_suite = aim.method.is_none() || classes.have_static_state();
    let own: Vec<Place> = if meets_suite { batch.places() } else { Vec::new() };
    let passed = batch.scenarios.iter().map(|(_, it)| survey.of(it).is_some_and(Ran::passed));
    let mut passing = own.iter().zip(passed).filter(|it| it.1).map(|it| it.0.clone()).collect();
    let picks = rehearsal::rehearse(&mut search, &probe, &uncovered, &own, &mut passing)?;
    let steps = suite.workspace.visible_from(&last.file.path).map(|(_, it)| it);
    let steps = steps.filter(|it| it.item().kind == Kind::Step && !it.is_guess());
    let verifier = Verifier {
        search: &search,
        probe: &probe,
        voice: &Voice::of(batch, search.dialect),
        classes: &classes,
        homes: &homes,
        existing: &Vec::from_iter(steps.filter_map(|it| it.pattern())),
        suite: &own,
        passing: &passing,
    };
    let (drafts, definitions) = verifier.verify(picks)?;

    let path = feature_after(&last.file.path);
    if !drafts.is_empty() && !suite.selector(&built.module)(&path) {
        result.warnings.push(format!(
            "the project's runners name their features. Add {} to one.",
            path.display()
        ));
    }
    result.account(&drafts, &verifier, (&uncovered, covered), reasons);
    result.add((&drafts, &definitions), &verifier, (suite, batch), path);
    Ok(result)
}

impl Deadlines {
    fn new(budget: Duration, start: Instant, suite_time: Duration) -> Self {
        // A slow build or suite must not leave the search with no time at all.
        let (now, left) = (Instant::now(), budget.saturating_sub(start.elapsed()).max(budget / 2));
        let searching =
            left.mul_f32(0.7).saturating_sub(RUNS_OF_THE_SUITE * suite_time).max(left / 3);
        let at = |share| now + searching.mul_f32(share);
        Self { global: at(0.65), local: [at(0.83), at(1.0)], checks: now + left }
    }
}

/// By all of the module's scenarios, whatever their glue.
fn covered(batch: &Batch<'_>, survey: &Survey, all: &[Batch<'_>]) -> Result<BTreeSet<usize>> {
    let mut covered = survey.covered(batch);
    let is_beside = |it: &&Batch| {
        !std::ptr::eq(*it, batch) && it.probe.built.module == batch.probe.built.module
    };
    for other in all.iter().filter(is_beside) {
        let mut session = Session::new(other.probe.measuring()?);
        let ran = session.run(&other.places(), &Orders::default())?;
        covered.extend(ran.values().flat_map(Ran::spots).chain(session.loose_spots.drain(..)));
    }
    Ok(covered)
}

fn wanted(code: &Code, aim: &Aim) -> Result<Vec<usize>> {
    let is_wanted =
        |it: &usize| aim.method.as_ref().is_none_or(|name| code.methods[*it].signature() == *name);
    let wanted: Vec<usize> = (0..code.methods.len()).filter(is_wanted).collect();
    match &aim.method {
        Some(name) if wanted.is_empty() => Err(Error::BadInput(format!(
            "the module has no method `{name}`. Give one as `reprose coverage` writes it."
        ))),
        _ => Ok(wanted),
    }
}

/// For a scenario that reuses no steps: none, unless the project's filter then leaves it out.
fn least_tags(suite: &Suite, batch: &Batch<'_>) -> Result<Vec<String>> {
    let filter = suite.tag_filter(&batch.probe)?;
    let all = batch.scenarios.iter().map(|(_, it)| it.tags.clone()).chain([Vec::new()]);
    Ok(all.filter(|it| filter.matches(it)).min_by_key(Vec::len).unwrap_or_default())
}

/// Cucumber runs features in the order of their paths.
fn feature_after(last: &Path) -> PathBuf {
    let prefixes = ["", "z_", "zz_", "zzz_"].into_iter();
    let numbers = || (1..100).map(|it| if it > 1 { format!("_{it:02}") } else { String::new() });
    let names = prefixes
        .flat_map(|prefix| numbers().map(move |it| format!("{prefix}suggested{it}.feature")));
    let free: Vec<PathBuf> =
        names.map(|it| last.with_file_name(it)).filter(|it| !it.exists()).collect();
    free.iter()
        .find(|it| it.as_os_str() > last.as_os_str())
        .or(free.last())
        .cloned()
        .unwrap_or_default()
}
