//! The commands that run scenarios, with the real Maven, Cucumber, JaCoCo and Z3 on the ferry fixture.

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

    let none = in_project(&project, &["run", "--tags", "@none"]);
    assert!(none.assert_status(0).stderr.contains("leave out every scenario"), "{}", none.stderr);
    let partial = in_project(&project, &["coverage"]);
    assert!(partial.stderr.contains("warning: 3 of "), "{}", partial.stderr);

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

    assert!(!run.stderr.contains("does not say"), "{}", run.stderr);

    let wrong = project.write("wrong.md", list.replace("thirty", "1,200").replace("lorry", "yak"));
    let run = in_project(&project, &["scenario", &wrong, "--feature", FEATURE]);
    assert_eq!(
        (run.assert_status(1).text("status"), &run.json["failure"]["line"]),
        ("failed", &json!(3))
    );
    assert_eq!(column(&run.json["steps"], "origin"), ["reused"; 3]);
    assert_eq!(column(&run.json["steps"], "text")[2], "the ferry has taken 1200 crowns");
    assert!(run.stderr.contains("line 1 became `the "), "{}", run.stderr);
}

#[test]
fn a_steps_text_stays_text_in_the_graph() {
    let project = ferry();
    project.write(FEATURE, "Feature: f\nScenario: s\nGiven <script>\"];x[\"\n");
    in_project(&project, &["graph", "--no-run", "--out", &project.path("")]).assert_status(0);
    let [page, dot] = ["html", "dot"]
        .map(|it| fs::read_to_string(project.path(&format!("feature-graph.{it}"))).unwrap());
    assert!(page.contains("&lt;script&gt;&quot;") && !page.contains("<script"), "{page}");
    assert!(dot.contains(r#"<script>\"];x[\""#), "{dot}");
}

const ANDROID_GLUE: &str = r#"package org.reprose.notes.test;
import static androidx.test.espresso.Espresso.*;
import static androidx.test.espresso.action.ViewActions.click;
import static androidx.test.espresso.assertion.ViewAssertions.matches;
import static androidx.test.espresso.matcher.ViewMatchers.*;
import io.cucumber.java.en.*;
import org.reprose.notes.R;
public class Steps {
    private final Launcher launcher;
    public Steps(Launcher launcher) { this.launcher = launcher; }
    @Given("I open the app") public void open() {
        launcher.launch();
        onView(withText("Get started")).perform(click());
        onView(withId(R.id.disc)).check(matches(isDisplayed()));
    }
    @When("I open the menu") public void menu() { openContextualActionModeOverflowMenu(); }
    @Then("I see {string}") public void see(String text) { onView(withText(text)).check(matches(isDisplayed())); }
}"#;
const ANDROID_LAUNCHER: &str = "package org.reprose.notes.test
import androidx.test.core.app.ActivityScenario
import org.reprose.notes.NotesActivity
class Launcher { fun launch() { ActivityScenario.launch(NotesActivity::class.java) } }";

#[test]
fn in_an_android_project_a_new_step_gets_an_espresso_body_and_all_runs_on_the_device() {
    let project = Scratch::new();
    project.write("src/androidTest/java/Steps.java", ANDROID_GLUE);
    project.write("src/androidTest/java/Launcher.kt", ANDROID_LAUNCHER);
    project.write(
        "src/androidTest/assets/a.feature",
        "Feature: A\nScenario: B\nGiven I open the app\nWhen I open the menu\nThen I see \"Tools\"",
    );
    project.write("reprose.toml", format!("app = {:?}", fixture("app/buggy.apk")));
    let scenario = |list| in_project(&project, &["scenario", &project.write("list.md", list)]);

    let run = scenario("1. Open the menu\n2. Tap \"Tools\"\n3. I see \"Sync now\"");
    let origins = column(&run.assert_status(0).json["steps"], "origin");
    assert_eq!(origins, ["bridged", "reused", "new", "reused"]);
    let snippet = run.json["snippets"][0].as_str().unwrap();
    assert!(snippet.contains("withText(") && snippet.contains("perform(click());\n}"), "{snippet}");
    assert!(run.text("glue").starts_with("package org.reprose.notes.test;\n\nimport static"));

    project.write("src/androidTest/java/NewSteps.java", run.text("glue"));
    let run = scenario("1. Open the menu\n2. Tap \"Tools\"\n3. Rotate the device");
    let glue = run.assert_status(0).text("glue");
    assert!(glue.contains("class NewSteps2 {") && glue.contains("@When(\"Rotate"), "{glue}");
    assert!(glue.contains("Exception {\n        device.setOrientationLeft();\n    }"), "{glue}");

    let run = scenario("1. Open the menu\n2. I see \"Tides\"\n3. I see \"Tools\"");
    assert_eq!(
        (run.text("status"), &run.json["failure"]["line"]),
        ("failed", &json!(2)),
        "{}",
        run.stderr
    );
}

const LOGBOOK: &str = r#"package org.reprose.ferry;
public class Logbook {
    public static boolean keep() throws Exception { return new java.io.File(@LOG@).createNewFile(); }
    public int knots(int miles) { return twice(miles); }
    public static void drift() { while (true) { Thread.onSpinWait(); } }
    private int twice(int it) { return 2 * it; }
    public static int toll(int tons) {
        if (tons * 7 + 3 == 8_641) {
            return 99;
        }
        return 1;
    }
    public static String greet(String ship) {
        if (ship.startsWith("M") && ship.endsWith("Z") && ship.length() == 4) {
            return "ahoy";
        }
        return "hello";
    }
}"#;
const TOLL_STEPS: &str = r#"package org.reprose.ferry;
import io.cucumber.java.en.*;
public class TollSteps {
    private int toll;
    @When("{int} tons pass the lock")
    public void pass(int tons) { toll = Logbook.toll(tons); }
    @Then("the toll is {int}")
    public void check(int expected) { org.junit.Assert.assertEquals(expected, toll); }
}"#;
const TOLLS: &str = "Feature: Tolls\n  Scenario Outline: A load\n    When <tons> tons pass the lock\n    \
    Then the toll is <toll>\n    Examples:\n      | tons | toll |\n      | 5    | 1    |\n";

#[test]
fn suggestions_cover_every_line_that_may_be_run() {
    let project = ferry();
    let log = project.path("log");
    project.write(
        "src/main/java/org/reprose/ferry/Logbook.java",
        LOGBOOK.replace("@LOG@", &format!("{log:?}")),
    );
    project.write(&format!("{PACKAGE}/TollSteps.java"), TOLL_STEPS);
    let tolls = project.write(&FEATURE.replace("boarding", "lock"), TOLLS);
    let run = in_project(&project, &["suggest", "--write", "--budget", "3000"]);
    let [keep, drift] = ["keep", "drift"].map(|it| format!("org.reprose.ferry.Logbook.{it}()"));
    assert_eq!(
        run.assert_status(0).json["unreached"],
        json!({ "it uses a file outside the scratch folder": [keep], "it waits, loops or ends the JVM": [drift] })
    );
    assert!(!Path::new(&log).exists());
    let gherkin = column(&run.json["suggestions"], "gherkin").concat();
    assert!(gherkin.contains(
        "When the ferry arrives\n  Then the request is refused with \"the ferry has not left\""
    ));
    // Only the solver can find these two.
    assert!(gherkin.contains("\"ahoy\""), "{gherkin}");
    assert_eq!(fs::read_to_string(tolls).unwrap(), format!("{TOLLS}      | 1234 | 99   |\n"));

    let coverage = in_project(&project, &["coverage"]).json;
    assert_eq!(coverage["uncovered"], json!([keep, drift]));
    assert_eq!(
        coverage["lines"]["covered"].as_u64().map(|it| it + 2),
        coverage["lines"]["all"].as_u64()
    );
    in_project(&project, &["run"]).assert_status(0);
}

#[test]
fn the_graph_runs_only_what_has_changed() {
    let project = ferry();
    let graph = |more: &[&str]| in_project(&project, &[&["graph"], more].concat()).json;
    let first = graph(&["--out", &project.path("target/out")]);
    assert_eq!(first["scenarios_run"], 5);
    let dot = first["dot"].as_str().unwrap();
    assert!(
        dot.contains("INIT -> s1 [label=\"a ferry with 20 metres of deck\", weight=5]"),
        "{dot}"
    );
    assert!(dot.contains(
        "FerrySteps.ferry: Ferry {aboard empty, atSea true, deckMetres positive, takings 0}"
    ));
    assert!(
        fs::read_to_string(project.path("target/out/feature-graph.html"))
            .unwrap()
            .contains("&quot;NP 56&quot;")
    );

    let text = fs::read_to_string(project.path(FEATURE)).unwrap();
    project.write(FEATURE, text.replace("NP 56", "NP 57"));
    let second = graph(&[]);
    assert_eq!((&second["scenarios_run"], &second["states"]), (&json!(1), &first["states"]));
    assert!(graph(&["--no-run"])["dot"].as_str().unwrap().contains("after: the ferry departs"));
}

#[test]
fn the_trend_goes_on_past_a_commit_that_cannot_be_run() {
    let project = ferry();
    let git = |arguments: &str| {
        let mut git = std::process::Command::new("git");
        git.args([
            "-c",
            "user.name=A",
            "-c",
            "user.email=a@example.com",
            "-c",
            "commit.gpgsign=false",
        ]);
        assert!(
            git.args(arguments.split(' '))
                .current_dir(project.path(""))
                .output()
                .unwrap()
                .status
                .success()
        );
    };
    ["init", "add pom.xml", "commit -m Start", "add .", "commit -m Board"]
        .into_iter()
        .for_each(git);
    let run = in_project(&project, &["coverage", "HEAD"]);
    let trend = &run.assert_status(0).json["trend"];
    assert_eq!(column(trend, "subject"), ["Start", "Board"]);
    assert!(trend[0]["error"].as_str().unwrap().contains("has no .feature file"));
    assert_eq!(
        trend[1]["methods"]["all"].as_u64().map(|it| it - 2),
        trend[1]["methods"]["covered"].as_u64()
    );
    in_project(&project, &["coverage", "nowhere..HEAD"]).assert_status(2);
}

#[cfg(unix)]
#[test]
fn a_lens_runs_a_row_and_a_hint_leads_to_a_suggestion() {
    const FERRY: &str = "src/main/java/org/reprose/ferry/Ferry.java";
    let mut editor =
        editor::Editor::start(json!({ "workspace": { "applyEdit": true } }), json!({}));
    copy(Path::new(&fixture("cucumber")), &editor.path(""));
    let text = fs::read_to_string(editor.path(FEATURE)).unwrap().replace("| 10 ", "| 11 ");
    fs::write(editor.path(FEATURE), &text).unwrap();
    editor.open(FEATURE, "gherkin", &text);
    let execute = |editor: &mut editor::Editor, command: Value| {
        let request = editor.request("workspace/executeCommand", command);
        editor.answer_to(request)["result"].clone()
    };
    let lenses = editor
        .ask("textDocument/codeLens", json!({ "textDocument": { "uri": editor.uri(FEATURE) } }));
    let on_row: Vec<_> = lenses["result"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["range"]["start"]["line"] == 27)
        .collect();
    assert_eq!([&on_row[0]["command"]["title"], &on_row[1]["command"]["title"]], ["Run", "Debug"]);
    let result = execute(&mut editor, on_row[0]["command"].clone());
    assert_eq!(column(&result["scenarios"], "status"), ["failed"]);
    let is_failure = |it: &Value| it["code"] == "scenario-failed";
    let all = editor.diagnostics(FEATURE, |all| all.iter().any(is_failure));
    let failure = all.into_iter().find(is_failure).unwrap();
    assert_eq!(failure["range"]["start"]["line"], 22);
    assert!(failure["message"].as_str().unwrap().ends_with("expected:<11> but was:<10>"));
    assert!(
        failure["relatedInformation"][0]["location"]["uri"]
            .as_str()
            .unwrap()
            .ends_with("FerrySteps.java")
    );
    let tree =
        execute(&mut editor, json!({ "command": "reprose.listScenarios", "arguments": [{}] }));
    assert_eq!(tree["features"][0]["children"][2]["children"][1]["name"], "car, 11");

    editor.open(FERRY, "java", &fs::read_to_string(editor.path(FERRY)).unwrap());
    execute(&mut editor, json!({ "command": "reprose.scenarioCoverage", "arguments": [{}] }));
    let hints =
        editor.diagnostics(FERRY, |all| all.iter().any(|it| it["code"] == "uncovered-method"));
    let hint = hints
        .iter()
        .find(|it| it["message"] == "No scenario covers `org.reprose.ferry.Ferry.arrive()`.");
    let actions = editor.actions(FERRY, hint.unwrap()["range"].clone());
    let action = actions.iter().find(|it| it["title"] == "Suggest scenario").unwrap();
    let found = execute(&mut editor, action.clone());
    assert!(column(&found["suggestions"], "glue").concat().contains("ferry.arrive();"), "{found}");

    let argument = json!({ "method": "org.reprose.ferry.Ferry.refund(org.reprose.ferry.Vehicle)" });
    let found = execute(
        &mut editor,
        json!({ "command": "reprose.suggestScenario", "arguments": [argument] }),
    );
    assert!(column(&found["suggestions"], "glue").concat().contains("ferry.refund("), "{found}");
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
