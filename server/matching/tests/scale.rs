//! The promised scale, for the lexical matcher and, where the cache has them, with the models.

use std::{ops::RangeInclusive, sync::LazyLock};

use reprose_matching::{Candidate, Kind, Matcher, Query, Signal, is_fetched};
use reprose_support::{Cache, Job};

const SAME: RangeInclusive<f32> = 0.95..=1.0;
const PLAUSIBLE: RangeInclusive<f32> = 0.6..=0.945;
const DOUBTFUL: RangeInclusive<f32> = 0.0..=0.55;
const UNRELATED: RangeInclusive<f32> = 0.0..=0.3;
const OPPOSITE: RangeInclusive<f32> = 0.0..=0.0;

static WITH_MODELS: LazyLock<Option<Matcher>> = LazyLock::new(|| {
    let cache = Cache::locate().unwrap();
    if !is_fetched(&cache) {
        eprintln!("skipped with models: run `reprose doctor --fetch` first");
        return None;
    }
    let (matcher, warning) = Matcher::load(&cache, &Job::silent());
    assert_eq!(warning, None);
    Some(matcher)
});

fn matchers() -> impl Iterator<Item = Matcher> {
    std::iter::once(Matcher::lexical()).chain(WITH_MODELS.clone())
}

fn button(text: &str) -> Candidate {
    Candidate { text: text.into(), kind: Kind::Button, ..Candidate::default() }
}

fn icon(name: &str) -> Candidate {
    Candidate { icon: name.into(), kind: Kind::Icon, ..Candidate::default() }
}

fn field(caption: &str) -> Candidate {
    Candidate { neighbours: vec![caption.into()], kind: Kind::Field, ..Candidate::default() }
}

#[track_caller]
fn check(phrase: &str, candidate: Candidate, expected: RangeInclusive<f32>) {
    for matcher in matchers() {
        let score = matcher.scores(&Query::new(phrase), std::slice::from_ref(&candidate))[0];
        assert!(expected.contains(&score), "{phrase:?} scores {score} for {candidate:?}");
    }
}

#[track_caller]
fn check_labels(expected: RangeInclusive<f32>, pairs: &[(&str, &str)]) {
    for &(phrase, label) in pairs {
        check(phrase, button(label), expected.clone());
        for matcher in matchers() {
            let score = matcher.similarity(phrase, label);
            assert!(expected.contains(&score), "{phrase:?} is {score} like {label:?}");
            assert_eq!(matcher.similarities(phrase, &[label.into()]), [score]);
        }
    }
}

#[track_caller]
fn check_first_wins(query: Query, candidates: [Candidate; 2]) {
    for matcher in matchers() {
        let scores = matcher.scores(&query, &candidates);
        assert!(scores[0] > scores[1], "{query:?}: {scores:?}");
    }
}

#[test]
fn the_same_label() {
    check_labels(SAME, &[("save & exit", "SAVE AND EXIT"), ("wifi", "Wi-Fi"), ("+", "+")]);
    check_labels(SAME, &[("login", "Log in…"), ("=", "="), ("设置", "设置")]);
}

#[test]
fn paraphrases_parts_and_typing_errors() {
    check_labels(PLAUSIBLE, &[("preferences", "Settings"), ("create a note", "New note")]);
    check_labels(PLAUSIBLE, &[("save", "Save and exit"), ("remove city", "Delete city")]);
    check_labels(PLAUSIBLE, &[("calender", "Calendar"), ("sign in", "Log in"), ("add", "+")]);
    check_labels(PLAUSIBLE, &[("three dots", "More options"), ("export", "Import/Export")]);
    check_labels(PLAUSIBLE, &[("deny", "Decline"), ("reminders", "Reminder")]);
}

#[test]
fn other_things() {
    check_labels(UNRELATED, &[("bluetooth", "Save"), ("settings", "Set alarm"), ("", "Save")]);
    check_labels(UNRELATED, &[("the map", "The end"), ("12", "13"), ("news", "New"), ("a", "")]);
    check_labels(DOUBTFUL, &[("share note", "Print note"), ("chapter 3", "Chapter 4")]);
}

#[test]
fn opposites_never_match() {
    check_labels(OPPOSITE, &[("enable sync", "Disable sync"), ("add city", "Delete city")]);
    check_labels(OPPOSITE, &[("start timer", "Stop timer"), ("import", "Export")]);
    check_labels(OPPOSITE, &[("log in", "Log out"), ("lock note", "Unlock note")]);
    check_labels(OPPOSITE, &[("save", "Don't save"), ("do not ask again", "Ask again")]);
    check("stop", Candidate { identifier: "stop".into(), ..button("Start") }, OPPOSITE);
}

#[test]
fn pictures_and_programmers_names() {
    check("gear", icon("ic_settings_white_24dp"), PLAUSIBLE);
    check("pencil", icon("ic_menu_edit"), PLAUSIBLE);
    check("hamburger", icon("ic_menu_black_24dp"), PLAUSIBLE);
    check("menu", icon("ic_menu_share"), UNRELATED);
    check("send", Candidate { identifier: "btnSend".into(), ..icon("") }, PLAUSIBLE);
    check("edit", Candidate { identifier: "editText1".into(), ..field("") }, UNRELATED);
}

#[test]
fn context_names_only_what_has_no_name() {
    check("postcode", field("Postcode:"), PLAUSIBLE);
    check("postcode", Candidate { siblings: vec!["Postcode".into()], ..button("Help") }, UNRELATED);
    let beside = |label: &str| Candidate { siblings: vec![label.into()], ..icon("delete") };
    check_first_wins(Query::new("delete Paris"), [beside("Paris"), beside("Rome")]);
}

#[test]
fn kind_and_place_settle_ties() {
    let query = Query { kind: Some(Kind::Field), ..Query::new("search") };
    check_first_wins(query, [Candidate { hint: "Search".into(), ..field("") }, button("Search")]);
    let query = Query { place: Some((0.5, 0.9)), ..Query::new("next") };
    let at = |place| Candidate { place, ..button("Next") };
    check_first_wins(query, [at((0.9, 0.9)), at((0.5, 0.1))]);
}

#[test]
fn a_signal_can_be_switched_off() {
    let score = |signal, phrase, candidate| {
        Matcher::lexical().without(signal).scores(&Query::new(phrase), &[candidate])[0]
    };
    assert!(UNRELATED.contains(&score(Signal::Icon, "gear", icon("settings"))));
    assert!(UNRELATED.contains(&score(Signal::Context, "town", field("Town"))));
}

#[test]
fn the_models_know_synonyms_that_the_tables_lack() {
    let Some(matcher) = &*WITH_MODELS else { return };
    let scores = matcher.scores(&Query::new("cars"), &[button("Vehicles"), button("Recipes")]);
    assert!(scores[0] > 0.5 && scores[1] < 0.3, "{scores:?}");
    assert_eq!(Matcher::lexical().similarity("cars", "Vehicles"), 0.0);
}

#[test]
fn an_unusable_cache_leaves_a_lexical_matcher_and_a_warning() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (matcher, warning) = Matcher::load(&Cache::at(file.path().into()), &Job::silent());
    assert!(warning.unwrap().contains("REPROSE_CACHE"));
    assert_eq!(matcher.similarity("save", "Save"), 1.0);
}

#[test]
fn any_text_scores_within_the_scale() {
    let pieces = ["un", "not ", "é", "İ", "+", " ", "'", "9", "log in", "ß", "🗑", "Ab", "_", "\0"];
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = || -> String {
        (0..random.usize(..7)).map(|_| pieces[random.usize(..pieces.len())]).collect()
    };
    let matcher = Matcher::lexical();
    for _ in 0..2000 {
        let candidate = Candidate { text: text(), identifier: text(), ..field(&text()) };
        let query = Query::new(text());
        let score = matcher.scores(&query, std::slice::from_ref(&candidate))[0];
        assert!((0.0..=1.0).contains(&score), "{query:?} scores {score} for {candidate:?}");
    }
}
