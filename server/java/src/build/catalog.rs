//! Gradle's version catalogs, such as `gradle/libs.versions.toml`.

use rustc_hash::FxHashMap;
use toml::{Table, Value};

use super::Artifact;

/// By the name that a script uses, such as `libs.cucumber.java`.
pub(super) fn entries(catalog: &str, text: &str) -> FxHashMap<String, Vec<Artifact>> {
    let tables: Table = text.parse().unwrap_or_default();
    let section = |name: &str| tables.get(name).and_then(Value::as_table).into_iter().flatten();
    let accessor = |alias: &str| format!("{catalog}.{}", alias.replace(['-', '_'], "."));
    let libraries = section("libraries")
        .filter_map(|(alias, it)| Some((accessor(alias), vec![artifact(it, &tables)?])));
    let mut entries: FxHashMap<_, _> = libraries.collect();
    for (alias, members) in section("bundles") {
        let members = members.as_array().into_iter().flatten().filter_map(Value::as_str);
        let artifacts = members
            .filter_map(|member| entries.get(&accessor(member)))
            .flatten()
            .cloned()
            .collect();
        entries.insert(accessor(&format!("bundles.{alias}")), artifacts);
    }
    entries
}

fn artifact(library: &Value, tables: &Table) -> Option<Artifact> {
    let field = |name: &str| library.get(name).and_then(Value::as_str);
    let notation = library.as_str().or(field("module")).map(String::from);
    let mut artifact = Artifact::parse(
        &notation.or_else(|| Some(format!("{}:{}", field("group")?, field("name")?)))?,
    )?;
    if let Some(version) = library.get("version") {
        let named = version.get("ref").and_then(|name| tables.get("versions")?.get(name.as_str()?));
        let version = named.unwrap_or(version);
        let rich = ["strictly", "require", "prefer"].iter().find_map(|key| version.get(key));
        artifact.version = rich.unwrap_or(version).as_str().unwrap_or_default().into();
    }
    Some(artifact)
}
