//! Mends slips of the finger. There is no dictionary, so only slips that seldom give another word count.

use std::{collections::HashSet, sync::LazyLock};

use crate::{
    lexicon::{self, AUXILIARIES, DETERMINERS, FAILURES, FILLERS, PREPOSITIONS},
    text::among,
};

/// No common word is one swap of neighbours away from these, nor one letter short of the long ones.
const OFTEN_MISTYPED: &str = "click clicking press pressing select selecting choose open opening \
    enter type scroll swipe rotate launch enable disable delete button screen menu checkbox then \
    landscape portrait orientation";

const OTHER_GRAMMAR: &str = "not never don't or when after before while until twice times back \
    home phone device app application icon option item field list tab long double";

/// Words that are one doubled letter away from a word that reports or apps use.
const REAL_WITH_A_DOUBLE: &str = "feed good loop noon loose root boot soon been meet butt ball \
    bass mass dessert dinner latter supper shoot reed weed comma bellow";

static GRAMMAR: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let lists =
        [OFTEN_MISTYPED, OTHER_GRAMMAR, FILLERS, PREPOSITIONS, DETERMINERS, AUXILIARIES, FAILURES];
    lists.into_iter().flat_map(str::split_ascii_whitespace).chain(lexicon::verb_forms()).collect()
});

/// The word of the grammar that this one, in lower case, is a slip for.
pub(crate) fn grammar_word(word: &str) -> Option<&'static str> {
    if !is_mendable(word) {
        return None;
    }
    let by_rule = || {
        let mut known = OFTEN_MISTYPED.split_ascii_whitespace();
        known.find(|known| swaps(word).any(|it| it == *known) || lacks_a_letter(word, known))
    };
    undoubled(word).find_map(|it| GRAMMAR.get(it.as_str()).copied()).or_else(by_rule)
}

/// The phrase with each slip for one of these words mended, if it has any.
pub(crate) fn mend(phrase: &str, words: &HashSet<String>) -> Option<String> {
    let mend_word = |written: &str| {
        let word = written.to_lowercase();
        let meant =
            Some(&word).filter(|it| is_mendable(it) && !words.contains(*it)).and_then(|word| {
                let shorter =
                    words.iter().filter(|known| lacks_a_letter(word, known)).min().cloned();
                undoubled(word).chain(swaps(word)).find(|it| words.contains(it)).or(shorter)
            });
        meant.map_or(written.into(), |meant| format!("{}{}", &written[..1], &meant[1..]))
    };
    let mended = phrase.split(' ').map(mend_word).collect::<Vec<String>>().join(" ");
    (mended != phrase).then_some(mended)
}

fn is_mendable(word: &str) -> bool {
    (4..30).contains(&word.len())
        && word.bytes().all(|letter| letter.is_ascii_lowercase())
        && !GRAMMAR.contains(word)
}

fn undoubled(word: &str) -> impl Iterator<Item = String> {
    let doubles = (1..word.len()).filter(|&at| word.as_bytes()[at] == word.as_bytes()[at - 1]);
    let without = doubles.map(|at| [&word[..at], &word[at + 1..]].concat());
    without.filter(|_| !among(word, REAL_WITH_A_DOUBLE))
}

/// The first letter is seldom mistyped.
fn swaps(word: &str) -> impl Iterator<Item = String> {
    (2..word.len())
        .map(|at| [&word[..at - 1], &word[at..=at], &word[at - 1..at], &word[at + 1..]].concat())
}

/// Without its last letter, a word is too often its own singular or stem.
fn lacks_a_letter(word: &str, known: &str) -> bool {
    known.len() >= 6
        && known.len() == word.len() + 1
        && known.is_ascii()
        && (1..word.len()).any(|at| word[..at] == known[..at] && word[at..] == known[at + 1..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_mended_and_other_words_are_not() {
        for (slip, meant) in
            [("thenn", "then"), ("clcik", "click"), ("buton", "button"), ("ttap", "tap")]
        {
            assert_eq!(grammar_word(slip), Some(meant));
        }
        for word in ["clock", "tape", "form", "feed", "chose", "three", "able"] {
            assert_eq!(grammar_word(word), None, "{word}");
        }
    }

    #[test]
    fn a_label_is_mended_by_the_apps_own_words() {
        let words = ["sound", "settings", "god"].map(String::from).into();
        assert_eq!(mend("Souund Settigs", &words).as_deref(), Some("Sound Settings"));
        assert_eq!(mend("good sound setting", &words), None);
    }
}
