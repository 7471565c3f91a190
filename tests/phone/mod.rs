//! The real `adb` server on a port of its own, and stand-in phones that it connects to on loopback.
//!
//! A stand-in speaks adbd's protocol, has a shell with Android's commands, and runs the app on the
//! embedded device.

mod android;
mod commands;
mod daemon;
mod dump;
mod packages;
mod person;
mod services;

use std::{
    net::{TcpListener, TcpStream},
    process::{Child, Command, Stdio},
    sync::{Arc, Mutex, MutexGuard},
    thread,
    time::Duration,
};

pub use android::{Android, Model};
use tempfile::TempDir;

pub struct Server {
    process: Child,
    port: u16,
    home: TempDir,
}

pub struct StandIn {
    pub serial: String,
    android: Arc<Mutex<Android>>,
}

impl Server {
    /// `None`, with a note, where adb is not installed.
    pub fn start() -> Option<Self> {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let home = tempfile::tempdir().unwrap();
        let mut adb = Command::new("adb");
        adb.args(["-P", &port.to_string(), "server", "nodaemon"]).env("HOME", home.path());
        // It must find no device but the stand-ins.
        adb.envs(["ADB_EMU", "ADB_MDNS", "ADB_USB"].map(|name| (name, "0")))
            .env_remove("ADB_SERVER_SOCKET");
        let process = adb.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let process = process.inspect_err(|_| eprintln!("skipped: adb is not installed")).ok()?;
        let mut server = Self { process, port, home };
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            assert!(server.process.try_wait().unwrap().is_none(), "the adb server has ended");
            thread::sleep(Duration::from_millis(20));
        }
        Some(server)
    }

    /// With a host in its socket, adb starts no server by itself.
    pub fn use_in<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("ADB_SERVER_SOCKET", format!("tcp:127.0.0.1:{}", self.port));
        command
            .env("TMPDIR", self.home.path())
            .env_remove("ANDROID_SERIAL")
            .env_remove("REPROSE_PLAIN_ADB")
    }

    pub fn adb(&self, arguments: &[&str]) -> String {
        let output = self.use_in(Command::new("adb").args(arguments)).output().unwrap();
        String::from_utf8_lossy(&output.stdout).into()
    }

    pub fn plug(&self, model: Model) -> StandIn {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let serial = listener.local_addr().unwrap().to_string();
        let android = Arc::new(Mutex::new(Android::new(model, self.home.path())));
        let shared = android.clone();
        thread::spawn(move || {
            listener.incoming().flatten().for_each(|cable| daemon::serve(cable, &shared))
        });
        let phone = StandIn { serial, android };
        self.adb(&["connect", &phone.serial]);
        self.wait_until(&phone, if model.is_authorized { "device" } else { "unauthorized" });
        phone
    }

    pub fn wait_until(&self, phone: &StandIn, state: &str) {
        while !self.adb(&["devices"]).contains(&format!("{}\t{state}", phone.serial)) {
            thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

impl StandIn {
    pub fn android(&self) -> MutexGuard<'_, Android> {
        self.android.lock().unwrap()
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        if let Ok(mut android) = self.android.lock() {
            android.device = None;
        }
    }
}
