//! What the cursor is on.

use std::path::Path;

use reprose_gherkin::{Scenario, Span};
use reprose_java::{Kind, Rules};

use crate::{
    Definition, FeatureFile, StepUse, Workspace, diagnostics::used_columns, index::is_outline,
};

/// A step with all its rows; or a row of examples with the steps that it fills.
pub(crate) fn uses_at<'a>(
    workspace: &Workspace,
    feature: &'a FeatureFile,
    offset: usize,
) -> Vec<StepUse<'a>> {
    let line = feature.file.line_at(offset);
    let is_here = |it: &StepUse| {
        line.covers(it.step.keyword) || it.row.is_some_and(|(_, row)| line.covers(row.span))
    };
    workspace.uses(feature).filter(is_here).collect()
}

/// Those of the step or the row at the cursor, or the one whose annotation or signature is there.
pub(crate) fn definitions_at(workspace: &Workspace, path: &Path, offset: usize) -> Vec<usize> {
    if let Some(feature) = workspace.feature(path) {
        let mut all: Vec<usize> = uses_at(workspace, feature, offset)
            .iter()
            .flat_map(|it| it.definitions)
            .copied()
            .collect();
        all.sort_unstable();
        all.dedup();
        return all;
    }
    let on_line = |it: &Definition| it.owner.file.line_at(offset).meets(it.item().text.span);
    let in_head = |it: &Definition| {
        let item = it.item();
        let code = &it.owner.file.text[item.text.span.end.min(item.span.end)..item.span.end];
        let end = item.text.span.end + code.find(['{', '=']).unwrap_or(code.len());
        Span::new(item.span.start, end).touches(offset)
    };
    let tests: [&dyn Fn(&Definition) -> bool; 3] =
        [&|it| it.item().text.span.touches(offset), &|it| on_line(it) && in_head(it), &in_head];
    let mut found = tests.iter().map(|test| {
        workspace
            .definitions_in(path)
            .filter(|(_, it)| test(it))
            .map(|(index, _)| index)
            .collect::<Vec<_>>()
    });
    found.find(|all| !all.is_empty()).unwrap_or_default()
}

pub(crate) fn tag_at(feature: &FeatureFile, offset: usize) -> Option<Span> {
    feature
        .document
        .headings()
        .flat_map(|heading| &heading.tags)
        .copied()
        .find(|tag| tag.touches(offset))
}

pub(crate) fn scenario_at(feature: &FeatureFile, offset: usize) -> Option<&Scenario> {
    feature.document.scenarios().take_while(|it| it.heading.span.start <= offset).last()
}

/// A column of an outline.
pub(crate) struct Column<'a> {
    pub scenario: &'a Scenario,
    /// The name under the cursor.
    pub name: Span,
    pub headers: Vec<Span>,
    /// Without their brackets.
    pub placeholders: Vec<Span>,
}

pub(crate) fn column_at(feature: &FeatureFile, offset: usize) -> Option<Column<'_>> {
    let document = &*feature.document;
    let scenario = scenario_at(feature, offset).filter(|it| is_outline(document, it))?;
    let mut placeholders = used_columns(document, scenario);
    let mut headers: Vec<Span> = scenario
        .examples
        .iter()
        .filter_map(|it| it.table.first())
        .flat_map(|it| it.cells.clone())
        .collect();
    let name = *placeholders.iter().chain(&headers).find(|it| it.touches(offset))?;
    for all in [&mut placeholders, &mut headers] {
        all.retain(|it| document[*it] == document[name]);
    }
    (!headers.is_empty()).then_some(Column { scenario, name, headers, placeholders })
}

/// The parameter types for the `{name}` under the cursor in a pattern.
pub(crate) fn types_at<'a>(
    workspace: &'a Workspace,
    path: &Path,
    offset: usize,
) -> Vec<&'a Definition> {
    let mut steps =
        workspace.definitions_in(path).map(|(_, it)| it).filter(|it| it.item().kind == Kind::Step);
    let Some(definition) = steps.find(|it| it.item().text.span.touches(offset)) else {
        return Vec::new();
    };
    let text = &definition.owner.file.text;
    let mut names = Rules::type_names(&text[definition.item().text.span]).into_iter();
    let name = names.find(|name| Span::of(name, text).touches(offset));
    name.map(|name| workspace.registry.types_named(name, definition).collect()).unwrap_or_default()
}
