//! The JVM's archive of parsed classes, which is made from those that an earlier run loaded.

use std::{
    fs,
    path::{Path, PathBuf},
};

use reprose_support::{Cache, IoContext, Job, Result, sha256_hex, write_atomically};

use super::{
    agent::{Agent, joined},
    launch::{FLAGS, prefixed},
};

const FILE: &str = "classes.jsa";

#[derive(Clone, PartialEq)]
pub(super) struct Archive {
    agent: Agent,
    /// How the class path of every JVM that uses it begins.
    class_path: Vec<PathBuf>,
    name: String,
}

impl Archive {
    pub fn new(agent: &Agent, class_path: &[PathBuf]) -> Self {
        // An archive fits one build of the JDK, and packages update that in place.
        let built = fs::metadata(agent.jdk.home.join("lib/modules")).and_then(|it| it.modified());
        let key = sha256_hex(format!("{:?}{:?}{class_path:?}", agent.jdk, built.ok()).as_bytes());
        let name = format!("archive-{}", &key[..16]);
        Self { agent: agent.clone(), class_path: class_path.into(), name }
    }

    pub fn file(&self) -> Option<PathBuf> {
        Some(self.agent.folder.join(&self.name).join(FILE)).filter(|file| file.is_file())
    }

    pub fn needs_list(&self) -> bool {
        !self.list().exists()
    }

    /// Keeps the JVM's list of classes, less those that it would fetch from a path that it names.
    pub fn keep_list(&self, written: &Path) {
        let text = fs::read_to_string(written).unwrap_or_default();
        let whole_lines = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        let list: String = whole_lines.filter(|line| !line.contains("source:")).collect();
        if self.needs_list() && !list.is_empty() {
            let _ = write_atomically(&self.list(), list.as_bytes());
        }
    }

    /// Makes it, once there is a list. A JDK that cannot is not asked again, and starts without.
    pub fn ensure(&self, job: &Job) -> Result<()> {
        if self.needs_list() {
            return Ok(());
        }
        let make = |folder: &Path| {
            job.progress("Archiving the embedded device's classes (only once)");
            let file = folder.join(FILE);
            let mut java = self.agent.jdk.tool("java");
            java.args(["-Xshare:dump", "-XX:+UseSerialGC"]).args(FLAGS).env("LC_ALL", "C.UTF-8");
            java.arg(prefixed("-XX:SharedClassListFile=", self.list()));
            java.arg(prefixed("-XX:SharedArchiveFile=", &file));
            java.arg(prefixed("-Xbootclasspath/a:", self.agent.boot_jar()));
            java.arg("-cp").arg(joined(&self.class_path)?);
            if !reprose_jvm::run(&java, job)?.success && file.exists() {
                fs::remove_file(&file).own_path("remove", &file)?;
            }
            Ok(())
        };
        Cache::at(self.agent.folder.clone()).ensure(&self.name, job, make).map(drop)
    }

    fn list(&self) -> PathBuf {
        self.agent.folder.join(format!("{}.list", self.name))
    }
}
