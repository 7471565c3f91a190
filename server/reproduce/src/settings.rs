use std::{
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use reprose_device::{Event, adb::Phone, embedded::Network};
use reprose_support::{Error, Job, Result, SETTINGS_FILE, read_settings};
use serde::Deserialize;

use crate::{app::Place, read_trace};

const DEFAULT_BUDGET_SECONDS: u64 = 120;
/// An event there can take a hundred times as long.
const PHONE_BUDGET_SECONDS: u64 = 600;

/// The keys of `reprose.toml`. Flags and an editor's options have the same shape, and go over it.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Settings {
    pub app: Option<PathBuf>,
    pub module: Option<String>,
    pub variant: Option<String>,
    pub build: Option<bool>,
    pub mapping: Option<PathBuf>,
    pub device: Option<String>,
    /// The user's consent to losing the app's data on a physical phone.
    pub clear_data: Option<bool>,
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
    /// `None` for the embedded device.
    pub phone: Option<Phone>,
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
        let Some((settings, home)) = read_settings::<Self>(folder, None)? else {
            return Ok(Self::default());
        };
        if settings.clear_data.is_some() {
            tracing::warn!(
                "{}: `clear-data` is ignored, since a project cannot consent for you",
                home.join(SETTINGS_FILE).display()
            );
        }
        Ok(Self { clear_data: None, ..settings.relative_to(&home) })
    }

    /// Makes relative paths start at this folder.
    pub fn relative_to(self, folder: &Path) -> Self {
        let place = |path: Option<PathBuf>| path.map(|path| folder.join(path));
        let network =
            self.network.map(|it| if named_network(&it).is_some() { it } else { folder.join(it) });
        Self {
            network,
            app: place(self.app),
            mapping: place(self.mapping),
            out: place(self.out),
            setup: place(self.setup),
            ..self
        }
    }

    /// These settings, with `fallback` for those that are not given.
    pub fn or(self, fallback: Self) -> Self {
        Self {
            app: self.app.or(fallback.app),
            module: self.module.or(fallback.module),
            variant: self.variant.or(fallback.variant),
            build: self.build.or(fallback.build),
            mapping: self.mapping.or(fallback.mapping),
            device: self.device.or(fallback.device),
            clear_data: self.clear_data.or(fallback.clear_data),
            api: self.api.or(fallback.api),
            network: self.network.or(fallback.network),
            out: self.out.or(fallback.out),
            language: self.language.or(fallback.language),
            setup: self.setup.or(fallback.setup),
            budget: self.budget.or(fallback.budget),
            seed: self.seed.or(fallback.seed),
        }
    }

    /// Whether `app` is set, or `here` is in an Android project.
    pub fn names_an_app(&self, here: &Path) -> bool {
        self.app.is_some() || Place::find(self, here).is_ok()
    }

    /// The connected device that `device` names. `adb` is the only one, or that of `ANDROID_SERIAL`.
    pub(crate) fn phone(&self) -> Result<Option<Phone>> {
        let Some(device) = self.device.as_deref().filter(|device| *device != "embedded") else {
            return Ok(None);
        };
        let phone = Phone::find(Some(device).filter(|it| *it != "adb"), &Job::silent())?;
        match self.api.filter(|api| *api != phone.api) {
            Some(api) => Err(Error::BadInput(format!(
                "{phone} has API {}, not {api}. Leave --api out, or choose another device.",
                phone.api
            ))),
            None => Ok(Some(phone)),
        }
    }

    /// What the user has still to consent to, as a sentence.
    pub fn pending_consent(&self) -> Result<Option<String>> {
        let mut losses = Vec::new();
        // `minimize` takes a list of serials.
        for serial in
            self.device.iter().flat_map(|it| it.split(',')).filter(|_| self.clear_data.is_none())
        {
            let phone = Self { device: Some(serial.trim().into()), ..self.clone() }.phone()?;
            losses.extend(phone.as_ref().and_then(loss));
        }
        Ok((!losses.is_empty()).then(|| losses.join(" ")))
    }

    pub fn options(&self, name: &str) -> Result<Options> {
        let phone = self.phone()?;
        match phone.as_ref().and_then(loss) {
            Some(loss) if self.clear_data == Some(true) => tracing::warn!("{loss}"),
            Some(loss) => {
                return Err(Error::BadInput(format!(
                    "{loss} Nothing was changed. To consent, add --clear-data, or set `clear-data` in the editor's options."
                )));
            }
            None => {}
        }
        if phone.is_some() && self.network.is_some() {
            tracing::warn!(
                "`network` is ignored: on a connected device the app has that device's network"
            );
        }
        let usual = if phone.is_some() { PHONE_BUDGET_SECONDS } else { DEFAULT_BUDGET_SECONDS };
        let seconds = self.budget.unwrap_or(usual);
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
            api: phone.as_ref().map_or(self.api, |phone| Some(phone.api)),
            phone,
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

fn loss(phone: &Phone) -> Option<String> {
    (!phone.is_emulator).then(|| format!("{phone} is a physical device. reprose replaces the app on it, and clears all of that app's data."))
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
        std::fs::write(root.path().join(SETTINGS_FILE), text).unwrap();
        (root.path().into(), Settings::discover(&root.path().join("docs/bugs")))
    }

    /// Users keep this file: add keys here, but never change one.
    #[test]
    fn every_key_is_read_and_paths_start_at_the_file() {
        let (root, settings) = discover(
            "app = 'a.apk'\ndevice = 'embedded'\napi = 26\nout = 't'\nlanguage = 'kotlin'\n\
             module = 'phone'\nvariant = 'free'\nbuild = false\nmapping = 'm.txt'\nclear-data = true\n\
             setup = 's.steps'\nbudget = 30\nseed = 4\nnetwork = 'r.toml'\nfrom-a-later-version = true",
        );
        let expected = Settings {
            app: Some(root.join("a.apk")),
            module: Some("phone".into()),
            variant: Some("free".into()),
            build: Some(false),
            mapping: Some(root.join("m.txt")),
            device: Some("embedded".into()),
            clear_data: None,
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
