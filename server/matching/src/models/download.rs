use std::{
    fs,
    io::Read,
    path::Path,
    sync::mpsc::{self, RecvTimeoutError, SyncSender},
    thread,
    time::{Duration, Instant},
};

use reprose_support::{Error, IoContext, Job, Result, sha256_hex};
use ureq::tls::{RootCerts, TlsConfig};

const CONNECT_LIMIT: Duration = Duration::from_secs(4);
const SILENCE_LIMIT: Duration = Duration::from_secs(20);
const LARGEST_FILE: u64 = 64 << 20;

/// Writes nothing unless the bytes have this checksum.
pub(super) fn download(url: &str, sha256: &str, to: &Path, job: &Job) -> Result<()> {
    let failed = |cause: &str| {
        Error::Missing(format!(
            "cannot download {url}: {cause}. Check the network, HTTPS_PROXY and HF_ENDPOINT, then run `reprose doctor --fetch`."
        ))
    };
    // A read can block for long, so it runs on a thread that a cancelled job can leave behind.
    let (sender, chunks) = mpsc::sync_channel(16);
    let source = url.to_owned();
    thread::spawn(move || {
        if let Err(error) = stream(&source, &sender) {
            sender.send(Err(error.to_string())).ok();
        }
    });
    let mut bytes = Vec::new();
    let mut last_heard = Instant::now();
    loop {
        job.check()?;
        match chunks.recv_timeout(Duration::from_millis(50)) {
            Ok(chunk) => {
                bytes.extend(chunk.map_err(|cause| failed(&cause))?);
                last_heard = Instant::now();
            }
            Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) if last_heard.elapsed() > SILENCE_LIMIT => {
                return Err(failed("the server stopped answering"));
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
    if sha256_hex(&bytes) != sha256 {
        return Err(failed("its checksum is not the expected one"));
    }
    fs::write(to, bytes).own_path("write", to)
}

fn stream(url: &str, chunks: &SyncSender<Result<Vec<u8>, String>>) -> Result<(), ureq::Error> {
    let agent = ureq::Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .timeout_resolve(Some(CONNECT_LIMIT))
        .timeout_connect(Some(CONNECT_LIMIT))
        .build()
        .new_agent();
    let mut body = agent.get(url).call()?.into_body().into_reader().take(LARGEST_FILE);
    let mut buffer = vec![0; 64 << 10];
    loop {
        let length = body.read(&mut buffer)?;
        if length == 0 || chunks.send(Ok(buffer[..length].to_vec())).is_err() {
            return Ok(());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{
        io::{BufRead, BufReader, Write},
        net::TcpListener,
    };

    use super::*;

    /// Downloads "weights" from a server that answers so.
    fn check(status: &'static str, body: &'static str) -> Result<String> {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/model", server.local_addr().unwrap());
        thread::spawn(move || {
            let (mut client, _) = server.accept().unwrap();
            BufReader::new(&client).lines().map_while(Result::ok).find(String::is_empty);
            write!(client, "HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
        });
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("model");
        let outcome = download(&url, &sha256_hex(b"weights"), &file, &Job::silent());
        assert_eq!(file.exists(), outcome.is_ok());
        outcome.map(|()| fs::read_to_string(file).unwrap())
    }

    #[test]
    fn keeps_only_the_pinned_bytes() {
        assert_eq!(check("200 OK", "weights").unwrap(), "weights");
        assert!(check("200 OK", "a login page").unwrap_err().to_string().contains("checksum"));
        assert!(check("404 Not Found", "").unwrap_err().to_string().contains("404"));
    }
}
