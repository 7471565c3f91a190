//! How well each control of a page fits a step.

use reprose_device::Foreground;
use reprose_matching::{Candidate, Kind, Query};
use reprose_report::{Action, Position, Region, Step, WidgetWord};

use super::{
    Guide, SHADE, file_path, is_about_a_notification,
    vocabulary::{Stock, stock, stock_verb, submits},
};
use crate::page::{Control, Page};

const OPENING_VERBS: &str =
    "open start stop play view read show see load use edit toggle run resume";

impl Guide<'_> {
    /// One score for each control, by its words alone.
    pub fn phrase_scores(&self, phrase: &str, step: Option<&Step>, page: &Page) -> Vec<f32> {
        let query = Query {
            phrase: phrase.into(),
            kind: step.and_then(kind),
            place: step.and_then(|step| step.region).map(place),
        };
        let candidates: Vec<Candidate> =
            page.controls.iter().map(|c| c.candidate.clone()).collect();
        self.matcher.scores(&query, &candidates)
    }

    /// The same for every reading of the step's target.
    pub fn target_scores(&self, step: &Step, page: &Page) -> Vec<f32> {
        let mut best = vec![0.0_f32; page.controls.len()];
        // In "a folder like /mnt/usb" the words only describe the place that the path names.
        let place = file_path(step).and_then(|path| path.rsplit('/').find(|part| !part.is_empty()));
        let targets = step.target.iter().chain(&step.other_targets).map(String::as_str);
        for target in place.into_iter().chain(targets.filter(|_| place.is_none())) {
            for (best, score) in best.iter_mut().zip(self.phrase_scores(target, Some(step), page)) {
                *best = best.max(score);
            }
        }
        best
    }

    /// Also counts what the step says without naming a label: "a note", "the second box".
    pub(super) fn touch_scores(&self, step: &Step, page: &Page) -> Vec<f32> {
        let mut scores = self.target_scores(step, page);
        let is_one_of_many = step.indefinite
            && !step.exact
            && step.action != Action::Generic
            && page.controls.iter().any(|control| control.is_item);
        let asked_for = step
            .target
            .as_deref()
            .and_then(stock_verb)
            .filter(|_| !step.exact || step.action == Action::Generic);
        // "Tap the notification" names none of its words.
        if page.foreground == Foreground::Other(SHADE.into()) && is_about_a_notification(step) {
            scores.iter_mut().take(1).for_each(|first| *first = first.max(0.7));
        }
        let mut data_rank = 0.0;
        for (score, control) in scores.iter_mut().zip(&page.controls) {
            if is_one_of_many && !control.is_item {
                *score *= 0.75;
            }
            if control.is_item {
                // A row in the app's own words is more often a setting or a choice than an item.
                let discount = if control.is_data { 0.0 } else { 0.2 };
                *score = score
                    .max(as_an_item(step, control) - discount - f32::min(0.05 * data_rank, 0.25));
                data_rank += 1.0;
            }
            // "Submit" is whatever the form's button says.
            if asked_for == Some(Stock::Confirm) && submits(control, page)
                || asked_for.is_some() && asked_for == stock(control)
            {
                *score = score.max(0.75);
            }
            *score = score.max(by_kind_and_place(step, control)) * suitability(step, control);
        }
        scores
    }
}

/// The user's data is never in the report's words, so any row may be "the note".
fn as_an_item(step: &Step, control: &Control) -> f32 {
    let held = step.action == Action::LongPress && control.long_pressable;
    // "Tap task" may mean a row, but "tap Export all" means a label.
    let is_noun = step
        .target
        .as_deref()
        .is_none_or(|it| it.split_whitespace().count() <= 2 && !it.starts_with(char::is_uppercase));
    let verb = step.target.as_deref().and_then(|target| target.split(' ').next());
    let opens = step.object.is_some() && OPENING_VERBS.split(' ').any(|it| Some(it) == verb);
    let is_other_widget = step.widget.is_some_and(|word| word != WidgetWord::ListItem);
    match step.action {
        _ if is_other_widget || step.turn_on.is_some() => 0.0,
        // "Play a song" is a tap on its row, in an app that has no such button.
        Action::Generic if opens && step.indefinite && control.is_data => 0.7,
        Action::Generic if opens => 0.55,
        Action::Generic => 0.42,
        _ if step.indefinite || step.position.is_some() || step.widget.is_some() => 0.85,
        _ if held => 0.8,
        _ if file_path(step).is_some() => 0.3,
        _ if step.exact => 0.42,
        _ if is_noun => 0.6,
        _ => 0.4,
    }
}

/// "Tick the box" and "the button at the top right" name no label.
fn by_kind_and_place(step: &Step, control: &Control) -> f32 {
    let candidate = &control.candidate;
    let fits = match kind(step) {
        Some(Kind::Button | Kind::Icon) => matches!(candidate.kind, Kind::Button | Kind::Icon),
        Some(Kind::Checkbox) => control.checked.is_some(),
        Some(kind) => kind == candidate.kind,
        None => step.region.is_some() && control.tappable,
    };
    let distance =
        step.region.map(place).map(|(x, y)| (x - candidate.place.0).hypot(y - candidate.place.1));
    let unnamed = step.target.is_none() || step.indefinite || step.position == Some(Position::All);
    match (fits, unnamed, distance) {
        (false, ..) => 0.0,
        (true, true, Some(distance)) => 0.85 - distance,
        (true, true, None) => 0.7,
        (true, false, Some(distance)) => 0.55 - distance,
        // An icon without words may be whatever the reporter took it for.
        (true, false, None) if candidate.kind == Kind::Icon && candidate.description.is_empty() => {
            0.42
        }
        (true, false, None) => 0.0,
    }
}

fn suitability(step: &Step, control: &Control) -> f32 {
    match step.action {
        _ if control.disabled => 0.0,
        Action::LongPress if control.long_pressable => 1.0,
        _ if !control.tappable => 0.5,
        _ if control.field.is_some()
            && matches!(kind(step), Some(Kind::Button | Kind::Icon | Kind::MenuItem)) =>
        {
            0.5
        }
        Action::LongPress => 0.65,
        _ if step.turn_on.is_some() && control.checked.is_none() => 0.85,
        _ => 1.0,
    }
}

fn kind(step: &Step) -> Option<Kind> {
    match step.widget {
        Some(WidgetWord::Button) => Some(Kind::Button),
        Some(WidgetWord::Icon) => Some(Kind::Icon),
        Some(WidgetWord::Field) => Some(Kind::Field),
        Some(WidgetWord::Checkbox) => Some(Kind::Checkbox),
        Some(WidgetWord::Tab) => Some(Kind::Tab),
        Some(WidgetWord::MenuItem) => Some(Kind::MenuItem),
        Some(WidgetWord::ListItem) => Some(Kind::ListItem),
        Some(WidgetWord::Dropdown) => Some(Kind::Dropdown),
        Some(WidgetWord::Slider) => Some(Kind::Slider),
        _ => step.turn_on.map(|_| Kind::Checkbox),
    }
}

fn place(region: Region) -> (f32, f32) {
    match region {
        Region::Top => (0.5, 0.08),
        Region::Bottom => (0.5, 0.92),
        Region::Left => (0.08, 0.5),
        Region::Right => (0.92, 0.5),
        Region::TopLeft => (0.08, 0.08),
        Region::TopRight => (0.92, 0.08),
        Region::BottomLeft => (0.08, 0.92),
        Region::BottomRight => (0.92, 0.92),
    }
}
