use reprose_support::Result;

use crate::{
    Check, Container, Device, Event, Failure, Input, Observation, Screen, Selector, Side, Widget,
    aim::{biggest, input, reachable, shown_bounds, stroke, surface},
};

/// Espresso refuses to touch a view that shows less of itself.
pub const WELL_SHOWN_PERCENT: u8 = 90;
const MOST_SCROLLS: usize = 60;
const MOST_WAITS: usize = 4;

/// Plays events on a device: finds their widgets, and scrolls to them where it must.
pub struct Player<'a> {
    device: &'a mut dyn Device,
    now: Observation,
}

/// How an event met the screen.
#[derive(Debug, Clone)]
pub struct Played {
    /// The screen that it acted on, after any scrolling.
    pub screen: Screen,
    pub widget: Option<usize>,
    pub scrolled: bool,
    /// What a field held after typing, since a keyboard drops what the field does not accept.
    pub typed: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Replay {
    /// One for each event that was played, up to the one that ended the replay.
    pub played: Vec<Played>,
    pub end: End,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum End {
    #[default]
    Completed,
    /// The next event's widget is not there.
    NoWidget,
    /// The last event played is an expectation that does not hold.
    Unmet,
    Failed(Failure),
}

impl<'a> Player<'a> {
    /// Nothing is on the screen before the first [`Player::reset`] or [`Player::replay`].
    pub fn new(device: &'a mut dyn Device) -> Self {
        Self { device, now: Observation::default() }
    }

    pub fn screen(&self) -> &Screen {
        &self.now.screen
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.now.failure.as_ref()
    }

    pub fn screenshot(&mut self) -> Result<Option<Vec<u8>>> {
        if self.failure().is_some() { Ok(None) } else { self.device.screenshot() }
    }

    pub fn reset(&mut self) -> Result<()> {
        self.now = self.device.reset()?;
        Ok(())
    }

    /// Plays the events on a fresh install.
    pub fn replay(&mut self, events: &[Event]) -> Result<Replay> {
        self.reset()?;
        let mut replay = Replay::default();
        for event in events {
            let Some(played) = self.play(event)? else {
                replay.end = End::NoWidget;
                break;
            };
            replay.played.push(played);
            if let Event::Expect(check, on) = event
                && check.holds(on, self.screen()) == Some(false)
            {
                replay.end = End::Unmet;
                break;
            }
        }
        if let Some(failure) = self.failure() {
            replay.end = End::Failed(failure.clone());
        }
        Ok(replay)
    }

    /// `None` if the event's widget is not there, or the app has failed before it.
    pub fn play(&mut self, event: &Event) -> Result<Option<Played>> {
        // A phone looks idle while its app waits for a timer or for the network.
        for _ in 0..MOST_WAITS {
            let is_late = match event {
                Event::Expect(check @ (Check::Shown | Check::Absent), on) => {
                    check.holds(on, self.screen()) == Some(false)
                }
                _ => event.selector().is_some_and(|it| it.find(self.screen()).is_none()),
            };
            let may_scroll =
                self.screen().main_list().is_some() && !matches!(event, Event::Expect(..));
            if !self.screen().is_clipped || !is_late || may_scroll || self.failure().is_some() {
                break;
            }
            self.now = self.device.perform(&Input::Wait { millis: 1000 })?;
        }
        let mut scrolled = false;
        let widget = match event {
            Event::Expect(Check::Shown | Check::Absent, on) => on.find(self.screen()),
            Event::Gesture(gesture, None) => surface(self.screen(), *gesture),
            _ => match event.selector() {
                Some(selector) => {
                    let found = self.reveal(selector, &mut scrolled)?;
                    let (screen, is_read) = (self.screen(), matches!(event, Event::Expect(..)));
                    // A text can be read where another view takes its touches.
                    let serves = |it: &usize| {
                        reachable(screen, *it) || is_read && screen.widgets[*it].shown_percent > 0
                    };
                    let Some(found) = found.filter(serves) else { return Ok(None) };
                    Some(found)
                }
                None => None,
            },
        };
        if self.failure().is_some() {
            return Ok(None);
        }
        let screen = self.screen().clone();
        if !matches!(event, Event::Expect(..)) {
            let Some(input) = input(event, &screen, widget) else { return Ok(None) };
            self.now = self.device.perform(&input)?;
        }
        let typed = match event {
            Event::Type(text, field) => field.find(self.screen()).and_then(|field| {
                let held = self.screen().widgets[field].text.clone().unwrap_or_default();
                // Anything but a dropped character is the app's own doing, and it will do that again.
                let mut offered = text.chars();
                held.chars().all(|kept| offered.any(|c| c == kept)).then_some(held)
            }),
            _ => None,
        };
        let typed = typed.filter(|held| !held.is_empty());
        Ok(Some(Played { screen, widget, scrolled, typed }))
    }

    /// Moves the container by most of a page. False if it is at its end.
    pub fn scroll(&mut self, container: usize, towards: Side) -> Result<bool> {
        let screen = self.screen();
        let movable = screen.widgets.get(container).is_some_and(|it| it.scrolls(towards));
        if self.failure().is_some() || !movable {
            return Ok(false);
        }
        let (from, to) = stroke(shown_bounds(screen, container), towards.opposite());
        let after = self.device.perform(&Input::Scroll { from, to })?;
        let moved = after.failure.is_none() && after.screen.widgets != self.screen().widgets;
        self.now = after;
        Ok(moved)
    }

    fn reveal(&mut self, selector: &Selector, scrolled: &mut bool) -> Result<Option<usize>> {
        // Down to the end, then up to the start, unless the widget or its row number tells the way.
        let mut sweep = vec![Side::Up, Side::Down];
        let mut last = None;
        for _ in 0..MOST_SCROLLS {
            let screen = self.screen();
            let way = match selector.find(screen) {
                // Turning back means that it is too big to be shown well.
                Some(found) => way_to(screen, found)
                    .filter(|(_, side)| last != Some(side.opposite()) || !reachable(screen, found)),
                None => screen.main_list().and_then(|list| {
                    let side = way_to_row(screen, list, selector).or(sweep.last().copied())?;
                    Some((list, side))
                }),
            };
            let Some((container, side)) = way else { break };
            if self.scroll(container, side)? {
                *scrolled = true;
                last = Some(side);
            } else if selector.find(self.screen()).is_some() || sweep.pop().is_none() {
                break;
            }
        }
        Ok(selector.find(self.screen()))
    }
}

impl Widget {
    pub fn scrolls(&self, towards: Side) -> bool {
        match towards {
            Side::Up => self.scrolls_up,
            Side::Down => self.scrolls_down,
            Side::Left => self.scrolls_left,
            Side::Right => self.scrolls_right,
        }
    }
}

impl Screen {
    /// The biggest list that has rows beyond its edges.
    pub fn main_list(&self) -> Option<usize> {
        let conceals = |widget: &Widget| {
            widget.is_list() || self.is_clipped && widget.container == Some(Container::ScrollView)
        };
        biggest(self, |widget| conceals(widget) && (widget.scrolls_up || widget.scrolls_down))
    }

    /// Whether scrolling would show more of the widget.
    pub fn scrolls_to(&self, widget: usize) -> bool {
        way_to(self, widget).is_some()
    }
}

fn way_to(screen: &Screen, widget: usize) -> Option<(usize, Side)> {
    let Widget { bounds, shown_percent, .. } = screen.widgets[widget];
    if shown_percent >= WELL_SHOWN_PERCENT {
        return None;
    }
    screen.ancestors(widget).find_map(|index| {
        let container = &screen.widgets[index];
        let frame = shown_bounds(screen, index);
        let scrollable = container.is_list() || container.container == Some(Container::ScrollView);
        let beyond = [
            (Side::Down, bounds.bottom > frame.bottom),
            (Side::Up, bounds.top < frame.top),
            (Side::Right, bounds.right > frame.right),
            (Side::Left, bounds.left < frame.left),
        ];
        let (side, _) = beyond.into_iter().find(|&(side, out)| out && container.scrolls(side))?;
        (scrollable && reachable(screen, index)).then_some((index, side))
    })
}

fn way_to_row(screen: &Screen, list: usize, selector: &Selector) -> Option<Side> {
    let mut rows = screen.descendants(list).filter_map(|index| screen.widgets[index].row);
    Some(if selector.row? <= rows.next()? { Side::Up } else { Side::Down })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Trace;

    struct CoveredLabel;

    impl Device for CoveredLabel {
        fn reset(&mut self) -> Result<Observation> {
            let (id, text) = (Some("clock".into()), Some("5:00".into()));
            let label = Widget { id, text, shown_percent: 100, ..Widget::default() };
            Ok(Observation {
                screen: Screen { widgets: vec![label], ..Screen::default() },
                failure: None,
            })
        }

        fn perform(&mut self, _: &Input) -> Result<Observation> {
            self.reset()
        }

        fn screenshot(&mut self) -> Result<Option<Vec<u8>>> {
            Ok(None)
        }
    }

    #[test]
    fn a_text_that_takes_no_touch_can_be_checked_but_not_tapped() {
        let end = |line| {
            Player::new(&mut CoveredLabel)
                .replay(&Trace::parse(line).unwrap().events())
                .unwrap()
                .end
        };
        assert_eq!(end(r#"expect text "5:00" in id=clock"#), End::Completed);
        assert_eq!(end(r#"expect text "9:00" in id=clock"#), End::Unmet);
        assert_eq!(end("tap id=clock"), End::NoWidget);
    }
}
