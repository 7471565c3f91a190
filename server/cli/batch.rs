//! Several reports in one call: one table, with those that end in the same crash grouped.

use reprose_reproduce::{Crash, Verdict, same_crash};
use reprose_support::{Error, Result};
use serde_json::json;

use crate::{
    Status,
    inputs::Input,
    output::printable,
    reproduce::{Runner, Saved},
};

pub fn run(runner: &Runner<'_>, inputs: &[Input]) -> Result<Status> {
    let mut rows: Vec<(&str, Result<Saved>)> = Vec::new();
    for (input, number) in inputs.iter().zip(1..) {
        runner.output.note(&format!("[{number}/{}] {}", inputs.len(), input.origin));
        match runner.reproduce(input) {
            // These would end every other report too.
            Err(error @ (Error::Missing(_) | Error::Cancelled)) => return Err(error),
            result => rows.push((&input.origin, result)),
        }
    }
    let groups = duplicates(&rows);
    let width = rows.iter().map(|(origin, _)| origin.chars().count()).max().unwrap_or(0);
    let mut lines = Vec::new();
    let mut reports = Vec::new();
    for (origin, result) in &rows {
        let first = groups.iter().find(|group| group[1..].contains(origin)).map(|group| group[0]);
        let (verdict, detail, mut report) = match result {
            Ok(saved) => (saved.result.verdict.name(), saved.result.summary.clone(), saved.json()),
            Err(error) => ("error", error.to_string(), json!({ "error": error.to_string() })),
        };
        let detail = first.map_or(detail, |first| format!("Duplicate of {first}."));
        let test = result.as_ref().ok().and_then(|saved| saved.test.as_ref());
        let test = test.map_or(String::new(), |test| format!("  {}", test.display()));
        lines.push(printable(&format!("{origin:<width$}  {verdict:<14}  {detail}{test}")));
        report["report"] = json!(origin);
        reports.push(report);
    }
    let reproduced = rows.iter().filter(|(_, result)| is_reproduced(result)).count();
    lines.push(format!("\n{reproduced} of {} reproduced", rows.len()));
    runner.output.result(json!({ "reports": reports, "duplicates": groups }), &lines);
    Ok(Status::done_if(reproduced == rows.len()))
}

fn is_reproduced(result: &Result<Saved>) -> bool {
    result.as_ref().is_ok_and(|saved| saved.result.verdict == Verdict::Reproduced)
}

fn duplicates<'a>(rows: &[(&'a str, Result<Saved>)]) -> Vec<Vec<&'a str>> {
    let mut groups: Vec<(&Crash, Vec<&str>)> = Vec::new();
    for (origin, result) in rows.iter().filter(|(_, result)| is_reproduced(result)) {
        let Some(crash) = result.as_ref().ok().and_then(|it| it.result.crash.as_ref()) else {
            continue;
        };
        match groups.iter_mut().find(|(known, _)| same_crash(known, crash)) {
            Some((_, members)) => members.push(origin),
            None => groups.push((crash, vec![origin])),
        }
    }
    groups.into_iter().map(|(_, members)| members).filter(|members| members.len() > 1).collect()
}
