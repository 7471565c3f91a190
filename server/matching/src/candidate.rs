use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Query {
    /// What to look for, without the verb that says how to touch it.
    pub phrase: String,
    pub kind: Option<Kind>,
    /// From the left and from the top, each from 0 to 1. A half says nothing about that axis.
    pub place: Option<(f32, f32)>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Candidate {
    /// For a row without a text of its own, its first label. The others go in `children`.
    pub text: String,
    pub description: String,
    pub hint: String,
    /// A programmer's name for it, such as `btnSave`.
    pub identifier: String,
    /// The name of its picture's file, or of what was recognised in the picture.
    pub icon: String,
    pub kind: Kind,
    /// Its centre, from the left and from the top, each from 0 to 1.
    pub place: (f32, f32),
    pub children: Vec<String>,
    pub siblings: Vec<String>,
    pub parent: String,
    /// The labels around it on the screen, the nearest first.
    pub neighbours: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Button,
    Icon,
    Field,
    Checkbox,
    Tab,
    MenuItem,
    ListItem,
    Dropdown,
    Slider,
    Text,
    #[default]
    Other,
}

impl Query {
    pub fn new(phrase: impl Into<String>) -> Self {
        Self { phrase: phrase.into(), ..Self::default() }
    }
}

impl Kind {
    /// From -1 to 1. People call anything that can be tapped a button, but seldom mistake a field.
    pub(crate) fn agreement(self, found: Kind) -> f32 {
        use Kind::*;
        match (self, found) {
            (Other, _) | (_, Other) => 0.0,
            _ if self == found => 1.0,
            (Button, Icon) | (Icon, Button) => 0.7,
            (MenuItem, ListItem) | (ListItem, MenuItem) => 0.5,
            (Field, Dropdown | ListItem) | (Dropdown, Field) => -0.3,
            (Field | Slider, _) | (_, Field | Slider) => -1.0,
            (Button | Icon | MenuItem | Tab, Button | Icon | MenuItem | Tab | ListItem) => 0.0,
            (Checkbox | Dropdown, ListItem | MenuItem) | (ListItem | MenuItem, Checkbox) => 0.0,
            _ => -0.5,
        }
    }

    /// Its text is a value, and its name stands beside it.
    pub(crate) fn holds_a_value(self) -> bool {
        matches!(self, Kind::Field | Kind::Dropdown | Kind::Slider)
    }
}
