//! Compiles drafts into a copy of the project's test classes, and runs them there.

use std::{
    fs,
    ops::Range,
    path::{Path, PathBuf},
};

use reprose_gherkin::Dialect;
use reprose_support::{Error, IoContext, Result};
use walkdir::WalkDir;

use super::{glue::GlueClass, states::State, wording::NewStep};
use crate::{
    probe::{Place, Probe, joined},
    steps::{Feature, Step},
};

/// A scenario of a state's steps and then new ones.
#[derive(Clone)]
pub(super) struct Draft<'a> {
    /// Which call it makes.
    pub id: usize,
    pub title: String,
    pub state: &'a State,
    pub new_steps: Vec<NewStep>,
}

pub(super) struct ChangedGlue {
    pub path: PathBuf,
    pub text: String,
    /// For each new definition, its draft and its lines.
    added: Vec<(usize, Range<usize>)>,
}

pub(super) struct Workbench<'a> {
    pub probe: &'a Probe<'a>,
    pub glue: &'a [GlueClass<'a>],
    pub dialect: &'static Dialect,
    pub work: &'a Path,
}

impl Draft<'_> {
    pub fn steps(&self) -> Vec<Step> {
        self.state.steps.iter().chain(self.new_steps.iter().map(|it| &it.step)).cloned().collect()
    }
}

impl<'a> Workbench<'a> {
    pub fn sources(&self, drafts: &[Draft<'_>]) -> Vec<ChangedGlue> {
        let changed = self.glue.iter().filter_map(|class| {
            let own = drafts.iter().filter(|it| it.state.glue == class.name);
            let (ids, definitions): (Vec<_>, Vec<_>) = own
                .flat_map(|draft| draft.new_steps.iter().map(|it| (draft.id, &it.definition)))
                .unzip();
            let (text, lines) =
                Some(&definitions).filter(|it| !it.is_empty()).map(|it| class.with(it))?;
            Some(ChangedGlue {
                path: class.file.file.path.clone(),
                text,
                added: ids.into_iter().zip(lines).collect(),
            })
        });
        changed.collect()
    }

    /// Drops the drafts that do not compile, and gives a probe whose class path has the others.
    pub fn compile(&self, drafts: &mut Vec<Draft<'_>>) -> Result<Probe<'a>> {
        let mut probe = self.probe.clone();
        let folder = tempfile::tempdir_in(self.work).own_path("write to", self.work)?.keep();
        let classes = folder.join("classes");
        let is_glues = |entry: &PathBuf| {
            self.glue.iter().any(|it| entry.join(it.name.replace('.', "/") + ".class").is_file())
        };
        if let Some(tests) = probe.built.class_path.iter_mut().find(|it| is_glues(it)) {
            copy(tests, &classes).own_path("write to", self.work)?;
            tests.clone_from(&classes);
        }
        while !drafts.is_empty() {
            let sources = self.sources(drafts);
            let mut javac = probe.jdk.tool("javac");
            javac
                .args([
                    "-J-XX:TieredStopAtLevel=1",
                    "-J-Duser.language=en",
                    "-encoding",
                    "UTF-8",
                    "-nowarn",
                    "-g",
                    "-Xmaxerrs",
                    "10000",
                    "-d",
                ])
                .arg(&classes);
            javac.arg("-cp").arg(joined(
                &[probe.built.class_path.clone(), vec![probe.plugin.clone()]].concat(),
            )?);
            let copy_of = |index: usize| {
                folder
                    .join(index.to_string())
                    .join(sources[index].path.file_name().unwrap_or_default())
            };
            for (index, ChangedGlue { text, .. }) in sources.iter().enumerate() {
                reprose_support::write_atomically(&copy_of(index), text.as_bytes())
                    .own_path("write to", self.work)?;
                javac.arg(copy_of(index));
            }
            let finished = reprose_jvm::run(&javac, probe.job)?;
            if finished.success {
                break;
            }
            let culprit = |error: &str| {
                let (file, line) = error.split_once(": error: ")?.0.rsplit_once(':')?;
                let (index, line) = (
                    (0..sources.len()).find(|it| copy_of(*it) == Path::new(file))?,
                    line.parse().ok()?,
                );
                sources[index]
                    .added
                    .iter()
                    .find(|(_, lines)| lines.contains(&line))
                    .map(|(id, _)| *id)
            };
            let culprits: Vec<usize> = finished.output.lines().filter_map(culprit).collect();
            if culprits.is_empty() {
                let cause: Vec<&str> = finished.output.lines().take(12).collect();
                return Err(Error::Failed(format!(
                    "the glue does not compile with new steps in it:\n{}",
                    cause.join("\n")
                )));
            }
            drafts.retain(|draft| !culprits.contains(&draft.id));
        }
        Ok(probe)
    }

    pub fn feature<'d>(&self, drafts: impl Iterator<Item = &'d Draft<'d>>) -> Feature {
        let mut feature = Feature::new(self.dialect, "Suggested scenarios");
        feature.text +=
            "  Each records what the code does today, which may not be what it should do.\n";
        drafts.for_each(|draft| feature.add(&draft.state.tags, &draft.title, &draft.steps()));
        feature
    }

    /// Writes them as a feature, last first if `is_reversed`, and gives each one's place.
    pub fn places(&self, drafts: &[Draft<'_>], is_reversed: bool) -> Result<Vec<Place>> {
        let mut feature = if is_reversed {
            self.feature(drafts.iter().rev())
        } else {
            self.feature(drafts.iter())
        };
        let file = self.work.join("suggested.feature");
        fs::write(&file, &feature.text).own_path("write", &file)?;
        if is_reversed {
            feature.lines.reverse();
        }
        Ok(feature.lines.into_iter().map(|line| (file.clone(), line)).collect())
    }
}

fn copy(from: &Path, to: &Path) -> std::io::Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
        if entry.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}
