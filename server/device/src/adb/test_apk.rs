//! Packs a test's source into an APK that instruments the app.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

use reprose_jvm::artifact;
use reprose_support::{Cache, IoContext, Job, Result, sha256_hex};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::{
    App,
    binary_xml::{self, Element, Value},
    tools::{self, FUTURE},
};
use crate::embedded;

pub(super) const RUNNER: &str = "androidx.test.runner.AndroidJUnitRunner";
/// How the names begin of those jars of the embedded device that a test needs on a phone.
const LIBRARIES: &str = "junit-1. junit-4.13 hamcrest- espresso- core-1. monitor- rules- runner- \
    storage- uiautomator- tracing- concurrent-futures- kotlin-stdlib- javax.inject-";
const LIFECYCLE: &str = "lifecycle-common-";

pub(super) fn package(app: &App) -> String {
    format!("{}.reprose", app.package)
}

/// The APK is in `work`, and is not signed.
pub(super) fn build(
    source: &Path,
    app: &App,
    api: u32,
    work: &Path,
    cache: &Cache,
    job: &Job,
) -> Result<PathBuf> {
    let (classes, class_path) = embedded::compile_test(source, &app.apks[0], work, cache, job)?;
    let named = |starts: &str| {
        let mut jars: Vec<PathBuf> = class_path.clone();
        let name =
            |jar: &PathBuf| jar.file_name().unwrap_or_default().to_string_lossy().into_owned();
        jars.retain(|jar| starts.split_whitespace().any(|start| name(jar).starts_with(start)));
        // Robolectric has its own copy of some.
        jars.sort_by_key(name);
        jars.dedup_by_key(|jar| name(jar));
        jars
    };
    let libraries = [named(LIBRARIES), vec![artifact(FUTURE, cache, job)?]].concat();
    let own = work.join("test.jar");
    tools::dex(&tools::class_files(&classes), &libraries, &own, cache, job)?;
    let mut parts = vec![own, dexed(&libraries, cache, job)?];
    // A test's classes go over the app's, and an old lifecycle would break a newer AndroidX.
    if !app.has_lifecycle {
        parts.push(dexed(&named(LIFECYCLE), cache, job)?);
    }
    let apk = work.join("test.apk");
    pack(&manifest(app, api), &parts, &apk).own_path("write", &apk)?;
    Ok(apk)
}

fn dexed(jars: &[PathBuf], cache: &Cache, job: &Job) -> Result<PathBuf> {
    let names: Vec<_> = jars.iter().map(|jar| jar.file_name()).collect();
    let key = sha256_hex(format!("{names:?}").as_bytes());
    let folder = cache.ensure(&format!("phones/libraries-{}", &key[..16]), job, |folder| {
        job.progress("Preparing Espresso for the device (only once)");
        tools::dex(jars, &[], &folder.join("dex.jar"), cache, job)
    })?;
    Ok(folder.join("dex.jar"))
}

fn manifest(app: &App, api: u32) -> Vec<u8> {
    let element = |tag, attributes| Element { tag, attributes, children: Vec::new() };
    let name = |name| ("name", Value::Text(name));
    // ActivityScenario starts these to move an activity into the background.
    let helpers = ["Bootstrap", "Empty", "EmptyFloating"]
        .map(|it| format!("androidx.test.core.app.InstrumentationActivityInvoker${it}Activity"));
    let activities = helpers
        .iter()
        .map(|class| element("activity", vec![name(class), ("exported", Value::True)]));
    let runner_library = element("uses-library", vec![name("android.test.runner")]);
    let levels =
        vec![("minSdkVersion", Value::Number(21)), ("targetSdkVersion", Value::Number(api))];
    let children = vec![
        element("uses-sdk", levels),
        element(
            "instrumentation",
            vec![name(RUNNER), ("targetPackage", Value::Text(&app.package))],
        ),
        Element {
            children: activities.chain([runner_library]).collect(),
            ..element("application", Vec::new())
        },
    ];
    let package = package(app);
    let attributes = vec![("package", Value::Text(&package))];
    binary_xml::write(&Element { tag: "manifest", attributes, children })
}

fn pack(manifest: &[u8], jars: &[PathBuf], to: &Path) -> io::Result<()> {
    let mut apk = ZipWriter::new(File::create(to)?);
    apk.start_file("AndroidManifest.xml", SimpleFileOptions::default())?;
    apk.write_all(manifest)?;
    let mut names =
        (1..).map(|n| if n == 1 { "classes.dex".into() } else { format!("classes{n}.dex") });
    for jar in jars {
        let mut jar = ZipArchive::new(File::open(jar)?)?;
        for index in 0..jar.len() {
            let file = jar.by_index_raw(index)?;
            if file.name().ends_with(".dex") {
                apk.raw_copy_file_rename(file, names.next().unwrap_or_default())?;
            }
        }
    }
    apk.finish().map(drop).map_err(Into::into)
}
