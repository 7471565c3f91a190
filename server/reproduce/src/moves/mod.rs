//! What can be done on a page, and how unlikely each is to be what the reporter did.
//!
//! Costs are on one scale, on which an arbitrary tap costs about 2.

mod gaps;
mod hints;
mod scoring;
mod scripted;
mod steering;
mod steps;
mod system;
mod values;
mod vocabulary;

pub(crate) use gaps::{Situation, every_move, odd_typings};
pub(crate) use hints::Hints;
use reprose_device::Event;
use reprose_matching::Matcher;
use reprose_report::{Action, Report, Step, SystemStep};
pub(crate) use scripted::step_of;

use crate::page::hash;

/// What a perfect match gains over leaving the step to be found elsewhere. A score of 0.5 gains nothing.
const STEP_REWARD: f32 = 2.5;
/// A step matched with less than this may be tried, but does not count as done.
pub(crate) const BELIEVABLE: f32 = 0.45;

/// What the device calls the notification shade.
const SHADE: &str = "notifications";

/// A few events that the search plays as one.
#[derive(Debug, Clone, Default)]
pub(crate) struct Move {
    pub events: Vec<Event>,
    /// The hash of the events.
    pub key: u64,
    pub cost: f32,
    pub purpose: Purpose,
    pub effect: Effect,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Purpose {
    /// Does the step with this index.
    Step { index: usize, score: f32 },
    /// Leads up to that step, or sees it through: opens its editor, confirms its dialog.
    PartOf(usize),
    /// What anyone might do after the last step without saying so: wait, leave the screen.
    Aftermath,
    #[default]
    Gap,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Effect {
    /// Presumably only opens something, so that Back undoes it.
    #[default]
    Opens,
    /// Back, or a button that does the same.
    Leaves,
    /// Changes what the app stores or remembers.
    Changes,
}

impl Move {
    pub fn new(events: Vec<Event>, cost: f32, effect: Effect) -> Self {
        Self { key: hash(&events), events, cost, effect, purpose: Purpose::Gap }
    }

    fn serving(self, purpose: Purpose) -> Self {
        Self { purpose, ..self }
    }
}

impl Purpose {
    pub fn step(self) -> Option<usize> {
        match self {
            Self::Step { index, .. } | Self::PartOf(index) => Some(index),
            _ => None,
        }
    }
}

/// Proposes and prices moves for one report.
pub(crate) struct Guide<'a> {
    pub report: &'a Report,
    pub matcher: &'a Matcher,
    pub hints: Hints,
    /// The steps as events, if the report was made from a trace.
    pub script: &'a [Event],
}

impl Guide<'_> {
    /// What the step is expected to cost on a screen that has not been seen.
    pub fn unseen_cost(&self, index: usize) -> f32 {
        let step = &self.report.steps[index];
        if names_a_widget(step) { STEP_REWARD * weight(step) } else { 0.3 }
    }

    pub fn skip_cost(&self, index: usize) -> f32 {
        let step = &self.report.steps[index];
        let penalty = match step.action {
            _ if !is_required(step) => 0.3,
            _ if !names_a_widget(step) => 3.5,
            // A step that names nothing in the app may be no step at all.
            Action::Generic => 1.8 + 1.8 * self.hints.steps[index].attainable,
            _ => 2.6 + 1.4 * self.hints.steps[index].attainable,
        };
        self.unseen_cost(index) + penalty
    }

    fn match_cost(&self, index: usize, score: f32) -> f32 {
        let step = &self.report.steps[index];
        // The app has a widget that fits better than this one, on some other screen.
        let attainable = self.hints.steps[index].attainable;
        let outdone = if attainable > 0.85 { (attainable - score - 0.1).max(0.0) } else { 0.0 };
        weight(step) * (2.0 * STEP_REWARD * (1.0 - score) + 2.0 * outdone)
    }
}

/// Whether a path must do the step to have done the report's steps.
pub(crate) fn is_required(step: &Step) -> bool {
    // "Select the menu item" may only say again how the step before it was done.
    let is_vague = step.action == Action::Tap
        && step.target.is_none()
        && !step.indefinite
        && (step.position, step.region, step.same_as, step.turn_on) == (None, None, None, None);
    let is_incidental = matches!(step.action, Action::Launch | Action::Wait | Action::Scroll);
    !(step.optional || is_vague || is_incidental || step.system == Some(SystemStep::Other))
}

/// How many steps the install has done already, by launching the app.
pub(crate) fn opening_launches(report: &Report) -> usize {
    report.steps.iter().take_while(|step| step.action == Action::Launch).count()
}

pub(crate) fn names_a_widget(step: &Step) -> bool {
    use Action::{DoubleTap, Generic, LongPress, Tap, Type};
    matches!(step.action, Tap | LongPress | DoubleTap | Type | Generic)
}

fn is_about_a_notification(step: &Step) -> bool {
    step.turn_on.is_none() && step.text.to_lowercase().contains("notification")
}

fn file_path(step: &Step) -> Option<&str> {
    step.target.iter().chain(&step.other_targets).map(String::as_str).find(|it| it.starts_with('/'))
}

fn weight(step: &Step) -> f32 {
    if is_required(step) || !names_a_widget(step) { 1.0 } else { 0.6 }
}
