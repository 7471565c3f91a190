//! The `[cucumber]` table of `reprose.toml`.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use reprose_gherkin::Dialect;
use reprose_support::{Error, Result, read_settings};
use serde::Deserialize;

use crate::{RULES, Rule, Severity};

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Config {
    /// Packages, in place of those that runners and properties give.
    pub glue: Vec<String>,
    /// Jars, and folders of jars or sources, that every feature sees.
    pub classpath: Vec<PathBuf>,
    /// Files and folders that are not read.
    pub exclude: Vec<PathBuf>,
    /// Cucumber's version, in place of the one in the build.
    pub version: Option<String>,
    /// Of features that name none.
    pub language: Option<String>,
    /// Spaces for a level.
    pub indent: Option<u8>,
    pub lints: BTreeMap<String, Level>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Off,
    Hint,
    Information,
    Warning,
    Error,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SettingsFile {
    cucumber: Config,
}

impl Config {
    /// From the nearest `reprose.toml` in or above the folder.
    pub fn discover(folder: &Path) -> Result<Self> {
        match read_settings::<SettingsFile>(folder, Some("cucumber"))? {
            Some((file, home)) => file.cucumber.checked(&home),
            None => Ok(Self::default()),
        }
    }

    /// Also makes relative paths start at the folder.
    pub fn checked(mut self, folder: &Path) -> Result<Self> {
        if let Some(code) = self.language.as_deref().filter(|code| Dialect::find(code).is_none()) {
            return Err(Error::BadInput(format!(
                "`cucumber.language` is `{code}`, which Gherkin does not have. Give a code such as `en` or `pt`."
            )));
        }
        if let Some(code) =
            self.lints.keys().find(|code| RULES.iter().all(|rule| rule.code != *code))
        {
            let known: Vec<_> = RULES.iter().map(|rule| rule.code).collect();
            return Err(Error::BadInput(format!(
                "`cucumber.lints` names `{code}`, which is no diagnostic. Use one of {}.",
                known.join(", ")
            )));
        }
        if let Some(version) =
            self.version.as_deref().filter(|it| reprose_java::Rules::of_version(it).is_none())
        {
            return Err(Error::BadInput(format!(
                "`cucumber.version` is `{version}`, which is no version. Give one such as `7.20`."
            )));
        }
        for path in self.classpath.iter_mut().chain(&mut self.exclude) {
            *path = reprose_java::normalised(&folder.join(&*path));
        }
        Ok(self)
    }

    /// These settings, with `fallback` for those that are not given.
    #[must_use]
    pub fn or(self, fallback: Self) -> Self {
        Self {
            glue: if self.glue.is_empty() { fallback.glue } else { self.glue },
            classpath: [self.classpath, fallback.classpath].concat(),
            exclude: [self.exclude, fallback.exclude].concat(),
            version: self.version.or(fallback.version),
            language: self.language.or(fallback.language),
            indent: self.indent.or(fallback.indent),
            lints: fallback.lints.into_iter().chain(self.lints).collect(),
        }
    }

    pub(crate) fn dialect(&self) -> &'static Dialect {
        self.language.as_deref().and_then(Dialect::find).unwrap_or_else(Dialect::english)
    }

    pub(crate) fn indentation(&self) -> String {
        " ".repeat(self.indent.unwrap_or(2).into())
    }

    /// `None` if the rule is switched off.
    pub(crate) fn severity(&self, rule: &Rule) -> Option<Severity> {
        match self.lints.get(rule.code) {
            None => Some(rule.severity),
            Some(Level::Off) => None,
            Some(Level::Hint) => Some(Severity::Hint),
            Some(Level::Information) => Some(Severity::Information),
            Some(Level::Warning) => Some(Severity::Warning),
            Some(Level::Error) => Some(Severity::Error),
        }
    }
}
