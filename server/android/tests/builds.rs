//! Reads the fixture app as a split build and as an obfuscated one.

use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use reprose_android::{Apk, Mapping};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(path)
}

#[test]
fn a_folder_a_base_and_an_archive_give_the_whole_app() {
    let folder = tempfile::tempdir().unwrap();
    let archive = folder.path().join("app.apks");
    let mut zip = ZipWriter::new(File::create(&archive).unwrap());
    for (name, part) in [
        ("splits/base-master.apk", "split/base.apk"),
        ("splits/base-master_2.apk", "split/base.apk"),
        ("splits/base-de.apk", "split/split_config.de.apk"),
        ("splits/base-xhdpi.apk", "split/split_config.xhdpi.apk"),
        ("standalones/standalone.apk", "app/fixed.apk"),
    ] {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(&fs::read(fixture(part)).unwrap()).unwrap();
    }
    zip.finish().unwrap();
    let whole = Apk::open(&fixture("app/buggy.apk")).unwrap();
    for path in [fixture("split"), fixture("split/base.apk"), archive] {
        let apk = Apk::open(&path).unwrap();
        assert_eq!((apk.parts.len(), apk.ontology()), (3, whole.ontology()), "{path:?}");
        let merged = ZipArchive::new(File::open(&apk.path).unwrap()).unwrap();
        assert!(merged.file_names().any(|name| name.contains("xhdpi")));
    }
    let error = Apk::open(&fixture("split/split_config.de.apk")).unwrap_err();
    assert!(error.to_string().contains("Give its base.apk"), "{error}");
}

#[test]
fn a_mapping_describes_only_its_own_build() {
    let mapping = Mapping::open(&fixture("obfuscated/mapping.txt")).unwrap();
    let describes = |apk| mapping.describes(&Apk::open(&fixture(apk)).unwrap());
    assert_eq!(["obfuscated/app.apk", "app/buggy.apk"].map(describes), [true, false]);
    assert!(
        Mapping::open(&fixture("README.md")).unwrap_err().to_string().contains("maps no class")
    );
}
