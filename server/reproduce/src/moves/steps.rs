//! The ways to do a step that names a widget.

use reprose_device::{Event, Selector, Touch};
use reprose_matching::Kind;
use reprose_report::{Action, Position, Step, WidgetWord};

use super::{
    Effect, Guide, Move, Purpose,
    hints::topic,
    names_a_widget,
    scripted::scripted,
    values::{UNSTATED, text_for},
    vocabulary::{Stock, stock},
};
use crate::page::{Control, Page, simple_name};

const WORTH_TRYING: f32 = 0.3;
const MOST_CANDIDATES: usize = 8;

/// Some events that may be the step, before they are priced.
pub(super) struct Reading {
    pub events: Vec<Event>,
    pub score: f32,
    pub effect: Effect,
    /// For a less likely way to do the same thing.
    pub surcharge: f32,
}

impl Reading {
    pub fn new(events: Vec<Event>, score: f32, effect: Effect) -> Self {
        Self { events, score, effect, surcharge: 0.0 }
    }

    pub fn plus(self, surcharge: f32) -> Self {
        Self { surcharge, ..self }
    }
}

impl Guide<'_> {
    /// The step's row of the step-by-widget matrix, for one page.
    pub fn step_moves(&self, index: usize, page: &Page) -> Vec<Move> {
        let step = &self.report.steps[index];
        let readings = match step.action {
            _ if !self.script.is_empty() => Vec::from_iter(scripted(&self.script[index], page)),
            _ if !names_a_widget(step) => self.system_readings(step, page),
            Action::Type => self.typing(step, page),
            _ => self.touching(step, page),
        };
        readings.into_iter().map(|reading| self.price(index, reading)).collect()
    }

    /// The step, done on the widget that an earlier step used.
    pub fn same_widget_move(&self, index: usize, used: &Selector, page: &Page) -> Option<Move> {
        let step = &self.report.steps[index];
        let control = page.controls.iter().find(|control| control.selector == *used)?;
        let touches = names_a_widget(step) && step.action != Action::Type;
        let earlier = &self.report.steps[step.same_as?];
        // In "delete it" the verb names a new widget, and only its object is the same.
        let same_words = step.action != Action::Generic || step.target == earlier.target;
        let reading = Reading::new(touch(step, used), 0.97, effect_of_tap(control));
        (touches && same_words && step.turn_on.is_none()).then(|| self.price(index, reading))
    }

    fn price(&self, index: usize, reading: Reading) -> Move {
        let Reading { events, score, effect, surcharge } = reading;
        Move::new(events, self.match_cost(index, score) + surcharge, effect)
            .serving(Purpose::Step { index, score })
    }

    fn touching(&self, step: &Step, page: &Page) -> Vec<Reading> {
        let ranked = rank(page, self.touch_scores(step, page));
        let mut readings = by_position(step, page, &ranked);
        let discount = if readings.is_empty() { 1.0 } else { 0.5 };
        for &(control, score) in ranked.iter().take(MOST_CANDIDATES) {
            let score = score * discount;
            let events = touch(step, &control.selector);
            // To "select" a row may be to hold it.
            if step.action == Action::Tap && control.is_data && control.long_pressable {
                let hold = vec![Event::Touch(Touch::LongPress, control.selector.clone())];
                readings.push(Reading::new(hold, score, Effect::Opens).plus(1.0));
            }
            if step.turn_on.is_some() && control.checked == step.turn_on {
                let off_and_on = [events.clone(), events].concat();
                readings.push(Reading::new(Vec::new(), score, Effect::Opens));
                readings.push(Reading::new(off_and_on, score, Effect::Changes).plus(0.6));
            } else {
                readings.push(Reading::new(events, score, effect_of_tap(control)));
            }
        }
        if step.widget == Some(WidgetWord::Drawer) {
            readings.extend(self.opening_the_drawer(page));
        }
        if step.action == Action::Generic || !step.values.is_empty() {
            let typed = self.typing(step, page).into_iter();
            readings.extend(typed.map(|reading| Reading { score: reading.score * 0.8, ..reading }));
        }
        readings.extend(self.already_there(step, page));
        readings
    }

    /// "Go to the settings" needs no event on the settings screen.
    fn already_there(&self, step: &Step, page: &Page) -> Option<Reading> {
        let navigates = matches!(step.action, Action::Tap | Action::Generic)
            && matches!(step.widget, None | Some(WidgetWord::Screen | WidgetWord::Tab))
            && (step.turn_on, step.position, step.indefinite) == (None, None, false)
            && page.activity().is_some();
        let target = step.target.as_deref().filter(|_| navigates)?;
        let mut names = page.titles.clone();
        names.extend(
            page.classes().filter(|_| !page.is_overlay()).filter_map(|it| topic(simple_name(it))),
        );
        let score = self.matcher.similarities(target, &names).into_iter().fold(0.0, f32::max);
        let enough = if step.action == Action::Generic { 0.6 } else { 0.75 };
        (score >= enough).then(|| Reading::new(Vec::new(), score * 0.85, Effect::Opens))
    }

    fn typing(&self, step: &Step, page: &Page) -> Vec<Reading> {
        let fields = page.fields().count();
        if fields == 0 {
            return Vec::new();
        }
        // A dialog's title is the label of its only field.
        let title = step.target.as_deref().filter(|_| fields == 1).map_or(0.0, |target| {
            self.matcher.similarities(target, &page.titles).into_iter().fold(0.0, f32::max)
        });
        let floor = match (step.action, &step.target, fields) {
            (Action::Generic, ..) => 0.0,
            (_, None, 1) => 0.9,
            (_, None, _) => 0.7,
            (_, Some(_), 1) => 0.55,
            (_, Some(_), _) => 0.45,
        };
        let values = if step.values.is_empty() { &UNSTATED[..] } else { &step.values };
        let described = !step.values.is_empty();
        let mut readings = Vec::new();
        let scored = page.controls.iter().zip(self.target_scores(step, page));
        let fields = scored.filter(|(it, _)| !it.disabled);
        let fields = fields.filter_map(|(it, score)| Some((it, it.field.as_ref()?, score)));
        for (order, (control, field, score)) in fields.enumerate() {
            let is_counted = step.position == Some(Position::Nth(order + 1));
            let score =
                score.max(title).max(if is_counted { 0.9 } else { floor - 0.02 * order as f32 });
            for (rank, value) in values.iter().enumerate().filter(|_| score >= WORTH_TRYING) {
                let event = Event::Type(text_for(value, control, field), control.selector.clone());
                let surcharge = if described { 0.3 } else { 0.7 } * (rank as f32).sqrt();
                readings.push(Reading::new(vec![event], score, Effect::Changes).plus(surcharge));
            }
        }
        readings
    }
}

pub(super) fn rank(page: &Page, scores: Vec<f32>) -> Vec<(&Control, f32)> {
    let scored = page.controls.iter().zip(scores);
    let mut ranked: Vec<_> = scored.filter(|(_, score)| *score >= WORTH_TRYING).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked
}

pub(super) fn effect_of_tap(control: &Control) -> Effect {
    match stock(control) {
        _ if control.checked.is_some() => Effect::Changes,
        Some(Stock::Confirm | Stock::Proceed | Stock::Allow | Stock::Deny) => Effect::Changes,
        Some(Stock::Cancel | Stock::Up) => Effect::Leaves,
        _ => Effect::Opens,
    }
}

fn touch(step: &Step, on: &Selector) -> Vec<Event> {
    match step.action {
        Action::LongPress => vec![Event::Touch(Touch::LongPress, on.clone())],
        Action::DoubleTap => vec![Event::Touch(Touch::DoubleTap, on.clone())],
        _ if step.rapid => vec![Event::Touch(Touch::DoubleTap, on.clone()); 3],
        _ => vec![Event::tap(on)],
    }
}

/// "The second note", "the last five items", "all boxes": counted among the best match and its like.
fn by_position(step: &Step, page: &Page, ranked: &[(&Control, f32)]) -> Vec<Reading> {
    let (Some(position), Some(&(best, score))) = (step.position, ranked.first()) else {
        return Vec::new();
    };
    let is_box = best.candidate.kind == Kind::Checkbox;
    let alike = page.controls.iter().filter(|control| {
        let fits = ranked.iter().any(|(it, fit)| std::ptr::eq(*it, *control) && *fit > score - 0.1);
        !control.disabled && if best.is_data { control.is_data } else { fits }
    });
    let mut items: Vec<(Selector, Option<bool>)> =
        alike.map(|control| (control.selector.clone(), control.checked)).collect();
    // Rows beyond those that were surveyed are named by number.
    if let Some((list, rows)) = page.list.as_ref().filter(|_| best.is_data && !is_box) {
        let last_seen = page.controls.iter().filter_map(|control| control.row).max().unwrap_or(0);
        let by_number =
            |row| Selector { row: Some(row), list: list.clone(), ..Selector::default() };
        items.extend((last_seen + 2..=(*rows).min(10_000)).map(|row| (by_number(row), None)));
    }
    let count = items.len();
    let range = match position {
        Position::Nth(nth) => nth.saturating_sub(1)..nth,
        Position::Last => count.saturating_sub(1)..count,
        Position::All => 0..count.min(30),
        Position::FirstFew(few) => 0..few,
        Position::LastFew(few) if few <= count => count - few..count,
        Position::LastFew(_) => return Vec::new(),
    };
    let chosen = items.get(range).unwrap_or_default().iter();
    let due = chosen.filter(|(_, checked)| step.turn_on.is_none() || *checked != step.turn_on);
    let events: Vec<Event> = due.flat_map(|(selector, _)| touch(step, selector)).collect();
    let score = score.max(0.85);
    let mut readings = Vec::new();
    // A selection of several rows usually starts with a long press.
    if let [Event::Touch(Touch::Tap, first), rest @ ..] = events.as_slice()
        && best.long_pressable
        && !rest.is_empty()
    {
        let events = [&[Event::Touch(Touch::LongPress, first.clone())], rest].concat();
        readings.push(Reading::new(events, score, Effect::Changes));
    }
    if !events.is_empty() {
        let effect = if events.len() > 1 { Effect::Changes } else { effect_of_tap(best) };
        readings.push(Reading::new(events, score, effect));
    }
    readings
}
