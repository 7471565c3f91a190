//! Glue and constants in jars, each read once, and text to show for them.

use std::{
    fs,
    panic::catch_unwind,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use rayon::prelude::*;
use reprose_gherkin::Span;
use reprose_java::{Glue, Item, Jar, Language};
use reprose_support::{Cache, decode_text, sha256_hex, write_atomically};
use rustc_hash::FxHashMap;

use super::GlueFile;
use crate::{File, Location};

#[derive(Default)]
pub(super) struct Jars {
    contents: Mutex<FxHashMap<PathBuf, Arc<Contents>>>,
    /// Opened only for constants, which few projects take from a jar.
    open: Mutex<FxHashMap<PathBuf, Option<Jar>>>,
}

pub(super) struct Contents {
    pub classes: Vec<Arc<GlueFile>>,
    pub fault: Option<String>,
}

impl Jars {
    pub fn contents(&self, paths: &[&Path]) -> Vec<Arc<Contents>> {
        let known = || self.contents.lock().unwrap_or_else(PoisonError::into_inner);
        let get = |path: &&Path| {
            let old = known().get(*path).cloned();
            old.unwrap_or_else(|| {
                let contents = Arc::new(read(path));
                known().insert(path.into(), contents.clone());
                contents
            })
        };
        paths.par_iter().map(get).collect()
    }

    pub fn constant<'a>(
        &self,
        mut jars: impl Iterator<Item = &'a PathBuf>,
        class: &str,
        field: &str,
    ) -> Option<String> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        jars.find_map(|path| {
            open.entry(path.clone())
                .or_insert_with(|| Jar::open(path).ok())
                .as_mut()?
                .constant(class, field)
        })
    }
}

fn read(path: &Path) -> Contents {
    let glue = catch_unwind(|| Jar::open(path).map(|mut jar| jar.glue()));
    match glue.unwrap_or_else(|_| Err("a class in it is damaged".into())) {
        Ok((classes, unreadable)) => {
            let file = File::new(path, "");
            let classes = classes
                .into_iter()
                .map(|glue| GlueFile { file: file.clone(), source: None, glue }.into());
            let fault = unreadable.first().map(|name| format!("{name} in it is damaged"));
            Contents { classes: classes.collect(), fault }
        }
        Err(cause) => Contents { classes: Vec::new(), fault: Some(cause) },
    }
}

/// Editors cannot open a class in a jar. So its source, or else an outline of it, is put in the cache.
pub(super) fn unpack(class: &GlueFile, item: &Item) -> Option<Location> {
    let jar = &class.file.path;
    let outermost = item.class.split('.').next()?;
    let stem = format!("{}/{outermost}", class.glue.package.replace('.', "/"));
    let stem = stem.trim_start_matches('/');
    let (name, text) = published_source(jar, stem).unwrap_or_else(|| {
        (format!("{}.java", item.class), outline(&class.glue, &item.class, jar))
    });
    let folder =
        Cache::locate().ok()?.root().join("sources").join(&sha256_hex(text.as_bytes())[..16]);
    let path = folder.join(Path::new(&name).file_name()?);
    if !path.is_file() {
        write_atomically(&path, text.as_bytes()).ok()?;
    }
    let quoted = Language::Java.quote(&item.text.shown());
    let by_name = item.method.iter().map(|name| format!(" {name}("));
    let found = [quoted]
        .into_iter()
        .chain(by_name)
        .find_map(|it| text.find(&it).map(|at| Span::new(at, at + it.len())));
    Some(File::new(&path, text).at(found.unwrap_or_default()))
}

/// Maven keeps the sources beside the jar, and Gradle in a folder beside its folder.
fn published_source(jar: &Path, stem: &str) -> Option<(String, String)> {
    let name = format!("{}-sources.jar", jar.file_stem()?.to_str()?);
    let beside = fs::read_dir(jar.parent()?.parent()?)
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.path().join(&name));
    let mut sources =
        Jar::open(&[jar.with_file_name(&name)].into_iter().chain(beside).find(|it| it.is_file())?)
            .ok()?;
    let mut names = ["java", "kt"].into_iter().map(|ending| format!("{stem}.{ending}"));
    names.find_map(|name| sources.read(&name).map(|bytes| (name, decode_text(&bytes))))
}

fn outline(glue: &Glue, class: &str, jar: &Path) -> String {
    let jar = jar.file_name().unwrap_or_default().to_string_lossy();
    let mut text = format!(
        "// The glue of {}.{class}, read from {jar}. Its sources are not on this machine.\n",
        glue.package
    );
    text += &format!("abstract class {} {{\n", class.rsplit('.').next().unwrap_or(class));
    for item in &glue.items {
        let pattern = Language::Java.quote(&item.text.shown());
        text += &format!(
            "\n    @{}({pattern})\n    abstract void {};\n",
            item.keyword,
            super::definition::signature(item)
        );
    }
    text + "}\n"
}
