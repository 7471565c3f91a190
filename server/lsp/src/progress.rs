//! Work-done progress, for the editors that show it.

use tower_lsp_server::{
    Client,
    ls_types::{notification::Progress as Notification, *},
};

pub(crate) struct Progress {
    client: Client,
    /// `None` if the editor shows no progress.
    token: Option<ProgressToken>,
}

impl Progress {
    pub async fn begin(client: &Client, token: Option<ProgressToken>, title: &str) -> Self {
        let progress = Self { client: client.clone(), token };
        let begin = WorkDoneProgressBegin {
            title: title.into(),
            cancellable: Some(true),
            ..Default::default()
        };
        progress.send(WorkDoneProgress::Begin(begin)).await;
        progress
    }

    pub async fn report(&self, message: String) {
        let report = WorkDoneProgressReport {
            message: Some(message),
            cancellable: Some(true),
            percentage: None,
        };
        self.send(WorkDoneProgress::Report(report)).await;
    }

    pub async fn end(self, message: &str) {
        self.send(WorkDoneProgress::End(WorkDoneProgressEnd { message: Some(message.into()) }))
            .await;
    }

    async fn send(&self, value: WorkDoneProgress) {
        if let Some(token) = self.token.clone() {
            let params = ProgressParams { token, value: ProgressParamsValue::WorkDone(value) };
            self.client.send_notification::<Notification>(params).await;
        }
    }
}
