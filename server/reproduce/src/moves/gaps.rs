//! What a reporter does without saying so: dismiss a notice, open a menu, fill in a form.

use reprose_device::{Event, Foreground, Gesture, Key, Selector, Side, Touch};
use reprose_matching::Kind;
use reprose_report::{Action, Step, Value};

use super::{
    Effect, Guide, Move, Purpose, is_required, names_a_widget,
    steps::effect_of_tap,
    system::turned,
    values::text_for,
    vocabulary::{Stock, stock, submits},
};
use crate::page::{Control, Page, simple_name};

const ANY_TAP: f32 = 2.0;
const ODD_VALUES: f32 = 2.6;

/// What the path so far means for the next move.
#[derive(Debug, Default)]
pub(crate) struct Situation<'a> {
    pub next_step: usize,
    /// The step that the last move did, or was part of.
    pub open_step: Option<usize>,
    /// What that step says to put into the form that it opens: "add a note named Milk".
    pub value: Option<&'a Value>,
    pub just_typed: bool,
    /// The last move did a step without leaving the screen, which may want confirming.
    pub just_edited: bool,
    /// The last move did the last step, or was part of it.
    pub just_finished: bool,
    /// The last move brought up this page.
    pub just_opened: bool,
    /// Fields that keep what the path typed, even if that was nothing.
    pub typed_into: Vec<&'a Selector>,
}

/// Every move on a page, when there is no report to steer by.
pub(crate) fn every_move(page: &Page) -> Vec<Move> {
    let mut moves = plain_moves(page, &Situation::default());
    moves.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    moves
}

impl Guide<'_> {
    pub fn gap_moves(&self, page: &Page, situation: &Situation<'_>) -> Vec<Move> {
        let mut moves = plain_moves(page, situation);
        let upcoming = self.report.steps.iter().enumerate().skip(situation.next_step);
        // Optional steps, and then the first that must be done.
        let horizon =
            upcoming.clone().position(|(_, step)| is_required(step)).map_or(3, |at| at + 1);
        let next: Vec<(usize, &Step)> = upcoming.take(horizon).collect();
        let (pull, approaches) = self.pull(page, &next);
        let trace = &self.hints.trace;
        let on_a_row =
            trace.passes_through(&["performItemClick", "onItemClick", "onListItemClick"]);
        let wants_item = on_a_row
            || next.iter().any(|(_, step)| step.indefinite || step.action == Action::LongPress)
            || next.iter().any(|(index, step)| {
                names_a_widget(step) && self.hints.steps[*index].attainable < 0.8
            });
        let has_items = page.controls.iter().any(|control| control.is_data);
        let in_menu = next.iter().any(|(index, _)| self.hints.steps[*index].in_menu)
            || trace.passes_through(&["onOptionsItemSelected"]);
        let held =
            trace.passes_through(&["performLongClick", "onItemLongClick", "onContextItemSelected"]);

        for next_move in &mut moves {
            let touched = match next_move.events.as_slice() {
                [Event::Touch(_, on)] => page.controls.iter().position(|it| it.selector == *on),
                _ => None,
            };
            let kind = touched.and_then(|index| stock(&page.controls[index]));
            let discount = match next_move.events.as_slice() {
                [Event::Touch(Touch::LongPress, _)] if held || in_menu => 0.6,
                [Event::Key(Key::Menu)] if in_menu => 0.4,
                [Event::Key(Key::Back)]
                    if trace.passes_through(&["onActivityResult", "onBackPressed"]) =>
                {
                    0.7
                }
                [Event::Rotate(_)]
                    if trace
                        .passes_through(&["handleRelaunchActivity", "onRestoreInstanceState"]) =>
                {
                    1.5
                }
                [Event::Home, ..]
                    if trace.passes_through(&["performRestart", "onSaveInstanceState"]) =>
                {
                    1.2
                }
                [Event::Type(..), .., Event::Touch(..)]
                    if trace.is_about_input && next_move.cost >= ODD_VALUES =>
                {
                    1.4
                }
                [Event::Touch(Touch::Tap, _)]
                    if on_a_row && touched.is_some_and(|it| page.controls[it].is_data) =>
                {
                    0.6
                }
                _ if kind == Some(Stock::Overflow) && in_menu => 0.4,
                _ if kind == Some(Stock::Create) && wants_item && !has_items => 0.8,
                _ => 0.0,
            };
            next_move.cost -= discount;
            if let Some(index) = touched.filter(|&index| page.controls[index].field.is_none()) {
                next_move.cost =
                    next_move.cost.min(next_move.cost.max(ANY_TAP) - 1.6 * pull[index]);
                let is_tap = matches!(next_move.events[0], Event::Touch(Touch::Tap, _));
                if let (Some(step), true) = (approaches[index], is_tap) {
                    next_move.purpose = Purpose::PartOf(step);
                }
            }
            next_move.cost = next_move.cost.max(0.15);
        }
        moves
    }

    /// How much closer the page is to the next step or to the crash than one that says nothing.
    pub fn promise(&self, page: &Page, next_step: usize) -> f32 {
        let shows = |classes: &std::collections::HashSet<String>| {
            page.classes().any(|class| classes.contains(class.split('$').next().unwrap_or(class)))
        };
        let for_step = self.hints.steps.get(next_step).is_some_and(|hints| shows(&hints.classes));
        let for_trace = match (shows(&self.hints.trace.classes), shows(&self.hints.trace.callers)) {
            (true, _) => 0.6,
            (_, true) => 0.3,
            _ => 0.0,
        };
        // The trace tells where the last step is, and little about those before it.
        let is_last =
            self.report.steps.iter().skip(next_step).filter(|it| is_required(it)).count() <= 1;
        for_trace * if is_last { 2.0 } else { 0.5 } + if for_step { 0.4 } else { 0.0 }
    }

    /// For each control, how much its words point to where the search wants to go,
    /// and the typing step whose editor it seems to open.
    fn pull(&self, page: &Page, next: &[(usize, &Step)]) -> (Vec<f32>, Vec<Option<usize>>) {
        let mut pull = vec![0.0_f32; page.controls.len()];
        let mut approaches = vec![None; page.controls.len()];
        let mut add = |scores: Vec<f32>, weight: f32| {
            for (pull, score) in pull.iter_mut().zip(scores) {
                *pull = pull.max(score * weight);
            }
        };
        let labels: Vec<String> = page.controls.iter().map(|it| it.label().into()).collect();
        let by_words = |phrase: &String| self.matcher.similarities(phrase, &labels);
        for &(index, step) in next {
            let scores = self.target_scores(step, page);
            if step.action == Action::Type {
                for (approach, _) in approaches.iter_mut().zip(&scores).filter(|(_, s)| **s >= 0.6)
                {
                    *approach = Some(index);
                }
            }
            add(scores, if step.action == Action::Type { 1.1 } else { 0.7 });
            step.object.iter().for_each(|object| add(by_words(object), 0.7));
            let waypoints = self.hints.steps[index].waypoints.iter().take(6);
            waypoints.for_each(|waypoint| add(by_words(waypoint), 0.9));
        }
        let trace = &self.hints.trace;
        trace.phrases.iter().take(8).for_each(|phrase| add(by_words(phrase), 0.75));
        self.report.title.iter().for_each(|title| add(by_words(title), 0.5));
        let handled = |control: &Control| {
            let outer = |handler: &String| handler.split('$').next().map(str::to_owned);
            control.handlers.iter().filter_map(outer).any(|class| trace.classes.contains(&class))
        };
        add(page.controls.iter().map(|control| f32::from(handled(control))).collect(), 0.4);
        (pull, approaches)
    }
}

fn plain_moves(page: &Page, situation: &Situation<'_>) -> Vec<Move> {
    let follow_up = situation.open_step.map_or(Purpose::Gap, Purpose::PartOf);
    let one = |event, cost, effect| Move::new(vec![event], cost, effect);
    let back = |cost| one(Event::Key(Key::Back), cost, Effect::Leaves).serving(Purpose::Aftermath);
    if page.foreground == Foreground::Home {
        return vec![one(Event::Launch, 0.7, Effect::Changes).serving(Purpose::Aftermath)];
    }
    let mut moves = Vec::new();
    let filling = filling(page, situation);
    let mut rows_seen = 0.0;
    for control in page.controls.iter().filter(|control| control.tappable && !control.disabled) {
        let tap = Event::tap(&control.selector);
        if control.field.is_some() {
            moves.push(one(tap, 2.8, Effect::Opens));
            continue;
        }
        let kind = stock(control);
        let submits = submits(control, page);
        let is_stock = f32::from(kind.is_some());
        let cost = match kind {
            _ if submits && (situation.just_typed || situation.just_edited) => 0.5 - 0.3 * is_stock,
            _ if submits && page.is_overlay() && filling.is_empty() => 0.9 - 0.55 * is_stock,
            _ if submits => 1.0,
            Some(Stock::Allow | Stock::Proceed) => 0.4,
            Some(Stock::Cancel) if page.is_overlay() => 0.8,
            Some(Stock::Overflow | Stock::Drawer) => 0.8,
            Some(Stock::Create | Stock::Deny) => 1.5,
            Some(Stock::Up | Stock::Cancel) => 2.2,
            // Another app's picker or camera has little but the choice to offer.
            _ if page.activity().is_none() => 0.7,
            _ if control.candidate.kind == Kind::Text => 2.7,
            _ if control.is_data => 1.3 + f32::min(0.35 * rows_seen, 1.2 + 0.03 * rows_seen),
            _ if control.checked.is_some() => 2.3,
            _ if control.candidate.kind == Kind::Tab => 1.4,
            _ if page.is_overlay() => ANY_TAP - 0.3,
            _ => ANY_TAP,
        };
        // Answering the question that a step raised is part of that step.
        let answers = page.activity().is_none() && kind != Some(Stock::Deny)
            || submits
            || page.is_overlay() && situation.just_opened;
        let purpose = if answers { follow_up } else { Purpose::Gap };
        let effect = if submits { Effect::Changes } else { effect_of_tap(control) };
        if submits && !filling.is_empty() {
            let events = [filling.clone(), vec![tap.clone()]].concat();
            moves.push(Move::new(events, 0.8 - 0.3 * is_stock, Effect::Changes).serving(follow_up));
        }
        if submits {
            let odd =
                odd_fillings(page, situation).map(|typed| [typed, vec![tap.clone()]].concat());
            moves.extend(odd.map(|events| Move::new(events, ODD_VALUES, Effect::Changes)));
        }
        moves.push(one(tap, cost, effect).serving(purpose));
        if control.long_pressable {
            let cost = if control.is_data { cost + 0.1 } else { 3.0 };
            moves.push(one(
                Event::Touch(Touch::LongPress, control.selector.clone()),
                cost,
                Effect::Opens,
            ));
        }
        rows_seen += f32::from(control.is_data);
    }
    if page.activity().is_none() {
        moves.push(back(if moves.is_empty() { 0.6 } else { 2.0 }));
        return moves;
    }
    if !filling.is_empty() {
        moves.push(Move::new(filling, 0.9, Effect::Changes).serving(follow_up));
    }
    moves.extend(
        odd_fillings(page, situation)
            .map(|typed| Move::new(typed, ODD_VALUES + 0.4, Effect::Changes)),
    );
    if situation.just_typed {
        moves.push(one(Event::Key(Key::Enter), 1.0, Effect::Changes).serving(follow_up));
    }
    let has = |wanted| page.controls.iter().any(|control| stock(control) == Some(wanted));
    if page.has_menu && !has(Stock::Overflow) && !page.is_overlay() {
        moves.push(one(Event::Key(Key::Menu), 0.8, Effect::Opens));
    }
    let swipe = |side, on, cost| one(Event::Gesture(Gesture::Swipe(side), on), cost, Effect::Opens);
    if page.drawer.is_some() && !has(Stock::Drawer) {
        moves.push(swipe(Side::Right, page.drawer.clone(), 1.0));
    }
    if page.has_pager {
        moves.push(swipe(Side::Left, None, 1.2));
    }
    let is_idle = !page.controls.iter().any(|control| control.tappable);
    let is_splash =
        page.activity().is_some_and(|it| simple_name(it).to_lowercase().contains("splash"));
    let wait_cost = if is_idle || is_splash || situation.just_finished { 0.5 } else { 2.6 };
    moves.push(
        one(Event::Wait { seconds: 5 }, wait_cost, Effect::Opens).serving(Purpose::Aftermath),
    );
    moves.push(back(if situation.just_typed || situation.just_finished { 0.8 } else { 1.5 }));
    moves.push(one(Event::Rotate(turned(page.orientation)), 2.8, Effect::Changes));
    moves.push(Move::new(vec![Event::Home, Event::Launch], 3.0, Effect::Changes));
    moves
}

/// Fitting values for the empty fields that the path has not touched.
fn filling(page: &Page, situation: &Situation<'_>) -> Vec<Event> {
    let empty = page.fields().filter(|(control, field)| {
        field.text.is_empty() && !situation.typed_into.contains(&&control.selector)
    });
    let values = situation.value.into_iter().chain(std::iter::repeat(&Value::Any));
    let typed = empty.zip(values).map(|((control, field), value)| {
        Event::Type(text_for(value, control, field), control.selector.clone())
    });
    typed.take(8).collect()
}

/// The untouched fields, all filled with one kind of value that apps often fail on.
fn odd_fillings(page: &Page, situation: &Situation<'_>) -> impl Iterator<Item = Vec<Event>> {
    let fill = move |value: Value| -> Vec<Event> {
        let open = page.fields().filter(|(it, _)| !situation.typed_into.contains(&&it.selector));
        let typed = open.map(|(control, field)| (text_for(&value, control, field), control, field));
        let changed = typed.filter(|(text, _, field)| *text != field.text).take(8);
        changed.map(|(text, control, _)| Event::Type(text, control.selector.clone())).collect()
    };
    let values = [Value::Invalid, Value::Empty, Value::Digits(12), Value::SpecialCharacters];
    values.into_iter().map(fill).filter(|events| !events.is_empty())
}
