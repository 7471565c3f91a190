//! Sends the diagnostics of open features and sources whenever they may have changed.

use std::{collections::HashMap, path::Path, sync::Arc};

use reprose_ide::{Workspace, diagnose};
use tower_lsp_server::ls_types::*;

use crate::{convert, server::Server, workspace::Snapshot};

/// What the editor has been told.
#[derive(Default)]
struct Published {
    diagnostics: HashMap<Uri, Vec<Diagnostic>>,
    workspace: Option<Arc<Workspace>>,
}

impl Server {
    /// Changes that come during a round are all answered by the next one, so typing builds no queue.
    pub async fn keep_publishing(self) {
        let mut published = Published::default();
        loop {
            self.changed.notified().await;
            self.publish_round(&mut published).await;
            if self.query(|it| it.workspace.load_models_if_needed()).await == Ok(true) {
                published.workspace = None;
                self.changed.notify_one();
            }
        }
    }

    async fn publish_round(&self, published: &mut Published) {
        let edited = std::mem::take(&mut self.session.lock().unpublished);
        let Ok((workspace, open)) = self.query(|it| (it.workspace.clone(), it.open.clone())).await
        else {
            return;
        };
        let faults = std::mem::take(&mut self.session.lock().faults);
        for fault in faults {
            self.client.show_message(MessageType::ERROR, format!("reprose: {fault}")).await;
        }
        let closed =
            published.diagnostics.extract_if(|uri, _| open.values().all(|(it, _)| it != uri));
        for (uri, _) in closed.collect::<Vec<_>>() {
            self.client.publish_diagnostics(uri, Vec::new(), None).await;
        }
        let last = published.workspace.replace(workspace.clone());
        let is_glue_new = last.as_ref().is_none_or(|last| !last.has_glue_of(&workspace));
        let (features, sources): (Vec<_>, Vec<_>) =
            open.into_iter().partition(|(path, _)| workspace.feature(path).is_some());
        let shows_lenses = sources.iter().any(|(path, _)| workspace.glue_file(path).is_some());
        let features =
            features.into_iter().filter(|(path, _)| is_glue_new || edited.contains(path));
        // Sources come last, since their unused definitions wait for every feature to be matched.
        for (path, (uri, _)) in features.collect::<Vec<_>>().into_iter().chain(sources) {
            let is_due = is_glue_new || edited.contains(&path);
            let found = self.query(move |it| Some((it.open.get(&path)?.1, diagnostics(it, &path))));
            if let Ok(Some((version, all))) = found.await
                && (is_due || published.diagnostics.get(&uri) != Some(&all))
            {
                self.client.publish_diagnostics(uri.clone(), all.clone(), Some(version)).await;
                published.diagnostics.insert(uri, all);
            }
        }
        if last.is_some() {
            self.refresh_views(is_glue_new, shows_lenses);
        }
    }

    /// Lenses count the steps of other files, and hints and colours come from the glue.
    fn refresh_views(&self, is_glue_new: bool, shows_lenses: bool) {
        let (client, capabilities) =
            (self.client.clone(), Arc::clone(&self.session.lock().capabilities));
        let Some(takes) = capabilities.workspace.clone() else { return };
        // An editor that fails one of these only shows older figures.
        tokio::spawn(async move {
            if shows_lenses && takes.code_lens.is_some_and(|it| it.refresh_support == Some(true)) {
                _ = client.code_lens_refresh().await;
            }
            if is_glue_new && takes.inlay_hint.is_some_and(|it| it.refresh_support == Some(true)) {
                _ = client.inlay_hint_refresh().await;
            }
            if is_glue_new
                && takes.semantic_tokens.is_some_and(|it| it.refresh_support == Some(true))
            {
                _ = client.semantic_tokens_refresh().await;
            }
        });
    }
}

fn diagnostics(snapshot: &Snapshot, path: &Path) -> Vec<Diagnostic> {
    let Some(file) = snapshot.workspace.file(path) else { return Vec::new() };
    let all = diagnose(&snapshot.workspace, path).into_iter().map(|finding| {
        let related = finding.related.into_iter().filter_map(|(at, message)| {
            Some(DiagnosticRelatedInformation { location: snapshot.location(&at)?, message })
        });
        Diagnostic {
            related_information: Some(related.collect::<Vec<_>>()).filter(|it| !it.is_empty()),
            ..convert::diagnostic_at(
                snapshot.range(file, finding.note.span.clone().into()),
                &finding.note,
            )
        }
    });
    all.collect()
}
