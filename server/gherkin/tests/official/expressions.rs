//! The cases that match text need a regex engine, and are in the Java crate.

use reprose_gherkin::{Span, TagExpression, expression::*};
use serde_json::{Value, json};

use crate::data::official;

fn cases(folder: &str, ending: &str) -> impl Iterator<Item = Value> + use<> {
    official(folder, ending).into_iter().map(|(_, text)| serde_norway::from_str(&text).unwrap())
}

fn expression_cases(stage: &str) -> impl Iterator<Item = (String, Value)> {
    let all = cases(&format!("expressions/testdata/cucumber-expression/{stage}"), ".yaml");
    all.map(|case| (case["expression"].as_str().unwrap().into(), case))
}

fn tag_cases(file: &str) -> impl Iterator<Item = (String, Value)> {
    let all = cases("tag-expressions/testdata", file).flat_map(|it| it.as_array().unwrap().clone());
    all.map(|case| (case["expression"].as_str().unwrap().into(), case))
}

/// The data counts characters, and writes `WHITE_SPACE` for `WhiteSpace`.
fn placed(source: &str, kind: String, span: Span) -> Value {
    let words = kind.chars().enumerate().map(|(index, it)| {
        format!("{}{}", if index > 0 && it.is_uppercase() { "_" } else { "" }, it.to_uppercase())
    });
    let [start, end] = [span.start, span.end].map(|offset| source[..offset].chars().count());
    json!({ "type": words.collect::<String>(), "start": start, "end": end })
}

fn exception(source: &str, error: &Error) -> Value {
    let (column, length) =
        (source[..error.span.start].chars().count(), source[error.span].chars().count());
    let tail = if length > 1 { "-".repeat(length - 2) + "^" } else { String::new() };
    json!(format!(
        "This Cucumber Expression has a problem at column {}:\n\n{source}\n{}^{tail}\n{}.\n{}",
        column + 1,
        " ".repeat(column),
        error.problem,
        error.cure
    ))
}

fn tree(source: &str, node: &Node) -> Value {
    let mut value = placed(source, format!("{:?}Node", node.kind), node.span);
    match node.kind {
        NodeKind::Text => value["token"] = json!(node.text),
        _ => value["nodes"] = node.children.iter().map(|child| tree(source, child)).collect(),
    }
    value
}

fn types(name: &str) -> Option<Vec<String>> {
    match name {
        "unknown" => None,
        "int" => Some(vec![r"-?\d+".into(), r"\d+".into()]),
        _ => Some(vec![".*".into()]),
    }
}

#[test]
fn tokens() {
    for (source, case) in expression_cases("tokenizer") {
        let token = |token: &Token| {
            let mut value = placed(&source, format!("{:?}", token.kind), token.span);
            value["text"] = json!(token.text);
            value
        };
        match tokenize(&source) {
            Ok(tokens) => {
                let [_start, wanted @ .., _end] = &case["expected_tokens"].as_array().unwrap()[..]
                else {
                    panic!()
                };
                assert_eq!(tokens.iter().map(token).collect::<Vec<_>>(), wanted);
            }
            Err(error) => assert_eq!(exception(&source, &error), case["exception"]),
        }
    }
}

#[test]
fn trees() {
    for (source, case) in expression_cases("parser") {
        match parse(&source) {
            Ok(node) => assert_eq!(tree(&source, &node), case["expected_ast"]),
            Err(error) => assert_eq!(exception(&source, &error), case["exception"]),
        }
    }
}

#[test]
fn regexes_and_refusals() {
    for (source, case) in expression_cases("transformation") {
        assert_eq!(to_regex(&source, &types).unwrap().regex, case["expected_regex"]);
    }
    for (source, case) in expression_cases("matching") {
        let refusal = to_regex(&source, &types).err().map(|error| exception(&source, &error));
        assert_eq!(refusal.unwrap_or_default(), case["exception"]);
    }
}

#[test]
fn tag_expressions() {
    for (source, case) in tag_cases("parsing.yml") {
        assert_eq!(TagExpression::parse(&source).unwrap().to_string(), case["formatted"]);
    }
    for (source, case) in tag_cases("errors.yml") {
        let error = TagExpression::parse(&source).unwrap_err();
        let message = format!(
            "Tag expression \"{source}\" could not be parsed because of syntax error: {error}"
        );
        assert_eq!(message, case["error"]);
    }
    for (source, case) in tag_cases("evaluations.yml") {
        for test in case["tests"].as_array().unwrap() {
            let tags: Vec<String> = serde_json::from_value(test["variables"].clone()).unwrap();
            assert_eq!(
                TagExpression::parse(&source).unwrap().matches(&tags),
                test["result"],
                "{source}"
            );
        }
    }
}
