//! Turns an event on a widget into an input at a place.

use crate::{Bounds, Container, Event, Gesture, Input, Point, Role, Screen, Side, Touch, Widget};

/// What a gesture that names no widget is made on.
pub(crate) fn surface(screen: &Screen, gesture: Gesture) -> Option<usize> {
    let moving = match gesture {
        Gesture::Scroll(side) => biggest(screen, |widget| widget.scrolls(side)),
        Gesture::Swipe(side) => biggest(screen, |widget| widget.scrolls(side.opposite())),
        _ => None,
    };
    moving.or((!screen.widgets.is_empty()).then_some(0))
}

pub(crate) fn shown_bounds(screen: &Screen, widget: usize) -> Bounds {
    let whole = screen.widgets[widget].bounds;
    screen.ancestors(widget).map(|index| screen.widgets[index].bounds).fold(whole, |a, b| Bounds {
        left: a.left.max(b.left),
        top: a.top.max(b.top),
        right: a.right.min(b.right),
        bottom: a.bottom.min(b.bottom),
    })
}

/// A line across the middle 70% of the area, away from the edges where drawers listen.
pub(crate) fn stroke(area: Bounds, towards: Side) -> (Point, Point) {
    let Point { x, y } = area.centre();
    let (across, down) = (area.width() * 35 / 100, area.height() * 35 / 100);
    let (dx, dy) = match towards {
        Side::Up => (0, -down),
        Side::Down => (0, down),
        Side::Left => (-across, 0),
        Side::Right => (across, 0),
    };
    (Point { x: x - dx, y: y - dy }, Point { x: x + dx, y: y + dy })
}

pub(crate) fn input(event: &Event, screen: &Screen, widget: Option<usize>) -> Option<Input> {
    let at = || screen.widgets[widget?].touch;
    Some(match event {
        Event::Touch(Touch::Tap, _) => Input::Tap { at: at()? },
        Event::Touch(Touch::LongPress, _) => Input::LongPress { at: at()? },
        Event::Touch(Touch::DoubleTap, _) => Input::DoubleTap { at: at()? },
        Event::Type(..) if screen.widgets[widget?].role != Role::Field => return None,
        Event::Type(text, _) => Input::Type { at: at()?, text: text.clone() },
        Event::Gesture(gesture, _) => gesture_input(*gesture, screen, widget?),
        Event::Key(key) => Input::Key { key: *key },
        Event::Rotate(to) => Input::Rotate { to: *to },
        Event::Home => Input::Home,
        Event::Launch => Input::Launch,
        Event::Kill => Input::Kill,
        Event::Wait { seconds } => Input::Wait { millis: u64::from(*seconds) * 1000 },
        Event::Set(setting) => Input::Set { setting: setting.clone() },
        Event::PushFile { path, contents } => {
            Input::PushFile { path: path.clone(), contents: contents.clone() }
        }
        Event::Expect(..) => return None,
    })
}

fn gesture_input(gesture: Gesture, screen: &Screen, widget: usize) -> Input {
    let area = shown_bounds(screen, widget);
    let at = area.centre();
    let (narrow, wide) = (area.width() / 4, area.width() * 9 / 10);
    match gesture {
        Gesture::Swipe(side) => {
            let (mut from, to) = stroke(area, side);
            if screen.widgets[widget].container == Some(Container::Drawer) && side == Side::Right {
                from.x = area.left + 1;
            }
            Input::Swipe { from, to }
        }
        Gesture::Scroll(side) => {
            let (from, to) = stroke(area, side.opposite());
            Input::Scroll { from, to }
        }
        Gesture::Drag(side) => {
            // A quarter of the screen, since a handle or a row is dragged beyond its own edges.
            let reach = screen.width.min(screen.height) / 4;
            let to = match side {
                Side::Up => Point { y: at.y - reach, ..at },
                Side::Down => Point { y: at.y + reach, ..at },
                Side::Left => Point { x: at.x - reach, ..at },
                Side::Right => Point { x: at.x + reach, ..at },
            };
            Input::Drag { from: at, to }
        }
        Gesture::ZoomIn => Input::Pinch { at, from_span: narrow, to_span: wide },
        Gesture::ZoomOut => Input::Pinch { at, from_span: wide, to_span: narrow },
    }
}

pub(crate) fn reachable(screen: &Screen, widget: usize) -> bool {
    screen.widgets[widget].touch.is_some()
}

pub(crate) fn biggest(screen: &Screen, wanted: impl Fn(&Widget) -> bool) -> Option<usize> {
    (0..screen.widgets.len())
        .filter(|&index| reachable(screen, index) && wanted(&screen.widgets[index]))
        .max_by_key(|&index| {
            let bounds = shown_bounds(screen, index);
            i64::from(bounds.width()) * i64::from(bounds.height())
        })
}
