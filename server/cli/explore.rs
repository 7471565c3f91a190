use reprose_reproduce::{GeneratedFile, describe_crash, explore};
use reprose_support::Result;
use serde_json::json;

use crate::{
    Status,
    arguments::{Search, Target, open_app},
    output::{OutFolder, Output, printable},
};

pub fn run(target: Target, search: Search, random: bool, output: &Output) -> Result<Status> {
    let settings = target.settings(search, None)?;
    let options = settings.options("")?;
    let app = open_app(&settings, &output.job())?;
    let out = OutFolder::create(settings.out.as_deref())?;
    let found = explore(&app, &options, random, &output.job())?;

    let write = |file: &GeneratedFile| {
        out.write(&file.name, file.text.as_bytes()).map(|path| path.display().to_string())
    };
    let files = found.files.iter().map(write).collect::<Result<Vec<_>>>()?;
    let traces = found.crashes.iter().map(|(_, trace)| write(trace)).collect::<Result<Vec<_>>>()?;
    let rest =
        if found.is_complete { "" } else { " (the budget ran out; a larger one finds more)" };
    let mut lines =
        vec![format!("{} screens, {} transitions{rest}", found.screens, found.transitions)];
    lines.extend(files.iter().cloned());
    for ((crash, _), trace) in found.crashes.iter().zip(&traces) {
        lines.push(printable(&format!("{trace}: {}", describe_crash(crash))));
    }
    let json = json!({
        "screens": found.screens,
        "transitions": found.transitions,
        "traces": traces,
        "files": files,
    });
    output.result(json, &lines);
    Ok(Status::Done)
}
