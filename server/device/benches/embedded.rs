//! Sends seeded random inputs to apps on the embedded device, and prints timings and failures.
//!
//! `cargo bench -p reprose-device --bench embedded -- [--api N] [--events N] [--resets N] [--peer PROGRAM] APK...`

mod common;

use std::{
    collections::BTreeSet,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use common::{Arguments, kilobytes, random_input};
use reprose_device::{Device, Failure, Foreground};
use reprose_support::Result;

fn main() -> Result<()> {
    let arguments = Arguments::parse(500, 5)?;
    println!("app\tstart ms\tevent ms\tp90\treset ms\tpeak MB\tactivities\tpeer's start ms");
    for apk in &arguments.apks {
        if let Err(error) = measure(apk, &arguments) {
            println!("{}\t{error}", apk.display());
        }
    }
    Ok(())
}

fn measure(path: &Path, arguments: &Arguments) -> Result<()> {
    let peer = arguments.peer.as_ref().and_then(|peer| time_peer(peer, path));
    let began = Instant::now();
    let mut device = arguments.start(path)?;
    let mut seen = device.reset()?;
    let start = began.elapsed();
    let mut dice = fastrand::Rng::with_seed(1);
    let (mut events, mut resets) = (Vec::new(), Vec::new());
    let (mut failures, mut activities) = (BTreeSet::new(), BTreeSet::new());
    for _ in 0..arguments.events {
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
    for _ in 0..arguments.resets {
        timed(&mut resets, || device.reset())?;
    }
    println!(
        "{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}",
        path.file_stem().unwrap_or_default().display(),
        start.as_millis(),
        percentile(&mut events, 50),
        percentile(&mut events, 90),
        percentile(&mut resets, 50),
        kilobytes(device.process_id(), "VmHWM:") / 1024,
        activities.len(),
        peer.map_or("-".into(), |time| time.as_millis().to_string())
    );
    failures.iter().for_each(|failure| println!("    {failure}"));
    Ok(())
}

/// `None` if it ends without a first screen.
fn time_peer(program: &str, apk: &Path) -> Option<Duration> {
    let began = Instant::now();
    let mut peer =
        Command::new(program).arg(apk).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok()?;
    let mut lines = BufReader::new(peer.stdout.take()?).lines().map_while(std::io::Result::ok);
    let time = lines.any(|line| line.starts_with('{')).then(|| began.elapsed());
    let _ = (peer.kill(), peer.wait());
    time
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
