//! What the commands need of the machine.

use reprose_device::{adb, embedded};
pub use reprose_jvm::Finding;
use reprose_jvm::android_sdk;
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
    let folder = android_sdk(None);
    let sdk = Finding {
        name: "Android SDK".into(),
        found: folder.is_some(),
        required: false,
        cure: folder.is_none().then(|| "Install it, and set ANDROID_HOME.".into()),
        detail: folder
            .map_or("only a Gradle project's build needs it".into(), |it| it.display().to_string()),
    };
    embedded::status(cache).into_iter().chain([models, adb::finding(), sdk]).collect()
}

/// Downloads all that any later command needs.
pub fn fetch(cache: &Cache, job: &Job) -> Result<()> {
    embedded::fetch(cache, job)?;
    adb::fetch(cache, job)?;
    reprose_matching::fetch(cache, job)
}
