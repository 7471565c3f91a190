use std::path::Path;

use reprose_device::{Container, End, Player, Trace, embedded::TestOutcome};
use reprose_support::{Cache, Job};

use super::*;
use crate::{App, confirm::run_test, devices};

/// Every kind of event, each with a check that it had its effect.
const TOUR: &str = r#"
tap text="Get started"
long-press row=1
expect shown text="Rename"
back
expect absent text="Rename"
menu
tap text="Sketch"
double-tap id=canvas
expect text "Double tapped" in id=gesture
swipe left on id=canvas
expect text "Swiped left" in id=gesture
drag up on id=canvas
expect text "Dragged up" in id=gesture
zoom in on id=canvas
expect text "Zoomed in" in id=gesture
back
tap id=disc
type "a\"b\\u000a $x */ é😀" into id=title
expect text "a\"b\\u000a $x */ é😀" in id=title
enter
rotate landscape
tap id=add_location
tap id=permission_allow_button
expect enabled id=save
rotate portrait
home
launch
expect shown id=title
back
tap id=corner
tap id=checkbox row=2
expect checked id=checkbox row=2
scroll down
tap row=20
back
wait 1
file "Download/a.txt" containing "hello"
airplane-mode on
dark-mode on
language de
kill
launch
"#;

#[test]
fn every_event_does_the_same_under_espresso_in_both_languages() {
    let app =
        App::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/app/fixed.apk"))
            .unwrap();
    let options = crate::Settings::default().options("").unwrap();
    let mut device =
        devices::start(&app, 35, &options, &Cache::locate().unwrap(), &Job::silent()).unwrap();
    let events = Trace::parse(TOUR).unwrap().events();
    let mut replay = Player::new(&mut device).replay(&events).unwrap();
    assert_eq!(replay.end, End::Completed, "after {}", events[replay.played.len() - 1]);

    // The fixture has no RecyclerView, so its list poses as one that had to be scrolled.
    let posing = &mut replay.played[1];
    posing.scrolled = true;
    for widget in posing.screen.widgets.iter_mut().filter(|widget| widget.is_list()) {
        widget.container = Some(Container::RecyclerView);
    }
    // Nor has it a view that is upside down.
    replay.played[0].screen.widgets.iter_mut().for_each(|widget| widget.is_turned = true);
    for language in [Language::Java, Language::Kotlin] {
        let block = Block {
            comment: "*/ \\u000a oops".into(),
            actions: events.iter().zip(&replay.played).collect(),
        };
        let plan = TestPlan {
            app: &app,
            stem: "Tour",
            about: Vec::new(),
            blocks: vec![block],
            unfinished: None,
        };
        let test = write(&plan, Some(language));
        assert!(
            ["scrollUntilShown(", "onData(", "whereDrawn("].iter().all(|it| test.text.contains(it)),
            "{}",
            test.text
        );
        let outcome = run_test(&mut device, &test).unwrap();
        assert!(matches!(outcome, TestOutcome::Passed), "{outcome:?}\n{}", test.text);
    }
}

#[test]
fn any_name_gives_a_class_name() {
    let stems = ["crash-on-save", "1053", "../é $x", ""].map(class_stem);
    assert_eq!(stems, ["CrashOnSave", "Report1053", "X", "Report"]);
}
