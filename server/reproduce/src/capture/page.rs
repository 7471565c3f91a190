//! The page on which a person uses the app. It listens on loopback alone, and every address has a token.

use std::{io::Read, time::Duration};

use reprose_device::{Event, Key, Orientation, Role, Touch};
use reprose_import::{Action, Aim, Spot};
use reprose_support::{Error, Job, Result};
use serde::Deserialize;
use serde_json::json;
use tiny_http::{Header, Method, Request, Response, Server};

use super::Recorder;
use crate::oracle::describe_failure;

const PAGE: &str = include_str!("page.html");
const SCRIPT: &str = include_str!("page.js");
const POLICY: &str = "default-src 'none'; script-src 'self'; img-src 'self'; connect-src 'self'; \
    style-src 'unsafe-inline'; frame-ancestors 'none'";
const LONGEST_MESSAGE: u64 = 1 << 20;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
enum Message {
    Finger { from: (f32, f32), to: (f32, f32), held: bool },
    Type { text: String },
    Back,
    Menu,
    Enter,
    Home,
    Launch,
    Kill,
    Rotate,
    Wait,
    Look,
    Finish,
}

pub(super) fn serve(
    recorder: &mut Recorder<'_>,
    announce: impl FnOnce(&str),
    job: &Job,
) -> Result<()> {
    let refused =
        |cause: String| Error::Missing(format!("cannot serve the page on 127.0.0.1: {cause}"));
    let server = Server::http("127.0.0.1:0").map_err(|it| refused(it.to_string()))?;
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).map_err(|it| refused(it.to_string()))?;
    let root = format!("/{:032x}/", u128::from_le_bytes(secret));
    announce(&format!("Open http://{}{root}", server.server_addr()));
    loop {
        job.check()?;
        job.progress(&format!("recording: {} events", recorder.events.len()));
        let Ok(Some(mut request)) = server.recv_timeout(Duration::from_millis(100)) else {
            continue;
        };
        let path =
            request.url().strip_prefix(&root).and_then(|it| it.split('?').next()).map(String::from);
        match (request.method(), path.as_deref()) {
            (Method::Get, Some("")) => {
                respond(request, 200, "text/html; charset=utf-8", PAGE.into())
            }
            (Method::Get, Some("page.js")) => {
                respond(request, 200, "text/javascript", SCRIPT.into())
            }
            (Method::Get, Some("screen.png")) => {
                respond(
                    request,
                    200,
                    "image/png",
                    recorder.player.screenshot()?.unwrap_or_default(),
                );
            }
            (Method::Post, Some("do")) => {
                let Ok(message) =
                    serde_json::from_reader(request.as_reader().take(LONGEST_MESSAGE))
                else {
                    respond(request, 400, "text/plain", "not a message of the page".into());
                    continue;
                };
                let is_finished = matches!(message, Message::Finish);
                action(message, recorder).map(|it| recorder.perform(&it)).transpose()?;
                let is_over = is_finished || recorder.player.failure().is_some();
                respond(request, 200, "application/json", state(recorder, is_over).into());
                if is_over {
                    return Ok(());
                }
            }
            _ => {
                respond(request, 404, "text/plain", "Open the address that reprose printed.".into())
            }
        }
    }
}

fn action(message: Message, recorder: &Recorder<'_>) -> Option<Action> {
    let spot = |(x, y): (f32, f32)| Spot { x, y };
    Some(Action::Plain(match message {
        Message::Finger { from, to, held } => {
            return Some(Action::of_finger(spot(from), spot(to), held));
        }
        Message::Type { text } => return Some(Action::Type(text, Aim::Focused)),
        Message::Back => Event::Key(Key::Back),
        Message::Menu => Event::Key(Key::Menu),
        Message::Enter => Event::Key(Key::Enter),
        Message::Home => Event::Home,
        Message::Launch => Event::Launch,
        Message::Kill => Event::Kill,
        Message::Rotate => Event::Rotate(match recorder.player.screen().orientation {
            Orientation::Portrait => Orientation::Landscape,
            Orientation::Landscape => Orientation::Portrait,
        }),
        Message::Wait => Event::Wait { seconds: 5 },
        Message::Look | Message::Finish => return None,
    }))
}

fn state(recorder: &Recorder<'_>, is_over: bool) -> String {
    let screen = recorder.player.screen();
    let touched = match recorder.events.last() {
        Some(Event::Touch(Touch::Tap, on) | Event::Type(_, on)) => on.find(screen),
        _ => None,
    };
    let field = touched.map(|index| &screen.widgets[index]).filter(|it| it.role == Role::Field);
    let state = json!({
        "events": recorder.events.iter().map(Event::to_string).collect::<Vec<_>>(),
        "field": field.map(|field| field.text.clone().unwrap_or_default()),
        "toasts": screen.toasts,
        "failure": recorder.player.failure().map(describe_failure),
        "over": is_over,
    });
    state.to_string()
}

fn respond(request: Request, status: u16, kind: &str, body: Vec<u8>) {
    let headers = [
        ("Content-Type", kind),
        ("Content-Security-Policy", POLICY),
        ("Cache-Control", "no-store"),
        ("Referrer-Policy", "no-referrer"),
    ];
    let headers =
        headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok());
    let response =
        headers.fold(Response::from_data(body).with_status_code(status), Response::with_header);
    // A page that was closed is no error.
    let _ = request.respond(response);
}
