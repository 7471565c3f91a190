//! Gradle scripts are programs. This reads the usual ways in which they declare dependencies.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use regex::Regex;
use rustc_hash::FxHashMap;

use super::{
    Artifact, Dependency, Module, Target, catalog, interpolate, normalised, read,
    repositories::entries,
    script::{blocks, quoted, without_comments},
};

macro_rules! expressions {
    ($($name:ident = $text:literal;)*) => {$(
        static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($text).expect("the expression is valid"));
    )*};
}

expressions! {
    ASSIGNMENT = r#"(?-u)(\w+)(?:["']\]|: String| by extra)?[ \t]*(?:[=:(]|["'],)[ \t]*["']([\w.+-]+)["']"#;
    MAP_NOTATION = r#"(?-u)group\s*[:=]\s*["']([\w.-]+)["']\s*,\s*name\s*[:=]\s*["']([\w.-]+)["'](?:\s*,\s*version\s*[:=]\s*["']?([\w.${}+-]+))?"#;
    NAME = r"(?-u)\$?\b[A-Za-z]\w*(?:\.\w+)*";
}

/// By a script's folder, its blocks such as `subprojects`: each one's head, and what it declares.
type ForOthers<'a> = FxHashMap<&'a Path, Vec<(String, Vec<Dependency>)>>;

/// One build: the scripts under a `settings.gradle`.
#[derive(Default)]
struct Project {
    root: PathBuf,
    /// Without comments, by their folder.
    scripts: BTreeMap<PathBuf, String>,
    build_files: Vec<PathBuf>,
    variables: FxHashMap<String, String>,
    catalogs: FxHashMap<String, Vec<Artifact>>,
    /// The version that any script gives to an artifact, or to a group through its BOM.
    versions: FxHashMap<String, String>,
}

pub(super) fn modules(files: &[PathBuf]) -> Vec<Module> {
    let name = |file: &Path| file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let is_logic = |file: &Path| file.iter().any(|it| it == "buildSrc" || it == "build-logic");
    let settings =
        files.iter().filter(|it| name(it).starts_with("settings.gradle") && !is_logic(it));
    let roots: Vec<&Path> = settings.filter_map(|file| file.parent()).collect();
    let mut projects = BTreeMap::<&Path, Project>::new();
    for file in files {
        let (name, Some(folder)) = (name(file), file.parent()) else { continue };
        let root = folder.ancestors().find(|it| roots.contains(it));
        let root = root.unwrap_or(if folder.ends_with("gradle") {
            folder.parent().unwrap_or(folder)
        } else {
            folder
        });
        let project = projects
            .entry(root)
            .or_insert_with(|| Project { root: root.into(), ..Project::default() });
        if let Some(catalog) = name.strip_suffix(".versions.toml") {
            project.catalogs.extend(catalog::entries(catalog, &read(file)));
        } else if name == "gradle.properties" {
            let pairs = read(file)
                .lines()
                .filter_map(|it| it.split_once('='))
                .map(|(a, b)| (a.trim().into(), b.trim().into()))
                .collect::<Vec<_>>();
            project.variables.extend(pairs);
        } else if name.ends_with(".gradle") || name.ends_with(".gradle.kts") {
            *project.scripts.entry(folder.into()).or_default() += &without_comments(&read(file));
            let stem = name.split('.').next().unwrap_or_default();
            let is_build = stem == "build" || stem == "settings" || folder.ends_with(stem);
            project.build_files.extend((is_build && !is_logic(file)).then(|| file.clone()));
        }
    }
    projects.into_values().flat_map(Project::modules).collect()
}

impl Artifact {
    /// `group:name`, with a version and a classifier if there are any.
    pub(super) fn parse(notation: &str) -> Option<Self> {
        let mut parts = notation.split('@').next()?.split(':').map(String::from);
        let (group, name) = (parts.next()?, parts.next()?);
        let is_word = |it: &str| {
            !it.is_empty() && it.chars().all(|it| it.is_alphanumeric() || "._-".contains(it))
        };
        let (version, classifier) =
            (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        (is_word(&group) && is_word(&name)).then_some(Self { group, name, version, classifier })
    }
}

impl Project {
    fn modules(mut self) -> Vec<Module> {
        for found in self.scripts.values().flat_map(|script| ASSIGNMENT.captures_iter(script)) {
            self.variables.entry(found[1].into()).or_insert_with(|| found[2].into());
        }
        let lines =
            self.scripts.values().flat_map(|script| script.lines()).filter(|it| it.contains(':'));
        let versioned: Vec<Artifact> = lines
            .flat_map(|line| self.artifacts(line))
            .chain(self.catalogs.values().flatten().cloned())
            .collect();
        for it in versioned.into_iter().filter(|it| it.version.starts_with(char::is_numeric)) {
            let key = if it.name.ends_with("bom") {
                it.group
            } else {
                format!("{}:{}", it.group, it.name)
            };
            self.versions.entry(key).or_insert(it.version);
        }
        self.build_files.dedup_by(|later, earlier| later.parent() == earlier.parent());
        let is_for_others = |head: &str| {
            ["subprojects", "allprojects", "configure(", "project("]
                .iter()
                .any(|it| head.starts_with(it))
        };
        let for_others = self.scripts.iter().map(|(folder, script)| {
            let declarations = |block: &str| {
                (
                    block.split('{').next().unwrap_or_default().trim().to_owned(),
                    self.declared(block, folder),
                )
            };
            (
                folder.as_path(),
                blocks(script, &is_for_others).into_iter().map(declarations).collect(),
            )
        });
        let for_others = for_others.collect();
        // Convention plugins and shared scripts are not followed one by one: any of them may apply.
        let shared = self
            .scripts
            .iter()
            .filter(|(it, _)| self.build_files.iter().all(|file| file.parent() != Some(it)));
        let shared = shared
            .flat_map(|(_, script)| script.lines())
            .filter(|line| line.contains("mplementation"));
        let shared = shared
            .flat_map(|line| self.artifacts(line))
            .map(|it| Dependency { target: Target::Artifact(it), is_passed_on: false });
        let shared: Vec<Dependency> = shared.collect();
        self.build_files.iter().filter_map(|file| self.module(file, &for_others, &shared)).collect()
    }

    fn module(&self, file: &Path, for_others: &ForOthers, shared: &[Dependency]) -> Option<Module> {
        let folder = file.parent()?;
        let own = self.scripts.get(folder)?;
        let by_name = format!(":{}", folder.file_name()?.to_string_lossy());
        let is_for_it = |head: &str| {
            !head.starts_with("project(") || quoted(head).any(|it| it.ends_with(&by_name))
        };
        let outer = folder.ancestors().skip(1).filter_map(|it| for_others.get(it)).flatten();
        let inherited = outer.filter(|(head, _)| is_for_it(head)).flat_map(|(_, all)| all);
        let mut dependencies = self.declared(own, folder);
        dependencies.extend(inherited.chain(shared).cloned());
        for dependency in &mut dependencies {
            if let Target::Artifact(it) = &mut dependency.target
                && !it.version.starts_with(char::is_numeric)
                && let Some(version) = self
                    .versions
                    .get(&format!("{}:{}", it.group, it.name))
                    .or(self.versions.get(&it.group))
            {
                it.version.clone_from(version);
            }
        }
        let sources = own
            .lines()
            .filter(|line| line.contains("srcDir"))
            .flat_map(quoted)
            .filter(|it| it.contains("..") || it.contains("root"));
        let shared_sources = sources.map(|path| self.path(path, folder)).collect();
        Some(Module {
            folder: folder.into(),
            file: Some(file.into()),
            glue: crate::glue_paths(own),
            shared_sources,
            dependencies,
        })
    }

    fn declared(&self, script: &str, folder: &Path) -> Vec<Dependency> {
        let declarations = blocks(script, &|head| head.ends_with("dependencies")).join("\n");
        let (mut all, mut configuration) = (Vec::new(), "");
        for line in declarations
            .split(['\n', ';'])
            .map(|it| it.rsplit_once("dependencies {").map_or(it, |it| it.1).trim())
        {
            let word = line.split(|it: char| !it.is_alphanumeric()).next().unwrap_or_default();
            let rest = if ["", "project", "libs", "files"].contains(&word) {
                line
            } else {
                &line[word.len()..]
            };
            configuration = if rest.len() < line.len() { word } else { configuration };
            let lowered = configuration.to_lowercase();
            if ["classpath", "exclude", "ksp", "kapt", "processor", "desugar"]
                .iter()
                .any(|it| lowered.contains(it))
            {
                continue;
            }
            let is_passed_on = !lowered.contains("test") || lowered.contains("fixtures");
            let artifacts = self.artifacts(rest).into_iter().map(Target::Artifact);
            let targets =
                artifacts.chain(self.projects(rest, folder)).chain(self.jars(rest, folder));
            all.extend(targets.map(|target| Dependency { target, is_passed_on }));
        }
        all
    }

    fn artifacts(&self, line: &str) -> Vec<Artifact> {
        let variable = |name: &str| {
            let name = quoted(name).next().unwrap_or(name);
            self.variables.get(name).or(self.variables.get(name.rsplit('.').next()?)).cloned()
        };
        let fill = |text: &str| {
            let braced =
                NAME.replace_all(text, |it: &regex::Captures| match it[0].strip_prefix('$') {
                    Some(name) => format!("${{{name}}}"),
                    None => it[0].into(),
                });
            interpolate(&braced, &variable)
        };
        let notations = quoted(line)
            .filter(|it| it.contains(':'))
            .map(|it| if it.contains('$') { fill(it) } else { it.into() });
        let mapped = MAP_NOTATION.captures_iter(line).map(|it| {
            let version = it.get(3).map_or("", |it| it.as_str());
            format!("{}:{}:{}", &it[1], &it[2], variable(version).unwrap_or_else(|| fill(version)))
        });
        let named = NAME.find_iter(if self.catalogs.is_empty() { "" } else { line });
        let named = named
            .filter_map(|it| self.catalogs.get(it.as_str().trim_end_matches(".get")))
            .flatten()
            .cloned();
        notations.chain(mapped).filter_map(|it| Artifact::parse(&it)).chain(named).collect()
    }

    /// `project(':a:b')` or `projects.a.b`: the module whose folder ends most like that.
    fn projects(&self, line: &str, from: &Path) -> Vec<Target> {
        let paths =
            line.split("project(").skip(1).filter_map(|rest| quoted(rest).next()).map(String::from);
        let accessors = line
            .split("projects.")
            .skip(1)
            .filter_map(|rest| NAME.find(rest))
            .map(|it| it.as_str().replace('.', ":"));
        let squeezed = |name: &str| name.replace(['-', '_'], "").to_lowercase();
        let target = |path: String| {
            let settings = self.scripts.get(&self.root).map_or("", String::as_str).lines();
            let mut moves =
                settings.filter(|it| it.contains("projectDir") && quoted(it).next() == Some(&path));
            let moved =
                moves.find_map(|line| quoted(line).last()).map(|it| self.path(it, &self.root));
            let parts: Vec<String> =
                path.rsplit(':').filter(|it| !it.is_empty()).map(squeezed).collect();
            let likeness = |folder: &&Path| {
                let names = folder.iter().rev().map(|it| squeezed(&it.to_string_lossy()));
                names.zip(&parts).take_while(|(name, part)| name == *part).count()
            };
            let folders = self
                .build_files
                .iter()
                .filter_map(|file| file.parent())
                .filter(|it| *it != from && likeness(it) > 0);
            let named = || {
                folders
                    .max_by_key(|it| (likeness(it), usize::MAX - it.iter().count()))
                    .map(PathBuf::from)
            };
            let after = line.rsplit_once(&path).map_or(line, |(_, after)| after);
            Target::Module {
                folder: moved.or_else(named).unwrap_or(self.root.clone()),
                has_tests: after.to_lowercase().contains("test"),
            }
        };
        paths.chain(accessors).map(target).collect()
    }

    fn jars(&self, line: &str, folder: &Path) -> Vec<Target> {
        let paths = quoted(line)
            .filter(|_| line.contains("files(") || line.contains("fileTree"))
            .map(|it| self.path(it, folder));
        let files = paths.flat_map(|path| if path.is_dir() { entries(&path) } else { vec![path] });
        let is_jar = |it: &PathBuf| {
            it.extension().is_some_and(|it| it == "jar") && !it.to_string_lossy().contains('*')
        };
        files.filter(is_jar).map(Target::Jar).collect()
    }

    fn path(&self, written: &str, folder: &Path) -> PathBuf {
        match written.strip_prefix('$').and_then(|it| it.split_once('/')) {
            Some((variable, rest)) if variable.contains("root") => {
                normalised(&self.root.join(rest))
            }
            Some((_, rest)) => normalised(&folder.join(rest)),
            None => normalised(&folder.join(written)),
        }
    }
}
