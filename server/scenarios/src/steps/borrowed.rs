//! Tells of the values in a scenario that its list does not give, since a pass may hang on them.

use reprose_ide::unquoted;

use super::{
    Step, arguments,
    fit::find,
    prose::{Sentence, is_negated, values},
};
use crate::Suite;

pub(super) fn warnings(suite: &Suite, sentences: &[Sentence], steps: &[Step]) -> Vec<String> {
    let bare = |text: &str| text.replace([',', '.'], "").to_lowercase();
    let said: Vec<String> =
        sentences.iter().flat_map(|it| values(&it.text)).map(|it| bare(&it.text)).collect();
    let is_given = |value: &str| {
        value.is_empty()
            || is_negated(value)
            || said.contains(&bare(value))
            || sentences.iter().any(|it| find(&it.text, value).is_some())
    };
    let warning = |step: &Step| {
        let (line, all) = (step.line?, arguments(suite.pattern(step)?, &step.text));
        let borrowed = all.iter().map(|it| unquoted(it).trim()).find(|it| !is_given(it))?;
        Some(format!(
            "line {line} became `{}`, but the list does not say `{borrowed}`. Check that value.",
            step.text
        ))
    };
    steps.iter().filter_map(warning).collect()
}
