//! Times `reprose lsp` beside `@cucumber/language-server` on real projects, and on enlarged copies.
//!
//! cargo bench --bench cucumber -- [--peer PROGRAM] [--runs N] [--peer-runs N] [--scale] PROJECT...

#[path = "../../common/editor.rs"]
mod editor;
mod enlarge;
mod session;

use std::{
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant},
};

use clap::Parser;
use session::{Figures, Probe};

const OUR_QUIET: Duration = Duration::from_millis(500);
/// It indexes again three seconds after a document is opened.
const PEER_QUIET: Duration = Duration::from_secs(4);

#[derive(Parser)]
struct Arguments {
    projects: Vec<PathBuf>,
    /// The other server's `cucumber-language-server`
    #[arg(long)]
    peer: Option<PathBuf>,
    #[arg(long, default_value_t = 3)]
    runs: usize,
    #[arg(long, default_value_t = 3)]
    peer_runs: usize,
    /// Also measure the first project at ten times its size, and among 20,000 other sources
    #[arg(long)]
    scale: bool,
    /// Cargo passes it
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let Arguments { projects, peer, runs, peer_runs, scale, .. } = Arguments::parse();
    println!(
        "| Project | Server | First definition, ms | Glue edit, ms | Completion, ms | Memory, MB |\n| --- | --- | --- | --- | --- | --- |"
    );
    for project in &projects {
        let project = std::fs::canonicalize(project).expect("the project's folder");
        // The session edits the glue.
        let copy = tempfile::Builder::new().prefix("copy").tempdir().unwrap();
        assert!(
            Command::new("cp")
                .arg("-R")
                .arg(project.join("."))
                .arg(copy.path())
                .status()
                .unwrap()
                .success()
        );
        let (name, probe) =
            (project.file_name().unwrap().to_string_lossy(), Probe::choose(copy.path()));
        let ours = measure(runs, &probe, &mut editor::reprose_lsp(), OUR_QUIET);
        print_row(&name, "reprose", ours);
        if let Some(peer) = &peer {
            let theirs = measure(peer_runs, &probe, Command::new(peer).arg("--stdio"), PEER_QUIET);
            print_row(&name, "peer", theirs);
            print_row(&name, "ratio", std::array::from_fn(|index| theirs[index] / ours[index]));
        }
    }
    for (copies, others) in [(1, 0), (10, 0), (1, 2_000), (1, 20_000)].into_iter().filter(|_| scale)
    {
        let folder =
            enlarge::enlarged(&std::fs::canonicalize(&projects[0]).unwrap(), copies, others);
        let figures =
            measure(runs, &Probe::choose(folder.path()), &mut editor::reprose_lsp(), OUR_QUIET);
        print_row(
            &format!("{copies}x, {others} other sources; {}", check(folder.path())),
            "reprose",
            figures,
        );
    }
}

/// The median of each figure.
fn measure(runs: usize, probe: &Probe, server: &mut Command, quiet: Duration) -> Figures {
    let all: Vec<Figures> = (0..runs).map(|_| probe.run(server, quiet)).collect();
    std::array::from_fn(|index| session::median(all.iter().map(|it| it[index]).collect()))
}

fn check(folder: &Path) -> String {
    let start = Instant::now();
    let output = Command::new(env!("CARGO_BIN_EXE_reprose"))
        .args(["check", "--json"])
        .arg(folder)
        .output()
        .unwrap();
    let (time, report) = (
        start.elapsed().as_millis(),
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap(),
    );
    format!(
        "`check` of {} steps and {} definitions: {time} ms",
        report["steps"], report["definitions"]
    )
}

fn print_row(project: &str, server: &str, figures: Figures) {
    println!("| {project} | {server} | {} |", figures.map(|it| format!("{it:.1}")).join(" | "));
}
