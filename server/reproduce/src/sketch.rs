//! What is known of an app without building it: enough to read a report about it.

use std::path::Path;

use reprose_android::{Mapping, Ontology, Position, Project};
use reprose_report::Report;
use reprose_support::Result;

use crate::{App, Settings, app::Place, retrace};

#[derive(Default)]
pub struct Sketch {
    labels: Vec<String>,
    sources: Ontology,
    mapping: Option<Mapping>,
}

impl Sketch {
    /// Empty if the settings name no app, and `here` is in no Android project.
    pub fn find(settings: &Settings, here: &Path) -> Result<Self> {
        let (apk, sources) = match Place::find(settings, here) {
            Ok(Place::Apk(apk)) => (Some(App::open(&apk)?), Ontology::default()),
            Ok(Place::Project(project)) => {
                let built = Project::apks(&project).first().and_then(|apk| App::open(apk).ok());
                (built, project.ontology())
            }
            Err(error) if settings.app.is_some() => return Err(error),
            Err(_) => Default::default(),
        };
        let labels = [apk.map(|app| app.labels()).unwrap_or_default(), sources.labels()].concat();
        Ok(Self {
            labels,
            sources,
            mapping: settings.mapping.as_deref().map(Mapping::open).transpose()?,
        })
    }

    pub fn read(&self, text: &str) -> Report {
        let mut report = reprose_report::parse(text, &self.labels);
        self.mapping.iter().for_each(|mapping| retrace::report(&mut report, text, mapping));
        report
    }

    /// Where the project's sources have this label.
    pub fn position_of(&self, label: &str) -> Option<&Position> {
        self.sources.position_of(label)
    }
}
