use std::collections::HashSet;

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
    /// A widget's id, a preference's key, or a string's name.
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
