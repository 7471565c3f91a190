use std::path::{Path, PathBuf};

use console::style;
use reprose_report::{Report, Symptom};
use reprose_reproduce::{App, check_report, reported_frame};
use reprose_support::Result;
use serde_json::json;

use crate::{
    Status,
    arguments::project_settings,
    inputs,
    output::{Output, printable},
};

pub fn run(file: &Path, app: Option<PathBuf>, output: &Output) -> Result<Status> {
    let text = inputs::read(file)?;
    let app = app.or(project_settings()?.app).map(|path| App::open(&path)).transpose()?;
    let report = reprose_report::parse(&text, &app.map(|app| app.labels()).unwrap_or_default());
    check_report(&report)?;

    let steps = report.steps.iter().map(|step| {
        json!({
            "line": step.line,
            "text": step.text,
            "action": step.action,
            "target": step.target,
            "value": step.values.first().map(ToString::to_string),
            "optional": step.optional,
        })
    });
    let cause = report.trace.as_ref().and_then(|trace| trace.chain.first());
    let expected =
        cause.map(|cause| json!({ "exception": cause.name, "frame": reported_frame(&report) }));
    let mut lines = Vec::new();
    for step in &report.steps {
        let line = style(format!("line {:>3}", step.line)).dim();
        let text = style(printable(&step.text)).dim();
        lines.push(format!("{line}  {:<44}  {text}", printable(&step.to_string())));
    }
    lines.push(printable(&symptom(&report)));
    output.result(json!({ "steps": steps.collect::<Vec<_>>(), "expected": expected }), &lines);
    Ok(Status::Done)
}

fn symptom(report: &Report) -> String {
    let cause = report.trace.as_ref().and_then(|trace| trace.chain.first());
    match (cause, reported_frame(report), &report.symptom) {
        (Some(cause), Some(frame), _) => format!("Fails with {} in {frame}", cause.name),
        (Some(cause), None, _) => format!("Fails with {}", cause.name),
        (.., Symptom::Crash) => "Crashes, with no trace given".into(),
        (.., Symptom::Hang) => "Hangs".into(),
        (.., Symptom::Wrong(expectations)) => {
            let sentences: Vec<&str> = expectations.iter().map(|it| it.text.as_str()).collect();
            format!("Expects: {}", sentences.join("; "))
        }
        (.., Symptom::Uncheckable(sentence)) => format!("No test can check: {sentence}"),
        (.., Symptom::Unstated) => "Does not say what goes wrong".into(),
    }
}
