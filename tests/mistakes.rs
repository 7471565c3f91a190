//! A slip in the arguments or settings is named, and does not look like success.

mod common;

use common::{Run, Scratch, fixture, reprose};

#[track_caller]
fn assert_warns(run: Run, part: &str) {
    assert!(run.assert_status(0).stderr.contains(part), "{}", run.stderr);
}

#[track_caller]
fn assert_refuses(arguments: &[&str], part: &str) {
    let run = reprose(arguments);
    assert!(run.assert_status(2).text("error").contains(part), "{}", run.json);
}

#[test]
fn a_wrong_folder_and_a_misplaced_setting_get_a_warning() {
    let folder = Scratch::new();
    assert_warns(reprose(&["check", &folder.path("")]), "no feature or step definition");
    assert_warns(reprose(&["links", "--project", &folder.path("")]), "no test calls code");
    folder.write("reprose.toml", "indent = 4\n[cucumbr]\nindent = 4");
    assert_warns(reprose(&["fmt", &folder.path("")]), "`indent` is no setting");
    assert_warns(reprose(&["check", &folder.path("")]), "`cucumbr` is no setting");

    folder.write("reprose.toml", "clear-data = true");
    let run = reprose(&["fmt", &folder.path("")]);
    assert!(!run.assert_status(0).stderr.contains("clear-data"), "{}", run.stderr);
}

#[test]
fn the_steps_of_an_issue_without_a_body_come_from_its_title() {
    let folder = Scratch::new();
    let issue = r#"{"number": 7, "title": "Crash when I tap Save", "body": null}"#;
    let run = reprose(&["steps", &folder.write("one.json", format!("[{issue}]"))]);
    assert_eq!(run.assert_status(0).json["steps"][0]["target"], "Save");
    assert_refuses(
        &["steps", &folder.write("two.json", format!("[{issue}, {issue}]"))],
        "2 issues",
    );
    assert_refuses(&["steps", &folder.write("bare.json", r#"[{"number": 7}]"#)], "no issue has a");
}

#[test]
fn what_cannot_work_is_refused_before_a_device_starts() {
    let (folder, app) = (Scratch::new(), fixture("app/buggy.apk"));
    let test = folder.write("ATest.java", r#"getLaunchIntentForPackage("com.other");"#);
    assert_refuses(&["replay", &test, "--app", &app], "starts com.other, but the app is");
    let (report, out) = (fixture("reports/crash-on-save.md"), folder.path(""));
    assert_refuses(
        &["reproduce", &report, "--app", &app, "--out", &out, "--junit", &out],
        "is a folder",
    );
}
