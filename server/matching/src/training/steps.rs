//! Writes, by rule, the steps that a person might write for a widget.

use fastrand::Rng;

use crate::{Candidate, Kind, Query, lexicon::synonym_groups, phrase::Phrase, words};

const LONGEST_NAME: usize = 7;
/// What people add to a label, when the screen offers nothing better.
const ADDITIONS: &[&str] = &["record", "list", "data", "project", "game", "above", "again"];

/// The scores that a step should get for its widget.
pub(super) type Band = (f32, f32);

const SAME: Band = (0.96, 1.0);
const UNSEEN_NAME: Band = (0.78, 0.91);
const REWORDED: Band = (0.68, 0.9);
const INDIRECT: Band = (0.6, 0.85);

pub(super) struct Step {
    pub query: Query,
    pub band: Band,
    /// The widget's name from which the step was made.
    pub source: String,
    pub uses_synonym: bool,
}

pub(super) fn write(widget: &Candidate, random: &mut Rng) -> Option<Step> {
    let (source, band) = choose_name(widget, random)?;
    let mut phrase = words(&source);
    let rule = random.u32(..10);
    let is_changed = match rule {
        0 | 1 => drop_a_word(&mut phrase, random),
        2..=4 => swap_a_synonym(&mut phrase, random),
        5 => misspell(&mut phrase, random),
        6 | 7 => add_a_word(&mut phrase, widget, random),
        _ => false,
    };
    let band =
        if is_changed { (REWORDED.0.min(band.0 - 0.08), REWORDED.1.min(band.1)) } else { band };
    let query = Query {
        phrase: phrase.join(" "),
        kind: (random.f32() < 0.3).then(|| call_it(widget.kind, random)).flatten(),
        place: (random.f32() < 0.15).then(|| roughly(widget.place, random)),
    };
    Some(Step { query, band, source, uses_synonym: is_changed && (2..=4).contains(&rule) })
}

/// People name what they see, so a programmer's name stands for their guess at a nameless widget.
fn choose_name(widget: &Candidate, random: &mut Rng) -> Option<(String, Band)> {
    let holds_a_value = widget.kind.holds_a_value();
    let shows_name = !widget.hint.is_empty() || !widget.text.is_empty() && !holds_a_value;
    let takes_caption = !shows_name && (holds_a_value || widget.kind == Kind::Checkbox);
    let first = |texts: &[String]| texts.first().cloned().unwrap_or_default();
    let names = [
        (widget.text.clone(), SAME, if widget.kind == Kind::Field { 0 } else { 20 }),
        (widget.hint.clone(), SAME, 20),
        (widget.description.clone(), SAME, if shows_name { 2 } else { 10 }),
        (first(&widget.neighbours), UNSEEN_NAME, if takes_caption { 20 } else { 0 }),
        (Phrase::of_name(&widget.icon).text, UNSEEN_NAME, if shows_name { 0 } else { 10 }),
        (Phrase::of_name(&widget.icon).text, INDIRECT, usize::from(shows_name)),
        (Phrase::of_name(&widget.identifier).text, UNSEEN_NAME, if shows_name { 0 } else { 8 }),
        (Phrase::of_name(&widget.identifier).text, (0.45, 0.8), usize::from(shows_name)),
        (first(&widget.children), INDIRECT, 3),
    ];
    let lots: Vec<_> = (names.iter())
        .filter(|(name, ..)| (1..=LONGEST_NAME).contains(&words(name).len()))
        .flat_map(|name| std::iter::repeat_n(name, name.2))
        .collect();
    // A row's own id is no name that a person would guess.
    let (name, band, _) =
        random.choice(lots).filter(|it| it.1 == SAME || widget.kind != Kind::Text)?;
    let is_also_shown =
        words(name) == words(&widget.text) || words(name) == words(&widget.description);
    Some((name.clone(), if is_also_shown { SAME } else { *band }))
}

fn drop_a_word(phrase: &mut Vec<String>, random: &mut Rng) -> bool {
    let telling: Vec<usize> = (0..phrase.len()).filter(|&at| phrase[at].len() > 3).collect();
    if telling.len() < 2 {
        return false;
    }
    phrase.remove(telling[random.usize(..telling.len())]);
    true
}

fn swap_a_synonym(phrase: &mut [String], random: &mut Rng) -> bool {
    let mut swaps = Vec::new();
    for (_, group) in synonym_groups().filter(|(strength, _)| *strength >= 0.7) {
        for (at, word) in phrase.iter().enumerate().filter(|it| group.contains(&it.1.as_str())) {
            swaps.extend(group.iter().filter(|other| *other != word).map(|&other| (at, other)));
        }
    }
    random.choice(swaps).map(|(at, other)| phrase[at] = other.into()).is_some()
}

fn misspell(phrase: &mut [String], random: &mut Rng) -> bool {
    let Some(word) = phrase.iter_mut().find(|word| word.len() > 5 && word.is_ascii()) else {
        return false;
    };
    word.remove(random.usize(1..word.len() - 1));
    true
}

fn add_a_word(phrase: &mut Vec<String>, widget: &Candidate, random: &mut Rng) -> bool {
    let context = widget.siblings.iter().chain(&widget.children).chain([&widget.parent]);
    let context = context.chain(widget.neighbours.first()).take(3).flat_map(|text| words(text));
    let near: Vec<String> =
        context.filter(|word| word.len() > 3 && !phrase.contains(word)).collect();
    let word = random.choice(near).filter(|_| random.bool());
    let word = word.or_else(|| random.choice(ADDITIONS).map(|&word| word.into()));
    word.filter(|word| !phrase.contains(word)).map(|word| phrase.push(word)).is_some()
}

fn call_it(kind: Kind, random: &mut Rng) -> Option<Kind> {
    match kind {
        Kind::Text | Kind::Other => None,
        Kind::Field | Kind::Slider => Some(kind),
        _ => Some(if random.f32() < 0.25 { Kind::Button } else { kind }),
    }
}

/// As "top right" or "at the bottom" would say it.
fn roughly((x, y): (f32, f32), random: &mut Rng) -> (f32, f32) {
    let third = |at: f32| [0.1, 0.5, 0.9][((at * 3.0) as usize).min(2)];
    (if random.bool() { third(x) } else { 0.5 }, third(y))
}
