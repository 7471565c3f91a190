//! Which definitions each step of a feature runs.

use std::{
    borrow::Cow,
    sync::{Arc, OnceLock},
};

use reprose_gherkin::{Document, Keyword, Row, Scenario, Span, Step, Substitution, placeholders};
use reprose_java::Pattern;
use rustc_hash::FxHashMap;

use super::{patterns::Verdict, registry::Registry};
use crate::File;

pub struct FeatureFile {
    pub file: Arc<File>,
    pub document: Arc<Document>,
    bindings: OnceLock<Bindings>,
}

/// A step, or in an outline a step with one row's values.
#[derive(Clone, Copy)]
pub struct StepUse<'a> {
    pub document: &'a Document,
    pub scenario: &'a Scenario,
    pub step: &'a Step,
    /// The header and the row, if the step has placeholders.
    pub row: Option<(&'a Row, &'a Row)>,
    /// Indexes into [`crate::Workspace::definitions`]. None if the step is undefined.
    pub definitions: &'a [usize],
    pub is_ambiguous: bool,
    /// Definitions whose pattern was given up on it.
    pub cut_off: &'a [usize],
}

#[derive(Default)]
pub(crate) struct Bindings {
    /// One for each distinct text.
    verdicts: Vec<Verdict>,
    /// The verdict of each use.
    order: Vec<usize>,
    /// How many step lines use each definition.
    pub counts: FxHashMap<usize, usize>,
}

impl FeatureFile {
    pub(super) fn new(file: Arc<File>, document: Arc<Document>) -> Self {
        Self { file, document, bindings: OnceLock::new() }
    }

    pub(super) fn unbound(&self) -> Self {
        Self::new(self.file.clone(), self.document.clone())
    }

    pub(super) fn is_bound(&self) -> bool {
        self.bindings.get().is_some()
    }

    /// In the order of the text, with each step's rows together.
    pub(super) fn uses<'a>(
        &'a self,
        registry: &Registry,
    ) -> impl Iterator<Item = StepUse<'a>> + use<'a> {
        let bindings = self.bindings(registry);
        unbound_uses(&self.document).zip(&bindings.order).map(|(it, index)| {
            let Verdict { definitions, is_ambiguous, cut_off } = &bindings.verdicts[*index];
            StepUse { definitions, is_ambiguous: *is_ambiguous, cut_off, ..it }
        })
    }

    pub(super) fn bindings(&self, registry: &Registry) -> &Bindings {
        self.bindings.get_or_init(|| {
            let scopes =
                registry.feature_scopes.get(&self.file.path).map_or(&[][..], Vec::as_slice);
            let (mut bindings, mut known, mut counted) =
                (Bindings::default(), FxHashMap::default(), FxHashMap::default());
            for it in unbound_uses(&self.document) {
                let index = *known.entry((it.text(), it.is_sketch())).or_insert_with_key(
                    |(text, is_sketch)| {
                        let mut verdict = registry.judge(text, scopes);
                        for sample in ["1", "1.5"].iter().filter(|_| *is_sketch) {
                            if verdict.definitions.is_empty() {
                                let filled = placeholders(text)
                                    .fold(text.to_string(), |all, it| {
                                        all.replace(&text[it], sample)
                                    });
                                verdict = registry.judge(&filled, scopes);
                            }
                        }
                        bindings.verdicts.push(verdict);
                        bindings.verdicts.len() - 1
                    },
                );
                bindings.order.push(index);
                for &definition in &bindings.verdicts[index].definitions {
                    if counted.insert(definition, it.step.span) != Some(it.step.span) {
                        *bindings.counts.entry(definition).or_default() += 1;
                    }
                }
            }
            bindings
        })
    }
}

impl Bindings {
    pub fn cut_offs(&self) -> impl Iterator<Item = usize> {
        self.verdicts.iter().flat_map(|verdict| verdict.cut_off.iter().copied())
    }
}

fn unbound_uses(document: &Document) -> impl Iterator<Item = StepUse<'_>> {
    let steps = document
        .scenarios()
        .flat_map(|scenario| scenario.steps.iter().map(move |step| (scenario, step)));
    steps.flat_map(move |(scenario, step)| {
        let varies = scenario.rows().next().is_some() && document[step.text].contains('<');
        let rows =
            scenario.rows().take_while(move |_| varies).map(|(_, header, row)| Some((header, row)));
        let plain = StepUse {
            document,
            scenario,
            step,
            row: None,
            definitions: &[],
            is_ambiguous: false,
            cut_off: &[],
        };
        rows.chain((!varies).then_some(None)).map(move |row| StepUse { row, ..plain })
    })
}

impl<'a> StepUse<'a> {
    /// As Cucumber matches it.
    pub fn text(&self) -> Cow<'a, str> {
        let written = &self.document[self.step.text];
        self.row
            .map_or(written.into(), |(header, row)| self.document.fill(written, header, row).into())
    }

    /// It has placeholders, in an outline that has no rows yet.
    pub fn is_sketch(&self) -> bool {
        self.row.is_none()
            && placeholders(&self.document[self.step.text]).next().is_some()
            && is_outline(self.document, self.scenario)
    }

    pub(crate) fn substitutions(&self) -> Vec<Substitution> {
        self.row
            .map(|(header, row)| self.document.substitutions(self.step.text, header, row))
            .unwrap_or_default()
    }

    /// Where each argument lies in the document. One that touches a placeholder takes all of it.
    pub(crate) fn arguments(&self, pattern: &Pattern) -> Vec<Option<Span>> {
        let substitutions = self.substitutions();
        let place = |offset: usize, is_end: bool| {
            let before = substitutions.iter().rfind(|it| {
                it.value.start < offset || it.value.is_empty() && is_end && it.value.start == offset
            });
            match before {
                Some(it) if offset < it.value.end && !is_end => it.placeholder.start,
                Some(it) => it.placeholder.end + offset.saturating_sub(it.value.end),
                None => self.step.text.start + offset,
            }
        };
        let arguments = pattern.arguments(&self.text()).ok().flatten().unwrap_or_default();
        let placed = |span: Span| Some(Span::new(place(span.start, false), place(span.end, true)));
        let is_sound = |span: &Span| {
            self.step.text.covers(*span) && self.document.source.get(span.range()).is_some()
        };
        arguments.into_iter().map(|span| span.and_then(placed).filter(is_sound)).collect()
    }
}

pub(crate) fn is_outline(document: &Document, scenario: &Scenario) -> bool {
    let keyword = &document[scenario.heading.keyword];
    !scenario.examples.is_empty() || document.dialect.keywords(Keyword::Outline).contains(&keyword)
}
