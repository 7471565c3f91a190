//! The state graph of one build of an app, kept in the cache from one search to the next.

use std::{collections::HashMap, fs, path::PathBuf};

use reprose_device::Event;
use reprose_planning::{StateGraph, StateId};
use reprose_support::{Cache, write_atomically};

use crate::page::{Page, hash};

/// Part of the file's name, so that a graph of another shape is built anew.
const LAYOUT: u32 = 1;

#[derive(Default)]
pub(crate) struct Atlas {
    pub graph: StateGraph<Page, Vec<Event>>,
    destinations: HashMap<(StateId, u64), StateId>,
    file: Option<PathBuf>,
}

impl Atlas {
    /// A missing or damaged file gives an empty graph.
    pub fn load(cache: &Cache, app_sha256: &str, api: u32) -> Self {
        let file = cache.root().join("graphs").join(format!("{app_sha256}-{api}-v{LAYOUT}.json"));
        let stored = fs::read(&file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let graph: StateGraph<Page, Vec<Event>> = stored.unwrap_or_default();
        let destinations = graph.edges().map(|(from, edge, to)| ((from, hash(edge)), to)).collect();
        Self { graph, destinations, file: Some(file) }
    }

    pub fn save(&self) {
        let Some(file) = &self.file else { return };
        let bytes = serde_json::to_vec(&self.graph).map_err(std::io::Error::from);
        if let Err(error) = bytes.and_then(|bytes| write_atomically(file, &bytes)) {
            tracing::warn!("cannot keep the state graph in {}: {error}", file.display());
        }
    }

    pub fn state_of(&mut self, page: &Page) -> StateId {
        self.graph.find_or_add(&page.family(), page.features(), || page.clone())
    }

    pub fn connect(&mut self, from: StateId, events: &[Event], to: StateId) {
        // Where one returns to from outside the app depends on where one left it.
        if self.graph.state(from).activity().is_some() && !events.is_empty() {
            self.destinations.insert((from, hash(&events)), to);
            self.graph.connect(from, events.to_vec(), to);
        }
    }

    /// Where the events with this hash led when they were last played in this state.
    pub fn destination(&self, from: StateId, events: u64) -> Option<StateId> {
        self.destinations.get(&(from, events)).copied()
    }
}
