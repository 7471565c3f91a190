//! Reads "expected X, saw Y" as checks on the screen's text and state.

use crate::{
    Expectation, Should,
    headings::Section,
    lexicon::{AUXILIARIES, OUTCOMES},
    outline::Outline,
    phrase::Phrase,
    text::{LineIndex, pattern},
    tokens::{Kind, Labels, Token, Tokens, tokenize},
    values,
};

const MOST_EXPECTATIONS: usize = 20;
const LONGEST_SENTENCE: usize = 600;
const SAYING: &str = "say says said show shows showed shown read reads display displays displayed contain contains be is";

/// What one clause says of the screen.
struct Claim {
    subject: Option<String>,
    exact: bool,
    state: Should,
}

pub(crate) fn read(outline: &Outline, labels: &Labels, lines: &LineIndex) -> Vec<Expectation> {
    let (mut wanted, mut seen) = (Vec::new(), Vec::new());
    for sentence in &outline.sentences {
        let text = sentence.text.as_str();
        if sentence.section == Section::Aside
            || text.len() > LONGEST_SENTENCE
            || wanted.len() + seen.len() >= MOST_EXPECTATIONS
        {
            continue;
        }
        let tokens = tokenize(text, labels);
        let mut subject = None;
        for part in tokens.split(|token| token.is("but ; , although whereas")) {
            let part = main_clause(part);
            let is_wanted = part.has("should shouldn't expected expect must ought supposed")
                || sentence.section == Section::Expected && !part.has("saw got instead");
            let Some(mut claim) = claim(part, labels) else { continue };
            subject = claim.subject.clone().or(subject);
            claim.subject = subject.clone();
            let Claim { subject, exact, state: should } = claim;
            let line = lines.line(sentence.text.span().start);
            let found = Expectation { line, text: text.to_owned(), subject, exact, should };
            let is_complaint = sentence.section == Section::Actual
                || part
                    .has("still not isn't doesn't missing disappears instead saw got again lost")
                || tokens.has("but should");
            if is_wanted || matches!(found.should, Should::Say { observed: Some(_), .. }) {
                wanted.push(found);
            } else if is_complaint {
                seen.push(found);
            }
        }
    }
    combine(wanted, seen)
}

/// Without a "when ..." at either end.
fn main_clause<'a>(tokens: &'a [Token<'a>]) -> &'a [Token<'a>] {
    match tokens.seek("when after if because once while") {
        Some(0) => {
            let verb = tokens.iter().position(is_verb).unwrap_or(0);
            let subject = tokens[..verb].iter().rposition(|token| token.is("the it"));
            subject.map_or(&[], |start| &tokens[start..])
        }
        end => &tokens[..end.unwrap_or(tokens.len())],
    }
}

/// What is wanted, with what was seen beside it; or else the opposite of what was seen.
fn combine(mut wanted: Vec<Expectation>, seen: Vec<Expectation>) -> Vec<Expectation> {
    let mut saw = seen.iter().filter_map(|found| match &found.should {
        Should::Say { expected, .. } => Some((expected, found)),
        _ => None,
    });
    for expectation in &mut wanted {
        if let Should::Say { expected, observed: observed @ None } = &mut expectation.should
            && let Some((text, found)) = saw.find(|(text, _)| *text != expected)
        {
            *observed = Some(text.clone());
            expectation.subject = expectation.subject.take().or(found.subject.clone());
        }
    }
    if wanted.is_empty() {
        wanted.extend(seen.into_iter().map(opposite));
    }
    let mut kept: Vec<Expectation> = Vec::new();
    for mut expectation in wanted {
        if let (None, Should::Say { expected, observed: None }) =
            (&expectation.subject, &expectation.should)
        {
            (expectation.subject, expectation.exact, expectation.should) =
                (Some(expected.clone()), true, Should::Shown);
        }
        let is_checkable = match expectation.should {
            Should::Shown | Should::Absent => expectation.exact && expectation.subject.is_some(),
            Should::Say { .. } => true,
            _ => expectation.subject.is_some(),
        };
        if is_checkable
            && !kept
                .iter()
                .any(|old| old.subject == expectation.subject && old.should == expectation.should)
        {
            kept.push(expectation);
        }
    }
    kept
}

fn opposite(seen: Expectation) -> Expectation {
    let should = match seen.should {
        Should::Shown => Should::Absent,
        Should::Absent => Should::Shown,
        Should::Checked(state) => Should::Checked(!state),
        Should::Enabled(state) => Should::Enabled(!state),
        Should::Say { expected, .. } => {
            // A bare number may well stand elsewhere on the screen.
            let exact = expected.contains(char::is_alphabetic);
            return Expectation { subject: Some(expected), exact, should: Should::Absent, ..seen };
        }
    };
    Expectation { should, ..seen }
}

fn claim(tokens: &[Token], labels: &Labels) -> Option<Claim> {
    let tokens = tokens.skipping("i expected expect that to and then now instead");
    let verb = tokens.iter().position(is_verb).unwrap_or(0);
    let (before, after) = tokens.split_at(verb);
    let subject = Phrase::read(before, labels);
    let name = subject.name.filter(|_| !before.has("i you app there nothing"));
    let is_given = |token: &&Token| token.is_quote() || values::is_literal(token);
    let given: Vec<&Token> = after.iter().filter(is_given).collect();
    let is_denied = tokens.has("not no never shouldn't isn't doesn't aren't don't won't");
    let words: Vec<Token> =
        after.iter().filter(|token| token.kind == Kind::Word).cloned().collect();
    let plain = words.plain();
    let about = |state| Some(Claim { subject: name.clone(), exact: subject.exact, state });
    let is_switch = before.has("checkbox box switch toggle option setting");

    if let [first, second] = given[..]
        && (after.has("instead rather") || after.has("not") && !after.at(1, "not"))
    {
        let is_wish = tokens.has("should must");
        let (expected, observed) = if is_wish { (first, second) } else { (second, first) };
        return about(Should::Say {
            expected: expected.raw.to_owned(),
            observed: Some(observed.raw.to_owned()),
        });
    }
    let state = pattern!(
        r"\b(?:(un)?(?:checked|ticked|selected)|(on|off)$|(enabled|clickable)|(disabled|gr[ae]yed))\b"
    );
    if let Some(found) = state.captures(&plain).filter(|_| name.is_some()) {
        let is_on = (found.get(1).or(found.get(4)).is_none()
            && found.get(2).is_none_or(|word| word.as_str() == "on"))
            != is_denied;
        let is_usability = found.get(3).or(found.get(4)).is_some() && !is_switch;
        return about(if is_usability { Should::Enabled(is_on) } else { Should::Checked(is_on) });
    }
    let vanishes =
        pattern!(r"\b(?:disappear\w*|gone|removed|deleted|hidden|missing|vanish\w*|lost)\b")
            .is_match(&plain);
    let presence = if vanishes == is_denied { Should::Shown } else { Should::Absent };
    let appears = pattern!(r"\b(?:(?:re)?appear\w*|show\w*|display\w*|visible|listed|present|there|remains?|stays?|see|in list)\b").is_match(&plain);
    match given.first() {
        Some(_)
            if subject.exact
                && before.has("\"")
                && (vanishes || after.has("appear appears listed")) =>
        {
            about(presence)
        }
        Some(text)
            if !is_denied
                && !vanishes
                && (after.has(SAYING) && !after.has("list") || before.is_empty() && !appears) =>
        {
            about(Should::Say { expected: text.raw.to_owned(), observed: None })
        }
        Some(text) if text.is_quote() && (appears || vanishes || after.has(SAYING)) => {
            Some(Claim { subject: Some(text.raw.to_owned()), exact: true, state: presence })
        }
        None if appears || vanishes => about(presence),
        _ => None,
    }
}

fn is_verb(token: &Token) -> bool {
    let lists = [AUXILIARIES, OUTCOMES, SAYING, "must still to see saw checked unchecked"];
    token.label < 2 && lists.iter().any(|words| token.is(words))
}
