//! What an editor draws in and around the text: colours, parameter names and usage counts.

use std::path::Path;

use reprose_gherkin::{Span, Token};
use reprose_java::Kind;

use crate::{
    Definition, FeatureFile, Workspace,
    diagnostics::{counted, used_columns},
    index::is_outline,
    navigation::users,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Highlight {
    Keyword,
    Tag,
    Comment,
    /// A doc string, or a cell.
    Text,
    /// What a step passes to its definition.
    Argument,
    /// A table's first row.
    Header,
    /// This goes over all the others.
    Placeholder,
}

/// In order, each within one line, and none over another.
pub fn highlights(workspace: &Workspace, path: &Path, range: Span) -> Vec<(Span, Highlight)> {
    let Some(feature) = workspace.feature(path) else { return Vec::new() };
    let (document, mut all) = (&*feature.document, Vec::new());
    for heading in document.headings() {
        all.push((heading.keyword, Highlight::Keyword));
        all.extend(heading.tags.iter().map(|tag| (*tag, Highlight::Tag)));
    }
    for line in document
        .lines
        .iter()
        .filter(|line| matches!(line.token, Some(Token::Comment | Token::Language)))
    {
        all.push((Span::of(document[line.span].trim(), &document.source), Highlight::Comment));
    }
    for step in document.steps() {
        all.push((
            Span::of(document[step.keyword].trim_end(), &document.source),
            Highlight::Keyword,
        ));
        if let Some(text) = &step.doc_string {
            let lines = &document.lines
                [document.line_at(text.span.start)..=document.line_at(text.span.end)];
            all.extend(
                lines.iter().map(|it| {
                    (Span::of(document[it.span].trim(), &document.source), Highlight::Text)
                }),
            );
        }
    }
    for (index, row) in document.tables().flat_map(|table| table.iter().enumerate()) {
        all.extend(
            row.cells
                .iter()
                .map(|cell| (*cell, if index == 0 { Highlight::Header } else { Highlight::Text })),
        );
    }
    all.extend(
        arguments(workspace, feature, range)
            .into_iter()
            .map(|(span, ..)| (span, Highlight::Argument)),
    );
    let outlines = document.scenarios().filter(|it| is_outline(document, it));
    let placeholders = outlines.flat_map(|scenario| {
        let headers =
            || scenario.examples.iter().filter_map(|it| it.table.first()).flat_map(|it| &it.cells);
        let is_column = move |name: &Span| {
            headers().next().is_none() || headers().any(|it| document[*it] == document[*name])
        };
        used_columns(document, scenario)
            .into_iter()
            .filter(is_column)
            .map(|it| Span::new(it.start - 1, it.end + 1))
    });
    all.retain(|(span, _)| span.meets(range));
    without_overlaps(all, placeholders.filter(|it| it.meets(range)).collect())
}

/// Cuts the placeholders, which are in order, out of the rest.
fn without_overlaps(
    rest: Vec<(Span, Highlight)>,
    placeholders: Vec<Span>,
) -> Vec<(Span, Highlight)> {
    let mut all: Vec<_> = placeholders.iter().map(|it| (*it, Highlight::Placeholder)).collect();
    for (mut span, highlight) in rest {
        let first = placeholders.partition_point(|it| it.end <= span.start);
        for hole in placeholders[first..].iter().take_while(move |it| it.start < span.end) {
            all.push((Span::new(span.start, hole.start), highlight));
            span.start = hole.end;
        }
        all.push((span, highlight));
    }
    all.sort_unstable();
    let mut end = 0;
    all.retain(|(span, _)| {
        span.start < span.end && span.start >= end && {
            end = span.end;
            true
        }
    });
    all
}

/// The name of the parameter, before each argument that does not already say it.
pub fn inlay_hints(workspace: &Workspace, path: &Path, range: Span) -> Vec<(usize, String)> {
    let Some(feature) = workspace.feature(path) else { return Vec::new() };
    let hint = |(span, definition, slot): (Span, &Definition, usize)| {
        let name = definition
            .parameter_name(slot)
            .filter(|name| feature.document[span].trim_matches(['"', '<', '>']) != *name)?;
        // A regex leaves the quotes outside its group.
        let is_quoted = feature.document.source[..span.start].ends_with('"')
            && feature.document.source[span.end..].starts_with('"');
        Some((span.start - usize::from(is_quoted), format!("{name}:")))
    };
    arguments(workspace, feature, range).into_iter().filter_map(hint).collect()
}

/// Of each step in the range, by its first row that is defined.
fn arguments<'a>(
    workspace: &'a Workspace,
    feature: &FeatureFile,
    range: Span,
) -> Vec<(Span, &'a Definition, usize)> {
    let mut uses: Vec<_> = workspace
        .uses(feature)
        .filter(|it| it.step.line().meets(range) && !it.is_ambiguous && !it.definitions.is_empty())
        .collect();
    uses.dedup_by_key(|it| it.step.span);
    let mut all = Vec::new();
    for step in uses {
        let definition = &workspace.definitions()[step.definitions[0]];
        let spans = definition
            .pattern()
            .filter(|_| !definition.is_guess())
            .map(|it| step.arguments(it))
            .unwrap_or_default();
        all.extend(
            spans
                .into_iter()
                .enumerate()
                .filter_map(|(slot, span)| Some((span?, definition, slot))),
        );
    }
    all
}

/// For each step definition and parameter type of a source, how often it is used.
pub fn lenses(workspace: &Workspace, path: &Path) -> Vec<(Span, String)> {
    let lens = |(index, definition): (usize, &Definition)| {
        let count = match definition.item().kind {
            Kind::Step => workspace.use_count(index),
            Kind::ParameterType(_) => users(workspace, index).len(),
            _ => return None,
        };
        Some((definition.item().text.span, counted(count, "usage")))
    };
    workspace.definitions_in(path).filter_map(lens).collect()
}
