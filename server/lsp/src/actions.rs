//! The code actions that run something, and where each is offered.

use reprose_ide::{Generated, Request, Scope};
use reprose_support::{Job, Result};
use serde_json::json;
use tokio::task::spawn_blocking;
use tower_lsp_server::{
    jsonrpc,
    ls_types::{CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, Command, Range},
};

use crate::{convert, generate::Target, server::Server};

pub(crate) const KIND: &str = "refactor.generate";

pub(crate) struct Action {
    /// Users bind keys to it.
    pub command: &'static str,
    pub title: &'static str,
    pub work: fn(Request, &Job) -> Result<Generated>,
}

pub(crate) static ACTIONS: [Action; 3] = [
    Action {
        command: "reprose.generateEspressoTest",
        title: "Generate Espresso test",
        work: reprose_ide::generate_test,
    },
    Action {
        command: "reprose.generateCucumberScenario",
        title: "Generate Cucumber scenario",
        work: reprose_scenarios::generate_scenario,
    },
    Action {
        command: "reprose.minimizeTrace",
        title: "Minimize trace",
        work: reprose_ide::minimize_trace,
    },
];

/// Those of a report, a step list or a trace. `None` in any other document.
pub(crate) async fn offer(
    server: &Server,
    params: &CodeActionParams,
) -> jsonrpc::Result<Option<Vec<CodeActionOrCommand>>> {
    let [espresso, cucumber, trace] = &ACTIONS;
    let uri = &params.text_document.uri;
    let is_trace = uri.as_str().ends_with(".steps");
    let (text, selection, takes_literals) = {
        let session = server.session.lock();
        let Some(open) = session.documents.get(uri).filter(|open| open.is_prose || is_trace) else {
            return Ok(None);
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
    let offer = |action: &Action, range: Option<Range>| {
        let arguments = Some(vec![json!(Target { uri: uri.clone(), range })]);
        let command = Command::new(action.title.into(), action.command.into(), arguments);
        if !takes_literals {
            return command.into();
        }
        CodeActionOrCommand::from(CodeAction {
            title: action.title.into(),
            kind: Some(CodeActionKind::new(KIND)),
            command: Some(command),
            ..CodeAction::default()
        })
    };
    if !convert::is_asked_for(&params.context, KIND) {
        return Ok(Some(Vec::new()));
    } else if is_trace {
        return Ok(Some(vec![offer(trace, None)]));
    }
    // Only a selection of several lines waits for the index.
    let is_list = text[selection.clone()].trim().contains('\n')
        && server.query(|it| it.workspace.features().next().is_some()).await?;
    // Off this thread, a long report does not hold up typing, and a panic costs this request.
    let scope = spawn_blocking(move || reprose_ide::test_scope(&text, selection)).await;
    let scope = scope.map_err(|_| jsonrpc::Error::internal_error())?;
    let test =
        scope.map(|scope| offer(espresso, (scope == Scope::Selection).then_some(params.range)));
    Ok(Some(test.into_iter().chain(is_list.then(|| offer(cucumber, Some(params.range)))).collect()))
}
