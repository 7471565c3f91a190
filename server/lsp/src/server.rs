//! The handlers. They run concurrently, so each changes the session before its first `await`.

use reprose_ide::{Document, Encoding, Scope};
use serde_json::{Value, json};
use tokio::task::spawn_blocking;
use tower_lsp_server::{
    Client, LanguageServer,
    jsonrpc::{Error, Result},
    ls_types::*,
};

use crate::{
    convert,
    generate::{self, Target},
    session::{OpenDocument, Shared},
};

const PROSE_LANGUAGES: [&str; 5] = ["markdown", "plaintext", "text", "html", "mail"];
const PROSE_ENDINGS: [&str; 3] = [".md", ".markdown", ".txt"];
const ACTION_KIND: &str = "refactor.generate";

#[derive(Clone)]
pub(crate) struct Server {
    pub client: Client,
    pub session: Shared,
    /// Held while diagnostics are read and sent, so that older ones never overtake newer ones.
    publishing: std::sync::Arc<tokio::sync::Mutex<()>>,
}

impl Server {
    pub fn new(client: Client, session: Shared) -> Self {
        Self { client, session, publishing: Default::default() }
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
        session.capabilities = params.capabilities;
        Ok(InitializeResult {
            capabilities: capabilities(kind),
            server_info: Some(ServerInfo {
                name: "reprose".into(),
                version: Some(env!("CARGO_PKG_VERSION").into()),
            }),
            ..InitializeResult::default()
        })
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
        let roots = &mut self.session.lock().roots;
        roots.retain(|root| !removed.contains(root));
        roots.extend(added);
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, language_id, version, text } = params.text_document;
        let is_prose = PROSE_LANGUAGES.contains(&language_id.as_str())
            || PROSE_ENDINGS.iter().any(|ending| uri.as_str().ends_with(ending));
        let open = OpenDocument { document: Document::new(&text), version, is_prose };
        self.session.lock().documents.insert(uri, open);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        let had_notes = {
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
            had_notes
        };
        if had_notes {
            self.publish(&uri).await;
        }
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        let uri = params.text_document.uri;
        let closed = self.session.lock().documents.remove(&uri);
        if closed.is_some_and(|closed| !closed.document.notes().is_empty()) {
            self.publish(&uri).await;
        }
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let uri = params.text_document.uri;
        let is_asked_for = |kind: &CodeActionKind| {
            format!("{ACTION_KIND}.").starts_with(&format!("{}.", kind.as_str()))
        };
        if params.context.only.is_some_and(|kinds| !kinds.iter().any(is_asked_for)) {
            return Ok(Some(Vec::new()));
        }
        let (text, selection, takes_literals) = {
            let session = self.session.lock();
            let Some(open) = session.documents.get(&uri).filter(|open| open.is_prose) else {
                return Ok(Some(Vec::new()));
            };
            let actions =
                session.capabilities.text_document.as_ref().and_then(|it| it.code_action.as_ref());
            let takes_literals = actions.is_some_and(|it| it.code_action_literal_support.is_some());
            (
                open.document.text(),
                convert::span(&open.document, params.range, session.encoding),
                takes_literals,
            )
        };
        // Off this thread, a long report does not hold up typing, and a panic costs this request.
        let scope = spawn_blocking(move || reprose_ide::test_scope(&text, selection)).await;
        let action = scope.map_err(|_| Error::internal_error())?.map(|scope| {
            let target = Target { uri, range: (scope == Scope::Selection).then_some(params.range) };
            let command = Command::new(
                generate::TITLE.into(),
                generate::COMMAND.into(),
                Some(vec![json!(target)]),
            );
            if !takes_literals {
                return command.into();
            }
            CodeActionOrCommand::from(CodeAction {
                title: generate::TITLE.into(),
                kind: Some(CodeActionKind::new(ACTION_KIND)),
                command: Some(command),
                ..CodeAction::default()
            })
        });
        Ok(Some(action.into_iter().collect()))
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        if params.command != generate::COMMAND {
            let known = generate::COMMAND;
            return Err(Error::invalid_params(format!(
                "`{}` is no command. Use `{known}`.",
                params.command
            )));
        }
        let argument = params.arguments.into_iter().next().unwrap_or_default();
        let target = serde_json::from_value(argument).map_err(|error| {
            Error::invalid_params(format!(
                "{error}. Give one argument, with `uri` and an optional `range`."
            ))
        })?;
        generate::run(self, target, params.work_done_progress_params.work_done_token)
            .await
            .map(Some)
    }
}

fn capabilities(encoding: PositionEncodingKind) -> ServerCapabilities {
    let actions = CodeActionOptions {
        code_action_kinds: Some(vec![CodeActionKind::new(ACTION_KIND)]),
        ..CodeActionOptions::default()
    };
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(OneOf::Left(true)),
    };
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        ..TextDocumentSyncOptions::default()
    };
    ServerCapabilities {
        position_encoding: Some(encoding),
        text_document_sync: Some(sync.into()),
        code_action_provider: Some(actions.into()),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: vec![generate::COMMAND.into()],
            work_done_progress_options: WorkDoneProgressOptions { work_done_progress: Some(true) },
        }),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(folders),
            file_operations: None,
        }),
        ..ServerCapabilities::default()
    }
}
