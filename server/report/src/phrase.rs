//! Reads a noun phrase that points at something on the screen.

use crate::{
    Position, Region, Step, WidgetWord,
    lexicon::{self, DETERMINERS, PREPOSITIONS},
    text::{among, pattern},
    tokens::{Kind, Labels, Token, Tokens},
};

pub(crate) const EXAMPLES: &str = "e.g e.g. eg eg. i.e i.e. ie like such say example instance ex";

#[derive(Debug, Clone, Default)]
pub(crate) struct Phrase<'a> {
    pub name: Option<String>,
    pub others: Vec<String>,
    pub exact: bool,
    pub indefinite: bool,
    pub widget: Option<WidgetWord>,
    pub position: Option<Position>,
    pub region: Option<Region>,
    /// "it", "them", "the same".
    pub refers_back: bool,
    /// The phrase up to its first preposition.
    pub head: Vec<Token<'a>>,
    /// The rest, each part with its preposition.
    pub tails: Vec<Vec<Token<'a>>>,
}

impl<'a> Phrase<'a> {
    pub fn read(tokens: &[Token<'a>], labels: &Labels) -> Self {
        let mut phrase = Phrase::default();
        let mut rest = phrase.without_quantifier(tokens);
        let mut parts = Vec::new();
        while !rest.is_empty() {
            let (part, after) = rest.split_at(part_length(rest));
            parts.push(part.to_vec());
            rest = after;
        }
        parts.retain(|part| !phrase.take_region(part));
        let mut parts = parts.into_iter();
        phrase.head = parts.next().unwrap_or_default();
        phrase.tails = parts.collect();

        let head = phrase.head.clone();
        let mut alternatives = head.as_slice();
        while !alternatives.is_empty() {
            let end = alternatives.seek("or /").unwrap_or(alternatives.len());
            phrase.read_head(&alternatives[..end], labels);
            alternatives = alternatives.get(end + 1..).unwrap_or_default();
        }
        phrase.read_tails(labels);
        phrase
    }

    /// A step with this phrase as its target.
    pub fn step(&self) -> Step {
        Step {
            target: self.name.clone(),
            other_targets: self.others.clone(),
            exact: self.exact,
            indefinite: self.indefinite,
            widget: self.widget,
            position: self.position,
            region: self.region,
            ..Step::default()
        }
    }

    /// Takes off "one of" and its like.
    fn without_quantifier<'t>(&mut self, tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
        let words = tokens.skipping("any the a");
        let of = if tokens.at(1, "of") { tokens } else { words };
        if !of.at(1, "of") || !of.at(0, "one any some all each either both couple few") {
            return tokens;
        }
        if of.at(0, "all each both") {
            self.position = Some(Position::All);
        }
        self.indefinite = true;
        &of[2..]
    }

    /// Whether the part says nothing but a region, such as "in the top right corner".
    fn take_region(&mut self, part: &[Token]) -> bool {
        let is_region = pattern!(
            r"^(?:in|on|at|from|of) (?:very |far )?(?:(?:top|bottom|upper|lower|left|right) ?)+",
            r"(?:hand ?)?(?:corner|side|bar|edge|part)?$",
        );
        let plain = part.plain();
        if is_region.is_match(&plain) {
            self.region = region(&plain);
            return true;
        }
        pattern!(r"^(?:of|on|in|at) (?:screen|page|app|display|tool ?bar|action ?bar|app bar)$")
            .is_match(&plain)
    }

    fn read_head(&mut self, tokens: &[Token], labels: &Labels) {
        let mut words = tokens;
        while words.last().is_some_and(|last| last.kind == Kind::Mark) && words.len() > 1 {
            words = &words[..words.len() - 1];
        }
        words = self.without_modifiers(words);
        let is_label = |words: &[Token]| labels.contains(&words.written());
        if let Some(quote) = words.iter().position(Token::is_quote) {
            let around = words.iter().filter_map(|token| widget_word(&token.word));
            self.widget = around.into_iter().next_back().or(self.widget);
            return self.add_name(words[quote].raw.trim().to_owned(), true);
        }
        let mut kind = None;
        if self.indefinite && words.len() == 1 && words.at(0, "options") {
            (kind, words) = (Some(WidgetWord::MenuItem), &[]);
        }
        while let Some((widget, length)) = trailing_widget(words) {
            // A word such as "list" may be the label's own end, or the whole of it.
            let is_name = words.len() > length || words[0].is_capitalized();
            if is_name && is_label(words) && (kind.is_some() || !words.has("button")) {
                break;
            }
            kind = kind.or(Some(widget));
            words = &words[..words.len() - length];
        }
        if kind.is_none() && words.len() > 1 && !is_label(words) {
            let leading = "button tab option checkbox field edittext textview icon menu item";
            let count = words.len() - words.skipping(leading).len();
            if count > 0 && count < words.len() {
                kind = widget_word(&words[0].word);
                words = words[count..].skipping(": called named");
            }
        }
        self.widget = kind.or(self.widget);
        if let [only] = words
            && let Some(number) = only.word.strip_prefix('#').and_then(lexicon::number)
        {
            self.position = Some(Position::Nth(number.max(1)));
        } else if !words.is_empty() {
            self.add_name(words.written(), !self.indefinite && is_label(words));
        } else if self.position.is_none() && kind == Some(WidgetWord::ListItem) {
            self.indefinite = true;
        }
    }

    /// Takes off the articles, ordinals and the like that open a phrase.
    fn without_modifiers<'t, 'b>(&mut self, mut words: &'t [Token<'b>]) -> &'t [Token<'b>] {
        while let Some((first, rest)) = words.split_first() {
            let count = rest.first().and_then(|next| {
                lexicon::number(&next.word)
                    .or(next.is("few").then_some(3))
                    .filter(|_| rest.len() > 1)
            });
            let names_thing = !rest.is_empty() && !rest.at(0, "button tab");
            if first.label > 1 && (first.is_capitalized() || first.label == words.len()) {
                break;
            } else if first.is("it them this that these those they same") && !first.is_capitalized()
            {
                self.refers_back = true;
            } else if first.is("all every each both") && (names_thing || !first.is_capitalized()) {
                self.position = Some(Position::All);
            } else if first.is("a an any some another other random arbitrary existing one whatever")
                && !(first.is_capitalized() && rest.is_empty())
                || first.is("something anything anywhere somewhere")
            {
                self.indefinite |= !first.is("one") || self.position.is_none() && !self.refers_back;
            } else if first.is("first last")
                && let Some(count) = count
            {
                let few = if first.is("first") { Position::FirstFew } else { Position::LastFew };
                self.position = Some(few(count));
                words = rest;
            } else if first.is("several multiple few many two three four five 2 3 4 5")
                && names_thing
                && words.iter().any(|word| word.word.ends_with('s'))
                && !rest.has("dots points lines bars")
            {
                self.position = Some(Position::FirstFew(lexicon::number(&first.word).unwrap_or(3)));
            } else if first.is("last final bottommost") && names_thing && !rest.at(0, "name") {
                self.position = Some(Position::Last);
            } else if let Some(number) = lexicon::ordinal(&first.word)
                && !rest.at(0, "name")
            {
                self.position = Some(Position::Nth(number));
            } else if first.is("topmost") {
                self.position = Some(Position::Nth(1));
            } else if let Some(found) = region(&first.word).filter(|_| !rest.is_empty())
                && !first.is_capitalized()
                && !rest.at(0, "arrow")
            {
                let both = format!("{} {}", first.word, rest[0].word);
                let is_corner = region(&rest[0].word).is_some();
                self.region = if is_corner { region(&both) } else { Some(found) };
                words = if is_corner { rest } else { words };
            } else if !(first.is(DETERMINERS)
                || first.is("either just newly recently previously created added little small")
                    && names_thing
                    && !first.is_capitalized())
            {
                break;
            }
            words = &words[1..];
        }
        words
    }

    fn add_name(&mut self, name: String, exact: bool) {
        if self.name.is_some() {
            return self.others.push(name);
        }
        if pattern!(r"^[A-Za-z+-]+/[A-Za-z+-]+$").is_match(&name) {
            self.others.extend(name.split('/').map(str::to_owned));
        }
        if pattern!(r"(?i)^(?:fab|floating(?: action)?)$").is_match(&name) {
            self.others.extend(["+", "add"].map(str::to_owned));
        }
        (self.name, self.exact) = (Some(name).filter(|name| !name.is_empty()), exact);
    }

    /// "a folder named X" and "the box next to X" say what to look for after the head.
    fn read_tails(&mut self, labels: &Labels) {
        for tail in self.tails.clone() {
            let words = tail.skipping(EXAMPLES).skipping(PREPOSITIONS).skipping(NAMING);
            let mut inner = Phrase::default();
            inner.read_head(words, labels);
            let Some(name) = inner.name else { continue };
            let describes = tail.at(0, "next beside besides near for of with");
            if tail.at(0, NAMING) || self.name.is_none() && describes && !self.refers_back {
                self.others.extend(self.name.replace(name));
                self.exact = inner.exact || tail.at(0, NAMING);
                self.indefinite = inner.indefinite;
            } else if tail.at(0, EXAMPLES) {
                self.others.push(name);
            }
        }
    }
}

pub(crate) const NAMING: &str = "named called labeled labelled titled saying";

/// The length of the part that `tokens` starts with, up to the next preposition or example.
fn part_length(tokens: &[Token]) -> usize {
    let mut index = tokens[0].label.max(1);
    // "Move to trash" and "Sign in" are what a button says.
    let is_command = tokens.skipping("the").first().is_some_and(|first| {
        first.is("add move sort save send go sign log copy export import mark set open back share")
    });
    while let Some(token) = tokens.get(index) {
        let (previous, next) = (&tokens[index - 1], tokens.get(index + 1));
        let opens_phrase = next.is_some_and(|next| next.is(DETERMINERS) || next.is_quote());
        let joins = token.is("of by") && !previous.is("settings preferences menu screen page tab")
            || is_command && widget_word(&previous.word).is_none();
        let is_cut = if token.is(NAMING) || token.is(EXAMPLES) {
            next.is_some()
                && !token.is_capitalized()
                && !previous.is(DETERMINERS)
                && !token.is("example instance")
                && !previous.is("for")
        } else if token.is("next") {
            tokens.at(index + 1, "to")
        } else {
            token.is(PREPOSITIONS)
                && token.label < 2
                && next.is_some()
                && !(previous.is(PREPOSITIONS) || previous.is(EXAMPLES) || previous.is(DETERMINERS))
                && (opens_phrase || !joins || previous.is_quote())
        };
        if is_cut {
            break;
        }
        index += token.label.max(1);
    }
    index.min(tokens.len())
}

pub(crate) fn region(words: &str) -> Option<Region> {
    let has = |names: &str| {
        words.split([' ', '-']).any(|word| among(word.trim_end_matches("most"), names))
    };
    Some(match (has("top upper"), has("bottom lower"), has("left"), has("right")) {
        (true, _, true, _) => Region::TopLeft,
        (true, _, _, true) => Region::TopRight,
        (_, true, true, _) => Region::BottomLeft,
        (_, true, _, true) => Region::BottomRight,
        (true, ..) => Region::Top,
        (_, true, ..) => Region::Bottom,
        (_, _, true, _) => Region::Left,
        (.., true) => Region::Right,
        _ => return None,
    })
}

fn trailing_widget(words: &[Token]) -> Option<(WidgetWord, usize)> {
    let last = words.last()?;
    let pair = words.len().checked_sub(2).and_then(|index| {
        widget_word(&format!("{}{}", words[index].word, last.word)).map(|widget| (widget, 2))
    });
    // "Options" with a capital is a name.
    let is_name =
        last.is("options links") || words.len() == 1 && last.is("view switch input toggle");
    pair.or_else(|| widget_word(&last.word).filter(|_| !is_name).map(|widget| (widget, 1)))
}

pub(crate) fn widget_word(word: &str) -> Option<WidgetWord> {
    use WidgetWord::*;
    const WORDS: &[(WidgetWord, &str)] = &[
        (Button, "button btn link key"),
        (Icon, "icon symbol sign"),
        (Field, "field textfield textbox edittext inputfield inputbox textarea editbox input"),
        (Checkbox, "checkbox checkboxes box boxes switch switches toggle radiobutton tickbox"),
        (Tab, "tab"),
        (MenuItem, "option menuitem menuentry menuoption menu submenu"),
        (ListItem, "item entry entries row element listitem listentry listentries"),
        (Dropdown, "dropdown spinner dropdownlist dropdownmenu combobox"),
        (Slider, "slider seekbar"),
        (Drawer, "drawer sidebar sidemenu navigationdrawer navdrawer navigationmenu sidepanel"),
        (
            Screen,
            "screen page view activity dialog dialogue dialogbox window section fragment panel popup",
        ),
    ];
    let word = word.replace('-', "");
    let singular = word.strip_suffix('s').filter(|_| word != "keys").unwrap_or(&word);
    WORDS
        .iter()
        .find(|(_, words)| among(&word, words) || among(singular, words))
        .map(|entry| entry.0)
}
