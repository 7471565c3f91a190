use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use crate::{Error, Result};

/// A long piece of work as its owner sees it: it says what it is doing, and can be cancelled.
#[derive(Clone)]
pub struct Job {
    cancelled: Arc<AtomicBool>,
    on_progress: Arc<dyn Fn(&str) + Send + Sync>,
}

impl Job {
    pub fn new(on_progress: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { cancelled: Arc::default(), on_progress: Arc::new(on_progress) }
    }

    pub fn silent() -> Self {
        Self::new(|_| {})
    }

    /// For work in the background: cancelled together with this job, but not shown.
    pub fn muted(&self) -> Self {
        Self { cancelled: self.cancelled.clone(), ..Self::silent() }
    }

    pub fn progress(&self, message: &str) {
        (self.on_progress)(message);
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Anything that waits calls this at least ten times a second.
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}
