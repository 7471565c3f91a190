//! How often the root cause of a pasted stack trace is found.
//!
//!     cargo bench -p reprose-report --bench root_causes -- FOLDER [--misses]
//!
//! The pastes have no labels, so the reference is a plain rule that shares no code with the reader:
//! a line that names an exception class, with a frame on one of the next three lines, starts a
//! trace, and "Caused by" continues it. A paste holds a root cause if the rule finds one. The reader
//! is right if it gives the class and the top frame of the last cause of one of the paste's traces.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use regex::Regex;

fn main() {
    let Some(folder) = env::args().skip(1).find(|argument| !argument.starts_with("--")) else {
        return eprintln!("skipped: give the path of a folder of pasted traces");
    };
    let lists_misses = env::args().any(|argument| argument == "--misses");
    let class = Regex::new(r"((?:[a-z][a-z0-9_]*\.)+[A-Za-z0-9_$]*(?:Exception|Error))(?:[: `]|$)")
        .unwrap();
    let frame = Regex::new(r"\bat\s+([\w$]+\.[\w$.<>-]+) ?\(").unwrap();
    let files = files_in(Path::new(&folder));
    let (mut holding, mut right, mut others) = (0, 0, 0);
    for file in &files {
        let text = String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned();
        let roots = reference(&text, &class, &frame);
        let root = reprose_report::parse(&text, &[]).trace.map(|mut trace| trace.chain.remove(0));
        let is_right = root.as_ref().is_some_and(|root| {
            roots.iter().any(|(name, top)| {
                root.name == *name
                    && root.frames.first().is_some_and(|first| first.starts_with(top))
            })
        });
        holding += usize::from(!roots.is_empty());
        right += usize::from(is_right);
        others += usize::from(roots.is_empty() && root.is_some());
        if lists_misses && !roots.is_empty() && !is_right {
            let found = root.map(|root| (root.name, root.frames.into_iter().next()));
            println!("{}: {found:?}, not {:?}", file.display(), roots[0]);
        }
    }
    let share = 100.0 * right as f64 / holding as f64;
    println!("{} pastes, {holding} hold a root cause, {right} found ({share:.1}%)", files.len());
    println!("an exception was also read from {others} in which the rule sees none");
}

fn reference<'a>(text: &'a str, class: &Regex, frame: &Regex) -> Vec<(&'a str, &'a str)> {
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let first = |regex: &Regex, line: &'a str| Some(regex.captures(line)?.get(1)?.as_str());
    let mut roots = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let top = lines[index..].iter().take(4).find_map(|line| first(frame, line));
        if let (Some(name), Some(top)) = (first(class, line), top) {
            if line.contains("Caused by") {
                roots.pop();
            }
            roots.push((name, top));
        }
    }
    roots
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries =
        fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
        .into_iter()
        .flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] })
        .collect()
}
