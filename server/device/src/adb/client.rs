//! Runs the `adb` program, which knows where its server is.

use std::{
    env,
    ffi::OsStr,
    fs::File,
    io::{self, Read, Seek},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use reprose_jvm::{Finding, android_sdk, find_program};
use reprose_support::{Error, Job, Result};

const CURE: &str = "Install Android's platform tools (on Debian or Ubuntu: apt install adb), and \
                    put adb on PATH or set ANDROID_HOME.";
const PATIENCE: Duration = Duration::from_secs(60);
const TRANSFER_PATIENCE: Duration = Duration::from_secs(600);

#[derive(Clone)]
pub(super) struct Adb {
    program: PathBuf,
    pub serial: String,
    pub job: Job,
}

pub fn finding() -> Finding {
    let program = locate();
    Finding {
        name: "adb".into(),
        found: program.is_some(),
        required: false,
        cure: program.is_none().then(|| CURE.into()),
        detail: program.map_or("only --device needs it".into(), |it| it.display().to_string()),
    }
}

fn locate() -> Option<PathBuf> {
    let name = format!("platform-tools/adb{}", env::consts::EXE_SUFFIX);
    find_program("adb").or_else(|| Some(android_sdk(None)?.join(name)).filter(|it| it.is_file()))
}

impl Adb {
    /// An empty serial talks to the server itself.
    pub fn new(serial: &str, job: &Job) -> Result<Self> {
        let program = locate().ok_or_else(|| {
            Error::Missing(format!("adb, which talks to the device, was not found. {CURE}"))
        })?;
        Ok(Self { program, serial: serial.into(), job: job.clone() })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        if !self.serial.is_empty() {
            command.args(["-s", &self.serial]);
        }
        command
    }

    /// All that the command printed. Old devices give no exit status, so callers go by this.
    pub fn shell(&self, words: &[&str]) -> Result<String> {
        self.shell_line(&quote(words))
    }

    /// For a line that [`quote`] has made.
    pub fn shell_line(&self, line: &str) -> Result<String> {
        self.text(&["shell", line], PATIENCE)?.ok_or_else(|| self.silent(line))
    }

    /// `None` if it takes longer, as a command does that waits for an app that hangs.
    pub fn shell_within(&self, words: &[&str], patience: Duration) -> Result<Option<String>> {
        self.text(&["shell", &quote(words)], patience)
    }

    /// One of adb's own commands, such as `install`.
    pub fn host(&self, arguments: &[impl AsRef<OsStr>]) -> Result<String> {
        let name = arguments[0].as_ref().to_string_lossy();
        self.text(arguments, TRANSFER_PATIENCE)?.ok_or_else(|| self.silent(&name))
    }

    /// Standard output as it is, which a terminal on the device would not leave it.
    pub fn bytes(&self, words: &[&str]) -> Result<Vec<u8>> {
        let arguments = [&["exec-out"], words].concat();
        Ok(self.run(&arguments, PATIENCE)?.ok_or_else(|| self.silent(words[0]))?.0)
    }

    pub fn push(&self, file: &Path, to: &str) -> Result<()> {
        let said = self.host(&["push".as_ref(), file.as_os_str(), to.as_ref()])?;
        match said.lines().find(|line| line.contains("error: ") || line.starts_with("failed to")) {
            Some(error) => Err(Error::Missing(format!(
                "cannot copy a file to {to} on {}: {error}. Make room on the device.",
                self.serial
            ))),
            None => Ok(()),
        }
    }

    fn text(&self, arguments: &[impl AsRef<OsStr>], patience: Duration) -> Result<Option<String>> {
        let text = |(output, errors): (Vec<u8>, String)| {
            (String::from_utf8_lossy(&output) + errors.as_str()).replace('\r', "")
        };
        Ok(self.run(arguments, patience)?.map(text))
    }

    fn run(
        &self,
        arguments: &[impl AsRef<OsStr>],
        patience: Duration,
    ) -> Result<Option<(Vec<u8>, String)>> {
        self.job.check()?;
        let cannot_run = |error: io::Error| {
            Error::Missing(format!("cannot run {}: {error}. {CURE}", self.program.display()))
        };
        let mut command = self.command();
        command.args(arguments).stdin(Stdio::null());
        tracing::debug!("{command:?}");
        // Files and not pipes: a server that adb starts would keep a pipe open.
        let spawn = |command: &mut Command| {
            let (output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
            let child = command.stdout(output.try_clone()?).stderr(errors.try_clone()?).spawn()?;
            Ok((child, output, errors))
        };
        let (mut child, output, errors) = spawn(&mut command).map_err(cannot_run)?;
        let deadline = Instant::now() + patience;
        let status = loop {
            if let Some(status) = child.try_wait().map_err(cannot_run)? {
                break status;
            }
            if self.job.check().is_err() || Instant::now() > deadline {
                let _ = (child.kill(), child.wait());
                return self.job.check().map(|()| None);
            }
            thread::sleep(Duration::from_millis(2));
        };
        // Ctrl-C ends adb too.
        self.job.check()?;
        let errors = String::from_utf8_lossy(&contents(errors).map_err(cannot_run)?).into_owned();
        match trouble(&self.serial, &errors).filter(|_| !status.success()) {
            Some(error) => Err(error),
            None => Ok(Some((contents(output).map_err(cannot_run)?, errors))),
        }
    }

    fn silent(&self, command: &str) -> Error {
        Error::Missing(format!(
            "{} does not answer `{}`. Connect it again, or restart it.",
            if self.serial.is_empty() { "the adb server" } else { &self.serial },
            command.split(' ').next().unwrap_or_default()
        ))
    }
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes).map(|_| bytes)
}

/// One line for the device's shell, in which every word stays a word.
pub(super) fn quote(words: &[&str]) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-+./:,=@%".contains(c);
    let quoted = words.iter().map(|word| match !word.is_empty() && word.chars().all(is_plain) {
        true => (*word).to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    });
    quoted.collect::<Vec<_>>().join(" ")
}

pub(super) fn unauthorized(serial: &str) -> Error {
    Error::Missing(format!(
        "{serial} has not authorized this computer. Unlock it and answer \"Allow USB debugging?\". \
         If it does not ask, revoke the USB debugging authorizations in its developer options, and \
         connect it again."
    ))
}

/// What adb itself says, as opposed to a command on the device.
fn trouble(serial: &str, errors: &str) -> Option<Error> {
    let own = |line: &&str| ["error: ", "adb: ", "adb.exe: "].iter().any(|it| line.starts_with(it));
    errors.lines().filter(own).find_map(|line| {
        let has = |words: &[&str]| words.iter().any(|it| line.contains(it));
        if has(&["device unauthorized", "device still authorizing"]) {
            Some(unauthorized(serial))
        } else if has(&["connect to daemon", "check server version", "socket spec"]) {
            Some(Error::Missing(format!(
                "cannot reach the adb server ({line}). Check ADB_SERVER_SOCKET and \
                 ANDROID_ADB_SERVER_PORT, or run `adb start-server`."
            )))
        } else {
            let gone = format!("device '{serial}' not found");
            let lost = ["device offline", "device not found", "still connecting", ": closed"];
            (has(&lost) || has(&[&gone, "no devices", "protocol fault"])).then(|| {
                Error::Missing(format!(
                    "{serial} was unplugged or lost its connection. Connect it again: the next \
                     command on it puts back the settings that were changed."
                ))
            })
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(unix)]
    #[test]
    fn any_word_survives_a_shell() {
        let alphabet: Vec<char> = "a '\"\\$`;&|<>()*?~#!\n\t{}=%é😀".chars().collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut word = || -> String {
            (0..random.usize(..6)).map(|_| alphabet[random.usize(..alphabet.len())]).collect()
        };
        let words: Vec<String> = (0..500).map(|_| word()).collect();
        let line = quote(&words.iter().map(String::as_str).collect::<Vec<_>>());
        let shell = Command::new("sh").arg("-c").arg(format!(r"printf '%s\0' {line}")).output();
        assert_eq!(String::from_utf8(shell.unwrap().stdout).unwrap(), words.join("\0") + "\0");
    }

    #[test]
    fn only_adbs_own_errors_are_trouble() {
        let said = |errors| trouble("A1", errors).map_or(String::new(), |it| it.to_string());
        assert!(said("adb: device 'A1' not found").contains("unplugged"));
        assert!(
            said("adb: error: failed to get feature set: device offline").contains("unplugged")
        );
        assert!(said("error: device unauthorized.\nThis adb server's").contains("authorized"));
        assert!(said("adb: failed to check server version: x").contains("adb server"));
        assert_eq!(said("/system/bin/sh: pidof: not found\nError: device offline"), "");
    }
}
