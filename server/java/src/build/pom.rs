//! One `pom.xml`, as it is written.

use std::path::Path;

use roxmltree::{Document, Node, ParsingOptions};
use rustc_hash::FxHashMap;

use super::{Artifact, read};

#[derive(Debug, Default)]
pub(super) struct Pom {
    pub own: Artifact,
    /// With its relative path.
    pub parent: Option<(Artifact, String)>,
    pub properties: FxHashMap<String, String>,
    pub dependencies: Vec<Declared>,
    pub managed: Vec<Declared>,
    pub source_folders: Vec<String>,
    pub glue: Vec<String>,
}

#[derive(Debug, Clone)]
pub(super) struct Declared {
    pub artifact: Artifact,
    pub scope: String,
    pub is_optional: bool,
    pub is_pom: bool,
    pub system_path: String,
}

impl Pom {
    pub fn read(path: &Path) -> Result<Self, String> {
        let source = read(path);
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let document = Document::parse_with_options(source.trim_start(), options)
            .map_err(|it| it.to_string())?;
        let project = document.root_element();
        let parent =
            children(project, "parent").next().map(|it| (artifact(it), text(it, "relativePath")));
        let mut pom = Self { own: artifact(project), parent, ..Self::default() };
        if let Some((parent, _)) = &pom.parent {
            for (own, inherited) in
                [(&mut pom.own.group, &parent.group), (&mut pom.own.version, &parent.version)]
            {
                if own.is_empty() {
                    own.clone_from(inherited);
                }
            }
        }
        // Which profiles are on depends on the command line, so all count.
        let profiles = children(project, "profiles").flat_map(|it| children(it, "profile"));
        for part in [project].into_iter().chain(profiles) {
            for property in
                children(part, "properties").flat_map(|it| it.children()).filter(Node::is_element)
            {
                let value = property.text().unwrap_or_default().trim();
                pom.properties
                    .entry(property.tag_name().name().into())
                    .or_insert_with(|| value.into());
            }
            pom.dependencies.extend(dependencies(part));
            pom.managed.extend(children(part, "dependencyManagement").flat_map(dependencies));
        }
        let is_source = |it: &Node| {
            matches!(
                it.tag_name().name(),
                "sourceDirectory" | "testSourceDirectory" | "source" | "sourceDir"
            )
        };
        let folders = children(project, "build").flat_map(|it| it.descendants()).filter(is_source);
        pom.source_folders = folders
            .filter_map(|it| it.text())
            .filter(|it| it.contains(".."))
            .map(|it| it.trim().into())
            .collect();
        let settings = project.descendants().filter(|it| {
            it.has_tag_name("cucumber.glue") || it.has_tag_name("configurationParameters")
        });
        let lines = settings
            .map(|it| format!("{}={}", it.tag_name().name(), it.text().unwrap_or_default()));
        pom.glue = lines.flat_map(|line| crate::glue_paths(&line)).collect();
        Ok(pom)
    }
}

fn children<'a, 'b>(node: Node<'a, 'b>, name: &'static str) -> impl Iterator<Item = Node<'a, 'b>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

fn text(node: Node, name: &'static str) -> String {
    children(node, name).next().and_then(|it| it.text()).unwrap_or_default().trim().into()
}

fn artifact(node: Node) -> Artifact {
    let [group, name, version, classifier] =
        ["groupId", "artifactId", "version", "classifier"].map(|it| text(node, it));
    let classifier = if text(node, "type") == "test-jar" { "tests".into() } else { classifier };
    Artifact { group, name, version, classifier }
}

fn dependencies(node: Node) -> Vec<Declared> {
    let declared = |node: Node| Declared {
        artifact: artifact(node),
        scope: text(node, "scope"),
        is_optional: text(node, "optional") == "true",
        is_pom: text(node, "type") == "pom",
        system_path: text(node, "systemPath"),
    };
    children(node, "dependencies").flat_map(|it| children(it, "dependency")).map(declared).collect()
}
