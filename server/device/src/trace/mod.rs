//! The `.steps` file. Users keep these, so what parses today must parse in every later release.

mod parse;
mod print;

use crate::{Event, Gesture, Key, Side, Touch};

const FORMAT: u32 = 1;
const FORMAT_COMMENT: &str = "reprose steps, format";
const API_COMMENT: &str = "android api";

const TOUCHES: [(&str, Touch); 3] =
    [("tap", Touch::Tap), ("long-press", Touch::LongPress), ("double-tap", Touch::DoubleTap)];
const KEYS: [(&str, Key); 4] = [
    ("back", Key::Back),
    ("menu", Key::Menu),
    ("enter", Key::Enter),
    ("notifications", Key::Notifications),
];
const SIDES: [(&str, Side); 4] =
    [("up", Side::Up), ("down", Side::Down), ("left", Side::Left), ("right", Side::Right)];
const ZOOMS: [(&str, Gesture); 2] = [("in", Gesture::ZoomIn), ("out", Gesture::ZoomOut)];
const ON_OFF: [(&str, bool); 2] = [("on", true), ("off", false)];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Trace {
    /// The Android version that it was made on.
    pub api: Option<u32>,
    pub lines: Vec<TraceLine>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TraceLine {
    /// Where it was read, from 1; 0 if it was not read from a file.
    pub number: usize,
    /// The comment just above it.
    pub comment: Option<String>,
    pub event: Event,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TraceError {
    pub line: usize,
    pub message: String,
}

impl Trace {
    pub fn events(&self) -> Vec<Event> {
        self.lines.iter().map(|line| line.event.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Selector;

    /// Every construct of format 1. Add to it, but never change a line.
    const FORMAT_1: &str = r#"# reprose steps, format 1
# android api 26

# Open a note
tap id=add
long-press text="Milk \"2%\"" nth=2
double-tap id=star row=3 list=notes
type "a\nb # c" into hint="Title"
swipe left
scroll down on class=ListView
drag up on description="Handle"
zoom in on id=map
zoom out
back
menu
enter
rotate landscape
rotate portrait
home
kill
launch
wait 3
airplane-mode on
dark-mode off
language "pt-BR"
file "Download/a.txt" containing "hello"
expect shown text="Saved"
expect absent text="Error"
expect checked id=box
expect unchecked id=box
expect enabled id=save
expect disabled id=save
expect text "3 notes" in id=count
notifications
"#;

    #[test]
    fn format_1_reads_and_is_written_back_unchanged() {
        let trace = Trace::parse(FORMAT_1).unwrap();
        assert_eq!((trace.api, trace.lines.len()), (Some(26), 30));
        assert_eq!(trace.to_string(), FORMAT_1);
    }

    #[test]
    fn any_line_can_be_deleted() {
        for deleted in 0..FORMAT_1.lines().count() {
            let kept = FORMAT_1.lines().enumerate().filter(|(number, _)| *number != deleted);
            let text = kept.map(|(_, line)| line).collect::<Vec<_>>().join("\r\n");
            assert!(Trace::parse(&text).unwrap().lines.len() >= 28);
        }
    }

    #[test]
    fn hand_edits_are_understood() {
        let trace =
            Trace::parse("\u{feff}  Tap\u{a0} text = OK   # why\ntap text=“Save it”").unwrap();
        let written: Vec<_> = trace.events().iter().map(Event::to_string).collect();
        assert_eq!(written, [r#"tap text="OK""#, r#"tap text="Save it""#]);
    }

    #[test]
    fn errors_name_the_line_and_the_cure() {
        for (text, line, part) in [
            ("back\nclick id=a", 2, "unknown event `click`"),
            ("tap", 1, "names no widget"),
            ("tap text=\"OK", 1, "closing quote"),
            ("tap name=OK", 1, "unknown part `name`"),
            ("tap text=Save it", 1, "quotes"),
            ("tap row=0", 1, "from 1"),
            ("swipe sideways", 1, "up, down, left, right"),
            ("back twice", 1, "unexpected `twice`"),
            ("file \"../x\" containing \"\"", 1, "below the shared storage"),
            ("# reprose steps, format 2\nback", 1, "newer reprose"),
        ] {
            let error = Trace::parse(text).unwrap_err();
            assert_eq!(error.line, line, "{text}");
            assert!(error.message.contains(part), "{text}: {}", error.message);
        }
    }

    #[test]
    fn any_text_survives_a_round_trip() {
        let alphabet: Vec<char> = "a \"\\#=\n\r\t\0é“”😀\u{2028}\u{a0}$*/".chars().collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut text = || -> String {
                (0..random.usize(..8)).map(|_| alphabet[random.usize(..alphabet.len())]).collect()
            };
            let selector = Selector { id: Some(text()), text: Some(text()), ..Selector::default() };
            let event = Event::Type(text(), selector);
            let line = TraceLine { number: 0, comment: Some(text()), event };
            let trace = Trace { api: None, lines: vec![line] };
            assert_eq!(Trace::parse(&trace.to_string()).unwrap().events(), trace.events());
        }
    }
}
