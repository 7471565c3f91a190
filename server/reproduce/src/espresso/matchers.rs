//! The simplest Hamcrest matcher that fits one view of a window and no other.

use std::ops::Range;

use reprose_device::{Role, Screen};

use super::source::Source;

#[derive(Debug, Clone)]
pub(super) enum Match {
    Id(String),
    Text(String),
    Description(String),
    Hint(String),
    Class(String),
    Displayed,
    /// Not hidden, though perhaps scrolled away.
    Visible,
    Root,
    ChildIndex(usize),
    Parent(Box<Match>),
    Sibling(Box<Match>),
    Inside(Box<Match>),
    Holding(Box<Match>),
    All(Vec<Match>),
}

/// Espresso matches against every view, hidden ones too, so this does the same within `scope`.
pub(super) fn unique(screen: &Screen, index: usize, scope: Range<usize>, shown: &Match) -> Match {
    let window = screen.widgets[index].window;
    let is_unique = |matcher: &Match| {
        let others = scope.clone().filter(|&other| screen.widgets[other].window == window);
        others.filter(|&other| matcher.fits(screen, other)).eq([index])
    };
    // Rows share their ids, even while a list has just one.
    let shares_id = screen.row_of(index).is_some_and(|row| row != scope.start);
    let names = names(screen, index, shares_id);
    let basis = names.first().cloned().or_else(|| screen.widgets[index].id.clone().map(Match::Id));
    let basis = basis.unwrap_or_else(|| Match::Class(screen.widgets[index].simple_class().into()));
    let narrowed = surroundings(screen, index).into_iter().map(|more| basis.and(more));
    let plain = (!shares_id).then(|| basis.clone());
    let mut choices = names.iter().cloned().chain(plain).chain(narrowed);
    // A clipped screen does not tell which hidden views would fit too.
    let forms = |choice: Match| {
        [choice.clone(), choice.and(shown.clone())].into_iter().skip(screen.is_clipped.into())
    };
    choices
        .find_map(|choice| forms(choice).find(is_unique))
        .unwrap_or_else(|| by_place(screen, index, shown))
}

fn names(screen: &Screen, index: usize, shares_id: bool) -> Vec<Match> {
    let widget = &screen.widgets[index];
    // A layout that floats the hint has taken it from the field.
    let floats_hint =
        screen.ancestors(index).any(|it| screen.widgets[it].class.contains("TextInputLayout"));
    let names = [
        widget.id.clone().filter(|_| widget.has_own_id() && !shares_id).map(Match::Id),
        widget.fixed_text().map(|text| Match::Text(text.into())),
        widget.description.clone().filter(|_| !shares_id).map(Match::Description),
        widget.hint.clone().filter(|_| !floats_hint).map(Match::Hint),
    ];
    names.into_iter().flatten().collect()
}

/// What may tell the view from its like.
fn surroundings(screen: &Screen, index: usize) -> Vec<Match> {
    let widget = &screen.widgets[index];
    let text = |other: usize| {
        screen.widgets[other].fixed_text().map(|it| Box::new(Match::Text(it.into())))
    };
    let siblings = widget.parent.into_iter().flat_map(|parent| children(screen, parent));
    let id = widget.id.clone().filter(|_| widget.fixed_text().is_some()).map(Match::Id);
    let holding = screen.descendants(index).filter_map(text).take(2).map(Match::Holding);
    let beside = siblings.filter(|&it| it != index).filter_map(text).take(2).map(Match::Sibling);
    // A row's place among its list's children changes with every scroll, and its words do not.
    let in_row = screen.row_of(index).and_then(|row| {
        let label = screen.descendants(row).find_map(text)?;
        let list = unique_name(screen, screen.widgets[row].parent?)?;
        let whole = Match::Parent(Box::new(list)).and(Match::Holding(label));
        Some(if row == index { whole } else { Match::Inside(Box::new(whole)) })
    });
    let inside = (screen
        .ancestors(index)
        .filter(|_| screen.row_of(index).is_none() || widget.role == Role::Text))
    .filter_map(|outer| unique_name(screen, outer))
    .filter(|_| screen.row_of(index).is_none() || widget.fixed_text().is_some())
    .map(|name| Match::Inside(Box::new(name)));
    id.into_iter().chain(holding).chain(beside).chain(in_row).chain(inside.take(3)).collect()
}

fn unique_name(screen: &Screen, index: usize) -> Option<Match> {
    screen.widgets[index].id.clone().map(Match::Id)
}

/// The last resort: which child of a parent that can be named.
fn by_place(screen: &Screen, index: usize, shown: &Match) -> Match {
    let Some(parent) = screen.widgets[index].parent else { return Match::Root };
    let position = children(screen, parent).position(|child| child == index).unwrap_or(0);
    let parent = unique(screen, parent, 0..screen.widgets.len(), shown);
    Match::Parent(Box::new(parent)).and(Match::ChildIndex(position))
}

fn children(screen: &Screen, parent: usize) -> impl Iterator<Item = usize> {
    screen.descendants(parent).filter(move |&it| screen.widgets[it].parent == Some(parent))
}

impl Match {
    pub fn and(&self, other: Self) -> Self {
        let mut all = match self {
            Self::All(all) => all.clone(),
            one => vec![one.clone()],
        };
        match other {
            Self::All(more) => all.extend(more),
            one => all.push(one),
        }
        Self::All(all)
    }

    fn fits(&self, screen: &Screen, index: usize) -> bool {
        let widget = &screen.widgets[index];
        let siblings = || widget.parent.into_iter().flat_map(|parent| children(screen, parent));
        match self {
            Self::Id(id) => widget.id.as_ref() == Some(id),
            Self::Text(text) => widget.text.as_ref() == Some(text),
            Self::Description(text) => widget.description.as_ref() == Some(text),
            Self::Hint(text) => widget.hint.as_ref() == Some(text),
            Self::Class(name) => widget.class.ends_with(name),
            Self::Displayed => !widget.hidden && widget.shown_percent > 0,
            Self::Visible => !widget.hidden,
            Self::Root => widget.parent.is_none(),
            Self::ChildIndex(position) => siblings().nth(*position) == Some(index),
            Self::Parent(parent) => widget.parent.is_some_and(|it| parent.fits(screen, it)),
            Self::Sibling(sibling) => siblings().any(|it| it != index && sibling.fits(screen, it)),
            Self::Inside(outer) => screen.ancestors(index).any(|it| outer.fits(screen, it)),
            Self::Holding(inner) => screen.descendants(index).any(|it| inner.fits(screen, it)),
            Self::All(all) => all.iter().all(|part| part.fits(screen, index)),
        }
    }

    pub fn write(&self, source: &mut Source<'_>) -> String {
        let (method, arguments) = match self {
            Self::Id(id) => return source.with_id(id),
            Self::Text(text) => ("withText", vec![source.string(text)]),
            Self::Description(text) => ("withContentDescription", vec![source.string(text)]),
            Self::Hint(text) => ("withHint", vec![source.string(text)]),
            Self::Class(name) => {
                ("withClassName", vec![source.call("endsWith", &[&source.string(name)])])
            }
            Self::Displayed => ("isDisplayed", Vec::new()),
            Self::Visible => {
                let visibility = source.class("espresso:matcher.ViewMatchers.Visibility");
                ("withEffectiveVisibility", vec![format!("{visibility}.VISIBLE")])
            }
            Self::Root => ("isRoot", Vec::new()),
            Self::ChildIndex(position) => ("withParentIndex", vec![position.to_string()]),
            Self::Parent(other) => ("withParent", vec![other.write(source)]),
            Self::Sibling(other) => ("hasSibling", vec![other.write(source)]),
            Self::Inside(other) => ("isDescendantOfA", vec![other.write(source)]),
            Self::Holding(other) => ("hasDescendant", vec![other.write(source)]),
            Self::All(all) => ("allOf", all.iter().map(|part| part.write(source)).collect()),
        };
        source.call(method, &arguments.iter().map(String::as_str).collect::<Vec<_>>())
    }
}

#[cfg(test)]
mod tests {
    use reprose_device::Widget;

    use super::*;
    use crate::Language;

    #[test]
    fn each_view_gets_the_simplest_matcher_that_fits_no_other() {
        let view = |parent, id: &str, text: &str| Widget {
            parent: Some(parent),
            class: "a.View".into(),
            id: (!id.is_empty()).then(|| id.into()),
            text: (!text.is_empty()).then(|| text.into()),
            shown_percent: 100,
            ..Widget::default()
        };
        let widgets = vec![
            Widget { class: "a.Root".into(), ..Widget::default() },
            view(0, "save", "Save"),
            view(0, "button1", "OK"),
            view(0, "twin", ""),
            Widget { hidden: true, ..view(0, "twin", "") },
            view(0, "list", ""),
            Widget { row: Some(0), ..view(5, "", "") },
            view(6, "name", "Milk"),
            view(6, "star", ""),
            view(0, "bar", ""),
            view(9, "", ""),
            view(9, "", ""),
        ];
        let screen = Screen { widgets, ..Screen::default() };
        let written = [1, 2, 3, 6, 7, 8, 11].map(|index| {
            unique(&screen, index, 0..12, &Match::Displayed)
                .write(&mut Source::new(Language::Java, "a"))
        });
        assert_eq!(
            written,
            [
                r#"withResourceName("save")"#,
                r#"withText("OK")"#,
                r#"allOf(withResourceName("twin"), isDisplayed())"#,
                r#"allOf(withClassName(endsWith("View")), withParent(withResourceName("list")), hasDescendant(withText("Milk")))"#,
                r#"withText("Milk")"#,
                r#"allOf(withResourceName("star"), hasSibling(withText("Milk")))"#,
                r#"allOf(withParent(withResourceName("bar")), withParentIndex(1))"#,
            ]
        );
    }
}
