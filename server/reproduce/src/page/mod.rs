//! A screen as a user thinks of it: the controls on it, scrolled into view or not.

mod labels;
mod read;
mod survey;

use std::{
    collections::BTreeSet,
    hash::{DefaultHasher, Hash, Hasher},
};

pub(crate) use labels::{label_of, owner};
pub(crate) use read::selector_for;
use reprose_device::{Foreground, Orientation, Role, Screen, Selector, WindowKind};
use reprose_matching::{Candidate, Kind};
use serde::{Deserialize, Serialize};
pub(crate) use survey::Surveyor;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Page {
    pub fingerprint: u64,
    pub foreground: Foreground,
    pub window: WindowKind,
    pub orientation: Orientation,
    pub fragments: Vec<String>,
    pub has_menu: bool,
    pub has_pager: bool,
    pub drawer: Option<Selector>,
    /// What says where the user is: the heading and the selected tab.
    pub titles: Vec<String>,
    pub controls: Vec<Control>,
    /// The id and the length of the list that holds the user's data.
    pub list: Option<(Option<String>, usize)>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Control {
    pub selector: Selector,
    pub candidate: Candidate,
    /// The classes and ids from the window's root down to it.
    pub path: u64,
    pub tappable: bool,
    pub long_pressable: bool,
    pub disabled: bool,
    pub field: Option<Field>,
    pub checked: Option<bool>,
    /// The row of a list that it is or is in, from 0.
    pub row: Option<usize>,
    /// It is a whole row of a list, or a tile, and no menu item.
    pub is_item: bool,
    /// It is an item whose words are not the app's own.
    pub is_data: bool,
    /// A view without a label that handles touches itself.
    pub is_canvas: bool,
    pub handlers: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Field {
    pub input_type: u32,
    pub text: String,
}

impl Page {
    pub fn activity(&self) -> Option<&str> {
        match &self.foreground {
            Foreground::Activity(class) => Some(class),
            _ => None,
        }
    }

    pub fn asks_permission(&self) -> bool {
        matches!(&self.foreground, Foreground::Other(action) if action.contains("PERMISSION"))
    }

    pub fn is_overlay(&self) -> bool {
        self.window != WindowKind::Activity
    }

    /// The activity and fragments that are showing.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.activity().into_iter().chain(self.fragments.iter().map(String::as_str))
    }

    pub fn fields(&self) -> impl Iterator<Item = (&Control, &Field)> {
        let usable = self.controls.iter().filter(|control| !control.disabled);
        usable.filter_map(|control| Some((control, control.field.as_ref()?)))
    }

    /// Pages merge into one state of the graph only within a family.
    pub fn family(&self) -> String {
        let has_data = self.controls.iter().any(|control| control.is_data);
        format!("{:?} {:?} {has_data}", self.foreground, self.window)
    }

    pub fn features(&self) -> BTreeSet<u64> {
        let label = |control: &Control| control.label().replace(|c: char| c.is_ascii_digit(), "");
        self.controls.iter().map(|control| hash(&(control.path, label(control)))).collect()
    }

    /// A short name for a person to read.
    pub fn name(&self) -> String {
        let place = match &self.foreground {
            Foreground::Home => "Home screen",
            Foreground::Activity(name) | Foreground::Other(name) => simple_name(name),
        };
        self.titles.first().map_or(place.into(), |title| format!("{place}: {title}"))
    }
}

impl Control {
    /// Its most telling name.
    pub fn label(&self) -> &str {
        let Candidate { text, description, hint, identifier, icon, .. } = &self.candidate;
        // An icon says more than the id of a button that has no words.
        let mut names = [text, description, hint, identifier, icon];
        if self.candidate.kind == Kind::Icon {
            names.swap(3, 4);
        }
        names.into_iter().find(|name| !name.is_empty()).map_or("", String::as_str)
    }
}

/// Equal for two screens that show the same, apart from clocks and counters.
pub(crate) fn fingerprint(screen: &Screen) -> u64 {
    let mut hasher = DefaultHasher::new();
    (&screen.foreground, screen.orientation).hash(&mut hasher);
    for widget in screen.widgets.iter().filter(|widget| widget.touch.is_some()) {
        let typed = widget.text.as_deref().filter(|_| widget.role == Role::Field);
        (&widget.class, &widget.id, widget.fixed_text().or(typed)).hash(&mut hasher);
        (&widget.description, widget.checked, widget.disabled, widget.rows).hash(&mut hasher);
    }
    hasher.finish()
}

/// Equal for two screens that offer the same controls, whatever their lists and fields hold.
pub(crate) fn place(screen: &Screen) -> u64 {
    let window = screen.windows.iter().find(|window| window.focused).map(|window| window.kind);
    let is_overlay = window.is_some_and(|kind| kind != WindowKind::Activity);
    let in_reach = screen.widgets.iter().enumerate().filter(|&(index, widget)| {
        let is_fixture = labels::acts(widget) && screen.row_of(index).is_none();
        (is_overlay || is_fixture) && (widget.touch.is_some() || screen.scrolls_to(index))
    });
    let controls: BTreeSet<_> = in_reach
        .map(|(_, widget)| (&widget.class, &widget.id, widget.fixed_text().filter(|_| is_overlay)))
        .collect();
    hash(&(&screen.foreground, is_overlay, &screen.fragments, controls))
}

pub(crate) fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub(crate) fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

/// The class that a nested one is declared in.
pub(crate) fn top_level(class: &str) -> &str {
    class.split('$').next().unwrap_or(class)
}
