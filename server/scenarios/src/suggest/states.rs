//! The vertices of the feature graph: what a glue class can reach after some steps.

use std::collections::{BTreeMap, HashMap, HashSet};

use reprose_gherkin::StepType;

use super::classes::Classes;
use crate::{
    probe::{Place, Ran},
    run::Batch,
    steps::Step,
};

pub(super) struct State {
    pub glue: String,
    /// The shortest known way to it from the start, without the steps that only check.
    pub steps: Vec<Step>,
    /// Those of the scenario that it was seen in, since hooks go by them.
    pub tags: Vec<String>,
    /// An expression for each object, and its class.
    pub objects: Vec<(String, String)>,
}

impl State {
    pub fn find(&self, classes: &Classes, wanted: &str) -> Option<&str> {
        self.objects
            .iter()
            .find(|(_, class)| classes.is_a(class, wanted))
            .map(|(code, _)| code.as_str())
    }
}

/// The shortest first, from the start itself in each class that can take new steps.
pub(super) fn states(
    batch: &Batch<'_>,
    ran: &HashMap<Place, Ran>,
    writable: &[&str],
) -> Vec<State> {
    let start = |glue: &&str| State {
        glue: (*glue).into(),
        steps: Vec::new(),
        tags: Vec::new(),
        objects: Vec::new(),
    };
    let mut states: Vec<State> = writable.iter().map(start).collect();
    for ((_, pickle), place) in batch.scenarios.iter().zip(batch.places()) {
        let Some(ran) = ran.get(&place).filter(|it| it.passed()) else { continue };
        let mut steps = Vec::new();
        for (step, result) in pickle.steps.iter().zip(ran.steps.iter().filter(|it| !it.hook)) {
            if step.step_type == StepType::Outcome {
                break;
            }
            steps.push(Step { step_type: StepType::Context, ..Step::from(step) });
            let mut by_glue = BTreeMap::<&str, Vec<_>>::new();
            for (glue, code, class) in
                result.heap.iter().filter(|(glue, ..)| writable.contains(&&**glue))
            {
                by_glue.entry(glue).or_default().push((code.clone(), class.clone()));
            }
            states.extend(by_glue.into_iter().map(|(glue, objects)| State {
                glue: glue.into(),
                steps: steps.clone(),
                tags: pickle.tags.clone(),
                objects,
            }));
        }
    }
    states.sort_by_key(|state| state.steps.len());
    let mut seen = HashSet::new();
    states.retain(|state| seen.insert((state.glue.clone(), state.objects.clone())));
    states
}
