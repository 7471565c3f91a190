//! `--app` with a Gradle project, a split app and an obfuscated one.
#![cfg(unix)]

mod common;

use std::{env, fs};

use common::{Run, Scratch, command, finish, fixture, reprose};

/// Notes its arguments, and stands in for the one task that makes the APK.
const WRAPPER: &str = r#"echo "$@" >> calls
case "$*" in
*:app:assembleBuggyDebug) mkdir -p app/build/outputs/apk/buggy/debug; cp ../app/buggy.apk app/build/outputs/apk/buggy/debug/;;
*:app:compileBuggyDebugAndroidTestJavaWithJavac) for word; do case $word in -Preprose.tests=*) cat "${word#*=}"/* > compiled;; esac; done;;
*) printf '* What went wrong:\nNo such task.\n'; exit 1;;
esac"#;

fn inside(scratch: &Scratch, arguments: &[&str]) -> Run {
    finish(command(arguments).current_dir(scratch.path("project/app/src")))
}

#[test]
fn the_project_that_reprose_is_in_is_built_and_gets_a_test_like_its_own() {
    let scratch = Scratch::with_project();
    scratch.write("project/gradlew", WRAPPER);
    scratch.write("project/local.properties", "sdk.dir=gradle");
    let calls = || fs::read_to_string(scratch.path("project/calls")).unwrap_or_default();
    let report = fixture("reports/rotate-with-dialog.md");

    let steps = inside(&scratch, &["steps", &fixture("reports/hang.md")]);
    assert!(
        steps.assert_status(0).json["steps"][2]["source"]["file"]
            .as_str()
            .unwrap()
            .ends_with("res/xml/settings.xml")
    );
    assert_eq!(calls(), "");
    let unknown = inside(&scratch, &["explore", "--flavour", "gold"]);
    assert!(unknown.assert_status(2).text("error").contains("assembleGoldDebug` fails"));
    assert!(
        inside(&scratch, &["explore", "--no-build"])
            .assert_status(2)
            .text("error")
            .contains("no APK")
    );

    let run = inside(&scratch, &["reproduce", &report]);
    let path = run.assert_status(0).text("test");
    assert!(path.ends_with("app/src/androidTest/java/org/reprose/notes/RotateWithDialogTest.java"));
    assert!(
        run.file("test").contains("RotateWithDialogTest extends NotesTestCase {"),
        "{}",
        run.file("test")
    );
    assert!(
        run.stderr.contains("uiautomator:uiautomator") && !run.stderr.contains("espresso-core"),
        "{}",
        run.stderr
    );
    let compiled = fs::read_to_string(scratch.path("project/compiled")).unwrap();
    assert_eq!(compiled, run.file("test").replace("RotateWithDialogTest", "ReproseCandidateTest"));

    // The APK is up to date, until a source changes.
    let trace = scratch.write("a.steps", "click");
    let builds = || {
        inside(&scratch, &["replay", &trace]).assert_status(2);
        calls().matches("assembleBuggyDebug").count()
    };
    assert_eq!(builds(), 1);
    scratch.write("app/notes/java/New.java", "");
    assert_eq!(builds(), 2);
}

#[test]
fn an_obfuscated_app_shows_a_clear_reports_crash_in_a_test_with_r_id() {
    let scratch = Scratch::with_project();
    let outputs = "project/app/build/outputs";
    scratch.write(
        &format!("{outputs}/apk/buggy/release/app.apk"),
        fs::read(fixture("obfuscated/app.apk")).unwrap(),
    );
    scratch.write(
        &format!("{outputs}/mapping/buggyRelease/mapping.txt"),
        fs::read(fixture("obfuscated/mapping.txt")).unwrap(),
    );
    let run = inside(
        &scratch,
        &["reproduce", &fixture("reports/crash-on-save.md"), "--variant", "release", "--no-build"],
    );
    assert_eq!(
        run.assert_status(0).json["crash"]["frames"][0],
        "org.reprose.notes.NoteStore.directoryOf"
    );
    assert!(run.file("test").contains("onView(withId(R.id.title))"), "{}", run.file("test"));
    assert!(run.stderr.contains("has not compiled the test"), "{}", run.stderr);
}

#[test]
fn an_obfuscated_report_is_read_with_the_names_of_the_source() {
    let scratch = Scratch::new();
    let report = scratch
        .write("a.md", "Crash\n\njava.lang.NullPointerException\n\tat a.n.b(SourceFile:120)");
    let run = reprose(&["steps", &report, "--mapping", &fixture("obfuscated/mapping.txt")]);
    assert_eq!(
        run.assert_status(0).json["expected"]["frame"],
        "org.reprose.notes.NoteStore.directoryOf"
    );
}

#[test]
fn a_split_app_has_the_texts_of_its_splits() {
    let scratch = Scratch::new();
    let trace = scratch
        .write("a.steps", "tap text=\"Get started\"\nlanguage de\nexpect shown text=Notizen");
    reprose(&["replay", &trace, "--app", &fixture("split")]).assert_status(0);
}

#[test]
fn the_real_android_plug_in_builds_the_app_and_compiles_the_test() {
    if env::var_os("REPROSE_TEST_GRADLE").is_none() {
        return eprintln!("skipped: it needs Gradle 8, the Android SDK, and REPROSE_TEST_GRADLE=1");
    }
    let scratch = Scratch::with_project();
    let run = inside(&scratch, &["reproduce", &fixture("reports/permission-denied.md")]);
    assert!(
        run.assert_status(0).file("test").contains("R.id.") && !run.stderr.contains("compile"),
        "{}",
        run.stderr
    );
    inside(&scratch, &["replay", run.text("test"), "--flavour", "fixed"]).assert_status(0);
}
