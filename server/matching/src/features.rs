//! Turns a query and a candidate into the numbers that the scorer weighs.

use std::sync::Arc;

use crate::{Candidate, Kind, Matcher, Query, Signal, lexical, phrase::Phrase};

/// The cross-encoder takes milliseconds a pair, so it only hears the best of the doubtful cases.
const SECOND_OPINIONS: usize = 2;
const DOUBTFUL: std::ops::Range<f32> = 0.4..0.85;
const MOST_CONTEXT: usize = 6;

/// Each number is 0 where nothing is known, and more is always better.
#[derive(Debug, Clone, Default)]
pub(crate) struct Evidence {
    pub opposed: bool,
    /// The best of text, description and hint.
    pub label: f32,
    /// The text alone, which is what a user sees.
    pub text: f32,
    pub identifier: f32,
    pub icon: f32,
    /// The identifier or the icon, where no text names the candidate.
    pub stand_in: f32,
    pub child: f32,
    /// The label beside a field, or beside anything else without a name.
    pub caption: f32,
    pub surroundings: f32,
    /// The share of the query's words in all of the candidate's own names.
    pub own_coverage: f32,
    /// The same with the context, provided that its own names have some of them.
    pub joint_coverage: f32,
    /// Its chief name is the beginning of the query, with nothing left over.
    pub leads: bool,
    pub embedding: f32,
    /// From -1 to 1: how much more the cross-encoder believes in the pair than the rest do.
    pub cross_encoder: f32,
    /// From -1 to 1.
    pub kind: f32,
    /// From -1 to 1.
    pub place: f32,
    /// -1 for mere text.
    pub interactive: f32,
}

struct Names {
    text: Arc<Phrase>,
    description: Arc<Phrase>,
    hint: Arc<Phrase>,
    identifier: Arc<Phrase>,
    icon: Arc<Phrase>,
    kind: Kind,
}

pub(crate) fn gather(matcher: &Matcher, query: &Query, candidates: &[Candidate]) -> Vec<Evidence> {
    let wanted = matcher.prose(&query.phrase);
    let names: Vec<Names> = candidates.iter().map(|it| Names::of(matcher, it)).collect();
    matcher.prepare(names.iter().flat_map(Names::telling).chain([&*wanted]));
    let mut all: Vec<Evidence> = (candidates.iter().zip(&names))
        .map(|(candidate, names)| {
            let mut evidence = Evidence {
                kind: query.kind.map_or(0.0, |kind| kind.agreement(candidate.kind)),
                place: query.place.map_or(0.0, |place| place_agreement(place, candidate.place)),
                interactive: if candidate.kind == Kind::Text { -1.0 } else { 0.0 },
                ..own_evidence(matcher, &wanted, names)
            };
            if wanted.is_empty() && (query.kind.is_some() || query.place.is_some()) {
                // "The button at the bottom" fits anything a little: kind and place decide.
                evidence.stand_in = 0.4;
            }
            if matcher.uses(Signal::Context) {
                add_context(matcher, &wanted, candidate, names, &mut evidence);
            }
            evidence
        })
        .collect();
    add_second_opinions(matcher, &wanted, &names, &mut all);
    all
}

impl Names {
    fn of(matcher: &Matcher, candidate: &Candidate) -> Self {
        Self {
            text: matcher.prose(&candidate.text),
            description: matcher.prose(&candidate.description),
            hint: matcher.prose(&candidate.hint),
            identifier: matcher.name(&candidate.identifier),
            icon: matcher.name(if matcher.uses(Signal::Icon) { &candidate.icon } else { "" }),
            kind: candidate.kind,
        }
    }

    fn all(&self) -> [&Phrase; 5] {
        [&self.text, &self.description, &self.hint, &self.identifier, &self.icon]
    }

    fn has_caption(&self) -> bool {
        !self.text.is_empty() && !self.kind.holds_a_value()
    }

    /// The name that says best what it is for.
    fn chief(&self) -> Option<&Phrase> {
        let [text, description, hint, identifier, icon] = self.all();
        let order = if self.kind.holds_a_value() {
            [hint, description, identifier, text, icon]
        } else {
            [text, description, hint, icon, identifier]
        };
        order.into_iter().find(|name| !name.is_empty())
    }

    /// The names that are worth embedding.
    fn telling(&self) -> impl Iterator<Item = &Phrase> {
        let stand_in = Some(&*self.identifier).filter(|_| !self.has_caption());
        self.chief().into_iter().chain(stand_in)
    }
}

fn own_evidence(matcher: &Matcher, wanted: &Phrase, names: &Names) -> Evidence {
    let [text, description, hint, identifier, icon] =
        names.all().map(|name| lexical::similarity(wanted, name));
    // What was typed into a field names it only poorly.
    let text = if names.kind == Kind::Field { 0.8 * text } else { text };
    let label = text.max(description).max(hint);
    let meaning = |name: &Phrase| {
        let is_shown =
            [&names.text, &names.description, &names.hint].iter().any(|it| it.text == name.text);
        let trust = if is_shown { 1.0 } else { 0.85 };
        trust * matcher.meaning(wanted, name, lexical::similarity(wanted, name))
    };
    Evidence {
        opposed: label < 1.0 && names.chief().is_some_and(|it| lexical::are_opposed(wanted, it)),
        label,
        text,
        identifier,
        icon,
        stand_in: if names.has_caption() { 0.0 } else { identifier.max(icon) },
        own_coverage: lexical::coverage(wanted, &names.all()),
        leads: names.chief().is_some_and(|name| {
            lexical::leads(wanted, name) && lexical::left_over(name, wanted).is_empty()
        }),
        embedding: names.telling().map(meaning).fold(0.0, f32::max),
        ..Evidence::default()
    }
}

fn add_context(
    matcher: &Matcher,
    wanted: &Phrase,
    candidate: &Candidate,
    names: &Names,
    evidence: &mut Evidence,
) {
    let analyse = |texts: &[String]| -> Vec<Arc<Phrase>> {
        texts.iter().take(MOST_CONTEXT).map(|text| matcher.prose(text)).collect()
    };
    let [children, siblings, neighbours] =
        [&candidate.children, &candidate.siblings, &candidate.neighbours].map(|it| analyse(it));
    let parent = matcher.prose(&candidate.parent);
    // The nearest counts in full, and each one after it for less.
    let best = |phrases: &[Arc<Phrase>], decay: f32| {
        (phrases.iter().zip(0..))
            .map(|(phrase, rank)| lexical::similarity(wanted, phrase) * decay.powi(rank))
            .fold(0.0, f32::max)
    };
    let by_sibling = best(&siblings, 1.0) / (siblings.len().max(1) as f32).sqrt();
    evidence.child = best(&children, 0.9);
    let beside = best(&neighbours, 0.6).max(by_sibling);
    evidence.surroundings = beside.max(0.7 * lexical::similarity(wanted, &parent));
    if names.kind.holds_a_value() || names.text.is_empty() && names.description.is_empty() {
        // An icon beside a label is seldom what that label names.
        let trust = if names.kind == Kind::Icon || !names.hint.is_empty() { 0.6 } else { 1.0 };
        evidence.caption = trust * beside;
    }
    if evidence.own_coverage >= 0.2 {
        let context = children.iter().chain(&siblings).chain(&neighbours).chain([&parent]);
        let everything: Vec<&Phrase> = context.map(Arc::as_ref).chain(names.all()).collect();
        evidence.joint_coverage = lexical::coverage(wanted, &everything) - evidence.own_coverage;
    }
}

fn add_second_opinions(matcher: &Matcher, wanted: &Phrase, names: &[Names], all: &mut [Evidence]) {
    let Some(models) = matcher.models.as_ref().filter(|_| wanted.has_meaning()) else { return };
    let belief = |it: &Evidence| it.label.max(it.stand_in).max(it.embedding);
    let mut doubtful: Vec<(usize, &Phrase)> = (0..all.len())
        .filter(|&index| !all[index].opposed && DOUBTFUL.contains(&belief(&all[index])))
        .filter_map(|index| Some((index, names[index].chief().filter(|it| it.has_meaning())?)))
        .collect();
    doubtful.sort_by(|a, b| belief(&all[b.0]).total_cmp(&belief(&all[a.0])));
    let mut heard: Vec<&str> = Vec::new();
    for (index, name) in doubtful {
        if heard.len() < SECOND_OPINIONS && !heard.contains(&name.text.as_str()) {
            heard.push(&name.text);
        }
        if heard.contains(&name.text.as_str())
            && let Some(logit) = models.relevance(&wanted.text, &name.text)
        {
            let opinion = ((logit + 11.0) / 18.0).clamp(0.0, 1.0);
            all[index].cross_encoder = opinion - belief(&all[index]);
        }
    }
}

fn place_agreement(wanted: (f32, f32), found: (f32, f32)) -> f32 {
    let axes = [(wanted.0, found.0), (wanted.1, found.1)];
    let named = axes.into_iter().filter(|(wanted, _)| (wanted - 0.5).abs() > 0.05);
    let distance = named.map(|(wanted, found)| (wanted - found).abs()).reduce(f32::max);
    distance.map_or(0.0, |distance| (1.3 - 3.0 * distance).clamp(-1.0, 1.0))
}
