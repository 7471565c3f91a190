//! Reads how often something is done: "twice", "quickly", "repeat steps 2-4".

use std::ops::RangeInclusive;

use crate::{
    lexicon,
    text::pattern,
    tokens::{Token, Tokens},
};

const MOST_TIMES: usize = 50;
/// What "several times" is taken to mean.
const SEVERAL: usize = 3;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Repeat {
    Items(RangeInclusive<usize>),
    Previous,
    All,
}

#[derive(Default)]
pub(crate) struct Count {
    pub times: Option<usize>,
    pub again: bool,
    pub quickly: bool,
}

/// Takes the words that count or hurry out of a clause.
pub(crate) fn take_count(words: &mut Vec<Token>) -> Count {
    let mut count = Count::default();
    let mut index = 0;
    while let Some(token) = words.get(index) {
        let rest = &words[index..];
        let several = token.is("several multiple many few couple some lot");
        let number = lexicon::number(token.word.rsplit('-').next().unwrap_or_default());
        let length = if token.label > 1 {
            index += token.label;
            continue;
        } else if token.is("again") && rest.at(1, "and") && rest.at(2, "again") {
            count.times = Some(SEVERAL);
            3
        } else if token.is("again") {
            count.again = true;
            1
        } else if token.is("once one second 2nd") && rest.at(1, "more time") {
            count.again |= !token.is("one") || rest.at(1, "more");
            2 + usize::from(rest.at(2, "time"))
        } else if token.is("twice thrice repeatedly") {
            count.times = Some(if token.is("twice") { 2 } else { SEVERAL });
            1
        } else if let Some(found) = pattern!(r"^(?:(\d+)x|x(\d+))$").captures(&token.word) {
            count.times =
                found.get(1).or(found.get(2)).and_then(|times| times.as_str().parse().ok());
            1
        } else if (several || number.is_some()) && rest[1..].skipping("of or more").at(0, "times") {
            count.times = number.or(Some(SEVERAL));
            rest.len() - rest[1..].skipping("of or more").len() + 1
        } else if several && rest[1..].skipping("fast quick rapid").at(0, "clicks taps presses") {
            count.times = Some(SEVERAL);
            1
        } else if token.is("quickly rapidly")
            || token.is("fast quick rapid")
                && (rest.len() == 1 || rest.at(1, "clicks taps presses multiple succession"))
        {
            count.quickly = true;
            1 + usize::from(rest.at(1, "succession"))
        } else if token.is("in") && rest.at(1, "a") && rest.at(2, "row") && count.times.is_some() {
            3
        } else if token.is("immediately directly once now too first there here anymore")
            && rest.len() == 1
            && index > 1
        {
            1
        } else {
            index += 1;
            continue;
        };
        let lead = words[..index]
            .iter()
            .rev()
            .take_while(|token| token.is("a very really for in at least about"));
        let start = index - lead.count();
        words.drain(start..index + length);
        index = start;
    }
    count.times = count.times.map(|times| times.clamp(1, MOST_TIMES));
    count
}

/// The steps that a clause such as "do 2-4 again" stands for. `words` are without their count.
pub(crate) fn read(words: &[Token], count: &Count) -> Option<Repeat> {
    let words = words.skipping(lexicon::FILLERS).skipping("i you");
    let repeats = words.at(0, "repeat repeating repeated redo")
        || words.at(0, "do doing perform follow")
            && (count.again || count.times.is_some() || words.has("same steps step"));
    if !repeats {
        return None;
    }
    let plain = words[1..].plain();
    let numbers = pattern!(r"^(?:from )?(?:steps? )?#?(\d+)(?:\D{1,10}(?:\d+\D{1,6})*(\d+))?");
    if let Some(found) = numbers.captures(&plain) {
        let first = found[1].parse().ok()?;
        let open_end = if plain.starts_with("from") { usize::MAX } else { first };
        let last = found.get(2).and_then(|last| last.as_str().parse().ok());
        return Some(Repeat::Items(first..=last.unwrap_or(open_end)));
    }
    if pattern!(r"\b(?:steps|process|procedure|above|all|everything|whole)\b").is_match(&plain)
        || plain.is_empty() && count.times.is_none() && words.at(0, "repeat")
    {
        return Some(Repeat::All);
    }
    pattern!(r"^(?:$|(?:it|that|so|same|last|previous|step)\b)")
        .is_match(&plain)
        .then_some(Repeat::Previous)
}
