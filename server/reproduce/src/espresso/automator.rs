//! UI Automator's calls for an event on a node of Compose that its test library cannot reach.

use reprose_device::{Check, Event, Gesture, Played, Role, Screen, Selector, Side, Touch, Widget};

use super::{compose::scroller, source::Source};

/// Whether a widget fits a selector.
type Fits<'a> = Box<dyn Fn(&Widget) -> bool + 'a>;

impl Source<'_> {
    pub(super) fn by_automator(&mut self, event: &Event, played: &Played) -> Option<Vec<String>> {
        let device = self.device();
        if let Event::Expect(check @ (Check::Shown | Check::Absent), on) = event {
            let selector = match played.widget {
                Some(index) => self.selector(&played.screen.widgets[index]).0,
                None => self.named(on)?,
            };
            let found = format!("{device}.hasObject({selector})");
            let call = self.call("assertEquals", &[&(*check == Check::Shown).to_string(), &found]);
            return Some(vec![self.statement(&call)]);
        }
        let (screen, index) = (&played.screen, played.widget?);
        let mut calls = Vec::new();
        if let Some(list) = scroller(played, index) {
            let ways = if screen.widgets[list].scrolls_left {
                [Side::Left, Side::Right]
            } else {
                [Side::Up, Side::Down]
            };
            let ways = ways.map(|side| self.direction(side)).join(", ");
            let (list, wanted) =
                (self.object(screen, list), self.selector(&screen.widgets[index]).0);
            calls.push(self.call("swipeUntilShown", &[&list, &wanted, &ways]));
        }
        let object = self.object(screen, index);
        calls.push(match event {
            Event::Touch(Touch::Tap, _) => format!("{object}.click()"),
            Event::Touch(Touch::LongPress, _) => format!("{object}.longClick()"),
            // Its own click waits for the app, which would part the two.
            Event::Touch(Touch::DoubleTap, _) => {
                let point = screen.widgets[index].touch?;
                let tap = format!("{device}.swipe({0}, {1}, {0}, {1}, 10)", point.x, point.y);
                format!("{}\n{tap}", self.statement(&tap))
            }
            Event::Type(text, _) => format!("{object}.setText({})", self.string(text)),
            Event::Gesture(Gesture::ZoomIn, _) => format!("{object}.pinchOpen(0.7f)"),
            Event::Gesture(Gesture::ZoomOut, _) => format!("{object}.pinchClose(0.7f)"),
            Event::Gesture(Gesture::Swipe(side), _) => {
                format!("{object}.swipe({}, 0.7f)", self.direction(*side))
            }
            Event::Gesture(Gesture::Drag(side), _) => {
                format!("{object}.swipe({}, 0.7f, 600)", self.direction(*side))
            }
            Event::Gesture(Gesture::Scroll(side), _) => {
                format!("{object}.swipe({}, 0.7f, 600)", self.direction(side.opposite()))
            }
            Event::Expect(check, _) => {
                let (expected, getter) = match check {
                    Check::Checked(on) => (on.to_string(), "isChecked"),
                    Check::Enabled(on) => (on.to_string(), "isEnabled"),
                    Check::Says(text) if text.is_empty() => ("null".into(), "getText"),
                    Check::Says(text) => (self.string(text), "getText"),
                    Check::Shown | Check::Absent => return None,
                };
                self.call("assertEquals", &[&expected, &format!("{object}.{getter}()")])
            }
            _ => return None,
        });
        Some(calls.iter().map(|call| self.statement(call)).collect())
    }

    fn object(&mut self, screen: &Screen, index: usize) -> String {
        let (selector, fits) = self.selector(&screen.widgets[index]);
        let before = screen.widgets[..index].iter().filter(|it| it.shown_percent > 0 && fits(it));
        self.call_with_index("shown", &selector, before.count())
    }

    /// A phone shows UI Automator no test tags unless the app asks for that, so none is used.
    fn selector<'a>(&mut self, node: &'a Widget) -> (String, Fits<'a>) {
        let by = self.class("androidx.test.uiautomator.By");
        let text = node.text.as_ref().filter(|_| node.role != Role::Field);
        if let Some(text) = text {
            (format!("{by}.text({})", self.string(text)), Box::new(|it| it.text == node.text))
        } else if let Some(text) = &node.description {
            (
                format!("{by}.desc({})", self.string(text)),
                Box::new(|it| it.description == node.description),
            )
        } else if node.container.is_some() {
            (
                format!("{by}.scrollable(true)"),
                Box::new(|it| it.compose.is_some() && it.container.is_some()),
            )
        } else if node.checked.is_some() {
            (
                format!("{by}.checkable(true)"),
                Box::new(|it| it.compose.is_some() && it.checked.is_some()),
            )
        } else {
            (
                format!("{by}.clazz({})", self.string(&node.class)),
                Box::new(|it| it.class == node.class),
            )
        }
    }

    fn named(&mut self, on: &Selector) -> Option<String> {
        let text = on.text.clone().or(on.hint.clone());
        let widget = Widget { text, description: on.description.clone(), ..Widget::default() };
        (widget != Widget::default()).then(|| self.selector(&widget).0)
    }

    fn direction(&mut self, side: Side) -> String {
        let class = self.class("androidx.test.uiautomator.Direction");
        format!("{class}.{}", format!("{side:?}").to_uppercase())
    }
}
