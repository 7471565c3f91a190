//! The log of `adb shell monkey -v -v`. With one `-v` it lacks the keys.

use reprose_device::{Event, Orientation};

use crate::{
    Action, Recording, Spot,
    model::{guess_screen, key},
};

pub(crate) fn read(log: &str, screen: Option<(u32, u32)>) -> Recording {
    let (events, crash) = log.split_at(log.find("// CRASH:").unwrap_or(log.len()));
    let places = || events.lines().filter(|line| line.contains(":Sending Touch")).filter_map(place);
    let (right, bottom) =
        places().fold((0.0, 0.0), |(x, y): (f32, f32), it| (x.max(it.0), y.max(it.1)));
    let (width, height) = screen.map_or(guess_screen(right, bottom), |(x, y)| (x as f32, y as f32));
    let spot = |line: &str| place(line).map(|(x, y)| Spot { x: x / width, y: y / height });

    let mut recording = Recording::default();
    let (mut down, mut orientation) = (None, Orientation::Portrait);
    for line in events.lines() {
        match line.split_once(":Sending ").map_or("", |(_, what)| what) {
            what if what.starts_with("Touch (ACTION_DOWN)") => down = spot(what),
            what if what.starts_with("Touch (ACTION_POINTER_DOWN") => {
                down = None;
                recording.leave_out("pinches");
            }
            what if what.starts_with("Touch (ACTION_UP)") => {
                let ends = down.take().zip(spot(what));
                recording.actions.extend(ends.map(|(from, to)| Action::of_finger(from, to, false)));
            }
            what if what.starts_with("Key (ACTION_UP)") => {
                match what
                    .split_whitespace()
                    .find(|word| word.starts_with("KEYCODE_"))
                    .and_then(key)
                {
                    Some(event) => recording.push(event),
                    None => recording.leave_out("keys other than Back, Menu, Enter and Home"),
                }
            }
            what if what.starts_with("Trackball (ACTION_MOVE)") => {
                recording.leave_out("trackball moves")
            }
            // The "degree" is a quarter turn's number, and a turn that does not persist is undone.
            what if let Some(turn) = what.strip_prefix("rotation degree=") => {
                let turned = if turn.starts_with(['1', '3']) {
                    Orientation::Landscape
                } else {
                    Orientation::Portrait
                };
                for next in [turned]
                    .into_iter()
                    .chain(turn.contains("persist=false").then_some(Orientation::Portrait))
                {
                    if std::mem::replace(&mut orientation, next) != next {
                        recording.push(Event::Rotate(next));
                    }
                }
            }
            _ if line.contains(":Switch:") => recording.push(Event::Launch),
            _ => {}
        }
    }
    let crash = crash.split("\n:").next().unwrap_or_default();
    recording.crash =
        reprose_report::parse(crash, &[]).trace.and_then(|it| it.chain.into_iter().next());
    recording
}

/// "Touch (ACTION_UP): 0:(70.8,1060.0)".
fn place(line: &str) -> Option<(f32, f32)> {
    let (x, y) = line.split_once(":(")?.1.split_once(')')?.0.split_once(',')?;
    Some((x.parse().ok()?, y.parse().ok()?))
}
