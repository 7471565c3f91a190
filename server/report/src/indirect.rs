//! Steps that are told without a command: as a passive, a state or a noun.

use crate::{
    Action, Step, Value,
    clauses::{Clause, Link},
    commands, device_steps,
    framing::{Lead, Outcome, without_outcome},
    lexicon::{self, Class, DETERMINERS, Form, PREPOSITIONS},
    phrase::widget_word,
    reading::{Actor, Context, Draft},
    text::{among, pattern},
    tokens::Tokens,
    touching, typing, values,
};

/// A passive or a state: "when Settings is opened", "make sure sync is on", "with sync enabled".
pub(crate) fn precondition(lead: &Lead, clause: &Clause, context: &Context) -> Option<Vec<Draft>> {
    const BE: &str = "is are was were gets has have been being be already still currently";
    let words = lead.rest;
    let is_asked = lead.is_required || matches!(clause.link, Link::Condition | Link::During);
    let starts_with_command = words.first()?.verb().is_some_and(|verb| {
        verb.is_gesture()
            || verb.form == Form::Gerund
            || lead.has_person && !lead.is_required
            || words.at(1, DETERMINERS)
            || words.at(1, PREPOSITIONS)
    });
    let at = (1..words.len()).find(|&index| {
        let token = &words[index];
        let is_participle = token.verb().is_some_and(|verb| verb.form == Form::Past);
        words.at(index - 1, BE) && (is_participle || token.is("on off open set active visible shown showing displayed empty blank"))
            || is_asked && token.is("enabled disabled checked unchecked ticked activated turned pressed clicked tapped selected opened rotated")
            || clause.link == Link::During && token.is("open opened") && index + 1 == words.len()
    })?;
    let subject_length = words[..at].iter().rposition(|token| !token.is(BE))? + 1;
    let (subject, state) = (&words[..subject_length], &words[at]);
    if starts_with_command || subject.has("not isn't no never") {
        return None;
    }
    let rest = without_outcome(&words[at + 1..], false).0;
    let rest = if rest.at(0, PREPOSITIONS) || rest.at(0, "off") { rest } else { &[] };
    if words[at..].has("empty blank") {
        let is_field = is_asked && subject.has(typing::TYPED)
            || subject.has("field box input") && clause.link == Link::And;
        return Some(if is_field {
            typing::left_empty(subject, context.labels)
        } else {
            Vec::new()
        });
    }
    let verb = match state.word.as_str() {
        "on" | "active" if rest.is_empty() || rest.at(0, "in") => lexicon::verb("enable"),
        "off" => lexicon::verb("disable"),
        "open" | "visible" | "shown" | "showing" | "displayed" => {
            let place = touching::place(subject, context.labels, state.is("open"));
            return Some(place.into_iter().filter(|_| is_asked).collect());
        }
        _ => state.verb(),
    }?;
    let is_setting = matches!(verb.class, Class::Toggle(_) | Class::Set);
    if !(is_asked || is_setting && context.is_listed && clause.link == Link::Start) {
        return None;
    }
    let is_apps_doing =
        among(verb.lemma, "load finish complete do show update receive download stop call");
    let object = [subject, rest].concat();
    let mut drafts =
        if is_apps_doing { Vec::new() } else { commands::steps(verb, &object, context) };
    for draft in &mut drafts {
        draft.is_implied |= is_setting || !verb.is_gesture();
        draft.step.optional |=
            !is_asked || verb.class == Class::Goal && draft.step.action == Action::Generic;
    }
    Some(drafts)
}

/// "Settings -> About", "crash on screen rotation", "Save button crashes the app".
pub(crate) fn verbless(
    lead: &Lead,
    clause: &Clause,
    before: Actor,
    context: &Context,
) -> Option<Vec<Draft>> {
    let labels = context.labels;
    let (words, outcome) = without_outcome(lead.rest, false);
    let plain = words.plain();
    let is_no_step = pattern!(
        r"\b(?:crash\w*|errors?|exception|bug|boom|bang|voila|profit|fc|anr|nothing|freeze|stopped|unfortunately|etc|npe",
        r"|version|android|install\w*|screenshot|video|thanks?|problem|issue|no|not|http\S*|fresh)\b|exception\b|^(?:it|that|app|application|there)\b",
    );
    if words.is_empty() || words.len() > 8 || lead.has_person {
        return None;
    }
    let is_cause =
        matches!(clause.link, Link::Condition | Link::During) || outcome == Some(Outcome::Apart);
    let is_value = words.has(typing::TYPED) || words.has("input string characters");
    if is_cause
        && is_value
        && !words.has("\"")
        && values::read(words).iter().any(|value| !matches!(value, Value::Literal(_)))
    {
        return Some(typing::entries(words, labels));
    }
    if matches!(clause.link, Link::Condition | Link::During) && outcome != Some(Outcome::Attached) {
        if pattern!(r"^(?:app |application |first |every )?(?:start ?up|launch|start|boot)$")
            .is_match(&plain)
        {
            return Some(vec![device_steps::action(Action::Launch).into()]);
        }
        let named = words.iter().enumerate().rev().find_map(|(index, token)| {
            let as_noun = token.verb().filter(|verb| verb.form == Form::Base || verb.is_gesture());
            let verb = lexicon::nominalized(&token.word).or(as_noun)?;
            let ends_head = index + 1 == words.len() || words.at(index + 1, "of on");
            (ends_head && verb.class != Class::Idle && widget_word(&token.word).is_none())
                .then_some((index, verb))
        });
        if let Some((index, verb)) = named {
            let object = if index + 1 < words.len() {
                words[index + 1..].skipping("of")
            } else {
                &words[..index]
            };
            return Some(commands::steps(verb, object, context));
        }
        return touching::place(words, labels, false).map(|place| vec![place]);
    }
    let has_widget =
        words.last().is_some_and(|last| last.is("button icon tab option checkbox menu item key"));
    let is_named = labels.contains(&words.skipping("the").written())
        || words.len() == 1
            && (words[0].is_quote()
                || words.at(0, "ok okay yes next done menu settings preferences"))
            && !is_no_step.is_match(&plain);
    if outcome.is_some() {
        let is_trigger = outcome == Some(Outcome::Apart)
            && (has_widget || is_named)
            && !context.app_names.contains(&plain);
        return is_trigger.then(|| optional(touching::touches(Action::Tap, words, labels)));
    }
    if is_no_step.is_match(&plain) && !(is_named && clause.in_path && words.len() > 1) {
        return None;
    }
    let continues_path = clause.link == Link::Dash
        && before == Actor::Person
        && (is_named || words[0].is_capitalized());
    let stands_alone = context.is_listed
        && (clause.link == Link::Start || clause.link == Link::Then && before == Actor::Person);
    let names_rotation = pattern!(
        r"^(?:(?:double|screen|device|phone) )*(?:(?:orientation|configuration) change|rotation)$"
    );
    if stands_alone && !is_named && !clause.in_path && names_rotation.is_match(&plain) {
        return Some(commands::steps(lexicon::verb("do")?, words, context));
    }
    if clause.in_path || continues_path || stands_alone && (is_named || has_widget) {
        return Some(commands::steps(lexicon::verb("tap")?, words, context));
    }
    if !stands_alone
        || words.has(": =")
        || words.iter().any(|token| token.word.ends_with("ed"))
            && words.len() > 1
            && !words.at(1, DETERMINERS)
    {
        return None;
    }
    // An unknown verb shows itself by the article after it.
    let is_command = words.at(1, DETERMINERS) && !words.at(0, PREPOSITIONS);
    let mut kept = words.to_vec();
    kept.retain(|token| !token.is(DETERMINERS));
    let step = Step { target: Some(kept.written()), optional: !is_command, ..Step::default() };
    (is_command || words.len() <= 4 && !words.at(0, DETERMINERS)).then(|| vec![step.into()])
}

pub(crate) fn optional(mut drafts: Vec<Draft>) -> Vec<Draft> {
    drafts.iter_mut().for_each(|draft| draft.step.optional = true);
    drafts
}
