//! From a list of steps in prose to a scenario of the project's own steps, which has been run.

mod bridge;
mod fit;
mod gherkin;
mod prose;
mod usage;

use std::{
    fs,
    path::{Path, PathBuf},
};

use fit::{Fitter, arguments};
pub(crate) use gherkin::{Feature, Step, scenario_text};
use prose::Sentence;
use reprose_gherkin::StepType;
use reprose_ide::FeatureFile;
use reprose_java::Kind;
use reprose_matching::Matcher;
use reprose_support::{Cache, Error, IoContext, Job, Result};
use serde::Serialize;
use usage::Usage;

use crate::{
    Failure, Status, Suite,
    build::Built,
    probe::{Probe, Ran, scratch},
};

/// A sentence that fits no definition better than this is a new step.
const BELIEVABLE: f32 = 0.4;
/// What it adds to a fit that the features have the step after those before it.
const IN_ORDER: f32 = 0.06;
const MOST_SENTENCES: usize = 200;
const MOST_CANDIDATES: usize = 60;

#[derive(Debug)]
pub struct Scenario {
    pub gherkin: String,
    /// The same as a whole feature, and the folder for that.
    pub feature: String,
    pub folder: PathBuf,
    pub steps: Vec<WrittenStep>,
    pub status: Status,
    /// Its line is that of the list, or 0 for a bridged step.
    pub failure: Option<Failure>,
    /// Definitions for the new steps.
    pub snippets: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct WrittenStep {
    pub text: String,
    pub origin: Origin,
    /// Of the sentence in the list.
    pub line: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Reused,
    Bridged,
    New,
}

/// With a feature, the scenario is for that one: its Background comes first, and is not repeated.
pub fn scenario(suite: &Suite, list: &str, feature: Option<&Path>, job: &Job) -> Result<Scenario> {
    let given = feature.map(|path| suite.feature(path)).transpose()?;
    let home = given
        .or(suite.features().max_by_key(|it| suite.workspace.visible_from(&it.file.path).count()));
    let home = home.ok_or_else(|| Error::BadInput("the project has no feature".into()))?;
    let (dialect, host) = (home.document.dialect, suite.host(&home.file.path));
    let (title, sentences) = prose::sentences(list, dialect);
    if !(1..=MOST_SENTENCES).contains(&sentences.len()) {
        return Err(Error::BadInput(format!(
            "the list has {} steps. Give 1 to {MOST_SENTENCES}, one a line.",
            sentences.len()
        )));
    }
    let probe =
        Probe::new(Built::of(&host.module, &suite.options, job)?, &host.glue, &suite.options, job)?;
    let (matcher, warning) = Matcher::load(&Cache::locate()?, job);
    job.progress("matching the steps");
    let usage = Usage::new(
        &suite.workspace,
        suite.features().filter(|it| suite.host(&it.file.path) == host),
    );
    let mut listed = read(&sentences, suite, home, &Fitter { matcher: &matcher, usage: &usage });
    let (tags, background) = given.map(surroundings).unwrap_or_default();
    listed.retain(|step| {
        step.step_type != StepType::Context || background.iter().all(|it| it.text != step.text)
    });

    let variants = bridge::variants(&listed, &background, &usage, &suite.workspace);
    let mut trials = Feature::new(dialect, "Trials");
    variants
        .iter()
        .for_each(|steps| trials.add(&tags, "Trial", &[&background[..], steps].concat()));
    let work = scratch()?;
    let file = work.path().join("trials.feature");
    fs::write(&file, &trials.text).own_path("write", &file)?;
    job.progress("running the scenario");
    let places: Vec<_> = trials.lines.iter().map(|line| (file.clone(), *line)).collect();
    let ran = probe.run(&places)?;
    let merit = |&index: &usize| merit(&variants[index], background.len(), ran.get(&places[index]));
    // The first of equals is the shortest.
    let best = (0..variants.len()).rev().max_by_key(merit).unwrap_or(0);
    // Static state that another variant left may have helped, so the choice is run alone.
    let ran = if variants.len() > 1 { probe.run(&places[best..=best])? } else { ran };
    let (steps, ran) = (&variants[best], ran.get(&places[best]));

    let failure = ran.and_then(|ran| {
        let line = ran.progress().checked_sub(background.len()).and_then(|at| steps.get(at)?.line);
        Some(Failure::of(
            ran.first_unpassed().filter(|it| it.error.is_some() && it.status != "undefined")?,
            line.unwrap_or(0),
            &host.module,
        ))
    });
    let title = title.unwrap_or_else(|| capitalised(&sentences[sentences.len() - 1].text));
    let written = |step: &Step| {
        let origin = match (step.definition, step.line) {
            (None, _) => Origin::New,
            (_, None) => Origin::Bridged,
            _ => Origin::Reused,
        };
        WrittenStep { text: step.text.clone(), origin, line: step.line }
    };
    let mut feature = Feature::new(dialect, &title.replace(char::is_control, " "));
    feature.add(&[], &title, steps);
    Ok(Scenario {
        feature: feature.text,
        folder: home.file.path.with_file_name(""),
        gherkin: scenario_text(dialect, &[], &title, steps),
        steps: steps.iter().map(written).collect(),
        status: if steps.iter().any(|it| it.definition.is_none()) {
            Status::Undefined
        } else {
            Status::of(ran)
        },
        snippets: steps
            .iter()
            .filter(|it| it.definition.is_none())
            .map(|it| snippet(it, dialect))
            .collect(),
        warnings: Vec::from_iter(warning),
        failure,
    })
}

/// Each sentence as the step that fits it best.
fn read(
    sentences: &[Sentence],
    suite: &Suite,
    home: &FeatureFile,
    fitter: &Fitter<'_>,
) -> Vec<Step> {
    let definitions = suite
        .workspace
        .visible_from(&home.file.path)
        .filter(|(_, it)| it.item().kind == Kind::Step && !it.is_guess());
    let patterns: Vec<_> =
        definitions.filter_map(|(index, it)| Some((index, it.pattern()?))).collect();
    let by_words = Fitter { matcher: &Matcher::lexical(), usage: fitter.usage };
    let (mut steps, mut earlier): (Vec<Step>, Vec<String>) = (Vec::new(), Vec::new());
    for sentence in sentences {
        let mut candidates = patterns.clone();
        // Embedding each of a thousand definitions for each sentence would take too long.
        if candidates.len() > 4 * MOST_CANDIDATES {
            candidates.sort_by_cached_key(|(index, it)| {
                by_words
                    .fit(sentence, *index, it, &earlier)
                    .map_or(0, |it| (-1e3 * it.score) as i32)
            });
            candidates.truncate(MOST_CANDIDATES);
        }
        let fits = candidates.into_iter().filter_map(|(index, pattern)| {
            let fit = fitter.fit(sentence, index, pattern, &earlier)?;
            let before = steps
                .iter()
                .filter_map(|it| it.definition)
                .map(|it| fitter.usage.precedes(it, index));
            Some((fit.score + IN_ORDER * before.fold(0.0, f32::max), fit.step, pattern))
        });
        let step = match fits
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|(score, ..)| *score >= BELIEVABLE)
        {
            Some((_, step, pattern)) => {
                earlier.extend(arguments(pattern, &step.text));
                step
            }
            None => {
                let is_last = std::ptr::eq(sentence, &sentences[sentences.len() - 1]);
                let step_type = sentence.step_type.unwrap_or(if is_last {
                    StepType::Outcome
                } else {
                    StepType::Action
                });
                Step { text: sentence.text.clone(), step_type, ..Step::default() }
            }
        };
        steps.push(Step { line: Some(sentence.line), ..step });
    }
    steps
}

/// The tags and the Background's steps that a new scenario of the feature gets.
fn surroundings(feature: &FeatureFile) -> (Vec<String>, Vec<Step>) {
    let document = &feature.document;
    let Some(group) = &document.feature else { return Default::default() };
    let count = group.background.as_ref().map_or(0, |it| it.steps.len());
    let steps = document.pickles().into_iter().find(|it| !it.steps.is_empty()).map(|it| it.steps);
    let steps = steps.iter().flatten().take(count).map(Step::from).collect();
    (group.heading.tags.iter().map(|tag| document[*tag].to_owned()).collect(), steps)
}

/// Passing is best, and then getting far. An expectation that fails says more than an error.
fn merit(steps: &[Step], background: usize, ran: Option<&Ran>) -> (bool, usize, bool) {
    let Some(ran) = ran else { return Default::default() };
    let passed = &steps[..ran.progress().saturating_sub(background).min(steps.len())];
    let fails_as_listed =
        ran.first_unpassed().is_some_and(|it| it.assertion || it.status == "undefined")
            && steps.get(passed.len()).is_some_and(|it| it.line.is_some());
    (ran.passed(), passed.iter().filter(|it| it.line.is_some()).count(), fails_as_listed)
}

fn snippet(step: &Step, dialect: &'static reprose_gherkin::Dialect) -> String {
    let mut feature = Feature::new(dialect, "");
    feature.add(&[], "", std::slice::from_ref(step));
    reprose_ide::snippet(&feature.text).unwrap_or_default()
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}
