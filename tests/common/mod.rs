//! Runs the real binary on the fixture app.
#![allow(dead_code, reason = "each test file uses a part")]

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;

pub struct Run {
    pub status: i32,
    pub json: Value,
    pub stderr: String,
}

pub fn fixture(path: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(path).display().to_string()
}

pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_reprose"));
    command.args(arguments).arg("--json");
    command
}

#[track_caller]
pub fn finish(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    let json =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("no JSON: {stderr}"));
    Run { status: output.status.code().unwrap(), json, stderr }
}

#[track_caller]
pub fn reprose(arguments: &[&str]) -> Run {
    finish(&mut command(arguments))
}

/// A folder whose name has a space and a letter beyond ASCII.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("réprose test ").tempdir().unwrap())
    }

    /// With a copy of the fixture's Gradle project, in `project/`.
    pub fn with_project() -> Self {
        let scratch = Self::new();
        let mut copy = Command::new("cp");
        copy.args(["-R", &fixture("project"), &fixture("app"), &scratch.path("")]);
        assert!(copy.status().unwrap().success());
        scratch
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        let path = PathBuf::from(self.path(name));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self.path(name)
    }
}

impl Run {
    pub fn text(&self, key: &str) -> &str {
        self.json[key]
            .as_str()
            .unwrap_or_else(|| panic!("no {key} in {}\n{}", self.json, self.stderr))
    }

    pub fn file(&self, key: &str) -> String {
        std::fs::read_to_string(self.text(key)).unwrap()
    }

    pub fn statuses(&self) -> Vec<&str> {
        self.json["steps"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["status"].as_str().unwrap())
            .collect()
    }

    #[track_caller]
    pub fn assert_status(&self, status: i32) -> &Self {
        assert_eq!(self.status, status, "{}\n{}", self.json, self.stderr);
        self
    }
}
