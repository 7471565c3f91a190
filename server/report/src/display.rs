//! Short readable forms of steps and values.

use std::fmt::{self, Display, Formatter};

use crate::{Action, Position, Step, SystemStep, Value};

impl Display for Step {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match (&self.system, self.turn_on) {
            (Some(system), _) => write!(f, "{system}")?,
            (_, Some(turn_on)) => write!(f, "turn {}", on_or_off(turn_on))?,
            _ if self.action == Action::Generic => f.write_str("do")?,
            _ => f.write_str(&words(self.action).replace(' ', "-"))?,
        }
        if self.action == Action::Type {
            let values: Vec<String> = self.values.iter().map(shown).collect();
            write!(f, " {}", values.join(" or "))?;
        }
        if let Some(target) = &self.target {
            let preposition = match self.action {
                Action::Type => " into",
                Action::Back => " to",
                _ => "",
            };
            let any = if self.indefinite && self.action != Action::Generic { " any" } else { "" };
            write!(f, "{preposition}{any} {target:?}")?;
        } else if let Some(widget) = self.widget.filter(|_| self.action != Action::Type) {
            write!(f, " {}", words(widget))?;
        }
        for other in &self.other_targets {
            write!(f, " or {other:?}")?;
        }
        if self.action == Action::Generic && !self.values.is_empty() {
            let values: Vec<String> = self.values.iter().map(shown).collect();
            write!(f, " with {}", values.join(" or "))?;
        }
        if let Some(direction) = self.direction {
            write!(f, " {}", words(direction))?;
        }
        if let Some(seconds) = self.seconds {
            write!(f, " {seconds} s")?;
        }
        let notes = [
            self.position.map(|position| position.to_string()),
            self.region.map(words),
            self.rapid.then(|| "rapidly".into()),
            self.same_as.map(|index| format!("as in step {}", index + 1)),
            self.optional.then(|| "optional".into()),
        ];
        let notes: Vec<String> = notes.into_iter().flatten().collect();
        if notes.is_empty() { Ok(()) } else { write!(f, " ({})", notes.join(", ")) }
    }
}

/// A given value is its own text; a described one stands in angle brackets.
impl Display for Value {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Value::Literal(text) => f.write_str(text),
            Value::Empty => Ok(()),
            Value::Any => f.write_str("<anything>"),
            Value::Digits(count) => write!(f, "<{count} digits>"),
            Value::Lines(count) => write!(f, "<{count} lines>"),
            described => write!(f, "<{}>", words(described)),
        }
    }
}

impl Display for Position {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Position::Nth(number) => {
                let ending = match (number % 10, number % 100) {
                    (_, 11..=13) => "th",
                    (1, _) => "st",
                    (2, _) => "nd",
                    (3, _) => "rd",
                    _ => "th",
                };
                write!(f, "{number}{ending}")
            }
            Position::Last => f.write_str("last"),
            Position::All => f.write_str("all"),
            Position::FirstFew(count) => write!(f, "first {count}"),
            Position::LastFew(count) => write!(f, "last {count}"),
        }
    }
}

impl Display for SystemStep {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            SystemStep::Enter => f.write_str("press enter"),
            SystemStep::AirplaneMode(on) => write!(f, "airplane mode {}", on_or_off(*on)),
            SystemStep::DarkMode(on) => write!(f, "dark mode {}", on_or_off(*on)),
            SystemStep::Language(tag) => write!(f, "language {tag}"),
            SystemStep::File(name) => write!(f, "file {name:?}"),
            SystemStep::Other => f.write_str("outside the app"),
            other => f.write_str(&words(other)),
        }
    }
}

fn shown(value: &Value) -> String {
    match value {
        Value::Literal(_) | Value::Empty => format!("{:?}", value.to_string()),
        described => described.to_string(),
    }
}

fn on_or_off(on: bool) -> &'static str {
    if on { "on" } else { "off" }
}

/// A variant's name as words: `TopLeft` is "top left".
fn words(variant: impl fmt::Debug) -> String {
    let mut words = String::new();
    for character in format!("{variant:?}").chars() {
        if character.is_uppercase() && !words.is_empty() {
            words.push(' ');
        }
        words.push(character.to_ascii_lowercase());
    }
    words
}
