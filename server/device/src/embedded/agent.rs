//! Compiles the device's Java side into the cache.

use std::{
    env,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use reprose_jvm::Jdk;
use reprose_support::{Cache, Error, IoContext, Job, Result, sha256_hex, write_atomically};

use super::libraries::{self, COMMON, NEWEST_API, ROBOLECTRIC};

const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/agent_sources.rs"));
const MANIFEST: &str = "Premain-Class: reprose.host.Main\nCan-Retransform-Classes: true\n";

/// Starts a short-lived JVM sooner.
pub(crate) const QUICK_START: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];

/// The compiled Java side, and what it was compiled with.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Agent {
    pub jdk: Jdk,
    /// Classes that depend on this version of the sources are kept here too.
    pub folder: PathBuf,
    /// What a test compiles against.
    pub class_path: Vec<PathBuf>,
}

impl Agent {
    pub fn ensure(cache: &Cache, job: &Job) -> Result<Self> {
        let jdk = Jdk::locate()?;
        let class_path = libraries::jars(&[COMMON, ROBOLECTRIC, NEWEST_API], cache, job)?;
        let versions: Vec<_> = libraries::all().collect();
        let key = sha256_hex(format!("{SOURCES:?}{versions:?}").as_bytes());
        let folder = cache.ensure(&format!("device/{}", &key[..16]), job, |folder| {
            job.progress("Compiling the embedded device (only once)");
            build(&jdk, &class_path, &[], folder, job)
        })?;
        Ok(Self { jdk, folder, class_path })
    }

    /// The classes that the JDK's own are patched to call.
    pub fn boot_jar(&self) -> PathBuf {
        self.folder.join("boot.jar")
    }

    pub fn jar(&self) -> PathBuf {
        self.folder.join("device.jar")
    }
}

pub(super) fn javac(jdk: &Jdk, class_path: &[PathBuf], classes: &Path) -> Result<Command> {
    let mut javac = jdk.tool("javac");
    javac.args(QUICK_START.map(|flag| format!("-J{flag}")));
    javac.args(["--release", "17", "-encoding", "UTF-8", "-proc:none", "-implicit:none"]);
    javac.arg("-cp").arg(joined(class_path)?).arg("-d").arg(classes);
    Ok(javac)
}

pub(super) fn joined(paths: &[PathBuf]) -> Result<OsString> {
    env::join_paths(paths).map_err(|_| {
        Error::Missing(
            "Java cannot use a path that holds the separator of path lists. Set REPROSE_CACHE to \
             a folder without one."
                .into(),
        )
    })
}

fn build(
    jdk: &Jdk,
    class_path: &[PathBuf],
    flags: &[&str],
    folder: &Path,
    job: &Job,
) -> Result<()> {
    let work = tempfile::tempdir_in(folder).own_path("write to", folder)?;
    let classes = work.path().join("classes");
    let mut compile = javac(jdk, class_path, &classes)?;
    // Hooks run inside the JDK's own classes, where linking a call site could call them again.
    compile.current_dir(work.path()).arg("-XDstringConcat=inline").args(flags);
    for (name, source) in SOURCES {
        let file = work.path().join(name);
        write_atomically(&file, source.as_bytes()).own_path("write", &file)?;
        compile.arg(name);
    }
    let manifest = work.path().join("manifest");
    fs::write(&manifest, MANIFEST).own_path("write", &manifest)?;
    let (mut boot, mut rest) = (jdk.tool("jar"), jdk.tool("jar"));
    boot.current_dir(&classes).arg("c0f").arg(folder.join("boot.jar")).arg("reprose/boot");
    rest.current_dir(&classes).arg("c0fm").arg(folder.join("device.jar")).arg(&manifest);
    rest.args(
        ["host", "dex", "net", "system", "ui", "test"].map(|package| format!("reprose/{package}")),
    );
    for step in [compile, boot, rest] {
        let finished = reprose_jvm::run(&step, job)?;
        if !finished.success {
            return Err(Error::Missing(format!(
                "the JDK in {} cannot compile the embedded device. Set JAVA_HOME to another. It \
                 said:\n{}",
                jdk.home.display(),
                finished.output.trim_end()
            )));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sources_compile_without_a_warning() {
        let (cache, job) = (Cache::locate().unwrap(), Job::silent());
        let agent = Agent::ensure(&cache, &job).unwrap();
        let folder = tempfile::tempdir().unwrap();
        // `classfile` is about the annotations inside the libraries, which are not ours.
        let flags = ["-Xlint:all,-classfile", "-Werror"];
        let built = build(&agent.jdk, &agent.class_path, &flags, folder.path(), &job);
        assert_eq!(built.map_err(|error| println!("{error}")), Ok(()));
    }
}
