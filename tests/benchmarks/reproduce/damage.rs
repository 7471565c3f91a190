//! Makes a report worse in the ways that real ones are.

use clap::ValueEnum;
use reprose_report::{Action, Step};

#[derive(Clone, Copy, ValueEnum)]
pub enum Damage {
    /// Delete the first step that is not the launch, if another follows.
    FirstStep,
    /// Delete the step in the middle, if one comes before it and one after.
    MiddleStep,
    /// Replace a tenth of the steps' words, at least one, by a synonym or else a misspelling.
    Words,
}

const SYNONYMS: [&[&str]; 22] = [
    &["click", "tap", "press", "hit"],
    &["select", "choose", "pick"],
    &["open", "launch", "start"],
    &["enter", "input", "type", "write"],
    &["delete", "remove", "erase"],
    &["add", "create", "insert"],
    &["edit", "modify", "change"],
    &["disable", "deactivate"],
    &["enable", "activate"],
    &["settings", "preferences", "options"],
    &["rotate", "turn"],
    &["phone", "device"],
    &["screen", "page", "view"],
    &["app", "application", "program"],
    &["button", "key"],
    &["folder", "directory"],
    &["empty", "blank"],
    &["refresh", "reload", "update"],
    &["stop", "end", "halt"],
    &["send", "share"],
    &["image", "picture", "photo"],
    &["a", "the"],
];

impl Damage {
    pub fn apply(self, text: &str) -> Option<String> {
        let report = reprose_report::parse(text, &[]);
        let mut steps: Vec<&Step> =
            report.steps.iter().filter(|it| it.action != Action::Launch).collect();
        steps.dedup_by_key(|step| step.span.clone());
        let deleted = match self {
            Self::FirstStep if steps.len() >= 2 => steps[0],
            Self::MiddleStep if steps.len() >= 3 => steps[steps.len() / 2],
            Self::Words if !steps.is_empty() => return Some(replace_words(text, &steps)),
            _ => return None,
        };
        Some([&text[..deleted.span.start], &text[deleted.span.end..]].concat())
    }
}

fn replace_words(text: &str, steps: &[&Step]) -> String {
    let mut random = fastrand::Rng::with_seed(text.len() as u64);
    let mut pieces: Vec<String> = Vec::new();
    let mut in_steps = Vec::new();
    let mut offset = 0;
    for piece in text.split_inclusive(|c: char| !c.is_ascii_alphabetic()) {
        let is_word = piece.starts_with(|c: char| c.is_ascii_alphabetic());
        if is_word && steps.iter().any(|step| step.span.contains(&offset)) {
            in_steps.push(pieces.len());
        }
        offset += piece.len();
        pieces.push(piece.into());
    }
    random.shuffle(&mut in_steps);
    for &index in &in_steps[..in_steps.len().div_ceil(10)] {
        let word = pieces[index].trim_end_matches(|c: char| !c.is_ascii_alphabetic()).to_owned();
        pieces[index] = pieces[index].replacen(&word, &replacement(&word, &mut random), 1);
    }
    pieces.concat()
}

fn replacement(word: &str, random: &mut fastrand::Rng) -> String {
    let lower = word.to_lowercase();
    let group = SYNONYMS.iter().find(|group| group.contains(&lower.as_str()));
    let others: Vec<&str> =
        group.into_iter().flat_map(|it| it.iter().copied()).filter(|it| *it != lower).collect();
    random.choice(others).map(String::from).unwrap_or_else(|| {
        let doubled = random.usize(..word.len());
        [&word[..=doubled], &word[doubled..]].concat()
    })
}
