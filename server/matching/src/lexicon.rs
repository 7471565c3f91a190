//! The tables in `data/`: synonyms and opposites, looked up by stem.

use std::{collections::HashMap, sync::LazyLock};

use rust_stemmers::{Algorithm, Stemmer};

pub(crate) const LONGEST_ENTRY: usize = 3;

static LEXICON: LazyLock<HashMap<String, Senses>> = LazyLock::new(read);

/// The lines of the tables on which a word stands.
#[derive(Debug, Default)]
pub(crate) struct Senses {
    groups: Vec<(usize, f32)>,
    sides: Vec<(usize, bool)>,
}

impl Senses {
    /// `stems` are joined by spaces.
    pub(crate) fn of(stems: &str) -> Option<&'static Senses> {
        LEXICON.get(stems)
    }

    pub(crate) fn synonymy(&self, other: &Senses) -> f32 {
        let shared = self.groups.iter().filter(|group| other.groups.contains(group));
        shared.map(|&(_, strength)| strength).fold(0.0, f32::max)
    }

    pub(crate) fn sides(&self) -> &[(usize, bool)] {
        &self.sides
    }
}

pub(crate) fn stem(word: &str) -> String {
    // The stemmer would make these one with "set", "new", "general" and "prefer".
    match word {
        "settings" | "setting" => "settings".into(),
        "preferences" | "preference" => "preferences".into(),
        "news" | "general" => word.into(),
        _ => Stemmer::create(Algorithm::English).stem(word).into_owned(),
    }
}

pub(crate) fn synonym_groups() -> impl Iterator<Item = (f32, Vec<&'static str>)> {
    lines(include_str!("../data/synonyms.txt")).filter_map(|line| {
        let (strength, entries) = line.split_once(' ')?;
        Some((strength.parse().ok()?, entries.split(", ").collect()))
    })
}

fn read() -> HashMap<String, Senses> {
    let mut lexicon = HashMap::<String, Senses>::new();
    let key = |entry: &str| entry.split(' ').map(stem).collect::<Vec<_>>().join(" ");
    for (line, (strength, entries)) in synonym_groups().enumerate() {
        for entry in entries {
            lexicon.entry(key(entry)).or_default().groups.push((line, strength));
        }
    }
    for (line, text) in lines(include_str!("../data/opposites.txt")).enumerate() {
        for (side, entries) in text.split(" | ").enumerate() {
            for entry in entries.split(", ") {
                lexicon.entry(key(entry)).or_default().sides.push((line, side == 0));
            }
        }
    }
    lexicon
}

fn lines(table: &str) -> impl Iterator<Item = &str> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_read_and_every_entry_can_be_found() {
        assert_eq!(synonym_groups().count(), lines(include_str!("../data/synonyms.txt")).count());
        assert!(LEXICON.keys().all(|key| key.split(' ').count() <= LONGEST_ENTRY));
    }

    #[test]
    fn no_synonyms_are_opposites() {
        for (a, of_a) in LEXICON.iter() {
            for (b, of_b) in LEXICON.iter().filter(|(_, of_b)| of_a.synonymy(of_b) > 0.0) {
                let opposed = |&(line, side): &(usize, bool)| of_b.sides.contains(&(line, !side));
                assert!(!of_a.sides.iter().any(opposed), "{a} and {b}");
            }
        }
    }
}
