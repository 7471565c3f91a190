//! Chooses and starts a device.

use reprose_android::Apk;
use reprose_device::{
    adb::{self, Connected, Phone},
    embedded::{AppFile, Embedded, api_levels},
};
use reprose_support::{Cache, Error, Job, Result};

use crate::{
    App, Options,
    running::{BackEnd, Running},
};

const USUAL_LEVEL: u32 = 26;
/// Up to here the framework differs so much that many bugs exist on these levels alone.
const LAST_OLD_LEVEL: u32 = 22;

pub(crate) fn start(
    app: &App,
    api: u32,
    options: &Options,
    cache: &Cache,
    job: &Job,
) -> Result<Running> {
    let running = |back_end| Running { back_end, origin: app.origin.clone(), job: job.clone() };
    if let Some(phone) = &options.phone {
        return Ok(running(BackEnd::Connected(Connected::start(
            phone,
            &for_phone(app, phone)?,
            cache,
            job,
        )?)));
    }
    let manifest = app.manifest();
    let file = AppFile {
        apk: app.apk.path.clone(),
        sha256: app.apk.sha256.clone(),
        package: manifest.package.clone(),
        min_sdk: manifest.min_sdk,
        target_sdk: manifest.target_sdk,
    };
    let embedded = Embedded::start_with(&file, api, &options.network, cache, job)?;
    Ok(running(BackEnd::Embedded(embedded.into())))
}

fn for_phone(app: &App, phone: &Phone) -> Result<adb::App> {
    // A project may build one APK for each processor, and none for all.
    let built = app.origin.project.as_ref().map(|project| project.apks()).unwrap_or_default();
    let named =
        |part: &str| built.iter().find(|it| it.to_string_lossy().contains(&format!("-{part}-")));
    let fitting = named("universal").or_else(|| phone.abis.iter().find_map(|abi| named(abi)));
    let manifest = app.manifest();
    let hints = app
        .entries()
        .into_iter()
        .filter_map(|it| Some((it.id.clone(), it.hint.clone()?)))
        .collect();
    Ok(adb::App {
        apks: fitting.map_or(Ok(app.apk.parts.clone()), |it| Apk::open(it).map(|apk| apk.parts))?,
        package: manifest.package.clone(),
        launcher: manifest.launcher.clone().unwrap_or_default(),
        min_sdk: manifest.min_sdk,
        labels: app.labels().into_iter().chain(app.own_words()).collect(),
        hints,
        has_lifecycle: app.apk.class_names().contains("androidx.lifecycle.Lifecycle$State"),
    })
}

/// The Android versions to search on: the one asked for, or else the one that suits the app,
/// and beside it one like the reporter's if that is of another era.
pub(crate) fn levels(app: &App, options: &Options, reported: &[u32]) -> Result<Vec<u32>> {
    if let Some(phone) = &options.phone {
        return Ok(vec![phone.api]);
    }
    let manifest = app.manifest();
    choose(api_levels(), (manifest.min_sdk, manifest.target_sdk), options.api, reported)
}

/// The level for a trace or a test. One that this app or this version cannot run is only a wish of the file's.
pub(crate) fn level_of_file(app: &App, options: &Options, recorded: Option<u32>) -> Result<u32> {
    let wish = Options { api: options.api.or(recorded), ..options.clone() };
    Ok(levels(app, &wish, &[]).or_else(|_| levels(app, options, &[]))?[0])
}

/// Of the levels not yet tried, the one nearest to that which the app was made for.
pub(crate) fn another_level(app: &App, tried: &[u32]) -> Option<u32> {
    let manifest = app.manifest();
    let untried = api_levels().iter().filter(|it| **it >= manifest.min_sdk && !tried.contains(it));
    untried.copied().min_by_key(|level| level.abs_diff(manifest.target_sdk))
}

fn choose(
    all: &[u32],
    (min_sdk, target_sdk): (u32, u32),
    asked: Option<u32>,
    reported: &[u32],
) -> Result<Vec<u32>> {
    let usable: Vec<u32> = all.iter().copied().filter(|level| *level >= min_sdk).collect();
    let nearest = |to: u32| usable.iter().copied().min_by_key(|level| level.abs_diff(to));
    let Some(usual) = nearest(if target_sdk > 28 { u32::MAX } else { USUAL_LEVEL }) else {
        return Err(Error::Missing(format!(
            "the app needs API {min_sdk}, and the embedded device has only {all:?}. Build it with a lower minSdk."
        )));
    };
    match asked {
        Some(level) if usable.contains(&level) => Ok(vec![level]),
        Some(level) => Err(Error::BadInput(format!(
            "the embedded device cannot run this app on API {level}. Choose one of {usable:?}."
        ))),
        None => {
            let old = reported.iter().max().filter(|level| **level <= LAST_OLD_LEVEL);
            let like_reporters = old.and_then(|level| nearest(*level)).filter(|it| *it != usual);
            Ok(std::iter::once(usual).chain(like_reporters).collect())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALL: [u32; 4] = [19, 21, 26, 35];

    #[test]
    fn the_level_follows_the_manifest_and_the_report() {
        assert_eq!(choose(&ALL, (14, 23), None, &[]), Ok(vec![26]));
        assert_eq!(choose(&ALL, (21, 34), None, &[30]), Ok(vec![35]));
        assert_eq!(choose(&ALL, (14, 23), None, &[17]), Ok(vec![26, 19]));
        assert_eq!(choose(&ALL, (21, 23), None, &[19]), Ok(vec![26, 21]));
        assert_eq!(choose(&ALL, (14, 23), Some(35), &[17]), Ok(vec![35]));
    }

    #[test]
    fn an_impossible_level_is_refused() {
        assert!(matches!(choose(&ALL, (24, 30), Some(19), &[]), Err(Error::BadInput(_))));
        assert!(matches!(choose(&ALL, (40, 40), None, &[]), Err(Error::Missing(_))));
    }
}
