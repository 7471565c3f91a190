use std::{
    fmt, fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use reprose_support::{Error, IoContext, Result, sha256_hex};

use crate::{
    CodeMap, Entry, Manifest, Ontology, archive::Archive, code_labels, resources::Resources,
};

const MANIFEST: &str = "AndroidManifest.xml";
const BUILD_AGAIN: &str = "Build or download it again.";
const UNIVERSAL: &str = "Make a single APK with `bundletool build-apks --mode=universal`, or with `gradlew assembleDebug`.";

/// An app that can be launched. Clones are cheap.
#[derive(Clone)]
pub struct Apk {
    pub path: PathBuf,
    pub sha256: String,
    pub manifest: Manifest,
    archive: Archive,
    resources: Arc<Resources>,
}

impl Apk {
    pub fn open(path: &Path) -> Result<Self> {
        let bad = |cause: &str, cure: &str| {
            Error::BadInput(format!("{} {cause}. {cure}", path.display()))
        };
        if path.is_dir() {
            return Err(bad("is a folder, not an APK", "Give the app's .apk file."));
        }
        let bytes = fs::read(path).user_path("read", path)?;
        let sha256 = sha256_hex(&bytes);
        let (cause, cure) = why_no_zip(&bytes);
        let archive = Archive::new(bytes).map_err(|_| bad(cause, cure))?;
        if !archive.has(MANIFEST) {
            let (cause, cure) = why_no_manifest(&archive);
            return Err(bad(cause, cure));
        }
        let root = archive.xml(MANIFEST).ok_or_else(|| {
            if archive.has("classes.jar") {
                bad("is a library (AAR), not an APK", "Give the APK of an app that uses it.")
            } else {
                bad("has a damaged AndroidManifest.xml", BUILD_AGAIN)
            }
        })?;
        if root.attr("split").is_some() {
            return Err(bad("is only one part of a split app", UNIVERSAL));
        }
        let resources = Resources::read(&archive)
            .ok_or_else(|| bad("has a damaged resources.arsc", BUILD_AGAIN))?;
        let manifest = Manifest::read(&root, &resources)
            .ok_or_else(|| bad("has a manifest that names no package", BUILD_AGAIN))?;
        if !archive.has("classes.dex") {
            return Err(bad("has no code (classes.dex)", "Give the app's complete APK."));
        }
        if !manifest.activities.iter().any(|activity| activity.launcher) {
            return Err(bad(
                "has no launcher activity, so it has no first screen",
                "Give the app's own APK, not that of its tests or of a plug-in.",
            ));
        }
        Ok(Self { path: path.into(), sha256, manifest, archive, resources: resources.into() })
    }

    /// The labels in layouts, menus, preferences and strings, as an English device shows them.
    pub fn ontology(&self) -> Ontology {
        Ontology::read(&self.archive, &self.resources)
    }

    /// The labels that the code sets. Reads every method, so it is slower than the ontology.
    pub fn code_labels(&self) -> Vec<Entry> {
        code_labels::read(&self.archive, &self.resources)
    }

    /// Reads every method too.
    pub fn code_map(&self) -> CodeMap {
        CodeMap::read(&self.archive, &self.resources)
    }
}

impl fmt::Debug for Apk {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Apk").field("path", &self.path).finish_non_exhaustive()
    }
}

fn why_no_zip(bytes: &[u8]) -> (&'static str, &'static str) {
    if bytes.starts_with(b"version https://git-lfs") {
        ("is a Git LFS pointer, not an APK", "Run `git lfs pull`.")
    } else if bytes.starts_with(b"PK") {
        ("is not a whole APK: it is cut short or damaged", BUILD_AGAIN)
    } else {
        ("is not an APK: it is no zip archive", "Give the app's .apk file.")
    }
}

fn why_no_manifest(archive: &Archive) -> (&'static str, &'static str) {
    if archive.has("BundleConfig.pb") || archive.has("base/manifest/AndroidManifest.xml") {
        ("is an app bundle (AAB), not an APK", UNIVERSAL)
    } else if archive.names().any(|name| name.ends_with(".apk")) {
        ("is an archive of APKs, not an APK", "Unpack it, and give the app's universal APK.")
    } else {
        ("is not an APK: it has no AndroidManifest.xml", "Give the app's .apk file.")
    }
}
