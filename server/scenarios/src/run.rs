//! Runs scenarios, and says where each failed.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use reprose_gherkin::Pickle;
use reprose_ide::FeatureFile;
use reprose_support::{Error, Job, Result};
use serde::Serialize;
use walkdir::WalkDir;

use crate::{
    Suite,
    build::Built,
    probe::{Orders, Place, Probe, Ran, RanStep, Session},
    suite::Host,
};

/// A feature or a folder of them. A line chooses the scenario, row, rule or examples that it lies in.
#[derive(Debug, Clone)]
pub struct Selection {
    pub path: PathBuf,
    pub lines: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Passed,
    Failed,
    Undefined,
    NotRun,
}

#[derive(Debug, Clone, Serialize)]
pub struct ScenarioResult {
    pub file: PathBuf,
    pub line: usize,
    pub name: String,
    pub status: Status,
    pub milliseconds: u64,
    pub failure: Option<Failure>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Failure {
    /// Of the step, or of the scenario if a hook failed.
    pub line: usize,
    pub message: String,
    /// The innermost frame in the project's own sources.
    pub source: Option<(PathBuf, usize)>,
}

/// The scenarios that one start of Cucumber runs.
pub(crate) struct Batch<'a> {
    pub probe: Probe<'a>,
    pub scenarios: Vec<(&'a FeatureFile, Pickle)>,
}

/// With no selection, all that the project's own runners and tags take.
pub fn run(suite: &Suite, selection: &[Selection], job: &Job) -> Result<Vec<ScenarioResult>> {
    let mut results = Vec::new();
    for batch in batches(suite, selection, job)? {
        job.progress(&format!("running {} scenarios", batch.scenarios.len()));
        let ran = Session::new(batch.probe.clone()).run(&batch.places(), &Orders::default())?;
        results.extend(batch.results(&ran));
    }
    Ok(results)
}

/// Why a run may show less than the user expects of it.
pub fn shortfall(statuses: impl IntoIterator<Item = Status>) -> Option<String> {
    let statuses: Vec<Status> = statuses.into_iter().collect();
    let bad = statuses.iter().filter(|it| matches!(it, Status::Failed | Status::Undefined)).count();
    if statuses.is_empty() {
        Some(
            "the tags, or the project's runners, leave out every scenario. Give other --tags."
                .into(),
        )
    } else {
        (bad > 0).then(|| {
            format!(
                "{bad} of {} scenarios do not pass, so more code may be uncovered. `reprose run` says why.",
                statuses.len()
            )
        })
    }
}

pub(crate) fn batches<'a>(
    suite: &'a Suite,
    selection: &[Selection],
    job: &'a Job,
) -> Result<Vec<Batch<'a>>> {
    let located = selection
        .iter()
        .map(|it| Ok(Selection { path: suite.locate(&it.path)?, lines: it.lines.clone() }));
    let selection = located.collect::<Result<Vec<_>>>()?;
    let mut by_host = BTreeMap::<Host, Vec<(&FeatureFile, Pickle, bool)>>::new();
    for feature in suite.features() {
        let naming: Vec<_> =
            selection.iter().filter(|it| feature.file.path.starts_with(&it.path)).collect();
        if naming.is_empty() && !selection.is_empty() {
            continue;
        }
        if let Some(error) = feature.document.errors.first() {
            return Err(Error::BadInput(format!(
                "{}:{} is no Gherkin. `reprose check` says why.",
                feature.file.path.display(),
                line_of(feature, error.span.start)
            )));
        }
        let is_whole = naming.is_empty() || naming.iter().any(|it| it.lines.is_empty());
        let host = suite.host(&feature.file.path);
        for pickle in feature.document.pickles() {
            let is_named =
                naming.iter().flat_map(|it| &it.lines).any(|line| chooses(feature, *line, &pickle));
            if is_whole || is_named {
                by_host.entry(host.clone()).or_default().push((feature, pickle, is_named));
            }
        }
    }
    if by_host.is_empty() {
        return Err(Error::BadInput(
            "no scenario lies there. Give a feature, a folder of them, or FILE:LINE.".into(),
        ));
    }
    let mut built = BTreeMap::<PathBuf, Built>::new();
    let mut batches = Vec::new();
    for (host, mut scenarios) in by_host {
        let is_selected = suite.selector(&host.module);
        scenarios.retain(|(feature, ..)| !selection.is_empty() || is_selected(&feature.file.path));
        if scenarios.is_empty() {
            continue;
        }
        if !built.contains_key(&host.module) {
            built.insert(host.module.clone(), Built::of(&host.module, &suite.options, job)?);
        }
        let probe = Probe::new(suite, built[&host.module].clone(), &host, job)?;
        let tags = suite.tag_filter(&probe)?;
        scenarios.retain(|(_, pickle, is_named)| {
            *is_named && suite.options.tags.is_none() || tags.matches(&pickle.tags)
        });
        batches.push(Batch {
            probe,
            scenarios: scenarios
                .into_iter()
                .map(|(feature, pickle, _)| (feature, pickle))
                .collect(),
        });
    }
    Ok(batches)
}

/// Whether the pickle lies in the innermost row or heading that holds the line.
fn chooses(feature: &FeatureFile, line: usize, pickle: &Pickle) -> bool {
    let document = &feature.document;
    let rows = document.scenarios().flat_map(|it| it.rows()).map(|(_, _, row)| row.span);
    let backgrounds: Vec<_> =
        document.groups().filter_map(|it| Some(it.background.as_ref()?.heading.span)).collect();
    let spans =
        rows.chain(document.headings().map(|it| it.span)).filter(|it| !backgrounds.contains(it));
    let holding =
        spans.filter(|it| (line_of(feature, it.start)..=line_of(feature, it.end)).contains(&line));
    holding.min_by_key(|it| it.end - it.start).is_some_and(|it| it.covers(pickle.span))
}

pub(crate) fn line_of(feature: &FeatureFile, offset: usize) -> usize {
    feature.file.before(offset).0 + 1
}

impl Batch<'_> {
    pub fn places(&self) -> Vec<Place> {
        self.scenarios
            .iter()
            .map(|(feature, it)| (feature.file.path.clone(), line_of(feature, it.span.start)))
            .collect()
    }

    pub fn results(&self, ran: &HashMap<Place, Ran>) -> Vec<ScenarioResult> {
        let result = |((feature, pickle), place): (&(&FeatureFile, Pickle), Place)| {
            let ran = ran.get(&place);
            let failure = ran.and_then(|ran| {
                let step = ran.first_unpassed().filter(|it| it.status != "skipped")?;
                let own = pickle.steps.get(ran.progress()).filter(|_| !step.hook);
                let line = line_of(feature, own.map_or(pickle.span, |it| it.span).start);
                Some(Failure::of(step, line, &self.probe.built.module))
            });
            ScenarioResult {
                file: place.0,
                line: place.1,
                name: pickle.name.clone(),
                status: Status::of(ran),
                milliseconds: ran.map_or(0, |it| it.milliseconds),
                failure,
            }
        };
        self.scenarios.iter().zip(self.places()).map(result).collect()
    }
}

impl Status {
    pub(crate) fn of(ran: Option<&Ran>) -> Self {
        match ran.map(|it| it.first_unpassed().map_or("passed", |step| &step.status)) {
            Some("passed") => Self::Passed,
            Some("undefined") => Self::Undefined,
            None | Some("skipped") => Self::NotRun,
            Some(_) => Self::Failed,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Undefined => "undefined",
            Self::NotRun => "not run",
        }
    }
}

impl Failure {
    pub(crate) fn of(step: &RanStep, line: usize, module: &Path) -> Self {
        let roots = source_roots(module);
        let source = step.frames.iter().find_map(|frame| {
            let [class, file, line] = frame.split(':').collect::<Vec<_>>()[..] else { return None };
            Some((source_file(&roots, class, file)?, line.parse().ok()?))
        });
        Self {
            line,
            message: step.error.clone().unwrap_or(format!("The step is {}.", step.status)),
            source,
        }
    }
}

/// Such as `src/main/java`.
pub(crate) fn source_roots(module: &Path) -> Vec<PathBuf> {
    let roots = WalkDir::new(module.join("src")).max_depth(2).into_iter().flatten();
    roots.filter(|it| it.file_type().is_dir()).map(|it| it.into_path()).collect()
}

pub(crate) fn source_file(roots: &[PathBuf], class: &str, file: &str) -> Option<PathBuf> {
    let package = class.rsplit_once('.').map_or("", |(package, _)| package).replace('.', "/");
    roots.iter().map(|root| root.join(&package).join(file)).find(|it| it.is_file())
}
