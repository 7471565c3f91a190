//! A command that goes on running on the device, and its lines as they come.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use reprose_support::{Error, Job, Result};

use super::client::Adb;

/// Dropping it ends the command.
pub(super) struct Stream {
    child: Child,
    lines: Receiver<String>,
    job: Job,
    pub has_ended: bool,
}

impl Stream {
    pub fn start(adb: &Adb, arguments: &[&str]) -> Result<Self> {
        let mut command = adb.command();
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child =
            command.spawn().map_err(|error| Error::Missing(format!("cannot run adb: {error}")))?;
        let (sender, lines) = mpsc::channel();
        let output = child.stdout.take().map(BufReader::new);
        thread::spawn(move || {
            let mut all = output.into_iter().flat_map(|it| it.split(b'\n')).map_while(Result::ok);
            all.try_for_each(|line| {
                sender.send(String::from_utf8_lossy(&line).trim_end().to_owned())
            })
        });
        Ok(Self { child, lines, job: adb.job.clone(), has_ended: false })
    }

    /// False if the command has ended.
    pub fn send(&mut self, line: &str) -> bool {
        self.child
            .stdin
            .as_mut()
            .is_some_and(|it| it.write_all(format!("{line}\n").as_bytes()).is_ok())
    }

    /// `None` at the deadline, or at the command's end.
    pub fn line(&mut self, deadline: Instant) -> Result<Option<String>> {
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            let line = self.lines.recv_timeout(left.min(Duration::from_millis(50)));
            self.job.check()?;
            self.has_ended = line == Err(RecvTimeoutError::Disconnected);
            if line.is_ok() || self.has_ended || left.is_zero() {
                return Ok(line.ok());
            }
        }
    }

    /// Gives the command a moment to end by itself.
    pub fn close(&mut self) {
        self.child.stdin = None;
        let deadline = Instant::now() + Duration::from_secs(2);
        while Instant::now() < deadline && matches!(self.child.try_wait(), Ok(None)) {
            thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}
