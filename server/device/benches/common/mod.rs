use std::{
    env, fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use reprose_android::Apk;
use reprose_device::{
    Foreground, Input, Key, Orientation, Point, Role, Screen,
    embedded::{AppFile, Embedded},
};
use reprose_support::{Cache, Error, Job, Result, sha256_hex};

pub struct Arguments {
    /// 0 stands for the level that suits each app.
    api: u32,
    pub events: u32,
    pub resets: u32,
    /// A program that starts the APK that it is given, and then prints a line of JSON.
    pub peer: Option<String>,
    pub apks: Vec<PathBuf>,
}

impl Arguments {
    pub fn parse(events: u32, resets: u32) -> Result<Self> {
        let mut parsed = Self { api: 0, events, resets, peer: None, apks: Vec::new() };
        let mut args = env::args().skip(1).filter(|arg| arg != "--bench");
        while let Some(arg) = args.next() {
            let value = match arg.as_str() {
                "--api" => &mut parsed.api,
                "--events" => &mut parsed.events,
                "--resets" => &mut parsed.resets,
                "--peer" => {
                    parsed.peer = args.next();
                    continue;
                }
                _ => {
                    parsed.apks.push(arg.into());
                    continue;
                }
            };
            let number = args.next().and_then(|number| number.parse().ok());
            *value = number.ok_or(Error::BadInput(format!("{arg} takes a number")))?;
        }
        Ok(parsed)
    }

    /// Starts the app as one that was never seen.
    pub fn start(&self, path: &Path) -> Result<Embedded> {
        let manifest = Apk::open(path)?.manifest;
        let sha256 = sha256_hex(format!("{:?}", SystemTime::now()).as_bytes());
        let suiting = if manifest.target_sdk > 28 || manifest.min_sdk > 26 { 35 } else { 26 };
        let app = AppFile {
            apk: path.into(),
            sha256,
            package: manifest.package,
            min_sdk: manifest.min_sdk,
            target_sdk: manifest.target_sdk,
        };
        let api = if self.api == 0 { suiting } else { self.api };
        Embedded::start(&app, api, &Cache::locate()?, &Job::new(|message| eprintln!("{message}")))
    }
}

pub fn random_input(screen: &Screen, dice: &mut fastrand::Rng) -> Input {
    if screen.foreground == Foreground::Home {
        return Input::Launch;
    }
    let to = if dice.bool() { Orientation::Landscape } else { Orientation::Portrait };
    let mut inputs = vec![Input::Key { key: Key::Back }, Input::Rotate { to }];
    inputs.extend(screen.has_menu.then_some(Input::Key { key: Key::Menu }));
    inputs.extend((dice.u8(..4) == 0).then(|| if dice.bool() { Input::Home } else { Input::Kill }));
    inputs.extend((dice.u8(..8) == 0).then_some(Input::Key { key: Key::Notifications }));
    for (widget, at) in screen.widgets.iter().filter_map(|widget| Some((widget, widget.touch?))) {
        if widget.role == Role::Field {
            inputs.push(Input::Type { at, text: ["abc", "12", ""][dice.usize(..3)].into() });
        } else if widget.clickable {
            inputs.extend([Input::Tap { at }, Input::Tap { at }]);
        }
        inputs.extend(widget.long_clickable.then_some(Input::LongPress { at }));
        let (above, beside) = (Point { y: at.y / 4, ..at }, Point { x: at.x / 4, ..at });
        inputs.extend(widget.scrolls_down.then_some(Input::Scroll { from: at, to: above }));
        inputs.extend(widget.scrolls_right.then_some(Input::Swipe { from: at, to: beside }));
    }
    inputs.swap_remove(dice.usize(..inputs.len()))
}

/// A line of the status of the process and its descendants. Only Linux says; elsewhere it is 0.
pub fn kilobytes(process: u32, name: &str) -> u64 {
    let read =
        |file: &str| fs::read_to_string(format!("/proc/{process}/{file}")).unwrap_or_default();
    let (status, children) = (read("status"), read(&format!("task/{process}/children")));
    let own = status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next());
    let below = children.split_whitespace().flat_map(str::parse).map(|it| kilobytes(it, name));
    own.and_then(|kilobytes| kilobytes.parse().ok()).unwrap_or(0) + below.sum::<u64>()
}
