//! A person who uses the stand-in, as `getevent -lt` shows them.

use std::{io, sync::Mutex, thread, time::Duration};

use reprose_device::{Input, Point};

use super::Android;

const A_KEY: Point = Point { x: 400, y: 1200 };

pub fn act(
    android: &Mutex<Android>,
    mut print: impl FnMut(&str) -> io::Result<()>,
) -> io::Result<()> {
    let looks =
        || android.lock().unwrap().commands.iter().filter(|it| it.starts_with("logcat")).count();
    let steps = android.lock().unwrap().person;
    for step in steps {
        // They let each screen settle: one look may have begun before their last touch.
        let settled = looks() + 3;
        while looks() < settled {
            thread::sleep(Duration::from_millis(10));
        }
        let mut phone = android.lock().unwrap();
        let mut widgets = phone.now.screen.widgets.iter();
        let widget =
            widgets.find(|it| [&it.id, &it.text].iter().any(|it| it.as_deref() == Some(step)));
        let at = widget.and_then(|it| it.touch).unwrap_or(A_KEY);
        let reports = [
            ("EV_ABS ABS_MT_TRACKING_ID", 1),
            ("EV_ABS ABS_MT_POSITION_X", at.x * 10),
            ("EV_ABS ABS_MT_POSITION_Y", at.y * 10),
            ("EV_SYN SYN_REPORT", 0),
            ("EV_ABS ABS_MT_TRACKING_ID", -1),
            ("EV_SYN SYN_REPORT", 0),
        ];
        print(
            &reports
                .map(|(name, value)| format!("[  12.5] /dev/input/event2: {name} {value:08x}\r\n"))
                .concat(),
        )?;
        match step.strip_prefix('"') {
            Some(text) => phone.edit(|held| *held += text.trim_end_matches('"')),
            None => phone.touch(&Input::Tap { at }),
        }
    }
    Ok(())
}
