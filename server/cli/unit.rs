//! The commands for unit tests: `links`, `generate` and `score`.

use std::{
    collections::HashMap,
    env,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use clap::{Args, ValueEnum};
use reprose_links::{Codebase, Links, Place};
use reprose_support::{Error, IoContext, Result, encode_like, read_text, save};
use reprose_unit::{self as unit, Focus, Framework, Options, Origin, Subject};
use serde_json::json;

use crate::{
    Status,
    output::{Output, printable},
};

#[derive(Args)]
pub struct Class {
    /// Its full name. In a project also its simple name, or its file
    class: String,
    /// The Maven or Gradle project, or one of its modules [default: this folder]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Jars and folders of classes, in place of a project
    #[arg(long, value_name = "CP", conflicts_with = "project")]
    classpath: Option<OsString>,
}

#[derive(Args)]
pub struct Generate {
    #[command(flatten)]
    class: Class,
    /// Where the tests' packages start [default: among the project's tests, or this folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Only the methods of this name; `new` for the constructors
    #[arg(long, value_name = "NAME")]
    method: Option<String>,
    /// The version of JUnit [default: the project's, or else 4]
    #[arg(long)]
    junit: Option<JUnit>,
    /// About how long it may take [default: 30, or 2 for a method]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..))]
    budget: Option<u64>,
    /// End the search after so many tests, however long that takes
    #[arg(long, value_name = "N")]
    candidates: Option<u64>,
    /// Steers the search
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Search without the learned sequence model
    #[arg(long)]
    no_model: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum JUnit {
    #[value(name = "4")]
    Four,
    #[value(name = "5")]
    Five,
}

impl Class {
    fn find(self, output: &Output) -> Result<Subject> {
        let origin = match self.classpath {
            Some(entries) => Origin::ClassPath(env::split_paths(&entries).collect()),
            None => Origin::Project(self.project.unwrap_or(".".into())),
        };
        Subject::find(&self.class, &origin, &output.job())
    }
}

pub fn links(project: &Path, pairs: bool, output: &Output) -> Result<Status> {
    let codebase = Codebase::read(project)?;
    for (path, cause) in &codebase.left_out {
        output.warning(&format!("{} is left out: {cause}", path.display()));
    }
    let found = codebase.links();
    if found.tests.iter().all(|it| it.links.is_empty()) {
        output
            .warning("no test calls code there. Give a --project that holds both tests and code.");
    }
    if pairs {
        output.result(json!(null), &pair_lines(&found));
        return Ok(Status::Done);
    }
    let (mut items, mut lines) = (Vec::new(), Vec::new());
    for test in found.tests.iter().filter(|it| !it.links.is_empty()) {
        lines.push(test.place.signature.clone());
        for link in &test.links {
            let score = (f64::from(link.score) * 100.0).round() / 100.0;
            lines.push(format!("  {score:.2} {}", link.method.signature));
            items.push(json!({ "test": test.place.signature, "method": link.method.signature, "score": score }));
        }
    }
    let (tests, linked) = (found.tests.len(), lines.len() - items.len());
    lines.push(format!("{linked} of {tests} tests are linked."));
    let classes: Vec<_> =
        found.classes.iter().map(|it| json!({ "test": it.test, "class": it.class })).collect();
    output.result(
        json!({ "links": items, "classes": classes, "tests": tests, "linked": linked }),
        &lines,
    );
    Ok(Status::Done)
}

fn pair_lines(found: &Links) -> Vec<String> {
    let mut texts = HashMap::<PathBuf, String>::new();
    let mut source = |place: &Place| {
        let text = texts
            .entry(place.file.clone())
            .or_insert_with(|| read_text(&place.file).unwrap_or_default());
        text.get(place.span.clone()).unwrap_or_default().to_owned()
    };
    let pairs =
        found.tests.iter().flat_map(|test| test.links.iter().map(|it| (&it.method, &test.place)));
    pairs
        .map(|(method, test)| {
            let (method_source, test_source) = (source(method), source(test));
            json!({ "method": method.signature, "test": test.signature, "method_source": method_source, "test_source": test_source }).to_string()
        })
        .collect()
}

pub fn generate(arguments: Generate, output: &Output) -> Result<Status> {
    let Generate { class, out, method, junit, budget, candidates, seed, no_model } = arguments;
    let subject = class.find(output)?;
    if let Some(out) = &out {
        fs::create_dir_all(out).user_path("create the folder", out)?;
    }
    let options = Options {
        focus: method.map_or(Focus::Class, |it| {
            Focus::Method(if it == "new" { "<init>".into() } else { it })
        }),
        out,
        framework: junit.map(|it| match it {
            JUnit::Four => Framework::JUnit4,
            JUnit::Five => Framework::JUnit5,
        }),
        budget: budget.map(Duration::from_secs),
        candidates,
        seed,
        without_model: no_model,
    };
    let is_in_place = options.out.is_none();
    let made = unit::generate(&subject, &options, &output.job())?;
    let (path, count) = (&made.path, made.tests.len());
    let summary = match (count, made.mutants) {
        (0, 0) => "No test was added: the existing tests leave no mutant alive.".into(),
        (0, left) => format!(
            "No test was found that adds coverage or kills one of the {left} mutants left. Try a larger --budget."
        ),
        (_, left) => {
            if is_in_place && read_text(path).ok() != made.old {
                return Err(Error::BadInput(format!(
                    "{} has changed during the search. Run it again.",
                    path.display()
                )));
            }
            save(path, &encode_like(&made.text, &fs::read(path).unwrap_or_default()))?;
            let tests = if count == 1 {
                "1 new test kills".into()
            } else {
                format!("{count} new tests kill")
            };
            format!(
                "{}\n{tests} {} of the {left} mutants that were alive.",
                path.display(),
                made.killed
            )
        }
    };
    let files = Vec::from_iter((count > 0).then_some(path));
    let json = json!({
        "files": files,
        "tests": count,
        "names": made.tests,
        "candidates": made.candidates,
        "mutants": made.mutants,
        "killed": made.killed,
    });
    output.result(json, &[summary]);
    Ok(Status::done_if(count > 0 || made.mutants == 0))
}

pub fn score(class: Class, tests: &[String], output: &Output) -> Result<Status> {
    let subject = class.find(output)?;
    let score = unit::score(&subject, tests, &output.job())?;
    let place = subject.source().map_or(subject.class.clone(), |it| it.display().to_string());
    let mut lines: Vec<String> = (score.survivors.iter())
        .map(|it| {
            let verdict = if it.covered { "survived" } else { "not covered" };
            printable(&format!("{place}:{}: {verdict}: {}", it.line, it.description))
        })
        .collect();
    let share = (100 * score.killed).checked_div(score.mutants).unwrap_or(100);
    lines.push(format!("{} of {} mutants are killed ({share}%).", score.killed, score.mutants));
    output.result(
        json!({ "mutants": score.mutants, "killed": score.killed, "survivors": score.survivors }),
        &lines,
    );
    Ok(Status::Done)
}
