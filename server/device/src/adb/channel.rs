//! The fast channel: a server on the device that keeps its connection to accessibility open.
//!
//! It answers one line of JSON for each that it gets, and ends with its input.

use std::{
    env,
    time::{Duration, Instant},
};

use reprose_support::{Cache, Error, Result};
use serde_json::{Value, json};

use super::{
    changes::{Changes, Until},
    client::{Adb, quote},
    stream::Stream,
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
    stream: Stream,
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
        let command = format!("CLASSPATH={FILE} app_process / reprose.phone.Main 2>&1");
        let mut channel = Self { stream: Stream::start(adb, &["shell", &command])?, noise: None };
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
        if self.stream.send(&request.to_string()) { self.receive(PATIENCE) } else { Ok(None) }
    }

    fn receive(&mut self, patience: Duration) -> Result<Option<Value>> {
        let deadline = Instant::now() + patience;
        while let Some(line) = self.stream.line(deadline)?.filter(|_| Instant::now() < deadline) {
            if let Some(reply) = line.strip_prefix(MARK) {
                return Ok(serde_json::from_str(reply).ok());
            }
            tracing::debug!(line);
            self.noise.get_or_insert(line);
        }
        Ok(None)
    }
}

impl Drop for Channel {
    /// Android allows one connection to accessibility, so the next user needs this one gone.
    fn drop(&mut self) {
        self.stream.send(r#"{"command":"exit"}"#);
        self.stream.close();
    }
}
