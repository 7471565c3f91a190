//! DroidBot's output folder: a file for each event, and one for each state.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use reprose_device::{Event, Gesture, Selector, Touch};
use reprose_support::{Error, Result, read_text};
use serde_json::Value;

use crate::{
    Action, Aim, Recording,
    model::{entry_name, key, side},
};

const LONGEST_LABEL: usize = 100;

pub(crate) fn read(folder: &Path) -> Result<Recording> {
    let folder = if folder.ends_with("events") { folder.join("..") } else { folder.into() };
    let files = json_files(&folder.join("events"));
    if files.is_empty() {
        return Err(Error::BadInput(format!(
            "cannot import {}: it has no events/*.json. Give DroidBot's output folder.",
            folder.display()
        )));
    }
    let states = json_files(&folder.join("states")).into_iter().filter_map(|file| json(&file));
    let views: HashMap<String, Value> = states
        .filter_map(|mut state| {
            Some((state["state_str"].as_str()?.to_owned(), state["views"].take()))
        })
        .collect();
    let mut recording = Recording::default();
    for file in files {
        match json(&file) {
            Some(log) => {
                let others = log["start_state"].as_str().and_then(|state| views.get(state));
                add(&log["event"], others.unwrap_or(&Value::Null), &mut recording);
            }
            None => recording.leave_out("damaged files"),
        }
    }
    let log = read_text(&folder.join("logcat.txt")).unwrap_or_default();
    let fatal = log.find("FATAL EXCEPTION").map(|at| reprose_report::parse(&log[at..], &[]));
    recording.crash = fatal.and_then(|report| report.trace?.chain.into_iter().next());
    Ok(recording)
}

/// By the time in the name, and then by the number that some versions add.
fn json_files(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> =
        files.filter(|it| it.extension().is_some_and(|it| it == "json")).collect();
    files.sort_by_cached_key(|file| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let numbers = name.split(|it: char| !it.is_ascii_digit()).filter_map(|it| it.parse().ok());
        numbers.collect::<Vec<u64>>()
    });
    files
}

fn json(file: &Path) -> Option<Value> {
    serde_json::from_str(&read_text(file).ok()?).ok()
}

fn add(event: &Value, views: &Value, recording: &mut Recording) {
    let kind = event["event_type"].as_str().unwrap_or("unknown");
    let text = |key: &str| event[key].as_str().unwrap_or_default();
    let view = name(&event["view"], views, kind).map(Aim::Named);
    let action = match (kind, view) {
        ("touch" | "select" | "unselect", Some(view)) => Action::Touch(Touch::Tap, view),
        ("long_touch", Some(view)) => Action::Touch(Touch::LongPress, view),
        ("set_text", Some(view)) => Action::Type(text("text").into(), view),
        ("scroll", view) if let Some(towards) = side(text("direction")) => {
            let gesture = Gesture::Scroll(towards);
            view.map_or(Action::Plain(Event::Gesture(gesture, None)), |it| {
                Action::Gesture(gesture, it)
            })
        }
        ("key", _) if let Some(key) = key(text("name")) => return recording.push(key),
        ("intent", _) if text("intent").starts_with("am start") => {
            return recording.push(Event::Launch);
        }
        ("intent", _) if text("intent").starts_with("am force-stop") => {
            return recording.push(Event::Kill);
        }
        ("kill_app", _) => return recording.push(Event::Kill),
        // All that came before is forgotten with the app's data.
        ("fresh_restart", _) => {
            recording.leave_out("runs before the last reinstall");
            return recording.actions.clear();
        }
        _ => return recording.leave_out(&format!("`{kind}` events")),
    };
    recording.actions.push(action);
}

/// A row has no name of its own, so it is named after the first words inside it.
fn name(view: &Value, views: &Value, kind: &str) -> Option<Selector> {
    let part =
        |view: &Value, key: &str| view[key].as_str().filter(|it| !it.is_empty()).map(String::from);
    let is_field = view["editable"] == true || kind == "set_text";
    let mut selector = Selector {
        id: part(view, "resource_id").map(|id| entry_name(&id).into()),
        text: part(view, "text").filter(|text| !is_field && text.len() <= LONGEST_LABEL),
        description: part(view, "content_description"),
        ..Selector::default()
    };
    if selector.text.is_none() && selector.description.is_none() && !is_field && kind != "scroll" {
        let mut inside = vec![view];
        // The count guards against a damaged state whose views hold each other.
        for _ in 0..views.as_array().map_or(0, Vec::len) {
            let Some(next) = inside.pop() else { break };
            if let Some(text) = part(next, "text").filter(|text| text.len() <= LONGEST_LABEL) {
                return Some(Selector { text: Some(text), ..Selector::default() });
            }
            let children = next["children"].as_array().into_iter().flatten().rev();
            inside.extend(children.filter_map(|index| views.get(index.as_u64()? as usize)));
        }
    }
    if selector == Selector::default() {
        selector.class = Some(part(view, "class")?.rsplit('.').next()?.into());
    }
    Some(selector)
}
