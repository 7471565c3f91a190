use serde::{Deserialize, Serialize};

use crate::Orientation;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Screen {
    pub foreground: Foreground,
    pub width: i32,
    pub height: i32,
    /// How the device is held, which a locked activity does not follow.
    pub orientation: Orientation,
    /// Those that a finger can reach: the one with the focus, then any above it.
    pub windows: Vec<Window>,
    /// Every view of those windows, shown or not, each parent before its children.
    pub widgets: Vec<Widget>,
    /// The class names of the app's fragments that are showing.
    pub fragments: Vec<String>,
    /// Whether the menu key would open a menu.
    pub has_menu: bool,
    /// The toasts that appeared since the last input.
    pub toasts: Vec<String>,
    /// It was read through accessibility, which leaves out hidden views and those beyond an edge.
    pub is_clipped: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Foreground {
    #[default]
    Home,
    /// One of the app's activities, by class name.
    Activity(String),
    /// A screen of the system or of another app, by the action or component that opened it.
    /// A permission request is one, with widgets for its message and its buttons.
    Other(String),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Window {
    pub kind: WindowKind,
    pub focused: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WindowKind {
    #[default]
    Activity,
    Dialog,
    /// A menu or a drop-down list.
    Popup,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Widget {
    /// An index into [`Screen::widgets`].
    pub parent: Option<usize>,
    /// An index into [`Screen::windows`].
    pub window: usize,
    pub class: String,
    pub role: Role,
    /// The name of its resource id, without package or type.
    pub id: Option<String>,
    /// The id is one of `android.R`.
    pub has_android_id: bool,
    /// As the app set it, before any change to capitals.
    pub text: Option<String>,
    pub description: Option<String>,
    /// A field's hint, or else the label of the layout that floats one for it.
    pub hint: Option<String>,
    /// The resource name of the picture that it shows, where the device can tell.
    pub icon: Option<String>,
    /// Its whole extent on the screen, including any part that is cut off.
    pub bounds: Bounds,
    /// It is so rotated or mirrored that Espresso's `click` would miss it.
    pub is_turned: bool,
    /// How much of it is inside its parents and the screen, from 0 (or hidden) to 100.
    pub shown_percent: u8,
    /// It or an ancestor is invisible or gone, so scrolling will not reveal it.
    pub hidden: bool,
    /// A place where a touch arrives at it, or at the ancestor that acts for it: its centre if
    /// possible. `None` if it is not shown, or something covers it.
    pub touch: Option<Point>,
    /// It has a click listener or is a row of a list that has one, or it handles touches itself.
    pub clickable: bool,
    pub long_clickable: bool,
    pub disabled: bool,
    pub focused: bool,
    pub selected: bool,
    /// `None` unless it can be checked.
    pub checked: Option<bool>,
    /// A field's `android.text.InputType`.
    pub input_type: u32,
    pub container: Option<Container>,
    pub scrolls_down: bool,
    pub scrolls_up: bool,
    pub scrolls_left: bool,
    pub scrolls_right: bool,
    /// For a direct child of a list, its position in the list's data, from 0.
    pub row: Option<usize>,
    /// For a list, how many rows its data has.
    pub rows: Option<usize>,
    /// The class names of the app's listeners on it, which a stack trace may name.
    pub handlers: Vec<String>,
    /// Set if it is no view but a node of Compose's semantics tree. Its id is then its test tag.
    pub compose: Option<Compose>,
}

/// How a test reaches a node of Compose.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Compose {
    /// Through Compose's test library.
    Testable,
    /// Through UI Automator alone, since shrinking has removed what that library needs.
    Shrunk,
}

/// What a view is to a user, whatever its class is called.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Button,
    Text,
    Field,
    Image,
    Checkbox,
    Switch,
    Radio,
    Spinner,
    Slider,
    Tab,
    Web,
    Group,
    #[default]
    Other,
}

/// How a view holds content beyond its edges. A test reaches into each kind in another way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Container {
    ScrollView,
    AdapterView,
    RecyclerView,
    Pager,
    Drawer,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bounds {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Bounds {
    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Point {
        Point { x: (self.left + self.right) / 2, y: (self.top + self.bottom) / 2 }
    }
}

impl Screen {
    /// The widget's parent, that one's parent, and so on.
    pub fn ancestors(&self, widget: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.widgets[widget].parent, |&index| self.widgets[index].parent)
    }

    pub fn descendants(&self, widget: usize) -> std::ops::Range<usize> {
        let inside = |other: &&Widget| other.parent.is_some_and(|parent| parent >= widget);
        widget + 1..widget + 1 + self.widgets[widget + 1..].iter().take_while(inside).count()
    }
}
