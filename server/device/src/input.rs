use serde::{Deserialize, Serialize};

use crate::Point;

/// What a finger, a key or the system does. Only traces and tests name widgets; this names places.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", tag = "input")]
pub enum Input {
    Tap {
        at: Point,
    },
    LongPress {
        at: Point,
    },
    /// Two taps, too quick for the app to become idle between them.
    DoubleTap {
        at: Point,
    },
    /// A quick stroke, which flings and turns pages.
    Swipe {
        from: Point,
        to: Point,
    },
    /// A stroke that rests before it lifts, so that content moves by its length and no further.
    Scroll {
        from: Point,
        to: Point,
    },
    /// A long press, then a slow stroke.
    Drag {
        from: Point,
        to: Point,
    },
    /// Two fingers on either side of `at`, whose distance changes from `from_span` to `to_span`.
    Pinch {
        at: Point,
        from_span: i32,
        to_span: i32,
    },
    /// Replaces the text of the field at this place, as a keyboard would.
    Type {
        at: Point,
        text: String,
    },
    Key {
        key: Key,
    },
    /// Turns the device. An activity that has locked its orientation stays as it is.
    Rotate {
        to: Orientation,
    },
    Home,
    /// A tap on the launcher's icon.
    Launch,
    /// Goes home and ends the process, as the system does when memory is short: saved state survives.
    Kill,
    Wait {
        millis: u64,
    },
    Set {
        setting: Setting,
    },
    /// Puts a file at this path below the shared storage.
    PushFile {
        path: String,
        contents: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Key {
    Back,
    Menu,
    /// The keyboard's action key: Done, Go, Search or a new line.
    Enter,
    /// Pulls down the notification shade, which is then a screen of another app.
    Notifications,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Orientation {
    #[default]
    Portrait,
    Landscape,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Setting {
    AirplaneMode(bool),
    DarkMode(bool),
    /// A BCP 47 tag.
    Language(String),
}
