//! Completion. Each list is in the order in which it should be shown.

mod keywords;
mod steps;

use std::path::Path;

use reprose_gherkin::{Dialect, Flavor, Scenario, Span, Token};
use reprose_java::Kind;
use rustc_hash::FxHashMap;

use crate::{
    FeatureFile, Workspace,
    diagnostics::{counted, used_columns},
    index::is_outline,
    navigation::hook_tags,
    target::scenario_at,
};

#[derive(Debug, Clone)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
    pub replaced: Span,
    pub text: String,
    /// The text with tab stops, in the syntax that editors share.
    pub snippet: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CompletionKind {
    Keyword,
    Step,
    Tag,
    Placeholder,
    Value,
}

impl Completion {
    fn plain(
        text: impl Into<String>,
        kind: CompletionKind,
        detail: impl Into<String>,
        replaced: Span,
    ) -> Self {
        let text = text.into();
        Self {
            label: text.trim_end().into(),
            kind,
            detail: detail.into(),
            replaced,
            text,
            snippet: None,
        }
    }
}

/// The line that is being typed.
struct Cursor<'a> {
    workspace: &'a Workspace,
    feature: &'a FeatureFile,
    offset: usize,
    /// From the end of the indentation to the cursor.
    typed: &'a str,
    scenario: Option<&'a Scenario>,
}

pub fn complete(workspace: &Workspace, path: &Path, offset: usize) -> Vec<Completion> {
    let Some(feature) = workspace.feature(path) else {
        return parameter_types(workspace, path, offset).unwrap_or_default();
    };
    let document = &*feature.document;
    let typed = feature
        .file
        .before(offset)
        .1
        .trim_start_matches(|it: char| it.is_whitespace() || it == '\u{feff}');
    let cursor =
        Cursor { workspace, feature, offset, typed, scenario: scenario_at(feature, offset) };
    let steps = cursor.scenario.into_iter().flat_map(|scenario| &scenario.steps);
    let doc_string = steps
        .clone()
        .filter_map(|it| it.doc_string.as_ref())
        .find(|it| it.delimiter.end <= offset && (offset <= it.span.end || !it.is_closed));
    let line = document.lines[document.line_at(offset)];
    if let Some(placeholders) = cursor.placeholders() {
        return placeholders;
    }
    if let Some(doc_string) = doc_string {
        return if line.span.covers(doc_string.delimiter) {
            cursor.content_types(doc_string.media_type)
        } else {
            Vec::new()
        };
    }
    if let Some(step) =
        steps.clone().find(|it| line.span.covers(it.keyword) && it.keyword.end <= offset)
    {
        return steps::complete(&cursor, step);
    }
    match typed.chars().next() {
        Some('@' | '`') => cursor.tags(),
        Some('#') if document.flavor == Flavor::Plain => cursor.languages(),
        _ if line.token == Some(Token::TableRow) => cursor.cells().unwrap_or_default(),
        _ => keywords::complete(&cursor),
    }
}

impl Cursor<'_> {
    fn back(&self, length: usize) -> Span {
        Span::new(self.offset - length, self.offset)
    }

    /// The distinct names of the outline's columns.
    fn columns(&self) -> Vec<&str> {
        let headers =
            self.scenario.into_iter().flat_map(|it| &it.examples).filter_map(|it| it.table.first());
        let mut names = Vec::new();
        for name in headers.flat_map(|it| &it.cells).map(|it| &self.feature.document[*it]) {
            names.extend((!name.is_empty() && !names.contains(&name)).then_some(name));
        }
        names
    }

    fn placeholders(&self) -> Option<Vec<Completion>> {
        let document = &*self.feature.document;
        self.scenario.filter(|it| is_outline(document, it))?;
        let begun = Some(self.typed.rsplit_once('<')?.1).filter(|it| !it.contains('>'))?;
        let after = &document.source[self.offset..];
        let closing = after
            .find(|it: char| !it.is_alphanumeric() && it != '_')
            .filter(|at| after[*at..].starts_with('>'));
        let replaced =
            Span::new(self.offset - begun.len(), self.offset + closing.map_or(0, |at| at + 1));
        let names = self.columns().into_iter().filter(|name| name.starts_with(begun));
        let all = names.map(|name| Completion {
            label: name.into(),
            ..Completion::plain(format!("{name}>"), CompletionKind::Placeholder, "column", replaced)
        });
        Some(all.collect::<Vec<_>>()).filter(|all| !all.is_empty())
    }

    fn tags(&self) -> Vec<Completion> {
        let begun = &self.typed[self.typed.rfind('@').unwrap_or(self.typed.len())..];
        let replaced = self.back(if begun.contains(char::is_whitespace) { 0 } else { begun.len() });
        let mut counts = FxHashMap::<String, usize>::default();
        for feature in self.workspace.features() {
            let is_own =
                |tag: &Span| std::ptr::eq(feature, self.feature) && tag.touches(self.offset);
            for tag in
                feature.document.headings().flat_map(|it| &it.tags).filter(|tag| !is_own(tag))
            {
                *counts.entry(feature.document[*tag].into()).or_default() += 1;
            }
        }
        for hook in
            self.workspace.visible_from(&self.feature.file.path).filter_map(|(_, it)| hook_tags(it))
        {
            hook.tags().into_iter().for_each(|tag| _ = counts.entry(tag.into()).or_default());
        }
        let all = by_use(counts).into_iter();
        all.map(|(tag, count)| {
            Completion::plain(tag, CompletionKind::Tag, counted(count, "use"), replaced)
        })
        .collect()
    }

    fn languages(&self) -> Vec<Completion> {
        let Some((_, begun)) = self.typed.split_once("language:") else { return Vec::new() };
        let replaced = self.back(begun.trim_start().len());
        Dialect::all()
            .iter()
            .map(|it| Completion::plain(it.code, CompletionKind::Value, it.name, replaced))
            .collect()
    }

    fn content_types(&self, written: Span) -> Vec<Completion> {
        let types = self.workspace.visible_from(&self.feature.file.path).filter_map(|(_, it)| {
            match &it.item().kind {
                Kind::DocStringType(name) => Some(Completion::plain(
                    name,
                    CompletionKind::Value,
                    it.signature(),
                    Span::new(written.start.min(self.offset), written.end.max(self.offset)),
                )),
                _ => None,
            }
        });
        types.collect()
    }

    /// In a header of examples, the placeholders that it lacks. Below it, values for the column.
    fn cells(&self) -> Option<Vec<Completion>> {
        let (document, scenario) = (&*self.feature.document, self.scenario?);
        let header = scenario
            .examples
            .iter()
            .rfind(|it| it.heading.span.start <= self.offset)?
            .table
            .first()?;
        let replaced = self.back(self.typed.rsplit_once('|')?.1.trim_start().len());
        if self.feature.file.line_at(self.offset).covers(header.span) {
            let mut names: Vec<&str> =
                used_columns(document, scenario).into_iter().map(|it| &document[it]).collect();
            let mut seen: Vec<&str> = header
                .cells
                .iter()
                .filter(|it| !it.touches(self.offset))
                .map(|it| &document[*it])
                .collect();
            names.retain(|name| {
                !seen.contains(name) && {
                    seen.push(name);
                    true
                }
            });
            return Some(
                names
                    .into_iter()
                    .map(|it| {
                        Completion::plain(it, CompletionKind::Placeholder, "placeholder", replaced)
                    })
                    .collect(),
            );
        }
        let column = self.typed.matches('|').count() - self.typed.matches(r"\|").count() - 1;
        let placeholder = format!("<{}>", &document[*header.cells.get(column)?]);
        let mut uses =
            self.workspace.uses(self.feature).filter(|it| std::ptr::eq(it.scenario, scenario));
        let (definition, slot) = uses.find_map(|it| {
            let definition = *it.definitions.first()?;
            let arguments = it.arguments(self.workspace.definitions()[definition].pattern()?);
            Some((
                definition,
                arguments.iter().position(|span| {
                    span.is_some_and(|it| document[it].trim_matches('"') == placeholder)
                })?,
            ))
        })?;
        let values = steps::values(self, definition, slot).into_iter();
        Some(
            values
                .map(|it| {
                    Completion::plain(
                        crate::wording::unquoted(&it),
                        CompletionKind::Value,
                        &placeholder,
                        replaced,
                    )
                })
                .collect(),
        )
    }
}

/// After a `{` in a pattern.
fn parameter_types(workspace: &Workspace, path: &Path, offset: usize) -> Option<Vec<Completion>> {
    let (_, user) = workspace
        .definitions_in(path)
        .find(|(_, it)| it.item().kind == Kind::Step && it.item().text.span.touches(offset))?;
    let text = &user.owner.file.text;
    let begun = Some(text[user.item().text.span.start..offset].rsplit_once('{')?.1)
        .filter(|it| it.chars().all(char::is_alphanumeric))?;
    let replaced =
        Span::new(offset - begun.len(), offset + usize::from(text[offset..].starts_with('}')));
    let own = workspace
        .definitions()
        .iter()
        .filter(|it| workspace.registry.share_scope(user, it))
        .filter_map(|it| match &it.item().kind {
            Kind::ParameterType(name) => Some((name.as_str(), it.item().text.shown())),
            _ => None,
        });
    let built_in = "string int word double float long bigdecimal biginteger short byte"
        .split(' ')
        .map(|it| (it, "built in".into()));
    let all = own.chain(built_in).map(|(name, detail)| Completion {
        label: name.into(),
        ..Completion::plain(format!("{name}}}"), CompletionKind::Value, detail, replaced)
    });
    Some(all.collect())
}

fn by_use(counts: FxHashMap<String, usize>) -> Vec<(String, usize)> {
    let mut all: Vec<_> = counts.into_iter().collect();
    all.sort_by(|(a, of_a), (b, of_b)| of_b.cmp(of_a).then(a.cmp(b)));
    all
}
