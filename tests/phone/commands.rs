//! Android's shell commands. Any other is not found.

use reprose_device::{Device, Failure, Input, Key, Point};

use super::{Android, dump};

impl Android {
    pub(super) fn run(&mut self, words: &[&str], input: Vec<u8>) -> Vec<u8> {
        let said = match *words {
            ["cmd" | "pidof", ..] if self.model.api < 24 => None,
            ["screencap", "-p"] => {
                return self
                    .device
                    .as_mut()
                    .and_then(|it| it.screenshot().unwrap())
                    .unwrap_or_default();
            }
            ["cat", file] => return self.files.get(file).cloned().unwrap_or_default(),
            ["pm", ref rest @ ..] | ["cmd", "package", ref rest @ ..] => {
                self.package_manager(rest, input)
            }
            ["am", "instrument", "-w", "-r", "-e", "class", test, runner] => {
                Some(self.instrument(test, runner))
            }
            ["input", ref rest @ ..] => self.input(rest),
            _ => self.read(words).or_else(|| self.change(words)),
        };
        said.unwrap_or_else(|| {
            format!("/system/bin/sh: {}: inaccessible or not found\n", words.join(" "))
        })
        .into()
    }

    fn read(&mut self, words: &[&str]) -> Option<String> {
        let setting = |key: &str| self.settings.get(key).map_or("null", String::as_str);
        Some(match *words {
            ["getprop"] => format!(
                "[ro.boot.qemu]: [{}]\n[ro.build.version.sdk]: [{}]\n[ro.product.model]: [Stand-in]\n[sys.boot_completed]: [1]\n",
                u8::from(self.model.is_emulator),
                self.model.api
            ),
            ["getevent", "-lp"] => "add device 1: /dev/input/event2\n    ABS_MT_POSITION_X : value 0, min 0, max 8220, fuzz 0\n    ABS_MT_POSITION_Y : value 0, min 0, max 14620, fuzz 0\n".into(),
            ["wm", "size"] => "Physical size: 1440x2560\nOverride size: 822x1462\n".into(),
            ["settings", "get", _, key] => format!("{}\n", setting(key)),
            ["cmd", "uimode", "night"] => format!("Night mode: {}\n", setting("night")),
            ["dumpsys", "window"] => dump::focus(self),
            ["dumpsys", "input_method"] => {
                format!("  mShowRequested=false mInputShown={}\n", self.shows_keyboard)
            }
            ["dumpsys", "dropbox", "--print", "data_app_anr"] => {
                let Some(Failure::Hang { frames }) = &self.now.failure else {
                    return Some("(No entries found.)\n".into());
                };
                let frames: String =
                    frames.iter().map(|it| format!("  at {it}(A.java:1)\n")).collect();
                format!(
                    "----- pid 9 -----\nCmd line: {}\n\n\"main\" prio=5 tid=1 Sleeping\n  | group=\"main\"\n{frames}\n\"other\"\n  at a.B.c(B.java:1)\n",
                    self.app
                )
            }
            ["logcat", "-d", "-v", "threadtime", .., "*:S"] => {
                format!("--------- beginning of main\n{}", self.log)
            }
            ["pidof", _] => if self.now.screen.widgets.is_empty() { "" } else { "4242\n" }.into(),
            ["ime", "list", ..] => "com.android.inputmethod.latin/.LatinIME\n".into(),
            ["ls", "-d", file] if self.files.contains_key(file) => format!("{file}\n"),
            ["ls", "-ld", file] if self.files.contains_key(file) => {
                format!("-rw-rw---- 1 root {file}\n")
            }
            ["ls", _, file] => format!("ls: {file}: No such file or directory\n"),
            ["uiautomator", "dump", ref flags @ .., file] => {
                self.last_tap = None;
                if self.is_automated {
                    return Some("Killed\n".into());
                } else if self.is_hung() {
                    return Some(
                        "ERROR: null root node returned by UiTestAutomationBridge.\n".into(),
                    );
                }
                let all = flags == ["--windows"] && self.model.api >= 31;
                let xml = if all { dump::windows(self, false) } else { dump::active_window(self) };
                self.files.insert(
                    file.into(),
                    format!("<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>{xml}").into(),
                );
                format!("UI hierchary dumped to: {file}\n")
            }
            _ => return None,
        })
    }

    fn change(&mut self, words: &[&str]) -> Option<String> {
        match *words {
            ["settings", "put", _, key, value] => self.set(key, Some(value)),
            ["settings", "delete", _, key] => self.set(key, None),
            ["cmd", "uimode", "night", mode] => self.set("night", Some(mode)),
            ["cmd", "connectivity", "airplane-mode", verb] => {
                self.set("airplane_mode_on", Some(if verb == "enable" { "1" } else { "0" }))
            }
            ["cmd", "locale", "set-app-locales", _, ref tags @ ..] => {
                self.set("locale", tags.get(1).copied())
            }
            ["am", "start", "-W", .., "-n", component] => {
                let (package, _) = component.split_once('/')?;
                if !self.packages.contains_key(package) {
                    return Some(format!(
                        "Error type 3\nError: Activity class {{{component}}} does not exist.\n"
                    ));
                }
                self.launch(package);
                return Some("Status: ok\nComplete\n".into());
            }
            ["am", "force-stop", _] => self.stop(),
            // Android spares an app that is in front.
            ["am", "kill", _] if self.now.screen.widgets.is_empty() => self.perform(&Input::Kill),
            ["am", "kill" | "broadcast", ..] | ["wm", "dismiss-keyguard"] => {}
            ["rm", "-f", file] | ["rm", file] => drop(self.files.remove(file)),
            ["mv", from, to] => {
                let contents = self.files.remove(from)?;
                self.files.insert(to.into(), contents);
            }
            ["monkey", "-f", file, "1"] => {
                let script = String::from_utf8(self.files[file].clone()).unwrap();
                let call = script.split_once("start data >>\nPinchZoom(")?.1;
                let numbers: Vec<i32> =
                    call.split([',', ')']).filter_map(|it| it.parse().ok()).collect();
                let [left, y, left_end, _, right, _, right_end, _, _] = numbers[..] else {
                    return None;
                };
                self.touch(&Input::Pinch {
                    at: Point { x: (left + right) / 2, y },
                    from_span: right - left,
                    to_span: right_end - left_end,
                });
                self.set("accelerometer_rotation", Some("1"));
                return Some("Events injected: 24\n".into());
            }
            _ => return None,
        }
        Some(String::new())
    }

    fn set(&mut self, key: &str, value: Option<&str>) {
        let old = match value {
            Some(value) => self.settings.insert(key.into(), value.into()),
            None => self.settings.remove(key),
        };
        if old.as_deref() != value {
            self.apply(key);
        }
    }

    fn input(&mut self, words: &[&str]) -> Option<String> {
        let numbers: Vec<i32> = words[1..].iter().filter_map(|it| it.parse().ok()).collect();
        let point = |index: usize| Point { x: numbers[index], y: numbers[index + 1] };
        let key = |key| Input::Key { key };
        let input = match *words {
            ["tap", _, _] if self.last_tap.replace(point(0)) == Some(point(0)) => {
                Input::DoubleTap { at: point(0) }
            }
            ["tap", _, _] => Input::Tap { at: point(0) },
            ["swipe", ..] if point(0) == point(2) && numbers[4] >= 500 => {
                Input::LongPress { at: point(0) }
            }
            ["swipe", ..] if numbers[4] <= 300 => Input::Swipe { from: point(0), to: point(2) },
            ["swipe", ..] => Input::Scroll { from: point(0), to: point(2) },
            ["draganddrop", ..] => Input::Drag { from: point(0), to: point(2) },
            ["keyevent", "KEYCODE_BACK"] => key(Key::Back),
            ["keyevent", "KEYCODE_MENU"] => key(Key::Menu),
            ["keyevent", "KEYCODE_ENTER"] => key(Key::Enter),
            ["keyevent", "KEYCODE_HOME"] => Input::Home,
            ["keyevent", "KEYCODE_SHIFT_LEFT" | "KEYCODE_WAKEUP"] => Input::Wait { millis: 0 },
            ["keyevent", ..] => {
                let deleted = numbers.iter().filter(|code| **code == 67).count();
                self.edit(|text| {
                    *text =
                        text.chars().take(text.chars().count().saturating_sub(deleted)).collect()
                });
                return Some(String::new());
            }
            ["text", text] if !text.is_ascii() => {
                return Some(
                    "java.lang.NullPointerException: Attempt to get length of null array\n".into(),
                );
            }
            // Like Android's, it types its first argument and no other.
            ["text", text, ..] => {
                self.edit(|held| *held += &text.replace("%s", " "));
                return Some(String::new());
            }
            _ => return None,
        };
        self.touch(&input);
        Some(String::new())
    }
}
