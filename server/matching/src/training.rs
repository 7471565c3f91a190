//! What the training commands and the benchmarks need, and nothing else should use.

mod apps;
mod bm25;
mod lessons;
mod steps;
mod trainer;

pub use self::{
    apps::{App, read_apps},
    lessons::{Lesson, fit_scorer, lessons},
    trainer::Trainer,
};
pub use crate::{
    icons::{Glyph, icon_classes},
    network::{Network, dot, softmax},
};
