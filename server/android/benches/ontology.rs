//! Times the reading of APKs: `cargo bench -p reprose-android --bench ontology -- APK...`
//!
//! `--entries` prints what was read as well.

use std::{env, fs, path::Path, time::Instant};

use reprose_android::Apk;

fn main() {
    let prints_entries = env::args().any(|argument| argument == "--entries");
    println!("MB\topen+ontology s\tcode labels s\tcode map s\tentries\tlabels\tfrom code\tAPK");
    for path in env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        let (apk, opening) = timed(|| Apk::open(Path::new(&path)));
        let apk = match apk {
            Ok(apk) => apk,
            Err(error) => {
                println!("{error}");
                continue;
            }
        };
        let (ontology, reading) = timed(|| apk.ontology());
        let (from_code, following) = timed(|| apk.code_labels());
        let (map, mapping) = timed(|| apk.code_map());
        println!(
            "{:.1}\t{:.3}\t{following:.3}\t{mapping:.3}\t{}\t{}\t{}\t{path}",
            fs::metadata(&path).map_or(0.0, |file| file.len() as f64 / 1e6),
            opening + reading,
            ontology.entries.len(),
            ontology.labels().len(),
            from_code.len(),
        );
        for entry in ontology.entries.iter().chain(&from_code).filter(|_| prints_entries) {
            println!("{entry:?} used by {:?}", map.classes_using(&entry.group));
        }
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}
