//! `coverage`, with its trend over commits, and `graph`.

use std::path::PathBuf;

use clap::Args;
use reprose_scenarios::{self as scenarios, FeatureGraph, Revision, Share};
use reprose_support::{Result, save};
use serde_json::json;

use crate::{
    Status,
    cucumber::{Project, shown},
    output::{Output, printable},
};

const BAR: usize = 20;

#[derive(Args)]
pub struct Coverage {
    /// A range of git commits, to show the trend over
    range: Option<String>,
    /// How many of the range's commits are measured
    #[arg(long, value_name = "N", default_value_t = 10)]
    commits: usize,
    #[command(flatten)]
    project: Project,
}

#[derive(Args)]
pub struct Graph {
    /// Write feature-graph.html and feature-graph.dot there. Without it, DOT is printed
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run nothing, and draw the order of the steps in the features
    #[arg(long)]
    no_run: bool,
    #[command(flatten)]
    project: Project,
}

pub fn run(Coverage { range, commits, project }: Coverage, output: &Output) -> Result<Status> {
    let suite = project.open()?;
    if let Some(range) = range {
        let trend = scenarios::trend(&suite, &range, commits, &output.job())?;
        output.result(json!({ "trend": trend }), &Vec::from_iter(trend.iter().map(row)));
        return Ok(Status::done_if(trend.iter().any(|it| it.error.is_none())));
    }
    let found = scenarios::coverage(&suite, &[], &output.job())?;
    scenarios::shortfall(found.scenarios.iter().map(|it| it.status))
        .inspect(|it| output.warning(it));
    let uncovered: Vec<&str> =
        found.methods.iter().filter(|it| !it.covered).map(|it| &*it.method).collect();
    let mut text: Vec<String> =
        uncovered.iter().map(|it| printable(&format!("uncovered: {it}"))).collect();
    let (methods, lines) = (found.method_share(), found.line_share());
    text.push(summary(methods, lines));
    output.result(json!({ "methods": methods, "lines": lines, "uncovered": uncovered }), &text);
    Ok(Status::Done)
}

pub fn graph(Graph { out, no_run, project }: Graph, output: &Output) -> Result<Status> {
    let suite = project.open()?;
    let graph = if no_run {
        FeatureGraph::of_order(&suite)
    } else {
        FeatureGraph::of_heaps(&suite, &output.job())?
    };
    let mut written = Vec::new();
    if let Some(out) = &out {
        for (name, text) in
            [("feature-graph.html", graph.html()), ("feature-graph.dot", graph.dot())]
        {
            let file = out.join(name);
            save(&file, text.as_bytes())?;
            written.push(file);
        }
    }
    let told = written.iter().map(|it| format!("wrote {}", shown(it).display()));
    let text: Vec<String> =
        told.chain(out.is_none().then(|| graph.dot())).map(|it| printable(&it)).collect();
    let json = json!({
        "states": graph.states(),
        "steps": graph.steps(),
        "scenarios_run": graph.scenarios_run,
        "dot": graph.dot(),
        "written": written,
    });
    output.result(json, &text);
    Ok(Status::Done)
}

fn summary(methods: Share, lines: Share) -> String {
    format!(
        "methods: {} of {}, lines: {} of {}",
        methods.covered, methods.all, lines.covered, lines.all
    )
}

fn row(revision: &Revision) -> String {
    let measured = match (revision.methods, revision.lines, &revision.error) {
        (Some(methods), Some(lines), _) => {
            let part = |whole: usize| whole * lines.covered / lines.all.max(1);
            format!("{:BAR$} {:3}%  {}", "#".repeat(part(BAR)), part(100), summary(methods, lines))
        }
        (.., error) => error.iter().flat_map(|it| it.lines()).take(2).collect::<Vec<_>>().join(" "),
    };
    printable(&format!("{} {} {measured}", &revision.commit[..8], revision.date))
}
