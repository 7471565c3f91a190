//! One editing session, the same for either server.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
    thread::sleep,
    time::{Duration, Instant},
};

use reprose_ide::{Config, Encoding, Index, Location, Repositories, Workspace};
use serde_json::{Value, json};

use crate::editor::Editor;

/// Milliseconds to the first definition, to diagnostics after an edit, and for a completion; megabytes.
pub type Figures = [f64; 4];

/// A step and its definition, of a kind that both servers can read.
pub struct Probe {
    root: PathBuf,
    step: Location,
    pattern: Location,
    /// The other server is told just which files to read, which spares it the rest of the project.
    configuration: Value,
}

pub fn index(root: &Path) -> Arc<Workspace> {
    let roots = vec![root.to_owned()];
    let repositories = Repositories::discover(&roots);
    Index::open(roots, Config::default(), repositories).snapshot()
}

impl Probe {
    /// The most used plain expression, in the feature of median size among those that use it.
    pub fn choose(root: &Path) -> Self {
        let workspace = index(root);
        let plain = workspace.definitions().iter().enumerate().filter(|(_, it)| {
            let is_annotated_literal =
                it.item().method.is_some() && it.item().text.literals.len() == 1;
            is_annotated_literal
                && it
                    .pattern()
                    .is_some_and(|it| !it.is_regex && !it.source.contains(['\\', '/', '(']))
        });
        let (index, definition) =
            plain.max_by_key(|(index, _)| workspace.use_count(*index)).expect("a step definition");
        let mut uses: Vec<_> = workspace
            .uses_of(index)
            .filter(|(_, it)| it.scenario.examples.is_empty())
            .map(|(feature, it)| feature.file.at(it.step.text))
            .collect();
        uses.dedup_by_key(|it| it.file.path.clone());
        uses.sort_by_key(|it| it.file.text.len());
        let relative = |path: &Path| path.strip_prefix(root).unwrap().display().to_string();
        let features: Vec<_> = workspace.features().map(|it| relative(&it.file.path)).collect();
        let glue: BTreeSet<_> = workspace
            .definitions()
            .iter()
            .filter_map(|it| it.in_source())
            .map(|it| relative(&it.file.path))
            .collect();
        let configuration = json!({ "features": features, "glue": glue });
        Self {
            root: root.into(),
            step: uses.swap_remove(uses.len() / 2),
            pattern: definition.in_source().unwrap(),
            configuration,
        }
    }

    /// `quiet` is how long the server must answer at once to count as idle.
    pub fn run(&self, server: &mut Command, quiet: Duration) -> Figures {
        let [feature, glue] = [&self.step, &self.pattern].map(|it| it.file.path.to_str().unwrap());
        let step = self.step.file.place(self.step.span.start, Encoding::Utf16);
        let start = Instant::now();
        let mut editor = Editor::spawn(server.current_dir(&self.root), &self.root);
        editor.configuration = self.configuration.clone();
        let document = json!({ "definition": {}, "completion": { "completionItem": { "snippetSupport": true } }, "publishDiagnostics": {} });
        let folders = json!([{ "uri": editor.uri("").trim_end_matches('/'), "name": "project" }]);
        editor.initialize(json!({ "processId": null, "workspaceFolders": folders, "capabilities": { "textDocument": document, "workspace": { "configuration": true } } }));
        editor.open(feature, "cucumber", &self.step.file.text);
        while !editor
            .ask_at("definition", feature, (step.line, step.column + 1), json!({}))
            .to_string()
            .contains(&editor.uri(glue))
        {
            assert!(start.elapsed().as_secs() < 600, "no definition in ten minutes");
            sleep(Duration::from_millis(20));
        }
        let first_definition = milliseconds(start);

        // What the opening sets off must not be counted in the later figures.
        editor.open(glue, "java", &self.pattern.file.text);
        settle(&mut editor, quiet);
        let is_flagged =
            |all: &[Value]| all.iter().any(|it| it["range"]["start"]["line"] == step.line);
        editor.diagnostics(feature, |all| !is_flagged(all));

        let end = self.pattern.file.place(self.pattern.span.end - 1, Encoding::Utf16);
        let end = json!({ "line": end.line, "character": end.column });
        // The other server reads glue only from the disk, so the edit is saved too.
        let (before, after) = self.pattern.file.text.split_at(self.pattern.span.end - 1);
        fs::write(glue, format!("{before} now{after}")).unwrap();
        let start = Instant::now();
        editor.edit(glue, json!({ "start": end, "end": end }), " now");
        editor.diagnostics(feature, is_flagged);
        let glue_edit = milliseconds(start);
        settle(&mut editor, quiet);

        // A step that is being typed, on a line of its own.
        let typed: String =
            self.step.file.text[self.step.span].split_inclusive(' ').take(2).collect();
        let line = format!("{}{}", self.step.file.before(self.step.span.start).1, typed.trim_end());
        let (above, cursor) =
            (json!({ "line": step.line, "character": 0 }), line.encode_utf16().count());
        editor.edit(feature, json!({ "start": above, "end": above }), &format!("{line}\n"));
        let completions = (0..21).map(|_| {
            let start = Instant::now();
            let result = editor.ask_at("completion", feature, (step.line, cursor), json!({}));
            let time = milliseconds(start);
            editor.heard.clear();
            // An empty answer is no completion, and has no figure.
            if result.to_string().contains("label") { time } else { f64::NAN }
        });
        let completion = median(completions.collect());
        let figures = [first_definition, glue_edit, completion, editor.memory() as f64 / 1e6];
        fs::write(glue, &*self.pattern.file.text).unwrap();
        editor.ask("shutdown", Value::Null);
        editor.notify("exit", Value::Null);
        figures
    }
}

fn settle(editor: &mut Editor, quiet: Duration) {
    let mut busy = Instant::now();
    while busy.elapsed() < quiet {
        sleep(Duration::from_millis(200));
        let asked = Instant::now();
        editor.ask("workspace/symbol", json!({ "query": "no such symbol" }));
        busy = if milliseconds(asked) > 300.0 { Instant::now() } else { busy };
    }
}

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

pub fn median(mut all: Vec<f64>) -> f64 {
    all.sort_by(f64::total_cmp);
    all[all.len() / 2]
}
