//! What a reporter does without saying so: dismiss a notice, open a menu, fill in a form.

use reprose_device::{Event, Foreground, Gesture, Key, Selector, Side, Touch};
use reprose_matching::Kind;
use reprose_report::Value;

use super::{
    Effect, Move, Purpose,
    steps::effect_of_tap,
    system::turned,
    values::text_for,
    vocabulary::{Stock, stock, submits},
};
use crate::page::{Page, simple_name};

pub(super) const ANY_TAP: f32 = 2.0;
pub(super) const ODD_VALUES: f32 = 2.6;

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

/// Each field with each kind of value that apps often fail on.
pub(crate) fn odd_typings(page: &Page) -> Vec<Move> {
    let values = [
        Value::Any,
        Value::VeryLong,
        Value::NonAscii,
        Value::Lines(40),
        Value::Negative,
        Value::Whitespace,
    ];
    let typings = page.fields().flat_map(|(control, field)| {
        values
            .iter()
            .map(|value| Event::Type(text_for(value, control, field), control.selector.clone()))
    });
    typings.map(|event| Move::new(vec![event], ODD_VALUES, Effect::Changes)).collect()
}

pub(super) fn plain_moves(page: &Page, situation: &Situation<'_>) -> Vec<Move> {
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
            _ if control.candidate.kind == Kind::Dropdown => 1.6,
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
        // Holding an action bar's button only shows its name.
        if control.long_pressable
            && !matches!(kind, Some(Stock::Overflow | Stock::Up | Stock::Drawer))
        {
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
