//! Text to type: what the report describes, or else what the field would accept.

use reprose_matching::words;
use reprose_report::Value;

use crate::page::{Control, Field};

/// What a reporter who gives no value may have typed, likeliest first.
pub(super) const UNSTATED: [Value; 5] =
    [Value::Any, Value::Invalid, Value::Empty, Value::Digits(12), Value::SpecialCharacters];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Content {
    Number,
    Phone,
    Date,
    Email,
    Url,
    Password,
    Words,
}

pub(super) fn text_for(value: &Value, control: &Control, field: &Field) -> String {
    let content = content(control, field);
    match value {
        Value::Literal(text) => text.clone(),
        Value::Empty => String::new(),
        Value::Any => {
            let [first, second] = fitting(content);
            if field.text == first { second } else { first }.into()
        }
        Value::VeryLong if content == Content::Number => "9".repeat(40),
        Value::VeryLong => "long text ".repeat(100).trim_end().into(),
        Value::Invalid if content == Content::Number => ".".into(),
        Value::Invalid => "not valid".into(),
        Value::Digits(count) => "9".repeat(*count),
        Value::Negative => "-1".into(),
        Value::Whitespace => " ".into(),
        Value::SpecialCharacters => r#"a'b"c%/\<&(*?"#.into(),
        Value::NonAscii => "é漢😀".into(),
        Value::Lines(count) => vec!["line"; *count].join("\n"),
    }
}

fn fitting(content: Content) -> [&'static str; 2] {
    match content {
        Content::Number => ["5", "7"],
        Content::Phone => ["5550100", "5550101"],
        Content::Date => ["2020-01-15", "2020-02-20"],
        Content::Email => ["user@example.com", "other@example.com"],
        Content::Url => ["http://example.com/", "http://example.org/"],
        Content::Password => ["Secret123", "Secret456"],
        Content::Words => ["Test", "Other"],
    }
}

/// From the field's `InputType` if that is specific, and otherwise from the words around it.
fn content(control: &Control, field: &Field) -> Content {
    let (class, variation) = (field.input_type & 0xf, field.input_type & 0xff0);
    match (class, variation) {
        (2, _) => return Content::Number,
        (3, _) => return Content::Phone,
        (4, _) => return Content::Date,
        (_, 0x10) => return Content::Url,
        (_, 0x20 | 0xd0) => return Content::Email,
        (_, 0x80 | 0x90 | 0xe0) => return Content::Password,
        _ => {}
    }
    let about = &control.candidate;
    let label = about.neighbours.first().map_or("", String::as_str);
    let names = words(&format!("{} {} {label} {}", about.hint, about.identifier, field.text));
    let named = |known: &str| known.split(' ').any(|word| names.iter().any(|name| name == word));
    [
        ("email mail", Content::Email),
        ("url link server host website http https feed", Content::Url),
        ("phone mobile", Content::Phone),
        ("number amount price count quantity port age year", Content::Number),
    ]
    .into_iter()
    .find(|(known, _)| named(known))
    .map_or(Content::Words, |(_, content)| content)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(hint: &str, input_type: u32, text: &str, value: Value) -> String {
        let mut control = Control::default();
        control.candidate.hint = hint.into();
        text_for(&value, &control, &Field { input_type, text: text.into() })
    }

    #[test]
    fn a_value_fits_its_field() {
        assert_eq!(check("", 2, "", Value::Any), "5");
        assert_eq!(check("", 0x21, "", Value::Any), "user@example.com");
        assert_eq!(check("Feed URL", 1, "", Value::Any), "http://example.com/");
        assert_eq!(check("", 2, "", Value::VeryLong).len(), 40);
    }

    #[test]
    fn a_change_differs_from_what_is_there() {
        assert_eq!(check("Name", 1, "Test", Value::Any), "Other");
    }
}
