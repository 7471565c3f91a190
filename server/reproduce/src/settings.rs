use std::{
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use reprose_device::{Event, embedded::Network};
use reprose_support::{Error, Result, read_text};
use serde::Deserialize;

use crate::read_trace;

const FILE_NAME: &str = "reprose.toml";
const DEFAULT_BUDGET_SECONDS: u64 = 120;

/// The keys of `reprose.toml`. Flags and an editor's options have the same shape, and go over it.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Settings {
    pub app: Option<PathBuf>,
    pub device: Option<String>,
    pub api: Option<u32>,
    /// `offline`, `allow`, or a file of canned replies.
    pub network: Option<PathBuf>,
    pub out: Option<PathBuf>,
    pub language: Option<Language>,
    pub setup: Option<PathBuf>,
    pub budget: Option<u64>,
    pub seed: Option<u64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Language {
    #[default]
    Java,
    Kotlin,
}

/// Settings that have been checked, with every default filled in.
#[derive(Debug, Clone)]
pub struct Options {
    pub budget: Duration,
    pub seed: u64,
    pub api: Option<u32>,
    /// `None` follows the project.
    pub language: Option<Language>,
    pub network: Network,
    pub setup: Vec<Event>,
    /// What the test's class and files are named after.
    pub name: String,
    pub without: Vec<Without>,
}

/// A part of the search that a benchmark switches off, to show what it adds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Without {
    Context,
    Icons,
    Planning,
}

impl Settings {
    /// From the nearest `reprose.toml` in or above the folder; empty if there is none.
    pub fn discover(folder: &Path) -> Result<Self> {
        let Some(home) = folder.ancestors().find(|it| it.join(FILE_NAME).is_file()) else {
            return Ok(Self::default());
        };
        let file = home.join(FILE_NAME);
        let text = read_text(&file)?;
        let warn = |key: serde_ignored::Path<'_>| {
            tracing::warn!("{}: `{key}` is no setting, and is ignored", file.display());
        };
        let settings: Self = toml::Deserializer::parse(&text)
            .and_then(|document| serde_ignored::deserialize(document, warn))
            .map_err(|error| Error::BadInput(format!("cannot read {}: {error}", file.display())))?;
        Ok(settings.relative_to(home))
    }

    /// Makes relative paths start at this folder.
    pub fn relative_to(self, folder: &Path) -> Self {
        let place = |path: Option<PathBuf>| path.map(|path| folder.join(path));
        let network =
            self.network.map(|it| if named_network(&it).is_some() { it } else { folder.join(it) });
        Self {
            network,
            app: place(self.app),
            out: place(self.out),
            setup: place(self.setup),
            ..self
        }
    }

    /// These settings, with `fallback` for those that are not given.
    pub fn or(self, fallback: Self) -> Self {
        Self {
            app: self.app.or(fallback.app),
            device: self.device.or(fallback.device),
            api: self.api.or(fallback.api),
            network: self.network.or(fallback.network),
            out: self.out.or(fallback.out),
            language: self.language.or(fallback.language),
            setup: self.setup.or(fallback.setup),
            budget: self.budget.or(fallback.budget),
            seed: self.seed.or(fallback.seed),
        }
    }

    pub fn options(&self, name: &str) -> Result<Options> {
        if let Some(device) = self.device.as_deref().filter(|device| *device != "embedded") {
            return Err(Error::BadInput(format!(
                "cannot use the device `{device}`: this version has only the embedded one. Leave `device` out, or set it to `embedded`."
            )));
        }
        let seconds = self.budget.unwrap_or(DEFAULT_BUDGET_SECONDS);
        if !(1..=86_400).contains(&seconds) {
            return Err(Error::BadInput(format!(
                "a budget of {seconds} seconds is out of range. Give 1 to 86400."
            )));
        }
        let setup = self.setup.as_deref().map(read_trace).transpose()?;
        let network = self.network.as_deref().map(network).transpose()?.unwrap_or_default();
        Ok(Options {
            network,
            budget: Duration::from_secs(seconds),
            seed: self.seed.unwrap_or_default(),
            api: self.api,
            language: self.language,
            setup: setup.map(|trace| trace.events()).unwrap_or_default(),
            name: name.into(),
            without: Vec::new(),
        })
    }
}

fn named_network(name: &Path) -> Option<Network> {
    match name.to_str()? {
        "offline" => Some(Network::Offline),
        "allow" => Some(Network::Allowed),
        _ => None,
    }
}

fn network(setting: &Path) -> Result<Network> {
    match named_network(setting) {
        Some(network) => Ok(network),
        None if setting.exists() => Network::canned(setting),
        None => Err(Error::BadInput(format!(
            "`{}` is no network. Give `offline`, `allow`, or a file of canned replies.",
            setting.display()
        ))),
    }
}

impl FromStr for Language {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "java" => Ok(Self::Java),
            "kotlin" => Ok(Self::Kotlin),
            _ => Err("use java or kotlin".into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn discover(text: &str) -> (PathBuf, Result<Settings>) {
        let root = tempfile::tempdir().unwrap();
        std::fs::write(root.path().join(FILE_NAME), text).unwrap();
        (root.path().into(), Settings::discover(&root.path().join("docs/bugs")))
    }

    /// Users keep this file: add keys here, but never change one.
    #[test]
    fn every_key_is_read_and_paths_start_at_the_file() {
        let (root, settings) = discover(
            "app = 'a.apk'\ndevice = 'embedded'\napi = 26\nout = 't'\nlanguage = 'kotlin'\n\
             setup = 's.steps'\nbudget = 30\nseed = 4\nnetwork = 'r.toml'\nfrom-a-later-version = true",
        );
        let expected = Settings {
            app: Some(root.join("a.apk")),
            device: Some("embedded".into()),
            api: Some(26),
            network: Some(root.join("r.toml")),
            out: Some(root.join("t")),
            language: Some(Language::Kotlin),
            setup: Some(root.join("s.steps")),
            budget: Some(30),
            seed: Some(4),
        };
        assert_eq!(settings, Ok(expected));
    }

    #[test]
    fn a_wrong_value_names_the_file_and_the_line() {
        let message = discover("\nbudget = 'long'").1.unwrap_err().to_string();
        assert!(message.contains("reprose.toml") && message.contains("line 2"), "{message}");
    }
}
