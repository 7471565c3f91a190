//! `uiautomator dump` says that a view scrolls, but not to which side, nor which rows it shows.
//! This works both out from how the content has moved.

use std::collections::HashMap;

use crate::{Bounds, Container, Foreground, Input, Screen};

/// The index of a widget that scrolls.
#[derive(Clone, Copy)]
pub(super) struct Scroller(pub usize);

#[derive(Default)]
pub(super) struct Scrolling {
    seen: HashMap<(Foreground, usize, String, Option<String>), Position>,
}

#[derive(Default, Clone)]
struct Position {
    /// The text of each row, or of each text view where there are no rows, and where it is.
    content: Vec<(String, Bounds)>,
    first_row: usize,
    is_past_start: bool,
    is_at_end: bool,
}

impl Scrolling {
    pub fn follow(&mut self, screen: &mut Screen, scrollers: &[Scroller], input: &Input) {
        for &scroller in scrollers {
            let widget = &screen.widgets[scroller.0];
            let depth = screen.ancestors(scroller.0).count();
            let key = (screen.foreground.clone(), depth, widget.class.clone(), widget.id.clone());
            let position = self.seen.entry(key).or_default();
            *position = position.after(scroller.content(screen), scroller.push(screen, input));
            scroller.allow(screen, position.is_past_start, !position.is_at_end);
            for row in scroller.children(screen) {
                let row = &mut screen.widgets[row].row;
                *row = row.map(|row| row + position.first_row);
            }
        }
        (0..screen.widgets.len()).for_each(|index| Scroller(index).mark_cut(screen));
    }
}

impl Position {
    /// `forward` is which way a stroke has just pushed it.
    fn after(&self, content: Vec<(String, Bounds)>, forward: Option<bool>) -> Self {
        let texts = |content: &[(String, Bounds)]| {
            content.iter().map(|it| it.0.clone()).collect::<Vec<_>>()
        };
        let shift = shift(&texts(&self.content), &texts(&content), forward);
        let moved = |by: isize| self.first_row.saturating_add_signed(by);
        match (forward, shift) {
            // It scrolls, so what cannot go one way can go the other.
            (Some(true), _) if content == self.content => {
                Self { is_at_end: true, is_past_start: true, ..self.clone() }
            }
            (Some(false), _) if content == self.content => Self { content, ..Self::default() },
            (Some(forward), shift) => {
                let page = self.content.len() as isize * if forward { 1 } else { -1 };
                Self {
                    content,
                    first_row: moved(shift.unwrap_or(page)),
                    is_past_start: true,
                    is_at_end: false,
                }
            }
            (None, Some(shift)) if self.is_past_start => {
                let is_at_end = self.is_at_end && texts(&content) == texts(&self.content);
                Self { content, first_row: moved(shift), is_past_start: true, is_at_end }
            }
            (None, _) => Self { content, ..Self::default() },
        }
    }
}

/// By how many rows `new` lies further down than `old`, if they share any.
fn shift(old: &[String], new: &[String], forward: Option<bool>) -> Option<isize> {
    let (back, ahead) = (-(new.len() as isize), old.len() as isize);
    let range = match forward {
        Some(true) => 0..=ahead,
        Some(false) => back..=0,
        None => back..=ahead,
    };
    let shared = |shift: isize| {
        let same = |(row, text): &(usize, &String)| {
            !text.is_empty()
                && row.checked_add_signed(shift).and_then(|row| old.get(row)) == Some(*text)
        };
        new.iter().enumerate().filter(same).count()
    };
    range
        .map(|shift| (shared(shift), -shift.abs(), shift))
        .max()
        .filter(|best| best.0 > 0)
        .map(|best| best.2)
}

impl Scroller {
    pub fn allow(self, screen: &mut Screen, backward: bool, forward: bool) {
        let is_sideways = self.is_sideways(screen);
        let widget = &mut screen.widgets[self.0];
        match widget.container {
            None => {}
            Some(_) if is_sideways => {
                (widget.scrolls_left, widget.scrolls_right) = (backward, forward)
            }
            Some(_) => (widget.scrolls_up, widget.scrolls_down) = (backward, forward),
        }
    }

    fn children(self, screen: &Screen) -> Vec<usize> {
        screen.descendants(self.0).filter(|&it| screen.widgets[it].parent == Some(self.0)).collect()
    }

    fn is_sideways(self, screen: &Screen) -> bool {
        let widget = &screen.widgets[self.0];
        let bounds: Vec<Bounds> =
            self.children(screen).iter().map(|&it| screen.widgets[it].bounds).collect();
        let in_a_line =
            bounds.len() > 1 && bounds.windows(2).all(|pair| pair[0].right <= pair[1].left);
        let in_pager =
            widget.parent.is_some_and(|it| screen.widgets[it].container == Some(Container::Pager));
        in_a_line
            || in_pager && widget.is_list() && bounds.len() == 1
            || widget.container == Some(Container::Pager)
            || widget.class.contains("Horizontal")
    }

    fn content(self, screen: &Screen) -> Vec<(String, Bounds)> {
        let words = |index: usize| {
            screen.widgets[index].text.clone().or(screen.widgets[index].description.clone())
        };
        let first_words =
            |row: usize| (row..screen.descendants(row).end).find_map(words).unwrap_or_default();
        let parts = match screen.widgets[self.0].is_list() {
            true => self.children(screen),
            false => screen.descendants(self.0).filter(|&it| words(it).is_some()).collect(),
        };
        parts.into_iter().map(|part| (first_words(part), screen.widgets[part].bounds)).collect()
    }

    /// Whether the input was a stroke along it, and if so whether towards its end.
    fn push(self, screen: &Screen, input: &Input) -> Option<bool> {
        let (Input::Scroll { from, to } | Input::Swipe { from, to }) = input else { return None };
        let area = screen.widgets[self.0].bounds;
        let is_inside = (area.left..=area.right).contains(&from.x)
            && (area.top..=area.bottom).contains(&from.y);
        let way = if self.is_sideways(screen) { from.x - to.x } else { from.y - to.y };
        (is_inside && way != 0).then_some(way > 0)
    }

    /// A node's bounds end at the edge. One that touches an edge with more behind it reaches past it.
    fn mark_cut(self, screen: &mut Screen) {
        let holder = &screen.widgets[self.0];
        let (frame, up, down) = (holder.bounds, holder.scrolls_up, holder.scrolls_down);
        for index in screen.descendants(self.0).filter(|_| up || down) {
            let widget = &mut screen.widgets[index];
            match (widget.bounds.top <= frame.top, widget.bounds.bottom >= frame.bottom) {
                (true, false) if up => widget.bounds.top = frame.top - 1,
                (false, true) if down => widget.bounds.bottom = frame.bottom + 1,
                _ => continue,
            }
            widget.shown_percent = widget.shown_percent.min(50);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(names: &str) -> Vec<(String, Bounds)> {
        names.chars().map(|name| (name.into(), Bounds::default())).collect()
    }

    #[test]
    fn rows_are_counted_from_how_they_move() {
        let mut position = Position::default();
        let mut check = |names, forward, expected: (usize, bool, bool)| {
            position = position.after(rows(names), forward);
            assert_eq!(
                (position.first_row, position.is_past_start, position.is_at_end),
                expected,
                "{names}"
            );
        };
        check("abcd", None, (0, false, false));
        check("bcde", None, (0, false, false));
        check("defg", Some(true), (2, true, false));
        check("hijk", Some(true), (6, true, false));
        check("hijk", Some(true), (6, true, true));
        check("hijk", None, (6, true, true));
        check("fghi", Some(false), (4, true, false));
        check("wxyz", None, (0, false, false));
    }
}
