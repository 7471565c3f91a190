//! Trains the scorer, with and without the models, on explored apps. `docs/matching.md` has the command.

use std::{env, fs, path::PathBuf};

use reprose_matching::{
    Matcher,
    training::{fit_scorer, lessons, read_apps},
};
use reprose_support::{Cache, Error, IoContext, Job, Result};

fn main() -> Result<()> {
    let usage = || Error::BadInput("usage: train_scorer WEIGHTS_FOLDER SCREENS_JSONL...".into());
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let (folder, files) = arguments.split_first().ok_or_else(usage)?;
    let apps = read_apps(files)?;
    let (with_models, warning) =
        Matcher::load(&Cache::locate()?, &Job::new(|it| eprintln!("{it}")));
    warning.map_or(Ok(()), |warning| Err(Error::Missing(warning)))?;
    for (name, matcher) in [("scorer-lexical.bin", Matcher::lexical()), ("scorer.bin", with_models)]
    {
        let lessons: Vec<_> = apps.iter().flat_map(|app| lessons(&matcher, app)).collect();
        eprintln!("{name}: {} steps from {} apps", lessons.len(), apps.len());
        let network = fit_scorer(&Vec::from_iter(&lessons)).ok_or_else(usage)?;
        let path = folder.join(name);
        fs::write(&path, network.to_bytes()).user_path("write", &path)?;
    }
    Ok(())
}
