//! Has the project's own Maven or Gradle compile a module's tests and tell their class path.

use std::{
    env, fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use reprose_support::{Cache, Error, IoContext, Job, Result, scratch, sha256_hex};
use walkdir::{DirEntry, WalkDir};

use crate::{
    Gradle, find_program,
    maven::LIST_CLASS_PATH,
    process::{command_for, last_lines},
    run,
};

const MAVEN_LIST: &str = "target/reprose-classpath";
/// From the enforcer, a plugin and a pom. An old enforcer does not say which rule failed.
const WRONG_MAVEN: [&str; 4] = [
    "RequireMavenVersion",
    "Some Enforcer rules have failed",
    "requires Maven version",
    "requires a newer version of Maven",
];
const GRADLE_SCRIPT: &str = "allprojects { project ->
    project.plugins.withId('java') {
        // The build may yet replace it.
        def path = project.files({ project.sourceSets.test.runtimeClasspath })
        def list = new File(@LIST@)
        project.tasks.register('reproseClasspath') {
            dependsOn path
            if (project.projectDir.canonicalPath == new File(@MODULE@).canonicalPath) {
                doLast { list.write(path.asPath, 'UTF-8') }
            }
        }
    }
}";

#[derive(Debug, Clone, Copy, Default)]
pub struct BuildOptions<'a> {
    pub profiles: &'a [String],
    pub properties: &'a [(String, String)],
    pub environment: &'a [(String, String)],
}

/// `root` is the folder of the outermost build around the module.
pub fn test_class_path(
    module: &Path,
    root: &Path,
    options: BuildOptions,
    job: &Job,
) -> Result<Vec<PathBuf>> {
    job.progress(&format!("building {}", module.file_name().unwrap_or_default().display()));
    // Two builds in one folder would delete each other's classes.
    let name = sha256_hex(root.as_os_str().as_encoded_bytes());
    let _turn = Cache::locate()?.lock(&format!("builds/{}", &name[..16]), job)?;
    let has = |names: &[&str]| {
        names.iter().any(|it| module.join(it).is_file() || root.join(it).is_file())
    };
    let mut class_path = if module.join("pom.xml").is_file() {
        maven(module, root, options, job)?
    } else if has(&["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"]) {
        gradle(module, root, options, job)?
    } else {
        return Err(Error::BadInput(format!(
            "{} has no pom.xml or build.gradle. Give the project's folder as --project.",
            module.display()
        )));
    };
    class_path.retain(|entry| entry.exists());
    Ok(class_path)
}

fn maven(module: &Path, root: &Path, options: BuildOptions, job: &Job) -> Result<Vec<PathBuf>> {
    // The options can change the class path, so each choice has its own list.
    let name = format!("{MAVEN_LIST}-{}", &sha256_hex(format!("{options:?}").as_bytes())[..8]);
    let list = module.join(&name);
    let read = || -> Result<Vec<PathBuf>> {
        let jars = fs::read_to_string(&list).own_path("read", &list)?;
        let own = ["target/test-classes", "target/classes"].map(|it| module.join(it));
        Ok(own
            .into_iter()
            .chain(env::split_paths(jars.trim()).filter(|it| it.is_absolute()))
            .collect())
    };
    if is_newest(&list, root)
        && let Ok(known) = read()
        && known.iter().skip(2).all(|it| it.exists())
        && (known[0].exists() || !module.join("src/test").exists())
    {
        return Ok(known);
    }
    let wrapper =
        Some(root.join(if cfg!(windows) { "mvnw.cmd" } else { "mvnw" })).filter(|it| it.is_file());
    // A wrapper may have to download its Maven, so the one that is installed goes first.
    let program = find_program("mvn").or(wrapper.clone()).ok_or_else(|| {
        Error::Missing(
            "Maven, which builds this project, was not found. Install it, and put mvn on PATH."
                .into(),
        )
    })?;
    let build = |program: &Path, folder: &Path, more: &[String]| {
        let mut command = command_for(program);
        command.current_dir(folder).envs(options.environment.iter().cloned());
        command.env(
            "JAVA_TOOL_OPTIONS",
            env::var("JAVA_TOOL_OPTIONS").unwrap_or("-XX:TieredStopAtLevel=1".into()),
        );
        command.args(["-B", "-q", "-Dstyle.color=never"]).args(more);
        command.args(options.profiles.iter().map(|profile| format!("-P{profile}")));
        command.args(options.properties.iter().map(|(key, value)| format!("-D{key}={value}")));
        command.args(["test-compile", LIST_CLASS_PATH, "-Dmdep.regenerateFile"]);
        run(command.arg(format!("-Dmdep.outputFile={name}")), job)
    };
    let began = SystemTime::now();
    let inner = module
        .strip_prefix(root)
        .ok()
        .filter(|it| *it != Path::new("") && root.join("pom.xml").is_file());
    let build_with = |program: &Path| {
        let Some(inner) = inner else { return build(program, module, &[]) };
        let selection = ["-am".into(), "-pl".into(), inner.display().to_string()];
        let finished = build(program, root, &selection)?;
        let is_unlisted = finished.output.contains("Could not find the selected project");
        if is_unlisted { build(program, module, &[]) } else { Ok(finished) }
    };
    let mut finished = build_with(&program)?;
    if let Some(wrapper) = wrapper.filter(|it| *it != program && !finished.success)
        && WRONG_MAVEN.iter().any(|it| finished.output.contains(it))
    {
        finished = build_with(&wrapper)?;
    }
    if !finished.success {
        // The first line may start with a terminal's escape code.
        let errors = finished.output.lines().filter_map(|it| Some(it.split_once("[ERROR] ")?.1));
        let is_cause =
            |line: &&str| !line.starts_with("-> [Help") && !line.starts_with("To see the");
        let errors: Vec<&str> = errors.take_while(is_cause).take(8).collect();
        let cause =
            if errors.is_empty() { last_lines(&finished.output) } else { errors.join("\n") };
        return Err(does_not_build(module, &cause));
    }
    let known = read();
    // The compiler may have missed what was saved meanwhile.
    if WalkDir::new(module.join("src")).into_iter().flatten().any(|it| !is_older(&it, began)) {
        _ = fs::remove_file(&list);
    }
    known
}

fn is_older(entry: &DirEntry, time: SystemTime) -> bool {
    entry.metadata().ok().and_then(|it| it.modified().ok()).is_some_and(|it| it < time)
}

/// Whether no source has changed since the file was written, and no other build has run. Starting
/// Maven only to hear that takes seconds.
fn is_newest(file: &Path, root: &Path) -> bool {
    let Ok(written) = fs::metadata(file).and_then(|it| it.modified()) else { return false };
    let is_target = |it: &Path| it.ends_with("target") && it.with_file_name("pom.xml").is_file();
    let counts = |entry: &DirEntry| match entry.file_name().to_string_lossy() {
        name if entry.path().parent().is_some_and(is_target) => {
            let is_of_other_options =
                name.starts_with("reprose-classpath") && !file.ends_with(&*name);
            name == "classes" || name == "test-classes" || is_of_other_options
        }
        name => name != ".git" && name != "node_modules",
    };
    let entries = WalkDir::new(root).min_depth(1).into_iter().filter_entry(counts).flatten();
    entries.filter(|it| !is_target(it.path())).all(|it| is_older(&it, written))
}

fn gradle(module: &Path, root: &Path, options: BuildOptions, job: &Job) -> Result<Vec<PathBuf>> {
    let gradle = Gradle::of(root).ok_or_else(|| {
        Error::Missing(
            "the project has no Gradle wrapper, and gradle is not on PATH. Install Gradle.".into(),
        )
    })?;
    let work = scratch()?;
    let (script, list) = (work.path().join("init.gradle"), work.path().join("classpath"));
    let literal = |path: &Path| {
        format!("'{}'", path.display().to_string().replace('\\', "\\\\").replace('\'', "\\'"))
    };
    let text =
        GRADLE_SCRIPT.replace("@LIST@", &literal(&list)).replace("@MODULE@", &literal(module));
    fs::write(&script, text).own_path("write", &script)?;
    let arguments = [
        "-q",
        "-I",
        &script.to_string_lossy(),
        "-p",
        &module.to_string_lossy(),
        "reproseClasspath",
    ];
    let properties = options.properties.iter().map(|(key, value)| format!("-D{key}={value}"));
    let arguments: Vec<String> = properties.chain(arguments.map(String::from)).collect();
    let finished = gradle.with_environment(options.environment).run(&arguments, job)?;
    match fs::read_to_string(&list) {
        Ok(path) if finished.success => Ok(env::split_paths(path.trim()).collect()),
        _ => Err(does_not_build(module, &Gradle::cause(&finished.output))),
    }
}

fn does_not_build(module: &Path, cause: &str) -> Error {
    Error::BadInput(format!("{} does not build. Mend this first:\n{cause}", module.display()))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_build_is_out_of_date_after_an_edit_or_another_build() {
        let is_newest_after = |changed: &str| {
            let root = tempfile::tempdir().unwrap();
            let touch = |name: &str, seconds| {
                let file = root.path().join(name);
                fs::create_dir_all(file.parent().unwrap()).unwrap();
                let time = SystemTime::now() + Duration::from_secs(seconds);
                fs::File::create(&file).unwrap().set_modified(time).unwrap();
                file
            };
            touch("pom.xml", 0);
            touch(changed, 200);
            is_newest(&touch(MAVEN_LIST, 100), root.path())
        };
        assert!(is_newest_after("target/report.html"));
        for changed in ["src/target/A.java", "target/classes/A.class", "target/reprose-classpath-1"]
        {
            assert!(!is_newest_after(changed), "{changed}");
        }
    }
}
