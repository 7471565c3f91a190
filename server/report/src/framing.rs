//! What stands around a command: the words before its verb, and what the app does after it.

use crate::{
    lexicon::{AUXILIARIES, DETERMINERS, FAILURES, FILLERS, OUTCOMES, PERSONS, PREPOSITIONS},
    tokens::{Token, Tokens},
};

/// What stands before the verb.
pub(crate) struct Lead<'a> {
    pub rest: &'a [Token<'a>],
    pub has_person: bool,
    /// "don't", "should".
    pub is_denied: bool,
    /// "can't", "optionally".
    pub is_unsure: bool,
    /// "make sure".
    pub is_required: bool,
}

impl<'a> Lead<'a> {
    pub(crate) fn read(words: &'a [Token<'a>]) -> Self {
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
            } else if first.is("ensure given assuming")
                || first.is("make") && after.has("is")
                || first.is("have") && !lead.has_person
            {
                lead.is_required = true;
            } else if first.is("can't cannot cant unable couldn't impossible optionally maybe") {
                lead.is_unsure = true;
            } else if first.is("don't dont didn't not never should would could haven't without")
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
pub(crate) enum Outcome {
    /// The words before are its subject: "Edit dialog opens".
    Attached,
    /// It has a subject of its own, or is a failure: "tap Save the app closes", "import crashes".
    Apart,
}

/// Cuts off what the app does, where no comma does it.
pub(crate) fn without_outcome<'a>(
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
                let is_version = before[last].word.matches('.').count() > 1;
                is_version
                    || last > 0
                        && before.at(last, "app application")
                        && !before.at(last - 1, DETERMINERS)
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
