use std::sync::Arc;

use reprose_support::{Cache, Job};

use crate::{
    Candidate, Query, features, lexical, memo::Memo, models::Models, phrase::Phrase, scorer,
};

/// Clones are cheap, and share the models and all that is memoised.
#[derive(Clone, Default)]
pub struct Matcher {
    pub(crate) models: Option<Arc<Models>>,
    prose: Arc<Memo<String, Arc<Phrase>>>,
    names: Arc<Memo<String, Arc<Phrase>>>,
    ignored: Vec<Signal>,
}

/// Evidence that can be switched off, to measure what it adds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Signal {
    /// The texts of children, siblings, the parent and neighbours.
    Context,
    /// The name of the picture, however it was found.
    Icon,
}

impl Matcher {
    /// Needs no download, and knows only the synonyms in its tables.
    pub fn lexical() -> Self {
        Self::default()
    }

    /// Downloads the models on first use. Failing that it is lexical, and the warning says why.
    pub fn load(cache: &Cache, job: &Job) -> (Self, Option<String>) {
        match Models::load(cache, job) {
            Ok(models) => (Self { models: Some(Arc::new(models)), ..Self::default() }, None),
            Err(error) => (Self::lexical(), Some(format!("matching by words alone: {error}"))),
        }
    }

    #[must_use]
    pub fn without(mut self, signal: Signal) -> Self {
        self.ignored.push(signal);
        self
    }

    /// One score for each candidate: 0.95 or more for the same label, 0.6 to 0.9 for a paraphrase
    /// or a part, under 0.3 for something else, and 0 for an opposite.
    pub fn scores(&self, query: &Query, candidates: &[Candidate]) -> Vec<f32> {
        let evidence = features::gather(self, query, candidates);
        evidence.iter().map(|evidence| scorer::score(evidence, self.models.is_some())).collect()
    }

    /// On the scale of [`Matcher::scores`]. Words of `wanted` that `found` lacks cost the most.
    pub fn similarity(&self, wanted: &str, found: &str) -> f32 {
        self.phrase_similarity(&self.prose(wanted), &self.prose(found))
    }

    pub fn similarities(&self, wanted: &str, found: &[String]) -> Vec<f32> {
        let wanted = self.prose(wanted);
        let found: Vec<_> = found.iter().map(|text| self.prose(text)).collect();
        self.prepare(found.iter().chain([&wanted]).map(Arc::as_ref));
        found.iter().map(|found| self.phrase_similarity(&wanted, found)).collect()
    }

    fn phrase_similarity(&self, wanted: &Phrase, found: &Phrase) -> f32 {
        let by_words = lexical::similarity(wanted, found);
        by_words.max(self.meaning(wanted, found, by_words))
    }

    /// What the embeddings make of two phrases whose lexical similarity is `by_words`.
    pub(crate) fn meaning(&self, wanted: &Phrase, found: &Phrase, by_words: f32) -> f32 {
        let Some(models) = &self.models else { return 0.0 };
        if by_words >= 0.9 {
            return by_words;
        }
        if !wanted.has_meaning() || !found.has_meaning() || lexical::are_opposed(wanted, found) {
            return 0.0;
        }
        let whole = calibrate(models.cosine(&wanted.text, &found.text));
        if by_words == 0.0 || whole <= by_words {
            return whole;
        }
        // Shared words make any two phrases alike ("sort by date", "sort by size"): judge the rest.
        let [a, b] = [lexical::left_over(wanted, found), lexical::left_over(found, wanted)]
            .map(|words| self.prose(&words.join(" ")));
        if a.is_empty() || b.is_empty() {
            return (whole + by_words) / 2.0;
        }
        let comparable = a.has_meaning() && b.has_meaning();
        let rest = if comparable { calibrate(models.cosine(&a.text, &b.text)) } else { 0.0 };
        whole.min(by_words + (1.0 - by_words) * rest * rest)
    }

    pub(crate) fn prepare<'a>(&self, phrases: impl Iterator<Item = &'a Phrase>) {
        if let Some(models) = &self.models {
            models.prepare(phrases.filter(|it| it.has_meaning()).map(|it| it.text.as_str()));
        }
    }

    pub(crate) fn uses(&self, signal: Signal) -> bool {
        !self.ignored.contains(&signal)
    }

    pub(crate) fn prose(&self, text: &str) -> Arc<Phrase> {
        (self.prose.get(text))
            .unwrap_or_else(|| self.prose.insert(text.into(), Phrase::of_prose(text).into()))
    }

    pub(crate) fn name(&self, name: &str) -> Arc<Phrase> {
        (self.names.get(name))
            .unwrap_or_else(|| self.names.insert(name.into(), Phrase::of_name(name).into()))
    }
}

/// Unrelated labels have cosines of up to 0.45, and no cosine is as sure as the same words.
fn calibrate(cosine: f32) -> f32 {
    ((cosine - 0.32) * 1.6).clamp(0.0, 0.8)
}
