use serde::{Deserialize, Serialize};

use crate::{Container, Role, Screen, Widget};

/// Ids that Android gives to a part of every dialog or row, so that they name nothing.
const STOCK_IDS: [&str; 9] =
    ["button1", "button2", "button3", "title", "text1", "text2", "summary", "message", "icon"];

/// Names a widget by what it is and not by where it is. Every part that is given must hold.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Selector {
    pub id: Option<String>,
    pub text: Option<String>,
    pub description: Option<String>,
    pub hint: Option<String>,
    /// Without its package.
    pub class: Option<String>,
    /// Inside this row of a list, from 1. With no other part, the row itself.
    pub row: Option<usize>,
    /// The id of that list.
    pub list: Option<String>,
    /// Which of several that fit, from 1.
    pub nth: Option<usize>,
}

impl Selector {
    /// The simplest selector for the widget: its id, then its text, then its description.
    pub fn of(screen: &Screen, index: usize) -> Self {
        let widget = &screen.widgets[index];
        let row = screen.row_of(index);
        let none = Self::default;
        // Rows share their ids, even while a list has just one.
        let id = widget.id.clone().map(|id| Self { id: Some(id), ..none() });
        let own_id = id.clone().filter(|_| row.is_none() && widget.has_own_id());
        let text = widget.fixed_text().map(|text| Self { text: Some(text.into()), ..none() });
        let description =
            widget.description.clone().map(|text| Self { description: Some(text), ..none() });
        let hint = widget.hint.clone().map(|text| Self { hint: Some(text), ..none() });
        let class = Self { class: Some(widget.simple_class().into()), ..none() };

        let named = [own_id, text, description, hint];
        let mut choices: Vec<Self> = named.iter().flatten().cloned().collect();
        if let Some(row) = row {
            let list = screen.widgets[row].parent.and_then(|list| screen.widgets[list].id.clone());
            let number = screen.widgets[row].row.map(|position| position + 1);
            choices.retain(|choice| choice.description.is_none());
            let part = if row == index { none() } else { id.unwrap_or(class) };
            choices.push(Self { row: number, list, ..part });
        } else {
            choices.extend(id);
            choices.push(class);
        }
        if let Some(unique) = choices.iter().find(|choice| choice.matches(screen) == [index]) {
            return unique.clone();
        }
        let fallback = if row.is_some() { choices.pop() } else { choices.into_iter().next() };
        let mut selector = fallback.unwrap_or_default();
        selector.nth = selector.matches(screen).iter().position(|&i| i == index).map(|n| n + 1);
        selector
    }

    /// The widget that is meant, preferring one that a finger can reach.
    pub fn find(&self, screen: &Screen) -> Option<usize> {
        let found = self.matches(screen);
        match self.nth {
            Some(nth) => found.get(nth.checked_sub(1)?).copied(),
            None => {
                let reachable = found.iter().find(|&&index| screen.widgets[index].touch.is_some());
                reachable.or(found.first()).copied()
            }
        }
    }

    fn matches(&self, screen: &Screen) -> Vec<usize> {
        (0..screen.widgets.len()).filter(|&index| self.fits(screen, index)).collect()
    }

    fn fits(&self, screen: &Screen, index: usize) -> bool {
        let widget = &screen.widgets[index];
        let holds = |wanted: &Option<String>, actual: Option<&str>| {
            wanted.as_deref().is_none_or(|wanted| actual == Some(wanted))
        };
        !widget.hidden
            && holds(&self.id, widget.id.as_deref())
            && (holds(&self.text, widget.text.as_deref())
                // Accessibility gives a button's text in the capitals that it is drawn in.
                || screen.is_clipped && self.text.as_deref().map(str::to_uppercase) == widget.text)
            && holds(&self.description, widget.description.as_deref())
            && holds(&self.hint, widget.hint.as_deref())
            && holds(&self.class, Some(widget.simple_class()))
            && self.row.is_none_or(|number| {
                screen.row_of(index).is_some_and(|row| {
                    let list = screen.widgets[row].parent.map(|list| &screen.widgets[list]);
                    screen.widgets[row].row.map(|position| position + 1) == Some(number)
                        && holds(&self.list, list.and_then(|list| list.id.as_deref()))
                        && (row == index || self.names_a_part())
                })
            })
    }

    fn names_a_part(&self) -> bool {
        [&self.id, &self.text, &self.description, &self.hint, &self.class]
            .iter()
            .any(|part| part.is_some())
    }
}

impl Widget {
    pub fn simple_class(&self) -> &str {
        self.class.rsplit('.').next().unwrap_or_default()
    }

    pub fn has_own_id(&self) -> bool {
        self.id.as_deref().is_some_and(|id| self.role == Role::Field || !STOCK_IDS.contains(&id))
    }

    /// Its text, unless that is typed in, too long to quote, or like a date, time or count
    /// that will be another tomorrow.
    pub fn fixed_text(&self) -> Option<&str> {
        let text = self.text.as_deref().filter(|text| !text.trim().is_empty())?;
        let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|n| !n.is_empty()).count();
        (self.role != Role::Field && text.chars().count() <= 80 && numbers < 2).then_some(text)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.container, Some(Container::AdapterView | Container::RecyclerView))
    }
}

impl Screen {
    /// The row of a list that the widget is, or is in.
    pub fn row_of(&self, widget: usize) -> Option<usize> {
        std::iter::once(widget).chain(self.ancestors(widget)).find(|&index| {
            let candidate = &self.widgets[index];
            // A closed spinner shows its choice as a row.
            candidate.row.is_some()
                && candidate.parent.is_some_and(|list| self.widgets[list].role != Role::Spinner)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn widget(parent: usize, id: &str, text: &str) -> Widget {
        let some = |value: &str| (!value.is_empty()).then(|| value.to_owned());
        let class = "android.widget.TextView".into();
        Widget { parent: Some(parent), id: some(id), text: some(text), class, ..Widget::default() }
    }

    #[test]
    fn each_widget_gets_the_simplest_selector_that_finds_it() {
        let list = Some(Container::AdapterView);
        let widgets = vec![
            Widget { class: "a.Root".into(), ..Widget::default() },
            widget(0, "save", "Save"),
            widget(0, "button1", "OK"),
            widget(0, "", "Twin"),
            widget(0, "", "Twin"),
            Widget { container: list, ..widget(0, "notes", "") },
            Widget { row: Some(6), ..widget(5, "", "") },
            widget(6, "name", "Milk"),
            widget(6, "when", "12:30"),
        ];
        let screen = Screen { widgets, ..Screen::default() };
        let selectors: Vec<_> = (0..9).map(|index| Selector::of(&screen, index)).collect();
        for (index, selector) in selectors.iter().enumerate() {
            assert_eq!(selector.find(&screen), Some(index), "{selector}");
        }
        let written: Vec<_> = selectors.iter().map(Selector::to_string).collect();
        assert_eq!(
            written,
            [
                "class=Root",
                "id=save",
                "text=\"OK\"",
                "text=\"Twin\" nth=1",
                "text=\"Twin\" nth=2",
                "id=notes",
                "row=7 list=notes",
                "text=\"Milk\"",
                "id=when row=7 list=notes",
            ]
        );
    }
}
