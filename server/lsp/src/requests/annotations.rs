use reprose_ide::{Highlight, Span};
use serde_json::json;
use tower_lsp_server::ls_types::*;

use crate::workspace::Snapshot;

/// Takes a document and a position, as `textDocument/references` does.
pub(crate) const SHOW_USAGES: &str = "reprose.showUsages";

const TOKEN_TYPES: [(Highlight, SemanticTokenType); 7] = [
    (Highlight::Keyword, SemanticTokenType::KEYWORD),
    (Highlight::Tag, SemanticTokenType::DECORATOR),
    (Highlight::Comment, SemanticTokenType::COMMENT),
    (Highlight::Text, SemanticTokenType::STRING),
    (Highlight::Argument, SemanticTokenType::PARAMETER),
    (Highlight::Header, SemanticTokenType::PROPERTY),
    (Highlight::Placeholder, SemanticTokenType::VARIABLE),
];

pub(crate) fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: TOKEN_TYPES.map(|(_, it)| it).into(),
        token_modifiers: Vec::new(),
    }
}

pub(crate) fn semantic_tokens(
    snapshot: &Snapshot,
    uri: &Uri,
    range: Option<Range>,
) -> Option<SemanticTokens> {
    let file = snapshot.file(uri).filter(|it| snapshot.workspace.feature(&it.path).is_some())?;
    let span = range.map_or(Span::new(0, file.text.len()), |range| snapshot.span(file, range));
    let mut last = Position::default();
    let token = |(span, highlight): (Span, Highlight)| {
        let Range { start, end } = snapshot.range(file, span);
        let before = std::mem::replace(&mut last, start);
        SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character
                - if start.line == before.line { before.character } else { 0 },
            length: end.character - start.character,
            token_type: TOKEN_TYPES.iter().position(|(it, _)| *it == highlight).unwrap_or(0) as u32,
            token_modifiers_bitset: 0,
        }
    };
    let data = reprose_ide::highlights(&snapshot.workspace, &file.path, span)
        .into_iter()
        .map(token)
        .collect();
    Some(SemanticTokens { result_id: None, data })
}

pub(crate) fn inlay_hints(snapshot: &Snapshot, params: InlayHintParams) -> Option<Vec<InlayHint>> {
    let file = snapshot.file(&params.text_document.uri)?;
    let hint = |(offset, label): (usize, String)| InlayHint {
        position: snapshot.position(file, offset),
        label: label.into(),
        kind: Some(InlayHintKind::PARAMETER),
        padding_right: Some(true),
        padding_left: None,
        text_edits: None,
        tooltip: None,
        data: None,
    };
    Some(
        reprose_ide::inlay_hints(
            &snapshot.workspace,
            &file.path,
            snapshot.span(file, params.range),
        )
        .into_iter()
        .map(hint)
        .collect(),
    )
}

pub(crate) fn lenses(snapshot: &Snapshot, params: CodeLensParams) -> Option<Vec<CodeLens>> {
    let file = snapshot.file(&params.text_document.uri)?;
    let lens = |(span, title): (Span, String)| {
        let range = snapshot.range(file, span);
        let at = json!(TextDocumentPositionParams::new(params.text_document.clone(), range.start));
        CodeLens {
            range,
            command: Some(Command::new(title, SHOW_USAGES.into(), Some(vec![at]))),
            data: None,
        }
    };
    Some(reprose_ide::lenses(&snapshot.workspace, &file.path).into_iter().map(lens).collect())
}
