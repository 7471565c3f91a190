//! Capturing and minimizing traces, with the real binary and JVM.

mod common;

use common::{Run, Scratch, fixture, reprose};

const NOISY: &str = r#"tap text="Get started"
tap id=corner
back
tap text="Book club"
tap id=highlight
back
tap id=disc
type "Dinner" into id=title
tap id=bigger_text
type "Crème brûlée" into id=body
tap id=save
"#;

fn minimize(traces: &[&str], out: &Scratch, more: &[&str]) -> Run {
    let app = fixture("app/buggy.apk");
    reprose(&[&["minimize", "--app", &app, "--out", &out.path("out")], traces, more].concat())
}

fn events(trace: &str) -> Vec<&str> {
    trace.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect()
}

#[test]
fn traces_are_sorted_by_crash_and_each_crash_is_cut_to_its_cause() {
    let out = Scratch::new();
    let (first, second) =
        (out.write("a.steps", NOISY), out.write("b.steps", NOISY.replace("Dinner", "Tea")));
    // It starts in the middle of a session, two screens from the launch.
    let late = "# crash: java.lang.StringIndexOutOfBoundsException at org.reprose.notes.AboutActivity.showLicence\n\
        tap text=About\nrotate landscape\ntap id=licence";
    let (late, damaged) =
        (out.write("late.steps", late), out.write("damaged.steps", "back\nclick here"));
    let harmless = out.write("harmless.steps", "tap text=\"Get started\"\n\ntap id=corner");
    let run = minimize(
        &[&first, &second, &late, &damaged, &harmless],
        &out,
        &["--jobs", "2", "--budget", "900"],
    );

    run.assert_status(0);
    assert_eq!(
        events(&run.file("trace")),
        [
            r#"tap text="Get started""#,
            r#"tap text="Book club""#,
            r#"type "è" into id=body"#,
            "tap id=save"
        ]
    );
    assert_eq!(run.json["crash"]["frames"][0], "org.reprose.notes.NoteStore.distinctLetters");
    assert!(run.file("test").contains("// Tap \"Save and exit\""));
    assert_eq!(run.json["results"][1]["steps"].as_array().unwrap().len(), 4, "{}", run.json);
    for message in [
        "damaged.steps:2: unknown event",
        "late.steps:2: `tap text=\"About\"` fits no",
        "harmless.steps:3: the trace plays to its end",
    ] {
        assert!(run.stderr.contains(message), "{}", run.stderr);
    }
    assert!(!run.stderr.contains("unlike the trace"), "{}", run.stderr);
}

#[test]
fn mining_needs_no_app() {
    let out = Scratch::new();
    for (index, letters) in ["ABCDEFGH", "ABCEGH", "ABCEFGH", "ABCDEGH"].iter().enumerate() {
        let taps: String = letters.chars().map(|letter| format!("tap id={letter}\n")).collect();
        out.write(
            &format!("field/{index}.steps"),
            format!("type \"{index}\" into id=name\n{taps}"),
        );
    }
    let run = reprose(&["minimize", &out.path("field"), "--out", &out.path("out")]);
    assert_eq!(run.assert_status(0).json["replays"], 0);
    assert_eq!(
        events(&run.file("trace")).concat().replace("tap id=", ""),
        "type \"1\" into id=nameABCEGH"
    );
}

#[test]
fn an_import_is_played_to_name_its_widgets() {
    let out = Scratch::new();
    let flow = "appId: org.reprose.notes\n---\n- launchApp\n- tapOn: GET ST.*\n- tapOn: {id: 'org.reprose.notes:id/disc'}\n\
        - tapOn: Title\n- inputText: Tea\n- back\n- tapOn: More options\n- tapOn: {point: '5%,90%'}\n- tapOn: Print";
    let (flow, app) = (out.write("flow.yaml", flow), fixture("app/buggy.apk"));
    let run = reprose(&["import", &flow, "--app", &app, "--out", &out.path("")]);
    assert_eq!(
        events(&run.assert_status(0).file("trace")),
        [
            r#"tap text="Get started""#,
            "tap id=disc",
            r#"type "Tea" into id=title"#,
            "back",
            r#"tap description="More options""#,
            "back",
            r#"tap text="Print""#,
        ]
    );
    assert!(run.stderr.contains("1 events met no widget"), "{}", run.stderr);
}

#[test]
fn the_capture_library_records_by_widget_and_keeps_no_text() {
    let run =
        reprose(&["replay", &fixture("CaptureTest.java"), "--app", &fixture("app/captured.apk")]);
    assert_eq!(run.assert_status(0).json["passed"], true);
}
