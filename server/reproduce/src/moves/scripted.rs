//! Steps that are known as events, and need no matching.

use reprose_device::{Event, Foreground, Gesture, Key, Selector, Touch};
use reprose_matching::words;
use reprose_report::{Action, Step};

use super::{Effect, steps::Reading};
use crate::page::{Control, Page};

/// What steers the search towards the event.
pub(crate) fn step_of(event: &Event) -> Step {
    let action = match event {
        Event::Touch(Touch::LongPress, _) => Action::LongPress,
        Event::Touch(..) => Action::Tap,
        Event::Type(..) => Action::Type,
        Event::Gesture(Gesture::Scroll(_), _) => Action::Scroll,
        Event::Wait { .. } => Action::Wait,
        Event::Launch => Action::Launch,
        _ => Action::System,
    };
    let label = |on: &Selector| {
        let said = on.text.as_ref().or(on.description.as_ref()).or(on.hint.as_ref()).cloned();
        said.unwrap_or_else(|| words(on.id.as_deref().unwrap_or("item")).join(" "))
    };
    let target = event.selector().map(label);
    Step { action, exact: true, text: event.to_string(), target, ..Step::default() }
}

pub(super) fn scripted(event: &Event, page: &Page) -> Option<Reading> {
    let score = match event.selector() {
        Some(on) if page.controls.iter().any(|control| is_named(control, on)) => 1.0,
        // A page does not tell the classes and inner ids of its widgets.
        Some(on)
            if on.text.is_none()
                && on.description.is_none()
                && (on.id.is_none() || on.row.is_some()) =>
        {
            0.5
        }
        Some(_) => return None,
        None if page.foreground == Foreground::Home
            && matches!(event, Event::Key(_) | Event::Gesture(..)) =>
        {
            return None;
        }
        None => 1.0,
    };
    let effect = if *event == Event::Key(Key::Back) { Effect::Leaves } else { Effect::Changes };
    Some(Reading::new(vec![event.clone()], score, effect))
}

fn is_named(control: &Control, on: &Selector) -> bool {
    let it = &control.candidate;
    let parts = [
        (&on.id, &it.identifier),
        (&on.text, &it.text),
        (&on.description, &it.description),
        (&on.hint, &it.hint),
    ];
    control.selector == *on
        || parts.iter().any(|(wanted, actual)| wanted.as_ref() == Some(*actual))
        || on.text.as_ref().is_some_and(|text| it.children.contains(text))
}
