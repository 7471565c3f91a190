//! The keywords that may stand on a line, the likeliest first.

use reprose_gherkin::{Flavor, Keyword::*, StepType};

use super::{Completion, CompletionKind, Cursor};

pub(super) fn complete(cursor: &Cursor) -> Vec<Completion> {
    let document = &*cursor.feature.document;
    let start = cursor.feature.file.line_at(cursor.offset).start;
    let last =
        document.headings().filter(|it| it.keyword.start < start).max_by_key(|it| it.keyword.start);
    let scenario = document
        .scenarios()
        .find(|it| last.is_some_and(|last| it.heading.span.covers(last.keyword)));
    let mut keywords = match (last, scenario) {
        (None, _) => vec![Feature],
        (_, None) => vec![Scenario, Background],
        (_, Some(scenario))
            if scenario.examples.first().is_some_and(|it| it.heading.keyword.start < start) =>
        {
            vec![Scenario, Examples]
        }
        (_, Some(scenario)) => {
            let mut before =
                scenario.steps.iter().filter(|it| it.span.start < start).map(|it| it.step_type);
            let steps = match before.rfind(|it| *it != StepType::Conjunction) {
                None => [Given, When, Then, And, But],
                Some(StepType::Context) => [When, And, Then, But, Given],
                Some(StepType::Action) => [Then, And, But, When, Given],
                Some(_) => [And, But, When, Then, Given],
            };
            let is_background = document
                .groups()
                .any(|it| it.background.as_ref().is_some_and(|it| std::ptr::eq(it, scenario)));
            steps
                .into_iter()
                .chain([Scenario])
                .chain((!is_background).then_some(Examples))
                .collect()
        }
    };
    keywords.extend(last.into_iter().flat_map(|_| [Outline, Rule]));
    let typed = match document.flavor {
        Flavor::Plain => cursor.typed,
        Flavor::Markdown if cursor.typed.starts_with(['#', '*', '-', '+']) => {
            cursor.typed.trim_start_matches(['#', '*', '-', '+', ' '])
        }
        Flavor::Markdown => return Vec::new(),
    };
    let usual = keywords.iter().map(|it| (*it, document.dialect.usual(*it)));
    let others = keywords
        .iter()
        .flat_map(|kind| document.dialect.keywords(*kind).iter().map(|it| (*kind, *it)));
    let mut all: Vec<Completion> = Vec::new();
    for (kind, word) in usual
        .chain(others)
        .filter(|(_, it)| *it != "* " && it.to_lowercase().starts_with(&typed.to_lowercase()))
    {
        let text = if reprose_gherkin::Keyword::STEPS.contains(&kind) {
            word.into()
        } else {
            format!("{word}: ")
        };
        let mut completion =
            Completion::plain(text, CompletionKind::Keyword, "", cursor.back(typed.len()));
        let level = cursor.workspace.config().indentation();
        completion.snippet = (kind == Examples)
            .then(|| format!("{word}:\n{level}| ${{1:name}} |\n{level}| ${{2:value}} |"));
        if all.iter().all(|it| it.label != completion.label) {
            all.push(completion);
        }
    }
    all
}
