//! The folders into which Maven and Gradle download.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use super::{Artifact, interpolate, read};

#[derive(Debug, Clone, Default)]
pub struct Repositories {
    pub maven: Vec<PathBuf>,
    /// Gradle's home folders.
    pub gradle: Vec<PathBuf>,
}

impl Repositories {
    /// Where the user's own builds of these projects would look.
    pub fn discover(roots: &[PathBuf]) -> Self {
        let home = dirs::home_dir().unwrap_or_default();
        let from_options = |options: &str, folder: &Path| {
            let path = options.split_once("-Dmaven.repo.local=")?.1.split_whitespace().next()?;
            Some(folder.join(path.trim_matches(['"', '\''])))
        };
        let mut maven = Vec::new();
        for root in roots {
            let options =
                ["MAVEN_OPTS", "MAVEN_ARGS"].map(|name| env::var(name).unwrap_or_default());
            let options = options.into_iter().chain([read(&root.join(".mvn/maven.config"))]);
            maven.extend(options.filter_map(|options| from_options(&options, root)));
        }
        maven.extend(from_settings(&home));
        maven.push(home.join(".m2/repository"));
        let gradle = env::var_os("GRADLE_USER_HOME").map_or(home.join(".gradle"), PathBuf::from);
        Self { maven, gradle: vec![gradle] }
    }

    /// `ending` is `jar` or `pom`. A version that is open, or not known, is the newest on the disk.
    pub(super) fn find(&self, artifact: &Artifact, ending: &str) -> Option<PathBuf> {
        let Artifact { group, name, version, classifier } = artifact;
        let maven = self.maven.iter().map(|root| root.join(group.replace('.', "/")).join(name));
        let gradle = self
            .gradle
            .iter()
            .map(|home| home.join("caches/modules-2/files-2.1").join(group).join(name));
        let is_open = version.is_empty()
            || version.contains(['$', '[', '(', '+'])
            || !version.contains(char::is_numeric);
        let suffix = if classifier.is_empty() || ending == "pom" {
            String::new()
        } else {
            format!("-{classifier}")
        };
        maven.chain(gradle).find_map(|folder| {
            let mut versions = if is_open { entries(&folder) } else { vec![folder.join(version)] };
            versions.sort_by_cached_key(|it| {
                numbers(&it.file_name().unwrap_or_default().to_string_lossy())
            });
            versions.into_iter().rev().find_map(|folder| {
                let file = format!("{name}-{}{suffix}.{ending}", folder.file_name()?.to_str()?);
                // Gradle keeps each file in a folder named after its hash.
                let direct = Some(folder.join(&file)).filter(|it| it.is_file());
                direct.or_else(|| {
                    entries(&folder).into_iter().map(|it| it.join(&file)).find(|it| it.is_file())
                })
            })
        })
    }
}

fn from_settings(home: &Path) -> Option<PathBuf> {
    let text = read(&home.join(".m2/settings.xml"));
    let settings = roxmltree::Document::parse(&text).ok()?;
    let path = settings.descendants().find(|it| it.has_tag_name("localRepository"))?.text()?.trim();
    let value = |name: &str| match name {
        "user.home" => Some(home.display().to_string()),
        _ => env::var(name.strip_prefix("env.")?).ok(),
    };
    Some(interpolate(path, &value).into())
}

pub(super) fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

fn numbers(version: &str) -> Vec<u64> {
    version.split(['.', '-']).map_while(|part| part.parse().ok()).collect()
}
