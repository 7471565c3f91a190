use expect_test::expect;
use reprose_ide::*;

use crate::project::*;

const GLUE: &str = "/** Counts them. */\n@Given(\"{int} {color} cats\") void cats(int count, Color color) {}\n@ParameterType(\"red|blue\") Color color(String s) {}\n@Before(\"@slow\") void wait() {}";
const FEATURE: &str = "//- a.feature\n# one\n# two\n@slow\nFeature: Pets\nScenario: Few\nGiven 2 red cats\nRule: Many\nScenario Outline: Lots\nGiven <n> blue cats\n\"\"\"\nof <n>\n\"\"\"\nExamples:\n| n |\n| many |\n| 100 |\n";

fn at(before: &str) -> Project {
    Project::new(&(steps(GLUE) + FEATURE).replacen(before, &format!("{before}$0"), 1))
}

fn everything(workspace: &Workspace, path: &std::path::Path) -> Span {
    Span::new(0, workspace.file(path).unwrap().text.len())
}

#[test]
fn definitions_of_steps_rows_types_tags_and_placeholders() {
    let places = ["2 re", "Given <", "| 10", "} {co", "\n@sl", "of <"].map(|before| {
        let project = at(before);
        project.places(&project.ask(definition))
    });
    expect![[r#"
        Steps.java:3 "{int} {color} cats"
        Steps.java:3 "{int} {color} cats"
        Steps.java:3 "{int} {color} cats"
        Steps.java:4 "red|blue"
        Steps.java:5 "@slow"
        a.feature:14 n
    "#]]
    .assert_eq(&places.concat());
}

#[test]
fn references_from_either_side() {
    for before in ["2 re", "{int}", "void ca"] {
        let project = at(before);
        let found =
            project.ask(|workspace, path, offset| references(workspace, path, offset, false));
        assert_eq!(project.places(&found), "a.feature:6 2 red cats\na.feature:9 <n> blue cats\n");
    }
    expect![[r#"["2 usages", "1 usage"]"#]].assert_eq(&format!(
        "{:?}",
        at("{int}")
            .ask(|it, path, _| lenses(it, path).into_iter().map(|it| it.1).collect::<Vec<_>>())
    ));
}

#[test]
fn hovers() {
    let texts = ["2 re", "| 10", "{int}", "Scenario: F"]
        .map(|before| at(before).ask(hover).unwrap().1 + "\n---\n");
    expect![[r#"
        ```java
        @Given("{int} {color} cats")
        Steps.cats(int count, Color color)
        ```

        Counts them.

        `Steps.java:3`

        - `count` = `2`
        - `color` = `red`
        ---
        ```gherkin
        Given 100 blue cats
        ```
        ---
        ```text
        {int} {color} cats
        ```

        Cucumber expression, used by 2 steps

        ```text
        2 red cats
        100 blue cats
        ```
        ---
        Before hook: `Steps.wait()`, `Steps.java:5`
        ---
    "#]]
    .assert_eq(&texts.concat());
}

#[test]
fn hints_colours_symbols_and_folds() {
    let shown = at("2 re").ask(|workspace, path, _| {
        let (text, all) = (&workspace.file(path).unwrap().text, everything(workspace, path));
        let hints: Vec<_> = inlay_hints(workspace, path, all)
            .into_iter()
            .map(|(at, label)| format!("{label}{}", &text[at..at + 3]))
            .collect();
        let colours: Vec<_> = highlights(workspace, path, all)
            .into_iter()
            .map(|(span, it)| format!("{it:?}({})", &text[span]))
            .collect();
        fn tree(symbol: &Symbol) -> String {
            format!("{}[{}]", symbol.name, symbol.children.iter().map(tree).collect::<String>())
        }
        let found: Vec<_> = ["CATS", "lot"]
            .iter()
            .flat_map(|it| workspace_symbols(workspace, it))
            .map(|it| it.0.name)
            .collect();
        format!(
            "{hints:?}\n{}\n{}\n{found:?}\n{:?}\n",
            colours.join(" "),
            tree(&outline(workspace, path)[0]),
            folds(workspace, path)
        )
    });
    expect![[r#"
        ["count:2 r", "color:red", "count:<n>", "color:blu"]
        Comment(# one) Comment(# two) Tag(@slow) Keyword(Feature) Keyword(Scenario) Keyword(Given) Argument(2) Argument(red) Keyword(Rule) Keyword(Scenario Outline) Keyword(Given) Placeholder(<n>) Argument(blue) Text(""") Text(of ) Placeholder(<n>) Text(""") Keyword(Examples) Header(n) Text(many) Text(100)
        Pets[Few[Given 2 red cats[]]Many[Lots[Given <n> blue cats[]Examples[]]]]
        ["{int} {color} cats", "Lots"]
        [(0, 1, true), (3, 15, false), (4, 5, false), (6, 15, false), (7, 15, false), (8, 11, false), (12, 15, false)]
    "#]].assert_eq(&shown);
}
