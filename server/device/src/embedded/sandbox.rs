//! The operating system's sandbox, where there is one. The JVM confines the app by itself too.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::OnceLock,
};

use reprose_jvm::{Jdk, find_program};

use super::jvm::Scratch;

/// What the JVM and Robolectric's native code are linked against.
const SYSTEM: [&str; 7] =
    ["/usr", "/lib", "/lib64", "/bin", "/nix/store", "/etc/ld.so.cache", "/etc/fonts"];

/// What looking up a host takes.
const RESOLVER: [&str; 3] = ["/etc/resolv.conf", "/etc/hosts", "/etc/nsswitch.conf"];

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Bubblewrap {
    program: PathBuf,
}

impl Bubblewrap {
    /// It may be installed and still not work, as in most containers. The error says which.
    pub fn locate() -> Result<Self, String> {
        static FOUND: OnceLock<Result<Bubblewrap, String>> = OnceLock::new();
        let probe = || {
            let found =
                Self { program: find_program("bwrap").ok_or("bubblewrap is not installed")? };
            let tried = found.isolated().args(["/bin/sh", "-c", ":"]).stdin(Stdio::null()).output();
            match tried.map_err(|error| error.to_string())? {
                output if output.status.success() => Ok(found),
                output => Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()),
            }
        };
        FOUND.get_or_init(probe).clone()
    }

    /// The command with no files but these, and no network unless `online`. Its private folder is in memory.
    pub fn around(
        &self,
        inner: &Command,
        readable: &[PathBuf],
        writable: &[PathBuf],
        scratch: &Scratch,
        online: bool,
    ) -> Command {
        let mut command = self.isolated();
        if online {
            command.arg("--share-net");
            command.args(RESOLVER.into_iter().flat_map(|file| ["--ro-bind-try", file, file]));
        }
        let outside_system =
            |path: &&PathBuf| !SYSTEM.iter().any(|folder| path.starts_with(folder));
        for path in readable.iter().filter(outside_system).chain([&scratch.shared()]) {
            command.arg("--ro-bind").arg(path).arg(path);
        }
        for path in writable {
            command.arg("--bind").arg(path).arg(path);
        }
        command.arg("--tmpfs").arg(scratch.private()).arg("--chdir").arg(scratch.private());
        command.arg(inner.get_program()).args(inner.get_args());
        command
    }

    fn isolated(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]);
        command.args(["--proc", "/proc", "--dev", "/dev"]);
        for path in SYSTEM {
            command.args(["--ro-bind-try", path, path]);
        }
        command
    }
}

/// The JDK's folder, and whatever its links lead to: distributions keep its settings in `/etc`.
pub(super) fn jdk_files(jdk: &Jdk) -> Vec<PathBuf> {
    let mut files = vec![jdk.home.clone()];
    for folder in ["conf", "lib"] {
        add_link_targets(&jdk.home.join(folder), &mut files);
    }
    files.retain(|path| *path == jdk.home || !path.starts_with(&jdk.home));
    files
}

fn add_link_targets(folder: &Path, files: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        match entry.file_type() {
            Ok(kind) if kind.is_symlink() => files.extend(entry.path().canonicalize()),
            Ok(kind) if kind.is_dir() => add_link_targets(&entry.path(), files),
            _ => {}
        }
    }
}
