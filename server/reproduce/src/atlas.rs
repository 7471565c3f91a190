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
    /// The same by activity, since a menu opens alike whatever a list holds.
    by_activity: HashMap<(u64, u64), StateId>,
    /// For each state that is an activity's own window, the hash of its name.
    activities: Vec<Option<u64>>,
    file: Option<PathBuf>,
}

impl Atlas {
    /// A missing or damaged file gives an empty graph.
    pub fn load(cache: &Cache, app_sha256: &str, api: u32) -> Self {
        let file = cache.root().join("graphs").join(format!("{app_sha256}-{api}-v{LAYOUT}.json"));
        let stored = fs::read(&file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let graph: StateGraph<Page, Vec<Event>> = stored.unwrap_or_default();
        let edges: Vec<_> = graph.edges().map(|(from, edge, to)| (from, hash(edge), to)).collect();
        let activities = graph.states().map(activity_of).collect();
        let mut atlas = Self { graph, activities, file: Some(file), ..Self::default() };
        edges.into_iter().for_each(|(from, events, to)| atlas.index(from, events, to));
        atlas
    }

    pub fn save(&self) {
        let Some(file) = &self.file else { return };
        let bytes = serde_json::to_vec(&self.graph).map_err(std::io::Error::from);
        if let Err(error) = bytes.and_then(|bytes| write_atomically(file, &bytes)) {
            tracing::warn!("cannot keep the state graph in {}: {error}", file.display());
        }
    }

    pub fn state_of(&mut self, page: &Page) -> StateId {
        let state = self.graph.find_or_add(&page.family(), page.features(), || page.clone());
        if state == self.activities.len() {
            self.activities.push(activity_of(page));
        }
        state
    }

    pub fn connect(&mut self, from: StateId, events: &[Event], to: StateId) {
        // Where one returns to from outside the app depends on where one left it.
        // A request for permission comes once, and hides where the events really lead.
        let is_lasting =
            self.graph.state(from).activity().is_some() && !self.graph.state(to).asks_permission();
        if is_lasting && !events.is_empty() {
            self.index(from, hash(&events), to);
            self.graph.connect(from, events.to_vec(), to);
        }
    }

    /// Where the events with this hash led when they were last played in this state, or in one like it.
    pub fn destination(&self, from: StateId, events: u64) -> Option<StateId> {
        let alike = || self.by_activity.get(&(self.activities[from]?, events));
        self.destinations.get(&(from, events)).or_else(alike).copied()
    }

    fn index(&mut self, from: StateId, events: u64, to: StateId) {
        self.destinations.insert((from, events), to);
        if let Some(activity) = self.activities[from].filter(|it| Some(*it) != self.activities[to])
        {
            self.by_activity.insert((activity, events), to);
        }
    }
}

fn activity_of(page: &Page) -> Option<u64> {
    page.activity().filter(|_| !page.is_overlay()).map(|class| hash(&(class, &page.fragments)))
}
