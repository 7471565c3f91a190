//! Whose code the main thread runs between the JVM's start and an app's first screen. Linux only.
//!
//! `PROFILER=libasyncProfiler.so cargo bench -p reprose-device --bench start_profile -- [--api N] APK...`

#[expect(dead_code, reason = "this benchmark sends no inputs")]
mod common;

use std::{env, fs, path::Path, process::Command, thread, time::Duration};

use common::Arguments;
use reprose_device::Device;
use reprose_jvm::Jdk;
use reprose_support::Result;

const RUNS: usize = 3;
/// The APK, in the process whose JVM has the profiler.
const PROFILED: &str = "REPROSE_PROFILED_APK";

/// A frame of these counts for its caller.
const LIBRARIES: &str =
    "java jdk/ sun/ com/sun/ / com/googlecode/ org/objectweb/ com/google/gson/ com/google/common/";
const PLATFORM: &str = "org/robolectric/ org/junit/ android/ com/android/ libcore/ dalvik/";
const BUNDLED: &str = "android/support/ android/arch/";

#[derive(Clone, Copy)]
enum Owner {
    Reprose,
    Platform,
    App,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse(0, 0)?;
    if let Some(apk) = env::var_os(PROFILED) {
        let mut device = arguments.start(apk.as_ref())?;
        device.reset()?;
        print!("{}", device.process_id());
        // Dropping it would kill the JVM before it has written the profile.
        std::mem::forget(device);
        return Ok(());
    }
    println!("app\treprose %\tJVM, Robolectric and Android %\tapp %");
    for apk in &arguments.apks {
        // What is made once for a machine is made now.
        arguments.start(apk)?.reset()?;
        let mut samples = [0.0; 3];
        for _ in 0..RUNS {
            for line in profile(apk)?.lines().filter(|it| it.starts_with("[main ")) {
                let (stack, count) = line.rsplit_once(' ').unwrap();
                samples[owner(stack) as usize] += count.parse::<f32>().unwrap();
            }
        }
        let shares = samples.map(|it| format!("{:.1}", 100.0 * it / samples.iter().sum::<f32>()));
        println!("{}\t{}", apk.file_stem().unwrap_or_default().display(), shares.join("\t"));
    }
    Ok(())
}

/// Collapsed stacks, the outermost frame first.
fn profile(apk: &Path) -> Result<String> {
    let profiler = env::var("PROFILER").expect("PROFILER names async-profiler's library");
    let file = tempfile::NamedTempFile::new().unwrap();
    let options = "start,event=cpu,interval=2ms,threads,collapsed";
    let agent = format!("-agentpath:{profiler}={options},file={}", file.path().display());
    let mut itself = Command::new(env::current_exe().unwrap());
    itself.args(env::args().skip(1)).env(PROFILED, apk).env("JAVA_TOOL_OPTIONS", agent);
    // Without a PATH there is no bubblewrap, which would hide the file.
    let output = itself.env("PATH", "").env("JAVA_HOME", Jdk::locate()?.home).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let jvm = format!("/proc/{}/exe", String::from_utf8_lossy(&output.stdout));
    while Path::new(&jvm).exists() {
        thread::sleep(Duration::from_millis(50));
    }
    Ok(fs::read_to_string(&file).unwrap())
}

fn owner(stack: &str) -> Owner {
    let is_in = |frame: &str, packages: &str| packages.split(' ').any(|it| frame.starts_with(it));
    match stack.rsplit(';').find(|it| it.contains('/') && !is_in(it, LIBRARIES)) {
        Some(frame) if frame.starts_with("reprose/") => Owner::Reprose,
        Some(frame) if !is_in(frame, PLATFORM) || is_in(frame, BUNDLED) => Owner::App,
        _ => Owner::Platform,
    }
}
