//! The device's part of `reprose doctor`.

use reprose_jvm::{Finding, Jdk, Maven};
use reprose_support::{Cache, Job, Result};

use super::{agent::Agent, libraries, sandbox::Bubblewrap};

/// Downloads and builds all that later commands need, so that they work without a network.
pub fn fetch(cache: &Cache, job: &Job) -> Result<()> {
    Agent::ensure(cache, job)?;
    libraries::native_assets(cache, job)?;
    libraries::all().try_for_each(|library| library.ensure(cache, job).map(drop))
}

pub fn status(cache: &Cache) -> Vec<Finding> {
    let downloads: Vec<_> = libraries::all()
        .map(|library| {
            let folder = library.cached(cache);
            Finding {
                name: library.name.into(),
                found: folder.is_some(),
                required: false,
                cure: folder.is_none().then(|| "Run `reprose doctor --fetch`.".into()),
                detail: folder
                    .map_or("downloaded on first use".into(), |it| it.display().to_string()),
            }
        })
        .collect();
    let mut findings =
        vec![Jdk::finding(), Maven::finding(downloads.iter().any(|download| !download.found))];
    findings.extend(downloads);
    findings.push(sandbox());
    findings
}

fn sandbox() -> Finding {
    let bubblewrap = Bubblewrap::locate();
    Finding {
        name: "sandbox".into(),
        found: bubblewrap.is_ok(),
        required: false,
        cure: bubblewrap.is_err().then(|| {
            "On Linux, install bubblewrap before running an APK that you do not trust.".into()
        }),
        detail: match bubblewrap {
            Ok(_) => "bubblewrap".into(),
            Err(cause) => format!("only the JVM confines the app: {cause}"),
        },
    }
}
