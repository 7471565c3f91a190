//! Maven's inheritance: parents, properties, managed versions and imported lists of them.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use rustc_hash::FxHashMap;

use super::{
    Artifact, Dependency, Module, Repositories, Target,
    classpath::is_without_glue,
    interpolate, normalised,
    pom::{Declared, Pom},
};

const MOST_DEPTH: usize = 12;

type Parsed = Result<Arc<Pom>, String>;

pub(super) struct Poms {
    pub repositories: Repositories,
    parsed: Mutex<FxHashMap<PathBuf, Parsed>>,
    /// The project's own, by their artifact's name, with their group.
    own: OnceLock<FxHashMap<String, Vec<(String, PathBuf)>>>,
}

/// A POM, and then its ancestors.
struct Lineage {
    file: PathBuf,
    poms: Vec<Arc<Pom>>,
}

impl Poms {
    pub fn new(repositories: Repositories) -> Self {
        Self { repositories, parsed: Mutex::default(), own: OnceLock::new() }
    }

    pub fn modules(&self, files: &[PathBuf], faults: &mut Vec<(PathBuf, String)>) -> Vec<Module> {
        let files: Vec<&PathBuf> = files.iter().filter(|file| file.ends_with("pom.xml")).collect();
        let mut own = FxHashMap::<_, Vec<_>>::default();
        for file in &files {
            match self.parse(file) {
                Ok(pom) => own
                    .entry(pom.own.name.clone())
                    .or_default()
                    .push((pom.own.group.clone(), (*file).clone())),
                Err(cause) => faults.push(((*file).clone(), cause)),
            }
        }
        self.own.get_or_init(|| own);
        let module = |file: &PathBuf| {
            let (lineage, folder) = (self.lineage(file), file.parent().unwrap_or(file));
            let sources = lineage.poms.iter().flat_map(|pom| &pom.source_folders);
            Module {
                folder: folder.into(),
                file: Some(file.clone()),
                glue: lineage.poms.iter().flat_map(|pom| pom.glue.clone()).collect(),
                shared_sources: sources
                    .map(|it| normalised(&folder.join(lineage.fill(it))))
                    .collect(),
                dependencies: self.dependencies_of(&lineage),
            }
        };
        files.into_iter().map(module).collect()
    }

    /// `None` if its POM is not on the disk.
    pub fn dependencies(&self, artifact: &Artifact) -> Option<Vec<Dependency>> {
        Some(self.dependencies_of(&self.lineage(&self.repositories.find(artifact, "pom")?)))
    }

    fn dependencies_of(&self, lineage: &Lineage) -> Vec<Dependency> {
        let dependency = |declared: &Declared| {
            let mut artifact = lineage.filled(&declared.artifact);
            let own = self.own_file(&artifact, &lineage.file).and_then(Path::parent);
            if own.is_none() && is_without_glue(&artifact) {
                return Dependency { target: Target::Artifact(artifact), is_passed_on: false };
            }
            if own.is_none() && artifact.version.is_empty() {
                artifact.version = self.managed_version(lineage, &artifact, 0).unwrap_or_default();
            }
            if declared.is_pom {
                artifact.classifier = "pom".into();
            }
            let target = match own {
                Some(folder) => Target::Module {
                    folder: folder.into(),
                    has_tests: artifact.classifier.contains("test"),
                },
                None if declared.system_path.is_empty() => Target::Artifact(artifact),
                None => Target::Jar(normalised(
                    &lineage.folder().join(lineage.fill(&declared.system_path)),
                )),
            };
            let is_passed_on =
                !declared.is_optional && !matches!(declared.scope.as_str(), "test" | "provided");
            Dependency { target, is_passed_on }
        };
        lineage.poms.iter().flat_map(|pom| &pom.dependencies).map(dependency).collect()
    }

    fn managed_version(
        &self,
        lineage: &Lineage,
        wanted: &Artifact,
        depth: usize,
    ) -> Option<String> {
        let managed = || lineage.poms.iter().flat_map(|pom| &pom.managed);
        let mut named = managed()
            .filter(|it| it.artifact.name == wanted.name)
            .map(|it| lineage.filled(&it.artifact));
        let direct = named.find(|it| it.group == wanted.group);
        direct.map(|it| it.version).or_else(|| {
            let imports = managed()
                .filter(|it| it.scope == "import" && depth < 3)
                .map(|it| lineage.filled(&it.artifact));
            imports.into_iter().find_map(|list| match self.file_of(&list, &lineage.file) {
                // Cucumber's own list need not have been downloaded to tell its version.
                _ if list.name == "cucumber-bom" && list.group == wanted.group => {
                    Some(list.version)
                }
                // The lists that other lists import are many, and large.
                _ if depth > 0 && is_without_glue(&list) => None,
                file => self.managed_version(&self.lineage(&file?), wanted, depth + 1),
            })
        })
    }

    fn lineage(&self, file: &Path) -> Lineage {
        let (mut poms, mut next) = (Vec::new(), Some(file.to_owned()));
        while let Some(file) = next.filter(|_| poms.len() < MOST_DEPTH)
            && let Ok(pom) = self.parse(&file)
        {
            next = pom.parent.as_ref().and_then(|(parent, relative)| {
                let beside = normalised(&file.with_file_name(if relative.is_empty() {
                    ".."
                } else {
                    relative
                }));
                let beside = if beside.is_dir() { beside.join("pom.xml") } else { beside };
                let is_it = beside != file
                    && beside.is_file()
                    && self.parse(&beside).is_ok_and(|it| it.own.name == parent.name);
                if is_it { Some(beside) } else { self.file_of(parent, &file) }
            });
            poms.push(pom);
        }
        Lineage { file: file.into(), poms }
    }

    fn file_of(&self, artifact: &Artifact, from: &Path) -> Option<PathBuf> {
        self.own_file(artifact, from)
            .map(PathBuf::from)
            .or_else(|| self.repositories.find(artifact, "pom"))
    }

    /// The nearest, if the workspace holds several copies of a project.
    fn own_file(&self, artifact: &Artifact, from: &Path) -> Option<&Path> {
        let named = self.own.get()?.get(&artifact.name)?.iter();
        let files = named
            .filter(|(group, _)| *group == artifact.group || group.contains('$'))
            .map(|(_, file)| file.as_path());
        files.max_by_key(|file| file.iter().zip(from).take_while(|(a, b)| a == b).count())
    }

    fn parse(&self, file: &Path) -> Parsed {
        let mut parsed = self.parsed.lock().unwrap_or_else(PoisonError::into_inner);
        parsed.entry(file.into()).or_insert_with(|| Pom::read(file).map(Arc::new)).clone()
    }
}

impl Lineage {
    fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    fn fill(&self, text: &str) -> String {
        interpolate(text, &|name| {
            let own = self.poms.first()?;
            let parent = own.parent.as_ref().map(|(parent, _)| parent);
            match name.trim_start_matches("project.").trim_start_matches("pom.") {
                "groupId" => Some(own.own.group.clone()),
                "artifactId" => Some(own.own.name.clone()),
                "version" => Some(own.own.version.clone()),
                "parent.groupId" => Some(parent?.group.clone()),
                "parent.version" => Some(parent?.version.clone()),
                "basedir" => Some(self.folder().display().to_string()),
                _ => self.poms.iter().find_map(|pom| pom.properties.get(name).cloned()),
            }
        })
    }

    fn filled(&self, Artifact { group, name, version, classifier }: &Artifact) -> Artifact {
        let [group, name, version, classifier] =
            [group, name, version, classifier].map(|it| self.fill(it));
        Artifact { group, name, version, classifier }
    }
}
