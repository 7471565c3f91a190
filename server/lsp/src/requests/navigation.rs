use tower_lsp_server::ls_types::*;

use crate::workspace::Snapshot;

pub(crate) fn definition(
    snapshot: &Snapshot,
    params: GotoDefinitionParams,
) -> Option<GotoDefinitionResponse> {
    let (file, offset) = snapshot.cursor(&params.text_document_position_params)?;
    let found = reprose_ide::definition(&snapshot.workspace, &file.path, offset);
    Some(GotoDefinitionResponse::Array(
        found.iter().filter_map(|it| snapshot.location(it)).collect(),
    ))
}

pub(crate) fn references(snapshot: &Snapshot, params: ReferenceParams) -> Option<Vec<Location>> {
    usages(snapshot, &params.text_document_position, params.context.include_declaration)
}

pub(crate) fn usages(
    snapshot: &Snapshot,
    at: &TextDocumentPositionParams,
    takes_declaration: bool,
) -> Option<Vec<Location>> {
    let (file, offset) = snapshot.cursor(at)?;
    let found = reprose_ide::references(&snapshot.workspace, &file.path, offset, takes_declaration);
    Some(found.iter().filter_map(|it| snapshot.location(it)).collect())
}

pub(crate) fn hover(snapshot: &Snapshot, params: HoverParams) -> Option<Hover> {
    let (file, offset) = snapshot.cursor(&params.text_document_position_params)?;
    let (span, value) = reprose_ide::hover(&snapshot.workspace, &file.path, offset)?;
    let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
    Some(Hover { contents, range: Some(snapshot.range(file, span)) })
}
