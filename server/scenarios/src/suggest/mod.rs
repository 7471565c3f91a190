//! Scenarios for the methods that none covers: find a state that holds the objects, make the call,
//! and assert what was seen.

mod calls;
mod classes;
mod glue;
mod states;
mod verify;
mod wording;
mod workbench;

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use calls::{Call, Caller};
use classes::Classes;
use glue::GlueClass;
use reprose_support::{Error, IoContext, Job, Result, write_atomically};
use serde::Serialize;
use verify::verify;
use workbench::{ChangedGlue, Draft, Workbench};

use crate::{
    MethodCoverage, Origin, Suite, WrittenStep,
    coverage::{self, measure},
    probe::{Ran, Trial, scratch},
    run::batches,
    steps::{capitalised, scenario_text},
};

/// The guard of generated calls is a security manager, which later JDKs do not have.
const LAST_GUARDING_JDK: u32 = 23;
const PATIENCE_WITH_A_CALL: Duration = Duration::from_secs(10);

#[derive(Debug, Default)]
pub struct Suggestions {
    pub uncovered: Vec<String>,
    pub suggestions: Vec<Suggestion>,
    /// The methods that stay uncovered, by the reason.
    pub unreached: BTreeMap<String, Vec<String>>,
    /// Each file with its text as it was read, if it exists, and its new text.
    edits: Vec<(PathBuf, Option<String>, String)>,
}

#[derive(Debug, Serialize)]
pub struct Suggestion {
    pub method: String,
    pub gherkin: String,
    pub steps: Vec<WrittenStep>,
    pub glue: String,
    pub glue_file: PathBuf,
    /// It was compiled, passed twice, and the method was then covered.
    pub verified: bool,
}

impl Suggestions {
    /// Adds the steps to the glue, and the scenarios to a new feature.
    pub fn write(&self) -> Result<Vec<&Path>> {
        let is_changed = |(path, old, _): &&(PathBuf, Option<String>, String)| {
            let now = fs::read(path)
                .ok()
                .map(|it| String::from_utf8_lossy(&it).trim_start_matches('\u{feff}').to_owned());
            now != *old
        };
        if let Some((path, ..)) = self.edits.iter().find(is_changed) {
            return Err(Error::BadInput(format!(
                "{} has changed meanwhile or is not UTF-8, so nothing was written. Save it as UTF-8, and run this again.",
                path.display()
            )));
        }
        for (path, _, text) in &self.edits {
            let permissions =
                fs::metadata(path.ancestors().find(|it| it.is_file()).unwrap_or(&self.edits[0].0))
                    .map(|it| it.permissions());
            write_atomically(path, text.as_bytes()).user_path("write", path)?;
            permissions.and_then(|it| fs::set_permissions(path, it)).user_path("write", path)?;
        }
        Ok(self.edits.iter().map(|(path, ..)| path.as_path()).collect())
    }
}

pub fn suggest(suite: &Suite, job: &Job) -> Result<Suggestions> {
    let (work, batches) = (scratch()?, batches(suite, &[], job)?);
    let Some(batch) =
        batches.iter().max_by_key(|it| it.scenarios.len()).filter(|it| !it.scenarios.is_empty())
    else {
        return Err(Error::BadInput(
            "the tags leave no scenario to start from. Give other --tags.".into(),
        ));
    };
    if batch.probe.jdk.version > LAST_GUARDING_JDK {
        return Err(Error::Missing(format!(
            "generated calls cannot be guarded on JDK {}. Set JAVA_HOME to a JDK 17 to {LAST_GUARDING_JDK}.",
            batch.probe.jdk.version
        )));
    }
    let (built, home) = (&batch.probe.built, batch.scenarios[0].0);
    let main_classes = built.main_classes();
    let classes = Classes::read(&main_classes);
    let (data, names) = (work.path().join("before.exec"), work.path().join("classes"));
    fs::write(&names, Vec::from_iter(classes.0.keys().cloned()).join("\n"))
        .own_path("write", &names)?;
    for other in batches
        .iter()
        .filter(|it| !std::ptr::eq(*it, batch) && it.probe.built.module == built.module)
    {
        measure(&other.probe, &other.places(), &data)?;
    }
    let mut watching = batch.probe.clone();
    watching.jvm_options.push(format!("-Dreprose.classes={}", names.display()));
    let before = measure(&watching, &batch.places(), &data)?;
    let mut uncovered = coverage::read(&batch.probe, &main_classes, &data)?.methods;
    uncovered.retain(|it| !it.covered);

    let mut files: Vec<_> =
        suite.workspace.visible_from(&home.file.path).map(|(_, it)| &*it.owner).collect();
    files.dedup_by(|a, b| std::ptr::eq(*a, *b));
    let glue = files
        .into_iter()
        .filter(|it| it.file.path.starts_with(&built.module))
        .filter_map(|it| GlueClass::of(it, built));
    let glue: Vec<GlueClass> = glue.filter(|it| !classes.0.contains_key(&it.name)).collect();
    let states =
        states::states(batch, &before, &Vec::from_iter(glue.iter().map(|it| it.name.as_str())));
    let mut guarded = batch.probe.clone();
    guarded.options.patience = PATIENCE_WITH_A_CALL;
    guarded.jvm_options.extend([
        "-Djava.security.manager=allow".into(),
        format!("-Djava.io.tmpdir={}", work.path().display()),
    ]);
    let bench = Workbench {
        probe: &guarded,
        glue: &glue,
        dialect: home.document.dialect,
        work: work.path(),
    };

    let mut reasons: HashMap<usize, String> = HashMap::new();
    let mut calls: Vec<(usize, Call)> = Vec::new();
    for (index, MethodCoverage { key: (class, name, descriptor), .. }) in
        uncovered.iter().enumerate()
    {
        let Some((class, declared)) = classes.0.get_key_value(class) else { continue };
        let Some(method) =
            declared.methods.iter().find(|it| it.name == *name && it.descriptor == *descriptor)
        else {
            continue;
        };
        match (Caller { classes: &classes, states: &states }).calls(class, method) {
            Ok(found) => calls.extend(found.into_iter().map(|call| (index, call))),
            Err(_) if glue.is_empty() => drop(reasons.insert(
                index,
                "there is no Java glue class with JUnit or TestNG to add steps to".into(),
            )),
            Err(reason) => drop(reasons.insert(index, reason.into())),
        }
    }
    let mut drafts = draft(&calls, &bench, &mut reasons)?;
    let name = |number: usize| {
        if number == 1 { "suggested.feature".into() } else { format!("suggested_{number}.feature") }
    };
    let file = (1..)
        .map(|it| home.file.path.with_file_name(name(it)))
        .find(|it| !it.exists())
        .unwrap_or_default();
    let covered = verify(&mut drafts, &file, batch, &before, &bench, &main_classes)?;
    // One whose own method stayed uncovered adds nothing that it was meant to.
    drafts.retain(|draft| covered.contains(&uncovered[calls[draft.id].0].method));

    let mut result = Suggestions {
        uncovered: uncovered.iter().map(|it| it.method.clone()).collect(),
        ..Suggestions::default()
    };
    for (index, method) in
        result.uncovered.iter().enumerate().filter(|(_, it)| !covered.contains(*it))
    {
        let reason = reasons
            .remove(&index)
            .unwrap_or("the calls that were tried did not compile, pass twice or reach it".into());
        result.unreached.entry(reason).or_default().push(method.clone());
    }
    result.suggestions = drafts
        .iter()
        .filter_map(|it| describe(it, &uncovered[calls[it.id].0].method, &bench))
        .collect();
    for ChangedGlue { path, text, .. } in bench.sources(&drafts) {
        let old = suite.workspace.file(&path).map(|it| it.text.to_string());
        result.edits.push((path, old, text));
    }
    result
        .edits
        .extend((!drafts.is_empty()).then(|| (file, None, bench.feature(drafts.iter()).text)));
    Ok(result)
}

/// Makes every call twice under the probe, and words the best one of each method.
fn draft<'a>(
    calls: &[(usize, Call<'a>)],
    bench: &Workbench<'_>,
    reasons: &mut HashMap<usize, String>,
) -> Result<Vec<Draft<'a>>> {
    bench.probe.job.progress(&format!("trying {} calls", calls.len()));
    let trial = |(id, (_, call)): (usize, &(usize, Call<'a>))| Draft {
        id,
        title: "Trial".into(),
        state: call.state,
        new_steps: vec![call.as_trial(id)],
    };
    let mut trials: Vec<Draft> = calls.iter().enumerate().map(trial).collect();
    let probe = bench.compile(&mut trials)?;
    let mut runs: Vec<HashMap<usize, Trial>> = Vec::new();
    for is_reversed in [false, true] {
        let ran =
            probe.run(&bench.places(&trials, is_reversed)?)?.into_values().filter(Ran::passed);
        let seen: HashMap<usize, Trial> =
            ran.flat_map(|it| it.trials).map(|it| (it.id, it)).collect();
        for trial in seen.values() {
            reasons.extend(
                trial.refused.as_ref().map(|what| (calls[trial.id].0, format!("it uses {what}"))),
            );
        }
        trials.retain(|it| {
            seen.get(&it.id)
                .is_some_and(|it| it.refused.is_none() && it.thrown.as_deref() != Some(""))
        });
        runs.push(seen);
    }
    trials.retain(|it| runs[0][&it.id].thrown == runs[1][&it.id].thrown);

    let (mut drafts, mut patterns) = (Vec::new(), HashSet::new());
    for same in trials.chunk_by(|a, b| calls[a.id].0 == calls[b.id].0) {
        let worth = |it: &&Draft| {
            let seen = &runs[0][&it.id];
            (
                seen.thrown.as_deref().map(|it| it == "NullPointerException"),
                seen.result == "0" && seen.changed.is_empty(),
            )
        };
        let Some(&Draft { id, state, .. }) = same.iter().min_by_key(worth) else { continue };
        // It would only record that a value which we made up is null.
        if runs[0][&id].thrown.as_deref() == Some("NullPointerException") {
            reasons.insert(
                calls[id].0,
                "the objects that were found or made lack what it needs".into(),
            );
            continue;
        }
        let call = &calls[id].1;
        let mut ways = (1..).map(|way| call.as_steps([&runs[0][&id], &runs[1][&id]], way));
        let Some(steps) =
            ways.find(|steps| steps.iter().all(|it| !patterns.contains(&it.definition.pattern)))
        else {
            continue;
        };
        patterns.extend(steps.iter().map(|it| it.definition.pattern.clone()));
        drafts.push(Draft {
            id,
            title: capitalised(&call.phrases().0),
            state,
            new_steps: steps.into(),
        });
    }
    Ok(drafts)
}

fn describe(draft: &Draft<'_>, method: &str, bench: &Workbench<'_>) -> Option<Suggestion> {
    let class = bench.glue.iter().find(|it| it.name == draft.state.glue)?;
    let code = draft
        .new_steps
        .iter()
        .map(|it| class.shortened(&class.code(&it.definition), &mut Default::default()));
    let origin =
        |index: usize| if index < draft.state.steps.len() { Origin::Reused } else { Origin::New };
    let steps = draft.steps();
    Some(Suggestion {
        method: method.into(),
        gherkin: scenario_text(bench.dialect, &draft.state.tags, &draft.title, &steps),
        steps: steps
            .into_iter()
            .enumerate()
            .map(|(index, it)| WrittenStep { text: it.text, origin: origin(index), line: None })
            .collect(),
        glue: code.collect::<Vec<_>>().join("\n\n"),
        glue_file: class.file.file.path.clone(),
        verified: true,
    })
}
