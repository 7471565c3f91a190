//! The widgets in layouts, menus and preference files.

use apk_info_xml::Element;

use crate::{
    Entry, Source,
    archive::Archive,
    resources::{Resource, Resources, reference, tidy},
};

/// Android cannot inflate anything near as deep.
const DEEPEST: usize = 100;

pub(crate) const LABELS: &[&str] = &["text", "title", "textOff", "fab_label", "fab_title", "label"];
pub(crate) const DESCRIPTIONS: &[&str] =
    &["contentDescription", "navigationContentDescription", "tooltipText", "summary", "summaryOff"];
pub(crate) const HINTS: &[&str] = &["hint", "queryHint", "prompt", "dialogTitle"];
pub(crate) const ICONS: &[&str] = &[
    "icon",
    "src",
    "srcCompat",
    "navigationIcon",
    "fab_icon",
    "drawableStart",
    "drawableLeft",
    "drawableTop",
];

pub(crate) fn read(archive: &Archive, resources: &Resources) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (resource, root) in xml_files(archive, resources) {
        let source = match resource.kind() {
            "layout" => Source::Layout,
            "menu" => Source::Menu,
            "xml" if root.name().to_lowercase().contains("preference") => Source::Preference,
            _ => continue,
        };
        let file = File { resources, source, group: &resource.name };
        file.visit(&root, &[], 0, &mut entries);
    }
    entries
}

/// The app's own XML resources, each in one configuration.
pub(crate) fn xml_files<'a>(
    archive: &Archive,
    resources: &'a Resources,
) -> impl Iterator<Item = (&'a Resource, Element)> {
    (resources.iter())
        .filter(|(_, it)| matches!(it.kind(), "layout" | "menu" | "xml" | "navigation"))
        .filter(|(_, resource)| !resource.is_from_library())
        .filter_map(|(id, resource)| Some((resource, archive.xml(resources.texts(id).first()?)?)))
}

struct File<'a> {
    resources: &'a Resources,
    source: Source,
    group: &'a str,
}

impl File<'_> {
    fn visit(&self, element: &Element, path: &[String], depth: usize, entries: &mut Vec<Entry>) {
        let entry = self.entry(element, path);
        let opens = match self.source {
            Source::Preference => depth > 0 && !element.name().ends_with("Category"),
            _ => self.source == Source::Menu || element.attr("entries").is_some(),
        };
        let title = entry.label.as_ref().or(entry.hint.as_ref()).filter(|_| opens);
        let inner: Vec<String> = path.iter().chain(title).cloned().collect();
        if entry != self.blank(path) {
            entries.push(entry);
        }
        let choices =
            element.attr("entries").and_then(reference).map(|id| self.resources.texts(id));
        for choice in choices.into_iter().flatten().filter_map(tidy) {
            entries.push(Entry { label: Some(choice), ..self.blank(&inner) });
        }
        if depth < DEEPEST {
            element.childrens().for_each(|child| self.visit(child, &inner, depth + 1, entries));
        }
    }

    fn entry(&self, element: &Element, path: &[String]) -> Entry {
        let text =
            |names: &[&str]| names.iter().find_map(|name| self.resources.text(element.attr(name)?));
        let name = |names: &[&str]| {
            names.iter().find_map(|name| self.resources.short_name(element.attr(name)?))
        };
        let is_picture = element.name().ends_with("ImageButton");
        Entry {
            label: text(LABELS),
            id: name(&["id"]).or_else(|| text(&["key"])),
            description: text(DESCRIPTIONS),
            hint: text(HINTS),
            icon: name(ICONS).or_else(|| name(&["background"]).filter(|_| is_picture)),
            ..self.blank(path)
        }
    }

    fn blank(&self, path: &[String]) -> Entry {
        let (source, group) = (self.source, self.group.into());
        Entry { source, group, path: path.into(), ..Entry::default() }
    }
}
