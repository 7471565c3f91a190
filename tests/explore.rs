mod common;

use common::{Scratch, fixture, reprose};

#[test]
fn exploring_maps_the_screens_and_saves_traces_that_crash_again() {
    let (out, app) = (Scratch::new(), fixture("app/buggy.apk"));
    let run = reprose(&["explore", "--app", &app, "--out", &out.path(""), "--budget", "30"]);
    let screens = run.assert_status(0).json["screens"].as_u64().unwrap();
    assert!(screens >= 4, "{}", run.json);

    let page = std::fs::read_to_string(out.path("graph.html")).unwrap();
    assert_eq!(page.matches("<section").count() as u64, screens);
    assert!(page.contains("src=\"data:image/png;base64,") && page.contains("EditorActivity"));
    let dot = std::fs::read_to_string(out.path("graph.dot")).unwrap();
    assert_eq!(dot.matches(" -> ").count() as u64, run.json["transitions"].as_u64().unwrap());
    for trace in run.json["traces"].as_array().unwrap().iter().take(1) {
        let replay = reprose(&["replay", trace.as_str().unwrap(), "--app", &app]);
        assert!(replay.assert_status(1).json["crash"].is_object());
    }
}
