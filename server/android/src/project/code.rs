//! The texts that Java and Kotlin put on the screen: by a setter, a property, or in Compose.

use super::{
    has_extension,
    sources::{File, Strings},
    xml::shown,
};
use crate::{
    Entry, Source,
    code_labels::{CONVERTERS, LABEL_SETTERS},
    resources::tidy,
    tokens::{self, Token, dotted},
};

/// Calls, named arguments and properties, beside the setters that the compiled code is read for.
const LABELS: &[&str] = &[
    "Text",
    "BasicText",
    "ClickableText",
    "text",
    "label",
    "summary",
    "subtitle",
    "message",
    "makeText",
    "add",
    "addSubMenu",
    "setAction",
];
const HINTS: &[&str] = &["setHint", "setQueryHint", "hint", "queryHint", "placeholder"];
const DESCRIPTIONS: &[&str] =
    &["setContentDescription", "setTooltipText", "contentDescription", "Icon", "Image"];
/// Calls whose result is the text that they are given, and brackets that are no calls.
const LOOKUPS: &[&str] = &[
    "stringResource",
    "stringArrayResource",
    "getString",
    "getText",
    "AnnotatedString",
    "arrayOf",
    "",
];

/// An open bracket.
#[derive(Default)]
struct Frame<'a> {
    call: &'a str,
    /// The argument or property that is being given a value.
    name: Option<&'a str>,
    is_block: bool,
}

pub(super) fn labels(file: &File, strings: &Strings) -> Vec<Entry> {
    let is_kotlin = has_extension(file.path, "kt");
    let tokens = tokens::read(&file.text, is_kotlin);
    let package = tokens
        .iter()
        .position(|it| it.source == "package")
        .map(|at| dotted(&tokens[at + 1..]).0 + ".");
    let has_class = tokens
        .windows(2)
        .any(|it| ["class", "object"].contains(&it[0].source) && it[1].source == file.stem());
    let ending = if is_kotlin && !has_class { "Kt" } else { "" };
    let group = format!("{}{}{ending}", package.unwrap_or_default(), file.stem());

    let mut frames = vec![Frame { is_block: true, ..Frame::default() }];
    let mut entries = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let before = |by: usize| at.checked_sub(by).map(|at| &tokens[at]);
        let word = before(1).filter(|it| it.is_word()).map(|it| it.source);
        let is_new_line = before(1).is_some_and(|it| {
            it.source != "=" && file.text[it.span.end..token.span.start].contains(['\n', '\r'])
        });
        if let Some(frame) = frames
            .last_mut()
            .filter(|it| it.is_block && is_new_line || [",", ";"].contains(&token.source))
        {
            frame.name = None;
        }
        match token.source {
            "(" | "[" | "{" => frames.push(Frame {
                call: word.filter(|_| token.source == "(").unwrap_or_default(),
                name: None,
                is_block: token.source == "{",
            }),
            ")" | "]" | "}" if frames.len() > 1 => drop(frames.pop()),
            "=" if tokens.get(at + 1).is_some_and(|it| it.source != "=") => {
                // A variable that is called `text` is not yet on the screen.
                let is_declared = before(2).is_some_and(|it| {
                    it.is_word() && !file.text[it.span.end..token.span.start].contains('\n')
                });
                frames
                    .last_mut()
                    .into_iter()
                    .for_each(|it| it.name = word.filter(|_| !is_declared).or(it.name));
            }
            _ => {
                for (id, text) in texts(&tokens[at..], strings) {
                    let blank = Entry {
                        id,
                        source: Source::Code,
                        group: group.clone(),
                        position: file.position(token.span.start),
                        ..Entry::default()
                    };
                    entries.extend(place(&frames, text, blank));
                }
            }
        }
    }
    entries
}

/// The literal or the resource that the tokens begin with, and that resource's name.
fn texts(tokens: &[Token], strings: &Strings) -> Vec<(Option<String>, String)> {
    if let Some(text) = tokens[0].text.as_ref().filter(|_| tokens[0].source.starts_with('"')) {
        return tidy(text).map(|text| (None, text)).into_iter().collect();
    }
    let [first, _, kind, _, name, ..] = tokens else { return Vec::new() };
    let all = (first.source == "R")
        .then(|| strings.get(&format!("{}/{}", kind.source, name.source)))
        .flatten();
    all.into_iter()
        .flatten()
        .filter_map(|text| Some((Some(name.source.into()), shown(text, strings)?)))
        .collect()
}

/// The entry for a text at this place in the code, if it is shown.
fn place(frames: &[Frame], text: String, blank: Entry) -> Option<Entry> {
    let is_literal = blank.id.is_none();
    let passes = |frame: &&Frame| {
        // A literal that is looked up is only a key.
        let is_key = is_literal && frame.call.starts_with("get");
        let converts = LOOKUPS.contains(&frame.call) || CONVERTERS.contains(&frame.call);
        !frame.is_block && converts && !is_key
    };
    let mut outwards = frames.iter().rev().skip_while(passes);
    let frame = outwards.next()?;
    let role = frame.name.unwrap_or(frame.call);
    // A field's `placeholder = { Text("…") }` is its hint.
    let slot = outwards
        .find(|it| !it.is_block || it.name.is_some())
        .filter(|it| it.call.ends_with("TextField"));
    let is_hint = slot.is_some_and(|it| matches!(it.name, Some("placeholder" | "label")));
    let is_animation = frame.call.starts_with("animate") || frame.call.starts_with("Animated");
    Some(match role {
        "testTag" => Entry { id: Some(text), ..blank },
        _ if is_animation
            || role == "add" && is_literal
            || !text.replace("%s", "").contains(char::is_alphabetic) =>
        {
            return None;
        }
        _ if HINTS.contains(&role) || is_hint && LABELS.contains(&role) => {
            Entry { hint: Some(text), ..blank }
        }
        _ if DESCRIPTIONS.contains(&role) => Entry { description: Some(text), ..blank },
        _ if LABELS.contains(&role) || LABEL_SETTERS.contains(&role) => {
            Entry { label: Some(text), ..blank }
        }
        _ => return None,
    })
}
