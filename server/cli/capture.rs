//! `record` and `import`, which both write a trace.

use std::path::PathBuf;

use clap::Args;
use reprose_reproduce::{CAPTURE_LIBRARY, Captured, import, record};
use reprose_support::Result;
use serde_json::json;

use crate::{
    Status,
    arguments::{Search, Target, open_app},
    output::{OutFolder, Output, printable},
};

#[derive(Args)]
pub struct Record {
    #[command(flatten)]
    target: Target,
    /// Where the trace is written [default: this folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write Capture.java, which records inside your own app, and do nothing else
    #[arg(long)]
    library: bool,
}

#[derive(Args)]
pub struct Import {
    /// A Sentry event's JSON, DroidBot's output folder, a Monkey or getevent log, or a Maestro flow
    source: PathBuf,
    #[command(flatten)]
    target: Target,
    /// Where the trace is written [default: this folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The screen of the phone that a log was made on [default: guessed from the log]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = screen_size)]
    screen: Option<(u32, u32)>,
}

pub fn run_record(arguments: Record, output: &Output) -> Result<Status> {
    let settings = arguments.target.settings(Search::default(), None)?;
    let out = OutFolder::create(arguments.out.as_deref())?;
    if arguments.library {
        let file = out.write("Capture.java", CAPTURE_LIBRARY.as_bytes())?;
        let how = "Put it in src/main/java/reprose/capture/, and call Capture.install(this) in Application.onCreate.";
        output.result(json!({ "library": file }), &[file.display().to_string(), how.into()]);
        return Ok(Status::Done);
    }
    let (options, job) = (settings.options("recording")?, output.job());
    let announce = |invitation: &str| output.note(invitation);
    save(record(&open_app(&settings, &job)?, &options, announce, &job)?, &out, output)
}

pub fn run_import(arguments: Import, output: &Output) -> Result<Status> {
    let settings = arguments.target.settings(Search::default(), None)?;
    let name = arguments.source.file_stem().unwrap_or("imported".as_ref()).to_string_lossy();
    let (options, job) = (settings.options(&name)?, output.job());
    let app = settings.app.as_ref().map(|_| open_app(&settings, &job)).transpose()?;
    let out = OutFolder::create(arguments.out.as_deref())?;
    save(import(&arguments.source, arguments.screen, app.as_ref(), &options, &job)?, &out, output)
}

fn save(captured: Captured, out: &OutFolder, output: &Output) -> Result<Status> {
    captured.warnings.iter().for_each(|warning| output.warning(warning));
    let trace = out.write(&captured.trace.name, captured.trace.text.as_bytes())?;
    let ending = captured.failure.as_ref().map_or(String::new(), |it| format!(", ending in {it}"));
    let line = printable(&format!("{}: {} events{ending}", trace.display(), captured.events));
    output.result(
        json!({ "trace": trace, "events": captured.events, "failure": captured.failure }),
        &[line],
    );
    Ok(Status::Done)
}

fn screen_size(text: &str) -> Result<(u32, u32), String> {
    let size = text
        .split_once('x')
        .and_then(|(width, height)| Some((width.parse().ok()?, height.parse().ok()?)));
    size.filter(|(width, height)| *width > 0 && *height > 0).ok_or("write it as 1080x1920".into())
}
