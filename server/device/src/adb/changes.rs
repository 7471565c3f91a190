//! What was changed on the device, and the commands that put it back.
//!
//! The list is on the disk before each change, so that it outlives a pulled cable or a killed process.

use std::{
    fs::{self, File, TryLockError},
    path::PathBuf,
};

use reprose_support::{Cache, Error, IoContext, Job, Result, sha256_hex, write_atomically};
use serde::{Deserialize, Serialize};

use super::client::{Adb, quote};

pub(super) struct Changes {
    adb: Adb,
    file: PathBuf,
    made: Vec<Change>,
    _lock: File,
}

#[derive(Serialize, Deserialize)]
struct Change {
    what: String,
    until: Until,
    undo: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Until {
    Reset,
    End,
}

impl Changes {
    /// Takes the device for this process, and first undoes what an earlier one left.
    pub fn open(adb: &Adb, cache: &Cache) -> Result<Self> {
        let folder = cache.root().join("phones");
        fs::create_dir_all(&folder).own_path("create", &folder)?;
        let file = folder.join(&sha256_hex(adb.serial.as_bytes())[..16]).with_extension("json");
        let lock = File::create(file.with_extension("lock")).own_path("write to", &folder)?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::Missing(format!(
                "another reprose is using {}. Wait for it, or choose another device.",
                adb.serial
            )));
        }
        let left = fs::read(&file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        // Putting things back goes on after Ctrl-C.
        let adb = Adb::new(&adb.serial, &Job::silent())?;
        let mut changes = Self { adb, file, made: left.unwrap_or_default(), _lock: lock };
        changes.undo(Until::End)?;
        Ok(changes)
    }

    /// Call it before the change. `undo` is asked only the first time, while the original is there.
    pub fn note(
        &mut self,
        what: &str,
        until: Until,
        undo: impl FnOnce() -> Result<Vec<String>>,
    ) -> Result<()> {
        if self.made.iter().all(|change| change.what != what) {
            self.made.push(Change { what: what.into(), until, undo: undo()? });
            self.save()?;
        }
        Ok(())
    }

    /// Sets a value of Android's settings. False if the device refuses.
    pub fn put(&mut self, space: &str, key: &str, value: &str, until: Until) -> Result<bool> {
        let adb = self.adb.clone();
        let put = |value: &str| quote(&["settings", "put", space, key, value]);
        self.note(key, until, || {
            let delete = quote(&["settings", "delete", space, key]);
            Ok(match adb.shell(&["settings", "get", space, key])?.trim() {
                // Android goes on using the last scale when it is deleted.
                "null" | "" if key.ends_with("_scale") => vec![put("1.0"), delete],
                "null" | "" => vec![delete],
                error if error.contains('\n') || error.contains("Exception") => Vec::new(),
                original => vec![put(original)],
            })
        })?;
        Ok(!adb.shell_line(&put(value))?.contains("Exception"))
    }

    /// The latest first. [`Until::End`] takes all.
    pub fn undo(&mut self, up_to: Until) -> Result<()> {
        let is_due = |change: &Change| up_to == Until::End || change.until == Until::Reset;
        while let Some(index) = self.made.iter().rposition(is_due) {
            for line in &self.made[index].undo {
                self.adb.shell_line(line)?;
            }
            self.made.remove(index);
            self.save()?;
        }
        Ok(())
    }

    fn save(&self) -> Result<()> {
        let bytes = serde_json::to_vec(&self.made).map_err(Into::into);
        bytes.and_then(|bytes| write_atomically(&self.file, &bytes)).own_path("write", &self.file)
    }
}

impl Drop for Changes {
    fn drop(&mut self) {
        if self.undo(Until::End).is_err() {
            let left: Vec<&str> = self.made.iter().map(|change| change.what.as_str()).collect();
            tracing::warn!("not yet put back on {}: {}", self.adb.serial, left.join(", "));
        }
    }
}
