//! Steps that touch something: taps, menus, switches and gestures, and the places that they imply.

use crate::{
    Action, Direction, Step, WidgetWord,
    device_steps::action,
    indirect::optional,
    lexicon::{Class, DETERMINERS, PREPOSITIONS, Verb},
    phrase::Phrase,
    reading::Draft,
    text::pattern,
    tokens::{Labels, Token, Tokens},
    typing,
};

/// One touch for each thing that `object` lists, each after the places that it names.
pub(crate) fn touches(touch: Action, object: &[Token], labels: &Labels) -> Vec<Draft> {
    let mut drafts = Vec::new();
    let mut rest = object;
    loop {
        let end = listed_next(rest).unwrap_or(rest.len());
        let words = rest[..end].skipping(":");
        let is_label = words.first().is_some_and(|first| first.label > 1);
        let lead = if is_label { "" } else { "on to onto upon at into in up over down through of" };
        // "Long-press for the menu" names the outcome, and no target.
        let words = if words.at(0, "for") { &[] } else { words.skipping(lead) };
        let phrase = Phrase::read(words, labels);
        let step = menu(&phrase, touch, labels).unwrap_or_else(|| {
            let mut step = Step { action: touch, ..phrase.step() };
            step.other_targets.extend(purpose(&phrase));
            if let Some(owner) = phrase.tails.iter().find(|tail| tail.at(0, "of")) {
                step.position = step.position.or(Phrase::read(&owner[1..], labels).position);
            }
            step
        });
        drafts.extend(places(&phrase, labels));
        for tail in &phrase.tails {
            if tail.at(0, "as") {
                drafts.extend(place(&tail[1..], labels, true));
            } else if tail.at(0, "without with")
                && tail.has("without no empty blank")
                && (tail.has(typing::TYPED) || tail.has("input"))
            {
                drafts.extend(optional(typing::left_empty(&tail[1..], labels)));
            }
        }
        drafts.push(Draft { refers_back: phrase.refers_back, ..step.into() });
        match rest.get(end + 1..).map(|after| after.skipping("and")) {
            Some(after) if !after.is_empty() => rest = after,
            _ => return drafts,
        }
    }
}

/// One object that stands for several taps: "Settings/Display", "1 + 2 =", "sync off and on".
pub(crate) fn in_several(verb: Verb, object: &[Token], labels: &Labels) -> Option<Vec<Draft>> {
    let tap = |name: &str| {
        let (target, exact) = (Some(name.trim().to_owned()), labels.contains(name));
        Draft::from(Step { target, exact, ..action(Action::Tap) })
    };
    if let [switch @ .., first, and, second] = object
        && matches!(verb.class, Class::Set | Class::Toggle(_))
        && and.is("and")
        && first.is("on off")
        && second.is("on off")
    {
        return Some(
            [first, second]
                .iter()
                .flat_map(|state| toggles(Some(state.is("on")), switch, labels))
                .collect(),
        );
    }
    let is_key =
        |token: &Token| token.raw.len() == 1 && !token.raw.starts_with(char::is_alphabetic);
    let keys: Vec<&Token> = object.iter().filter(|token| !token.is(",")).collect();
    if verb.class == Class::Tap && keys.len() > 2 && keys.iter().all(|key| is_key(key)) {
        return Some(keys.iter().map(|key| tap(key.raw)).collect());
    }
    let path = object.skipping("to").written();
    let is_path = pattern!(r"^[A-Z][\w ]*(?:/ ?[A-Z][\w ]*)+$").is_match(&path)
        && !labels.contains(&path)
        && (verb.class == Class::Open
            || verb.is_gesture()
                && path.matches('/').count() > 1
                && !path.ends_with(char::is_uppercase));
    is_path.then(|| path.split('/').map(tap).collect())
}

/// Where a second target starts: "Settings, About" and "Edit and the title".
fn listed_next(tokens: &[Token]) -> Option<usize> {
    let index = tokens.seek(", and")?;
    let next = tokens[index + 1..].skipping("and").first()?;
    let is_target = next.is_quote() || next.is_capitalized() || next.label > 0 || next.is("the on");
    (index > 0 && is_target && !tokens[..index].has("e.g. like between with")).then_some(index)
}

/// "to add a note" says what a nameless button is for.
fn purpose(phrase: &Phrase) -> Option<String> {
    let is_purpose =
        |tail: &&Vec<Token>| tail.at(0, "to") && tail.get(1).and_then(Token::verb).is_some();
    let mut words = phrase.tails.iter().find(is_purpose)?[1..].to_vec();
    words.retain(|token| !token.is(DETERMINERS) && !token.is("it them"));
    Some(words.written())
}

/// The options menu, the drawer, or the menu of one row.
fn menu(phrase: &Phrase, touch: Action, labels: &Labels) -> Option<Step> {
    let head = phrase.head.plain();
    let owner = || {
        let tail = phrase.tails.iter().find(|tail| tail.at(0, "of for on next beside"))?;
        Some(Phrase::read(tail.skipping(PREPOSITIONS), labels))
    };
    let drawer = pattern!(
        r"\b(?:(?:ham)?burger|drawer|nav ?bar|side ?(?:bar|menu|panel)|(?:navigation|nav|left|sliding) (?:menu|panel|pane)|(?:three|3) (?:horizontal )?(?:lines|bars))\b|[☰≡]"
    );
    let dots = pattern!(
        r"^(.*?) ?(?:(?:three|3|triple|vertical) (?:vertical |little )?(?:dot|point)\w*|overflow|kebab|ellipsis|dots|⋮|\.\.\.|more options)(?: (?:menu|button|icon|options?))*$",
        r"|^(?:(?:top|upper|right|main|options?|action ?bar|tool ?bar|hardware|app|android|physical|phone|device)(?:'s)? )*menu(?: (?:button|key|icon|option))?$",
        r"|^options (?:button|icon)$|\b(?:right|top) (?:hand )?(?:side )?menu$",
    );
    if touch != Action::Tap {
        None
    } else if pattern!(r"^(?:context|contextual|long press) menu$").is_match(&head) {
        Some(Step { action: Action::LongPress, ..owner().unwrap_or_default().step() })
    } else if let Some(found) = dots.captures(&head) {
        let before = found.get(1).map(|words| words.as_str().trim_end_matches("'s").to_owned());
        let is_owner = |words: &String| {
            !pattern!(r"^$|\b(?:top|upper|right|bar|toolbar|actionbar|menu|options?)\b")
                .is_match(words)
        };
        let owner = owner().map(|owner| owner.name.unwrap_or("item".into()));
        Some(match owner.or(before).filter(is_owner) {
            None => action(Action::Menu),
            Some(owner) => Step {
                target: Some(format!("{owner} menu")),
                other_targets: vec!["more options".into()],
                object: Some(owner),
                widget: Some(WidgetWord::Icon),
                ..action(Action::Tap)
            },
        })
    } else {
        (drawer.is_match(&head) && !phrase.exact).then(|| Step {
            target: Some("navigation drawer".into()),
            widget: Some(WidgetWord::Drawer),
            ..action(Action::Tap)
        })
    }
}

/// The screens and menus that a phrase's tails name, outermost first.
pub(crate) fn places(phrase: &Phrase, labels: &Labels) -> Vec<Draft> {
    let tails = phrase.tails.iter().rev();
    let named = tails.filter(|tail| tail.at(0, "in from under inside within on via through"));
    named.filter_map(|tail| place(&tail[1..], labels, false)).collect()
}

/// The step that leads to a place. Unless it `is_certain` that the words are one, they must look it.
pub(crate) fn place(tokens: &[Token], labels: &Labels, is_certain: bool) -> Option<Draft> {
    let phrase = Phrase::read(tokens, labels);
    let step = menu(&phrase, Action::Tap, labels).or_else(|| {
        let name = phrase.name.as_ref()?.to_lowercase();
        let is_nowhere = pattern!(
            r"^(?:main|home|start|first|next|new|same|current|resulting|following|confirmation|pop ?up|list|app|application|order|case|fact|general|addition|total|time|there|here|end|least .*|(?:action|tool|snack|app|top|bottom) ?bar)$",
            r"|\b(?:android|phone|device|tablet|emulator|version|nexus|pixel|galaxy|samsung|api|f-?droid|install\w*|log\w*t|code|line)\b|\d\.\d|\.java",
        );
        let looks_it = phrase.exact
            || matches!(phrase.widget, Some(WidgetWord::Screen | WidgetWord::Tab | WidgetWord::MenuItem | WidgetWord::Dropdown))
            || pattern!(r"\b(?:settings|preferences|options|mode)$").is_match(&name);
        ((is_certain || looks_it) && (phrase.exact && phrase.head.iter().any(Token::is_capitalized) || !is_nowhere.is_match(&name)))
            .then(|| Step { action: Action::Tap, ..phrase.step() })
    })?;
    Some(Draft { is_implied: true, ..Step { optional: true, ..step }.into() })
}

pub(crate) fn toggles(turn_on: Option<bool>, object: &[Token], labels: &Labels) -> Vec<Draft> {
    let mut drafts = touches(Action::Tap, object, labels);
    for draft in drafts.iter_mut().filter(|draft| !draft.is_implied) {
        draft.step.turn_on = turn_on;
    }
    drafts
}

/// A scroll, swipe, drag or pinch.
pub(crate) fn gesture(class: Class, lemma: &str, object: &[Token], labels: &Labels) -> Vec<Draft> {
    const WAYS: &str = "up down left right upwards downwards upward downward leftwards rightwards
        top bottom end beginning out in";
    let plain = object.plain();
    let goal = pattern!(r"from (?:very )?\w+|(left|right|top|bottom) to ").replace_all(&plain, "");
    let ways = if class == Class::Pinch {
        pattern!(r"\b(?:in|out)\b")
    } else {
        pattern!(r"\b(?:up|down|left|right|top|bottom|end|beginning)(?:wards?)?\b")
    };
    let direction = match ways
        .find(&goal)
        .map(|way| way.as_str().trim_end_matches("wards").trim_end_matches("ward"))
    {
        Some("up" | "top" | "beginning") => Some(Direction::Up),
        Some("down" | "bottom" | "end") => Some(Direction::Down),
        Some("left") => Some(Direction::Left),
        Some("right") => Some(Direction::Right),
        Some("in") => Some(Direction::In),
        Some("out") => Some(Direction::Out),
        _ if lemma == "pull" => Some(Direction::Down),
        _ if lemma == "spread" => Some(Direction::In),
        _ if plain.starts_with("from left") => Some(Direction::Right),
        _ if plain.starts_with("from right") => Some(Direction::Left),
        _ => None,
    };
    let mut words = object.to_vec();
    if let Some(to) = words
        .windows(2)
        .position(|pair| pair.at(0, "to") && pair[1].verb().is_some() && !pair[1].is_capitalized())
    {
        words.truncate(to);
    }
    words.retain(|token| {
        token.label > 1
            || !token.is(WAYS)
                && !token.is("all way very side edge away back forth and around bit little")
    });
    let mut words =
        words.skipping("the").skipping(PREPOSITIONS).skipping("the").skipping(PREPOSITIONS);
    while let Some((last, rest)) = words.split_last()
        && (last.is(PREPOSITIONS) || last.is(DETERMINERS))
    {
        words = rest;
    }
    let phrase = Phrase::read(words, labels);
    let action = match class {
        Class::Scroll => Action::Scroll,
        Class::Swipe => Action::Swipe,
        Class::Drag => Action::Drag,
        _ => Action::Pinch,
    };
    let step = Step { action, direction, ..phrase.step() };
    let mut drafts = places(&phrase, labels);
    drafts.push(Draft { refers_back: phrase.refers_back, ..step.into() });
    drafts
}
