use std::fs;

use reprose_ide::*;

use crate::project::*;

#[test]
fn a_key_press_among_300_features_redoes_one_file() {
    let features = (0..300)
        .map(|number| scenario("Given a cat").replace("a.feature", &format!("{number}.feature")));
    let project = Project::new(
        &(steps(r#"@Given("a cat") void a() {}"#)
            + "//- Plain.java\nclass Plain {}\n"
            + &features.collect::<String>()),
    );
    let mut index = project.index();
    assert_eq!(index.snapshot().use_count(0), 300);
    let before = index.work();
    index.set_buffer(
        &project.path("7.feature"),
        Some("Feature: f\nScenario: s\nGiven a cats".into()),
    );
    index.set_buffer(&project.path("Plain.java"), Some("class Plain { int a; }".into()));
    let workspace = index.snapshot();
    assert_eq!(index.work(), Work { files_read: before.files_read + 2, ..before });
    assert_eq!(workspace.unmatched_features(), 1);
    assert_eq!(workspace.use_count(0), 299);
    let with_body = r#"class Steps { @Given("a cat") void a() { purr(); } }"#;
    index.set_buffer(&project.path("Steps.java"), Some(with_body.into()));
    assert_eq!(index.snapshot().unmatched_features(), 0);
}

#[test]
fn after_any_changes_the_index_says_what_a_new_one_would() {
    let versions: [(&str, &[&str]); 7] = [
        (
            "m/src/test/java/Steps.java",
            &[
                r#"class Steps { @Given(Words.A + " cat") void a() {} }"#,
                r#"class Steps { @Given("a {pet}") void a(String s) {} }"#,
                "class Steps {}",
            ],
        ),
        (
            "m/src/test/java/Words.java",
            &[
                r#"class Words { static final String A = "a"; }"#,
                r#"class Words { static final String A = "the"; }"#,
            ],
        ),
        (
            "m/src/test/java/t/Types.java",
            &[
                r#"package t; import io.cucumber.java.*; class Types { @ParameterType("cat") String pet(String s) {} }"#,
            ],
        ),
        (
            "m/a.feature",
            &["Feature: f\nScenario: s\nGiven a cat", "Feature: f\nScenario: s\nGiven the cat"],
        ),
        ("n/b.feature", &["Feature: f\nScenario: s\nGiven a cat"]),
        ("m/pom.xml", &["<project/>", "<broken"]),
        ("m/cucumber.properties", &["cucumber.glue=t"]),
    ];
    for seed in 0..12 {
        let (project, mut random) = (Project::new(""), fastrand::Rng::with_seed(seed));
        let mut index = project.index();
        for round in 0..30 {
            let (name, texts) = versions[random.usize(..versions.len())];
            let path = project.write(name, texts[random.usize(..texts.len())]);
            match random.usize(..8) {
                0 => {
                    fs::remove_dir_all(path.parent().unwrap()).unwrap();
                    index.refresh(&[path.parent().unwrap().into()]);
                }
                1 | 2 if Index::takes(&path) => {
                    index.set_buffer(&path, Some("class Draft {}".into()));
                    index.snapshot();
                    index.set_buffer(&path, None);
                }
                _ => index.refresh(&[path]),
            }
            let [kept, fresh] = [index.snapshot(), project.index().snapshot()]
                .map(|it| project.findings_in(&it, |_| true));
            assert_eq!(kept, fresh, "seed {seed}, round {round}");
        }
    }
}

#[test]
fn no_request_panics_at_any_place_in_a_damaged_project() {
    let glue = steps(
        "@Given(\"{int} café(s) in {string}\") void a(int n, String s) {} /* é */\n@Given(\"^(a)?.*é (\\\\w+)$\") void b(String a, String b) {}",
    );
    let kotlin = "//- K.kt\nimport io.cucumber.java8.En\nclass K : En, I by a { init { Given(\"é ${'$'}$X {word}\") { a: String -> } } }\n";
    let feature = scenario(
        "@é\nScenario Outline: é\nGiven <né> cafés in \"<x>é\"\n\"\"\"é\n<x>\n\"\"\"\nAnd é<x> <né>\nExamples:\n| né | x |\n| 1 | |\n| é | <né> |",
    );
    let project = Project::new(&(glue + kotlin + &feature));
    let mut index = project.index();
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        for path in ["Steps.java", "K.kt", "a.feature"].map(|name| project.path(name)) {
            let mut characters: Vec<char> = fs::read_to_string(&path).unwrap().chars().collect();
            for _ in 0..random.usize(..3) {
                let at = random.usize(..characters.len());
                characters.splice(
                    at..at + random.usize(..2),
                    random.choice("\"{}()<>|\\@é\n\r $".chars().collect::<Vec<_>>()),
                );
            }
            let text: String = characters.into_iter().collect();
            index.set_buffer(&path, Some(text.as_str().into()));
            let (it, all) = (index.snapshot(), Span::new(0, text.len()));
            _ = (
                diagnose(&it, &path),
                highlights(&it, &path, all),
                inlay_hints(&it, &path, all),
                format_range(&it, &path, all),
            );
            _ = (outline(&it, &path), folds(&it, &path), lenses(&it, &path));
            for (at, _) in text.char_indices().filter(|_| random.usize(..12) == 0) {
                _ = (
                    complete(&it, &path, at),
                    hover(&it, &path, at),
                    definition(&it, &path, at),
                    references(&it, &path, at, true),
                );
                let renamed = rename(&it, &path, at, "é {int} mugs {string}").unwrap_or_default();
                let fixed = fixes(&it, &path, Span::at(at)).into_iter().flat_map(|fix| fix.edits);
                for edit in fixed.chain(renamed).chain(format_table(&it, &path, at)) {
                    assert!(
                        edit.at.file.text.get(edit.at.span.range()).is_some(),
                        "seed {seed}: {edit:?}"
                    );
                }
            }
        }
    }
}
