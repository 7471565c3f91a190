//! The preconditions that a list may have left out, taken from the scenarios most like it.

use std::collections::HashMap;

use reprose_gherkin::StepType;
use reprose_ide::Workspace;

use super::{
    Step,
    fit::{arguments, unquoted},
    usage::Usage,
};

const MOST_DONORS: usize = 5;
const MOST_VARIANTS: usize = 80;
/// An action changes what the list says, so it is taken only where it always comes first.
const NEARLY_ALWAYS: f32 = 0.95;

/// The listed steps as they are, and then with more and more steps before and between them.
pub(super) fn variants(
    listed: &[Step],
    background: &[Step],
    usage: &Usage,
    workspace: &Workspace,
) -> Vec<Vec<Step>> {
    let definitions: Vec<usize> = listed.iter().filter_map(|it| it.definition).collect();
    let mut variants = vec![listed.to_vec()];
    let mut shapes = Vec::new();
    for donor in usage.nearest_paths(&definitions) {
        let shape: Vec<_> = donor.iter().map(|it| it.definition).collect();
        if shapes.len() >= MOST_DONORS || shapes.contains(&shape) {
            continue;
        }
        shapes.push(shape);
        let mut gaps = gaps(listed, donor, workspace);
        gaps.retain(|(_, step)| {
            let always_first = |own: usize| {
                definitions.iter().any(|later| usage.precedes(own, *later) >= NEARLY_ALWAYS)
            };
            let is_known = |it: &Step| it.text == step.text && it.table == step.table;
            !background.iter().chain(listed).any(is_known)
                && (step.step_type == StepType::Context
                    || step.step_type != StepType::Outcome
                        && step.definition.is_some_and(always_first))
        });
        let count = gaps.len();
        let subsets = (0..count).flat_map(|index| {
            [vec![index], (0..=index).collect(), (0..count).filter(|it| *it != index).collect()]
        });
        for chosen in subsets.chain([Vec::from_iter(0..count)]) {
            let mut variant = listed.to_vec();
            for (before, step) in chosen.iter().rev().map(|index| &gaps[*index]) {
                variant.insert(*before, step.clone());
            }
            variants.extend((!variants.contains(&variant)).then_some(variant));
        }
    }
    variants.sort_by_key(Vec::len);
    if variants.len() > MOST_VARIANTS {
        variants.drain(MOST_VARIANTS / 2..variants.len() - MOST_VARIANTS / 2);
    }
    variants
}

/// The donor's steps that the list lacks, each with the index of the listed step that it goes
/// before, and with the list's values in place of the donor's.
fn gaps(listed: &[Step], donor: &[Step], workspace: &Workspace) -> Vec<(usize, Step)> {
    let pattern = |step: &Step| workspace.definitions()[step.definition?].pattern();
    let values =
        |step: &Step| pattern(step).map(|it| arguments(it, &step.text)).unwrap_or_default();
    let (mut gaps, mut renamed, mut next) = (Vec::new(), HashMap::new(), 0);
    let mut after_last = 0;
    for (index, own) in listed.iter().enumerate() {
        let same = (next..donor.len()).filter(|&at| donor[at].definition == own.definition);
        let shared = |at: usize| {
            values(&donor[at]).iter().zip(values(own)).filter(|(a, b)| **a == *b).count()
        };
        let Some(at) = same.min_by_key(|&at| std::cmp::Reverse(shared(at))) else { continue };
        gaps.extend(
            donor[next..at].iter().map(|step| (after_last, Step { line: None, ..step.clone() })),
        );
        for (theirs, ours) in values(&donor[at]).iter().zip(values(own)) {
            // Two equal numbers are seldom the same thing.
            if theirs.parse::<f64>().is_err() {
                renamed.entry(unquoted(theirs).to_owned()).or_insert(unquoted(&ours).to_owned());
            }
        }
        (next, after_last) = (at + 1, index + 1);
    }
    for (_, step) in &mut gaps {
        let spans = pattern(step)
            .and_then(|it| it.arguments(&step.text).ok().flatten())
            .unwrap_or_default();
        let mut text = step.text.clone();
        for span in spans.into_iter().rev().flatten() {
            let old = &step.text[span.range()];
            if let Some(new) = renamed.get(unquoted(old)).filter(|_| !unquoted(old).is_empty()) {
                text.replace_range(span.range(), &old.replacen(unquoted(old), new, 1));
            }
        }
        if pattern(step).is_some_and(|it| it.matches(&text)) {
            step.text = text;
        }
        for cell in step.table.iter_mut().flatten() {
            renamed.get(cell).into_iter().for_each(|new| cell.clone_from(new));
        }
    }
    gaps
}
