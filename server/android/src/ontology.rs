use std::{collections::HashSet, path::PathBuf};

use crate::{
    archive::Archive,
    resources::{Resources, tidy},
    widgets,
};

const MOST_LABEL_WORDS: usize = 6;
const MOST_LABEL_CHARACTERS: usize = 48;

/// What the app can show, on screens seen or unseen.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Ontology {
    pub entries: Vec<Entry>,
}

/// One widget, or one text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Entry {
    pub label: Option<String>,
    /// A widget's id, a preference's key, a string's name, or a test tag.
    pub id: Option<String>,
    /// A content description, or a preference's summary.
    pub description: Option<String>,
    pub hint: Option<String>,
    pub icon: Option<String>,
    pub source: Source,
    /// The resource (`layout/main`, `menu/notes`, `xml/prefs`, `string/save`, `array/sizes`), or
    /// the outer class that sets the label.
    pub group: String,
    /// The titles to tap on the way to it within its group, outermost first: submenus, preference
    /// screens, and the preference or drop-down list whose choice it is.
    pub path: Vec<String>,
    /// Where it is written, if it was read from a project's sources.
    pub position: Option<Position>,
}

/// Lines and columns count from 1.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Position {
    pub file: PathBuf,
    pub line: usize,
    pub column: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Source {
    Layout,
    Menu,
    Preference,
    #[default]
    Strings,
    Code,
}

impl Ontology {
    pub(crate) fn read(archive: &Archive, resources: &Resources) -> Self {
        let mut entries = widgets::read(archive, resources);
        for (id, resource) in resources.iter() {
            if matches!(resource.kind(), "string" | "array") && !resource.is_from_library() {
                let texts = resources.texts(id).into_iter().filter(|it| !it.starts_with("res/"));
                entries.extend(texts.filter_map(tidy).map(|text| Entry {
                    label: Some(text),
                    id: Some(resource.short_name().into()),
                    group: resource.name.clone(),
                    ..Entry::default()
                }));
            }
        }
        Self { entries }
    }

    /// Where a text is written in the sources: at a widget that shows it, or else at its string.
    pub fn position_of(&self, text: &str) -> Option<&Position> {
        let plain = |text: &str| text.trim_end_matches([':', '…', '.', ' ']).to_lowercase();
        let (wanted, mut entries) = (plain(text), self.entries.iter());
        let says = |entry: &Entry| {
            let tag =
                entry.id.as_ref().filter(|_| entry.source == Source::Code && entry.label.is_none());
            [&entry.label, &entry.description, &entry.hint]
                .into_iter()
                .flatten()
                .chain(tag)
                .any(|it| plain(it) == wanted)
        };
        entries.find_map(|entry| entry.position.as_ref().filter(|_| says(entry)))
    }

    /// The distinct texts that are short enough to name a widget, those of widgets first.
    pub fn labels(&self) -> Vec<String> {
        let mut seen = HashSet::new();
        (self.entries.iter())
            .flat_map(|entry| {
                let description =
                    entry.description.as_ref().filter(|_| entry.source != Source::Preference);
                [entry.label.as_ref(), description, entry.hint.as_ref()]
            })
            .flatten()
            .map(|text| text.trim_end_matches([':', '…', '.', ' ']))
            .filter(|text| is_label(text) && seen.insert(text.to_lowercase()))
            .map(String::from)
            .collect()
    }
}

/// Strings also hold formats, markup, addresses and keys.
fn is_label(text: &str) -> bool {
    let words = text.split(' ').count();
    let is_key = words == 1
        && text.starts_with(|first: char| !first.is_uppercase())
        && text.contains(|inner: char| matches!(inner, '.' | '/') || inner.is_uppercase());
    words <= MOST_LABEL_WORDS
        && (2..=MOST_LABEL_CHARACTERS).contains(&text.chars().count())
        && text.contains(char::is_alphabetic)
        && !text.contains(['%', '<', '{', '_', '=', '@'])
        && !text.contains("://")
        && !is_key
}
