//! The handlers. They run concurrently, so each changes the session before its first `await`.

use std::sync::Arc;

use parking_lot::Mutex;
use reprose_ide::{Document, Encoding, Index, flavor_of};
use reprose_support::{SETTINGS_FILE, sha256_hex};
use serde_json::{Value, json};
use tokio::sync::Notify;
use tower_lsp_server::{
    Client, LanguageServer,
    jsonrpc::{Error, Result},
    ls_types::*,
};

use crate::{
    actions::{self, ACTIONS},
    capabilities::{capabilities, watchers},
    convert, generate,
    requests::{annotations, completion, edits, navigation, structure},
    session::{OpenDocument, Shared},
};

const PROSE_LANGUAGES: [&str; 5] = ["markdown", "plaintext", "text", "html", "mail"];
const PROSE_ENDINGS: [&str; 3] = [".md", ".markdown", ".txt"];
const FEATURE_LANGUAGES: [&str; 3] = ["cucumber", "gherkin", "feature"];

#[derive(Clone)]
pub(crate) struct Server {
    pub client: Client,
    pub session: Shared,
    /// Held while diagnostics are read and sent, so that older ones never overtake newer ones.
    publishing: Arc<tokio::sync::Mutex<()>>,
    /// Locked only off the thread that takes edits, and before the session.
    pub index: Arc<Mutex<Option<Index>>>,
    /// Wakes the task that publishes the diagnostics of features and glue.
    pub changed: Arc<Notify>,
}

impl Server {
    pub fn new(client: Client, session: Shared) -> Self {
        Self {
            client,
            session,
            publishing: Arc::default(),
            index: Arc::default(),
            changed: Arc::default(),
        }
    }

    fn changed_on_disk(&self, uris: impl IntoIterator<Item = Uri>) {
        let pending = &mut self.session.lock().pending;
        for path in uris.into_iter().filter_map(|uri| convert::path(&uri)) {
            pending.must_reopen |= path.ends_with(SETTINGS_FILE);
            pending.on_disk.push(path);
        }
        self.changed.notify_one();
    }

    fn changed_buffer(&self, path: Option<std::path::PathBuf>) {
        if let Some(path) = path {
            let mut session = self.session.lock();
            session.unpublished.insert(path.clone());
            session.pending.buffers.insert(path);
            self.changed.notify_one();
        }
    }

    /// The protocol has no request that shows a list, so the editor is taken to the first.
    async fn show_usages(&self, at: TextDocumentPositionParams) -> Result<Option<Value>> {
        let usages =
            self.query(move |it| navigation::usages(it, &at, false)).await?.unwrap_or_default();
        let window = self.session.lock().capabilities.window.clone();
        if let Some(Location { uri, range }) = usages.first().cloned()
            && window.and_then(|it| it.show_document).is_some_and(|it| it.support)
        {
            let params = ShowDocumentParams {
                uri,
                selection: Some(range),
                take_focus: Some(true),
                external: None,
            };
            self.client.show_document(params).await?;
        }
        Ok(Some(json!(usages)))
    }

    pub async fn cancel_progress(&self, params: WorkDoneProgressCancelParams) {
        let session = self.session.lock();
        session
            .runs
            .values()
            .filter(|run| run.token == params.token)
            .for_each(|run| run.job.cancel());
    }

    pub async fn publish(&self, uri: &Uri) {
        let _turn = self.publishing.lock().await;
        let (diagnostics, version) = {
            let session = self.session.lock();
            let open = session.documents.get(uri);
            let diagnostics = open.into_iter().flat_map(|OpenDocument { document, .. }| {
                document
                    .notes()
                    .iter()
                    .map(|note| convert::diagnostic(document, note, session.encoding))
            });
            (diagnostics.collect(), open.map(|open| open.version))
        };
        self.client.publish_diagnostics(uri.clone(), diagnostics, version).await;
    }
}

impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let general = params.capabilities.general.as_ref();
        let offered = general.and_then(|general| general.position_encodings.as_ref());
        let (encoding, kind) =
            if offered.is_some_and(|all| all.contains(&PositionEncodingKind::UTF8)) {
                (Encoding::Utf8, PositionEncodingKind::UTF8)
            } else {
                (Encoding::Utf16, PositionEncodingKind::UTF16)
            };
        let folders = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri);
        #[expect(deprecated, reason = "some editors send nothing else")]
        let roots = folders.chain(params.root_uri);
        let mut session = self.session.lock();
        session.roots = roots.filter_map(|uri| convert::path(&uri)).collect();
        session.encoding = encoding;
        session.options = params.initialization_options;
        session.capabilities = params.capabilities.into();
        tokio::spawn(self.clone().keep_publishing());
        Ok(InitializeResult {
            capabilities: capabilities(kind),
            server_info: Some(ServerInfo {
                name: "reprose".into(),
                version: Some(env!("CARGO_PKG_VERSION").into()),
            }),
            ..InitializeResult::default()
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.changed.notify_one();
        let watchers = watchers(&self.session.lock().capabilities);
        if let Some(watchers) = watchers {
            // If the editor refuses, saved documents are still read.
            _ = self.client.register_capability(vec![watchers]).await;
        }
    }

    async fn shutdown(&self) -> Result<()> {
        let mut session = self.session.lock();
        session.was_shut_down = true;
        session.cancel_runs();
        Ok(())
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let [added, removed] = [params.event.added, params.event.removed].map(|folders| {
            folders.iter().filter_map(|folder| convert::path(&folder.uri)).collect::<Vec<_>>()
        });
        let mut session = self.session.lock();
        session.roots.retain(|root| !removed.contains(root));
        session.roots.extend(added);
        session.pending.must_reopen = true;
        self.changed.notify_one();
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, language_id, version, text } = params.text_document;
        let (path, is_feature) =
            (convert::path(&uri), FEATURE_LANGUAGES.contains(&language_id.as_str()));
        path.iter().filter(|path| flavor_of(path).is_some()).for_each(|path| self.adopt(path));
        let unsaved = || {
            self.session
                .lock()
                .root_of(None)
                .join(format!("{}.feature", &sha256_hex(uri.as_str().as_bytes())[..8]))
        };
        let indexed_as = match path {
            Some(path) => Some(path).filter(|path| is_feature || Index::takes(path)),
            None => is_feature.then(unsaved),
        };
        let is_text = PROSE_LANGUAGES.contains(&language_id.as_str())
            || PROSE_ENDINGS.iter().any(|ending| uri.as_str().ends_with(ending));
        let is_prose = is_text && indexed_as.is_none();
        let open = OpenDocument {
            document: Document::new(&text),
            version,
            is_prose,
            indexed_as: indexed_as.clone(),
        };
        self.session.lock().documents.insert(uri, open);
        self.changed_buffer(indexed_as);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        let (had_notes, path) = {
            let mut session = self.session.lock();
            let encoding = session.encoding;
            let Some(open) = session.documents.get_mut(&uri) else { return };
            let document = &mut open.document;
            let had_notes = !document.notes().is_empty();
            for change in params.content_changes {
                match change.range {
                    Some(range) => {
                        document.edit(convert::span(document, range, encoding), &change.text)
                    }
                    None => document.replace(&change.text),
                }
            }
            open.version = version;
            (had_notes, open.indexed_as.clone())
        };
        self.changed_buffer(path);
        if had_notes {
            self.publish(&uri).await;
        }
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        let uri = params.text_document.uri;
        let closed = self.session.lock().documents.remove(&uri);
        self.changed_buffer(closed.as_ref().and_then(|it| it.indexed_as.clone()));
        if closed.is_some_and(|closed| !closed.document.notes().is_empty()) {
            self.publish(&uri).await;
        }
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.session.lock().pending.has_saved = true;
        self.changed_on_disk([params.text_document.uri]);
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.changed_on_disk(params.changes.into_iter().map(|change| change.uri));
    }

    async fn did_change_configuration(&self, mut params: DidChangeConfigurationParams) {
        if let Some(options) = params.settings.get_mut("reprose").filter(|it| it.is_object()) {
            let mut session = self.session.lock();
            session.options = Some(options.take());
            session.pending.must_reopen = true;
            self.changed.notify_one();
        }
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        self.query(move |it| navigation::definition(it, params)).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        self.query(move |it| navigation::references(it, params)).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.query(move |it| navigation::hover(it, params)).await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        self.query(move |it| completion::completion(it, params)).await
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.query(move |it| structure::document_symbols(it, params)).await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<WorkspaceSymbolResponse>> {
        self.query(move |it| structure::workspace_symbols(it, params)).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.query(move |it| structure::folds(it, params)).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.query(move |it| annotations::inlay_hints(it, params)).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.query(move |it| annotations::lenses(it, params)).await
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        self.query(move |it| {
            annotations::semantic_tokens(it, &params.text_document.uri, None).map(Into::into)
        })
        .await
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        self.query(move |it| {
            annotations::semantic_tokens(it, &params.text_document.uri, Some(params.range))
                .map(Into::into)
        })
        .await
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.query(move |it| edits::format(it, &params.text_document.uri, None)).await
    }

    async fn range_formatting(
        &self,
        params: DocumentRangeFormattingParams,
    ) -> Result<Option<Vec<TextEdit>>> {
        self.query(move |it| edits::format(it, &params.text_document.uri, Some(params.range))).await
    }

    async fn on_type_formatting(
        &self,
        params: DocumentOnTypeFormattingParams,
    ) -> Result<Option<Vec<TextEdit>>> {
        self.query(move |it| edits::format_on_type(it, params)).await
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.query(move |it| edits::prepare_rename(it, params)).await?
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        self.query(move |it| edits::rename(it, params)).await?
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        if let Some(actions) = actions::offer(self, &params).await? {
            return Ok(Some(actions));
        }
        self.query(move |it| Some(edits::code_actions(it, &params))).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let argument = params.arguments.into_iter().next().unwrap_or_default();
        if params.command == annotations::SHOW_USAGES {
            let wrong = |error| {
                Error::invalid_params(format!(
                    "{error}. Give one argument, with `textDocument` and `position`."
                ))
            };
            return self.show_usages(serde_json::from_value(argument).map_err(wrong)?).await;
        }
        let Some(action) = ACTIONS.iter().find(|it| it.command == params.command) else {
            let known: Vec<_> = ACTIONS.iter().map(|it| it.command).collect();
            return Err(Error::invalid_params(format!(
                "`{}` is no command. Use one of {}.",
                params.command,
                known.join(", ")
            )));
        };
        let target = serde_json::from_value(argument).map_err(|error| {
            Error::invalid_params(format!(
                "{error}. Give one argument, with `uri` and an optional `range`."
            ))
        })?;
        generate::run(self, action, target, params.work_done_progress_params.work_done_token)
            .await
            .map(Some)
    }
}
