//! Controls that every app has, known by their usual names.

use reprose_matching::{Kind, words};

use crate::page::{Control, Page};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stock {
    Confirm,
    /// Gets past a tutorial or a notice.
    Proceed,
    Cancel,
    Create,
    Overflow,
    Drawer,
    Up,
    Allow,
    Deny,
}

const FIRST_WORDS: [(Stock, &str); 4] = [
    (Stock::Confirm, "ok okay yes save done submit confirm apply set finish send login update"),
    (Stock::Proceed, "skip next continue accept agree got understood proceed"),
    (Stock::Cancel, "cancel no close dismiss later not never discard decline"),
    (Stock::Create, "add new create insert compose plus fab"),
];

pub(super) fn stock(control: &Control) -> Option<Stock> {
    let candidate = &control.candidate;
    if control.field.is_some() || control.checked.is_some() || !control.tappable {
        return None;
    }
    let description = candidate.description.to_lowercase();
    let names = words(&format!("{} {} {description}", candidate.identifier, candidate.icon));
    let has = |word: &str| names.iter().any(|name| name == word);
    if has("permission") && (has("allow") || has("deny")) {
        return Some(if has("allow") { Stock::Allow } else { Stock::Deny });
    }
    let label = candidate.text.to_lowercase();
    if description == "more options" || has("overflow") || label == "more" || label == "more…" {
        return Some(Stock::Overflow);
    }
    if label.is_empty() && (has("drawer") || has("hamburger")) {
        return Some(Stock::Drawer);
    }
    if description.ends_with("navigate up") || label.is_empty() && has("back") {
        return Some(Stock::Up);
    }
    if label == "+" {
        return Some(Stock::Create);
    }
    if control.is_data {
        return None;
    }
    let said = words(label.trim_start_matches("i "));
    if ["get started", "start", "begin", "let's go", "let's start"]
        .contains(&label.trim_end_matches('!'))
    {
        return Some(Stock::Proceed);
    }
    if ["log in", "sign in", "sign up", "register", "connect"].contains(&label.as_str()) {
        return Some(Stock::Confirm);
    }
    let clues = match said.first() {
        Some(_) if said.len() > 4 => &[],
        Some(first) => std::slice::from_ref(first),
        None if candidate.kind == Kind::Icon => names.as_slice(),
        None => &[],
    };
    let fits = |known: &str| known.split(' ').any(|word| clues.iter().any(|clue| clue == word));
    FIRST_WORDS.iter().find(|(_, known)| fits(known)).map(|(stock, _)| *stock)
}

/// Whether it looks like the button that sends off the page's form or answers its question.
pub(super) fn submits(control: &Control, page: &Page) -> bool {
    let has_form = page.fields().next().is_some();
    let is_button = |control: &&Control| control.candidate.kind == Kind::Button;
    match stock(control) {
        Some(Stock::Confirm) => true,
        // "Add location" beside "Save" adds to the form, and does not send it.
        Some(Stock::Create | Stock::Proceed) => {
            has_form && !page.controls.iter().any(|it| stock(it) == Some(Stock::Confirm))
        }
        Some(_) => false,
        None if !is_button(&control) => false,
        None => {
            page.is_overlay() || has_form && page.controls.iter().filter(is_button).count() <= 2
        }
    }
}

/// The stock control that a step's bare verb asks for, whatever its label.
pub(super) fn stock_verb(target: &str) -> Option<Stock> {
    let said = words(target);
    match said.first().map(String::as_str).filter(|_| said.len() <= 2)? {
        "submit" | "confirm" | "save" | "accept" | "apply" | "ok" | "finish" | "validate" => {
            Some(Stock::Confirm)
        }
        "cancel" | "dismiss" | "close" | "abort" => Some(Stock::Cancel),
        "add" | "create" | "new" => Some(Stock::Create),
        _ => None,
    }
}
