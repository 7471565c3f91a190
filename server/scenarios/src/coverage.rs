//! What the scenarios cover of the project's own code, by JaCoCo.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use reprose_jvm::artifact;
use reprose_support::{Cache, Error, IoContext, Job, Result};
use serde::Serialize;

use crate::{
    Suite,
    probe::{Place, Probe, Ran, scratch},
    run::batches,
};

const AGENT: &str = "org.jacoco:org.jacoco.agent:0.8.16:jar:runtime";
const REPORTER: &str = "org.jacoco:org.jacoco.cli:0.8.16:jar:nodeps";

#[derive(Debug, Default)]
pub struct Coverage {
    /// Constructors too, but no lambdas or static initialisers.
    pub methods: Vec<MethodCoverage>,
    pub covered_lines: usize,
    pub lines: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct MethodCoverage {
    /// `pkg.Class.name(int, java.lang.String)`.
    pub method: String,
    pub covered: bool,
    pub line: Option<usize>,
    /// As in a class file.
    #[serde(skip)]
    pub(crate) key: (String, String, String),
}

/// Downloads JaCoCo ahead.
pub fn fetch(cache: &Cache, job: &Job) -> Result<()> {
    [AGENT, REPORTER].iter().try_for_each(|coordinates| artifact(coordinates, cache, job).map(drop))
}

pub fn coverage(suite: &Suite, job: &Job) -> Result<Coverage> {
    let (work, batches) = (scratch()?, batches(suite, &[], job)?);
    let data = work.path().join("jacoco.exec");
    for batch in &batches {
        measure(&batch.probe, &batch.places(), &data)?;
    }
    let mut classes: Vec<&Path> =
        batches.iter().flat_map(|it| it.probe.built.main_classes()).collect();
    classes.dedup();
    read(&batches[0].probe, &classes, &data)
}

/// Runs the scenarios, and adds what they cover to `data`.
pub(crate) fn measure(
    probe: &Probe<'_>,
    places: &[Place],
    data: &Path,
) -> Result<HashMap<Place, Ran>> {
    let agent = artifact(AGENT, &Cache::locate()?, probe.job)?;
    let mut packages: Vec<String> = class_names(&probe.built.main_classes())
        .iter()
        .map(|(name, _)| {
            name.rsplit_once('.').map_or("*".into(), |(package, _)| format!("{package}.*"))
        })
        .collect();
    packages.sort();
    packages.dedup();
    let mut probe = probe.clone();
    probe.jvm_options.push(format!(
        "-javaagent:{}=destfile={},includes={}",
        agent.display(),
        data.display(),
        packages.join(":")
    ));
    probe.job.progress(&format!("running {} scenarios with coverage", places.len()));
    probe.run(places)
}

/// Each class under these folders, with its file.
pub(crate) fn class_names(folders: &[&Path]) -> Vec<(String, PathBuf)> {
    let inside = |folder: &&Path| {
        let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        let named = files.filter_map(|it| {
            let name = it
                .path()
                .strip_prefix(folder)
                .ok()?
                .to_str()?
                .strip_suffix(".class")?
                .replace(['/', '\\'], ".");
            Some((name, it.into_path()))
        });
        named.collect::<Vec<_>>()
    };
    folders.iter().flat_map(inside).collect()
}

pub(crate) fn read(probe: &Probe<'_>, classes: &[&Path], data: &Path) -> Result<Coverage> {
    if classes.is_empty() {
        return Ok(Coverage::default());
    }
    let report = data.with_extension("xml");
    let mut java = probe.jdk.tool("java");
    java.args(["-XX:TieredStopAtLevel=1", "-jar"]).arg(artifact(
        REPORTER,
        &Cache::locate()?,
        probe.job,
    )?);
    java.arg("report").args(Some(data).filter(|it| it.exists())).arg("--xml").arg(&report);
    java.args(classes.iter().flat_map(|folder| [Path::new("--classfiles"), folder]));
    let finished = reprose_jvm::run(&java, probe.job)?;
    if !finished.success {
        return Err(Error::Failed(format!(
            "JaCoCo cannot read the coverage:\n{}",
            finished.output
        )));
    }
    let xml = fs::read_to_string(&report).own_path("read", &report)?;
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(&xml, options)
        .map_err(|it| Error::Failed(format!("JaCoCo's report is damaged: {it}")))?;
    let count = |node: roxmltree::Node, kind: &str, key: &str| -> usize {
        let counter = node.children().find(|it| it.attribute("type") == Some(kind));
        counter.and_then(|it| it.attribute(key)?.parse().ok()).unwrap_or(0)
    };
    let methods =
        document.descendants().filter(|it| it.has_tag_name("method")).filter_map(|node| {
            let (class, name, descriptor) = (
                node.parent()?.attribute("name")?.replace('/', "."),
                node.attribute("name")?,
                node.attribute("desc")?,
            );
            (name != "<clinit>" && !name.starts_with("lambda$")).then(|| MethodCoverage {
                method: format!("{class}.{name}({})", types_of(descriptor).0.join(", ")),
                covered: count(node, "METHOD", "covered") > 0,
                line: node.attribute("line").and_then(|it| it.parse().ok()),
                key: (class, name.into(), descriptor.into()),
            })
        });
    let covered_lines = count(document.root_element(), "LINE", "covered");
    Ok(Coverage {
        methods: methods.collect(),
        covered_lines,
        lines: covered_lines + count(document.root_element(), "LINE", "missed"),
    })
}

/// The parameters' types and the result's, from a descriptor such as `(I[Ljava/lang/String;)V`.
pub(crate) fn types_of(descriptor: &str) -> (Vec<String>, String) {
    let (mut types, mut rest) = (Vec::new(), descriptor.replace(['(', ')'], ""));
    while !rest.is_empty() {
        let dimensions = rest.bytes().take_while(|it| *it == b'[').count();
        let (name, length) = match &rest[dimensions..] {
            class if class.starts_with('L') => {
                class[1..].split(';').next().map_or(("", 1), |it| (it, it.len() + 2))
            }
            letter => {
                let names = ["boolean", "byte", "char", "short", "int", "long", "float", "double"];
                ("ZBCSIJFD".find(&letter[..1]).map_or("void", |index| names[index]), 1)
            }
        };
        types.push(name.replace('/', ".") + &"[]".repeat(dimensions));
        rest.drain(..dimensions + length);
    }
    let result = types.pop().unwrap_or_default();
    (types, result)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_descriptor_gives_the_types_as_java_writes_them() {
        let (parameters, result) = super::types_of("(I[[Ljava/lang/String;Z)V");
        assert_eq!(
            (parameters.join(", "), &*result),
            ("int, java.lang.String[][], boolean".into(), "void")
        );
    }
}
