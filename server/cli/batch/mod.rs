//! Several reports in one call: one table, with those that end in the same crash grouped.

mod journal;
mod junit;
mod shard;

use std::{
    panic::resume_unwind,
    path::PathBuf,
    sync::{Mutex, PoisonError},
    thread,
    time::Instant,
};

use clap::Args;
use journal::Journal;
use reprose_reproduce::{Crash, Options, same_crash};
use reprose_support::{Error, Result};
use serde_json::{Value, json};
use shard::Shard;

use crate::{Status, inputs::Input, output::printable, reproduce::Runner};

#[derive(Args)]
#[command(next_help_heading = "Many reports")]
pub struct Batch {
    /// Take only this share of the reports, such as 2/5 in the second of five CI jobs
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Also write the table to this file, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// How many embedded devices work at once. Each takes two cores and up to 2 GB [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=32))]
    pub jobs: Option<u8>,
}

/// A report's JSON, as it is printed.
type Row = Value;

impl Batch {
    pub fn is_asked_for(&self) -> bool {
        self.shard.is_some() || self.junit.is_some()
    }

    /// There is one of `devices` for each report that is worked on at once.
    pub fn run(
        &self,
        runner: &Runner<'_>,
        devices: &[Options],
        inputs: &[Input],
    ) -> Result<Status> {
        let is_ours = |input: &&Input| self.shard.is_none_or(|shard| shard.holds(&input.name));
        let (all, inputs) = (inputs.len(), inputs.iter().filter(is_ours).collect::<Vec<_>>());
        if self.shard.is_some() {
            runner.output.note(&format!("This share has {} of the {all} reports.", inputs.len()));
        }
        if let Some(file) = &self.junit {
            if file.is_dir() {
                let cause = format!("{} is a folder. Give --junit a file.", file.display());
                return Err(Error::BadInput(cause));
            }
            reprose_support::make_folder_for(file)?;
        }
        let journal = Journal::open(runner, &devices[0])?;
        let rows = work_through(runner, devices, &inputs, &journal)?;
        if let Some(file) = &self.junit {
            junit::write(file, &rows)?;
        }
        inputs.iter().for_each(|input| journal.forget(input));
        let groups = duplicates(&rows);
        let reproduced = rows.iter().filter(|row| is_reproduced(row)).count();
        let mut lines = table(&rows, &groups);
        lines.push(format!("\n{reproduced} of {} reproduced", rows.len()));
        runner.output.result(json!({ "reports": rows, "duplicates": groups }), &lines);
        Ok(Status::done_if(reproduced == rows.len()))
    }
}

/// A device that gives out leaves its report to the others.
fn work_through(
    runner: &Runner<'_>,
    devices: &[Options],
    inputs: &[&Input],
    journal: &Journal,
) -> Result<Vec<Row>> {
    let mut rows: Vec<Option<Row>> = inputs.iter().map(|input| journal.recall(input)).collect();
    let known = rows.iter().flatten().count();
    if known > 0 {
        runner.output.note(&format!("Resuming: {known} of {} reports are done.", inputs.len()));
    }
    let mut devices: Vec<&Options> = devices.iter().collect();
    while rows.contains(&None) {
        let waiting = (0..inputs.len()).rev().filter(|&index| rows[index].is_none());
        let waiting = Mutex::new(waiting.collect::<Vec<_>>());
        let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let work = |options: &Options| {
            let mut done = Vec::new();
            while let Some(index) = next() {
                let input = inputs[index];
                runner.output.note(&format!("[{}/{}] {}", index + 1, inputs.len(), input.origin));
                match row_for(runner, options, input) {
                    Ok(row) => done.push((index, journal.keep(input, row))),
                    Err(error) => return (done, Some(error)),
                }
            }
            (done, None)
        };
        let outcomes: Vec<_> = thread::scope(|scope| {
            let threads: Vec<_> = devices.iter().map(|it| scope.spawn(|| work(it))).collect();
            threads.into_iter().map(|it| it.join().unwrap_or_else(|p| resume_unwind(p))).collect()
        });
        let is_any_sound = outcomes.iter().any(|(_, error)| error.is_none());
        for (options, (done, error)) in std::mem::take(&mut devices).into_iter().zip(outcomes) {
            done.into_iter().for_each(|(index, row)| rows[index] = Some(row));
            match error {
                None => devices.push(options),
                Some(error @ Error::Missing(_)) if is_any_sound => {
                    runner.output.warning(&format!("going on with one device fewer: {error}"))
                }
                Some(error) => return Err(error),
            }
        }
    }
    Ok(rows.into_iter().flatten().collect())
}

/// An error is one that would end every other report on this device too.
fn row_for(runner: &Runner<'_>, options: &Options, input: &Input) -> Result<Row> {
    let start = Instant::now();
    let mut row = match runner.reproduce(input, options) {
        Ok(saved) => saved.json(),
        Err(error @ (Error::Missing(_) | Error::Cancelled)) => return Err(error),
        Err(error) => json!({ "error": error.to_string() }),
    };
    row["report"] = json!(input.origin);
    row["seconds"] = json!(start.elapsed().as_secs_f64());
    Ok(row)
}

fn text<'a>(row: &'a Row, key: &str) -> &'a str {
    row[key].as_str().unwrap_or_default()
}

fn is_reproduced(row: &Row) -> bool {
    row["verdict"] == "reproduced"
}

fn table(rows: &[Row], duplicates: &[Vec<&str>]) -> Vec<String> {
    let width = rows.iter().map(|row| text(row, "report").chars().count()).max().unwrap_or(0);
    let line = |row: &Row| {
        let (origin, verdict) = (text(row, "report"), row["verdict"].as_str().unwrap_or("error"));
        let detail = match duplicates.iter().find(|group| group[1..].contains(&origin)) {
            Some(group) => format!("Duplicate of {}.", group[0]),
            None => row["summary"].as_str().unwrap_or(text(row, "error")).into(),
        };
        let line = format!("{origin:<width$}  {verdict:<14}  {detail}  {}", text(row, "test"));
        printable(line.trim_end())
    };
    rows.iter().map(line).collect()
}

fn duplicates(rows: &[Row]) -> Vec<Vec<&str>> {
    let mut groups: Vec<(Crash, Vec<&str>)> = Vec::new();
    for row in rows.iter().filter(|row| is_reproduced(row)) {
        let Ok(crash) = serde_json::from_value(row["crash"].clone()) else { continue };
        match groups.iter_mut().find(|(known, _)| same_crash(known, &crash)) {
            Some((_, members)) => members.push(text(row, "report")),
            None => groups.push((crash, vec![text(row, "report")])),
        }
    }
    groups.into_iter().map(|(_, members)| members).filter(|members| members.len() > 1).collect()
}
