//! The services that adb opens: `shell`, `exec` and `sync`.

use std::{
    io::{self, Write},
    process::Command,
    sync::Mutex,
};

use reprose_device::Input;
use serde_json::{Value, json};

use super::{Android, daemon::Stream, dump};

const STDOUT: u8 = 1;
const EXIT: u8 = 3;

pub fn run(service: &str, stream: &mut Stream, android: &Mutex<Android>) -> io::Result<()> {
    let (kind, line) = service.split_once(':').unwrap();
    if kind == "sync" {
        return sync(stream, android);
    }
    let words = split(line);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let is_framed = kind.contains("v2");
    let mut phone = android.lock().unwrap();
    if phone.unplug_at.take_if(|start| line.starts_with(*start)).is_some() {
        phone.is_unplugged = true;
        stream.pull_the_cable();
        return Ok(());
    }
    phone.commands.push(words.join(" "));
    let output = match words[..] {
        [class_path, "app_process", "/", "reprose.phone.Main"] if phone.model.has_channel => {
            let jar = &phone.files[class_path.strip_prefix("CLASSPATH=").unwrap()];
            assert!(super::packages::defines(jar, "reprose.phone.Main"));
            phone.is_automated = true;
            drop(phone);
            let ended = channel(stream, android);
            android.lock().unwrap().is_automated = false;
            ended.map(|()| Vec::new())?
        }
        ["getevent", "-lt"] => {
            drop(phone);
            super::person::act(android, |lines| frame(stream, STDOUT, lines.as_bytes()))?;
            return io::copy(stream, &mut io::sink()).map(drop);
        }
        _ => {
            let size = words
                .iter()
                .position(|it| *it == "-S")
                .filter(|_| !words.contains(&"install-create"));
            let input = stream.bytes(size.map_or(0, |at| words[at + 1].parse().unwrap()))?;
            phone.run(&words, input)
        }
    };
    match kind {
        _ if is_framed => frame(stream, STDOUT, &output).and_then(|()| frame(stream, EXIT, &[0])),
        "exec" => stream.write_all(&output),
        // Before Android 7 every command has a terminal.
        _ => stream
            .write_all(&output.split(|it| *it == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..])),
    }
}

/// A real shell splits the line, so that a fault in quoting shows. It can start no program.
fn split(line: &str) -> Vec<String> {
    let mut shell = Command::new("/bin/sh");
    shell.arg("-c").arg(format!(r"printf '%s\0' {line}")).env_clear().env("PATH", "/nonexistent");
    let output = shell.current_dir(env!("CARGO_TARGET_TMPDIR")).output().unwrap();
    String::from_utf8(output.stdout).unwrap().split_terminator('\0').map(String::from).collect()
}

fn frame(stream: &mut Stream, kind: u8, bytes: &[u8]) -> io::Result<()> {
    // The client's buffer is smaller than a payload.
    bytes.chunks(32 * 1024).try_for_each(|part| {
        stream.write_all(&[&[kind], &(part.len() as u32).to_le_bytes()[..], part].concat())
    })
}

/// The protocol of the fast channel's server, whose dex code cannot run here.
fn channel(stream: &mut Stream, android: &Mutex<Android>) -> io::Result<()> {
    frame(stream, STDOUT, b"WARNING: linker: unused DT entry\nreprose:{}\n")?;
    let mut pending = Vec::new();
    loop {
        let (kind, length) = (stream.bytes(1)?[0], stream.number()?);
        pending.extend(stream.bytes(length)?);
        while let Some(end) = pending.iter().position(|it| *it == b'\n') {
            let request: Value =
                serde_json::from_slice(&pending.drain(..=end).collect::<Vec<_>>()).unwrap();
            let mut phone = android.lock().unwrap();
            let reply = match request["command"].as_str().unwrap() {
                "perform" => {
                    let input: Input = serde_json::from_value(request["input"].clone()).unwrap();
                    let is_touch =
                        request["input"].get("at").or(request["input"].get("from")).is_some();
                    json!({ "done": is_touch.then(|| phone.touch(&input)).is_some() })
                }
                "dump" => {
                    json!({ "xml": dump::windows(&phone, true), "toasts": phone.now.screen.toasts })
                }
                _ => return Ok(()),
            };
            frame(stream, STDOUT, format!("reprose:{reply}\n").as_bytes())?;
        }
        if kind != 0 {
            return Ok(());
        }
    }
}

/// As adb's `SYNC.TXT` gives it.
fn sync(stream: &mut Stream, android: &Mutex<Android>) -> io::Result<()> {
    let (mut path, mut contents) = (String::new(), Vec::new());
    loop {
        let (request, length) = (stream.bytes(4)?, stream.number()?);
        match &request[..] {
            b"STAT" => {
                stream.bytes(length)?;
                stream.write_all(&[&b"STAT"[..], &[0; 12]].concat())?;
            }
            b"SEND" => {
                path = String::from_utf8(stream.bytes(length)?)
                    .unwrap()
                    .rsplit_once(',')
                    .unwrap()
                    .0
                    .into()
            }
            b"DATA" => contents.extend(stream.bytes(length)?),
            b"DONE" => {
                android.lock().unwrap().files.insert(path.clone(), std::mem::take(&mut contents));
                stream.write_all(b"OKAY\0\0\0\0")?;
            }
            _ => return Ok(()),
        }
    }
}
