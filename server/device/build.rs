//! Lists the Java sources of the embedded device, so that the binary can carry them.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

fn main() {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR").unwrap()).join("../agents/device");
    println!("cargo::rerun-if-changed={}", root.display());
    let mut files = Vec::new();
    collect(&root, &mut files);
    files.sort();
    let entries: String = files
        .iter()
        .map(|file| format!("({:?}, include_str!({file:?})),", file.strip_prefix(&root).unwrap()))
        .collect();
    let list = Path::new(&env::var("OUT_DIR").unwrap()).join("agent_sources.rs");
    fs::write(list, format!("&[{entries}]")).unwrap();
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            collect(&path, files);
        } else if path.extension().is_some_and(|extension| extension == "java") {
            files.push(path);
        }
    }
}
