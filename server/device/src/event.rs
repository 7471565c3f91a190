use serde::{Deserialize, Serialize};

use crate::{Key, Orientation, Screen, Selector, Setting};

/// One line of a trace: what a user does, by widget and not by place.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Event {
    Touch(Touch, Selector),
    Type(String, Selector),
    /// Without a selector, on whatever fills the screen.
    Gesture(Gesture, Option<Selector>),
    Key(Key),
    Rotate(Orientation),
    Home,
    Launch,
    Kill,
    Wait {
        seconds: u32,
    },
    Set(Setting),
    PushFile {
        path: String,
        contents: String,
    },
    /// Does nothing, and fails the replay unless it holds.
    Expect(Check, Selector),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Touch {
    Tap,
    LongPress,
    DoubleTap,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Gesture {
    /// Towards where the finger goes.
    Swipe(Side),
    Drag(Side),
    /// Towards where the hidden content is.
    Scroll(Side),
    ZoomIn,
    ZoomOut,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Side {
    Up,
    Down,
    Left,
    Right,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Check {
    Shown,
    Absent,
    Checked(bool),
    Enabled(bool),
    Says(String),
}

impl Event {
    pub fn tap(selector: &Selector) -> Self {
        Self::Touch(Touch::Tap, selector.clone())
    }

    pub fn selector(&self) -> Option<&Selector> {
        match self {
            Self::Touch(_, on) | Self::Type(_, on) | Self::Expect(_, on) => Some(on),
            Self::Gesture(_, on) => on.as_ref(),
            _ => None,
        }
    }
}

impl Side {
    pub fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

impl Check {
    /// `None` if the check is about a widget's state, and the widget is not there.
    pub fn holds(&self, selector: &Selector, screen: &Screen) -> Option<bool> {
        let widget = selector.find(screen).map(|index| &screen.widgets[index]);
        let shown = widget.is_some_and(|widget| widget.shown_percent > 0);
        match self {
            Self::Shown => Some(shown),
            Self::Absent => Some(!shown),
            Self::Checked(on) => Some(widget?.checked == Some(*on)),
            Self::Enabled(on) => Some(widget?.disabled != *on),
            Self::Says(text) => Some(widget?.text.as_deref().unwrap_or_default() == text),
        }
    }
}
