use std::{
    io::{Cursor, Read},
    panic::{self, UnwindSafe},
    sync::Arc,
};

use apk_info_axml::AXML;
use apk_info_xml::Element;
use zip::{ZipArchive, result::ZipError};

/// No real member is as large, and one that claims to be must not fill the memory.
const LARGEST_MEMBER: u64 = 256 << 20;

/// The APK as it was when it was opened, even if a build has replaced the file since.
#[derive(Clone)]
pub(crate) struct Archive(ZipArchive<Cursor<Arc<[u8]>>>);

impl Archive {
    pub(crate) fn new(bytes: Vec<u8>) -> Result<Self, ZipError> {
        ZipArchive::new(Cursor::new(bytes.into())).map(Self)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.index_for_name(name).is_some()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.file_names()
    }

    pub(crate) fn read(&self, name: &str) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.0.clone().by_name(name).ok()?.take(LARGEST_MEMBER).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    /// References in it are left as `@` and a hexadecimal id.
    pub(crate) fn xml(&self, name: &str) -> Option<Element> {
        let bytes = self.read(name)?;
        decode(name, || AXML::new(&mut &bytes[..], None).ok()).map(|xml| xml.root)
    }

    /// `classes.dex`, `classes2.dex` and so on, up to the first gap, as Android loads them.
    pub(crate) fn dex_files(&self) -> impl Iterator<Item = Vec<u8>> {
        (1..).map_while(|number| match number {
            1 => self.read("classes.dex"),
            _ => self.read(&format!("classes{number}.dex")),
        })
    }
}

/// A damaged member costs only itself, even if the decoder panics.
pub(crate) fn decode<T>(name: &str, decoder: impl FnOnce() -> Option<T> + UnwindSafe) -> Option<T> {
    let decoded = panic::catch_unwind(decoder).ok().flatten();
    if decoded.is_none() {
        tracing::debug!("cannot decode {name}");
    }
    decoded
}
