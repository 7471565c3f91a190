use super::{
    API_COMMENT, FORMAT, FORMAT_COMMENT, KEYS, ON_OFF, SIDES, TOUCHES, Trace, TraceError,
    TraceLine, ZOOMS,
};
use crate::{Check, Event, Gesture, Orientation, Selector, Setting};

const EVENTS: &str = "tap, long-press, double-tap, type, swipe, scroll, drag, zoom, back, menu, \
    enter, notifications, rotate, home, launch, kill, wait, airplane-mode, dark-mode, language, \
    file or expect";

type Parsed<T> = Result<T, String>;

impl Trace {
    pub fn parse(text: &str) -> Result<Self, TraceError> {
        let mut trace = Self::default();
        let mut comment = None;
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        for (index, line) in text.split(['\n', '\r']).map(str::trim).enumerate() {
            let number = index + 1;
            let fail = |message| TraceError { line: number, message };
            if let Some(remark) = line.strip_prefix('#').map(str::trim) {
                let setting = |key: &str| -> Option<u32> {
                    remark.strip_prefix(key)?.trim().parse().ok().filter(|_| trace.lines.is_empty())
                };
                match (setting(FORMAT_COMMENT), setting(API_COMMENT)) {
                    (Some(format), _) if format > FORMAT => {
                        return Err(fail(format!(
                            "this trace has format {format}, from a newer reprose. Upgrade to read it."
                        )));
                    }
                    (Some(_), _) => {}
                    (_, Some(api)) => trace.api = Some(api),
                    _ => comment = Some(remark.to_owned()),
                }
            } else if !line.is_empty() {
                let event = Line { rest: line }.whole_event().map_err(fail)?;
                trace.lines.push(TraceLine { number, comment: comment.take(), event });
            }
        }
        Ok(trace)
    }
}

/// What is left of a line, without leading space.
struct Line<'a> {
    rest: &'a str,
}

impl Line<'_> {
    fn whole_event(mut self) -> Parsed<Event> {
        let event = self.event()?;
        if self.at_end() {
            return Ok(event);
        }
        Err(format!("unexpected `{}`. Write one event a line.", self.rest))
    }

    fn event(&mut self) -> Parsed<Event> {
        let verb = self.word().to_lowercase();
        if let Some(touch) = lookup(&TOUCHES, &verb) {
            return Ok(Event::Touch(touch, self.selector()?));
        }
        if let Some(key) = lookup(&KEYS, &verb) {
            return Ok(Event::Key(key));
        }
        Ok(match verb.as_str() {
            "type" => Event::Type(self.value_before("into")?, self.selector()?),
            "swipe" => Event::Gesture(Gesture::Swipe(self.one_of(&SIDES)?), self.place()?),
            "scroll" => Event::Gesture(Gesture::Scroll(self.one_of(&SIDES)?), self.place()?),
            "drag" => Event::Gesture(Gesture::Drag(self.one_of(&SIDES)?), self.place()?),
            "zoom" => Event::Gesture(self.one_of(&ZOOMS)?, self.place()?),
            "rotate" => Event::Rotate(self.one_of(&[
                ("portrait", Orientation::Portrait),
                ("landscape", Orientation::Landscape),
            ])?),
            "home" => Event::Home,
            "launch" => Event::Launch,
            "kill" => Event::Kill,
            "wait" => Event::Wait { seconds: count(&self.value()?)? },
            "airplane-mode" => Event::Set(Setting::AirplaneMode(self.one_of(&ON_OFF)?)),
            "dark-mode" => Event::Set(Setting::DarkMode(self.one_of(&ON_OFF)?)),
            "language" => Event::Set(Setting::Language(language(self.value()?)?)),
            "file" => Event::PushFile {
                path: storage_path(self.value_before("containing")?)?,
                contents: self.value()?,
            },
            "expect" => Event::Expect(self.check()?, self.selector()?),
            _ => return Err(format!("unknown event `{verb}`. Use {EVENTS}.")),
        })
    }

    fn check(&mut self) -> Parsed<Check> {
        let check = self.one_of(&[
            ("shown", Some(Check::Shown)),
            ("absent", Some(Check::Absent)),
            ("checked", Some(Check::Checked(true))),
            ("unchecked", Some(Check::Checked(false))),
            ("enabled", Some(Check::Enabled(true))),
            ("disabled", Some(Check::Enabled(false))),
            ("text", None),
        ])?;
        check.map_or_else(|| self.value_before("in").map(Check::Says), Ok)
    }

    fn place(&mut self) -> Parsed<Option<Selector>> {
        if self.at_end() {
            return Ok(None);
        }
        self.one_of(&[("on", ())])?;
        self.selector().map(Some)
    }

    fn selector(&mut self) -> Parsed<Selector> {
        let mut selector = Selector::default();
        while !self.at_end() {
            let key = self.word().to_lowercase();
            let Some(rest) = self.rest.strip_prefix('=') else {
                return Err(format!(
                    "`{key}` has no `=`. Name a widget as id=save or text=\"Save it\", with quotes around spaces."
                ));
            };
            self.rest = rest.trim_start();
            let value = self.value()?;
            match key.as_str() {
                "id" => selector.id = Some(value),
                "text" => selector.text = Some(value),
                "description" => selector.description = Some(value),
                "hint" => selector.hint = Some(value),
                "class" => selector.class = Some(value),
                "list" => selector.list = Some(value),
                "row" => selector.row = Some(count(&value)? as usize),
                "nth" => selector.nth = Some(count(&value)? as usize),
                _ => {
                    return Err(format!(
                        "unknown part `{key}`. Use id, text, description, hint, class, row, list or nth."
                    ));
                }
            }
        }
        if selector.list.is_some() && selector.row.is_none() {
            return Err("`list` needs a `row`. To name the list itself, use `id`.".into());
        }
        if (Selector { nth: None, ..selector.clone() }) == Selector::default() {
            return Err("this event names no widget. Add one, such as text=\"OK\".".into());
        }
        Ok(selector)
    }

    fn value_before(&mut self, keyword: &'static str) -> Parsed<String> {
        let value = self.value()?;
        self.one_of(&[(keyword, ())])?;
        Ok(value)
    }

    /// A JSON string, a word, or text in the curly quotes that chat tools and word processors put in.
    fn value(&mut self) -> Parsed<String> {
        let unclosed = || "a text lacks its closing quote, or has a bad escape. Write \\\" and \\\\ inside it.";
        if self.rest.starts_with('"') {
            let mut strings = serde_json::Deserializer::from_str(self.rest).into_iter::<String>();
            let text = strings.next().and_then(Result::ok).ok_or_else(unclosed)?;
            self.rest = self.rest[strings.byte_offset()..].trim_start();
            return Ok(text);
        }
        if let Some(rest) = self.rest.strip_prefix('“') {
            let (text, rest) = rest.split_once('”').ok_or_else(unclosed)?;
            self.rest = rest.trim_start();
            return Ok(text.into());
        }
        if self.at_end() {
            return Err("a value is missing. Write \"\" for an empty text.".into());
        }
        Ok(self.word())
    }

    fn one_of<T: Clone>(&mut self, table: &[(&str, T)]) -> Parsed<T> {
        let word = self.word().to_lowercase();
        lookup(table, &word).ok_or_else(|| {
            let names: Vec<_> = table.iter().map(|(name, _)| *name).collect();
            format!("found `{word}` where one of these belongs: {}.", names.join(", "))
        })
    }

    fn word(&mut self) -> String {
        let end = self.rest.find(|c: char| c.is_whitespace() || c == '=');
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        word.into()
    }

    fn at_end(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with('#')
    }
}

fn lookup<T: Clone>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|(name, _)| *name == word).map(|(_, value)| value.clone())
}

fn count(text: &str) -> Parsed<u32> {
    let number = text.parse().ok().filter(|&number| number > 0);
    number.ok_or_else(|| format!("found `{text}` where a whole number from 1 belongs."))
}

fn language(tag: String) -> Parsed<String> {
    if !tag.is_empty() && tag.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
        return Ok(tag);
    }
    Err(format!("`{tag}` is no language tag. Write one such as de or pt-BR."))
}

fn storage_path(path: String) -> Parsed<String> {
    if path.split('/').all(|part| !matches!(part, "" | "." | ".."))
        && path.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c))
    {
        return Ok(path);
    }
    Err(format!(
        "`{path}` is not below the shared storage. Write a path without spaces, such as Download/a.txt."
    ))
}
