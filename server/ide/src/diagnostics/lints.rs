//! Features that Cucumber runs, but not as their author meant.

use reprose_gherkin::{Document, Heading, Keyword, Scenario, Span, placeholders};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Findings, rules::*};
use crate::{FeatureFile, Workspace, index::is_outline};

pub(super) fn check(workspace: &Workspace, feature: &FeatureFile, findings: &mut Findings) {
    let document = &*feature.document;
    for group in document.groups() {
        scenarios_in_description(document, &group.heading, findings);
        duplicate_names(feature, group.scenarios.iter().map(|it| &it.heading), findings);
        duplicate_names(feature, group.rules.iter().map(|it| &it.heading), findings);
        for background in group.background.iter().filter(|it| it.steps.is_empty()) {
            findings.add(
                &EMPTY_BACKGROUND,
                background.heading.title(),
                "This background has no steps. Add some, or remove it".into(),
            );
        }
    }
    for scenario in document.scenarios() {
        steps_in_description(workspace, feature, scenario, findings);
        if is_outline(document, scenario) {
            columns(document, scenario, findings);
            missing_columns(document, scenario, findings);
        }
    }
}

fn duplicate_names<'a>(
    feature: &FeatureFile,
    headings: impl Iterator<Item = &'a Heading>,
    findings: &mut Findings,
) {
    let (document, mut firsts) = (&*feature.document, FxHashMap::default());
    for name in headings.map(|heading| heading.name).filter(|name| !name.is_empty()) {
        let first = *firsts.entry(&document[name]).or_insert(name);
        if first != name {
            let message = format!(
                "Line {} has this name too, so reports cannot tell them apart",
                document.line_at(first.start) + 1
            );
            findings.add_related(
                &DUPLICATE_NAME,
                name,
                message,
                vec![(feature.file.at(first), "The first".into())],
            );
        }
    }
}

/// The placeholders of an outline: in its name, its steps, and their tables and doc strings.
pub(crate) fn used_columns(document: &Document, scenario: &Scenario) -> Vec<Span> {
    let texts =
        [scenario.heading.name].into_iter().chain(scenario.steps.iter().map(|step| step.span));
    texts
        .flat_map(|text| {
            placeholders(&document[text])
                .map(move |it| Span::new(it.start + 1, it.end - 1).shifted(text.start))
        })
        .collect()
}

fn columns(document: &Document, scenario: &Scenario, findings: &mut Findings) {
    for examples in &scenario.examples {
        if examples.table.len() < 2 {
            findings.add(
                &EMPTY_EXAMPLES,
                examples.heading.title(),
                "These examples have no row under a header, so nothing runs".into(),
            );
        }
        let mut names = FxHashSet::default();
        for &cell in examples.table.first().into_iter().flat_map(|header| &header.cells) {
            let name = document.cell(cell);
            // A value may use a later column, so the rows count too.
            if !name.is_empty() && !document[scenario.heading.span].contains(&format!("<{name}>")) {
                findings.add(&UNUSED_COLUMN, cell, format!("No step uses the column `{name}`. Write `<{name}>` in one, or remove the column"));
            } else if !name.is_empty() && !names.insert(name.clone()) {
                findings.add(
                    &DUPLICATE_COLUMN,
                    cell,
                    format!("An earlier column is also called `{name}`, so this one is never used"),
                );
            }
        }
    }
}

/// Doc strings and the inside of cells are left out, because XML looks like placeholders.
fn missing_columns(document: &Document, scenario: &Scenario, findings: &mut Findings) {
    let headers: Vec<_> =
        scenario.examples.iter().filter_map(|examples| examples.table.first()).collect();
    let cells =
        scenario.steps.iter().flat_map(|step| &step.table).flat_map(|row| &row.cells).copied();
    let whole_cells = cells.filter(|cell| {
        placeholders(&document[*cell]).next().is_some_and(|it| it.shifted(cell.start) == *cell)
    });
    let in_steps = scenario
        .steps
        .iter()
        .flat_map(|step| placeholders(&document[step.text]).map(|it| it.shifted(step.text.start)));
    for placeholder in in_steps.chain(whole_cells) {
        let name = &document.source[placeholder.start + 1..placeholder.end - 1];
        if name.is_empty() || name.starts_with(['/', ' ', '=']) || name.ends_with([' ', '/']) {
            continue;
        }
        let message = match headers
            .iter()
            .find(|header| header.cells.iter().all(|cell| document.cell(*cell) != name))
        {
            Some(header) => format!(
                "The examples on line {} have no column `{name}`",
                document.line_at(header.span.start) + 1
            ),
            None if scenario.examples.is_empty() => {
                format!("This outline has no examples to fill `<{name}>`")
            }
            None => continue,
        };
        findings.add(&MISSING_COLUMN, placeholder, message);
    }
}

/// Before the first scenario any line is a description, and so is a misspelt heading with its steps.
fn scenarios_in_description(document: &Document, heading: &Heading, findings: &mut Findings) {
    let lines: Vec<&str> = heading
        .description
        .iter()
        .map(|it| document[*it].trim())
        .filter(|it| !it.is_empty())
        .collect();
    for pair in lines.windows(2).filter(|pair| document.dialect.step_keyword(pair[1]).is_some()) {
        let kinds = [Keyword::Outline, Keyword::Scenario, Keyword::Background];
        let mut keywords = kinds.into_iter().flat_map(|it| document.dialect.keywords(it));
        if let Some(keyword) =
            keywords.find(|it| pair[0].to_lowercase().starts_with(&it.to_lowercase()))
        {
            let message = format!(
                "This line and its steps are read as a description, and do not run. Start it with `{keyword}:`"
            );
            findings.add(&STEP_IN_DESCRIPTION, Span::of(pair[0], &document.source), message);
        }
    }
}

/// Before a scenario's first step any line is a description, and so never runs.
fn steps_in_description(
    workspace: &Workspace,
    feature: &FeatureFile,
    scenario: &Scenario,
    findings: &mut Findings,
) {
    let document = &*feature.document;
    for line in scenario.heading.description.iter().map(|line| document[*line].trim()) {
        let Some((word, text)) = line.split_once(char::is_whitespace) else { continue };
        let text = text.replace(char::is_whitespace, " ");
        let mut keywords = Keyword::STEPS
            .into_iter()
            .flat_map(|it| document.dialect.keywords(it))
            .map(|it| it.trim());
        let near = keywords.find(|it| {
            it.len() > 1 && strsim::osa_distance(&it.to_lowercase(), &word.to_lowercase()) <= 1
        });
        if let Some(keyword) = near
            && workspace
                .visible_from(&feature.file.path)
                .any(|(_, it)| it.pattern().is_some_and(|it| it.matches(text.trim())))
        {
            let message = format!(
                "This line is read as a description, and does not run. Start it with `{keyword}` and a plain space"
            );
            findings.add(&STEP_IN_DESCRIPTION, Span::of(word, &document.source), message);
        }
    }
}
