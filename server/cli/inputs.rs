//! The reports that the arguments name.

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use reprose_report::LONGEST_REPORT;
use reprose_support::{Error, IoContext, Result, decode_text, read_text};
use serde::{Deserialize, Deserializer};

const REPORT_EXTENSIONS: [&str; 5] = ["md", "markdown", "txt", "html", "eml"];

pub struct Input {
    /// What the user knows it as.
    pub origin: String,
    /// What its test is named after.
    pub name: String,
    pub text: Result<String>,
}

#[derive(Deserialize)]
struct Issue {
    number: Option<u64>,
    title: Option<String>,
    /// `None` only if the key is missing: GitHub gives null for an issue without a text.
    #[serde(default, deserialize_with = "null_as_empty")]
    body: Option<String>,
}

fn null_as_empty<'de, D: Deserializer<'de>>(json: D) -> Result<Option<String>, D::Error> {
    Ok(Some(Option::deserialize(json)?.unwrap_or_default()))
}

pub fn read(path: &Path) -> Result<String> {
    read_whole(path).map(|text| decode_mail(&text).unwrap_or(text))
}

/// The subject and the text of a saved mail, which are often encoded.
fn decode_mail(text: &str) -> Option<String> {
    let mut headers = text.lines().take_while(|line| !line.is_empty());
    headers.find(|line| line.to_lowercase().starts_with("mime-version:"))?;
    let mail = mail_parser::MessageParser::new().parse(text)?;
    Some(format!("{}\n\n{}", mail.subject().unwrap_or_default(), mail.body_text(0)?))
}

fn read_whole(path: &Path) -> Result<String> {
    let too_long = || {
        Error::BadInput(format!(
            "{} is larger than {} MiB, the limit for a report. Cut its logs down to the crash.",
            path.display(),
            LONGEST_REPORT >> 20
        ))
    };
    let limit = LONGEST_REPORT as u64;
    if path != Path::new("-") {
        let is_too_long = fs::metadata(path).is_ok_and(|file| file.len() > limit);
        return if is_too_long { Err(too_long()) } else { read_text(path) };
    }
    let mut bytes = Vec::new();
    io::stdin().take(limit + 1).read_to_end(&mut bytes).user_path("read", path)?;
    if bytes.len() > LONGEST_REPORT { Err(too_long()) } else { Ok(decode_text(&bytes)) }
}

/// The reports, and whether the arguments ask for a table and not for one result.
pub fn gather(paths: &[PathBuf]) -> Result<(Vec<Input>, bool)> {
    let mut inputs = Vec::new();
    let mut is_batch = paths.len() > 1;
    for path in paths {
        if path.is_dir() {
            is_batch = true;
            inputs.extend(reports_in(path)?.iter().map(|file| input(file, read(file))));
            continue;
        }
        let text = read(path);
        match text.as_ref().ok().filter(|it| is_list(it)) {
            Some(list) => {
                is_batch = true;
                inputs.extend(issues(path, list)?);
            }
            None => inputs.push(input(path, text)),
        }
    }
    if inputs.is_empty() {
        return Err(Error::BadInput(format!(
            "no reports were found. A folder's reports end in .{}.",
            REPORT_EXTENSIONS.join(", .")
        )));
    }
    Ok((inputs, is_batch))
}

/// The one report in a file, which may be a list of one issue.
pub fn single(path: &Path) -> Result<String> {
    let text = read(path)?;
    if !is_list(&text) {
        return Ok(text);
    }
    match <[Input; 1]>::try_from(issues(path, &text)?) {
        Ok([only]) => only.text,
        Err(all) => Err(Error::BadInput(format!(
            "{} is a list of {} issues. Give one report, or a list of one.",
            path.display(),
            all.len()
        ))),
    }
}

fn is_list(text: &str) -> bool {
    let rest = text.trim_start().strip_prefix('[');
    rest.is_some_and(|it| it.trim_start().starts_with(['{', ']']))
}

fn input(path: &Path, text: Result<String>) -> Input {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
    Input { origin: path.display().to_string(), name, text }
}

fn reports_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).user_path("list", folder)?;
    let is_report = |path: &PathBuf| {
        path.extension()
            .is_some_and(|it| REPORT_EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known)))
    };
    let mut files: Vec<PathBuf> =
        entries.flatten().map(|entry| entry.path()).filter(is_report).collect();
    files.sort();
    Ok(files)
}

fn issues(path: &Path, json: &str) -> Result<Vec<Input>> {
    let refuse = |cause: String| {
        Error::BadInput(format!(
            "{} is no list of issues: {cause}. Make it with `gh issue list --json number,title,body`.",
            path.display()
        ))
    };
    let issues: Vec<Issue> =
        serde_json::from_str(json).map_err(|error| refuse(error.to_string()))?;
    if !issues.is_empty() && issues.iter().all(|issue| issue.body.is_none()) {
        return Err(refuse("no issue has a `body`".into()));
    }
    let convert = |(issue, order): (Issue, u64)| {
        let number = issue.number.unwrap_or(order);
        let text =
            format!("{}\n\n{}", issue.title.unwrap_or_default(), issue.body.unwrap_or_default());
        Input { origin: format!("#{number}"), name: format!("issue-{number}"), text: Ok(text) }
    };
    Ok(issues.into_iter().zip(1..).map(convert).collect())
}
