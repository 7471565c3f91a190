use std::{
    collections::{BTreeMap, HashSet},
    path::PathBuf,
};

use reprose_support::{Error, Result, read_text};
use serde::Deserialize;

use crate::Candidate;

pub struct App {
    pub package: String,
    pub screens: Vec<Vec<Candidate>>,
}

#[derive(Deserialize)]
struct Screen {
    package: String,
    candidates: Vec<Candidate>,
}

/// Reads `screens.jsonl` files, as `reprose explore` writes them. Builds of one package are one app.
pub fn read_apps(files: &[PathBuf]) -> Result<Vec<App>> {
    let mut apps = BTreeMap::<String, Vec<Vec<Candidate>>>::new();
    for file in files {
        for (line, number) in read_text(file)?.lines().zip(1..) {
            let screen: Screen = serde_json::from_str(line).map_err(|error| {
                Error::BadInput(format!(
                    "{}:{number} is no screen: {error}. Give files that `reprose explore` wrote.",
                    file.display()
                ))
            })?;
            apps.entry(screen.package).or_default().push(screen.candidates);
        }
    }
    Ok(apps.into_iter().map(|(package, screens)| App { package, screens }).collect())
}

impl App {
    /// Each with its screen. A widget that recurs with the same names counts once.
    pub fn widgets(&self) -> Vec<(&Candidate, &[Candidate])> {
        let mut seen = HashSet::new();
        (self.screens.iter())
            .flat_map(|screen| screen.iter().map(move |widget| (widget, &screen[..])))
            .filter(|(it, _)| {
                let is_nameless =
                    it.text.is_empty() && it.hint.is_empty() && it.description.is_empty();
                let caption = it.neighbours.first().filter(|_| is_nameless);
                seen.insert((
                    &it.text,
                    &it.description,
                    &it.hint,
                    &it.identifier,
                    &it.icon,
                    it.kind,
                    caption,
                ))
            })
            .collect()
    }
}
