use std::{
    fs::{self, File},
    path::Path,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

pub struct Measured {
    pub json: Value,
    pub seconds: f64,
    /// The peak of the summed resident memory of the process and all below it.
    pub megabytes: u64,
}

pub fn measure(mut command: Command, log: &Path) -> Measured {
    let result = log.with_extension("json");
    command.stdout(File::create(&result).expect("a result file"));
    command.stderr(File::create(log).expect("a log file"));
    let start = Instant::now();
    let mut child = command.spawn().expect("reprose");
    let root = Pid::from_u32(child.id());
    let (mut system, mut peak) = (System::new(), 0);
    while child.try_wait().expect("reprose's status").is_none() {
        let memory = ProcessRefreshKind::nothing().with_memory().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, memory);
        let is_ours = |pid: Pid| {
            std::iter::successors(Some(pid), |pid| system.process(*pid)?.parent())
                .any(|it| it == root)
        };
        let ours = system.processes().values().filter(|process| is_ours(process.pid()));
        peak = peak.max(ours.map(sysinfo::Process::memory).sum());
        thread::sleep(Duration::from_millis(200));
    }
    Measured {
        seconds: start.elapsed().as_secs_f64(),
        json: serde_json::from_slice(&fs::read(result).expect("the result")).unwrap_or_default(),
        megabytes: peak / 1_000_000,
    }
}
