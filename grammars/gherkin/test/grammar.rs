//! Holds the grammar to its corpus, its queries, and the server's parser.

#[path = "../../../server/gherkin/tests/official/data.rs"]
mod data;

use reprose_gherkin::{Dialect, Document, Flavor, Keyword};
use tree_sitter::{Parser, Query, Tree};
use tree_sitter_gherkin::LANGUAGE;

fn parse(text: &str) -> Tree {
    let mut parser = Parser::new();
    parser.set_language(&LANGUAGE.into()).unwrap();
    parser.parse(text, None).unwrap()
}

/// Both accept the text or both refuse it, and they find as many steps and tables in it.
#[track_caller]
fn check_agreement(text: &str) -> bool {
    let (tree, document) = (parse(text), Document::parse(text, Flavor::Plain));
    let (nodes, is_valid) = (tree.root_node().to_sexp(), document.errors.is_empty());
    assert_eq!(!tree.root_node().has_error(), is_valid, "{text}\n{nodes}");
    if is_valid {
        let counts = ["(step_keyword)", "(table ", "_keyword)"].map(|it| nodes.matches(it).count());
        let steps = document.steps().count();
        assert_eq!(
            counts,
            [steps, document.tables().count(), steps + document.headings().count()],
            "{text}\n{nodes}"
        );
    }
    is_valid
}

#[test]
fn the_corpus_holds() {
    let squeezed = |tree: &str| tree.split_whitespace().collect::<Vec<_>>().join(" ");
    for file in [include_str!("corpus/features.txt"), include_str!("corpus/errors.txt")] {
        let lines: Vec<&str> = file
            .lines()
            .map(|line| {
                if line.starts_with("===") {
                    "==="
                } else if line.starts_with("---") {
                    "---"
                } else {
                    line
                }
            })
            .collect();
        let text = lines.join("\n");
        for case in text.split("===\n").skip(1).collect::<Vec<_>>().chunks(2) {
            let (source, tree) = case[1].split_once("\n---").unwrap();
            assert_eq!(check_agreement(source), !case[0].contains(":error"));
            if !case[0].contains(":error") {
                assert_eq!(
                    parse(source)
                        .root_node()
                        .to_sexp()
                        .replace("keyword: ", "")
                        .replace("name: ", ""),
                    squeezed(tree).replace("keyword: ", "").replace("name: ", "")
                );
            }
        }
    }
}

#[test]
fn the_queries_fit_the_grammar() {
    for name in ["highlights", "folds", "injections"] {
        let path = format!("{}/../../queries/gherkin/{name}.scm", env!("CARGO_MANIFEST_DIR"));
        assert!(
            Query::new(&LANGUAGE.into(), &std::fs::read_to_string(path).unwrap())
                .unwrap()
                .pattern_count()
                > 0
        );
    }
}

#[test]
fn both_agree_on_the_official_features() {
    for (folder, is_valid) in [("good", true), ("bad", false)] {
        for (path, text) in data::official(&format!("gherkin/testdata/{folder}"), ".feature") {
            assert_eq!(check_agreement(&text), is_valid, "{path:?}");
        }
    }
}

#[test]
fn both_know_every_keyword_of_every_language() {
    for dialect in Dialect::all() {
        let mut text =
            format!("# language: {}\n{}: f\n", dialect.code, dialect.usual(Keyword::Feature));
        for scenario in
            [Keyword::Scenario, Keyword::Outline].iter().flat_map(|it| dialect.keywords(*it))
        {
            text += &format!("{scenario}: s\n");
            text.extend(
                Keyword::STEPS
                    .iter()
                    .flat_map(|it| dialect.keywords(*it))
                    .map(|it| format!("{it}x\n")),
            );
            text.extend(
                dialect.keywords(Keyword::Examples).iter().map(|it| format!("{it}:\n| a |\n")),
            );
        }
        text.extend(
            dialect
                .keywords(Keyword::Rule)
                .iter()
                .map(|it| format!("{it}:\n{}:\n", dialect.usual(Keyword::Background))),
        );
        assert!(check_agreement(&text), "{text}");
    }
}

#[test]
fn both_agree_on_random_documents() {
    let lines = [
        "Feature: f",
        "Rule:",
        "Background:",
        "Scenario: s",
        "Scenario: t",
        "Examples:",
        "Given a <b> \"c\" 1",
        "And ",
        "* b",
        "|a|",
        "| \\| |",
        "|a|b|",
        "|a| rest\\",
        "\"\"\"",
        "```json",
        "@a@b #c",
        "@a b",
        "@",
        "# c",
        "# language: fr",
        "",
        "text",
    ];
    let mut valid = 0;
    for seed in 0..4000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let start = ["", "Feature:\n", "Feature: f\nScenario:\nGiven a\n"][random.usize(..3)];
        let end = ["\n", "\r\n", "\n \t"][random.usize(..3)];
        let rest: Vec<&str> =
            (0..random.usize(..8)).map(|_| lines[random.usize(..lines.len())]).collect();
        valid += usize::from(check_agreement(&format!("{start}{}", rest.join(end))));
    }
    assert!((1000..3000).contains(&valid), "{valid}");
}
