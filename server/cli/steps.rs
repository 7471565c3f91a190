use std::path::Path;

use console::style;
use reprose_report::{Report, Step, Symptom};
use reprose_reproduce::{Sketch, check_report, reported_frame};
use reprose_support::Result;
use serde_json::json;

use crate::{
    Status,
    arguments::{AppChoice, here},
    inputs,
    output::{Output, printable},
};

pub fn run(file: &Path, app: AppChoice, output: &Output) -> Result<Status> {
    let text = inputs::single(file)?;
    let sketch = Sketch::find(&app.settings()?, &here())?;
    let report = sketch.read(&text);
    let place = |step: &Step| sketch.position_of(step.target.as_deref()?);
    check_report(&report)?;
    if let Some(excess) = report.excess() {
        output.warning(&excess);
    }

    let steps = report.steps.iter().map(|step| {
        json!({
            "line": step.line,
            "text": step.text,
            "action": step.action,
            "target": step.target,
            "value": step.values.first().map(ToString::to_string),
            "optional": step.optional,
            "source": place(step).map(|it| json!({ "file": it.file.display().to_string(), "line": it.line, "column": it.column })),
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
        let source = place(step)
            .map(|it| format!("{:10}{}:{}:{}", "", it.file.display(), it.line, it.column));
        lines.extend(source.map(|it| style(printable(&it)).dim().to_string()));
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
