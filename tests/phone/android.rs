//! The state of a stand-in phone, around the embedded device that runs its app.

use std::{
    collections::BTreeMap,
    fmt::Write,
    path::{Path, PathBuf},
};

use reprose_android::Apk;
use reprose_device::{
    Crash, Device, Failure, Input, Key, Observation, Orientation, Point, Role, Setting,
    embedded::{AppFile, Embedded},
};
use reprose_support::{Cache, Job};

use super::packages::Package;

#[derive(Debug, Clone, Copy)]
pub struct Model {
    /// It decides the protocol and the commands. The app always runs on API 35.
    pub api: u32,
    pub is_emulator: bool,
    pub is_authorized: bool,
    pub has_channel: bool,
}

impl Model {
    pub const EMULATOR: Self =
        Self { api: 35, is_emulator: true, is_authorized: true, has_channel: true };
}

pub struct Android {
    pub model: Model,
    pub is_locked: bool,
    pub is_unplugged: bool,
    /// The cable is pulled at the first command that begins so.
    pub unplug_at: Option<&'static str>,
    pub commands: Vec<String>,
    /// What a person does once `getevent` runs: taps on these ids or texts, and types what is quoted.
    pub person: &'static [&'static str],
    /// Android's settings by their keys, and also `night` and `locale`.
    pub settings: BTreeMap<String, String>,
    pub files: BTreeMap<String, Vec<u8>>,
    pub packages: BTreeMap<String, Package>,
    pub(super) staged: Vec<Vec<u8>>,
    /// The temporary folder of the reprose that uses it.
    pub(super) folder: PathBuf,
    pub(super) device: Option<Embedded>,
    pub(super) app: String,
    pub(super) now: Observation,
    /// The app has been started since its data was cleared.
    pub(super) has_run: bool,
    pub(super) has_process: bool,
    pub(super) is_automated: bool,
    pub(super) shows_keyboard: bool,
    /// The last tap, unless the screen has been read since.
    pub(super) last_tap: Option<Point>,
    pub(super) log: String,
}

impl Android {
    pub(super) fn new(model: Model, folder: &Path) -> Self {
        let settings = [
            ("window_animation_scale", "0.5"),
            ("accelerometer_rotation", "1"),
            ("airplane_mode_on", "0"),
            ("night", "auto"),
        ];
        Self {
            model,
            is_locked: false,
            is_unplugged: false,
            unplug_at: None,
            commands: Vec::new(),
            person: &[],
            settings: settings.map(|(key, value)| (key.into(), value.into())).into(),
            files: BTreeMap::new(),
            packages: BTreeMap::new(),
            staged: Vec::new(),
            folder: folder.into(),
            device: None,
            app: String::new(),
            now: Observation::default(),
            has_run: false,
            has_process: false,
            is_automated: false,
            shows_keyboard: false,
            last_tap: None,
            log: String::new(),
        }
    }

    pub(super) fn device(&mut self, package: &str) -> &mut Embedded {
        self.app = package.into();
        self.device.get_or_insert_with(|| {
            let Apk { path, sha256, manifest, .. } =
                Apk::open(&self.packages[package].folder).unwrap();
            let (min_sdk, target_sdk) = (manifest.min_sdk, manifest.target_sdk);
            let app = AppFile { apk: path, sha256, package: manifest.package, min_sdk, target_sdk };
            Embedded::start(&app, 35, &Cache::locate().unwrap(), &Job::silent()).unwrap()
        })
    }

    pub(super) fn launch(&mut self, package: &str) {
        self.has_process = true;
        if std::mem::replace(&mut self.has_run, true) {
            return self.perform(&Input::Launch);
        }
        let now = self.device(package).reset().unwrap();
        self.observe(now);
        // The system's settings outlive an app's data.
        let on = |key: &&str| {
            self.settings.get(*key).is_some_and(|it| !["0", "no", "auto"].contains(&it.as_str()))
        };
        let changed: Vec<_> = ["user_rotation", "airplane_mode_on", "night", "locale"]
            .into_iter()
            .filter(on)
            .collect();
        changed.into_iter().for_each(|key| self.apply(key));
        let cause =
            reprose_device::Thrown { exception: "java.lang.Error".into(), ..Default::default() };
        self.log_crash(&format!("{package}.lookalike"), &Crash { cause, wrappers: Vec::new() });
    }

    pub(super) fn stop(&mut self) {
        (self.now, self.has_process, self.shows_keyboard) = (Observation::default(), false, false);
    }

    /// Lets the app know of a setting.
    pub(super) fn apply(&mut self, key: &str) {
        let value = self.settings.get(key).cloned().unwrap_or_default();
        let setting = match key {
            "user_rotation" if self.settings["accelerometer_rotation"] == "0" => {
                let to = if value == "1" { Orientation::Landscape } else { Orientation::Portrait };
                return self.perform(&Input::Rotate { to });
            }
            "airplane_mode_on" => Setting::AirplaneMode(value == "1"),
            "night" => Setting::DarkMode(value == "yes"),
            "locale" => Setting::Language(value),
            _ => return,
        };
        self.perform(&Input::Set { setting });
    }

    /// A finger or a key, which the keyboard sees first.
    pub(super) fn touch(&mut self, input: &Input) {
        if self.is_hung() {
            return self.log(
                "ActivityManager",
                500,
                &format!("ANR in {0} ({0}/.Main)\nReason: Input dispatching timed out", self.app),
            );
        }
        if *input == (Input::Key { key: Key::Back }) && std::mem::take(&mut self.shows_keyboard) {
            return;
        }
        let mut fields = self.now.screen.widgets.iter().filter(|it| it.role == Role::Field);
        let is_on_field =
            matches!(input, Input::Tap { at } if fields.any(|it| it.touch == Some(*at)));
        self.perform(input);
        self.shows_keyboard =
            is_on_field || self.shows_keyboard && matches!(input, Input::Type { .. });
    }

    pub(super) fn edit(&mut self, change: impl FnOnce(&mut String)) {
        let field = self.now.screen.widgets.iter().find(|it| it.focused && it.role == Role::Field);
        if let Some((Some(at), mut text)) =
            field.map(|it| (it.touch, it.text.clone().unwrap_or_default()))
        {
            change(&mut text);
            self.touch(&Input::Type { at, text });
        }
    }

    pub(super) fn perform(&mut self, input: &Input) {
        if let Some(device) =
            self.device.as_mut().filter(|_| self.has_process && self.now.failure.is_none())
        {
            let now = device.perform(input).unwrap();
            self.observe(now);
        }
    }

    pub(super) fn is_hung(&self) -> bool {
        matches!(self.now.failure, Some(Failure::Hang { .. }))
    }

    fn observe(&mut self, now: Observation) {
        match now.failure.clone() {
            Some(Failure::Crash(crash)) => {
                self.log_crash(&self.app.clone(), &crash);
                self.stop();
            }
            Some(Failure::Device { reason }) => panic!("{reason}"),
            // The last screen stays.
            Some(hang) => self.now.failure = Some(hang),
            None => self.now = now,
        }
    }

    pub(super) fn log_crash(&mut self, process: &str, crash: &Crash) {
        let id = 2000 + self.log.len() % 9000;
        self.log(
            "AndroidRuntime",
            id,
            &format!("FATAL EXCEPTION: main\nProcess: {process}, PID: {id}\n{}", stack(crash)),
        );
    }

    fn log(&mut self, tag: &str, id: usize, text: &str) {
        for line in text.lines() {
            let _ = writeln!(self.log, "01-02 03:04:05.678 {id:5} {id:5} E {tag}: {line}");
        }
    }
}

/// As `printStackTrace` prints it.
pub(super) fn stack(crash: &Crash) -> String {
    let print = |thrown: &reprose_device::Thrown| {
        let message = thrown.message.as_ref().map_or(String::new(), |it| format!(": {it}"));
        let line = |index: usize| thrown.lines.get(index).copied().unwrap_or(1);
        let frames = thrown
            .frames
            .iter()
            .enumerate()
            .map(|(index, it)| format!("\tat {it}(SourceFile:{})\n", line(index)));
        format!("{}{message}\n{}", thrown.exception, frames.collect::<String>())
    };
    crash
        .wrappers
        .iter()
        .rev()
        .chain([&crash.cause])
        .map(print)
        .collect::<Vec<_>>()
        .join("Caused by: ")
}
