//! What the app's network does, and the file of canned replies.

use std::{collections::BTreeMap, fmt::Write, fs, path::Path};

use reprose_support::{Error, IoContext, Result, read_text};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Network {
    /// Every lookup and connection fails.
    #[default]
    Offline,
    /// The app reaches whatever this machine does.
    Allowed,
    Canned(Vec<CannedReply>),
}

/// In the form that the JVM reads.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct CannedReply {
    method: Option<String>,
    host: String,
    path: String,
    status: u16,
    headers: BTreeMap<String, String>,
    /// In hexadecimal.
    body: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RepliesFile {
    reply: Vec<Written>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    url: String,
    method: Option<String>,
    status: Option<u16>,
    #[serde(default)]
    headers: BTreeMap<String, String>,
    body: Option<String>,
    file: Option<String>,
}

impl Network {
    /// Reads a TOML file of `[[reply]]` tables.
    pub fn canned(file: &Path) -> Result<Self> {
        let invalid = |cause| Error::BadInput(format!("cannot read {}: {cause}", file.display()));
        let written: RepliesFile =
            toml::from_str(&read_text(file)?).map_err(|error| invalid(error.to_string()))?;
        let folder = file.parent().unwrap_or(file);
        let replies = written.reply.into_iter().map(|reply| {
            let url = reply.url.clone();
            reply.check(folder).map_err(|cause| invalid(format!("the reply for `{url}` {cause}")))
        });
        replies.collect::<Result<_>>().map(Self::Canned)
    }

    /// The JVM's name for it. Replies are written to a folder that the JVM can read.
    pub(super) fn for_jvm(&self, shared: &Path) -> Result<std::ffi::OsString> {
        Ok(match self {
            Self::Offline => "offline".into(),
            Self::Allowed => "allowed".into(),
            Self::Canned(replies) => {
                let file = shared.join("replies.json");
                fs::write(&file, serde_json::json!(replies).to_string())
                    .own_path("write", &file)?;
                file.into()
            }
        })
    }
}

impl Written {
    fn check(self, folder: &Path) -> Result<CannedReply, String> {
        let rest = ["http://", "https://"].iter().find_map(|scheme| self.url.strip_prefix(scheme));
        let rest = rest.ok_or("needs a `url` that starts with http:// or https://.")?;
        let (authority, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
        let host = authority.split(':').next().unwrap_or_default().to_lowercase();
        if host.is_empty() {
            return Err("names no host. Write one, or * for any.".into());
        }
        let status = self.status.unwrap_or(200);
        if !(200..600).contains(&status) {
            return Err("needs a `status` from 200 to 599.".into());
        }
        if self.headers.iter().any(|(name, value)| format!("{name}{value}").contains(['\r', '\n']))
        {
            return Err("has a line break in a header. Remove it.".into());
        }
        let bytes = match (self.body, self.file) {
            (Some(_), Some(_)) => return Err("has both `body` and `file`. Keep one.".into()),
            (None, Some(file)) => fs::read(folder.join(&file))
                .map_err(|error| format!("names the file {file}, which cannot be read: {error}"))?,
            (body, None) => body.unwrap_or_default().into_bytes(),
        };
        let body = bytes.iter().fold(String::new(), |mut hex, byte| {
            let _ = write!(hex, "{byte:02x}");
            hex
        });
        let path = if path.starts_with('/') { path.into() } else { format!("/{path}") };
        Ok(CannedReply { method: self.method, host, path, status, headers: self.headers, body })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_file_of_replies_names_the_cause() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("replies.toml");
        for (table, part) in [
            ("url = 'a.test/b'", "starts with http://"),
            ("url = 'http:///b'", "names no host"),
            ("url = 'http://a.test'\nstatus = 42", "from 200 to 599"),
            ("url = 'http://a.test'\nbody = ''\nfile = 'b'", "Keep one"),
            ("url = 'http://a.test'\nfile = 'gone.json'", "gone.json"),
            ("url = 'http://a.test'\nheaders = { A = \"b\\nc\" }", "line break"),
            ("url = 'http://a.test'\ntext = ''", "unknown field `text`"),
        ] {
            fs::write(&file, format!("[[reply]]\n{table}")).unwrap();
            let Err(Error::BadInput(message)) = Network::canned(&file) else { panic!("{table}") };
            assert!(message.contains("replies.toml") && message.contains(part), "{message}");
        }
    }
}
