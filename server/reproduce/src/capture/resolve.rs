//! Settles on a real screen which widget an action means.

use regex::RegexBuilder;
use reprose_device::{
    Bounds, Event, Gesture, Key, Point, Role, Screen, Selector, Widget, WindowKind,
};
use reprose_import::{Action, Aim, Spot};

use crate::page::{owner, selector_for};

/// `None` if it meets nothing that reacts.
pub(super) fn resolve(action: &Action, screen: &Screen) -> Option<Event> {
    match action {
        Action::Plain(event) => Some(event.clone()),
        Action::Touch(_, Aim::At(spot)) if is_beside_a_dialog(*spot, screen) => {
            Some(Event::Key(Key::Back))
        }
        Action::Touch(touch, aim) => {
            let met = find(aim, screen)?;
            // A parent may handle the touches of a view that was named.
            let named = Some(met).filter(|_| !matches!(aim, Aim::At(_)));
            Some(Event::Touch(*touch, selector_for(screen, owner(screen, met).or(named)?)))
        }
        Action::Type(text, aim) => {
            let is_field = |index: &usize| screen.widgets[*index].role == Role::Field;
            let field = find(aim, screen).filter(is_field).or(find(&Aim::Focused, screen))?;
            Some(Event::Type(text.clone(), Selector::of(screen, field)))
        }
        Action::Gesture(gesture, aim) => Some(Event::Gesture(
            *gesture,
            find(aim, screen).map(|widget| Selector::of(screen, widget)),
        )),
        Action::Stroke(from, towards) => {
            let met = find(&Aim::At(*from), screen)?;
            let mut around = std::iter::once(met).chain(screen.ancestors(met));
            let moving = around.find(|&index| screen.widgets[index].scrolls(towards.opposite()));
            let is_vertical =
                matches!(towards, reprose_device::Side::Up | reprose_device::Side::Down);
            Some(match moving.filter(|_| is_vertical) {
                Some(_) => Event::Gesture(Gesture::Scroll(towards.opposite()), None),
                None => {
                    let on = owner(screen, met).filter(|_| moving.is_none());
                    Event::Gesture(Gesture::Swipe(*towards), on.map(|it| selector_for(screen, it)))
                }
            })
        }
    }
}

fn find(aim: &Aim, screen: &Screen) -> Option<usize> {
    let in_reach =
        || (0..screen.widgets.len()).filter(|&index| screen.widgets[index].touch.is_some());
    let widget = |index: usize| &screen.widgets[index];
    match aim {
        Aim::Focused => {
            let fields = || in_reach().filter(|&it| widget(it).role == Role::Field);
            fields().find(|&it| widget(it).focused).or(fields().next())
        }
        Aim::At(spot) => {
            let under = || in_reach().filter(|&it| holds(widget(it).bounds, point(*spot, screen)));
            under().rfind(|&it| owner(screen, it).is_some()).or(under().next_back())
        }
        Aim::Named(named) => in_reach().find(|&it| is_named(widget(it), named)),
        Aim::Pattern { id, text, nth } => {
            let id = id.as_deref().map(|id| matcher(id.rsplit(":id/").next().unwrap_or(id)));
            let text = text.as_deref().map(matcher);
            let fits = |&index: &usize| {
                let Widget { id: own_id, text: own_text, hint, description, .. } = widget(index);
                id.as_ref().is_none_or(|fits| own_id.iter().any(|it| fits(it)))
                    && text.as_ref().is_none_or(|fits| {
                        [own_text, hint, description].into_iter().flatten().any(|it| fits(it))
                    })
            };
            let mut found: Vec<usize> = in_reach().filter(fits).collect();
            // Maestro counts from the top left, and otherwise prefers what can be clicked.
            found.sort_by_key(|&it| {
                (
                    nth.is_none() && owner(screen, it).is_none(),
                    widget(it).bounds.top,
                    widget(it).bounds.left,
                )
            });
            found.get(nth.unwrap_or(1) - 1).copied()
        }
    }
}

/// Accessibility gives a button's text in the capitals in which it is drawn.
fn is_named(widget: &Widget, named: &Selector) -> bool {
    let same = |wanted: &Option<String>, own: &Option<String>| {
        wanted.as_ref().is_none_or(|wanted| {
            own.as_ref().is_some_and(|own| own.to_lowercase() == wanted.to_lowercase())
        })
    };
    same(&named.id, &widget.id)
        && same(&named.text, &widget.text)
        && same(&named.description, &widget.description)
        && named.class.as_ref().is_none_or(|class| widget.class.ends_with(class))
}

fn matcher(pattern: &str) -> impl Fn(&str) -> bool {
    let regex = RegexBuilder::new(&format!("^(?:{pattern})$"))
        .case_insensitive(true)
        .dot_matches_new_line(true)
        .build();
    move |text| text == pattern || regex.as_ref().is_ok_and(|regex| regex.is_match(text))
}

fn is_beside_a_dialog(spot: Spot, screen: &Screen) -> bool {
    let overlay =
        screen.windows.iter().position(|it| it.focused && it.kind != WindowKind::Activity);
    let root = screen.widgets.iter().find(|widget| Some(widget.window) == overlay);
    root.is_some_and(|root| !holds(root.bounds, point(spot, screen)))
}

fn point(spot: Spot, screen: &Screen) -> Point {
    Point { x: (spot.x * screen.width as f32) as i32, y: (spot.y * screen.height as f32) as i32 }
}

fn holds(bounds: Bounds, point: Point) -> bool {
    (bounds.left..bounds.right).contains(&point.x) && (bounds.top..bounds.bottom).contains(&point.y)
}
