use reprose_ide::{File, Symbol, SymbolKind as Kind};
use tower_lsp_server::ls_types::*;

use crate::workspace::Snapshot;

pub(crate) fn document_symbols(
    snapshot: &Snapshot,
    params: DocumentSymbolParams,
) -> Option<DocumentSymbolResponse> {
    let file = snapshot.file(&params.text_document.uri)?;
    let mut symbols = reprose_ide::outline(&snapshot.workspace, &file.path);
    let takes_tree = || {
        snapshot
            .capabilities
            .text_document
            .as_ref()?
            .document_symbol
            .as_ref()?
            .hierarchical_document_symbol_support
    };
    if takes_tree() == Some(true) {
        return Some(DocumentSymbolResponse::Nested(
            symbols.into_iter().map(|it| nested(snapshot, file, it)).collect(),
        ));
    }
    let mut all = Vec::new();
    symbols.reverse();
    while let Some(mut symbol) = symbols.pop() {
        symbols.extend(symbol.children.drain(..).rev());
        all.push(flat(snapshot.location(&file.at(symbol.span))?, symbol));
    }
    Some(DocumentSymbolResponse::Flat(all))
}

pub(crate) fn workspace_symbols(
    snapshot: &Snapshot,
    params: WorkspaceSymbolParams,
) -> Option<WorkspaceSymbolResponse> {
    let found = reprose_ide::workspace_symbols(&snapshot.workspace, &params.query).into_iter();
    Some(WorkspaceSymbolResponse::Flat(
        found.filter_map(|(symbol, at)| Some(flat(snapshot.location(&at)?, symbol))).collect(),
    ))
}

pub(crate) fn folds(snapshot: &Snapshot, params: FoldingRangeParams) -> Option<Vec<FoldingRange>> {
    let fold = |(first, last, is_comment): (usize, usize, bool)| FoldingRange {
        start_line: first as u32,
        end_line: last as u32,
        kind: is_comment.then_some(FoldingRangeKind::Comment),
        ..FoldingRange::default()
    };
    let path = &snapshot.file(&params.text_document.uri)?.path;
    snapshot
        .workspace
        .feature(path)
        .map(|_| reprose_ide::folds(&snapshot.workspace, path).into_iter().map(fold).collect())
}

#[expect(deprecated, reason = "the field must be given")]
fn nested(snapshot: &Snapshot, file: &File, symbol: Symbol) -> DocumentSymbol {
    DocumentSymbol {
        kind: kind(symbol.kind),
        range: snapshot.range(file, symbol.span),
        selection_range: snapshot.range(file, symbol.title),
        name: symbol.name,
        detail: Some(symbol.detail),
        children: Some(symbol.children.into_iter().map(|it| nested(snapshot, file, it)).collect()),
        tags: None,
        deprecated: None,
    }
}

#[expect(deprecated, reason = "the field must be given")]
fn flat(location: Location, symbol: Symbol) -> SymbolInformation {
    SymbolInformation {
        kind: kind(symbol.kind),
        name: symbol.name,
        location,
        container_name: None,
        tags: None,
        deprecated: None,
    }
}

fn kind(kind: Kind) -> SymbolKind {
    match kind {
        Kind::Feature => SymbolKind::MODULE,
        Kind::Rule => SymbolKind::NAMESPACE,
        Kind::Background => SymbolKind::CONSTRUCTOR,
        Kind::Scenario => SymbolKind::METHOD,
        Kind::Examples => SymbolKind::ARRAY,
        Kind::Step => SymbolKind::FIELD,
        Kind::Definition => SymbolKind::FUNCTION,
        Kind::Hook => SymbolKind::EVENT,
        Kind::Type => SymbolKind::TYPE_PARAMETER,
    }
}
