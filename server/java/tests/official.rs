//! The cases of Cucumber's own test data that match text.

#[path = "../../gherkin/tests/official/data.rs"]
mod data;

use reprose_java::{Pattern, Rules};
use serde_json::{Value, json};

#[test]
fn official_expressions_match_and_give_their_arguments() {
    let folders = ["cucumber-expression", "regular-expression"]
        .map(|it| format!("expressions/testdata/{it}/matching"));
    for (path, text) in folders.iter().flat_map(|folder| data::official(folder, ".yaml")) {
        let case: Value = serde_norway::from_str(&text).unwrap();
        let pattern = Pattern::new(case["expression"].as_str().unwrap(), Rules::Grammar, &|_| None);
        assert_eq!(pattern.is_err(), case["exception"].is_string(), "{path:?}");
        let Ok(pattern) = pattern else { continue };
        let text = case["text"].as_str().unwrap();
        let arguments = pattern.arguments(text).unwrap().map(|spans| {
            let values = spans
                .iter()
                .zip(&pattern.slots)
                .map(|(span, slot)| span.map(|it| converted(&text[it], slot.type_name.as_deref())));
            values.collect::<Vec<_>>()
        });
        assert_eq!(json!(arguments), case["expected_args"], "{path:?}");
    }
}

fn converted(text: &str, type_name: Option<&str>) -> Value {
    match type_name {
        Some("int" | "long" | "short" | "byte") => json!(text.parse::<i64>().unwrap()),
        Some("float" | "double") => json!(text.parse::<f64>().unwrap()),
        Some("string") => json!(text[1..text.len() - 1].replace("\\\"", "\"").replace("\\'", "'")),
        _ => json!(text),
    }
}
