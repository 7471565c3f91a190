//! The commands that run a project's Cucumber: `run`, `scenario` and `suggest`.

use std::{
    env,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use clap::Args;
use reprose_scenarios::{
    self as scenarios, Aim, Debugger, Failure, Origin, RunOptions, Selection, Suite,
};
use reprose_support::Result;
use serde_json::json;

use crate::{
    Status, inputs,
    output::{Output, printable},
};

#[derive(Args)]
pub struct Project {
    /// The Maven or Gradle project, or one of its modules
    #[arg(long, value_name = "DIR", default_value = ".")]
    project: PathBuf,
    /// A tag expression, in place of the project's own
    #[arg(long, value_name = "EXPRESSION")]
    tags: Option<String>,
    /// A Maven profile
    #[arg(long, short = 'P', value_name = "NAME")]
    profile: Vec<String>,
    /// A system property, for the build and the scenarios
    #[arg(long, short = 'D', value_name = "KEY=VALUE", value_parser = pair)]
    property: Vec<(String, String)>,
    /// An environment variable
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair)]
    env: Vec<(String, String)>,
    /// A step that takes longer hangs [default: 120]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u64>,
    /// Wait on this loopback port for a Java debugger
    #[arg(long, value_name = "PORT")]
    debug: Option<u16>,
    /// For `suggest`, the time that it may take [default: 240]. For the others, the same as --timeout
    #[arg(long, value_name = "SECONDS")]
    budget: Option<u64>,
    /// Of the values that `suggest` makes up
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Project {
    pub fn open(self) -> Result<Suite> {
        let debugger = self.debug.map(|port| Debugger {
            port,
            on_listening: Arc::new(move || eprintln!("Attach a debugger to 127.0.0.1:{port}.")),
        });
        let options = RunOptions {
            tags: self.tags,
            profiles: self.profile,
            properties: self.property.into_iter().collect(),
            environment: self.env.into_iter().collect(),
            timeout: self.timeout.or(self.budget),
            debugger,
            ..RunOptions::default()
        };
        crate::paths::warn_of_stray_settings(&self.project);
        Suite::open(&self.project, options)
    }
}

pub fn run(paths: &[String], project: Project, output: &Output) -> Result<Status> {
    let selection: Vec<Selection> = paths.iter().map(|it| selection(it)).collect();
    let mut results = scenarios::run(&project.open()?, &selection, &output.job())?;
    if results.is_empty() {
        scenarios::shortfall([]).inspect(|it| output.warning(it));
    }
    let mut lines = Vec::new();
    for result in &mut results {
        result.file = shown(&result.file).into();
        if let Some(failure) = &result.failure {
            lines.push(format!(
                "{}:{}: {}: {}",
                result.file.display(),
                failure.line,
                result.status.label(),
                result.name
            ));
            lines.push(describe(failure));
        }
    }
    use scenarios::Status::{Failed, NotRun, Passed, Undefined};
    let count = |status| results.iter().filter(|it| it.status == status).count();
    let counts = [Passed, Failed, Undefined, NotRun]
        .into_iter()
        .filter(|it| count(*it) > 0 || *it == Passed);
    lines.push(
        counts.map(|it| format!("{} {}", count(it), it.label())).collect::<Vec<_>>().join(", "),
    );
    output.result(json!({ "scenarios": results }), &[printable(&lines.join("\n"))]);
    Ok(Status::done_if(count(Failed) + count(Undefined) == 0))
}

pub fn scenario(
    list: &Path,
    feature: Option<&Path>,
    project: Project,
    output: &Output,
) -> Result<Status> {
    let found =
        scenarios::scenario(&project.open()?, &inputs::read(list)?, feature, &output.job())?;
    found.warnings.iter().for_each(|warning| output.warning(warning));
    let mut lines = vec![found.gherkin.clone()];
    let bridged = found.steps.iter().filter(|it| it.origin == Origin::Bridged);
    lines.extend(bridged.map(|it| format!("# Not in the list, but needed: {}", it.text)));
    lines.push(format!("# {}", found.status.label()));
    if let Some(failure) = &found.failure {
        let place = if failure.line > 0 {
            format!("On line {} of the list", failure.line)
        } else {
            "Outside the list".into()
        };
        lines.extend(
            format!("{place}:\n{}", describe(failure)).lines().map(|line| format!("# {line}")),
        );
    }
    lines.extend(found.commented_glue().lines().map(String::from));
    let json = json!({
        "gherkin": found.gherkin,
        "steps": found.steps,
        "status": found.status,
        "failure": found.failure,
        "snippets": found.snippets,
        "glue": found.glue,
    });
    output.result(json, &[printable(&lines.join("\n"))]);
    Ok(Status::done_if(found.status == scenarios::Status::Passed))
}

pub fn suggest(
    write: bool,
    method: Option<String>,
    project: Project,
    output: &Output,
) -> Result<Status> {
    let budget = project
        .budget
        .map_or(Aim::default().budget, |it| Duration::from_secs(it.min(u32::MAX.into())));
    let aim = Aim { method, budget, seed: project.seed };
    let found = scenarios::suggest(&project.open()?, &aim, &output.job())?;
    found.warnings.iter().for_each(|warning| output.warning(warning));
    let written: Vec<&Path> = if write { found.write()? } else { Vec::new() };
    let mut lines = Vec::new();
    for it in found.suggestions.iter().filter(|_| !write) {
        let glue = it
            .glue_file
            .as_ref()
            .map(|file| format!("\n// {}\n{}\n", shown(file).display(), it.glue));
        let row = it.row.as_ref().map(|row| format!("# As a new row of its examples: {row}\n"));
        lines.push(format!("# {}\n{}{}", it.method, it.gherkin, glue.or(row).unwrap_or_default()));
    }
    for (reason, methods) in &found.unreached {
        lines.push(format!("Not reached, since {reason}:\n  {}", methods.join("\n  ")));
    }
    lines.extend(written.iter().map(|path| format!("wrote {}", shown(path).display())));
    lines.push(format!(
        "{} scenarios cover {} of {} uncovered methods, and {} of {} uncovered lines in the others. Their assertions record today's behaviour.",
        found.suggestions.len(),
        found.uncovered.len() - found.unreached.values().map(Vec::len).sum::<usize>(),
        found.uncovered.len(),
        found.lines.covered,
        found.lines.all
    ));
    let json = json!({ "uncovered": found.uncovered, "suggestions": found.suggestions, "unreached": found.unreached, "lines": found.lines, "written": written });
    output.result(json, &[printable(&lines.join("\n").replace('\t', "    "))]);
    Ok(Status::done_if(found.uncovered.is_empty() || !found.suggestions.is_empty()))
}

fn describe(failure: &Failure) -> String {
    let message = failure.message.trim().lines().take(12).map(|line| format!("    {line}"));
    let source = failure
        .source
        .iter()
        .map(|(file, line)| format!("    at {}:{line}", shown(file).display()));
    message.chain(source).collect::<Vec<_>>().join("\n")
}

pub fn shown(path: &Path) -> &Path {
    let here = env::current_dir().and_then(|it| it.canonicalize());
    here.ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path)
}

/// `a.feature:3:9`.
fn selection(mut text: &str) -> Selection {
    let mut lines = Vec::new();
    while let Some((path, line)) = text.rsplit_once(':')
        && let Ok(line) = line.parse()
    {
        lines.push(line);
        text = path;
    }
    Selection { path: text.into(), lines }
}

fn pair(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').unwrap_or((text, "true"));
    if key.is_empty() {
        Err("write it as KEY=VALUE".into())
    } else {
        Ok((key.into(), value.into()))
    }
}
