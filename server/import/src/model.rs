use std::collections::BTreeMap;

use reprose_device::{Event, Gesture, Selector, Side, Touch};
use reprose_report::Exception;

/// A finger that moves less than this share of the screen has not moved.
const TOUCH_SLOP: f32 = 0.03;

#[derive(Debug, Default, PartialEq)]
pub struct Recording {
    pub actions: Vec<Action>,
    /// The root cause, if the recording ends in a crash.
    pub crash: Option<Exception>,
    /// What has no place in a trace, by kind, and how often it came.
    pub left_out: BTreeMap<String, usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Plain(Event),
    Touch(Touch, Aim),
    /// Replaces a field's text.
    Type(String, Aim),
    Gesture(Gesture, Aim),
    /// A quick stroke from a place, which scrolls or swipes according to what lies there.
    Stroke(Spot, Side),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Aim {
    /// Its texts may differ in case from the app's, and its class may be a superclass.
    Named(Selector),
    /// Maestro's: regular expressions for an id, and for a text, hint or description.
    Pattern {
        id: Option<String>,
        text: Option<String>,
        nth: Option<usize>,
    },
    At(Spot),
    /// The field that has the keyboard.
    Focused,
}

/// In shares of the screen's width and height.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    pub x: f32,
    pub y: f32,
}

impl Recording {
    pub(crate) fn leave_out(&mut self, kind: &str) {
        *self.left_out.entry(kind.into()).or_default() += 1;
    }

    /// A trace starts with the app freshly launched.
    pub(crate) fn push(&mut self, event: Event) {
        let is_implied = matches!(event, Event::Launch | Event::Kill | Event::Home);
        if !(is_implied && self.actions.is_empty()) {
            self.actions.push(Action::Plain(event));
        }
    }
}

impl Action {
    /// What one finger did between two places.
    pub fn of_finger(from: Spot, to: Spot, is_held: bool) -> Self {
        let (across, down) = (to.x - from.x, to.y - from.y);
        let side = match (across.abs() > down.abs(), across > 0.0, down > 0.0) {
            (true, true, _) => Side::Right,
            (true, false, _) => Side::Left,
            (false, _, true) => Side::Down,
            (false, _, false) => Side::Up,
        };
        match across.hypot(down) < TOUCH_SLOP {
            true => Self::Touch(if is_held { Touch::LongPress } else { Touch::Tap }, Aim::At(from)),
            false => Self::Stroke(from, side),
        }
    }

    /// The likeliest event, as far as it can be told without the app.
    pub fn as_written(&self) -> Option<Event> {
        Some(match self {
            Self::Plain(event) => event.clone(),
            Self::Touch(touch, aim) => Event::Touch(*touch, aim.as_written()?),
            Self::Type(text, aim) => Event::Type(text.clone(), aim.as_written()?),
            Self::Gesture(gesture, aim) => Event::Gesture(*gesture, aim.as_written()),
            Self::Stroke(_, side) => Event::Gesture(Gesture::Swipe(*side), None),
        })
    }
}

impl Aim {
    fn as_written(&self) -> Option<Selector> {
        match self {
            Self::Named(selector) => Some(selector.clone()),
            // Only the app can tell what a regular expression means.
            Self::Pattern { id, text, .. }
                if id.iter().chain(text).any(|it| it.contains(['*', '\\', '|', '['])) =>
            {
                None
            }
            Self::Pattern { id, text, nth } => {
                let id = id.as_deref().map(|id| entry_name(id).into());
                Some(Selector { id, text: text.clone(), nth: *nth, ..Selector::default() })
            }
            Self::At(_) | Self::Focused => None,
        }
    }
}

/// "org.app:id/save" gives "save".
pub(crate) fn entry_name(resource: &str) -> &str {
    resource.rsplit('/').next().unwrap_or(resource)
}

pub(crate) fn side(name: &str) -> Option<Side> {
    let sides =
        [("up", Side::Up), ("down", Side::Down), ("left", Side::Left), ("right", Side::Right)];
    sides.into_iter().find(|(known, _)| name.eq_ignore_ascii_case(known)).map(|(_, side)| side)
}

/// A key by the name that Android and the tools give it.
pub(crate) fn key(name: &str) -> Option<Event> {
    use reprose_device::Key;
    Some(match name.to_uppercase().trim_start_matches("KEYCODE_").trim_start_matches("KEY_") {
        "BACK" => Event::Key(Key::Back),
        "MENU" => Event::Key(Key::Menu),
        "ENTER" => Event::Key(Key::Enter),
        "HOME" | "HOMEPAGE" => Event::Home,
        _ => return None,
    })
}

/// The smallest common screen that holds the places, or else just that.
pub(crate) fn guess_screen(right: f32, bottom: f32) -> (f32, f32) {
    let common = [
        (480, 800),
        (720, 1280),
        (768, 1280),
        (800, 1280),
        (1080, 1920),
        (1080, 2400),
        (1440, 2560),
        (1440, 3200),
    ];
    let mut common =
        common.into_iter().map(|(width, height): (u16, u16)| (f32::from(width), f32::from(height)));
    common
        .find(|(width, height)| right <= *width && bottom <= *height)
        .unwrap_or((right + 1.0, bottom + 1.0))
}
