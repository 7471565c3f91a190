//! The fast channel: a server on the device that keeps its connection to accessibility open.
//!
//! It answers one line of JSON for each that it gets, and ends with its input.

use std::{
    env,
    io::{BufRead, BufReader, Write},
    process::{Child, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use reprose_support::{Cache, Error, Result};
use serde_json::{Value, json};

use super::{
    changes::{Changes, Until},
    client::{Adb, quote},
    tools,
};
use crate::Input;

const FILE: &str = "/data/local/tmp/reprose-phone.jar";
/// Tells a reply from the runtime's warnings, and from an old device's echo.
const MARK: &str = "reprose:";
const START_PATIENCE: Duration = Duration::from_secs(15);
/// Each question to an app that hangs takes 5 s.
const PATIENCE: Duration = Duration::from_secs(60);

pub(super) struct Channel {
    adb: Adb,
    child: Child,
    lines: Receiver<String>,
    /// The first line that was no reply.
    noise: Option<String>,
}

impl Channel {
    pub fn is_wanted(api: u32) -> bool {
        api >= 21 && env::var_os("REPROSE_PLAIN_ADB").is_none_or(|value| value.is_empty())
    }

    /// `None`, with a warning, if it does not come up.
    pub fn start(adb: &Adb, cache: &Cache, changes: &mut Changes) -> Result<Option<Self>> {
        let started = tools::server(cache, &adb.job).and_then(|jar| {
            changes.note(FILE, Until::End, || Ok(vec![quote(&["rm", "-f", FILE])]))?;
            adb.push(&jar, FILE)?;
            Self::spawn(adb)
        });
        adb.job.check()?;
        let warn = |error: &Error| {
            tracing::warn!(
                "no fast channel to {}, so each event takes seconds: {error}",
                adb.serial
            );
        };
        Ok(started.inspect_err(warn).ok())
    }

    fn spawn(adb: &Adb) -> Result<Self> {
        let mut command = adb.command();
        command.args(["shell", &format!("CLASSPATH={FILE} app_process / reprose.phone.Main 2>&1")]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().map_err(|error| Error::Missing(error.to_string()))?;
        let (sender, lines) = mpsc::channel();
        let output = child.stdout.take().map(BufReader::new);
        thread::spawn(move || {
            let mut all = output.into_iter().flat_map(|it| it.split(b'\n')).map_while(Result::ok);
            all.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
        });
        let mut channel = Self { adb: adb.clone(), child, lines, noise: None };
        match channel.receive(START_PATIENCE)? {
            Some(_) => Ok(channel),
            None => {
                Err(Error::Missing(channel.noise.take().unwrap_or("it gives no answer".into())))
            }
        }
    }

    /// Whether the server has done it. `None` if the server has failed.
    pub fn perform(&mut self, input: &Input) -> Result<Option<bool>> {
        let reply = self.ask(&json!({ "command": "perform", "input": input }))?;
        Ok(reply.and_then(|reply| reply["done"].as_bool()))
    }

    /// The hierarchy once the app is idle, and the toasts since the last time.
    pub fn dump(&mut self) -> Result<Option<(String, Vec<String>)>> {
        Ok(self.ask(&json!({ "command": "dump" }))?.and_then(|mut reply| {
            let toasts = serde_json::from_value(reply["toasts"].take()).ok()?;
            Some((reply["xml"].as_str()?.into(), toasts))
        }))
    }

    fn ask(&mut self, request: &Value) -> Result<Option<Value>> {
        let sent =
            self.child.stdin.as_mut().map(|it| it.write_all(format!("{request}\n").as_bytes()));
        if matches!(sent, Some(Ok(()))) { self.receive(PATIENCE) } else { Ok(None) }
    }

    fn receive(&mut self, patience: Duration) -> Result<Option<Value>> {
        let deadline = Instant::now() + patience;
        while Instant::now() < deadline {
            let line = self.lines.recv_timeout(Duration::from_millis(50));
            self.adb.job.check()?;
            match line {
                Ok(line) => match line.strip_prefix(MARK) {
                    Some(reply) => return Ok(serde_json::from_str(reply).ok()),
                    None => {
                        tracing::debug!(line);
                        self.noise.get_or_insert(line.trim().into());
                    }
                },
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Ok(None)
    }
}

impl Drop for Channel {
    /// Android allows one connection to accessibility, so the next user needs this one gone.
    fn drop(&mut self) {
        if let Some(mut input) = self.child.stdin.take() {
            let _ = input.write_all(b"{\"command\":\"exit\"}\n");
        }
        let deadline = Instant::now() + Duration::from_secs(2);
        while Instant::now() < deadline && matches!(self.child.try_wait(), Ok(None)) {
            thread::sleep(Duration::from_millis(5));
        }
        let _ = (self.child.kill(), self.child.wait());
    }
}
