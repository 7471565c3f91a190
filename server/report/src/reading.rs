//! Decides whether a clause is something that a person does, and finds its verb.

use crate::{
    Action, Step,
    clauses::{Clause, Link},
    commands,
    framing::{Lead, Outcome, without_outcome},
    indirect::{optional, precondition, verbless},
    lexicon::{self, Class, Form, Verb},
    repeats::Repeat,
    text::among,
    tokens::{Labels, Token, Tokens},
    touching, typing,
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
    /// "After tapping X", which may only recall the step before.
    pub recalls: bool,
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
        return match lead.rest.first().and_then(Token::verb) {
            Some(verb) if verb.class == Class::Type && words.has("without don't do") => {
                done(optional(typing::left_empty(&lead.rest[1..], context.labels)), None)
            }
            _ => observation,
        };
    }
    if lead.is_required
        && context.is_listed
        && words.has("have")
        && lead.rest.at(0, "a an at some one two several multiple")
        && let Some(create) = lexicon::verb("create")
    {
        return done(
            optional(commands::steps(create, lead.rest.skipping("at least"), context)),
            None,
        );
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
                    || clause.link == Link::Start
                        && (object.at(0, lexicon::DETERMINERS) || verb.lemma == "rotate")
            }
        };
        if verb.class == Class::Idle && !(clause.in_path && words.len() == 1 && words[0].label > 0)
        {
            return done(Vec::new(), Some(verb.form));
        }
        // "Store crashes" after other steps names the app, and "when asked" asks for nothing.
        let is_noun = is_noun
            || object.is_empty()
                && verb.class == Class::Goal
                && !lead.has_person
                && (outcome.is_some()
                    && verb.form == Form::Base
                    && before != Actor::Nobody
                    && !clause.in_path
                    || verb.form == Form::Past)
            || lead.rest.at(0, "setting")
                && object.len() == 1
                && (object[0].verb().is_some() || object.at(0, "lost ignored"));
        if fits && !is_noun && !is_apps && verb.class != Class::Idle {
            let mut drafts = labelled(lead.rest, object.len() + 1, verb, context)
                .unwrap_or_else(|| commands::steps(verb, object, context));
            let is_viewing = clause.link == Link::During && verb.class == Class::Open;
            for draft in &mut drafts {
                draft.step.optional |=
                    lead.is_unsure || clause.link == Link::Before && !context.is_listed;
                draft.recalls = clause.link == Link::Condition && clause.leads;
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
