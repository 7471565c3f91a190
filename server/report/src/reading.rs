//! Decides whether a clause is something that a person does, and finds its verb.

use crate::{
    Action, Step,
    clauses::{Clause, Link},
    commands, device_steps,
    lexicon::{
        self, AUXILIARIES, Class, DETERMINERS, FAILURES, FILLERS, Form, OUTCOMES, PERSONS,
        PREPOSITIONS, Verb,
    },
    phrase::widget_word,
    repeats::Repeat,
    text::{among, pattern},
    tokens::{Labels, Token, Tokens},
    touching,
};

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub labels: &'a Labels,
    /// What the report calls the app, in lower case.
    pub app_names: &'a [String],
    /// The text is known to be a list of steps, so a clause needs less to count as one.
    pub is_listed: bool,
}

impl Context<'_> {
    pub fn with_app_named(&self, clause: &str) -> String {
        let mut padded = format!("{} ", clause.trim_end());
        for name in self.app_names {
            padded = padded.replace(&format!(" {name} "), " app ");
        }
        padded.trim_end().replace("app app", "app")
    }
}

/// A step before its references to other steps are resolved.
#[derive(Debug, Clone, Default)]
pub(crate) struct Draft {
    pub step: Step,
    /// "it", "the same".
    pub refers_back: bool,
    pub again: bool,
    /// How often it is done beyond the first time.
    pub more_times: usize,
    /// A place or a state, which an earlier step may have brought about.
    pub is_implied: bool,
    /// It stands for other steps.
    pub repeat: Option<Repeat>,
}

impl From<Step> for Draft {
    fn from(step: Step) -> Self {
        Self { step, ..Self::default() }
    }
}

/// Who acts in a clause. The next clause inherits it over an "and".
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Actor {
    Nobody,
    Person,
    App,
}

pub(crate) struct Reading {
    pub drafts: Vec<Draft>,
    pub actor: Actor,
    pub form: Option<Form>,
}

/// `words` are the clause's tokens without asides and counts.
pub(crate) fn read(words: &[Token], clause: &Clause, before: Actor, context: &Context) -> Reading {
    let observation = Reading { drafts: Vec::new(), actor: Actor::App, form: None };
    let done = |drafts, form| Reading { drafts, actor: Actor::Person, form };
    let is_subordinate =
        matches!(clause.link, Link::Condition | Link::During | Link::Means | Link::Before);
    if clause.link == Link::Remark || words.is_empty() {
        return observation;
    }
    if clause.in_path && words.len() > 1 && context.labels.contains(&words.written()) {
        return done(touching::touches(Action::Tap, words, context.labels), None);
    }
    let lead = Lead::read(words);
    if lead.is_denied {
        return observation;
    }
    if lead.rest.at(0, "in on from under inside at within") && lead.rest[0].label < 2 {
        let place = without_outcome(&lead.rest[1..], false).0;
        let is_certain =
            context.is_listed || clause.link == Link::During || !lead.rest.at(0, "on at");
        let drafts = touching::place(place, context.labels, is_certain).into_iter().collect();
        return Reading { drafts, actor: Actor::Nobody, form: None };
    }
    if let Some(drafts) = precondition(&lead, clause, context) {
        return done(drafts, None);
    }
    if let Some(verb) = lead.rest.first().and_then(Token::verb) {
        let is_subject = verb.form == Form::Gerund && !is_subordinate
            || verb.is_gesture() && verb.form == Form::Base;
        let (object, outcome) = without_outcome(&lead.rest[1..], is_subject && !lead.has_person);
        let follows_person = lead.has_person || before == Actor::Person;
        let is_noun = !lead.has_person
            && !verb.is_gesture()
            && (object.first().is_some_and(|next| {
                next.is("button option icon tab menu screen dialog page")
                    && !among(
                        verb.lemma,
                        "open rotate close change switch turn lock unlock exit leave flip",
                    )
            }) && (outcome.is_some() || object.len() == 1)
                || verb.form == Form::Base
                    && outcome.is_some_and(|outcome| outcome == Outcome::Attached));
        let is_apps = before == Actor::App
            && clause.link == Link::And
            && !lead.has_person
            && !verb.is_gesture();
        let fits = match verb.form {
            Form::Base => true,
            Form::Third => {
                words.has("user one someone") || before == Actor::Person && verb.is_gesture()
            }
            Form::Past => {
                follows_person
                    || context.is_listed
                        && (verb.is_gesture() || outcome.is_none() && !object.is_empty())
            }
            Form::Gerund => {
                follows_person
                    || is_subordinate
                    || context.is_listed
                    || outcome.is_some()
                    || verb.class != Class::Goal
            }
        };
        if verb.class == Class::Idle && !(clause.in_path && words.len() == 1 && words[0].label > 0)
        {
            return done(Vec::new(), Some(verb.form));
        }
        if fits && !is_noun && !is_apps && verb.class != Class::Idle {
            let mut drafts = labelled(lead.rest, object.len() + 1, verb, context)
                .unwrap_or_else(|| commands::steps(verb, object, context));
            let is_viewing = clause.link == Link::During && verb.class == Class::Open;
            for draft in &mut drafts {
                draft.step.optional |= lead.is_unsure;
                draft.is_implied |= is_viewing;
            }
            return done(drafts, Some(verb.form));
        }
    }
    match verbless(&lead, clause, before, context) {
        Some(drafts) => done(drafts, None),
        None if lead.has_person => done(Vec::new(), None),
        None => observation,
    }
}

/// A command that is all one label, such as "Save and exit" or "Select all".
fn labelled(words: &[Token], length: usize, verb: Verb, context: &Context) -> Option<Vec<Draft>> {
    let words = &words[..length];
    let is_whole = words.has("and & all") && context.labels.contains(&words.written());
    let action = if verb.class == Class::Goal { Action::Generic } else { Action::Tap };
    let step = Step { action, target: Some(words.written()), exact: true, ..Step::default() };
    is_whole.then(|| vec![step.into()])
}

/// What stands before the verb.
struct Lead<'a> {
    rest: &'a [Token<'a>],
    has_person: bool,
    /// "don't", "should".
    is_denied: bool,
    /// "can't", "optionally".
    is_unsure: bool,
    /// "make sure".
    is_required: bool,
}

impl<'a> Lead<'a> {
    fn read(words: &'a [Token<'a>]) -> Self {
        let mut lead = Lead {
            rest: words,
            has_person: false,
            is_denied: false,
            is_unsure: false,
            is_required: false,
        };
        while let [first, after @ ..] = lead.rest {
            let mut skipped = 1;
            if first.label > 1 && first.is_capitalized() && first.verb().is_none()
                || after.is_empty()
            {
                break;
            } else if first.is("the a") && after.at(0, "user") || first.is("be being") {
            } else if first.is(PERSONS)
                && (!first.is("one user users")
                    || after[0].verb().is_some()
                    || after.at(0, FILLERS))
            {
                lead.has_person = true;
            } else if first.is("make making") && after.at(0, "sure") {
                (lead.is_required, skipped) = (true, 2);
            } else if first.is("ensure given assuming") || first.is("have") && !lead.has_person {
                lead.is_required = true;
            } else if first.is("can't cannot cant unable couldn't impossible optionally maybe") {
                lead.is_unsure = true;
            } else if first.is("don't dont didn't not never should would could haven't")
                || first.is("do did") && after.at(0, "not")
            {
                lead.is_denied = true;
            } else if first.is("want wanted wants need needs proceed going go went")
                && after.at(0, "to")
                && (!first.is("going go went proceed")
                    || after.at(1, "add create delete make") && after.at(2, DETERMINERS))
            {
            } else if !(first.is(FILLERS) || first.is("that must can , : - * '")) {
                break;
            }
            lead.rest = &lead.rest[skipped..];
        }
        lead
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    /// The words before are its subject: "Edit dialog opens".
    Attached,
    /// It has a subject of its own, or is a failure: "tap Save the app closes", "import crashes".
    Apart,
}

/// Cuts off what the app does, where no comma does it.
fn without_outcome<'a>(
    object: &'a [Token<'a>],
    is_subject: bool,
) -> (&'a [Token<'a>], Option<Outcome>) {
    let mut index = 0;
    let at = loop {
        let Some(token) = object.get(index) else { return (object, None) };
        let is_noun = index > 0
            && (object.at(index - 1, DETERMINERS) || object.at(index - 1, "on to"))
            || token.is_capitalized()
            || token.is("results") && !object.at(index + 1, "in")
            || token.is("closed stopped failed displays shows") && index == 0;
        let is_finite = token.is(AUXILIARIES)
            || token.is(FAILURES)
            || token.is(OUTCOMES)
            || token.is("force") && index + 1 < object.len()
            || token.is("not") && object.at(index + 1, "working possible");
        if is_finite && !is_noun && token.label < 2 {
            break index;
        }
        index += token.label.max(1);
    };
    let before = &object[..at];
    let subject =
        before.iter().rposition(|token| token.is(DETERMINERS) || token.is("it nothing there"));
    let subject =
        subject.filter(|&start| start > 0 && !before.at(start - 1, PREPOSITIONS)).or_else(|| {
            at.checked_sub(1).filter(|&last| {
                last > 0 && before.at(last, "app application") && !before.at(last - 1, DETERMINERS)
            })
        });
    match subject {
        Some(start) => (&object[..start], Some(Outcome::Apart)),
        None if is_subject || object[at..].has(FAILURES) || object.at(at, "force causes") => {
            (before, Some(Outcome::Apart))
        }
        None => (before, Some(Outcome::Attached)),
    }
}

/// A passive or a state: "when Settings is opened", "make sure sync is on", "with sync enabled".
fn precondition(lead: &Lead, clause: &Clause, context: &Context) -> Option<Vec<Draft>> {
    const BE: &str = "is are was were gets has have been being be already still currently";
    let words = lead.rest;
    let is_asked = lead.is_required || matches!(clause.link, Link::Condition | Link::During);
    let starts_with_command = words.first()?.verb().is_some_and(|verb| {
        verb.is_gesture() || verb.form == Form::Gerund || lead.has_person && !lead.is_required
    });
    let at = (1..words.len()).find(|&index| {
        let token = &words[index];
        let is_participle = token.verb().is_some_and(|verb| verb.form == Form::Past);
        words.at(index - 1, BE) && (is_participle || token.is("on off open set active visible shown showing displayed"))
            || is_asked && token.is("enabled disabled checked unchecked ticked activated turned pressed clicked tapped selected")
            || clause.link == Link::During && token.is("open opened") && index + 1 == words.len()
    })?;
    let subject_length = words[..at].iter().rposition(|token| !token.is(BE))? + 1;
    let (subject, state) = (&words[..subject_length], &words[at]);
    if starts_with_command || subject.has("not isn't no never") {
        return None;
    }
    let rest = without_outcome(&words[at + 1..], false).0;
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
fn verbless(lead: &Lead, clause: &Clause, before: Actor, context: &Context) -> Option<Vec<Draft>> {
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
        || words.len() == 1 && words[0].is_quote() && !is_no_step.is_match(&plain);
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

fn optional(mut drafts: Vec<Draft>) -> Vec<Draft> {
    drafts.iter_mut().for_each(|draft| draft.step.optional = true);
    drafts
}
