//! Records a person who uses the phone itself. Nothing is played: each touch is only named.

use std::time::Duration;

use reprose_device::{
    Event, Foreground, Key, Role, Screen, Selector, Side,
    adb::{Pose, Watch},
};
use reprose_import::{Action, Aim, Spot, Touchscreen};
use reprose_support::{Job, Result};

use super::{Recorder, resolve::resolve};

/// A screen can change, or the app fail, with no touch.
const BETWEEN_LOOKS: Duration = Duration::from_millis(500);
/// Shares of the screen that Android's navigation takes.
const BOTTOM_BAR: f32 = 0.07;
const EDGE: f32 = 0.04;

/// What one touch was.
#[derive(Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "there is one at a time")]
enum Meaning {
    Event(Event),
    /// A key of the keyboard, whose effect shows in a field.
    Typing,
    Nothing,
}

struct View {
    screen: Screen,
    pose: Pose,
}

/// It ends when the app fails or the job is cancelled.
pub(super) fn follow(
    recorder: &mut Recorder<'_>,
    watch: &mut Watch,
    mut touchscreen: Touchscreen,
    job: &Job,
) -> Result<()> {
    let mut before = View { screen: recorder.player.screen().clone(), pose: watch.pose() };
    let mut waiting = None;
    // The touch that makes the app fail may come during a look, and is read after it.
    while recorder.player.failure().is_none() || waiting.is_some() {
        job.progress(&format!("recording: {} events", recorder.events.len()));
        let line =
            waiting.take().map_or_else(|| watch.line(BETWEEN_LOOKS), |line| Ok(Some(line)))?;
        let meaning = match line.map(|line| touchscreen.read_line(&line)) {
            Some(Some(action)) => meaning(
                &turned(action, before.pose.quarter_turns),
                &before,
                watch.has_gesture_navigation,
            ),
            Some(None) => {
                waiting = watch.line(Duration::from_millis(50))?;
                continue;
            }
            None => Meaning::Nothing,
        };
        if let Meaning::Event(event) = &meaning {
            recorder.keep(event.clone());
        }
        if recorder.player.play(&Event::Wait { seconds: 0 })?.is_none() {
            break;
        }
        // A touch that came during a look met the earlier screen, unless another has led on from that.
        waiting = watch.line(Duration::ZERO)?;
        if meaning == Meaning::Nothing && waiting.is_some() {
            continue;
        }
        let now = View { screen: recorder.player.screen().clone(), pose: watch.pose() };
        changes(&before.screen, &now.screen, &meaning).into_iter().for_each(|it| recorder.keep(it));
        before = now;
    }
    Ok(())
}

/// A touchscreen's axes do not turn with the picture.
fn turned(action: Action, quarter_turns: u32) -> Action {
    let spot = |spot: Spot| (0..quarter_turns).fold(spot, |it, _| Spot { x: it.y, y: 1.0 - it.x });
    let side = |side: Side| {
        (0..quarter_turns).fold(side, |side, _| match side {
            Side::Right => Side::Up,
            Side::Up => Side::Left,
            Side::Left => Side::Down,
            Side::Down => Side::Right,
        })
    };
    match action {
        Action::Touch(touch, Aim::At(at)) => Action::Touch(touch, Aim::At(spot(at))),
        Action::Stroke(from, towards) => Action::Stroke(spot(from), side(towards)),
        other => other,
    }
}

fn meaning(action: &Action, View { screen, pose }: &View, has_gestures: bool) -> Meaning {
    // Back closes an open keyboard, which a replay never has.
    let back = || {
        if pose.keyboard.is_some() {
            Meaning::Nothing
        } else {
            Meaning::Event(Event::Key(Key::Back))
        }
    };
    let is_low = |spot: &Spot| spot.y > 1.0 - BOTTOM_BAR;
    let on_keyboard = |spot: &Spot| {
        pose.keyboard.is_some_and(|it| spot.y * screen.height as f32 >= it.top as f32)
    };
    let named = resolve(action, screen);
    let meets_a_widget = named.as_ref().is_some_and(|event| event.selector().is_some());
    match action {
        _ if screen.foreground == Foreground::Home => Meaning::Nothing,
        Action::Plain(Event::Key(Key::Back)) => back(),
        Action::Stroke(from, Side::Up) if has_gestures && from.y > 1.0 - EDGE => {
            Meaning::Event(Event::Home)
        }
        Action::Stroke(from, Side::Left | Side::Right)
            if has_gestures && !(EDGE..1.0 - EDGE).contains(&from.x) =>
        {
            back()
        }
        // Makers put Back on either side of Home.
        Action::Touch(_, Aim::At(at)) if !has_gestures && is_low(at) && !meets_a_widget => {
            if (0.38..0.62).contains(&at.x) { Meaning::Event(Event::Home) } else { back() }
        }
        Action::Touch(_, Aim::At(at)) | Action::Stroke(at, _) if on_keyboard(at) => Meaning::Typing,
        _ => named.map_or(Meaning::Nothing, Meaning::Event),
    }
}

/// The events that show only in their effect.
fn changes(before: &Screen, now: &Screen, touch: &Meaning) -> Vec<Event> {
    let field = before.widgets.iter().position(|it| it.focused && it.role == Role::Field);
    let field = field.filter(|_| !matches!(touch, Meaning::Event(_)));
    let typed = field.and_then(|field| {
        let selector = Selector::of(before, field);
        match selector.find(now).map(|it| &now.widgets[it].text) {
            Some(text) if *text == before.widgets[field].text => None,
            Some(text) => Some(Event::Type(text.clone().unwrap_or_default(), selector)),
            None => (*touch == Meaning::Typing).then_some(Event::Key(Key::Enter)),
        }
    });
    let is_in_app = matches!(now.foreground, Foreground::Activity(_));
    let launch = (before.foreground == Foreground::Home && is_in_app).then_some(Event::Launch);
    let turn = (is_in_app && now.orientation != before.orientation)
        .then_some(Event::Rotate(now.orientation));
    [typed, launch, turn].into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use reprose_device::{Bounds, Touch};

    use super::*;

    fn tap(x: f32, y: f32) -> Action {
        Action::Touch(Touch::Tap, Aim::At(Spot { x, y }))
    }

    #[test]
    fn the_top_right_corner_is_the_top_left_of_a_phone_on_its_left_side() {
        assert_eq!(turned(tap(1.0, 0.0), 1), tap(0.0, 0.0));
        let down = Action::Stroke(Spot { x: 0.5, y: 0.25 }, Side::Down);
        assert_eq!(turned(down, 1), Action::Stroke(Spot { x: 0.25, y: 0.5 }, Side::Right));
    }

    #[test]
    fn navigation_and_the_keyboard_are_no_widgets() {
        let foreground = Foreground::Activity("a.Main".into());
        let mut view = View {
            screen: Screen { foreground, width: 100, height: 200, ..Screen::default() },
            pose: Pose::default(),
        };
        let from_the_edge = Action::Stroke(Spot { x: 0.01, y: 0.5 }, Side::Right);
        assert_eq!(meaning(&tap(0.5, 0.97), &view, false), Meaning::Event(Event::Home));
        assert_eq!(meaning(&tap(0.2, 0.97), &view, false), Meaning::Event(Event::Key(Key::Back)));
        assert_eq!(meaning(&from_the_edge, &view, true), Meaning::Event(Event::Key(Key::Back)));
        view.pose.keyboard = Some(Bounds { left: 0, top: 120, right: 100, bottom: 200 });
        assert_eq!(meaning(&tap(0.2, 0.7), &view, true), Meaning::Typing);
        assert_eq!(meaning(&from_the_edge, &view, true), Meaning::Nothing);
    }
}
