use std::{fs, io, io::Write, path::Path};

use sha2::{Digest, Sha256};

use crate::{Error, IoContext, Result};

/// Reads a user's text file, whatever encoding it was saved in.
pub fn read_text(path: &Path) -> Result<String> {
    let text = decode_text(&fs::read(path).user_path("read", path)?);
    if text.contains('\0') {
        return Err(Error::BadInput(format!(
            "{} is not a text file. Save it as UTF-8 text.",
            path.display()
        )));
    }
    Ok(text)
}

pub fn decode_text(bytes: &[u8]) -> String {
    let mut detector = chardetng::EncodingDetector::new();
    detector.feed(bytes, true);
    detector.guess(None, true).decode(bytes).0.into_owned()
}

/// A reader sees the old file or the new one, never a part.
pub fn write_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(contents)?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

pub fn sha256_hex(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}
