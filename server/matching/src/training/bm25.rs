use std::collections::HashMap;

use crate::{lexicon::stem, words};

const SATURATION: f32 = 1.2;
const LENGTH_WEIGHT: f32 = 0.75;

/// Okapi BM25, which finds the wrong candidates that are the hardest to tell from the right one.
pub(super) struct Index {
    /// For each stem, how often each document has it.
    postings: HashMap<String, HashMap<usize, f32>>,
    lengths: Vec<f32>,
}

impl Index {
    pub(super) fn new(documents: impl Iterator<Item = String>) -> Self {
        let mut index = Self { postings: HashMap::new(), lengths: Vec::new() };
        for (document, text) in documents.enumerate() {
            let words = words(&text);
            for word in &words {
                *index.postings.entry(stem(word)).or_default().entry(document).or_default() += 1.0;
            }
            index.lengths.push(words.len() as f32);
        }
        index
    }

    /// The documents that share a word with the query, the best first.
    pub(super) fn search(&self, query: &str) -> Vec<usize> {
        let count = self.lengths.len() as f32;
        let mean_length = self.lengths.iter().sum::<f32>() / count;
        let mut scores = vec![0.0; self.lengths.len()];
        for postings in words(query).iter().filter_map(|word| self.postings.get(&stem(word))) {
            let holders = postings.len() as f32;
            let rarity = ((count - holders + 0.5) / (holders + 0.5)).ln_1p();
            for (&document, frequency) in postings {
                let length = 1.0 + LENGTH_WEIGHT * (self.lengths[document] / mean_length - 1.0);
                scores[document] +=
                    rarity * frequency * (SATURATION + 1.0) / (frequency + SATURATION * length);
            }
        }
        let mut found: Vec<usize> = (0..scores.len()).filter(|&it| scores[it] > 0.0).collect();
        found.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        found
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn rare_words_and_short_documents_come_first() {
        let documents =
            ["show all of the maps", "show dates", "help", "show map", "offline maps now"];
        let index = super::Index::new(documents.into_iter().map(String::from));
        assert_eq!(index.search("show offline"), [4, 1, 3, 0]);
    }
}
