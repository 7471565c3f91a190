use std::path::Path;

use reprose_device::{End, Failure, Player, Trace, embedded::TestOutcome};
use reprose_support::{Cache, Job};

use super::*;
use crate::{Settings, confirm::run_test, devices};

/// Views, then nodes in every kind of window, each with a check of its effect, and then a crash.
const TOUR: &str = r#"
tap text="Jar 20"
tap text="Eat"
wait 3
tap text="Tools"
tap text="Remind me"
tap text="Allow"
notifications
tap text="Time to cook"
expect disabled text="Add"
type "a\"b $x é" into hint="Title"
enter
expect shown text="31 recipes"
tap class=CheckBox row=2
expect checked class=CheckBox row=2
long-press text="Soup 20"
tap text="Remove"
expect absent text="Soup 20"
tap description="More options"
tap text="Preferences"
expect shown text="Ready"
tap id=metric
rotate landscape
expect checked id=metric
rotate portrait
swipe left on id=courses
expect shown text="Course 2"
tap text="Classic"
expect shown text="Classic share"
type "0" into hint="Servings"
tap text="Divide"
"#;

#[test]
fn a_tour_of_compose_ends_in_the_same_crash_as_a_test() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/modern");
    let options = Settings::default().options("").unwrap();
    let events = Trace::parse(TOUR).unwrap().events();
    for (apk, languages, call) in [
        ("debug.apk", &[Language::Java, Language::Kotlin][..], "performScrollToNode("),
        ("release.apk", &[Language::Java], "swipeUntilShown("),
    ] {
        let app = App::open(&fixtures.join(apk)).unwrap();
        let cache = Cache::locate().unwrap();
        let mut device = devices::start(&app, 35, &options, &cache, &Job::silent()).unwrap();
        let replay = Player::new(&mut device).replay(&events).unwrap();
        let End::Failed(Failure::Crash(played)) = &replay.end else {
            panic!("{:?} after {}", replay.end, events[replay.played.len() - 1])
        };
        for &language in languages {
            let actions = events.iter().zip(&replay.played).collect();
            let blocks = vec![Block { comment: "A tour".into(), actions }];
            let plan =
                TestPlan { app: &app, stem: "Tour", about: Vec::new(), blocks, unfinished: None };
            let test = write(&plan, Some(language));
            assert!(test.text.contains(call), "{}", test.text);
            match run_test(&mut device, &test).unwrap() {
                TestOutcome::AppFailed(Failure::Crash(crash)) => {
                    assert_eq!(crash.cause.exception, "java.lang.ArithmeticException", "{crash:?}");
                    assert_eq!(crash.cause.frames[0], played.cause.frames[0]);
                }
                other => panic!("{other:?}\n{}", test.text),
            }
        }
    }
}
