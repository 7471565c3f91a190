//! The words in and around a widget.

use reprose_device::{Bounds, Role, Screen, Widget};

pub(super) fn acts(widget: &Widget) -> bool {
    let is_container = widget.container.is_some() && widget.role != Role::Spinner;
    let touchable = widget.clickable || widget.long_clickable || widget.role == Role::Spinner;
    widget.role == Role::Field || (touchable && !is_container)
}

pub(super) fn text_of(widget: &Widget) -> Option<&str> {
    let text = widget.text.as_deref().map(str::trim).filter(|text| !text.is_empty());
    text.filter(|_| widget.role != Role::Field && !widget.hidden)
}

/// The widget that a touch on this one acts on.
pub(crate) fn owner(screen: &Screen, widget: usize) -> Option<usize> {
    std::iter::once(widget).chain(screen.ancestors(widget)).find(|&i| acts(&screen.widgets[i]))
}

/// The widget itself, and those inside it that do not act on their own.
pub(super) fn parts(screen: &Screen, widget: usize) -> Vec<usize> {
    let inside = screen.descendants(widget);
    let own = inside.filter(|&i| !screen.widgets[i].hidden && owner(screen, i) == Some(widget));
    std::iter::once(widget).chain(own).collect()
}

pub(super) fn shorten(text: &str) -> String {
    text.chars().take(100).collect()
}

/// The texts of the smallest small group around the widget that has any.
pub(super) fn siblings(screen: &Screen, widget: usize) -> Vec<String> {
    let own = widget..screen.descendants(widget).end;
    let texts = |group: usize| -> Vec<String> {
        let others = screen.descendants(group).filter(|index| !own.contains(index));
        others.filter_map(|index| text_of(&screen.widgets[index])).map(shorten).collect()
    };
    let groups = screen.ancestors(widget).take(3).take_while(|&i| !screen.widgets[i].is_list());
    groups.map(texts).find(|texts| !texts.is_empty()).filter(|t| t.len() <= 3).unwrap_or_default()
}

/// The plain texts just left of the widget and just above it, where a form puts its label.
pub(super) fn neighbours(screen: &Screen, widget: usize) -> Vec<String> {
    let Widget { bounds: own, window, .. } = screen.widgets[widget];
    let nearest = |gap: &dyn Fn(Bounds) -> Option<i32>| {
        let plain = screen.widgets.iter().filter(|other| other.window == window && !acts(other));
        let placed = plain.filter_map(|other| Some((gap(other.bounds)?, text_of(other)?)));
        placed.min().map(|(_, text)| shorten(text))
    };
    let slack = own.height() / 4;
    let left = nearest(&|other| {
        let level = (own.top..own.bottom).contains(&other.centre().y);
        (level && other.right <= own.left + slack).then_some(own.left - other.right)
    });
    let above = nearest(&|other| {
        let gap = own.top - other.bottom;
        let over = other.left < own.right && own.left < other.right;
        (over && (-slack..own.height() * 3 / 2).contains(&gap)).then_some(gap)
    });
    left.into_iter().chain(above).collect()
}

/// The heading of the focused window, and the selected tab.
pub(super) fn titles(screen: &Screen) -> Vec<String> {
    let shown = || (0..screen.widgets.len()).filter(|&i| screen.widgets[i].shown_percent > 0);
    let text = |index: usize| text_of(&screen.widgets[index]).map(shorten);
    let plain = |&i: &usize| {
        owner(screen, i).is_none() || screen.widgets[i].id.as_deref() == Some("action_bar_title")
    };
    let heading = (shown().filter(plain).filter(|&i| text(i).is_some()))
        .min_by_key(|&index| screen.widgets[index].bounds.top)
        .and_then(text);
    let in_open_tab = |&index: &usize| {
        let tab = owner(screen, index).map(|tab| &screen.widgets[tab]);
        tab.is_some_and(|tab| tab.role == Role::Tab && tab.selected)
    };
    heading.into_iter().chain(shown().filter(in_open_tab).filter_map(text)).collect()
}

/// The words that a person sees on a widget, or hears for it.
pub(crate) fn label_of(screen: &Screen, widget: usize) -> Option<String> {
    let parts = parts(screen, widget);
    let views = || parts.iter().map(|&part| &screen.widgets[part]);
    let hint = || screen.widgets[widget].hint.clone();
    views()
        .find_map(text_of)
        .map(shorten)
        .or_else(hint)
        .or_else(|| views().find_map(|it| it.description.clone()))
}
