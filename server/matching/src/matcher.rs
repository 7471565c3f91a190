use std::sync::Arc;

use reprose_support::{Cache, Job};

use crate::{
    Candidate, Picture, Query, features, icons, lexical, memo::Memo, models::Models,
    network::Network, phrase::Phrase, scorer,
};

type Phrases = Memo<String, Arc<Phrase>>;

/// Clones are cheap, and share the models and all that is memoised.
#[derive(Clone, Default)]
pub struct Matcher {
    pub(crate) models: Option<Arc<Models>>,
    prose: Arc<Phrases>,
    names: Arc<Phrases>,
    ignored: Vec<Signal>,
    /// In place of the committed one.
    scorer: Option<Arc<Network>>,
    forgets_synonyms: bool,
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

    /// For cross-validation.
    #[doc(hidden)]
    #[must_use]
    pub fn with_scorer(self, scorer: Network) -> Self {
        Self { scorer: Some(scorer.into()), ..self }
    }

    /// For training: a synonym from the tables then looks like one that only the models know.
    pub(crate) fn forgetting_synonyms(&self) -> Self {
        Self { models: self.models.clone(), forgets_synonyms: true, ..Self::default() }
    }

    /// One score for each candidate: 0.95 or more for the same label, 0.6 to 0.9 for a paraphrase
    /// or a part, under 0.3 for something else, and 0 for an opposite.
    pub fn scores(&self, query: &Query, candidates: &[Candidate]) -> Vec<f32> {
        let evidence = features::gather(self, query, candidates);
        let network = self.scorer.as_deref().unwrap_or(scorer::committed(self.models.is_some()));
        evidence.iter().map(|evidence| scorer::score(network, evidence)).collect()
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

    /// How alike two whole sentences are in meaning, from 0 to 1. `None` without the models.
    pub fn closeness(&self, a: &str, b: &str) -> Option<f32> {
        let cosine = self.models.as_ref()?.cosine(a, b);
        Some(
            if lexical::are_opposed(&self.prose(a), &self.prose(b)) {
                cosine / 2.0
            } else {
                cosine
            }
            .max(0.0),
        )
    }

    /// A name for [`Candidate::icon`], if the region (left, top, right, bottom) shows a known icon.
    pub fn recognise_icon(
        &self,
        screenshot: &Picture,
        region: (i32, i32, i32, i32),
    ) -> Option<String> {
        self.uses(Signal::Icon).then(|| icons::recognise(screenshot, region))?.map(String::from)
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
        self.analyse(text, &self.prose, Phrase::of_prose)
    }

    pub(crate) fn name(&self, name: &str) -> Arc<Phrase> {
        self.analyse(name, &self.names, Phrase::of_name)
    }

    fn analyse(&self, text: &str, memo: &Phrases, read: fn(&str) -> Phrase) -> Arc<Phrase> {
        memo.get(text).unwrap_or_else(|| {
            let phrase =
                if self.forgets_synonyms { read(text).without_senses() } else { read(text) };
            memo.insert(text.into(), phrase.into())
        })
    }
}

/// Unrelated labels have cosines of up to 0.45, and no cosine is as sure as the same words.
fn calibrate(cosine: f32) -> f32 {
    ((cosine - 0.32) * 1.6).clamp(0.0, 0.8)
}
