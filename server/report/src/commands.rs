//! Turns a verb and its object into steps.

use crate::{
    Action, Step, Value, device_steps,
    lexicon::{self, Class, DETERMINERS, PREPOSITIONS, Verb},
    phrase::{NAMING, Phrase},
    reading::{Context, Draft},
    text::among,
    tokens::{Labels, Token, Tokens},
    touching, typing, values,
};

pub(crate) fn steps(verb: Verb, object: &[Token], context: &Context) -> Vec<Draft> {
    let labels = context.labels;
    let clause = context.with_app_named(&format!("{} {}", verb.lemma, object.plain()));
    // `Tap "Home"` means a widget, whatever else the word could be.
    let is_widget = verb.class != Class::Goal
        && object
            .iter()
            .any(|token| token.is_quote() && !among(&token.raw.to_lowercase(), "back enter"))
        && !object.has("key app application card sdcard storage")
        && !clause.ends_with(" app")
        || verb.class == Class::Choose && !object.has("back")
        || verb.lemma == "go" && object.last().is_some_and(|last| last.raw == "Home");
    if !is_widget
        && !clause.contains("auto")
        && let Some(mut steps) = device_steps::read(&clause)
    {
        if let [step] = steps.as_mut_slice()
            && step.action == Action::Back
            && !verb.is_gesture()
            && let Some(to) = object.seek("to")
        {
            step.target = Phrase::read(&object[to + 1..], labels).name;
            step.optional = verb.lemma == "back";
        }
        let place = Phrase::read(object, labels);
        let is_touch = matches!(steps[0].action, Action::Back | Action::Rotate | Action::Tap);
        let places = if is_touch { touching::places(&place, labels) } else { Vec::new() };
        let places = places.into_iter().filter(|place| !is_orientation(&place.step));
        return places.chain(steps.into_iter().map(Draft::from)).collect();
    }
    if device_steps::is_needless(&clause) && !verb.is_gesture() {
        return Vec::new();
    }
    let tap = |object| touching::touches(Action::Tap, object, labels);
    if let Some(drafts) = touching::in_several(verb, object, labels) {
        return drafts;
    }
    match verb.class {
        Class::Tap if object.has("hold") && object.has("and") => {
            let end = object.seek("and").unwrap_or(object.len());
            touching::touches(Action::LongPress, &object[..end], labels)
        }
        Class::Tap | Class::Choose => tap(object),
        Class::LongPress => touching::touches(Action::LongPress, object, labels),
        Class::DoubleTap => touching::touches(Action::DoubleTap, object, labels),
        Class::Open
            if verb.lemma == "use" && !object.has("\" button option menu feature function") =>
        {
            let mut drafts = goal(verb, object, labels);
            drafts.retain(|_| context.is_listed);
            drafts.iter_mut().for_each(|draft| draft.step.optional = true);
            drafts
        }
        Class::Open if object.is_empty() && verb.lemma != "go" => goal(verb, object, labels),
        Class::Open => {
            let mut drafts = tap(object);
            drafts.retain(|draft| !is_start(&draft.step));
            drafts
        }
        Class::Type if object.last().is_some_and(|last| last.is("form")) => {
            goal(verb, object.skipping("in out"), labels)
        }
        Class::Type => entering(verb, object, labels),
        Class::Set => setting(verb, object, labels),
        Class::Toggle(_) if verb.lemma == "check" && object.at(0, "that if for out") => Vec::new(),
        Class::Toggle(_)
            if verb.lemma == "check"
                && object.len() > 2
                && !object.has("\" box checkbox boxes checkboxes option all") =>
        {
            // As often as not, this "check" means "look at".
            let mut drafts = tap(object);
            drafts.iter_mut().for_each(|draft| draft.step.optional = true);
            drafts
        }
        Class::Toggle(turn_on) => match particle(object) {
            Some((turn_on, rest)) if verb.lemma == "toggle" => {
                touching::toggles(Some(turn_on), &rest, labels)
            }
            _ => touching::toggles(turn_on, object, labels),
        },
        Class::Swipe if let Some(at) = object.seek("drawer sidebar") => tap(&object[at..=at]),
        Class::Scroll | Class::Swipe | Class::Drag | Class::Pinch => {
            touching::gesture(verb.class, verb.lemma, object, labels)
        }
        Class::Goal => achieving(verb, object, context),
        Class::Idle => Vec::new(),
    }
}

fn is_orientation(step: &Step) -> bool {
    step.target.as_ref().is_some_and(|name| name.contains("landscape") || name.contains("portrait"))
}

/// "Go to the main screen" asks for nothing that can be looked for.
fn is_start(step: &Step) -> bool {
    !step.exact && step.target.as_ref().is_some_and(|name| among(name, "main start"))
}

/// "turn X on" and "turn on X": the state, and X.
fn particle<'a>(object: &[Token<'a>]) -> Option<(bool, Vec<Token<'a>>)> {
    let index = object.seek("on off").filter(|&index| {
        index == 0 || index + 1 == object.len() || object.at(index + 1, PREPOSITIONS)
    })?;
    let mut rest = object.to_vec();
    let turn_on = rest.remove(index).is("on");
    rest.retain(|token| !token.is("back"));
    Some((turn_on, rest))
}

fn entering(verb: Verb, object: &[Token], labels: &Labels) -> Vec<Draft> {
    let head = Phrase::read(object, labels).head;
    let is_place = head.has(
        "mode screen page view menu settings preferences activity section tab folder directory",
    ) && !head.has(typing::TYPED);
    let is_text = object.has(typing::TYPED)
        || !values::read(object).is_empty()
        || object.has("something anything numbers");
    match verb.lemma {
        "enter" if is_place => touching::touches(Action::Tap, object, labels),
        "insert" | "put" | "provide" | "specify" if !is_text => goal(verb, object, labels),
        "enter" if among(&object.plain(), "settings preferences") => {
            touching::touches(Action::Tap, object, labels)
        }
        _ if object.at(0, ":") && object.len() > 1 => {
            let values = vec![values::literal(&object[1..].written())];
            vec![Step { action: Action::Type, values, ..Step::default() }.into()]
        }
        "type" | "write" if let Some(drafts) = typing::bare_value(object) => drafts,
        "paste" if object.is_empty() => goal(verb, object, labels),
        _ => typing::entries(object, labels),
    }
}

fn setting(verb: Verb, object: &[Token], labels: &Labels) -> Vec<Draft> {
    if among(verb.lemma, "turn switch set")
        && !object.has("to")
        && let Some((turn_on, rest)) = particle(object)
    {
        return touching::toggles(Some(turn_on), &rest, labels);
    }
    if object.at(0, "to into") {
        return touching::touches(Action::Tap, object, labels);
    }
    let given = if object.at(0, "up") { None } else { typing::setting(object, labels) };
    given.unwrap_or_else(|| goal(verb, object, labels))
}

fn achieving(verb: Verb, object: &[Token], context: &Context) -> Vec<Draft> {
    let labels = context.labels;
    if let Some(drafts) = typing::emptying(verb.lemma, object, labels) {
        return drafts;
    }
    // "do a long press on X" and "keep tapping X" have their real verb inside.
    if among(verb.lemma, "do perform make keep start begin continue") {
        let words = object.skipping("a an the some single simple short");
        let inner = words.first().and_then(Token::verb).filter(|inner| {
            let is_light = among(verb.lemma, "do perform");
            inner.is_gesture()
                || is_light
                || inner.form == lexicon::Form::Gerund && inner.class != Class::Goal
        });
        if let Some(inner) = inner {
            let mut drafts = steps(inner, &words[1..], context);
            if let Some(last) = drafts.last_mut() {
                last.step.rapid |= verb.lemma == "keep";
            }
            return drafts;
        }
    }
    match verb.lemma {
        "name" | "call" if object.at(0, "it") && object.len() > 1 => {
            let values = vec![values::literal(&object[1..].written())];
            let step = Step {
                action: Action::Type,
                target: Some("name".into()),
                values,
                ..Step::default()
            };
            vec![step.into()]
        }
        "add"
            if object.last().is_some_and(|last| last.is("field fields box"))
                && object.has("in into to") =>
        {
            typing::entries(object, labels)
        }
        "give" if object.has(typing::TYPED) => typing::entries(object.skipping("it them"), labels),
        "search" if !object.is_empty() && !object.at(0, "in on") => {
            let words = object.skipping("for");
            let mut values = values::read(words);
            if values.is_empty() {
                let is_vague = words.has(DETERMINERS) || words.has(values::DESCRIPTIONS);
                values.push(if is_vague { Value::Any } else { values::literal(&words.written()) });
            }
            let exact = labels.contains("search");
            vec![Step { target: Some("search".into()), exact, values, ..Step::default() }.into()]
        }
        "move" if object.has("slider seekbar") => {
            touching::gesture(Class::Drag, "move", object, labels)
        }
        "load" | "show"
            if object.last().is_some_and(|last| last.is("menu screen page tab dialog")) =>
        {
            touching::touches(Action::Tap, object, labels)
        }
        "keep" | "come" | "force" => Vec::new(),
        _ => goal(verb, object, labels),
    }
}

/// A generic step, whose target is what a button for it would say.
pub(crate) fn goal(verb: Verb, object: &[Token], labels: &Labels) -> Vec<Draft> {
    let has_particle =
        object.at(0, "up out off") || among(verb.lemma, "log sign") && object.at(0, "in on");
    let (particle, object) = object.split_at(usize::from(has_particle));
    // What one asks or searches for is the object.
    let (lemma, object) = match verb.lemma {
        "ask" if object.at(0, "for") => ("request", &object[1..]),
        lemma @ ("search" | "apply" | "vote" | "register" | "scan") if object.at(0, "for") => {
            (lemma, &object[1..])
        }
        lemma => (lemma, object),
    };
    let name = [lemma.to_owned(), particle.written()].join(" ").trim().to_owned();

    let mut words = object.to_vec();
    let described =
        words.iter().position(|token| token.is("empty blank invalid") && token.label < 2);
    let mut given = match described {
        Some(index) if among(verb.lemma, "add create save submit send make post import") => {
            values::read(&[words.remove(index)])
        }
        _ => Vec::new(),
    };
    let naming = words.seek(NAMING).or_else(|| words.seek("with without containing"));
    if let Some(index) = naming {
        let mut found = values::read(&words[index..]);
        // "with no entries" is about the app's data, and not about a field.
        if !words[index..].has(typing::TYPED) && words[index..].has("no without") {
            found.clear();
        }
        if found.is_empty() && words.at(index, NAMING) {
            found.extend(words.get(index + 1).map(|token| values::literal(token.raw)));
        }
        values::merge(&mut given, found);
        words.truncate(index);
    }
    let makes = among(verb.lemma, "add create make rename");
    if makes
        && words.len() > 1
        && let Some(last) = words.pop_if(|last| last.is_quote())
    {
        values::merge(&mut given, vec![values::literal(last.raw)]);
        words.pop_if(|last| last.is("to as :"));
    }

    let mut phrase = Phrase::read(&words, labels);
    // In "export on a tablet" and "log in to the app" the verb has no object.
    if words.at(0, "on in at for") || has_particle && words.at(0, PREPOSITIONS) {
        phrase = Phrase { tails: [vec![phrase.head], phrase.tails].concat(), ..Phrase::default() };
    }
    let last_word =
        phrase.head.last().filter(|_| phrase.widget.is_some()).map(|last| last.word.clone());
    let thing = phrase.name.clone().or(last_word);
    // The button for `delete the note "Milk"` says "Delete note".
    let kind = phrase
        .head
        .skipping(DETERMINERS)
        .split_last()
        .filter(|(last, rest)| last.is_quote() && !rest.is_empty());
    let noun = kind.map(|(_, rest)| rest.written()).or(thing.clone());
    let target = noun.map_or(name.clone(), |noun| format!("{name} {noun}"));
    let mut drafts = touching::places(&phrase, labels);
    let step = Step {
        exact: labels.contains(&target),
        target: Some(target),
        other_targets: phrase.others.iter().map(|other| format!("{name} {other}")).collect(),
        object: thing,
        widget: None,
        values: given,
        ..phrase.step()
    };
    drafts.push(Draft { refers_back: phrase.refers_back, ..step.into() });
    drafts
}
