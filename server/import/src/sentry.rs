//! An event of Sentry's Android SDK: as the site exports it, as its API gives it, or in an envelope.

use reprose_device::{Event, Gesture, Orientation, Selector, Setting, Touch};
use reprose_report::Exception;
use serde_json::{Deserializer, Value};

use crate::{Action, Aim, Recording, model::side};

const MOST_FRAMES: usize = 30;

pub(crate) fn read(text: &str) -> Result<Recording, String> {
    // An envelope is JSON objects in a row, and may end in attachments that are none.
    let mut values = Deserializer::from_str(text).into_iter::<Value>().peekable();
    if let Some(Err(error)) = values.peek() {
        return Err(format!("its JSON is damaged: {error}. Export it again"));
    }
    let event = values.map_while(Result::ok).find(|it| !interface(it, "breadcrumbs").is_empty());
    let event = event.ok_or(
        "it has no breadcrumbs. Give a Sentry event's JSON, or DroidBot's whole output folder",
    )?;
    let mut recording = Recording::default();
    let mut orientation = Orientation::Portrait;
    for crumb in interface(&event, "breadcrumbs") {
        let data = |key: &str| crumb["data"][key].as_str().filter(|it| !it.is_empty());
        let direction = data("direction").and_then(side);
        match (crumb["category"].as_str().unwrap_or_default(), view(&crumb["data"])) {
            ("ui.click", Some(view)) => recording.actions.push(Action::Touch(Touch::Tap, view)),
            ("ui.click", None) => recording.leave_out("clicks on views without an id"),
            // Its direction is the finger's, and it is a swipe if the finger flung.
            ("ui.scroll" | "ui.swipe", view) if let Some(towards) = direction => {
                let gesture = match crumb["category"] == "ui.scroll" {
                    true => Gesture::Scroll(towards.opposite()),
                    false => Gesture::Swipe(towards),
                };
                let plain = Action::Plain(Event::Gesture(gesture, None));
                recording.actions.push(view.map_or(plain, |view| Action::Gesture(gesture, view)));
            }
            ("app.lifecycle", _) if data("state") == Some("background") => {
                recording.push(Event::Home)
            }
            ("app.lifecycle", _) if data("state") == Some("foreground") => {
                recording.push(Event::Launch)
            }
            // It is sent for every change of the configuration, and not only for a turn.
            ("device.orientation", _) => {
                let now = if data("position") == Some("landscape") {
                    Orientation::Landscape
                } else {
                    Orientation::Portrait
                };
                if std::mem::replace(&mut orientation, now) != now {
                    recording.push(Event::Rotate(now));
                }
            }
            ("device.event", _) if data("action") == Some("AIRPLANE_MODE") => {
                recording.push(Event::Set(Setting::AirplaneMode(
                    crumb["data"]["extras"]["state"] == "true",
                )));
            }
            _ => {}
        }
    }
    recording.crash = root_cause(interface(&event, "exception"));
    Ok(recording)
}

fn interface<'a>(event: &'a Value, name: &str) -> &'a [Value] {
    let entry = event["entries"].as_array().into_iter().flatten().find(|it| it["type"] == name);
    let holder = entry.map_or(&event[name], |entry| &entry["data"]);
    holder["values"].as_array().or(holder.as_array()).map_or(&[], Vec::as_slice)
}

/// Compose's test tag is its id to us. An id that is only a number was generated.
fn view(data: &Value) -> Option<Aim> {
    let named = |key: &str| data[key].as_str().filter(|id| !id.is_empty() && !id.starts_with("0x"));
    let id = named("view.id").or(named("view.tag"))?;
    Some(Aim::Named(Selector { id: Some(id.into()), ..Selector::default() }))
}

/// Sentry lists the oldest exception first, and the outermost frame first.
fn root_cause(exceptions: &[Value]) -> Option<Exception> {
    let join = |owner: &Value, name: &Value| {
        let name = name.as_str()?;
        Some(owner.as_str().map_or(name.into(), |owner| format!("{owner}.{name}")))
    };
    let cause = exceptions.first()?;
    let frames = cause["stacktrace"]["frames"].as_array().into_iter().flatten().rev();
    Some(Exception {
        name: join(&cause["module"], &cause["type"])?,
        message: None,
        frames: frames
            .filter_map(|it| join(&it["module"], &it["function"]))
            .take(MOST_FRAMES)
            .collect(),
    })
}
