//! Finds Cucumber's own test data, which is not part of this repository.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

/// The files with this ending in a folder of `CUCUMBER_TEST_DATA`, or else of `../shared/cucumber`.
pub fn official(folder: &str, ending: &str) -> Vec<(PathBuf, String)> {
    let beside =
        Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().map(|it| it.join("shared/cucumber"));
    let mut roots = env::var_os("CUCUMBER_TEST_DATA").map(PathBuf::from).into_iter().chain(beside);
    let Some(root) = roots.find(|root| root.is_dir()) else {
        eprintln!("skipped: Cucumber's test data is absent. Set CUCUMBER_TEST_DATA.");
        return Vec::new();
    };
    let paths = fs::read_dir(root.join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.to_string_lossy().ends_with(ending));
    let files: Vec<_> =
        paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect();
    assert!(!files.is_empty(), "no {ending} in {folder}");
    files
}
