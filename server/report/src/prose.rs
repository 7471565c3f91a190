//! Finds steps in running text and in the title, which may each tell the same thing.

use crate::{
    Action, Step,
    headings::Section,
    lexicon::{DETERMINERS, PREPOSITIONS},
    outline::{Outline, Sentence},
    reading::{Context, Draft},
    sentence,
    sequence::{self, MOST_STEPS, Sequence},
    steps::{give_example, is_commentary},
    symptom,
    text::pattern,
    tokens::{Labels, Tokens, tokenize},
};

pub(crate) fn steps(outline: &Outline, context: &Context) -> Vec<Step> {
    let told = |sections: &[Section]| {
        narrated(
            outline.sentences.iter().filter(|sentence| sections.contains(&sentence.section)),
            context,
        )
    };
    let mut title = told(&[Section::Title]);
    let mut body = told(&[Section::Description, Section::Actual, Section::Steps]);
    for fallback in [Section::Aside, Section::Expected] {
        if body.is_empty() && title.is_empty() {
            body = told(&[fallback]);
        }
    }
    let mut sequence = Sequence::default();
    let says_it_all = body.iter().any(|draft| !draft.step.optional)
        && outline.sentences.iter().any(|sentence| {
            sentence.section != Section::Title && symptom::tells_of_crash(sentence.text.as_str())
        });
    // Beside steps that lead to the crash, a title with some of their words only sums them up.
    title.retain(|draft| {
        !says_it_all
            || body.iter().any(|told| sequence::is_same_step(&told.step, &draft.step))
            || !body.iter().any(|told| sequence::share_word(&told.step, &draft.step))
    });
    for draft in with_title(body, title) {
        sequence.push(draft, None);
    }
    let mut steps = sequence.finish();
    // However it was hedged, the only thing that a report tells has to be done.
    if let [only] = steps.as_mut_slice() {
        only.optional = false;
    }
    if steps.is_empty() {
        subject_of_title(outline, context.labels).into_iter().collect()
    } else {
        steps
    }
}

/// The steps of running text, which may tell the same thing more than once.
pub(crate) fn narrated<'a>(
    sentences: impl Iterator<Item = &'a Sentence>,
    context: &Context,
) -> Vec<Draft> {
    let mut drafts: Vec<Draft> = Vec::new();
    let mut has_failed = false;
    for sentence in sentences {
        let text = sentence.text.as_str();
        let is_request = pattern!(r"(?i)^please\b|\?$").is_match(text);
        if drafts.len() >= MOST_STEPS
            || give_example(drafts.last_mut(), text)
            || is_commentary(text)
            || is_request
        {
            continue;
        }
        has_failed |= !drafts.is_empty()
            && pattern!(r"(?i)^(?:the )?same\b|\b(?:also|too) (?:happens|occurs|crashes)")
                .is_match(text);
        let found = sentence::drafts(&sentence.text, context);
        let retells = has_failed
            && found.len() > drafts.len()
            && drafts
                .iter()
                .all(|old| found.iter().any(|new| sequence::is_same_step(&old.step, &new.step)));
        if retells {
            drafts = with_title(found, drafts);
            continue;
        }
        let earlier = drafts.len();
        for mut draft in found.into_iter().take(MOST_STEPS) {
            let is_retold = |old: &&mut Draft| {
                sequence::is_same_step(&old.step, &draft.step)
                    && (has_failed
                        || old.step.action == Action::Generic
                        || symptom::tells_of_crash(text))
            };
            match drafts[..earlier].iter_mut().find(is_retold).filter(|_| !draft.again) {
                Some(old) => sequence::absorb(&mut old.step, draft.step),
                None => {
                    // What comes after the failure is mostly another way to it, or the way out.
                    draft.step.optional |= has_failed;
                    drafts.push(draft);
                }
            }
        }
        has_failed |= !drafts.is_empty() && symptom::tells_of_crash(text);
    }
    drafts
}

/// Adds the title's steps that the body lacks, keeping the order of both.
fn with_title(mut body: Vec<Draft>, title: Vec<Draft>) -> Vec<Draft> {
    let is_told =
        body.iter().any(|draft| !draft.step.optional && draft.step.action != Action::Launch);
    let mut pending: Vec<Draft> = Vec::new();
    let mut next = 0;
    for mut draft in title {
        match body[next..].iter().position(|told| sequence::is_same_step(&told.step, &draft.step)) {
            Some(offset) => {
                let index = next + offset;
                sequence::absorb(&mut body[index].step, draft.step);
                next = index + pending.len() + 1;
                body.splice(index..index, pending.drain(..));
            }
            None if body.iter().any(|told| sequence::is_same_step(&told.step, &draft.step)) => {}
            None => {
                draft.step.optional |= is_told;
                pending.push(draft);
            }
        }
    }
    // A title names the trigger, which comes last, or the place, which comes first.
    let leads = pending.iter().all(|draft| draft.is_implied || draft.step.action == Action::Launch);
    let at = if leads && next == 0 { 0 } else { body.len() };
    body.splice(at..at, pending);
    body
}

/// "Statistics crash" says no more than where to look.
fn subject_of_title(outline: &Outline, labels: &Labels) -> Option<Step> {
    let title = outline.sentences.first().filter(|first| first.section == Section::Title)?;
    let text = title.text.as_str();
    let mut words = tokenize(text, labels);
    let is_failure = pattern!(
        r"^(?:crash|force|close|fc$|npe$|bug$|app$|application$|stop|fatal|error)|exception"
    );
    words.retain(|word| {
        word.is_quote()
            || word.word.starts_with(char::is_alphabetic)
                && !is_failure.is_match(&word.word)
                && !word.is(PREPOSITIONS)
                && !word.is(DETERMINERS)
                && !word.is("causes when is has always")
    });
    let is_vague = words.has("android randomly random sometimes constantly frequent keeps unfortunately report update version");
    (symptom::tells_of_crash(text)
        && !text.contains("Exception:")
        && (1..=4).contains(&words.len())
        && !is_vague)
        .then(|| Step {
            span: title.text.span(),
            text: text.to_owned(),
            exact: labels.contains(&words.written()),
            target: Some(words.written()),
            optional: true,
            ..Step::default()
        })
}
