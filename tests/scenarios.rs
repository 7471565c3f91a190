//! `run`, `scenario`, `suggest` and `coverage`, with the real Maven, Cucumber and JaCoCo on the ferry fixture.

mod common;
#[cfg(unix)]
#[path = "common/editor.rs"]
mod editor;

use std::{fs, path::Path};

use common::{Run, Scratch, fixture, reprose};
use serde_json::{Value, json};

const PACKAGE: &str = "src/test/java/org/reprose/ferry";
const FEATURE: &str = "src/test/resources/org/reprose/ferry/boarding.feature";

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in
        fs::read_dir(from).unwrap().map(Result::unwrap).filter(|it| it.file_name() != "target")
    {
        match entry.file_type().unwrap().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => _ = fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
        }
    }
}

fn ferry() -> Scratch {
    let project = Scratch::new();
    copy(Path::new(&fixture("cucumber")), Path::new(&project.path("")));
    project
}

fn in_project(project: &Scratch, arguments: &[&str]) -> Run {
    reprose(&[arguments, &["--project", &project.path("")]].concat())
}

fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a str> {
    rows.as_array().unwrap().iter().map(|it| it[key].as_str().unwrap()).collect()
}

#[test]
fn a_scenario_that_fails_or_ends_the_jvm_costs_only_itself() {
    let project = ferry();
    let glue = "package org.reprose.ferry;\npublic class Trouble {\n\
        @io.cucumber.java.en.When(\"it sinks\") public void sinks() { System.exit(0); }\n}";
    project.write(&format!("{PACKAGE}/Trouble.java"), glue);
    let feature = "Feature: Trouble\nScenario: A\nWhen it sinks\nScenario: B\nGiven a ferry with 1 metre of deck\n\
        Then the ferry has taken 5 crowns\nScenario: C\nWhen it flies\nScenario: D\nGiven a ferry with 1 metre of deck";
    let trouble = project.write(&FEATURE.replace("boarding", "trouble"), feature);
    let run = in_project(&project, &["run", &trouble, &format!("{FEATURE}:28")]);

    let scenarios = &run.assert_status(1).json["scenarios"];
    assert_eq!(column(scenarios, "status"), ["passed", "failed", "failed", "undefined", "passed"]);
    assert_eq!(
        (&scenarios[0]["line"], &scenarios[1]["failure"]["message"]),
        (&json!(28), &json!("It ends the JVM."))
    );
    assert_eq!(scenarios[2]["failure"]["line"], 6);
    assert!(scenarios[2]["failure"]["source"][0].as_str().unwrap().ends_with("FerrySteps.java"));

    project.write(&format!("{PACKAGE}/Trouble.java"), "class Trouble { int a = }");
    assert!(
        in_project(&project, &["run"]).assert_status(2).text("error").contains("Trouble.java:[1,")
    );
}

#[test]
fn a_step_list_gets_its_missing_precondition_and_keeps_its_failing_expectation() {
    let project = ferry();
    let list = "1. A lorry \"ZZ 9\" drives onto the ferry.\n2. It should be aboard.\n3. The ferry has taken thirty crowns.";
    let run = in_project(&project, &["scenario", &project.write("list.md", list)]);
    assert_eq!(
        column(&run.assert_status(0).json["steps"], "text"),
        [
            "a ferry with 20 metres of deck",
            "the lorry \"ZZ 9\" drives on",
            "\"ZZ 9\" is aboard",
            "the ferry has taken 30 crowns"
        ]
    );
    assert_eq!(column(&run.json["steps"], "origin"), ["bridged", "reused", "reused", "reused"]);

    let wrong = project.write("wrong.md", list.replace("thirty", "twelve"));
    let run = in_project(&project, &["scenario", &wrong, "--feature", FEATURE]);
    assert_eq!(
        (run.assert_status(1).text("status"), &run.json["failure"]["line"]),
        ("failed", &json!(3))
    );
    assert_eq!(column(&run.json["steps"], "origin"), ["reused"; 3]);
}

#[test]
fn suggestions_cover_every_method_that_may_be_called() {
    let project = ferry();
    let log = project.path("log");
    let logbook = format!(
        "package org.reprose.ferry;\npublic class Logbook {{\n\
        public static boolean keep() throws Exception {{ return new java.io.File({log:?}).createNewFile(); }}\n\
        public int knots(int miles) {{ return twice(miles); }}\nprivate int twice(int it) {{ return 2 * it; }}\n}}"
    );
    project.write("src/main/java/org/reprose/ferry/Logbook.java", logbook);
    let run = in_project(&project, &["suggest", "--write"]);
    let keep = json!(["org.reprose.ferry.Logbook.keep()"]);
    assert_eq!(
        run.assert_status(0).json["unreached"],
        json!({ "it uses a file outside the scratch folder": keep })
    );
    assert!(!Path::new(&log).exists());
    assert!(
        run.json["suggestions"]
            .to_string()
            .contains("is refused with \\\"IllegalStateException\\\"")
    );

    assert_eq!(in_project(&project, &["coverage"]).json["uncovered"], keep);
    in_project(&project, &["run"]).assert_status(0);
}

#[cfg(unix)]
#[test]
fn the_code_action_delivers_a_feature_and_marks_the_step_that_nothing_fits() {
    let mut editor =
        editor::Editor::start(json!({ "workspace": { "applyEdit": false } }), json!({}));
    copy(Path::new(&fixture("cucumber")), &editor.path(""));
    editor.open(FEATURE, "gherkin", &fs::read_to_string(editor.path(FEATURE)).unwrap());
    editor.open(
        "horn.md",
        "markdown",
        "Notes\n\n- the ferry departs\n- the captain whistles twice\n",
    );
    let list =
        json!({ "start": { "line": 2, "character": 0 }, "end": { "line": 4, "character": 0 } });
    let actions = editor.actions("horn.md", list);
    let action = actions.iter().find(|it| it["title"] == "Generate Cucumber scenario").unwrap();
    let request = editor.request("workspace/executeCommand", action.clone());

    assert_eq!(editor.answer_to(request)["result"]["verdict"], "undefined");
    let notes = editor.diagnostics("horn.md", |all| all.len() == 2);
    assert_eq!(
        (&notes[1]["code"], &notes[1]["range"]["start"]["line"]),
        (&json!("undefined"), &json!(3))
    );
    let feature = fs::read_to_string(editor.path(&FEATURE.replace("boarding", "horn"))).unwrap();
    assert!(
        feature.contains("    When the ferry departs\n")
            && feature.contains("# @Then(\"the captain whistles twice\")")
    );
}
