//! A report on a screen of Compose, end to end.

mod common;

use common::{Scratch, fixture, reprose};

#[test]
fn a_report_on_compose_becomes_a_compose_test() {
    let out = Scratch::new();
    let (report, app) = (fixture("modern/reports/no-servings.md"), fixture("modern/debug.apk"));
    let run = reprose(&["reproduce", &report, "--app", &app, "--out", &out.path("tests")]);
    assert_eq!(run.assert_status(0).text("verdict"), "reproduced");
    assert_eq!(run.json["crash"]["exception"], "java.lang.ArithmeticException");
    assert!(run.file("test").contains("createEmptyComposeRule()"), "{}", run.file("test"));
}

#[test]
fn a_network_that_is_none_is_refused() {
    let (trace, app) = (fixture("sign-in.steps"), fixture("modern/debug.apk"));
    let run = reprose(&["replay", &trace, "--app", &app, "--network", "online"]);
    assert!(run.assert_status(2).stderr.contains("Give `offline`, `allow`"), "{}", run.stderr);
}
