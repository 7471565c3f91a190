use std::{
    env,
    ffi::OsStr,
    io::{self, Read, Seek, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use reprose_support::{Error, IoContext, Job, Result};

/// Runs a program for as long as the shell's input is open, which ends even when reprose is killed.
const TETHER: &str = r#"exec 3<&0
"$@" </dev/null 3<&- &
program=$!
{ read -r _ <&3; kill -9 $program; } >/dev/null 2>&1 &
watcher=$!
wait $program
status=$?
kill $watcher 2>/dev/null
exit $status"#;

#[derive(Debug)]
pub struct Finished {
    pub success: bool,
    /// Standard output and standard error, interleaved.
    pub output: String,
}

pub fn find_program(name: &str) -> Option<PathBuf> {
    let suffixes: &[&str] = if cfg!(windows) { &[".exe", ".cmd", ".bat"] } else { &[""] };
    env::split_paths(&env::var_os("PATH")?)
        .flat_map(|folder| suffixes.iter().map(move |end| folder.join(format!("{name}{end}"))))
        .find(|path| path.is_file())
}

/// What a failed program said last, less any stack frames.
pub(crate) fn last_lines(output: &str) -> String {
    let lines: Vec<&str> = output.trim().lines().filter(|it| !it.starts_with("\tat ")).collect();
    lines[lines.len().saturating_sub(5)..].join("\n")
}

/// Runs the command to its end. It is killed when the job is cancelled or reprose ends.
pub fn run(command: &Command, job: &Job) -> Result<Finished> {
    job.check()?;
    let program = Path::new(command.get_program());
    let cannot_run = |error: io::Error| {
        Error::Missing(format!("cannot run {}: {error}. Install it again.", program.display()))
    };
    let mut log = tempfile::tempfile().own_path("write to", &env::temp_dir())?;
    let mut child = tethered(command)
        .stdin(Stdio::piped())
        .stdout(log.try_clone().map_err(cannot_run)?)
        .stderr(log.try_clone().map_err(cannot_run)?)
        .spawn()
        .map_err(cannot_run)?;
    let status = loop {
        if let Some(status) = child.try_wait().map_err(cannot_run)? {
            break status;
        }
        if let Err(cancelled) = job.check() {
            if !cfg!(unix) {
                let _ = child.kill();
            }
            // Waiting closes the tether.
            let _ = child.wait();
            return Err(cancelled);
        }
        thread::sleep(Duration::from_millis(10));
    };
    let mut output = Vec::new();
    log.rewind().and_then(|()| log.read_to_end(&mut output)).map_err(cannot_run)?;
    if !status.success() {
        // A full disk swallows the very output that would tell of it.
        log.write_all(&[0; 1 << 16]).own_path("write to", &env::temp_dir())?;
    }
    Ok(Finished { success: status.success(), output: String::from_utf8_lossy(&output).into() })
}

fn tethered(command: &Command) -> Command {
    let shell: &[&str] = if cfg!(unix) { &["/bin/sh", "-c", TETHER, "reprose"] } else { &[] };
    let mut words =
        shell.iter().map(OsStr::new).chain([command.get_program()]).chain(command.get_args());
    let mut tethered = Command::new(words.next().expect("a command has a program"));
    tethered.args(words);
    tethered.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    if let Some(folder) = command.get_current_dir() {
        tethered.current_dir(folder);
    }
    tethered
}

/// A project that was unpacked from a zip file has wrappers that may not be executed.
pub(crate) fn command_for(file: &Path) -> Command {
    if is_executable(file) {
        return Command::new(file);
    }
    let mut shell = Command::new("sh");
    shell.arg(file);
    shell
}

#[cfg(unix)]
fn is_executable(file: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    file.metadata().is_ok_and(|it| it.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_executable(_: &Path) -> bool {
    true
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use super::*;

    fn shell(script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        command
    }

    #[test]
    fn reports_status_and_both_streams() {
        let finished = run(&shell("echo one; echo two >&2; exit 3"), &Job::silent()).unwrap();
        assert!(!finished.success);
        assert_eq!(finished.output, "one\ntwo\n");
    }

    #[test]
    fn cancelling_kills_the_program() {
        let folder = tempfile::tempdir().unwrap();
        let mut command = shell("echo $$ > new; mv new pid; exec sleep 600");
        command.current_dir(folder.path());
        let (job, pid) = (Job::silent(), folder.path().join("pid"));
        thread::scope(|scope| {
            let running = scope.spawn(|| run(&command, &job));
            while !pid.exists() {
                thread::sleep(Duration::from_millis(5));
            }
            job.cancel();
            assert_eq!(running.join().unwrap().unwrap_err(), Error::Cancelled);
        });
        let probe = shell(&format!("kill -0 {}", fs::read_to_string(pid).unwrap()));
        assert!(!run(&probe, &Job::silent()).unwrap().success);
    }
}
