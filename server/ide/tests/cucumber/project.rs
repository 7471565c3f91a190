use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use expect_test::Expect;
use reprose_ide::*;
use tempfile::TempDir;

pub struct Project {
    folder: TempDir,
    /// Where the fixture had `$0`.
    pub cursor: (PathBuf, usize),
}

/// One class in `Steps.java`, with Cucumber's English imports.
pub fn steps(members: &str) -> String {
    format!(
        "//- Steps.java\nimport io.cucumber.java.*; import io.cucumber.java.en.*; class Steps {{\n{members}\n}}\n"
    )
}

/// One scenario in `a.feature`, from its third line.
pub fn scenario(lines: &str) -> String {
    format!("//- a.feature\nFeature: f\nScenario: s\n{lines}\n")
}

/// Compares all but the unused definitions.
#[track_caller]
pub fn check(fixture: &str, expected: Expect) {
    expected.assert_eq(&Project::new(fixture).findings());
}

impl Project {
    /// Each file starts with a line `//- path`.
    pub fn new(fixture: &str) -> Self {
        let mut project = Self {
            folder: tempfile::Builder::new().prefix("project").tempdir().unwrap(),
            cursor: Default::default(),
        };
        for file in fixture.split("//- ").skip(1) {
            let (name, text) = file.split_once('\n').unwrap();
            if let Some(offset) = text.find("$0") {
                project.cursor = (project.path(name), offset);
            }
            project.write(name, text.replace("$0", ""));
        }
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// Its repositories are `.m2` and `.gradle` in its own folder.
    pub fn index(&self) -> Index {
        let repositories =
            Repositories { maven: vec![self.path(".m2")], gradle: vec![self.path(".gradle")] };
        Index::open(
            vec![self.folder.path().into()],
            Config::discover(self.folder.path()).unwrap(),
            repositories,
        )
    }

    pub fn ask<T>(&self, question: impl FnOnce(&Workspace, &Path, usize) -> T) -> T {
        question(&self.index().snapshot(), &self.cursor.0, self.cursor.1)
    }

    pub fn findings(&self) -> String {
        self.findings_in(&self.index().snapshot(), |code| code != "unused-definition")
    }

    pub fn findings_in(&self, workspace: &Arc<Workspace>, is_shown: fn(&str) -> bool) -> String {
        let lines = workspace.paths().into_iter().flat_map(|path| {
            let notes = diagnose(workspace, path)
                .into_iter()
                .map(|it| it.note)
                .filter(|it| is_shown(it.code));
            notes.map(move |it| {
                let line = workspace.file(path).map_or(0, |file| file.before(it.span.start).0) + 1;
                format!("{}:{line} {}: {}\n", path.display(), it.code, it.message)
            })
        });
        self.short(&lines.collect::<String>())
    }

    pub fn places(&self, all: &[Location]) -> String {
        let place = |it: &Location| {
            format!(
                "{}:{} {}\n",
                it.file.path.display(),
                it.file.before(it.span.start).0 + 1,
                &it.file.text[it.span]
            )
        };
        self.short(&all.iter().map(place).collect::<String>())
    }

    /// Writes the edits to the disk, and gives the files that they changed.
    pub fn apply(&self, edits: &[Edit]) -> String {
        let mut files: Vec<_> = edits.iter().map(|it| &it.at.file).collect();
        files.sort_by_key(|file| &file.path);
        files.dedup_by_key(|file| &file.path);
        let apply = |file: &Arc<File>| {
            let mut own: Vec<_> = edits.iter().filter(|it| it.at.file.path == file.path).collect();
            own.sort_by_key(|it| it.at.span);
            let mut text = file.text.to_string();
            own.iter().rev().for_each(|it| text.replace_range(it.at.span.range(), &it.text));
            self.write(file.path.to_str().unwrap(), &text);
            format!("//- {}\n{text}", file.path.display())
        };
        self.short(&files.into_iter().map(apply).collect::<String>())
    }

    pub fn short(&self, text: &str) -> String {
        text.replace(&format!("{}/", self.folder.path().display()), "")
    }
}
