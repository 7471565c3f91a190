use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use reprose_support::{Error, Job, Result};

use crate::{Finding, find_program, run};

const OLDEST: u32 = 17;
const CURE: &str = "Install a JDK, version 17 or later (on Debian or Ubuntu: apt install \
                    default-jdk-headless), and put it on PATH or set JAVA_HOME to it.";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Jdk {
    pub home: PathBuf,
    /// The feature release, such as 17.
    pub version: u32,
}

impl Jdk {
    /// The one that `JAVA_HOME` names, or else the one on `PATH`.
    pub fn locate() -> Result<Self> {
        Self::search().map_err(|cause| Error::Missing(format!("{cause}. {CURE}")))
    }

    pub fn finding() -> Finding {
        let jdk = Self::search();
        Finding {
            name: "JDK".into(),
            found: jdk.is_ok(),
            required: true,
            cure: jdk.is_err().then(|| CURE.into()),
            detail: match jdk {
                Ok(jdk) => format!("version {} in {}", jdk.version, jdk.home.display()),
                Err(cause) => cause,
            },
        }
    }

    /// A command for one of its programs, such as `javac`.
    pub fn tool(&self, name: &str) -> Command {
        Command::new(tool_path(&self.home, name))
    }

    fn search() -> Result<Self, String> {
        if let Some(home) = env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
            return Self::at(Path::new(&home)).map_err(|cause| format!("JAVA_HOME: {cause}"));
        }
        let java = find_program("javac").or_else(|| find_program("java"));
        let java = java.and_then(|path| path.canonicalize().ok()).ok_or("no JDK was found")?;
        let beside = Self::at(java.ancestors().nth(2).unwrap_or(&java));
        // On macOS, and under version managers, the program on PATH is only a shim.
        beside.or_else(|cause| Self::at(&home_by_asking().ok_or(cause)?))
    }

    fn at(home: &Path) -> Result<Self, String> {
        let release = fs::read_to_string(home.join("release")).unwrap_or_default();
        let shown = home.display();
        let version = feature_release(&release).ok_or(format!("{shown} is not a JDK"))?;
        if version < OLDEST {
            return Err(format!("the JDK in {shown} is version {version}, which is too old"));
        }
        if !tool_path(home, "javac").is_file() {
            return Err(format!("{shown} is a Java runtime without a compiler"));
        }
        Ok(Self { home: home.canonicalize().unwrap_or_else(|_| home.into()), version })
    }
}

fn tool_path(home: &Path, name: &str) -> PathBuf {
    home.join("bin").join(format!("{name}{}", env::consts::EXE_SUFFIX))
}

fn home_by_asking() -> Option<PathBuf> {
    let mut java = Command::new(find_program("java")?);
    let settings =
        run(java.args(["-XshowSettings:properties", "-version"]), &Job::silent()).ok()?;
    settings.output.lines().find_map(|line| Some(line.trim().strip_prefix("java.home = ")?.into()))
}

fn feature_release(release_file: &str) -> Option<u32> {
    let version = release_file.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""))?;
    let version = version.strip_prefix("1.").unwrap_or(version);
    version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(version: &str, has_compiler: bool, expected: Result<u32, &str>) {
        let home = tempfile::tempdir().unwrap();
        fs::write(home.path().join("release"), format!("JAVA_VERSION=\"{version}\"\n")).unwrap();
        fs::create_dir(home.path().join("bin")).unwrap();
        if has_compiler {
            fs::write(tool_path(home.path(), "javac"), "").unwrap();
        }
        match (Jdk::at(home.path()), expected) {
            (Ok(jdk), Ok(version)) => assert_eq!(jdk.version, version),
            (Err(cause), Err(part)) => assert!(cause.contains(part), "{cause}"),
            (found, _) => panic!("unexpected {found:?}"),
        }
    }

    #[test]
    fn accepts_only_a_recent_jdk() {
        check("17.0.15", true, Ok(17));
        check("25", true, Ok(25));
        check("1.8.0_402", true, Err("version 8, which is too old"));
        check("21.0.1", false, Err("without a compiler"));
        check("", true, Err("is not a JDK"));
    }
}
