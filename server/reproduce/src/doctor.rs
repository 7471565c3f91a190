//! What the commands need of the machine.

use reprose_device::embedded;
pub use reprose_jvm::Finding;
use reprose_support::{Cache, Job, Result};

pub fn diagnose(cache: &Cache) -> Vec<Finding> {
    let found = reprose_matching::is_fetched(cache);
    let models = Finding {
        name: "matching models".into(),
        found,
        required: false,
        detail: if found {
            "downloaded"
        } else {
            "not downloaded; without them, steps match by spelling alone"
        }
        .into(),
        cure: (!found).then(|| "Run `reprose doctor --fetch`.".into()),
    };
    embedded::status(cache).into_iter().chain([models]).collect()
}

/// Downloads all that any later command needs.
pub fn fetch(cache: &Cache, job: &Job) -> Result<()> {
    embedded::fetch(cache, job)?;
    reprose_matching::fetch(cache, job)
}
