//! What `adb shell getevent -t` prints of a touchscreen, with the kernel's numbers or, by `-l`, its names.

use crate::{
    Action, Recording, Spot,
    model::{guess_screen, key},
};

const LONG_PRESS_SECONDS: f64 = 0.5;
/// An emulator's touchscreen counts to this on both axes, whatever the screen's size.
const EMULATOR_RANGE: f32 = 32767.0;
const NO_FINGER: u32 = u32::MAX;

/// Follows the first finger, line by line.
#[derive(Debug, Default)]
pub struct Touchscreen {
    /// The largest values of its two axes.
    range: (f32, f32),
    /// The kernel sends an axis only when it changes.
    place: (f32, f32),
    slot: u32,
    is_down: bool,
    start: Option<(Spot, f64)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Report {
    X(u32),
    Y(u32),
    Slot(u32),
    Finger(bool),
    Button(bool),
    KeyUp(&'static str),
    Sync,
}

impl Touchscreen {
    pub fn new(range: (f32, f32)) -> Self {
        Self { range, ..Self::default() }
    }

    /// From what `getevent -lp` says of the phone's input devices.
    pub fn described(description: &str) -> Option<Self> {
        let most = |axis: &str| -> Option<f32> {
            let line = description.lines().find(|line| line.contains(axis))?;
            line.split_once("max ")?.1.split(',').next()?.trim().parse().ok()
        };
        Some(Self::new((most("ABS_MT_POSITION_X")?, most("ABS_MT_POSITION_Y")?)))
    }

    /// What this line completes, in the screen's natural orientation.
    pub fn read_line(&mut self, line: &str) -> Option<Action> {
        let (seconds, report) = parse(line)?;
        match report {
            Report::Slot(slot) => self.slot = slot,
            Report::X(x) if self.slot == 0 => self.place.0 = x as f32,
            Report::Y(y) if self.slot == 0 => self.place.1 = y as f32,
            Report::Finger(is_down) if self.slot == 0 => self.is_down = is_down,
            Report::Button(is_down) => self.is_down = is_down,
            Report::KeyUp(name) => return key(name).map(Action::Plain),
            Report::Sync => {
                let here = Spot { x: self.place.0 / self.range.0, y: self.place.1 / self.range.1 };
                if self.is_down {
                    self.start.get_or_insert((here, seconds));
                } else if let Some((from, since)) = self.start.take() {
                    return Some(Action::of_finger(
                        from,
                        here,
                        seconds - since >= LONG_PRESS_SECONDS,
                    ));
                }
            }
            _ => {}
        }
        None
    }
}

pub(crate) fn read(log: &str, screen: Option<(u32, u32)>) -> Recording {
    let (mut right, mut bottom) = (0.0_f32, 0.0_f32);
    for (_, report) in log.lines().filter_map(parse) {
        match report {
            Report::X(x) => right = right.max(x as f32),
            Report::Y(y) => bottom = bottom.max(y as f32),
            _ => {}
        }
    }
    let guess = if right.max(bottom) > 4096.0 {
        (EMULATOR_RANGE, EMULATOR_RANGE)
    } else {
        guess_screen(right, bottom)
    };
    let given =
        screen.map(|(x, y)| (x as f32, y as f32)).filter(|(x, y)| right <= *x && bottom <= *y);
    let mut touchscreen =
        Touchscreen::described(log).unwrap_or(Touchscreen::new(given.unwrap_or(guess)));
    let actions = log.lines().filter_map(|line| touchscreen.read_line(line)).collect();
    Recording { actions, ..Recording::default() }
}

/// "[  12.5] /dev/input/event1: 0003 0035 0000021c", where time and device may be missing.
fn parse(line: &str) -> Option<(f64, Report)> {
    let time = line.trim_start().strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let seconds = time.and_then(|(time, _)| time.trim().parse().ok()).unwrap_or(0.0);
    let mut words = line.split(" rate ").next()?.split_whitespace().rev();
    let (value, code, kind) = (words.next()?, words.next()?, words.next()?);
    let value = match value {
        "DOWN" => 1,
        "UP" => 0,
        hex => u32::from_str_radix(hex, 16).ok()?,
    };
    let report = match (kind, code) {
        ("0003", "0035") | (_, "ABS_MT_POSITION_X") => Report::X(value),
        ("0003", "0036") | (_, "ABS_MT_POSITION_Y") => Report::Y(value),
        ("0003", "002f") | (_, "ABS_MT_SLOT") => Report::Slot(value),
        ("0003", "0039") | (_, "ABS_MT_TRACKING_ID") => Report::Finger(value != NO_FINGER),
        ("0001", "014a") | (_, "BTN_TOUCH") => Report::Button(value != 0),
        ("0001", "009e") | (_, "KEY_BACK") if value == 0 => Report::KeyUp("BACK"),
        ("0001", "008b") | (_, "KEY_MENU") if value == 0 => Report::KeyUp("MENU"),
        ("0001", "0066" | "00ac") | (_, "KEY_HOME" | "KEY_HOMEPAGE") if value == 0 => {
            Report::KeyUp("HOME")
        }
        ("0000", "0000") | (_, "SYN_REPORT") => Report::Sync,
        _ => return None,
    };
    Some((seconds, report))
}
