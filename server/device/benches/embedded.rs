//! Sends seeded random inputs to apps on the embedded device, and prints timings and failures.
//!
//! `cargo bench -p reprose-device -- [--api N] [--events N] [--resets N] APK...`

use std::{
    collections::{BTreeMap, BTreeSet},
    env, fs,
    path::Path,
    time::{Duration, Instant},
};

use reprose_android::Apk;
use reprose_device::{
    Device, Failure, Foreground, Input, Key, Orientation, Point, Role, Screen,
    embedded::{self, AppFile, Embedded},
};
use reprose_support::{Cache, Error, Job, Result};

fn main() -> Result<()> {
    let mut options = BTreeMap::from([("--api", 26), ("--events", 200), ("--resets", 10)]);
    let mut args = env::args().skip(1).filter(|arg| arg != "--bench");
    let mut apks = Vec::new();
    while let Some(arg) = args.next() {
        match options.get_mut(arg.as_str()) {
            Some(value) => {
                let number = args.next().and_then(|number| number.parse().ok());
                *value = number.ok_or(Error::BadInput(format!("{arg} takes a number")))?;
            }
            None => apks.push(arg),
        }
    }
    let (cache, job) = (Cache::locate()?, Job::new(|message| eprintln!("{message}")));
    if apks.is_empty() {
        return embedded::fetch(&cache, &job);
    }
    println!("app\tstart ms\tevent ms\tp90\treset ms\tpeak MB\tactivities");
    for apk in apks {
        if let Err(error) = measure(Path::new(&apk), &options, &cache, &job) {
            println!("{apk}\t{error}");
        }
    }
    Ok(())
}

fn measure(path: &Path, options: &BTreeMap<&str, u32>, cache: &Cache, job: &Job) -> Result<()> {
    let Apk { sha256, manifest, .. } = Apk::open(path)?;
    let app = AppFile {
        apk: path.into(),
        sha256,
        package: manifest.package,
        min_sdk: manifest.min_sdk,
        target_sdk: manifest.target_sdk,
    };
    let began = Instant::now();
    let mut device = Embedded::start(&app, options["--api"], cache, job)?;
    let mut seen = device.reset()?;
    let start = began.elapsed();
    let mut dice = fastrand::Rng::with_seed(1);
    let (mut events, mut resets) = (Vec::new(), Vec::new());
    let (mut failures, mut activities) = (BTreeSet::new(), BTreeSet::new());
    for _ in 0..options["--events"] {
        if let Some(failure) = &seen.failure {
            failures.insert(describe(failure));
            seen = device.reset()?;
            if seen.failure.is_some() {
                break;
            }
        }
        if let Foreground::Activity(name) = &seen.screen.foreground {
            activities.insert(name.clone());
        }
        let input = random_input(&seen.screen, &mut dice);
        seen = timed(&mut events, || device.perform(&input))?;
    }
    failures.extend(seen.failure.as_ref().map(describe));
    for _ in 0..options["--resets"] {
        timed(&mut resets, || device.reset())?;
    }
    println!(
        "{}\t{}\t{}\t{}\t{}\t{}\t{}",
        path.file_stem().unwrap_or_default().display(),
        start.as_millis(),
        percentile(&mut events, 50),
        percentile(&mut events, 90),
        percentile(&mut resets, 50),
        peak_kilobytes(device.process_id()) / 1024,
        activities.len()
    );
    failures.iter().for_each(|failure| println!("    {failure}"));
    Ok(())
}

fn random_input(screen: &Screen, dice: &mut fastrand::Rng) -> Input {
    if screen.foreground == Foreground::Home {
        return Input::Launch;
    }
    let to = if dice.bool() { Orientation::Landscape } else { Orientation::Portrait };
    let mut inputs = vec![Input::Key { key: Key::Back }, Input::Rotate { to }];
    inputs.extend(screen.has_menu.then_some(Input::Key { key: Key::Menu }));
    inputs.extend((dice.u8(..4) == 0).then(|| if dice.bool() { Input::Home } else { Input::Kill }));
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

fn describe(failure: &Failure) -> String {
    let top = |frames: &[String]| frames[..frames.len().min(4)].join(" < ");
    match failure {
        Failure::Crash(crash) => {
            let message = crash.cause.message.as_deref().unwrap_or_default();
            format!(
                "crash: {}: {message:.160} at {}",
                crash.cause.exception,
                top(&crash.cause.frames)
            )
        }
        Failure::Hang { frames } => format!("hang: {}", top(frames)),
        Failure::Device { reason } => format!("DEVICE: {reason}"),
    }
}

fn timed<T>(times: &mut Vec<Duration>, work: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = work();
    times.push(began.elapsed());
    result
}

fn percentile(times: &mut [Duration], percent: usize) -> u128 {
    times.sort();
    times.get(times.len() * percent / 100).map_or(0, Duration::as_millis)
}

/// The resident peak of the process and its descendants. Only Linux says; elsewhere it is 0.
fn peak_kilobytes(process: u32) -> u64 {
    let read =
        |file: &str| fs::read_to_string(format!("/proc/{process}/{file}")).unwrap_or_default();
    let (status, children) = (read("status"), read(&format!("task/{process}/children")));
    let own =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    let below = children.split_whitespace().flat_map(str::parse).map(peak_kilobytes);
    own.and_then(|kilobytes| kilobytes.parse().ok()).unwrap_or(0) + below.sum::<u64>()
}
