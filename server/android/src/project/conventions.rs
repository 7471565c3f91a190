//! How the project's instrumented tests are written, and where they lie.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use reprose_support::read_text;

use super::{
    Project, files_in, has_extension,
    sources::{File, resource_kind},
    xml,
};
use crate::{TestClass, TestSource};

/// These run other classes, or need more of a test than its methods.
const SPECIAL_RUNNERS: [&str; 7] =
    ["Parameter", "Params", "Suite", "Enclosed", "Theories", "Cucumber", "android.support."];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Conventions {
    /// The package of `R`.
    pub namespace: String,
    pub package: String,
    pub is_kotlin: bool,
    /// The ids that are in `R` whatever the build's settings: those that the module declares.
    pub ids: BTreeSet<String>,
    /// Each with its package.
    pub runner: Option<String>,
    pub base_class: Option<String>,
    pub uses_hilt: bool,
    /// The base class does not bring Hilt's rule.
    pub needs_hilt_rule: bool,
}

impl Project {
    /// `package` stands in where neither the script nor the manifest names one.
    pub fn conventions(&self, package: &str) -> Conventions {
        let own = self.files_of(&self.folder, &self.script);
        let in_manifest = || {
            let manifest = File::open(own.iter().find(|it| it.ends_with("AndroidManifest.xml"))?)?;
            Some(xml::parse(&manifest)?.root_element().attribute("package")?.to_owned())
        };
        let is_name = |it: &String| {
            it.split('.')
                .all(|it| !it.is_empty() && it.chars().all(|c| c.is_alphanumeric() || c == '_'))
        };
        let namespace =
            self.script.value("namespace").filter(is_name).or_else(in_manifest).filter(is_name);
        let namespace = namespace.unwrap_or(package.into());

        let files = self.test_files();
        let read = |file: &PathBuf| {
            Some(TestSource::read(&read_text(file).ok()?, has_extension(file, "kt")))
        };
        let sources: Vec<TestSource> = files.iter().filter_map(read).collect();
        let classes: BTreeMap<String, (&str, &TestClass)> = (sources.iter())
            .flat_map(|file| {
                file.classes
                    .iter()
                    .map(|it| (format!("{}.{}", file.package, it.name), (&*file.package, it)))
            })
            .collect();
        let tests: Vec<&TestClass> =
            classes.values().map(|it| it.1).filter(|it| !it.methods.is_empty()).collect();
        let base_of = |class: &TestClass| classes.get_key_value(&class.base.as_ref()?.0);
        let base = usual(
            tests.iter().map(|test| base_of(test).filter(|(_, it)| it.1.is_plain).map(|it| it.0)),
        );
        let base = base.flatten().and_then(|name| classes.get_key_value(name));
        let lineage: Vec<&TestClass> = std::iter::successors(base, |(_, it)| base_of(it.1))
            .take(10)
            .map(|(_, it)| it.1)
            .collect();
        let runners =
            tests.iter().chain(&lineage).filter_map(|it| it.runner.as_ref().map(|it| &it.0));
        let uses_hilt = tests.iter().any(|test| test.hilt.is_some());
        let has_tests =
            files.iter().any(|file| !file.to_string_lossy().contains("ExampleInstrumentedTest"));
        let is_kotlin = |files: &[PathBuf]| {
            usual(files.iter().filter(|it| is_code(it)).map(|it| has_extension(it, "kt")))
        };
        Conventions {
            package: base
                .filter(|(_, it)| !it.1.is_public)
                .map_or(namespace.clone(), |(_, it)| it.0.into()),
            namespace,
            is_kotlin: is_kotlin(if has_tests { &files } else { &own }).unwrap_or_default(),
            ids: own
                .iter()
                .filter(|it| resource_kind(it).is_some())
                .flat_map(|it| declared_ids(it))
                .collect(),
            runner: usual(
                runners.filter(|it| !SPECIAL_RUNNERS.iter().any(|special| it.contains(special))),
            )
            .cloned(),
            base_class: base.map(|it| it.0.clone()),
            uses_hilt,
            needs_hilt_rule: uses_hilt && !lineage.iter().any(|it| it.has_hilt_rule),
        }
    }

    /// The folder of a test in this package.
    pub fn test_folder(&self, package: &str, is_kotlin: bool) -> PathBuf {
        let usual = self.folder.join("src/androidTest");
        let named =
            self.script.sources_of("androidTest").into_iter().map(|it| self.folder.join(it));
        let mut roots: Vec<PathBuf> = [usual.join("kotlin"), usual.join("java")]
            .into_iter()
            .chain(named.map(|it| if it.join("java").is_dir() { it.join("java") } else { it }))
            .collect();
        roots.retain(|root| is_kotlin || !root.ends_with("kotlin"));
        let used = roots.iter().find(|root| files_in(root).iter().any(|it| is_code(it)));
        let like_main = if is_kotlin && self.folder.join("src/main/kotlin").is_dir() {
            "kotlin"
        } else {
            "java"
        };
        let root = used.cloned().unwrap_or(usual.join(like_main));
        package.split('.').fold(root, |folder, part| folder.join(part))
    }

    pub fn test_files(&self) -> Vec<PathBuf> {
        let roots =
            self.script.sources_of("androidTest").into_iter().chain(["src/androidTest".into()]);
        let files: BTreeSet<PathBuf> = roots
            .flat_map(|root| files_in(&self.folder.join(root)))
            .filter_map(|it| it.canonicalize().ok())
            .collect();
        files.into_iter().filter(|it| is_code(it)).collect()
    }
}

fn is_code(file: &Path) -> bool {
    has_extension(file, "java") || has_extension(file, "kt")
}

/// The most frequent, and of equals the greatest.
fn usual<T: Ord>(all: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::new();
    all.for_each(|it| *counts.entry(it).or_insert(0) += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(it, _)| it)
}

fn declared_ids(path: &Path) -> Vec<String> {
    let Some(file) = File::open(path) else { return Vec::new() };
    let Some(document) = xml::parse(&file) else { return Vec::new() };
    let added = document
        .descendants()
        .flat_map(|it| it.attributes())
        .filter_map(|it| it.value().strip_prefix("@+id/"));
    let items = document
        .descendants()
        .filter(|it| it.attribute("type") == Some("id"))
        .filter_map(|it| it.attribute("name"));
    added.chain(items).map(String::from).collect()
}
