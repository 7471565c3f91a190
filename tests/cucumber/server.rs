use std::fs;

use serde_json::{Value, json};

use crate::{
    common::Scratch,
    editor::{Editor, reprose_lsp},
};

const GLUE: &str = "import io.cucumber.java.en.*;\nclass Steps { /* 😀 */ @Given(\"{int} cats\") void a(int count) {} }\n";
const FEATURE: &str = "Feature: f\nScenario: s\nGiven 3 cats\n";

fn start(scratch: &Scratch, params: Value) -> Editor {
    let mut editor = Editor::spawn(&mut reprose_lsp(), scratch.path("").as_ref());
    editor.initialize(params);
    editor
}

fn range(start: (usize, usize), end: (usize, usize)) -> Value {
    json!({ "start": { "line": start.0, "character": start.1 }, "end": { "line": end.0, "character": end.1 } })
}

fn has(code: &'static str) -> impl Fn(&[Value]) -> bool {
    move |all| all.iter().any(|it| it["code"] == code)
}

#[test]
fn glue_and_feature_in_the_second_folder_are_found_in_either_encoding() {
    let scratch = Scratch::new();
    scratch.write("one/Other.java", GLUE);
    scratch.write("two/Steps.java", GLUE);
    for (encoding, column) in [("utf-16", 30), ("utf-8", 32)] {
        let mut editor = Editor::spawn(&mut reprose_lsp(), scratch.path("").as_ref());
        let folders = ["one", "two"].map(|name| json!({ "uri": editor.uri(name), "name": name }));
        editor.initialize(json!({ "workspaceFolders": folders, "capabilities": { "general": { "positionEncodings": [encoding] } } }));
        editor.open("two/a.feature", "cucumber", FEATURE);
        let expected = json!([{ "uri": editor.uri("two/Steps.java"), "range": range((1, column), (1, column + 12)) }]);
        assert_eq!(editor.ask_at("definition", "two/a.feature", (2, 8), json!({})), expected);
        assert_eq!(editor.diagnostics("two/a.feature", |_| true), [] as [Value; 0]);
    }
}

#[test]
fn diagnostics_follow_buffers_the_disk_and_the_settings() {
    let scratch = Scratch::new();
    let watches =
        json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    let mut editor = start(&scratch, json!({ "capabilities": watches }));
    assert_eq!(
        editor.told("client/registerCapability")["registrations"][0]["method"],
        "workspace/didChangeWatchedFiles"
    );
    let changed = |editor: &mut Editor, name: &str| {
        editor.notify(
            "workspace/didChangeWatchedFiles",
            json!({ "changes": [{ "uri": editor.uri(name), "type": 2 }] }),
        );
    };
    editor.open("a.feature", "cucumber", FEATURE);
    editor.diagnostics("a.feature", has("undefined-step"));
    scratch.write("glue/Steps.java", GLUE);
    changed(&mut editor, "glue/Steps.java");
    editor.diagnostics("a.feature", <[Value]>::is_empty);

    editor.open("glue/Steps.java", "java", GLUE);
    editor.edit("glue/Steps.java", range((1, 37), (1, 38)), "r");
    assert!(
        editor.diagnostics("a.feature", has("undefined-step"))[0]["message"]
            .as_str()
            .unwrap()
            .contains("Did you mean `3 rats`")
    );
    assert_eq!(
        editor.diagnostics("glue/Steps.java", has("unused-definition"))[0]["tags"],
        json!([1])
    );
    editor.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": editor.uri("glue/Steps.java") } }),
    );
    editor.diagnostics("a.feature", <[Value]>::is_empty);

    fs::remove_dir_all(scratch.path("glue")).unwrap();
    changed(&mut editor, "glue");
    editor.diagnostics("a.feature", has("undefined-step"));
    scratch.write("reprose.toml", "[cucumber.lints]\nundefined-step = 'off'");
    changed(&mut editor, "reprose.toml");
    editor.diagnostics("a.feature", <[Value]>::is_empty);
}

#[test]
fn a_burst_of_edits_is_applied_in_order_and_rename_reaches_the_unsaved_buffer() {
    let scratch = Scratch::new();
    scratch.write("Steps.java", GLUE);
    scratch.write("a.feature", FEATURE);
    scratch.write("closed.feature", FEATURE);
    let mut editor = start(&scratch, json!({ "capabilities": {} }));
    editor.open("a.feature", "cucumber", FEATURE);
    let typed = "Scenario Outline: o\nGiven <n> cats\nExamples:\n| n |\n| 1 |\n";
    for (line, text) in typed.split_inclusive('\n').enumerate() {
        for (column, character) in text.chars().enumerate() {
            editor.edit(
                "a.feature",
                range((3 + line, column), (3 + line, column)),
                &character.to_string(),
            );
        }
    }
    assert_eq!(
        editor.ask_at("prepareRename", "a.feature", (2, 9), json!({}))["placeholder"],
        "{int} cats"
    );
    let changes = editor.ask_at(
        "rename",
        "Steps.java",
        (1, 33),
        json!({ "newName": "{int} kittens" }),
    )["changes"]
        .take();
    let counts = ["Steps.java", "a.feature", "closed.feature"]
        .map(|name| changes[editor.uri(name)].as_array().unwrap().len());
    assert_eq!(counts, [1, 2, 1]);
    assert_eq!(
        changes[editor.uri("a.feature")][1],
        json!({ "range": range((4, 10), (4, 13)), "newText": "kitten" })
    );
}

#[test]
fn every_request_is_answered_in_the_protocols_shape() {
    let scratch = Scratch::new();
    scratch.write("Steps.java", GLUE);
    let document = json!({ "completion": { "completionItem": { "snippetSupport": true } }, "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } });
    let mut editor = start(&scratch, json!({ "capabilities": { "textDocument": document } }));
    editor.open("a.feature", "cucumber", &format!("{FEATURE}And a dog\n|a|\nAnd "));
    let all = range((0, 0), (9, 0));
    let options = json!({ "tabSize": 4, "insertSpaces": true });
    for (method, place, params, pointer, expected) in [
        ("completion", (5, 4), json!({}), "/items/0/textEdit/newText", json!("${1:count} cats")),
        ("hover", (2, 8), json!({}), "/range", range((2, 0), (2, 12))),
        (
            "references",
            (2, 8),
            json!({ "context": { "includeDeclaration": false } }),
            "/0/range",
            range((2, 6), (2, 12)),
        ),
        ("inlayHint", (0, 0), json!({ "range": all }), "/0/label", json!("count:")),
        ("documentSymbol", (0, 0), json!({}), "/0/children/0/name", json!("s")),
        ("foldingRange", (0, 0), json!({}), "/2", json!({ "startLine": 3, "endLine": 4 })),
        (
            "semanticTokens/range",
            (0, 0),
            json!({ "range": range((2, 0), (2, 12)) }),
            "/data",
            json!([2, 0, 5, 0, 0, 0, 6, 1, 4, 0]),
        ),
        ("semanticTokens/full", (0, 0), json!({}), "/data/2", json!(7)),
        (
            "formatting",
            (0, 0),
            json!({ "options": options }),
            "/0",
            json!({ "range": range((1, 0), (1, 0)), "newText": "  " }),
        ),
        (
            "rangeFormatting",
            (0, 0),
            json!({ "options": options, "range": range((2, 0), (3, 0)) }),
            "",
            json!([{ "range": range((2, 0), (2, 0)), "newText": "    " }]),
        ),
        (
            "onTypeFormatting",
            (4, 3),
            json!({ "options": options, "ch": "|" }),
            "/0/newText",
            json!("      | a "),
        ),
        (
            "codeAction",
            (0, 0),
            json!({ "range": range((3, 5), (3, 5)), "context": { "diagnostics": [], "only": ["quickfix"] } }),
            "/0/title",
            json!("Create step definition in Steps.java"),
        ),
    ] {
        let result = editor.ask_at(method, "a.feature", place, params);
        assert_eq!(result.pointer(pointer), Some(&expected), "{method}: {result}");
    }
    assert_eq!(
        editor.ask("workspace/symbol", json!({ "query": "cats" }))["result"][0]["name"],
        "{int} cats"
    );
    let lens = editor.ask_at("codeLens", "Steps.java", (0, 0), json!({}))[0]["command"].take();
    assert_eq!(lens["title"], "1 usage");
    assert_eq!(
        editor.ask("workspace/executeCommand", lens)["result"][0]["uri"],
        editor.uri("a.feature")
    );
}
