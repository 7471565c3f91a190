use std::{fs, io, io::Write, path::Path};

use encoding_rs::Encoding;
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
    encoding_of(bytes).decode(bytes).0.into_owned()
}

/// The text as it would be saved in the encoding of `original`, with its byte order mark.
pub fn encode_like(text: &str, original: &[u8]) -> Vec<u8> {
    let (encoding, mark) =
        Encoding::for_bom(original).unwrap_or_else(|| (encoding_of(original), 0));
    let units = text.encode_utf16();
    let body = match encoding.name() {
        "UTF-16LE" => units.flat_map(u16::to_le_bytes).collect(),
        "UTF-16BE" => units.flat_map(u16::to_be_bytes).collect(),
        _ => encoding.encode(text).0.into_owned(),
    };
    [&original[..mark], &body].concat()
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    // The detector is a hundred times slower than this check.
    if str::from_utf8(bytes).is_ok() {
        return encoding_rs::UTF_8;
    }
    let mut detector = chardetng::EncodingDetector::new();
    detector.feed(bytes, true);
    detector.guess(None, true)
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
