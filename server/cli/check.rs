use std::{
    collections::BTreeMap,
    env,
    path::{Path, PathBuf},
};

use clap::ValueEnum;
use reprose_ide::{
    Config, File, Finding, Index, Repositories, Severity, Workspace, diagnose, feature_files,
    project_root,
};
use reprose_support::{Result, read_text};
use serde::Serialize;
use serde_json::json;

use crate::{
    Status,
    output::{Output, printable},
    paths::Given,
    sarif,
};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Sarif,
}

/// Lines and columns count from 1, and columns count characters.
#[derive(Serialize)]
pub struct Diagnostic {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
    pub severity: &'static str,
    pub code: &'static str,
    pub message: String,
}

#[derive(Default, Serialize)]
struct Report {
    diagnostics: Vec<Diagnostic>,
    features: usize,
    steps: usize,
    definitions: usize,
}

pub fn run(paths: &[PathBuf], format: Format, output: &Output) -> Result<Status> {
    let here = env::current_dir().unwrap_or_default();
    let mut projects = BTreeMap::<PathBuf, Vec<Given>>::new();
    for given in Given::all(paths, Index::takes, "a feature, or a Java or Kotlin source")? {
        let root = project_root(&given.absolute, &here);
        let root = projects.keys().find(|outer| root.starts_with(outer)).cloned().unwrap_or(root);
        projects.entry(root).or_default().push(given);
    }
    let mut report = Report::default();
    for (root, given) in projects {
        report.add(&*open(root, &given)?, &given);
    }
    if report.features == 0 && report.definitions == 0 {
        output.warning("no feature or step definition was found. Give the project's folder.");
    }
    let count = |severity| report.diagnostics.iter().filter(|it| it.severity == severity).count();
    let (errors, warnings) = (count("error"), count("warning"));
    let lines = match format {
        Format::Sarif => vec![sarif::log(&report.diagnostics).to_string()],
        Format::Json => vec![json!(report).to_string()],
        Format::Text => {
            let Report { diagnostics, features, steps, definitions } = &report;
            let line = |it: &Diagnostic| {
                format!(
                    "{}:{}:{}: {}: {} [{}]",
                    it.file, it.line, it.column, it.severity, it.message, it.code
                )
            };
            let summary = format!(
                "features: {features}, steps: {steps}, definitions: {definitions}; errors: {errors}, warnings: {warnings}"
            );
            diagnostics
                .iter()
                .map(|it| printable(&line(it)).replace('\n', " "))
                .chain([summary])
                .collect()
        }
    };
    output.result(json!(report), &lines);
    Ok(Status::done_if(errors + warnings == 0))
}

fn open(root: PathBuf, given: &[Given]) -> Result<std::sync::Arc<Workspace>> {
    let (config, roots) = (Config::discover(&given[0].absolute)?, vec![root]);
    let repositories = Repositories::discover(&roots);
    let mut index = Index::open(roots, config, repositories);
    let known = index.snapshot();
    // What is asked for by name counts, even in a folder that is passed over, such as `target`.
    for Given { absolute, .. } in given.iter().filter(|it| {
        !known.config().exclude.iter().any(|excluded| it.absolute.starts_with(excluded))
    }) {
        if known.paths().iter().all(|path| !path.starts_with(absolute)) {
            let files = if absolute.is_dir() {
                feature_files(absolute, &known.config().exclude)
            } else {
                vec![absolute.clone()]
            };
            for file in files {
                index.set_buffer(&file, Some(read_text(&file)?.into()));
            }
        }
    }
    Ok(index.snapshot())
}

impl Report {
    fn add(&mut self, workspace: &Workspace, given: &[Given]) {
        let shown = |path: &Path| given.iter().find_map(|it| it.show(path));
        let paths: Vec<_> =
            workspace.paths().into_iter().filter_map(|path| Some((path, shown(path)?))).collect();
        let findings =
            || paths.iter().map(|(path, _)| diagnose(workspace, path)).collect::<Vec<_>>();
        let first = findings();
        let all = if workspace.load_models_if_needed() { findings() } else { first };
        for ((path, shown), findings) in paths.iter().zip(all) {
            let file = workspace.file(path).map(|it| &**it);
            self.diagnostics
                .extend(findings.into_iter().map(|it| Diagnostic::new(shown, file, it)));
            if let Some(feature) = workspace.feature(path) {
                self.features += 1;
                self.steps += feature.document.steps().count();
            }
        }
        self.definitions += workspace.step_definition_count(&|path| shown(path).is_some());
    }
}

impl Diagnostic {
    fn new(shown: &str, file: Option<&File>, Finding { note, .. }: Finding) -> Self {
        let place = |offset: usize| match file.map(|file| (file.before(offset), file.text.len())) {
            // Cucumber reports an early end of the file on the line after its last.
            Some(((line, before), length))
                if note.code == "syntax" && note.span.start == length && !before.is_empty() =>
            {
                (line + 2, 1)
            }
            Some(((line, before), _)) => (line + 1, before.chars().count() + 1),
            None => (1, 1),
        };
        let ((line, column), (end_line, end_column)) =
            (place(note.span.start), place(note.span.end));
        let severity = match note.severity {
            Severity::Hint => "hint",
            Severity::Information => "information",
            Severity::Warning => "warning",
            Severity::Error => "error",
        };
        Self {
            file: shown.into(),
            line,
            column,
            end_line,
            end_column,
            severity,
            code: note.code,
            message: note.message,
        }
    }
}
