//! Starts the project's Cucumber with our plugin, and outlives scenarios that hang or end the JVM.

use std::{
    collections::{BTreeMap, HashMap},
    env,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    process::Command,
    thread,
    time::{Duration, Instant},
};

use reprose_jvm::{Finished, Jdk};
use reprose_support::{Cache, Error, IoContext, Job, Result, sha256_hex};
use serde::Deserialize;
use tempfile::TempDir;

use crate::{RunOptions, build::Built};

const SOURCES: [(&str, &str); 4] = [
    ("Events.java", include_str!("../../agents/probe/reprose/probe/Events.java")),
    ("Heap.java", include_str!("../../agents/probe/reprose/probe/Heap.java")),
    ("Recorder.java", include_str!("../../agents/probe/reprose/probe/Recorder.java")),
    ("Trial.java", include_str!("../../agents/probe/reprose/probe/Trial.java")),
];
const PLUGIN: &str = include_str!("../../agents/probe/current/Plugin.java");
const OLD_PLUGIN: &str = include_str!("../../agents/probe/old/Plugin.java");
/// The project's settings that would choose other scenarios, write reports or publish them.
const OVERRULED: [&str; 7] =
    ["features", "filter", "glue", "plugin", "publish", "options", "execution.order"];

/// A feature, and the line of a scenario or of a row of examples.
pub(crate) type Place = (PathBuf, usize);

#[derive(Clone)]
pub(crate) struct Probe<'a> {
    pub built: Built,
    pub glue: Vec<String>,
    pub options: RunOptions,
    pub jvm_options: Vec<String>,
    pub jdk: Jdk,
    pub plugin: PathBuf,
    pub job: &'a Job,
}

#[derive(Debug, Default, Clone)]
pub(crate) struct Ran {
    /// Hooks too.
    pub steps: Vec<RanStep>,
    pub trials: Vec<Trial>,
}

#[derive(Debug, Default, Clone, Deserialize)]
#[serde(default)]
pub(crate) struct RanStep {
    pub hook: bool,
    /// Cucumber's own word.
    pub status: String,
    pub error: Option<String>,
    pub assertion: bool,
    /// `pkg.Class:File.java:line`.
    pub frames: Vec<String>,
    /// A glue class, an expression in it, and the class of its value.
    pub heap: Vec<(String, String, String)>,
}

/// What came of a generated call. A value is a letter for its kind, and then its text.
#[derive(Debug, Default, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub(crate) struct Trial {
    pub id: usize,
    pub result: String,
    pub inside: BTreeMap<String, String>,
    pub changed: BTreeMap<String, String>,
    pub thrown: Option<String>,
    pub refused: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Event {
    Started { file: String, line: usize },
    Step(RanStep),
    Trial(Trial),
    Finished,
}

impl Ran {
    pub fn first_unpassed(&self) -> Option<&RanStep> {
        let worst = self.steps.iter().find(|step| !matches!(&*step.status, "passed" | "skipped"));
        worst.or(self.steps.iter().find(|step| step.status != "passed"))
    }

    pub fn passed(&self) -> bool {
        self.first_unpassed().is_none()
    }

    /// How many of its own steps passed, from the first.
    pub fn progress(&self) -> usize {
        self.steps
            .iter()
            .filter(|step| !step.hook)
            .take_while(|step| step.status == "passed")
            .count()
    }
}

impl<'a> Probe<'a> {
    pub fn new(built: Built, glue: &[String], options: &RunOptions, job: &'a Job) -> Result<Self> {
        let jdk = Jdk::locate()?;
        let version = |jar: &Path| {
            jar.file_name()?
                .to_str()?
                .rsplit('-')
                .find_map(|it| it.split('.').next()?.parse::<u32>().ok())
        };
        let Some(version @ 4..) = built.jar("cucumber-core-").and_then(version) else {
            return Err(Error::BadInput(format!(
                "{} does not depend on Cucumber 4 or later. Add io.cucumber:cucumber-java to its tests.",
                built.module.display()
            )));
        };
        let plugin = ("Plugin.java", if version == 4 { OLD_PLUGIN } else { PLUGIN });
        let sources: Vec<_> = SOURCES.into_iter().chain([plugin]).collect();
        let key = sha256_hex(format!("{sources:?}{version}{}", jdk.version).as_bytes());
        let plugin = Cache::locate()?.ensure(&format!("probe/{}", &key[..16]), job, |folder| {
            sources.iter().try_for_each(|(name, text)| {
                fs::write(folder.join(name), text).own_path("write to", folder)
            })?;
            let mut javac = jdk.tool("javac");
            javac
                .current_dir(folder)
                .args(["-Xlint:all,-path,-classfile", "-proc:none", "-d", ".", "-cp"])
                .arg(joined(&built.class_path)?);
            let finished = reprose_jvm::run(javac.args(sources.iter().map(|(name, _)| name)), job)?;
            // Our own tests fail on a warning.
            match finished.success && (finished.output.is_empty() || !cfg!(debug_assertions)) {
                true => Ok(()),
                false => Err(Error::Failed(format!(
                    "the probe does not compile with this Cucumber:\n{}",
                    finished.output
                ))),
            }
        })?;
        Ok(Self {
            built,
            glue: glue.into(),
            options: options.clone(),
            jvm_options: Vec::new(),
            jdk,
            plugin,
            job,
        })
    }

    /// Runs these scenarios. One that Cucumber did not run is missing from the result.
    pub fn run(&self, places: &[Place]) -> Result<HashMap<Place, Ran>> {
        let mut results = HashMap::new();
        loop {
            let left: Vec<&Place> = places.iter().filter(|it| !results.contains_key(*it)).collect();
            if left.is_empty() {
                return Ok(results);
            }
            let work = scratch()?;
            let events = work.path().join("events");
            let finished = self.watch(&self.command(&left, work.path())?, &events)?;
            let (mut current, before) = (None, results.len());
            for line in fs::read_to_string(&events).unwrap_or_default().lines() {
                match (serde_json::from_str(line), &mut current) {
                    (Ok(Event::Started { file, line }), _) => {
                        let file = file.trim_start_matches('/');
                        let place = left.iter().find(|it| it.1 == line && it.0.ends_with(file));
                        current = place.map(|place| ((*place).clone(), Ran::default()));
                    }
                    (Ok(Event::Step(step)), Some((_, ran))) => ran.steps.push(step),
                    (Ok(Event::Trial(trial)), Some((_, ran))) => ran.trials.push(trial),
                    (Ok(Event::Finished), _) => results.extend(current.take()),
                    _ => {}
                }
            }
            let Some((place, mut ran)) = current else {
                return match finished {
                    Some(Finished { success: false, output }) if results.len() == before => {
                        Err(does_not_start(&output))
                    }
                    None if results.len() == before => {
                        Err(does_not_start("It hangs before the first scenario."))
                    }
                    _ => Ok(results),
                };
            };
            let error = match finished {
                None => format!("It hangs: no answer in {} s.", self.options.patience.as_secs()),
                Some(it) if it.output.contains("OutOfMemoryError") => {
                    "It runs out of memory.".into()
                }
                Some(_) => "It ends the JVM.".into(),
            };
            ran.steps.push(RanStep {
                status: "failed".into(),
                error: Some(error),
                ..RanStep::default()
            });
            results.insert(place, ran);
        }
    }

    fn command(&self, places: &[&Place], work: &Path) -> Result<Command> {
        // This copy hides the project's own, so that nothing is published even with a token there.
        let settings = self.built.resource("junit-platform.properties")
            + "\n"
            + &self.built.resource("cucumber.properties");
        let settings = settings.replace("\\\r\n", "").replace("\\\n", "");
        let is_kept = |line: &&str| {
            line.trim()
                .strip_prefix("cucumber.")
                .is_some_and(|key| !OVERRULED.iter().any(|it| key.starts_with(it)))
        };
        let kept: Vec<&str> = settings.lines().filter(is_kept).collect();
        fs::write(work.join("cucumber.properties"), kept.join("\n")).own_path("write to", work)?;

        let mut java = self.jdk.tool("java");
        java.current_dir(&self.built.module).envs(self.options.environment.iter().cloned());
        for name in ["PUBLISH_TOKEN", "PUBLISH_ENABLED", "PLUGIN", "FILTER_TAGS", "FEATURES"] {
            java.env(format!("CUCUMBER_{name}"), "");
        }
        java.args([
            "-ea",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:+ExitOnOutOfMemoryError",
            "-Dfile.encoding=UTF-8",
        ]);
        let own =
            self.options.properties.iter().filter(|(key, _)| !key.starts_with("cucumber.publish"));
        java.args(own.map(|(key, value)| format!("-D{key}={value}"))).args(&self.jvm_options);
        java.args(["-Dcucumber.publish.enabled=false", "-Dcucumber.publish.quiet=true"]);
        java.args(self.options.debug_port.map(|port| {
            format!(
                "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:{port}"
            )
        }));
        java.arg(format!("-Dreprose.events={}", work.join("events").display()));
        java.arg("-cp").arg(joined(
            &[vec![work.into()], self.built.class_path.clone(), vec![self.plugin.clone()]].concat(),
        )?);
        let is_old = self.built.jar("cucumber-plugin-").is_none();
        java.arg(if is_old { "cucumber.api.cli.Main" } else { "io.cucumber.core.cli.Main" });
        java.args(["--plugin", "reprose.probe.Plugin"]).args(
            self.glue
                .iter()
                .flat_map(|it| ["--glue", if it.is_empty() { "classpath:/" } else { it }]),
        );
        for same in places.chunk_by(|a, b| a.0 == b.0) {
            let lines: String = same.iter().map(|(_, line)| format!(":{line}")).collect();
            java.arg(file_uri(&same[0].0) + &lines);
        }
        Ok(java)
    }

    /// `None` if it was ended because nothing happened for too long.
    fn watch(&self, java: &Command, events: &Path) -> Result<Option<Finished>> {
        let inner = Job::silent();
        thread::scope(|scope| {
            let running = scope.spawn(|| reprose_jvm::run(java, &inner));
            let (mut size, mut since) = (0, Instant::now());
            while !running.is_finished() {
                let now = fs::metadata(events).map_or(0, |it| it.len());
                if std::mem::replace(&mut size, now) != now {
                    since = Instant::now();
                }
                // Starting may take longer than any step.
                let patience =
                    self.options.patience.max(Duration::from_secs(if size == 0 { 120 } else { 0 }));
                if self.job.check().is_err()
                    || since.elapsed() > patience && self.options.debug_port.is_none()
                {
                    inner.cancel();
                }
                thread::sleep(Duration::from_millis(10));
            }
            self.job.check()?;
            match running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
                Err(Error::Cancelled) => Ok(None),
                finished => finished.map(Some),
            }
        })
    }
}

pub(crate) fn scratch() -> Result<TempDir> {
    tempfile::Builder::new()
        .prefix("reprose")
        .tempdir()
        .own_path("create a folder in", &env::temp_dir())
}

pub(crate) fn joined(class_path: &[PathBuf]) -> Result<OsString> {
    env::join_paths(class_path).map_err(|error| {
        Error::BadInput(format!("a path cannot be on a class path: {error}. Rename its folder."))
    })
}

fn file_uri(path: &Path) -> String {
    let path = path.to_string_lossy().replace('\\', "/");
    let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"/._-:".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    format!("file:/{}", path.trim_start_matches('/').bytes().map(escape).collect::<String>())
}

fn does_not_start(output: &str) -> Error {
    let lines: Vec<&str> =
        output.lines().filter(|line| !line.trim_start().starts_with("at ")).take(12).collect();
    Error::BadInput(format!("Cucumber does not start. Mend this first:\n{}", lines.join("\n")))
}
