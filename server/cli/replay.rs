use std::path::Path;

use reprose_reproduce::replay;
use reprose_support::Result;
use serde_json::json;

use crate::{
    Status,
    arguments::{Search, Target, open_app},
    output::{Output, printable},
};

pub fn run(file: &Path, target: Target, output: &Output) -> Result<Status> {
    let settings = target.settings(Search::default(), None)?;
    let options = settings.options("")?;
    let replayed = replay(&open_app(&settings, &output.job())?, file, &options, &output.job())?;

    let place = replayed.line.map_or(String::new(), |line| format!("{}:{line}: ", file.display()));
    let mut lines = vec![printable(&format!("{place}{}", replayed.summary))];
    if let Some(cause) = replayed.crash.as_ref().map(|crash| &crash.cause) {
        let message = cause.message.as_ref().map_or(String::new(), |it| format!(": {it}"));
        lines.push(printable(&format!("{}{message}", cause.exception)));
        lines
            .extend(cause.frames.iter().take(8).map(|frame| printable(&format!("    at {frame}"))));
    }
    let json = json!({
        "completed": replayed.completed,
        "passed": replayed.passed,
        "crash": replayed.crash,
        "line": replayed.line,
        "summary": replayed.summary,
    });
    output.result(json, &lines);
    Ok(Status::done_if(replayed.passed))
}
