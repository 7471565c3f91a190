//! `reprose record`, used through its page in a real browser.

mod common;

use std::{
    io::{BufRead, BufReader, Read},
    process::{Child, Command, Stdio},
};

use common::{Scratch, command, fixture};
use serde_json::{Value, json};

/// Ends its process, also when the test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// A WebDriver session's address.
struct Browser(String);

impl Browser {
    fn open(driver: &mut Running) -> Self {
        let mut lines =
            BufReader::new(driver.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let started = lines.find(|line| line.contains("started successfully")).unwrap();
        let port = started.trim_end_matches('.').rsplit(' ').next().unwrap();
        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-background-networking",
            "--window-size=1000,900",
        ];
        // Chromium does not start as root with its sandbox.
        let is_root = Command::new("id").arg("-u").output().is_ok_and(|it| it.stdout == b"0\n");
        flags.extend(is_root.then_some("--no-sandbox"));
        let wish = json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": { "args": flags } } } });
        let sessions = format!("http://127.0.0.1:{port}/session");
        Self(format!("{sessions}/{}", post(&sessions, wish)["sessionId"].as_str().unwrap()))
    }

    fn ask(&self, what: &str, body: Value) -> Value {
        post(&format!("{}/{what}", self.0), body)
    }

    fn script(&self, script: &str) -> Value {
        self.ask("execute/sync", json!({ "script": format!("return {script}"), "args": [] }))
    }

    fn until(&self, condition: &str) {
        self.script(&format!("new Promise(function poll(done) {{ {condition} ? done() : setTimeout(poll, 20, done) }})"));
    }

    /// At shares of the element's width and height.
    fn click(&self, selector: &str, (x, y): (f64, f64)) {
        let frame =
            self.script(&format!("document.querySelector({selector:?}).getBoundingClientRect()"));
        let along = |start: &str, size: &str, share: f64| {
            (frame[start].as_f64().unwrap() + share * frame[size].as_f64().unwrap()) as i64
        };
        let actions = json!([
            { "type": "pointerMove", "x": along("x", "width", x), "y": along("y", "height", y) },
            { "type": "pointerDown", "button": 0 },
            { "type": "pointerUp", "button": 0 },
        ]);
        self.ask(
            "actions",
            json!({ "actions": [{ "type": "pointer", "id": "mouse", "actions": actions }] }),
        );
    }

    fn press(&self, keys: &str) {
        let strokes = keys
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|it| json!({ "type": it, "value": key })));
        self.ask("actions", json!({ "actions": [{ "type": "key", "id": "keys", "actions": Vec::from_iter(strokes) }] }));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = direct().delete(&self.0).call();
    }
}

fn direct() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into()
}

fn post(address: &str, body: Value) -> Value {
    let mut response = direct().post(address).send(body.to_string()).unwrap();
    let mut answer: Value =
        serde_json::from_str(&response.body_mut().read_to_string().unwrap()).unwrap();
    assert!(response.status().is_success(), "{answer}");
    answer["value"].take()
}

#[test]
fn clicks_and_keys_in_the_page_become_a_trace() {
    let Ok(driver) = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn()
    else {
        return eprintln!("skipped: chromedriver is not installed");
    };
    let (mut driver, out) = (Running(driver), Scratch::new());
    let mut record =
        command(&["record", "--app", &fixture("app/buggy.apk"), "--out", &out.path("")]);
    let mut record = Running(record.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let mut messages = BufReader::new(record.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let address = messages.find_map(|line| Some(line.strip_prefix("Open ")?.to_owned())).unwrap();
    let (server, _) = address.trim_end_matches('/').rsplit_once('/').unwrap();
    assert!(server.starts_with("http://127.0.0.1:"));
    assert_eq!(direct().get(format!("{server}/screen.png")).call().unwrap().status(), 404);

    let browser = Browser::open(&mut driver);
    browser.ask("timeouts", json!({ "script": 120_000 }));
    browser.ask("url", json!({ "url": address }));
    browser.until("part('screen').naturalWidth > 0");
    for (count, place) in [(0.78, 0.57), (0.5, 0.24), (0.5, 0.19)].into_iter().enumerate() {
        browser.click("#screen", place);
        browser.until(&format!("part('events').children.length > {count}"));
    }
    browser.press("<b>");
    browser.until("part('events').textContent.includes('train<b>')");
    browser.press("\u{e00c}");
    browser.until("part('events').textContent.endsWith('back')");
    browser.click("[data-do=finish]", (0.5, 0.5));

    let mut result = String::new();
    record.0.stdout.take().unwrap().read_to_string(&mut result).unwrap();
    let typed = r#"type "Take the night train<b>" into id=body"#;
    let trace = std::fs::read_to_string(out.path("recording.steps")).unwrap();
    assert!(
        trace.ends_with(&format!(
            "tap text=\"Get started\"\ntap text=\"Holiday plans\"\n{typed}\nback\n"
        )),
        "{trace}"
    );
}
