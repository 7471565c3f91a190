//! Compose's test library, which works only with the version of Compose that it was built with.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use reprose_jvm::Library;
use reprose_support::{Cache, Error, Job, Result};

use super::libraries;

/// The library itself, then what its signatures name.
const PARTS: [&str; 7] =
    ["ui-test", "ui-test-junit4", "ui", "ui-geometry", "ui-graphics", "ui-text", "ui-unit"];
const OLDEST_COROUTINES: &str = "1.6.4";

/// The jars that a test needs besides Espresso's: none, unless it uses Compose's test library.
pub(super) fn jars_for(test: &str, apk: &Path, cache: &Cache, job: &Job) -> Result<Vec<PathBuf>> {
    if !test.contains("androidx.compose.ui.test") {
        return Ok(Vec::new());
    }
    let compose = version(apk, "androidx.compose.ui_ui").ok_or_else(|| {
        Error::BadInput(format!(
            "the test uses Compose, but {} does not say which version of Compose it has. Give a \
             build that keeps META-INF/*.version.",
            apk.display()
        ))
    })?;
    let coordinates = coordinates(&compose, version(apk, "kotlinx_coroutines_core"));
    let alone: Vec<&str> = coordinates.iter().map(String::as_str).collect();
    let library = Library { name: "Compose's test library", with_dependencies: &[], alone: &alone };
    libraries::jars(&[library], cache, job)
}

fn coordinates(compose: &str, coroutines: Option<String>) -> Vec<String> {
    // From 1.5 on, Android is one platform of several, and has artifacts of its own.
    let platform = if release(compose) >= (1, 5) { "-android" } else { "" };
    let parts = PARTS.map(|part| format!("androidx.compose.ui:{part}{platform}:{compose}:aar"));
    let coroutines = coroutines.filter(|it| release(it) >= release(OLDEST_COROUTINES));
    let coroutines = coroutines.as_deref().unwrap_or(OLDEST_COROUTINES);
    let of_kotlin = [
        format!("org.jetbrains.kotlinx:kotlinx-coroutines-test-jvm:{coroutines}"),
        format!("org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:{coroutines}"),
        // For what the app's own copy lacks. The device's copy would not link with the app's.
        libraries::KOTLIN_RUNTIME.into(),
    ];
    parts.into_iter().chain(of_kotlin).collect()
}

fn release(version: &str) -> (u32, u32) {
    let mut numbers = version.split('.').map(|number| number.parse().unwrap_or(0));
    (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0))
}

/// Libraries leave their versions in the APK.
fn version(apk: &Path, library: &str) -> Option<String> {
    let mut archive = zip::ZipArchive::new(File::open(apk).ok()?).ok()?;
    let mut text = String::new();
    let file = archive.by_name(&format!("META-INF/{library}.version")).ok()?;
    file.take(40).read_to_string(&mut text).ok()?;
    let is_plain = |it: &&str| it.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c));
    Some(text.trim()).filter(is_plain).filter(|it| release(it).0 > 0).map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_artifacts_follow_the_apps_versions() {
        let (old, new) = (coordinates("1.4.3", None), coordinates("1.10.0", Some("1.9.0".into())));
        assert_eq!(old[0], "androidx.compose.ui:ui-test:1.4.3:aar");
        assert_eq!(new[0], "androidx.compose.ui:ui-test-android:1.10.0:aar");
        assert!(old[PARTS.len()].ends_with(":1.6.4") && new[PARTS.len()].ends_with(":1.9.0"));
    }
}
