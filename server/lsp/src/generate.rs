//! Runs a code action's command: progress, cancelling, and handing over what it made.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    thread,
    time::Duration,
};

use parking_lot::Mutex;
use reprose_ide::{Generated, Request, Settings};
use reprose_support::{Error, Job, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::{oneshot, watch};
use tower_lsp_server::{
    jsonrpc,
    ls_types::{MessageType, ProgressToken, Range, Uri},
};

use crate::{actions::Action, convert, delivery, progress::Progress, server::Server, session::Run};

/// The command's one argument. Users bind keys to it: add fields, but never change one.
#[derive(Serialize, Deserialize)]
pub(crate) struct Target {
    pub uri: Uri,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
}

/// `$/cancelRequest` and `exit` drop the request's future, and this with it.
struct CancelOnDrop(Job);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

pub(crate) async fn run(
    server: &Server,
    action: &'static Action,
    target: Target,
    given: Option<ProgressToken>,
) -> jsonrpc::Result<Value> {
    static RUNS: AtomicU64 = AtomicU64::new(1);
    let (sender, messages) = watch::channel(String::new());
    let job = Job::new(move |message| drop(sender.send_replace(message.to_owned())));
    let own = || ProgressToken::String(format!("reprose/{}", RUNS.fetch_add(1, Ordering::Relaxed)));
    let (is_given, token) = (given.is_some(), given.unwrap_or_else(own));
    let outcome = match begin(server, &target, Run { job: job.clone(), token: token.clone() }) {
        Ok(request) => {
            let _guard = CancelOnDrop(job.clone());
            let task = Task { action, server: server.clone(), uri: target.uri, job, messages };
            // A task of its own outlives a cancelled request, so it can end the progress.
            tokio::spawn(task.run(request, token, is_given)).await.unwrap_or_else(|_| Err(bug()))
        }
        Err(error) => Err(error),
    };
    // Some editors only log a command's error.
    if let Err(error) = &outcome
        && *error != Error::Cancelled
    {
        server.client.show_message(MessageType::ERROR, format!("reprose: {error}")).await;
    }
    outcome.map_err(|error| convert::error(&error))
}

fn bug() -> Error {
    Error::Failed(
        "an internal error stopped the run. Please report it, with the server's log.".into(),
    )
}

fn begin(server: &Server, target: &Target, run: Run) -> Result<Request> {
    let mut session = server.session.lock();
    if session.runs.contains_key(&target.uri) {
        return Err(Error::BadInput(
            "a command is already running on this document. Wait for it, or cancel it.".into(),
        ));
    }
    let settings = settings(session.options.as_ref())?;
    let path = convert::path(&target.uri);
    let (root, encoding) = (session.root_of(path.as_deref()), session.encoding);
    let Some(open) = session.documents.get_mut(&target.uri) else {
        return Err(Error::BadInput(format!(
            "{} is not open. Open it in the editor first.",
            target.uri.as_str()
        )));
    };
    let selection = target.range.map(|range| convert::span(&open.document, range, encoding));
    let text = open.document.begin_run();
    session.runs.insert(target.uri.clone(), run);
    Ok(Request { text, selection: selection.filter(|span| !span.is_empty()), path, root, settings })
}

fn settings(options: Option<&Value>) -> Result<Settings> {
    let mut options = options.cloned().filter(|options| !options.is_null()).unwrap_or(json!({}));
    // A settings form sends a field that was left blank as an empty string.
    if let Some(keys) = options.as_object_mut() {
        keys.retain(|_, value| value != "");
    }
    serde_json::from_value(options).map_err(|error| {
        Error::BadInput(format!(
            "cannot read the initialization options: {error}. They take the keys of reprose.toml."
        ))
    })
}

struct Task {
    action: &'static Action,
    server: Server,
    uri: Uri,
    job: Job,
    messages: watch::Receiver<String>,
}

impl Task {
    async fn run(
        mut self,
        request: Request,
        token: ProgressToken,
        is_given: bool,
    ) -> Result<Value> {
        let server = self.server.clone();
        server.publish(&self.uri).await;
        let window = server.session.lock().capabilities.window.clone();
        let may_create = window.is_some_and(|window| window.work_done_progress == Some(true));
        let is_shown = is_given
            || may_create && server.client.create_work_done_progress(token.clone()).await.is_ok();
        let progress =
            Progress::begin(&server.client, is_shown.then_some(token), self.action.title).await;

        let generated = self.search(request, &progress).await;
        {
            let mut session = server.session.lock();
            session.runs.remove(&self.uri);
            if let Some(open) = session.documents.get_mut(&self.uri) {
                open.document
                    .end_run(generated.as_ref().map(|it| it.notes.clone()).unwrap_or_default());
            }
        }
        let ending = match &generated {
            Ok(generated) => generated.verdict,
            Err(Error::Cancelled) => "cancelled",
            Err(_) => "failed",
        };
        progress.end(ending).await;
        self.hand_over(&generated?).await
    }

    async fn search(&mut self, request: Request, progress: &Progress) -> Result<Generated> {
        let (sender, mut result) = oneshot::channel();
        let (job, action) = (self.job.clone(), self.action);
        let worker = thread::spawn(move || drop(sender.send(in_turn(action, request, &job))));
        {
            let workers = &mut self.server.session.lock().workers;
            workers.retain(|worker| !worker.is_finished());
            workers.push(worker);
        }
        loop {
            tokio::select! {
                result = &mut result => return self.job.check().and(result.unwrap_or_else(|_| Err(bug()))),
                Ok(()) = self.messages.changed() => {
                    let message = self.messages.borrow_and_update().clone();
                    progress.report(message).await;
                }
            }
        }
    }

    async fn hand_over(&self, generated: &Generated) -> Result<Value> {
        let Server { client, session, .. } = &self.server;
        self.server.publish(&self.uri).await;
        let open: Vec<_> = session.lock().documents.keys().filter_map(convert::path).collect();
        let files = generated.files(|path| open.iter().any(|open| open == path));
        let uris = delivery::deliver(&self.server, self.action.title, &files).await?;
        for warning in &generated.warnings {
            client.show_message(MessageType::WARNING, format!("reprose: {warning}")).await;
        }
        let (verdict, summary) = (generated.verdict, &generated.summary);
        let test = generated.test.as_ref().and(uris.first());
        let trace = generated.trace.as_ref().and(uris.last());
        let place =
            test.and(files.first()).map(|test| format!(" The test is {}", test.path.display()));
        let kind = if generated.is_success { MessageType::INFO } else { MessageType::WARNING };
        let message =
            format!("{verdict}: {}.{}", summary.trim_end_matches('.'), place.unwrap_or_default());
        client.show_message(kind, message).await;
        Ok(json!({ "verdict": verdict, "summary": summary, "test": test, "trace": trace }))
    }
}

/// One search at a time: a second would take the processors that the first one's budget counts on.
fn in_turn(action: &Action, request: Request, job: &Job) -> Result<Generated> {
    static TURN: Mutex<()> = Mutex::new(());
    if TURN.is_locked() {
        job.progress("waiting for another command");
    }
    loop {
        job.check()?;
        if let Some(_turn) = TURN.try_lock_for(Duration::from_millis(50)) {
            return (action.work)(request, job);
        }
    }
}
