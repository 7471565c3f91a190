//! The structure of files: symbols and folds.

use std::path::Path;

use reprose_gherkin::{Document, Group, Heading, Scenario, Span, Token};
use reprose_java::Kind;

use crate::{Definition, Location, Workspace};

const MOST_SYMBOLS: usize = 500;

#[derive(Debug)]
pub struct Symbol {
    pub name: String,
    /// Its keyword.
    pub detail: String,
    pub kind: SymbolKind,
    pub span: Span,
    pub title: Span,
    pub children: Vec<Symbol>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SymbolKind {
    Feature,
    Rule,
    Background,
    Scenario,
    Examples,
    Step,
    Definition,
    Hook,
    Type,
}

pub fn outline(workspace: &Workspace, path: &Path) -> Vec<Symbol> {
    match workspace.feature(path) {
        Some(file) => file
            .document
            .feature
            .iter()
            .map(|it| group(&file.document, it, SymbolKind::Feature, true))
            .collect(),
        None => workspace.definitions_in(path).map(|(_, it)| glue(it)).collect(),
    }
}

/// Features, rules, scenarios and glue whose name holds every word of the query.
pub fn workspace_symbols(workspace: &Workspace, query: &str) -> Vec<(Symbol, Location)> {
    let query = query.to_lowercase();
    let defined = workspace
        .definitions()
        .iter()
        .filter(|it| it.owner.source.is_some())
        .map(|it| (glue(it), &it.owner.file));
    let headings = workspace.features().flat_map(|file| {
        let mut pending: Vec<_> = file
            .document
            .feature
            .iter()
            .map(|it| group(&file.document, it, SymbolKind::Feature, false))
            .collect();
        std::iter::from_fn(move || {
            let mut symbol = pending.pop()?;
            pending.extend(symbol.children.drain(..).rev());
            Some((symbol, &file.file))
        })
    });
    let found = defined.chain(headings).filter(|(symbol, _)| {
        let name = symbol.name.to_lowercase();
        query.split_whitespace().all(|word| name.contains(word))
    });
    found
        .take(MOST_SYMBOLS)
        .map(|(symbol, file)| (file.at(symbol.title), symbol))
        .map(|(at, symbol)| (symbol, at))
        .collect()
}

/// The first and last line of each, and whether it is a comment.
pub fn folds(workspace: &Workspace, path: &Path) -> Vec<(usize, usize, bool)> {
    let Some(document) = workspace.feature(path).map(|it| &*it.document) else { return Vec::new() };
    let headings = document.headings().map(|it| Span::new(it.keyword.start, it.span.end));
    let blocks = headings.chain(document.steps().map(|step| step.span)).map(|span| (span, false));
    let runs = document
        .lines
        .chunk_by(|a, b| a.token == b.token)
        .filter(|run| run[0].token == Some(Token::Comment));
    let comments =
        runs.map(|run| (Span::new(run[0].span.start, run[run.len() - 1].span.end), true));
    let lines = blocks.chain(comments).map(|(span, is_comment)| {
        (document.line_at(span.start), document.line_at(span.end), is_comment)
    });
    let mut folds: Vec<_> = lines.filter(|(first, last, _)| first < last).collect();
    folds.sort_unstable();
    folds
}

fn group(document: &Document, node: &Group, kind: SymbolKind, has_steps: bool) -> Symbol {
    let background =
        node.background.iter().map(|it| scenario(document, it, SymbolKind::Background, has_steps));
    let scenarios =
        node.scenarios.iter().map(|it| scenario(document, it, SymbolKind::Scenario, has_steps));
    let rules = node.rules.iter().map(|it| group(document, it, SymbolKind::Rule, has_steps));
    heading(document, &node.heading, kind, background.chain(scenarios).chain(rules).collect())
}

fn scenario(document: &Document, node: &Scenario, kind: SymbolKind, has_steps: bool) -> Symbol {
    let steps = node.steps.iter().map(|step| Symbol {
        name: document[step.line()].trim().into(),
        detail: String::new(),
        kind: SymbolKind::Step,
        span: Span::new(step.span.start, step.span.end.max(step.text.end)),
        title: step.line(),
        children: Vec::new(),
    });
    let examples = node
        .examples
        .iter()
        .map(|it| heading(document, &it.heading, SymbolKind::Examples, Vec::new()));
    heading(
        document,
        &node.heading,
        kind,
        if has_steps { steps.chain(examples).collect() } else { Vec::new() },
    )
}

fn heading(
    document: &Document,
    heading: &Heading,
    kind: SymbolKind,
    children: Vec<Symbol>,
) -> Symbol {
    let name = if heading.name.is_empty() { heading.keyword } else { heading.name };
    let (name, detail) = (document[name].into(), document[heading.keyword].into());
    Symbol { name, detail, kind, span: heading.span, title: heading.title(), children }
}

fn glue(definition: &Definition) -> Symbol {
    let item = definition.item();
    let (kind, name) = match &item.kind {
        Kind::Step => (SymbolKind::Definition, item.text.shown()),
        Kind::Hook => {
            (SymbolKind::Hook, format!("{} {}", item.keyword, item.text.shown()).trim().into())
        }
        Kind::ParameterType(name) => (SymbolKind::Type, format!("{{{name}}}")),
        Kind::DataTableType(name) | Kind::DocStringType(name) => (SymbolKind::Type, name.clone()),
    };
    let name = if name.trim().is_empty() { item.keyword.clone() } else { name };
    Symbol {
        name,
        detail: item.keyword.clone(),
        kind,
        span: item.span,
        title: item.text.span,
        children: Vec::new(),
    }
}
