//! A phone in a person's hands: its raw touches, and what is needed to place them.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use reprose_support::{Error, Result};

use super::{Connected, changes::Until, lock, session::Session, stream::Stream};
use crate::Bounds;

/// How the phone was at the last look, beyond what a [`crate::Screen`] says.
#[derive(Debug, Clone, Copy, Default)]
pub struct Pose {
    /// Anticlockwise, from the screen's natural orientation.
    pub quarter_turns: u32,
    pub keyboard: Option<Bounds>,
}

pub struct Watch {
    session: Arc<Mutex<Session>>,
    events: Option<Stream>,
    /// What `getevent -lp` says of the input devices.
    pub description: String,
    /// Back and Home are swipes from the edges, and no buttons.
    pub has_gesture_navigation: bool,
}

impl Connected {
    /// Nothing changes before [`Watch::begin`].
    pub fn watch(&self) -> Result<Watch> {
        let adb = self.session().adb.clone();
        Ok(Watch {
            session: self.session.clone(),
            events: None,
            description: adb.shell(&["getevent", "-lp"])?,
            has_gesture_navigation: adb
                .shell(&["settings", "get", "secure", "navigation_mode"])?
                .trim()
                == "2",
        })
    }
}

impl Watch {
    /// From now on the phone turns by itself, and its keyboard is left open.
    pub fn begin(&mut self) -> Result<()> {
        let mut session = lock(&self.session);
        session.pose = Some(Pose::default());
        session.changes.put("system", "accelerometer_rotation", "1", Until::End)?;
        // Without a terminal `getevent` holds its lines back. Before Android 7 there always is one.
        let terminal = (session.phone.api >= 24).then_some("-tt");
        let arguments: Vec<&str> =
            ["shell"].into_iter().chain(terminal).chain(["getevent -lt"]).collect();
        self.events = Some(Stream::start(&session.adb, &arguments)?);
        Ok(())
    }

    /// The next line of `getevent -lt`, if one comes in time.
    pub fn line(&mut self, patience: Duration) -> Result<Option<String>> {
        let Some(events) = &mut self.events else { return Ok(None) };
        match events.line(Instant::now() + patience)? {
            None if events.has_ended => Err(Error::Missing(format!(
                "{} no longer reports touches. Connect it again.",
                lock(&self.session).phone
            ))),
            line => Ok(line),
        }
    }

    pub fn pose(&self) -> Pose {
        lock(&self.session).pose.unwrap_or_default()
    }
}
