//! The entries in a project's XML resources.

use roxmltree::{Document, Node, ParsingOptions};

use super::sources::{File, Strings};
use crate::{
    Entry, Source,
    resources::{Resources, tidy},
    widgets::{DESCRIPTIONS, HINTS, ICONS, LABELS},
};

pub(super) fn parse<'a>(file: &'a File) -> Option<Document<'a>> {
    // Strings often share a name through an entity.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(&file.text, options);
    document.inspect_err(|error| tracing::debug!("{}: {error}", file.path.display())).ok()
}

/// An entry for each string and each item of an array, which are also added to `strings`.
pub(super) fn values(file: &File, strings: &mut Strings) -> Vec<Entry> {
    let Some(document) = parse(file) else { return Vec::new() };
    let mut entries = Vec::new();
    for element in document.root_element().children() {
        let (kind, items) = match element.tag_name().name() {
            "string" => ("string", vec![element]),
            "string-array" | "array" => {
                ("array", element.children().filter(Node::is_element).collect())
            }
            _ => continue,
        };
        let Some(name) = element.attribute("name") else { continue };
        let group = format!("{kind}/{name}");
        let text = |item: &Node| -> String {
            item.descendants().filter(Node::is_text).filter_map(|it| it.text()).collect()
        };
        strings.insert(group.clone(), items.iter().map(text).collect());
        entries.extend(items.iter().filter(|item| !text(item).trim().starts_with('@')).map(
            |item| Entry {
                label: unescape(&text(item)),
                id: Some(name.into()),
                group: group.clone(),
                position: file.position(item.range().start),
                ..Entry::default()
            },
        ));
    }
    entries
}

pub(super) fn widgets(file: &File, kind: &str, strings: &Strings) -> Vec<Entry> {
    let Some(document) = parse(file) else { return Vec::new() };
    let source = match kind {
        "layout" => Source::Layout,
        "menu" => Source::Menu,
        _ if document.root_element().tag_name().name().contains("Preference") => Source::Preference,
        _ => return Vec::new(),
    };
    let entry = |element: Node| {
        // What `tools:` says is for the layout editor.
        let real = || {
            element
                .attributes()
                .filter(|it| !it.namespace().is_some_and(|it| it.ends_with("/tools")))
        };
        let value = |names: &[&str]| {
            names.iter().find_map(|name| Some(real().find(|it| it.name() == *name)?.value()))
        };
        let text = |names: &[&str]| shown(value(names)?, strings);
        let name = |names: &[&str]| Some(value(names)?.split_once('/')?.1.to_owned());
        let entry = Entry {
            label: text(LABELS),
            id: name(&["id"]).or_else(|| text(&["key"])),
            description: text(DESCRIPTIONS),
            hint: text(HINTS),
            icon: name(ICONS),
            ..Entry::default()
        };
        let (group, position) =
            (format!("{kind}/{}", file.stem()), file.position(element.range().start));
        (entry != Entry::default()).then_some(Entry { source, group, position, ..entry })
    };
    document.descendants().filter_map(entry).collect()
}

/// What a value shows, through any references. A binding's expression shows nothing that is known.
pub(super) fn shown(value: &str, strings: &Strings) -> Option<String> {
    let follow =
        |value: &&str| Some(strings.get(value.trim().strip_prefix('@')?)?.first()?.as_str());
    match std::iter::successors(Some(value), follow).take(8).last()?.trim() {
        stock if stock.starts_with("@android:") => Resources::default().text(stock),
        other if other.starts_with(['@', '?']) => None,
        text => unescape(text),
    }
}

/// As aapt reads a string: a backslash escapes, and quotes only keep spaces.
fn unescape(text: &str) -> Option<String> {
    let (mut units, mut rest) = (Vec::new(), text.chars());
    while let Some(c) = rest.next() {
        let c = match (c, if c == '\\' { rest.next() } else { None }) {
            ('"', _) => continue,
            (_, Some('u')) => {
                units.extend(u16::from_str_radix(&rest.by_ref().take(4).collect::<String>(), 16));
                continue;
            }
            (_, Some('n' | 't')) => ' ',
            (c, escaped) => escaped.unwrap_or(c),
        };
        units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
    }
    tidy(&String::from_utf16_lossy(&units))
}
