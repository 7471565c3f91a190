//! From a list of steps in prose to a scenario of the project's own steps, which has been run.

mod android;
mod borrowed;
mod bridge;
mod fit;
mod gherkin;
mod prose;
mod reading;
mod trying;
mod usage;

use std::path::{Path, PathBuf};

pub(crate) use android::CUCUMBER;
use android::{OnDevice, Tried};
pub(crate) use fit::arguments;
pub(crate) use gherkin::{Feature, Step, scenario_text};
use reprose_ide::FeatureFile;
use reprose_matching::Matcher;
use reprose_support::{Cache, Error, Job, Result, capitalised};
use serde::Serialize;
use trying::Trying;
use usage::Usage;

use crate::{
    Failure, Status, Suite,
    build::Built,
    probe::{Probe, Session},
};

const MOST_SENTENCES: usize = 200;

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
    /// In an Android project, the same as a class that compiles.
    pub glue: Option<String>,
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

impl Scenario {
    /// The code for its new steps, as comments of a feature.
    pub fn commented_glue(&self) -> String {
        let code = self.glue.clone().unwrap_or_else(|| self.snippets.join("\n"));
        code.lines().map(|line| format!("# {line}").trim_end().to_owned() + "\n").collect()
    }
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
    let is_android = android::source_set(&home.file.path).is_some();
    let probe = || Probe::new(suite, Built::of(&host.module, &suite.options, job)?, &host, job);
    let probe = (!is_android).then(probe).transpose()?;
    let (matcher, warning) = Matcher::load(&Cache::locate()?, job);
    job.progress("matching the steps");
    let usage = Usage::new(
        &suite.workspace,
        suite.features().filter(|it| suite.host(&it.file.path) == host),
    );
    let reading = reading::read(&sentences, suite, home, &matcher, &usage);
    let (tags, background) = given.map(|it| surroundings(suite, it)).unwrap_or_default();
    let trying = Trying { suite, usage: &usage, dialect, tags, background };
    let (variant, ran) = match probe {
        Some(probe) => {
            job.progress("running the scenario");
            trying.best(&mut Session::new(probe), reading)?
        }
        None => (
            trying
                .variants(reading.steps)
                .into_iter()
                .rev()
                .max_by_key(|it| it.is_complete)
                .unwrap_or_default(),
            None,
        ),
    };
    let (steps, ran) = (&variant.steps, ran.as_ref());

    let failure = ran.and_then(|ran| {
        let line =
            ran.progress().checked_sub(trying.background.len()).and_then(|at| steps.get(at)?.line);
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
    let new = steps.iter().filter(|it| it.definition.is_none());
    let snippets: Vec<String> = new.map(|it| snippet(it, dialect)).collect();
    let status = if snippets.is_empty() { Status::of(ran) } else { Status::Undefined };
    let (mut tried, mut warnings) =
        (Tried { snippets, glue: None, status, failure }, Vec::from_iter(warning));
    warnings.extend(borrowed::warnings(suite, &sentences, steps));
    if is_android {
        let (tags, steps) = (
            &[&trying.tags[..], &variant.tags].concat(),
            &[&trying.background[..], steps].concat(),
        );
        match (OnDevice { suite, home: &home.file.path, dialect, tags, steps })
            .fill_and_run(&mut tried, job)
        {
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(cause) => warnings.push(format!(
                "the scenario was not run, so run it with Gradle. The cause: {cause}"
            )),
            Ok(()) => {}
        }
    }
    let mut feature = Feature::new(dialect, &title.replace(char::is_control, " "));
    feature.add(&variant.tags, &title, steps);
    Ok(Scenario {
        feature: feature.text,
        folder: home.file.path.with_file_name(""),
        gherkin: scenario_text(dialect, &variant.tags, &title, steps),
        steps: steps.iter().map(written).collect(),
        status: tried.status,
        snippets: tried.snippets,
        glue: tried.glue,
        warnings,
        failure: tried.failure,
    })
}

/// The tags and the Background's steps that a new scenario of the feature gets.
fn surroundings(suite: &Suite, feature: &FeatureFile) -> (Vec<String>, Vec<Step>) {
    let document = &feature.document;
    let Some(group) = &document.feature else { return Default::default() };
    let count = group.background.as_ref().map_or(0, |it| it.steps.len());
    let steps = document.pickles().into_iter().find(|it| !it.steps.is_empty());
    let steps = steps.iter().flat_map(|it| suite.steps(feature, it)).take(count).collect();
    (group.heading.tags.iter().map(|tag| document[*tag].to_owned()).collect(), steps)
}

fn snippet(step: &Step, dialect: &'static reprose_gherkin::Dialect) -> String {
    let mut feature = Feature::new(dialect, "");
    feature.add(&[], "", std::slice::from_ref(step));
    reprose_ide::snippet(&feature.text).unwrap_or_default()
}
