//! Compares phrases by their words: stems, typing errors, compounds, synonyms and opposites.

use crate::phrase::{Phrase, Term, is_number};

/// Below this, two words do not count as the same when looking for what is left over.
const SAME_WORD: f32 = 0.6;

/// 1 for the same words. Words that `wanted` has and `found` lacks cost more than the reverse.
pub(crate) fn similarity(wanted: &Phrase, found: &Phrase) -> f32 {
    if wanted.is_empty() || found.is_empty() {
        return 0.0;
    }
    if wanted.letters == found.letters {
        return 1.0;
    }
    let mut score = overlap(&wanted.terms, &found.terms);
    if wanted.has_idiom() || found.has_idiom() {
        score = score.max(overlap(wanted.idiomatic(), found.idiomatic()));
    }
    if score > 0.0 && are_opposed(wanted, found) { 0.0 } else { score.min(0.94) }
}

/// How much of `wanted` stands in any of `found`.
pub(crate) fn coverage(wanted: &Phrase, found: &[&Phrase]) -> f32 {
    let share = |terms: &[Term]| {
        weighted_mean(terms, |index| {
            let in_phrase = |phrase: &&Phrase| {
                best_match(terms, index, &phrase.terms).max(if phrase.has_idiom() {
                    best_match(terms, index, phrase.idiomatic())
                } else {
                    0.0
                })
            };
            found.iter().map(in_phrase).fold(0.0, f32::max)
        })
    };
    share(&wanted.terms).max(if wanted.has_idiom() { share(wanted.idiomatic()) } else { 0.0 })
}

/// Whether `found` has the first word of `wanted`, which in "delete note" is the one on the button.
pub(crate) fn leads(wanted: &Phrase, found: &Phrase) -> bool {
    let first = wanted.terms.iter().position(|term| term.weight == 1.0);
    first.is_some_and(|first| best_match(&wanted.terms, first, &found.terms) >= SAME_WORD)
}

/// The words of `phrase` that matter and that `other` lacks.
pub(crate) fn left_over<'a>(phrase: &'a Phrase, other: &Phrase) -> Vec<&'a str> {
    let terms = phrase.terms.iter().enumerate();
    terms
        .filter(|&(index, term)| {
            term.weight == 1.0 && best_match(&phrase.terms, index, &other.terms) < SAME_WORD
        })
        .map(|(_, term)| term.word.as_str())
        .collect()
}

/// A phrase that names both sides ("Import/Export") is opposed to neither.
pub(crate) fn are_opposed(a: &Phrase, b: &Phrase) -> bool {
    let (a, b) = (a.idiomatic(), b.idiomatic());
    let on_other_sides = sides(a).any(|(line, side)| {
        sides(b).any(|other| other == (line, !side))
            && !sides(b).any(|other| other == (line, side))
            && !sides(a).any(|own| own == (line, !side))
    });
    on_other_sides || negates(a, b) || negates(b, a)
}

/// "Don't allow" stands on the side of "deny".
fn sides(terms: &[Term]) -> impl Iterator<Item = (usize, bool)> {
    terms.iter().flat_map(|term| {
        let sides = term.senses.map_or(&[][..], |senses| senses.sides());
        sides.iter().map(|&(line, side)| (line, side != term.negated))
    })
}

fn negates(a: &[Term], b: &[Term]) -> bool {
    let has = |terms: &[Term], stem: &str, negated: bool| {
        terms.iter().any(|term| term.stem == stem && term.negated == negated)
    };
    a.iter().any(|term| {
        let denied = match term.stem.strip_prefix("un") {
            _ if term.negated => &term.stem,
            Some(base) if base.len() >= 3 => base,
            _ => return false,
        };
        has(b, denied, false) && !has(a, denied, false) && !has(b, &term.stem, term.negated)
    })
}

fn overlap(wanted: &[Term], found: &[Term]) -> f32 {
    let recall = weighted_mean(wanted, |index| best_match(wanted, index, found));
    if recall == 0.0 {
        return 0.0;
    }
    let precision = weighted_mean(found, |index| best_match(found, index, wanted));
    // Words left over on both sides tell of another thing, and not of a longer name for this one.
    let conflict = (1.0 - recall) * (1.0 - precision);
    recall.powf(0.65) * precision.powf(0.3) * (1.0 - 0.9 * conflict)
}

fn weighted_mean(terms: &[Term], value: impl Fn(usize) -> f32) -> f32 {
    let total: f32 = terms.iter().map(|term| term.weight).sum();
    let sum: f32 = terms.iter().enumerate().map(|(index, term)| term.weight * value(index)).sum();
    if total > 0.0 { sum / total } else { 0.0 }
}

fn best_match(terms: &[Term], index: usize, others: &[Term]) -> f32 {
    let term = &terms[index];
    let around = &terms[index.saturating_sub(1)..terms.len().min(index + 2)];
    let is_compound = |whole: &Term, parts: &[Term]| {
        parts.windows(2).any(|pair| {
            let rest = whole.word.strip_prefix(&pair[0].word);
            rest.is_some_and(|rest| rest == pair[1].word || rest == pair[1].stem)
        })
    };
    if is_compound(term, others) || others.iter().any(|other| is_compound(other, around)) {
        return 1.0;
    }
    others.iter().map(|other| term_similarity(term, other)).fold(0.0, f32::max)
}

fn term_similarity(a: &Term, b: &Term) -> f32 {
    if a.word == b.word {
        return 1.0;
    }
    if a.stem == b.stem {
        return 0.95;
    }
    if let (Some(a), Some(b)) = (a.senses, b.senses) {
        // Both are real words, so neither is a misspelling of the other.
        return a.synonymy(b);
    }
    let (short, long) = if a.word.len() <= b.word.len() { (a, b) } else { (b, a) };
    let (length, extra) = (short.word.len(), long.word.len() - short.word.len());
    if length < 4 || is_number(&short.word) {
        return 0.0;
    }
    let allowed = if length >= 9 { 2 } else { usize::from(length + extra >= 5) };
    if extra <= allowed
        && short.word.as_bytes()[0] == long.word.as_bytes()[0]
        && strsim::osa_distance(&short.word, &long.word) <= allowed
    {
        // A doubled letter or two swapped ones are a slip of the finger.
        let has_letters_of = |a: &str, b: &str| b.chars().all(|letter| a.contains(letter));
        if length >= 5
            && has_letters_of(&short.word, &long.word)
            && has_letters_of(&long.word, &short.word)
        {
            return 0.95;
        }
        // Short words that differ by a letter are often just other words.
        return if length + extra >= 6 { 0.8 } else { 0.55 };
    }
    let is_part = long.word.starts_with(&short.word) || long.word.ends_with(&short.word);
    if is_part { 0.3 + 0.4 * length as f32 / long.word.len() as f32 } else { 0.0 }
}
