//! Reads the labels, and finds each one's clause and app.

use std::{collections::BTreeMap, error::Error, fs, ops::Range, path::Path, rc::Rc};

use reprose_matching::{
    Candidate, Kind, Query,
    training::{App, read_apps},
};
use reprose_report::{Action, Region, Step, WidgetWord, parse_selection};
use reprose_support::{read_text, sha256_hex};

pub struct Case {
    /// The report's name and the clause.
    pub name: String,
    /// One for each reading of the clause, as the report parser gives them.
    pub queries: Vec<Query>,
    /// `None` if the app could not be explored at all.
    pub app: Option<Rc<App>>,
    right: String,
}

impl Case {
    /// A label is alternatives joined by ` | `, each of conditions joined by ` & `.
    pub fn is_right(&self, widget: &Candidate) -> bool {
        let fields = serde_json::to_value(widget).unwrap_or_default();
        let holds = |condition: &str| {
            let (field, wanted) = condition.split_once('=').unwrap_or_default();
            let value = fields[field].as_str().or(fields[field][0].as_str());
            value.is_some_and(|value| value.eq_ignore_ascii_case(wanted))
        };
        self.right.split(" | ").any(|alternative| alternative.split(" & ").all(holds))
    }
}

/// The app of `reports/NAME.txt` was explored into `explored/NAME/`.
pub fn read(labels: &Path, reports: &Path, explored: &Path) -> Result<Vec<Case>, Box<dyn Error>> {
    let mut by_checksum = BTreeMap::new();
    for entry in fs::read_dir(reports)? {
        let path = entry?.path();
        let (name, text) = (path.file_stem().unwrap_or_default().to_owned(), read_text(&path)?);
        let screens = explored.join(&name).join("screens.jsonl");
        let app = if screens.exists() { read_apps(&[screens])?.pop().map(Rc::new) } else { None };
        by_checksum.insert(sha256_hex(text.as_bytes())[..8].to_owned(), (name, text, app));
    }
    let mut cases = Vec::new();
    for line in read_text(labels)?.lines().filter(|line| !line.starts_with('#')) {
        let [report, start, end, right] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err(format!("a label needs four columns: {line}").into());
        };
        let (name, text, app) = by_checksum.get(report).ok_or(format!("no report is {report}"))?;
        let span: Range<usize> = start.parse()?..end.parse()?;
        let clause = text.get(span.clone()).ok_or(format!("no such clause: {line}"))?;
        let widgets = app.iter().flat_map(|app| app.screens.iter().flatten());
        let shown: Vec<String> = widgets.map(|widget| widget.text.clone()).collect();
        let steps = parse_selection(text, span.clone(), &shown).steps;
        let step = steps.iter().rfind(|step| step.target.is_some() && !step.optional);
        // The search asks for a menu, which has no label, by these words.
        let is_menu = steps.iter().any(|step| step.action == Action::Menu);
        let unnamed = if is_menu { "more options menu" } else { clause };
        let queries = step.map_or_else(|| vec![Query::new(unnamed)], queries);
        let name = format!("{}: {clause}", name.display());
        cases.push(Case { name, queries, app: app.clone(), right: right.into() });
    }
    Ok(cases)
}

fn queries(step: &Step) -> Vec<Query> {
    let kind = step.widget.and_then(kind).or(step.turn_on.map(|_| Kind::Checkbox));
    let query =
        |phrase: &String| Query { phrase: phrase.clone(), kind, place: step.region.map(place) };
    step.target.iter().chain(&step.other_targets).map(query).collect()
}

fn kind(word: WidgetWord) -> Option<Kind> {
    Some(match word {
        WidgetWord::Button => Kind::Button,
        WidgetWord::Icon => Kind::Icon,
        WidgetWord::Field => Kind::Field,
        WidgetWord::Checkbox => Kind::Checkbox,
        WidgetWord::Tab => Kind::Tab,
        WidgetWord::MenuItem => Kind::MenuItem,
        WidgetWord::ListItem => Kind::ListItem,
        WidgetWord::Dropdown => Kind::Dropdown,
        WidgetWord::Slider => Kind::Slider,
        _ => return None,
    })
}

fn place(region: Region) -> (f32, f32) {
    use Region::*;
    let along = |low: [Region; 3], high: [Region; 3]| match region {
        _ if low.contains(&region) => 0.08,
        _ if high.contains(&region) => 0.92,
        _ => 0.5,
    };
    (
        along([Left, TopLeft, BottomLeft], [Right, TopRight, BottomRight]),
        along([Top, TopLeft, TopRight], [Bottom, BottomLeft, BottomRight]),
    )
}
