use std::{
    path::Path,
    sync::{Arc, OnceLock},
    thread,
    time::{Duration, Instant},
};

use reprose_android::{Apk, CodeMap, Entry, Manifest, Ontology};
use reprose_support::Result;

/// Labels from code help to read a report, but are not worth a longer wait.
const WAIT_FOR_CODE: Duration = Duration::from_secs(1);

/// An APK and what is known of it without running it.
pub struct App {
    pub(crate) apk: Arc<Apk>,
    resources: Ontology,
    code: Arc<OnceLock<(Ontology, CodeMap)>>,
    opened: Instant,
}

impl App {
    /// Reads the resources now, and the code in the background.
    pub fn open(path: &Path) -> Result<Self> {
        let apk = Arc::new(Apk::open(path)?);
        let code = Arc::new(OnceLock::new());
        let (source, target) = (apk.clone(), code.clone());
        thread::spawn(move || {
            target.get_or_init(|| (Ontology { entries: source.code_labels() }, source.code_map()));
        });
        Ok(Self { resources: apk.ontology(), apk, code, opened: Instant::now() })
    }

    /// The phrases that the app shows, for reading a report about it.
    pub fn labels(&self) -> Vec<String> {
        while self.code.get().is_none() && self.opened.elapsed() < WAIT_FOR_CODE {
            thread::sleep(Duration::from_millis(5));
        }
        let mut labels = self.resources.labels();
        labels.extend(self.code.get().into_iter().flat_map(|(code, _)| code.labels()));
        labels.extend(self.manifest().label.clone());
        labels.sort();
        labels.dedup();
        labels
    }

    pub(crate) fn manifest(&self) -> &Manifest {
        &self.apk.manifest
    }

    pub(crate) fn entries(&self) -> Vec<&Entry> {
        let from_code = self.code.get().into_iter().flat_map(|(code, _)| &code.entries);
        self.resources.entries.iter().chain(from_code).collect()
    }

    /// Every text of the app's own, as opposed to the user's data.
    pub(crate) fn own_words(&self) -> std::collections::HashSet<String> {
        self.entries().into_iter().filter_map(|entry| entry.label.clone()).collect()
    }

    pub(crate) fn classes_showing(&self, entry: &Entry) -> Vec<String> {
        match (&entry.source, self.code.get()) {
            (reprose_android::Source::Code, _) => vec![entry.group.clone()],
            (_, Some((_, map))) => map.classes_using(&entry.group),
            _ => Vec::new(),
        }
    }

    pub(crate) fn classes_naming(&self, class: &str) -> Vec<String> {
        self.code.get().map(|(_, map)| map.classes_naming(class)).unwrap_or_default()
    }
}
