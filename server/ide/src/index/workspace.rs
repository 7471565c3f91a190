use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock, atomic::AtomicUsize},
};

use rayon::prelude::*;
use reprose_java::Kind;

use super::{Definition, FeatureFile, GlueFile, StepUse, registry::Registry};
use crate::{Config, File, advice::Adviser};

/// The index at one moment. Steps are matched when first asked for, and later snapshots keep that.
pub struct Workspace {
    features: BTreeMap<Arc<Path>, Arc<FeatureFile>>,
    pub(crate) registry: Arc<Registry>,
    pub(crate) adviser: Arc<Adviser>,
    /// How many steps of this snapshot have been given advice, and how many by the models.
    pub(crate) advised: AtomicUsize,
    pub(crate) model_questions: AtomicUsize,
    unreadable: BTreeMap<PathBuf, String>,
    usage: OnceLock<Vec<Usage>>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub steps: usize,
    pub was_cut_off: bool,
}

impl Workspace {
    pub(super) fn new(
        features: BTreeMap<Arc<Path>, Arc<FeatureFile>>,
        registry: Arc<Registry>,
        unreadable: BTreeMap<PathBuf, String>,
        adviser: Arc<Adviser>,
    ) -> Self {
        Self {
            features,
            registry,
            adviser,
            advised: AtomicUsize::new(0),
            model_questions: AtomicUsize::new(0),
            unreadable,
            usage: OnceLock::new(),
        }
    }

    pub fn config(&self) -> &Config {
        &self.registry.project.config
    }

    pub fn features(&self) -> impl Iterator<Item = &FeatureFile> {
        self.features.values().map(Arc::as_ref)
    }

    pub fn feature(&self, path: &Path) -> Option<&FeatureFile> {
        self.features.get(path).map(Arc::as_ref)
    }

    pub fn glue_file(&self, path: &Path) -> Option<&GlueFile> {
        self.registry.by_path.get(path).map(|(file, _)| &**file)
    }

    /// A feature, or a source with glue.
    pub fn file(&self, path: &Path) -> Option<&Arc<File>> {
        self.feature(path).map(|it| &it.file).or_else(|| self.glue_file(path).map(|it| &it.file))
    }

    /// Every file that can have a diagnostic, in order.
    pub fn paths(&self) -> Vec<&Path> {
        let glue = self.registry.by_path.keys().map(PathBuf::as_path);
        let mut paths: Vec<&Path> = self
            .features
            .keys()
            .map(|it| &**it)
            .chain(glue)
            .chain(self.faults().map(|(path, _)| path))
            .collect();
        paths.sort_unstable();
        paths.dedup();
        paths
    }

    /// Steps, hooks and types.
    pub fn definitions(&self) -> &[Definition] {
        &self.registry.definitions
    }

    /// Those of a source file, with their indexes.
    pub fn definitions_in(
        &self,
        path: &Path,
    ) -> impl Iterator<Item = (usize, &Definition)> + use<'_> {
        let indexes = self.registry.by_path.get(path).map(|(_, range)| range.clone());
        indexes.unwrap_or_default().map(|index| (index, &self.definitions()[index]))
    }

    /// Those that a feature is run with.
    pub fn visible_from(
        &self,
        feature: &Path,
    ) -> impl Iterator<Item = (usize, &Definition)> + use<'_> {
        let scopes = self.registry.feature_scopes.get(feature).map_or(&[][..], Vec::as_slice);
        let is_seen: Vec<bool> = self
            .registry
            .seen_by
            .iter()
            .map(|all| all.iter().any(|it| scopes.contains(it)))
            .collect();
        self.definitions().iter().enumerate().filter(move |(_, it)| is_seen[it.file])
    }

    /// The folder of the module that runs a feature, and its glue's packages unless it takes all.
    pub fn run_by(&self, feature: &Path) -> (Option<&Path>, Option<&[String]>) {
        let first = self.registry.feature_scopes.get(feature).and_then(|scopes| scopes.first());
        let scope = first.map(|index| &self.registry.scopes[*index]);
        let module = scope
            .and_then(|it| it.module)
            .map(|it| &*self.registry.project.build.modules[it].folder);
        (module, scope.and_then(|it| it.packages.as_deref()))
    }

    pub fn uses<'a>(
        &self,
        feature: &'a FeatureFile,
    ) -> impl Iterator<Item = StepUse<'a>> + use<'a> {
        feature.uses(&self.registry)
    }

    /// Every use of a step definition.
    pub fn uses_of(&self, definition: usize) -> impl Iterator<Item = (&FeatureFile, StepUse<'_>)> {
        self.usage();
        let using = self
            .features()
            .filter(move |it| it.bindings(&self.registry).counts.contains_key(&definition));
        let uses = using.flat_map(|feature| self.uses(feature).map(move |it| (feature, it)));
        uses.filter(move |(_, it)| it.definitions.contains(&definition))
    }

    /// How many step lines use a definition.
    pub fn use_count(&self, definition: usize) -> usize {
        self.usage()[definition].steps
    }

    /// The features whose steps have not been matched since they, or the glue, last changed.
    pub fn unmatched_features(&self) -> usize {
        self.features().filter(|feature| !feature.is_bound()).count()
    }

    /// How many step definitions the paths hold, or their features are run with.
    pub fn step_definition_count(&self, is_wanted: &dyn Fn(&Path) -> bool) -> usize {
        let features = self.registry.feature_scopes.iter().filter(|(path, _)| is_wanted(path));
        let scopes: rustc_hash::FxHashSet<_> = features.flat_map(|(_, scopes)| scopes).collect();
        let is_seen = |it: &Definition| {
            self.registry.seen_by[it.file].iter().any(|scope| scopes.contains(scope))
        };
        let steps = self.definitions().iter().filter(|it| it.item().kind == Kind::Step);
        steps.filter(|it| is_seen(it) || is_wanted(&it.owner.file.path)).count()
    }

    /// Whether both have the same glue, so that only changed features can have other diagnostics.
    pub fn has_glue_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.registry, &other.registry)
    }

    pub(crate) fn usage(&self) -> &[Usage] {
        if self.usage.get().is_none() && self.unmatched_features() > 1 {
            self.features.par_iter().for_each(|(_, feature)| _ = feature.bindings(&self.registry));
        }
        self.usage.get_or_init(|| {
            let mut usage = vec![Usage::default(); self.definitions().len()];
            for bindings in self.features().map(|feature| feature.bindings(&self.registry)) {
                bindings
                    .counts
                    .iter()
                    .for_each(|(definition, count)| usage[*definition].steps += count);
                bindings.cut_offs().for_each(|definition| usage[definition].was_cut_off = true);
            }
            usage
        })
    }

    /// Files that could not be read, and why.
    pub(crate) fn faults(&self) -> impl Iterator<Item = (&Path, &str)> {
        let others = self.registry.project.build.faults.iter().map(|(path, cause)| (path, cause));
        self.unreadable.iter().chain(others).map(|(path, cause)| (path.as_path(), cause.as_str()))
    }
}
