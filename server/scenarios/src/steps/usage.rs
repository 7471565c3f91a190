//! The graph that the features give before any run: which steps come after which, and with what values.

use std::collections::{BTreeSet, HashMap};

use reprose_gherkin::{PickleStep, StepType};
use reprose_ide::{FeatureFile, Workspace};

use crate::steps::Step;

pub(super) struct Usage {
    /// Each scenario whose steps are all defined, with its background.
    pub paths: Vec<Vec<Step>>,
    /// By definition: where it is used, as a path and a step in it.
    uses: HashMap<usize, Vec<(usize, usize)>>,
}

impl Usage {
    pub fn new<'a>(workspace: &Workspace, features: impl Iterator<Item = &'a FeatureFile>) -> Self {
        let mut usage = Self { paths: Vec::new(), uses: HashMap::new() };
        for feature in features {
            let bound = workspace
                .uses(feature)
                .filter_map(|it| Some((it.text().into_owned(), *it.definitions.first()?)));
            let definitions: HashMap<String, usize> = bound.collect();
            let step = |step: &PickleStep| {
                Some(Step { definition: Some(*definitions.get(&step.text)?), ..Step::from(step) })
            };
            let paths = feature
                .document
                .pickles()
                .into_iter()
                .filter_map(|it| it.steps.iter().map(step).collect());
            usage.paths.extend(paths);
        }
        for (path, steps) in usage.paths.iter().enumerate() {
            for (index, definition) in
                steps.iter().enumerate().filter_map(|(index, it)| Some((index, it.definition?)))
            {
                usage.uses.entry(definition).or_default().push((path, index));
            }
        }
        usage
    }

    pub fn examples(&self, definition: usize) -> impl Iterator<Item = &Step> {
        self.places(definition).map(|(path, index)| &path[index])
    }

    fn places(&self, definition: usize) -> impl Iterator<Item = (&[Step], usize)> {
        self.uses
            .get(&definition)
            .into_iter()
            .flatten()
            .map(|&(path, index)| (&self.paths[path][..], index))
    }

    /// The share of the uses of `later` that have `earlier` before them.
    pub fn precedes(&self, earlier: usize, later: usize) -> f32 {
        let with = self
            .places(later)
            .filter(|(path, index)| path[..*index].iter().any(|it| it.definition == Some(earlier)));
        with.count() as f32 / self.places(later).count().max(1) as f32
    }

    pub fn usual_type(&self, definition: usize) -> Option<StepType> {
        let count = |wanted: &StepType| {
            self.examples(definition).filter(|it| it.step_type == *wanted).count()
        };
        [StepType::Outcome, StepType::Action, StepType::Context]
            .into_iter()
            .filter(|it| count(it) > 0)
            .max_by_key(count)
    }

    /// The paths that have most of these definitions, the shorter first.
    pub fn nearest_paths(&self, definitions: &[usize]) -> Vec<&[Step]> {
        let holding: BTreeSet<usize> = definitions
            .iter()
            .filter_map(|it| self.uses.get(it))
            .flatten()
            .map(|it| it.0)
            .collect();
        let mut paths: Vec<&[Step]> =
            holding.into_iter().map(|index| &self.paths[index][..]).collect();
        let missing = |path: &[Step]| {
            definitions
                .iter()
                .filter(|wanted| path.iter().all(|it| it.definition != Some(**wanted)))
                .count()
        };
        paths.sort_by_cached_key(|path| (missing(path), path.len()));
        paths
    }
}
