use std::{
    env, fs,
    path::{Path, PathBuf},
};

use reprose_support::{Error, IoContext, Job, Result};

use crate::{
    Finished, Library, find_program,
    process::{command_for, last_lines},
    run,
};

/// The user's own Gradle, so that their version, mirrors, proxy and caches apply.
#[derive(Debug)]
pub struct Gradle {
    program: PathBuf,
    folder: PathBuf,
    environment: Vec<(String, String)>,
}

/// The Android SDK that a project's `local.properties` names, or else the machine's.
pub fn android_sdk(project: Option<&Path>) -> Option<PathBuf> {
    let properties = project.and_then(|it| fs::read_to_string(it.join("local.properties")).ok());
    let local = properties.unwrap_or_default().lines().find_map(|line| {
        let value = line.trim().strip_prefix("sdk.dir")?.trim_start().strip_prefix(['=', ':'])?;
        let unescaped: Vec<_> = value.trim().split(r"\\").map(|it| it.replace('\\', "")).collect();
        Some(project?.join(unescaped.join(r"\")))
    });
    let named =
        ["ANDROID_HOME", "ANDROID_SDK_ROOT"].map(|name| env::var_os(name).map(PathBuf::from));
    let usual = ["Android/Sdk", "Library/Android/sdk", "AppData/Local/Android/Sdk"]
        .map(|place| Some(env::home_dir()?.join(place)));
    [local].into_iter().chain(named).chain(usual).flatten().find(|folder| folder.is_dir())
}

impl Gradle {
    /// The wrapper of the project in this folder, or else the Gradle on `PATH`.
    pub fn of(folder: &Path) -> Option<Self> {
        let wrapper = folder.join(if cfg!(windows) { "gradlew.bat" } else { "gradlew" });
        let program = Some(wrapper).filter(|it| it.is_file()).or_else(|| find_program("gradle"))?;
        Some(Self { program, folder: folder.into(), environment: Vec::new() })
    }

    pub(crate) fn with_environment(self, environment: &[(String, String)]) -> Self {
        Self { environment: environment.into(), ..self }
    }

    /// Runs the project's build, and with it the project's own code.
    pub fn run(&self, arguments: &[String], job: &Job) -> Result<Finished> {
        let mut command = command_for(&self.program);
        // Gradle does not look in the usual places by itself.
        if let Some(sdk) = android_sdk(None).filter(|_| env::var_os("ANDROID_HOME").is_none()) {
            command.env("ANDROID_HOME", sdk);
        }
        command.envs(self.environment.iter().cloned());
        run(command.current_dir(&self.folder).arg("--console=plain").args(arguments), job)
    }

    /// The compiler's errors, or else what Gradle says went wrong.
    pub fn cause(output: &str) -> String {
        let is_error = |line: &&str| line.starts_with("e: ") || line.contains(": error: ");
        let mut lines: Vec<&str> = output.lines().filter(is_error).take(3).collect();
        if lines.is_empty() {
            let rest = output.lines().skip_while(|it| !it.starts_with("* What went wrong")).skip(1);
            lines = rest.take_while(|line| !line.starts_with("* ")).take(8).collect();
        }
        if lines.is_empty() {
            return last_lines(output);
        }
        lines.join("\n").trim().into()
    }

    /// For a machine without Maven. `None` if it has no Gradle either.
    pub(crate) fn resolve(
        library: &Library,
        work: &Path,
        job: &Job,
    ) -> Result<Option<Vec<PathBuf>>> {
        let project = tempfile::tempdir_in(work).own_path("write to", work)?;
        let Some(gradle) = Self::of(project.path()) else { return Ok(None) };
        let write = |name, text: &str| {
            fs::write(project.path().join(name), text).own_path("write to", work)
        };
        write("settings.gradle", "rootProject.name = 'libraries'")?;
        // Most of its short life goes into compiling itself.
        write("gradle.properties", "org.gradle.jvmargs=-XX:TieredStopAtLevel=1")?;
        write("build.gradle", &script(library))?;
        let finished =
            gradle.run(&["--no-daemon".into(), "--quiet".into(), "listFiles".into()], job)?;
        if !finished.success {
            return Err(Error::Missing(format!(
                "cannot download {}. Check the network, and the proxy in gradle.properties, then \
                 run `reprose doctor --fetch`. Gradle said: {}",
                library.name,
                Self::cause(&finished.output)
            )));
        }
        let list = project.path().join("files");
        Ok(Some(
            fs::read_to_string(&list).own_path("read", &list)?.lines().map(PathBuf::from).collect(),
        ))
    }
}

/// The coordinates have been checked. POMs alone are read, so that Gradle chooses as Maven does.
fn script(library: &Library) -> String {
    let line = |coordinates: &str, is_whole: bool| {
        let parts: Vec<&str> = coordinates.split(':').collect();
        let kind = parts.get(3).map_or(String::new(), |kind| format!("@{kind}"));
        let classifier = parts.get(4).map_or(String::new(), |it| format!(":{it}"));
        format!(
            "    wanted('{}{classifier}{kind}') {{ transitive = {is_whole} }}\n",
            parts[..3].join(":")
        )
    };
    let whole = library.with_dependencies.iter().map(|each| line(each, true));
    let dependencies: String =
        whole.chain(library.alone.iter().map(|each| line(each, false))).collect();
    format!(
        "def poms = {{ it.metadataSources {{ mavenPom(); ignoreGradleMetadataRedirection() }} }}
repositories {{ poms(mavenCentral()); poms(google()) }}
configurations {{ wanted }}
dependencies {{
{dependencies}}}
def list = file('files')
def wanted = configurations.wanted.incoming.files
tasks.register('listFiles') {{ doLast {{ list.write(wanted.join('\\n'), 'UTF-8') }} }}
"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cause_is_the_compilers_error_or_gradles_own() {
        let failure =
            "> Task :a\n\nFAILURE: Build failed.\n\n* What went wrong:\nNo SDK.\n\n* Try:\n> More";
        assert_eq!(Gradle::cause(failure), "No SDK.");
        assert_eq!(
            Gradle::cause(&format!("A.java:3: error: no\n{failure}")),
            "A.java:3: error: no"
        );
    }

    #[test]
    fn the_sdk_of_local_properties_is_unescaped() {
        let project = tempfile::tempdir().unwrap();
        fs::create_dir(project.path().join("my sdk")).unwrap();
        fs::write(project.path().join("local.properties"), "# c\r\nsdk.dir = my\\ sdk\r\n")
            .unwrap();
        assert_eq!(android_sdk(Some(project.path())), Some(project.path().join("my sdk")));
    }

    #[test]
    fn gradle_downloads_a_library_with_or_without_what_it_needs() {
        let work = tempfile::tempdir().unwrap();
        let (with_dependencies, alone) =
            (&["junit:junit:4.13.2"], &["androidx.test:rules:1.7.0:aar"]);
        let library = Library { name: "a thing", with_dependencies, alone };
        let Some(files) = Gradle::resolve(&library, work.path(), &Job::silent()).unwrap() else {
            return eprintln!("skipped: Gradle is not on PATH");
        };
        let mut names: Vec<_> = files.iter().map(|it| it.file_name().unwrap()).collect();
        names.sort();
        assert_eq!(names, ["hamcrest-core-1.3.jar", "junit-4.13.2.jar", "rules-1.7.0.aar"]);
    }
}
