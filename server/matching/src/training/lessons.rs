//! Fits the scorer: the right widget should come first, and its score should lie in the step's band.

use fastrand::Rng;

use super::{
    App, Trainer,
    bm25::Index,
    steps::{self, Band, Step},
};
use crate::{
    Candidate, Matcher,
    features::{self, Evidence},
    network::{Network, softmax},
    scorer::{INPUTS, inputs, output_for},
    words,
};

/// The same for every app, so that one with long lists does not outweigh the rest.
const STEPS_AN_APP: usize = 300;
const HARD_NEGATIVES: usize = 4;
const NEGATIVES_FROM_THE_SCREEN: usize = 4;
const HIDDEN: usize = 16;
const BATCHES: usize = 6000;
const BATCH: usize = 32;
/// A lead of this much in score makes a candidate e times as likely.
const TEMPERATURE: f32 = 0.12;
const RANKING_WEIGHT: f32 = 0.08;

/// One step's candidates, the right one first, as numbers only.
pub struct Lesson(Vec<([f32; INPUTS], Band)>);

pub fn lessons(matcher: &Matcher, app: &App) -> Vec<Lesson> {
    let random = &mut Rng::with_seed(1);
    let widgets = app.widgets();
    let index = Index::new(widgets.iter().map(|(widget, _)| document(widget)));
    let forgetful = matcher.forgetting_synonyms();
    let mut lessons = Vec::new();
    for _ in 0..STEPS_AN_APP.min(6 * widgets.len()) {
        let (widget, screen) = widgets[random.usize(..widgets.len())];
        let Some(step) = steps::write(widget, random) else { continue };
        let is_wrong = |other: &&Candidate| is_wrong(other, widget, &step);
        let hard = index.search(&step.query.phrase).into_iter().map(|found| widgets[found].0);
        let near =
            random.choose_multiple(screen.iter().filter(is_wrong), NEGATIVES_FROM_THE_SCREEN);
        let wrong = hard.filter(is_wrong).take(HARD_NEGATIVES).chain(near);
        let candidates: Vec<Candidate> = [widget].into_iter().chain(wrong).cloned().collect();
        let forgets = step.uses_synonym && matcher.models.is_some() && random.bool();
        let evidence =
            features::gather(if forgets { &forgetful } else { matcher }, &step.query, &candidates);
        // Without the tables, a synonym is known only as well as the models know it.
        let band = if forgets { (0.9 * evidence[0].embedding, step.band.1) } else { step.band };
        if !evidence[0].opposed {
            let wrong =
                evidence[1..].iter().filter(|it| !it.opposed).map(|it| (it, band_of_wrong(it)));
            let all = [(&evidence[0], band)].into_iter().chain(wrong);
            lessons.push(Lesson(all.map(|(evidence, band)| (inputs(evidence), band)).collect()));
        }
    }
    lessons
}

fn document(it: &Candidate) -> String {
    let own = [&it.text, &it.description, &it.hint, &it.identifier, &it.icon];
    let texts = own.into_iter().chain(&it.children).chain(it.neighbours.first());
    texts.map(String::as_str).collect::<Vec<_>>().join(" ")
}

/// A widget of the same name is as right, unless the step's kind or place rules it out.
fn is_wrong(other: &Candidate, right: &Candidate, step: &Step) -> bool {
    let shows = |name: &str| {
        [&other.text, &other.description, &other.hint].iter().any(|it| words(it) == words(name))
    };
    let is_other_kind = step.query.kind.is_some_and(|kind| kind.agreement(other.kind) < 0.0);
    let is_elsewhere =
        step.query.place.is_some_and(|(_, y)| y != 0.5 && (y - other.place.1).abs() > 0.4);
    let is_mere_text = other.kind == crate::Kind::Text && right.kind != other.kind;
    let is_namesake = shows(&step.source) || shows(&step.query.phrase);
    other != right
        && (!is_namesake || is_other_kind || is_elsewhere || is_mere_text && step.band.1 == 1.0)
}

/// On a screen without the right widget, one that has all of the step's words would be plausible.
fn band_of_wrong(evidence: &Evidence) -> Band {
    let fit =
        evidence.own_coverage.max(evidence.embedding).max(evidence.child).max(evidence.caption);
    let ceiling = match fit.max(evidence.label) {
        _ if evidence.label == 1.0 => 1.0,
        0.6.. => 0.9,
        0.3.. => 0.5,
        _ if evidence.surroundings > 0.0 => 0.22,
        fit => 0.02 + 0.7 * fit,
    };
    (f32::NEG_INFINITY, ceiling)
}

/// `None` without lessons.
pub fn fit_scorer(lessons: &[&Lesson]) -> Option<Network> {
    let random = &mut Rng::with_seed(1);
    let mut trainer = Trainer::new(INPUTS, HIDDEN, 1, random);
    for batch in 0..BATCHES {
        for _ in 0..BATCH {
            let Lesson(candidates) = random.choice(lessons)?;
            let logit =
                |it: &([f32; INPUTS], Band)| trainer.network.predict(&it.0)[0] / TEMPERATURE;
            let chances = softmax(&candidates.iter().map(logit).collect::<Vec<_>>());
            for (rank, (input, (low, high))) in candidates.iter().enumerate() {
                let by_rank = RANKING_WEIGHT * (chances[rank] - f32::from(rank == 0)) / TEMPERATURE;
                trainer.learn(input, |output| {
                    let outside = output[0] - output[0].clamp(output_for(*low), output_for(*high));
                    vec![by_rank + (outside / 0.03).clamp(-1.0, 1.0)]
                });
            }
        }
        trainer.step(0.006 * (1.0 - batch as f32 / BATCHES as f32), 0.01);
        trainer.keep_monotone();
    }
    Some(trainer.network)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Kind;

    #[test]
    fn a_lesson_sets_a_widget_against_its_lookalikes() {
        let button =
            |text: &str| Candidate { text: text.into(), kind: Kind::Button, ..Default::default() };
        let screens = vec![vec![button("Share photo")], vec![button("Print photo")]];
        let lessons = lessons(&Matcher::lexical(), &App { package: "a".into(), screens });
        assert!(lessons.iter().any(|Lesson(candidates)| candidates.len() == 2));
        assert!(lessons.iter().all(|Lesson(candidates)| candidates[0].1.0 >= 0.6));
    }
}
