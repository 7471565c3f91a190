//! Reads one sentence as steps, in the order in which they are done.

use crate::{
    Action, Step,
    clauses::{self, Clause, Link},
    lexicon::{Class, Form},
    reading::{self, Actor, Context, Draft, Reading},
    repeats,
    text::{Text, pattern},
    tokens::{Kind, Token, Tokens, tokenize},
    values,
};

/// Work within a sentence is more than linear, so an endless one is read in pieces.
const MOST_TOKENS: usize = 200;

pub(crate) fn drafts(text: &Text, context: &Context) -> Vec<Draft> {
    let tokens = tokenize(text.as_str(), context.labels);
    tokens
        .chunks(MOST_TOKENS)
        .flat_map(|tokens| ordered(text, &clauses::split(tokens), context))
        .collect()
}

fn ordered(text: &Text, clauses: &[Clause], context: &Context) -> Vec<Draft> {
    let mut groups: Vec<Vec<Draft>> = Vec::new();
    let (mut actor, mut form) = (Actor::Nobody, None);
    // Where the last clause went, and where a leading "before" waits for its main clause.
    let (mut last, mut waiting) = (0, None);
    for (index, clause) in clauses.iter().enumerate() {
        let reading = read(text, clause, clauses.get(index + 1), actor, context);
        let has_steps = !reading.drafts.is_empty();
        let stays_in_group = last + 1 < groups.len()
            && (reading.form == Some(Form::Gerund) && form == reading.form
                || groups[last + 1..].iter().all(Vec::is_empty));
        (actor, form) = (reading.actor, reading.form);
        let place = match clause.link {
            Link::Or
                if has_steps
                    && let Some(first) =
                        groups.get_mut(last).and_then(|group| group.last_mut()) =>
            {
                for other in reading.drafts {
                    first.step.span.end = first.step.span.end.max(other.step.span.end);
                    first.step.text = format!("{} or {}", first.step.text, other.step.text);
                    add_alternative(&mut first.step, other.step);
                }
                continue;
            }
            Link::Means if has_steps && !clause.leads && last < groups.len() => {
                groups[last] = by_means(std::mem::take(&mut groups[last]), reading.drafts);
                continue;
            }
            Link::Condition | Link::During if !clause.leads => last.min(groups.len()),
            Link::Before if clause.leads => *waiting.insert(groups.len()),
            _ if let Some(place) = waiting.take() => place,
            _ if stays_in_group => last + 1,
            _ => groups.len(),
        };
        groups.insert(place, reading.drafts);
        last = place;
    }
    groups.concat()
}

fn add_alternative(step: &mut Step, other: Step) {
    if step.action == Action::Type && other.action == Action::Type {
        values::merge(&mut step.values, other.values);
    } else if let Some(target) = other.target.filter(|target| step.target.as_ref() != Some(target))
    {
        step.other_targets.push(target);
    } else if step.turn_on != other.turn_on {
        step.turn_on = None;
    }
}

/// In "add a note by tapping +" the tap is the step, and the goal says what the button is for.
fn by_means(mut goal: Vec<Draft>, mut means: Vec<Draft>) -> Vec<Draft> {
    if let (Some(aim), Some(first)) = (goal.pop(), means.iter_mut().find(|draft| !draft.is_implied))
        && first.step.action == Action::Tap
    {
        first.step.other_targets.extend(aim.step.target);
    }
    goal.extend(means);
    goal
}

/// The clause without its asides and its closing marks.
fn words<'a>(clause: &Clause<'a>) -> Vec<Token<'a>> {
    let mut words = clause.tokens.to_vec();
    let is_symbol = |token: &Token| {
        token.raw.chars().count() == 1 && !token.raw.starts_with(char::is_alphanumeric)
    };
    words.retain(|token| token.kind != Kind::Aside || is_symbol(token));
    while words.len() > 1 && words.pop_if(|last| last.is(". , ! ? : ; ) ' ` .. ....")).is_some() {}
    words
}

fn read(
    text: &Text,
    clause: &Clause,
    next: Option<&Clause>,
    actor: Actor,
    context: &Context,
) -> Reading {
    let mut words = words(clause);
    let count = repeats::take_count(&mut words);
    // In "open and close the drawer" both verbs have the one object.
    if let (Some(verb), Some(next)) = (words.last().and_then(Token::verb), next)
        && matches!(next.link, Link::And | Link::Or)
        && words.skipping(crate::lexicon::FILLERS).skipping("i you").len() == 1
        && (next.link == Link::Or
            || matches!(verb.class, Class::Open | Class::Toggle(_) | Class::Choose)
            || crate::text::among(verb.lemma, "start create add close kill"))
        && next.tokens.first().and_then(Token::verb).is_some()
    {
        let mut shared = self::words(next);
        repeats::take_count(&mut shared);
        words.extend(shared.into_iter().skip(1));
    }
    let mut reading = match repeats::read(&words, &count).filter(|_| clause.link != Link::Remark) {
        Some(repeat) => Reading {
            drafts: vec![Draft { repeat: Some(repeat), ..Draft::default() }],
            actor: Actor::Person,
            form: None,
        },
        None => reading::read(&words, clause, actor, context),
    };
    // "in Foo" is no place inside Foo.
    reading.drafts.retain(|draft| {
        let name = draft.step.target.as_deref().unwrap_or_default().to_lowercase();
        !(draft.is_implied && context.app_names.contains(&name))
    });
    let mut written = clause.tokens;
    while let [rest @ .., last] = written
        && !rest.is_empty()
        && last.is(". , ! ; :")
    {
        written = rest;
    }
    let range = written[0].range.start..written[written.len() - 1].range.end;
    let asides: Vec<&str> = clause
        .tokens
        .iter()
        .filter(|token| token.kind == Kind::Aside)
        .map(|token| token.raw)
        .collect();
    let is_unsure = asides.iter().any(|aside| pattern!(r"(?i)^(?:optional|if )").is_match(aside))
        || next.is_some_and(|next| {
            next.link == Link::Condition
                && next.tokens.has("necessary needed asked prompted required")
        });
    for draft in &mut reading.drafts {
        draft.step.span = text.origin(range.clone());
        draft.step.text = text.as_str()[range.clone()].to_owned();
        draft.step.optional |= is_unsure;
    }
    if let Some(last) = reading.drafts.last_mut() {
        last.again = count.again;
        last.step.rapid |= count.quickly && count.times.is_some() && last.repeat.is_none();
        if !last.step.rapid {
            last.more_times = count.times.map_or(0, |times| times - 1);
        }
        for aside in asides {
            apply_aside(&mut last.step, aside, context);
        }
    }
    reading
}

/// An aside may give a value, or another name for the target.
fn apply_aside(step: &mut Step, aside: &str, context: &Context) {
    if step.action == Action::Type || step.action == Action::Generic && aside.contains(['"', '`']) {
        values::merge(&mut step.values, values::example(aside));
    } else if step.action == Action::Tap {
        let tokens = tokenize(aside, context.labels);
        let phrase = crate::phrase::Phrase::read(
            tokens.skipping(crate::phrase::EXAMPLES).skipping(","),
            context.labels,
        );
        if tokens.len() <= 4
            && !tokens.at(0, "if optional not see")
            && !tokens.at(0, crate::lexicon::PREPOSITIONS)
        {
            step.other_targets.extend(phrase.name);
        }
        let region = crate::phrase::region(&tokens.plain()).filter(|_| tokens.len() <= 6);
        step.region = step.region.or(region);
    }
}
