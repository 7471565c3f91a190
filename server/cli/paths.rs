//! The files and folders that `check` and `fmt` are given.

use std::path::{Path, PathBuf};

use reprose_reproduce::Settings;
use reprose_support::{Error, IoContext, Result, read_settings};

pub struct Given {
    written: PathBuf,
    pub absolute: PathBuf,
}

impl Given {
    /// With none, the current folder. An outer folder comes before what is in it.
    pub fn all(paths: &[PathBuf], takes: fn(&Path) -> bool, wanted: &str) -> Result<Vec<Self>> {
        let here = [PathBuf::from(".")];
        let given = |path: &PathBuf| {
            if !path.metadata().user_path("read", path)?.is_dir() && !takes(path) {
                return Err(Error::BadInput(format!(
                    "{} is not {wanted}. Give one, or a folder.",
                    path.display()
                )));
            }
            let absolute =
                reprose_ide::normalised(&std::path::absolute(path).user_path("find", path)?);
            Ok(Self { written: path.strip_prefix(".").unwrap_or(path).into(), absolute })
        };
        let mut all = if paths.is_empty() { &here } else { paths }
            .iter()
            .map(given)
            .collect::<Result<Vec<_>>>()?;
        all.sort_by(|a, b| a.absolute.cmp(&b.absolute));
        warn_of_stray_settings(&all[0].absolute);
        Ok(all)
    }

    /// A path in or under this one, written as the user began it.
    pub fn show(&self, path: &Path) -> Option<String> {
        let rest = path.strip_prefix(&self.absolute).ok()?;
        Some(self.written.iter().chain(rest).collect::<PathBuf>().display().to_string())
    }
}

/// The readers of `[cucumber]` and `[run]` pass over the keys outside their tables.
pub fn warn_of_stray_settings(path: &Path) {
    _ = std::path::absolute(path).map(|it| read_settings::<Settings>(&it, None));
}
