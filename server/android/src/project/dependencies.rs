//! Which of the libraries that a test imports the module's script does not declare.

use reprose_support::read_text;
use toml::{Table, Value};

use super::{Project, script::letters};

/// What a test imports, the library that has it, and words that betray that library in a script.
const LIBRARIES: [(&str, &str, &[&str]); 5] = [
    ("androidx.test.espresso.", "androidx.test.espresso:espresso-core:3.7.0", &["espresso"]),
    (
        "androidx.test.ext.junit.|androidx.test.core.",
        "androidx.test.ext:junit:1.3.0",
        &["extjunit", "junitext", "androidxjunit", "testjunit", "testext"],
    ),
    ("androidx.test.uiautomator.", "androidx.test.uiautomator:uiautomator:2.3.0", &["uiautomator"]),
    ("androidx.compose.ui.test.", "androidx.compose.ui:ui-test-junit4", &["uitest"]),
    (
        "dagger.hilt.android.testing.",
        "com.google.dagger:hilt-android-testing",
        &["hiltandroidtesting", "hilttest"],
    ),
];

impl Project {
    /// Their coordinates. Those without a version follow that of the app's own Compose or Hilt.
    pub fn missing_libraries(&self, test: &str) -> Vec<&'static str> {
        let catalog = read_text(&self.root.join("gradle/libs.versions.toml"));
        let catalog: Table = catalog.ok().and_then(|text| text.parse().ok()).unwrap_or_default();
        let mut declared = Vec::new();
        for statement in self.script.statements().iter().map(|it| letters(it)) {
            if let Some((_, rest)) = statement
                .split_once("androidtestimplementation")
                .filter(|_| !statement.contains("comandroidsupport"))
            {
                declared.extend(in_catalog(&catalog, rest).unwrap_or_else(|| vec![rest.into()]));
            }
        }
        // A convention plug-in may declare them unseen; then the project's own tests import them.
        let others: String = self
            .test_files()
            .iter()
            .filter_map(|it| read_text(it).ok())
            .filter(|it| !it.contains("Written by reprose"))
            .collect();
        let imports = |source: &str, packages: &str| {
            packages.split('|').any(|it| {
                source.contains(&format!("import {it}")) || source.contains(&format!("static {it}"))
            })
        };
        let is_declared =
            |words: &[&str]| declared.iter().any(|it| words.iter().any(|word| it.contains(word)));
        let is_missing = |(packages, _, words): &&(&str, &str, &[&str])| {
            imports(test, packages)
                && !is_declared(words)
                && !(declared.is_empty() && imports(&others, packages))
        };
        LIBRARIES.iter().filter(is_missing).map(|(_, coordinates, _)| *coordinates).collect()
    }

    /// Without it Gradle starts Android's old runner, which finds no JUnit 4 test.
    pub fn names_a_runner(&self) -> bool {
        self.script.statements().iter().any(|it| it.contains("testInstrumentationRunner"))
            || !self.test_files().is_empty()
    }

    pub fn compiles_kotlin(&self) -> bool {
        let is_kotlin = |file: &std::path::PathBuf| super::has_extension(file, "kt");
        self.script.statements().iter().any(|it| it.contains("kotlin"))
            || self
                .files_of(&self.folder, &self.script)
                .iter()
                .chain(&self.test_files())
                .any(is_kotlin)
    }
}

/// What `libs.x.y` or `libs.bundles.x` stands for. Everything is in [`letters`].
fn in_catalog(catalog: &Table, accessor: &str) -> Option<Vec<String>> {
    let entry = |table: &str, name: &str| {
        catalog.get(table)?.as_table()?.iter().find(|(key, _)| letters(key) == name).map(|it| it.1)
    };
    let library = |name: &str| {
        let library = entry("libraries", name)?;
        let parts = ["module", "group", "name"].iter().filter_map(|key| library.get(key)?.as_str());
        Some(letters(&library.as_str().into_iter().chain(parts).collect::<String>()))
    };
    let name = accessor.strip_prefix("libs")?;
    match name.strip_prefix("bundles").and_then(|name| entry("bundles", name)) {
        Some(Value::Array(names)) => {
            Some(names.iter().filter_map(|it| library(&letters(it.as_str()?))).collect())
        }
        _ => Some(vec![library(name)?]),
    }
}
