//! Finds the controls among a screen's widgets.

use std::collections::HashSet;

use reprose_device::{Container, Role, Screen, Selector, Widget, WindowKind};
use reprose_matching::{Candidate, Kind};

use super::{
    Control, Field, Page, fingerprint, hash,
    labels::{acts, neighbours, owner, parts, shorten, siblings, text_of, titles},
};

/// The page, and for each control the index of its widget. `own_words` are the app's labels.
pub(super) fn read(screen: &Screen, own_words: &HashSet<String>) -> (Page, Vec<usize>) {
    let titles = titles(screen);
    let window = screen.windows.iter().find(|window| window.focused).map(|window| window.kind);
    let reader = Reader { screen, own_words, window: window.unwrap_or_default(), titles: &titles };
    let widgets: Vec<usize> = (0..screen.widgets.len()).filter(|&i| reader.is_control(i)).collect();
    let controls: Vec<Control> = widgets.iter().map(|&index| reader.control(index)).collect();

    let holding = |kind| {
        let is_it = |widget: &Widget| widget.container == Some(kind) && widget.shown_percent > 0;
        screen.widgets.iter().position(is_it)
    };
    let list = (controls.iter().zip(&widgets).filter(|(control, _)| control.is_data))
        .find_map(|(_, &widget)| screen.widgets[screen.row_of(widget)?].parent)
        .and_then(|list| Some((screen.widgets[list].id.clone(), screen.widgets[list].rows?)));
    let page = Page {
        fingerprint: fingerprint(screen),
        foreground: screen.foreground.clone(),
        window: reader.window,
        orientation: screen.orientation,
        fragments: screen.fragments.clone(),
        has_menu: screen.has_menu,
        has_pager: holding(Container::Pager).is_some(),
        drawer: holding(Container::Drawer).map(|drawer| Selector::of(screen, drawer)),
        titles,
        controls,
        list,
    };
    (page, widgets)
}

/// A person names a row or a layout by its label.
pub(crate) fn selector_for(screen: &Screen, index: usize) -> Selector {
    let own = Selector::of(screen, index);
    let is_named = own.row.is_none() && own.class.is_none() && own.nth.is_none();
    let label =
        parts(screen, index).into_iter().find(|&part| text_of(&screen.widgets[part]).is_some());
    let by_label = label.filter(|&part| !is_named && within_reach(screen, part));
    let by_label = by_label.map(|part| Selector::of(screen, part));
    by_label.filter(|it| it.text.is_some() && it.nth.is_none()).unwrap_or(own)
}

fn within_reach(screen: &Screen, index: usize) -> bool {
    let widget = &screen.widgets[index];
    let has_size = widget.bounds.width() > 0 && widget.bounds.height() > 0;
    !widget.hidden && (widget.touch.is_some() || has_size && screen.scrolls_to(index))
}

struct Reader<'a> {
    screen: &'a Screen,
    own_words: &'a HashSet<String>,
    window: WindowKind,
    titles: &'a [String],
}

impl Reader<'_> {
    /// Plain texts count too, since a parent may handle their touches, and expectations name them.
    fn is_control(&self, index: usize) -> bool {
        let widget = &self.screen.widgets[index];
        let plain = || text_of(widget).is_some() && owner(self.screen, index).is_none();
        within_reach(self.screen, index) && (acts(widget) || plain())
    }

    fn control(&self, index: usize) -> Control {
        let screen = self.screen;
        let widget = &screen.widgets[index];
        let parts = parts(screen, index);
        let views = || parts.iter().map(|&part| &screen.widgets[part]);
        let first = |of: fn(&Widget) -> &Option<String>| views().find_map(|view| of(view).clone());
        let mut texts = views().filter_map(text_of).map(shorten);
        let text = texts.next().unwrap_or_default();
        let checked = views().find_map(|view| view.checked);
        let row = screen.row_of(index);
        let kind = self.kind(index, checked.is_some(), text.is_empty());
        let is_item = row.is_some_and(|row| self.fills(index, row)) && kind != Kind::MenuItem;
        let centre = widget.bounds.centre();
        let share = |at: i32, of: i32| (at as f32 / of.max(1) as f32).clamp(0.0, 1.0);
        let wants_context = text.is_empty() || matches!(kind, Kind::Dropdown | Kind::Checkbox);
        let candidate = Candidate {
            description: first(|view| &view.description).unwrap_or_default(),
            hint: widget.hint.clone().unwrap_or_default(),
            identifier: widget.id.clone().filter(|_| widget.has_own_id()).unwrap_or_default(),
            icon: first(|view| &view.icon).unwrap_or_default(),
            kind,
            place: (share(centre.x, screen.width), share(centre.y, screen.height)),
            children: texts.take(4).collect(),
            siblings: siblings(screen, index),
            parent: self.titles.first().cloned().unwrap_or_default(),
            neighbours: if wants_context { neighbours(screen, index) } else { Vec::new() },
            text,
        };
        let lineage: Vec<_> = (std::iter::once(index).chain(screen.ancestors(index)))
            .map(|step| (&screen.widgets[step].class, &screen.widgets[step].id))
            .collect();
        let is_large = widget.bounds.height() > screen.height / 4;
        Control {
            selector: selector_for(screen, index),
            path: hash(&lineage),
            tappable: acts(widget),
            long_pressable: widget.long_clickable && widget.role != Role::Field,
            disabled: widget.disabled,
            field: (widget.role == Role::Field).then(|| Field {
                input_type: widget.input_type,
                text: widget.text.clone().unwrap_or_default(),
            }),
            checked,
            row: row.and_then(|row| screen.widgets[row].row),
            is_item,
            is_data: is_item && !self.own_words.contains(&candidate.text),
            is_canvas: is_large && candidate.text.is_empty() && widget.role != Role::Field,
            handlers: widget.handlers.clone(),
            candidate,
        }
    }

    /// A text with links in it, or an action bar's title, takes taps but is no button.
    fn is_heading_or_prose(&self, index: usize) -> bool {
        let widgets = &self.screen.widgets;
        let is_long = text_of(&widgets[index]).is_some_and(|text| text.chars().count() > 40);
        let is_title = |part: usize| widgets[part].id.as_deref() == Some("action_bar_title");
        widgets[index].role == Role::Text && is_long && self.screen.row_of(index).is_none()
            || parts(self.screen, index).into_iter().any(is_title)
    }

    /// A row's listener is often on a layout inside it.
    fn fills(&self, widget: usize, row: usize) -> bool {
        let width = |index: usize| self.screen.widgets[index].bounds.width();
        self.screen.widgets[widget].role != Role::Field && width(widget) * 2 > width(row)
    }

    fn kind(&self, index: usize, checkable: bool, wordless: bool) -> Kind {
        let widget = &self.screen.widgets[index];
        let in_list = self.screen.row_of(index) == Some(index);
        match widget.role {
            Role::Field => Kind::Field,
            Role::Spinner => Kind::Dropdown,
            Role::Slider => Kind::Slider,
            Role::Tab => Kind::Tab,
            _ if !acts(widget) || self.is_heading_or_prose(index) => Kind::Text,
            _ if widget.simple_class() == "BottomNavigationItemView" => Kind::Tab,
            _ if widget.simple_class() == "IconMenuItemView" => Kind::MenuItem,
            _ if in_list && (self.window == WindowKind::Popup || widget.class.contains("Menu")) => {
                Kind::MenuItem
            }
            _ if checkable => Kind::Checkbox,
            _ if in_list => Kind::ListItem,
            _ if wordless => Kind::Icon,
            _ => Kind::Button,
        }
    }
}
