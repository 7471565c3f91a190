//! `Generate Espresso test`: where it is offered, and what it makes.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use reprose_report::{Action, Step, is_report, parse, parse_selection};
use reprose_reproduce::{App, Reproduction, Settings, Verdict, reproduce};
use reprose_support::{Job, Result};

use crate::{Note, notes::notes};

/// Which steps a test is made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Report,
    Selection,
}

/// `None` where there is nothing to make a test of.
pub fn test_scope(text: &str, selection: Range<usize>) -> Option<Scope> {
    let (is_report, steps) = (is_report(text), parse(text, &[]).steps);
    let is_within = |step: &Step| {
        step.span.start <= selection.start
            && selection.end <= step.span.end
            && step.span != selection
    };
    // A word that is selected inside a step is no more than a cursor.
    if !selection.is_empty() && !steps.iter().any(is_within) {
        let is_clear = |step: &Step| is_report || !step.optional && step.action != Action::Generic;
        if parse_selection(text, selection.clone(), &[]).steps.iter().any(is_clear) {
            return Some(Scope::Selection);
        }
    }
    let start = steps.iter().map(|step| step.span.start).min().unwrap_or(0);
    let end = steps.iter().map(|step| step.span.end).max().unwrap_or(text.len());
    let first_line = text[..start].rfind(['\r', '\n']).map_or(0, |ending| ending + 1);
    let last_line = text[end..].find(['\r', '\n']).map_or(text.len(), |ending| end + ending);
    (is_report && selection.start <= last_line && selection.end >= first_line)
        .then_some(Scope::Report)
}

pub struct Request {
    pub text: String,
    pub selection: Option<Range<usize>>,
    /// `None` for a document that was never saved.
    pub path: Option<PathBuf>,
    /// The workspace folder.
    pub root: PathBuf,
    /// The editor's settings, which go over those in `reprose.toml`.
    pub settings: Settings,
}

pub struct Generated {
    result: Reproduction,
    folder: PathBuf,
    pub notes: Vec<Note>,
}

pub struct NewFile {
    pub path: PathBuf,
    pub text: String,
}

pub fn generate_test(request: Request, job: &Job) -> Result<Generated> {
    let Request { text, selection, path, root, settings } = request;
    let folder = path.as_deref().and_then(Path::parent).unwrap_or(&root);
    let mut settings = settings.relative_to(&root).or(Settings::discover(folder)?);
    if !folder.starts_with(&root) {
        settings = settings.or(Settings::discover(&root)?);
    }
    let name = path.as_deref().and_then(Path::file_stem).map(|stem| stem.to_string_lossy());
    let options = settings.options(name.as_deref().unwrap_or("report"))?;
    let here = if folder.starts_with(&root) { folder } else { &root };
    let app = App::find(&settings, here, job)?;
    let mut report = match selection {
        Some(selection) => parse_selection(&text, selection, &app.labels()),
        None => parse(&text, &app.labels()),
    };
    app.retrace(&mut report, &text);
    let result = reproduce(&app, &report, &options, job)?;
    let folder = settings
        .out
        .or_else(|| app.test_folder(options.language))
        .unwrap_or_else(|| folder.to_owned());
    Ok(Generated { notes: notes(&result, &text), result, folder })
}

impl Generated {
    /// The test, then its trace, under names that are neither on the disk nor `is_open`.
    pub fn files(&self, is_open: impl Fn(&Path) -> bool) -> Vec<NewFile> {
        let mut result = self.result.clone();
        result.avoid_names(|file| {
            let path = self.folder.join(&file.name);
            path.symlink_metadata().is_ok() || is_open(&path)
        });
        let files = result.test.into_iter().chain(result.trace);
        files.map(|file| NewFile { path: self.folder.join(file.name), text: file.text }).collect()
    }

    pub fn verdict(&self) -> &'static str {
        self.result.verdict.name()
    }

    pub fn is_reproduced(&self) -> bool {
        self.result.verdict == Verdict::Reproduced
    }

    pub fn summary(&self) -> &str {
        &self.result.summary
    }

    pub fn warnings(&self) -> &[String] {
        &self.result.warnings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `$` marks the cursor, or each end of the selection.
    #[track_caller]
    fn check(marked: &str, expected: Option<Scope>) {
        let (start, last) = (marked.find('$').unwrap(), marked.rfind('$').unwrap());
        let selection = start..if last > start { last - 1 } else { start };
        assert_eq!(test_scope(&marked.replace('$', ""), selection), expected);
    }

    #[test]
    fn a_cursor_in_the_steps_means_the_whole_report() {
        check("Crash\n\n$1. Tap Edit\n2. Tap Save\n\nThanks", Some(Scope::Report));
        check("Crash\n\n1. Tap Edit\n2. Tap $Save$\n\nThanks", Some(Scope::Report));
        check("Crash\n\n1. Tap Edit\n2. Tap Save\n\nThan$ks", None);
    }

    #[test]
    fn a_selected_list_needs_no_report_around_it() {
        check("# Usage\n\n$1. Tap Edit\n2. Tap Save$", Some(Scope::Selection));
        check("# Usage\n\n1. Tap Edit\n2. Tap $Save", None);
        check("# Usage\n\n$Create a folder first.$", None);
    }

    #[test]
    fn a_stack_trace_alone_is_enough() {
        check("$java.lang.IllegalStateException\n at a.B.c(B.java:1)", Some(Scope::Report));
    }
}
