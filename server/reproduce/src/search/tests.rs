use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use reprose_matching::Matcher;

use super::{fake::FakeApp, *};
use crate::{Settings, detours::drop_detours, moves::Hints, oracle::describe_failure};

/// What the search made of the report, and its effort.
fn search(app: &'static str, report: &str, atlas: &mut Atlas) -> (String, usize) {
    let report = reprose_report::parse(report, &[]);
    let (matcher, options) = (Matcher::lexical(), Settings::default().options("").unwrap());
    let guide =
        Guide { report: &report, matcher: &matcher, hints: Hints::none(&report), script: &[] };
    let mut device = FakeApp::new(app);
    let surveyor = Surveyor::new(&matcher, Default::default());
    let mut search = Search::new(guide, surveyor, atlas, Player::new(&mut device), &options);
    assert!(search.begin().unwrap().is_none());
    let moves = Cell::new(0);
    let stop = search.run(&Job::silent(), || moves.replace(moves.get() + 1) < 1000).unwrap();
    let effort = search.walker.effort;
    let outcome = match stop {
        Stop::Found(found) => {
            let Evidence::Failure(failure) = &found.evidence else { panic!("{found:?}") };
            let far_off = Instant::now() + Duration::from_secs(3600);
            let path = drop_detours(search.player(), &[], &found, far_off, &Job::silent())
                .unwrap()
                .unwrap();
            let events: Vec<_> = path.only_events().iter().map(Event::to_string).collect();
            format!(
                "{}: {}",
                describe_failure(failure),
                events.join("; ").replace("text=", "").replace('"', "")
            )
        }
        _ => {
            let stuck = search
                .partial()
                .stuck
                .map(|it| format!("stuck at {} near {}", it.step + 1, it.nearest[0]));
            let met: Vec<_> =
                search.side_failures.iter().map(|it| describe_failure(&it.failure)).collect();
            let blocked = search.in_the_way(&search.partial()).map(|_| "blocked".into());
            format!("{}, met {met:?}", blocked.or(stuck).unwrap_or("completed".into()))
        }
    };
    (outcome, effort)
}

#[track_caller]
fn check(app: &'static str, steps: &str, expected: &str) {
    let report = format!("The app crashes\n\nSteps to reproduce:\n{steps}");
    assert_eq!(search(app, &report, &mut Atlas::default()).0, expected);
}

const DEEP: &str = "
    Main: Help > Help, Shop > Shop, Account > Account
    Help: Licence, Contact
    Shop: Fruit, Bread
    Account: Photo, Privacy > Privacy
    Privacy: History, Export data > !Full";

#[test]
fn a_report_may_start_screens_after_the_launch() {
    check(
        DEEP,
        "1. Tap Export data",
        "Full in Privacy.onClick: tap Account; tap Privacy; tap Export data",
    );
}

#[test]
fn a_dead_end_with_the_same_label_is_backed_out_of() {
    check(
        "Main: Photos > Empty, Shared photos > Album
         Empty: Help
         Album: Slideshow > !Lost",
        "1. Tap Photos\n2. Tap Slideshow",
        "Lost in Album.onClick: tap Shared photos; tap Slideshow",
    );
}

#[test]
fn one_sentence_fills_in_a_form_and_saves_it() {
    check(
        "Main: Help, New contact > Form
         Form: Name_, Save > !Null after typing",
        "1. Create a contact",
        "Null in Form.onClick: tap New contact; type Test into hint=Name; tap Save",
    );
}

#[test]
fn a_crash_off_the_steps_is_not_the_reported_one() {
    check(
        "Main: Share > Sheet, Help > !Other
         Sheet: Copy link",
        "1. Tap Share\n2. Tap Copy link",
        r#"completed, met ["Other in Main.onClick"]"#,
    );
}

#[test]
fn the_search_goes_on_past_a_crash_that_the_trace_rules_out() {
    check(
        "Main: Sync > !a.OtherError, Tools > Tools
         Tools: Sync > !a.NullError",
        "1. Tap Sync\n\n```\na.NullError: none\n\tat org.app.Tools.onClick(Tools.java:1)\n```",
        "NullError in Tools.onClick: tap Tools; tap Sync",
    );
}

#[test]
fn a_stuck_search_names_the_step_and_the_nearest_widget() {
    check(
        "Main: Share > Sheet\nSheet: Copy, Open the list of printers in the office",
        "1. Tap Share\n2. Tap \"Print as PDF now\"",
        "stuck at 2 near Open the list of printers in the office, met []",
    );
}

#[test]
fn an_opposite_does_not_do_the_step() {
    check(
        "Main: Bigger text > !Huge",
        "1. Tap Smaller text",
        r#"stuck at 1 near Bigger text, met ["Huge in Main.onClick"]"#,
    );
}

#[test]
fn the_graph_of_one_search_shortens_the_next() {
    let mut atlas = Atlas::default();
    let report = "It crashes\n\nSteps to reproduce:\n1. Tap Export data";
    let (first, cold) = search(DEEP, report, &mut atlas);
    let (second, warm) = search(DEEP, report, &mut atlas);
    assert_eq!((second, warm), (first, walker::RESET_EFFORT + 3));
    assert!(cold > warm);
}

#[test]
fn a_left_out_step_that_leaves_no_sign_is_found() {
    check(
        "Main: Help > Help, Tools > Tools, Refresh > !Stale after Forget
         Help: Licence, Contact
         Tools: Count, Forget, Sort",
        "1. Tap Refresh",
        "Stale in Main.onClick: tap Tools; tap Forget; back; tap Refresh",
    );
}

#[test]
fn only_the_likely_reading_of_the_steps_is_blocked_by_another_crash() {
    let report = |app, expected| {
        let report = "1. Tap Share\n2. Tap Print\n\n```\na.NullError\n\tat org.app.Sheet.print(Sheet.java:1)\n```";
        assert_eq!(search(app, report, &mut Atlas::default()).0, expected);
    };
    report("Main: Share > !a.Other", r#"blocked, met ["Other in Main.onClick"]"#);
    report(
        "Main: Share > Sheet, Tools > Tools\nSheet: Copy\nTools: Share logs > !a.Other",
        r#"stuck at 2 near Copy, met ["Other in Tools.onClick"]"#,
    );
}
