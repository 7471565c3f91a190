use expect_test::expect;
use reprose_ide::Config;

use crate::project::*;

#[test]
fn each_row_of_an_outline_is_checked() {
    let feature = "//- a.feature\nFeature: f\nScenario Outline: s\nGiven <n> cats\nGiven <n> barking wolves\nExamples:\n| n |\n| 1 |\n| many |\n";
    check(
        &(steps(r#"@Given("{int} cats") void a(int n) {}"#) + feature),
        expect![[r#"
        a.feature:4 undefined-step: Undefined step `1 barking wolves`, with the row on line 7
        a.feature:4 undefined-step: Undefined step `many barking wolves`, with the row on line 8
        a.feature:8 undefined-step: Undefined step `many cats`, from line 3. Did you mean `1 cats`?
    "#]],
    );
}

#[test]
fn an_ambiguous_step_names_both_and_duplicates_and_unused_definitions_are_told() {
    let glue = steps(
        "@Given(\"a cat\") void a() {}\n@Given(\"a {word}\") void b(String s) {}\n@Given(\"twice\") void c() {}\n@When(\"twice\") void d() {}",
    );
    let project = Project::new(&(glue + &scenario("Given a cat")));
    expect![[r#"
        Steps.java:4 unused-definition: No step uses `twice`
        Steps.java:4 duplicate-definition: The step `twice` is also defined at Steps.java:5
        Steps.java:5 unused-definition: No step uses `twice`
        Steps.java:5 duplicate-definition: The step `twice` is also defined at Steps.java:4
        a.feature:3 ambiguous-step: Ambiguous step `a cat`: it matches `a cat` (Steps.java:2) and `a {word}` (Steps.java:3)
    "#]].assert_eq(&project.findings_in(&project.index().snapshot(), |_| true));
}

#[test]
fn advice_shows_the_shape_of_a_value_that_does_not_fit() {
    let glue = steps(r#"@Given("^the phone number is (9\\d{3}-\\d{4})$") void a(String s) {}"#);
    check(
        &(glue + &scenario("Given the phone number is 123-456")),
        expect![[r#"
        a.feature:3 undefined-step: Undefined step `the phone number is 123-456`. Did you mean `the phone number is 9111-1111`?
    "#]],
    );
}

#[test]
fn advice_goes_by_spelling_and_by_meaning_and_keeps_the_values() {
    let glue = steps(
        r#"@Given("I delete the note {string}") void a(String s) {} @Given("{int} cats sleep") void b(int n) {}
        @Given("^the user (\\w+) signs in$") void c(String s) {}"#,
    );
    let feature = scenario(
        "Given 12 cats slep\nGiven I remove the note \"Milk\"\nGiven the user Ada logs in\nGiven the tide is high",
    );
    check(
        &(glue + &feature),
        expect![[r#"
        a.feature:3 undefined-step: Undefined step `12 cats slep`. Did you mean `12 cats sleep`?
        a.feature:4 undefined-step: Undefined step `I remove the note "Milk"`. Did you mean `I delete the note "Milk"`?
        a.feature:5 undefined-step: Undefined step `the user Ada logs in`. Did you mean `the user Ada signs in`?
        a.feature:6 undefined-step: Undefined step `the tide is high`
    "#]],
    );
}

#[test]
fn parameters_are_counted_with_tables_and_doc_strings() {
    let glue = steps(
        "@Given(\"{int} few\") void a() {}\n@Given(\"table\") void b(DataTable t) {}\n@Given(\"^nested ((a)|b)$\") void c(String s) {}\n@Given(\"bare\") void d() {}\n@Before(\"@a or\") void e() {}",
    );
    check(
        &(glue
            + &scenario(
                "Given 1 few\nGiven table\n| a |\nGiven table\nGiven nested a\nGiven bare\n```\n```",
            )),
        expect![[r#"
            Steps.java:2 parameter-count: The pattern gives 1 argument, but the definition takes 0 parameters
            Steps.java:6 invalid-tag-expression: Expected operand. Write tags as in `@a and not (@b or @c)`
            a.feature:3 parameter-count: `Steps.a()` takes 0 parameters, but the step gives 1 argument and no table or doc string
            a.feature:6 parameter-count: `Steps.b(DataTable t)` takes 1 parameter, but the step gives 0 arguments and no table or doc string
            a.feature:8 parameter-count: `Steps.d()` takes 0 parameters, but the step gives 0 arguments and a doc string
        "#]],
    );
}

const UNTIDY: &str = "//- a.feature\nFeature: f\nBackground:\nScenario: s\ngiven a 1\nScenario Outline: s\nGiven a <x>\nAnd a <y>\nAnd b\n\"\"\"\n<b><z></b>\n\"\"\"\n\
    Examples:\n| x | z | spare | x |\n| 1 | 2 | 3 | 4 |\nExamples:\n";

#[test]
fn lints() {
    check(
        &(steps(r#"@Given("a {}") void a(String s) {} @Given("b") void b(String s) {}"#) + UNTIDY),
        expect![[r#"
            a.feature:2 empty-background: This background has no steps. Add some, or remove it
            a.feature:4 step-in-description: This line is read as a description, and does not run. Start it with `Given` and a plain space
            a.feature:5 duplicate-name: Line 3 has this name too, so reports cannot tell them apart
            a.feature:7 missing-column: The examples on line 13 have no column `y`
            a.feature:13 unused-column: No step uses the column `spare`. Write `<spare>` in one, or remove the column
            a.feature:13 duplicate-column: An earlier column is also called `x`, so this one is never used
            a.feature:15 empty-examples: These examples have no row under a header, so nothing runs
        "#]],
    );
}

#[test]
fn each_rule_can_be_switched_off_and_a_wrong_name_is_refused() {
    let off: String =
        reprose_ide::RULES.iter().map(|rule| format!("{} = 'off'\n", rule.code)).collect();
    check(&format!("{UNTIDY}nonsense\n//- reprose.toml\n[cucumber.lints]\n{off}"), expect![""]);
    let project = Project::new("//- reprose.toml\n[cucumber.lints]\nunused-colum = 'off'\n");
    assert!(Config::discover(&project.path("")).unwrap_err().to_string().contains("unused-column"));
}

#[test]
fn a_broken_file_costs_only_its_own_diagnostics() {
    let project = Project::new(
        &(steps(r#"@Given("a cat") void a() {}"#)
            + &scenario("Given a cat\noops\n@tag\nGiven a cat\nGiven a cat\n\"\"\"")
            + "//- pom.xml\n<project>\n"),
    );
    project.write("binary.feature", [0, 159, 0, 1]);
    project.write("latin.feature", b"Feature: caf\xe9\nScenario: d\xe9j\xe0\nGiven a cat\n");
    expect![[r#"
        a.feature:4 syntax: Expected a table row, a doc string, a step, a tag, examples, a scenario, a rule or a comment here
        a.feature:6 syntax: Expected a tag, examples, a scenario, a rule or a comment here
        a.feature:7 parameter-count: `Steps.a()` takes 0 parameters, but the step gives 0 arguments and a doc string
        a.feature:9 syntax: The file ends inside a doc string. Close it with the delimiter that opens it
        binary.feature:1 unreadable-file: Cannot read this file: it is not text. Save it as UTF-8
        pom.xml:1 unreadable-file: Cannot read this file: the root node was opened but never closed
    "#]].assert_eq(&project.findings());
}

#[test]
fn a_misspelt_first_heading_is_told_of() {
    let findings =
        Project::new("//- a.feature\nFeature: f\nScenario outline: s\nGiven a\n").findings();
    assert!(
        findings.starts_with("a.feature:2 step-in-description")
            && findings.contains("`Scenario Outline:`"),
        "{findings}"
    );
}

#[test]
fn what_is_hard_to_see_in_a_step_is_named() {
    let glue = steps(r#"@Given("I open {string}") void a(String s) {}"#);
    check(
        &(glue + &scenario("Given I open “a b”\nGiven I\u{a0}open \"c\"")),
        expect![[r#"
        a.feature:3 undefined-step: Undefined step `I open “a b”`. It has a no-break or double space, or a curly quote. Did you mean `I open "a b"`?
        a.feature:4 undefined-step: Undefined step `I open "c"`. It has a no-break or double space, or a curly quote. Did you mean `I open "c"`?
    "#]],
    );
}

#[test]
fn a_feature_in_another_language_is_told_its_header() {
    let findings =
        Project::new("//- a.feature\nFunktionalität: f\nSzenario: s\nWenn a\n").findings();
    assert!(findings.contains("For German, start the file with `# language: de`"), "{findings}");
}

#[test]
fn a_definition_out_of_reach_is_pointed_to_and_files_of_one_name_are_told_apart() {
    let class = |package: &str, pattern: &str| {
        format!(
            "//- {package}/Steps.java\npackage {package}; class Steps {{ @io.cucumber.java.en.Given(\"{pattern}\") void a() {{}} }}\n"
        )
    };
    let settings = "//- reprose.toml\n[cucumber]\nglue = ['cats']\n";
    check(
        &(class("cats", "a cat") + &class("dogs", "a dog") + settings + &scenario("Given a dog")),
        expect![[r#"
            a.feature:3 undefined-step: Undefined step `a dog`. It is defined at dogs/Steps.java:1, outside this feature's glue path `cats`
        "#]],
    );
}
