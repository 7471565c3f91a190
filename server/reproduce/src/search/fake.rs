//! An app that fits in one string, for the search's own tests.
//!
//! Each line is a screen: `Name: Label > Other, Label > !Exception, Label`. Back returns to the
//! screen before. A label that ends in `_` is a field. `Label > !Exception after Other` fails only
//! if the button `Other` was tapped since the install, or after any `typing`.

use reprose_device::{
    Bounds, Crash, Device, Failure, Foreground, Input, Key, Observation, Role, Screen, Thrown,
    Widget, Window,
};
use reprose_support::Result;

const ROW_HEIGHT: i32 = 100;

pub(super) struct FakeApp {
    screens: Vec<(&'static str, Vec<(&'static str, &'static str)>)>,
    stack: Vec<&'static str>,
    typed: String,
    tapped: Vec<&'static str>,
}

impl FakeApp {
    pub fn new(description: &'static str) -> Self {
        let screen = |line: &'static str| {
            let (name, buttons) = line.trim().split_once(": ")?;
            let buttons = buttons.split(", ").map(|it| it.split_once(" > ").unwrap_or((it, "")));
            Some((name, buttons.collect()))
        };
        let screens = description.lines().filter_map(screen).collect();
        Self { screens, stack: Vec::new(), typed: String::new(), tapped: Vec::new() }
    }

    fn buttons(&self) -> &[(&'static str, &'static str)] {
        let top = self.screens.iter().find(|(name, _)| Some(name) == self.stack.last());
        top.map_or(&[], |(_, buttons)| buttons)
    }

    fn observe(&self, failure: Option<Failure>) -> Observation {
        let button = |(&(label, _), row): (&(&str, &str), i32)| {
            let top = row * ROW_HEIGHT;
            let bounds = Bounds { left: 0, top, right: 500, bottom: top + ROW_HEIGHT };
            let hint = label.strip_suffix('_');
            Widget {
                class: "View".into(),
                role: if hint.is_some() { Role::Field } else { Role::Button },
                text: Some(if hint.is_some() { self.typed.clone() } else { label.into() }),
                hint: hint.map(String::from),
                touch: Some(bounds.centre()),
                shown_percent: 100,
                clickable: true,
                bounds,
                ..Widget::default()
            }
        };
        let screen = Screen {
            foreground: self
                .stack
                .last()
                .map_or(Foreground::Home, |it| Foreground::Activity((*it).into())),
            width: 500,
            height: 1000,
            windows: vec![Window { focused: true, ..Window::default() }],
            widgets: self.buttons().iter().zip(0..).map(button).collect(),
            ..Screen::default()
        };
        Observation { screen, failure }
    }
}

impl Device for FakeApp {
    fn reset(&mut self) -> Result<Observation> {
        self.stack = vec![self.screens[0].0];
        self.typed.clear();
        self.tapped.clear();
        Ok(self.observe(None))
    }

    fn perform(&mut self, input: &Input) -> Result<Observation> {
        match input {
            Input::Tap { at } => {
                let (label, destination) = self.buttons()[(at.y / ROW_HEIGHT) as usize];
                self.tapped.push(label);
                let destination = match destination.split_once(" after ") {
                    Some((_, cause)) if !self.tapped.contains(&cause) => "",
                    Some((destination, _)) => destination,
                    None => destination,
                };
                if let Some(exception) = destination.strip_prefix('!') {
                    let frames =
                        vec![format!("org.app.{}.onClick", self.stack[self.stack.len() - 1])];
                    let cause = Thrown { exception: exception.into(), frames, ..Thrown::default() };
                    return Ok(
                        self.observe(Some(Failure::Crash(Crash { cause, wrappers: Vec::new() })))
                    );
                }
                self.stack.extend(Some(destination).filter(|it| !it.is_empty()));
            }
            Input::Type { text, .. } => {
                self.typed.clone_from(text);
                self.tapped.push("typing");
            }
            Input::Key { key: Key::Back } => drop(self.stack.pop()),
            Input::Launch if self.stack.is_empty() => self.stack.push(self.screens[0].0),
            _ => {}
        }
        Ok(self.observe(None))
    }

    fn screenshot(&mut self) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }
}
