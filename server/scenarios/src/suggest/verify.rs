//! Runs the drafts as they would run once they are written.

use std::{
    collections::{HashMap, HashSet},
    path::{Component, Path, PathBuf},
};

use reprose_support::{IoContext, Result, write_atomically};

use super::workbench::{Draft, Workbench};
use crate::{
    coverage::{self, measure},
    probe::{Place, Ran},
    run::Batch,
};

/// Finding a draft that breaks another scenario takes several runs of the whole suite.
const MOST_CULPRITS: usize = 8;

/// Keeps the drafts that pass alone in reverse, and then as `file` among the project's own
/// scenarios, which must pass as before. Gives the methods that are then covered.
pub(super) fn verify(
    drafts: &mut Vec<Draft<'_>>,
    file: &Path,
    batch: &Batch<'_>,
    before: &HashMap<Place, Ran>,
    bench: &Workbench<'_>,
    classes: &[&Path],
) -> Result<HashSet<String>> {
    bench.probe.job.progress(&format!("checking {} scenarios", drafts.len()));
    let mut probe = bench.compile(drafts)?;
    let places = bench.places(drafts, true)?;
    keep_passed(drafts, &places, &probe.run(&places)?);

    // Cucumber goes by the features' paths, and static state makes the order matter.
    let copy = |path: &Path| -> PathBuf {
        let names = path.components().filter(|it| matches!(it, Component::Normal(_)));
        bench.work.join("features").join(PathBuf::from_iter(names))
    };
    let write = |path: &Path, text: &str| {
        write_atomically(&copy(path), text.as_bytes()).own_path("write to", bench.work)
    };
    for same in batch.scenarios.chunk_by(|a, b| std::ptr::eq(a.0, b.0)) {
        write(&same[0].0.file.path, &same[0].0.file.text)?;
    }
    let own: Vec<Place> =
        batch.places().into_iter().map(|(path, line)| (copy(&path), line)).collect();
    let passing: Vec<Place> = before
        .iter()
        .filter(|(_, ran)| ran.passed())
        .map(|((path, line), _)| (copy(path), *line))
        .collect();
    probe.options.patience = batch.probe.options.patience;
    let data = bench.work.join("after.exec");
    let run = |drafts: &[Draft<'_>]| -> Result<(Vec<Place>, HashMap<Place, Ran>, bool)> {
        let feature = bench.feature(drafts.iter());
        write(file, &feature.text)?;
        let places: Vec<Place> = feature.lines.iter().map(|line| (copy(file), *line)).collect();
        let mut all = [places.clone(), own.clone()].concat();
        all.sort();
        // The first run has none to remove.
        let _ = std::fs::remove_file(&data);
        let ran = measure(&probe, &all, &data)?;
        let is_whole = passing.iter().all(|place| ran.get(place).is_some_and(Ran::passed));
        Ok((places, ran, is_whole))
    };

    let mut culprits = 0;
    while !drafts.is_empty() {
        let (count, (places, ran, is_whole)) = (drafts.len(), run(drafts)?);
        keep_passed(drafts, &places, &ran);
        if drafts.len() < count {
            continue;
        } else if is_whole {
            let methods = coverage::read(&probe, classes, &data)?.methods.into_iter();
            return Ok(methods.filter(|it| it.covered).map(|it| it.method).collect());
        }
        let (mut harmless, mut harmful) = (0, count);
        while harmless + 1 < harmful {
            let middle = harmless.midpoint(harmful);
            *(if run(&drafts[..middle])?.2 { &mut harmless } else { &mut harmful }) = middle;
        }
        culprits += 1;
        drafts.drain(harmless..if culprits < MOST_CULPRITS { harmful } else { count });
    }
    Ok(HashSet::new())
}

fn keep_passed(drafts: &mut Vec<Draft<'_>>, places: &[Place], ran: &HashMap<Place, Ran>) {
    let mut passed = places.iter().map(|place| ran.get(place).is_some_and(Ran::passed));
    drafts.retain(|_| passed.next() == Some(true));
}
