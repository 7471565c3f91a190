//! Turns a scenario into an outline, with its arguments as the first row of examples.

use reprose_gherkin::{Flavor, Keyword, Span};

use super::Fix;
use crate::{
    FeatureFile, Workspace,
    index::is_outline,
    wording::{literal_values, unquoted},
};

pub(super) fn fix(workspace: &Workspace, feature: &FeatureFile, offset: usize) -> Option<Fix> {
    let (document, file) = (&*feature.document, &feature.file);
    let mut scenarios = document.groups().flat_map(|group| &group.scenarios);
    let scenario = scenarios
        .find(|it| it.heading.span.meets(file.line_at(offset)))
        .filter(|it| !is_outline(document, it))?;
    let (mut columns, mut edits) = (Vec::<(String, String, &str)>::new(), Vec::new());
    for step in workspace.uses(feature).filter(|it| std::ptr::eq(it.scenario, scenario)) {
        let definition = step.definitions.first().map(|it| &workspace.definitions()[*it]);
        let arguments = match definition.and_then(|it| it.pattern()) {
            Some(pattern) => step.arguments(pattern),
            None => literal_values(&document[step.step.text])
                .into_iter()
                .map(|it| Some(it.shifted(step.step.text.start)))
                .collect(),
        };
        let mut end = 0;
        for (slot, span) in arguments.into_iter().enumerate() {
            // A cell would lose the spaces at a value's ends.
            let Some(value) = span.map(|it| unquoted(&document[it])).filter(|it| *it == it.trim())
            else {
                continue;
            };
            let span = Span::of(value, &document.source);
            let wanted = definition.and_then(|it| it.parameter_name(slot)).unwrap_or("value");
            if span.start < std::mem::replace(&mut end, span.end) {
                continue;
            }
            let same = columns
                .iter()
                .position(|(_, base, old)| base == wanted && *old == value)
                .unwrap_or_else(|| {
                    let is_taken = |name: &String| {
                        columns.iter().any(|it| it.0 == *name)
                            || document[scenario.heading.span].contains(&format!("<{name}>"))
                    };
                    let name = [wanted.to_owned()]
                        .into_iter()
                        .chain((2..).map(|it| format!("{wanted}{it}")))
                        .find(|it| !is_taken(it));
                    columns.push((name.unwrap_or_default(), wanted.into(), value));
                    columns.len() - 1
                });
            edits.push(file.edit(span, format!("<{}>", columns[same].0)));
        }
    }
    let first = scenario.steps.first().filter(|_| !columns.is_empty())?;
    let cells = columns
        .iter()
        .map(|(name, _, value)| [name.clone(), value.replace('\\', r"\\").replace('|', r"\|")]);
    let rows = reprose_gherkin::table_rows(&cells.collect::<Vec<_>>());
    let (margin, keyword) =
        (file.margin_at(first.keyword.start), document.dialect.usual(Keyword::Examples));
    let level = margin
        .strip_prefix(file.margin_at(scenario.heading.keyword.start))
        .filter(|it| !it.is_empty())
        .unwrap_or("  ");
    let examples = match document.flavor {
        Flavor::Plain => format!(
            "\n\n{margin}{keyword}:\n{margin}{level}{}\n{margin}{level}{}",
            rows[0], rows[1]
        ),
        Flavor::Markdown => format!(
            "\n\n### {keyword}:\n\n  {}\n  |{}\n  {}",
            rows[0],
            " --- |".repeat(columns.len()),
            rows[1]
        ),
    };
    edits.insert(0, file.edit(scenario.heading.keyword, document.dialect.usual(Keyword::Outline)));
    let end = file.line_at(scenario.heading.span.end).end;
    match edits.last_mut().filter(|last| last.at.span.end == end) {
        Some(last) => last.text += &file.with_line_ends(&examples),
        None => edits.push(file.edit(Span::at(end), file.with_line_ends(&examples))),
    }
    Some(Fix::new("Convert to scenario outline".into(), None, edits))
}
