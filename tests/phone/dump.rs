//! The screen as accessibility and the window manager tell it, with all that they leave out.

use std::fmt::Write;

use reprose_device::{
    Bounds, Container, Foreground, Orientation, Role, Screen, Widget, WindowKind,
};

use super::Android;

const PERMISSIONS: &str = "com.google.android.permissioncontroller";

fn component(android: &Android) -> (&str, &str) {
    match &android.now.screen.foreground {
        Foreground::Activity(class) => (&android.app, class),
        Foreground::Other(action) if action.contains("PERMISSION") => {
            (PERMISSIONS, "com.android.permissioncontroller.permission.ui.GrantPermissionsActivity")
        }
        Foreground::Other(_) => ("com.android.documentsui", "com.android.documentsui.PickActivity"),
        Foreground::Home if android.model.api < 24 => {
            ("com.android.launcher3", "com.android.launcher3.Launcher")
        }
        Foreground::Home => ("org.desk", "org.desk.Desk"),
    }
}

pub fn focus(android: &Android) -> String {
    let (package, class) = component(android);
    let title = match android.now.screen.windows.first() {
        _ if android.is_locked => "NotificationShade".into(),
        Some(window) if window.kind == WindowKind::Popup => "PopupWindow:5d1c".into(),
        _ => format!("{package}/{class}"),
    };
    let class = class.strip_prefix(package).unwrap_or(class);
    format!(
        "WINDOW MANAGER POLICY STATE (dumpsys window policy)\n    mShowingDream=false mDreamingLockscreen={}\n  \
         mCurrentFocus=Window{{1f2e u0 {title}}}\n  mFocusedApp=ActivityRecord{{3c4d u0 {package}/{class} t12}}\n",
        android.is_locked
    )
}

pub fn active_window(android: &Android) -> String {
    tree(android, 0, false)
}

/// `is_rich` adds what the fast channel reads.
pub fn windows(android: &Android, is_rich: bool) -> String {
    let bar = r#"<hierarchy><node package="com.android.systemui" text="12:00" bounds="[0,0][822,48]"/></hierarchy>"#;
    let mut xml = format!(
        r#"<displays><display id="0"><window layer="9" focused="false" type="TYPE_SYSTEM">{bar}</window>"#
    );
    if android.shows_keyboard {
        xml += r#"<window layer="8" focused="false" type="TYPE_INPUT_METHOD"/>"#;
    }
    for window in (0..android.now.screen.windows.len().max(1)).rev() {
        let nodes = if android.is_hung() { String::new() } else { tree(android, window, is_rich) };
        let _ = write!(
            xml,
            r#"<window layer="{window}" focused="{}" type="TYPE_APPLICATION">{nodes}</window>"#,
            window == 0
        );
    }
    xml + "</display></displays>"
}

fn tree(android: &Android, window: usize, is_rich: bool) -> String {
    let (screen, package) = (&android.now.screen, component(android).0);
    let mut xml = format!(
        r#"<hierarchy rotation="{}">"#,
        u8::from(screen.orientation == Orientation::Landscape)
    );
    let frame = Bounds { left: 0, top: 0, right: screen.width, bottom: screen.height };
    let is_root =
        |it: &usize| screen.widgets[*it].window == window && screen.widgets[*it].parent.is_none();
    let mut roots = String::new();
    (0..screen.widgets.len())
        .filter(is_root)
        .for_each(|root| Nodes { screen, package, is_rich }.write(root, frame, &mut roots));
    // The embedded device gives the screens of other apps no root.
    xml += &match screen.foreground {
        Foreground::Activity(_) => roots,
        _ => format!(r#"<node package="{package}" bounds="[0,0][822,822]">{roots}</node>"#),
    };
    xml + "</hierarchy>"
}

struct Nodes<'a> {
    screen: &'a Screen,
    package: &'a str,
    is_rich: bool,
}

impl Nodes<'_> {
    fn write(&self, index: usize, frame: Bounds, xml: &mut String) {
        let widget = &self.screen.widgets[index];
        let it = widget.bounds;
        let shown = Bounds {
            left: it.left.max(frame.left),
            top: it.top.max(frame.top),
            right: it.right.min(frame.right),
            bottom: it.bottom.min(frame.bottom),
        };
        let _ = write!(
            xml,
            r#"<node bounds="[{},{}][{},{}]""#,
            shown.left, shown.top, shown.right, shown.bottom
        );
        for (name, value) in self.attributes(widget) {
            // Android escapes each half of an emoji by itself.
            let escape = |unit: u16| match u8::try_from(unit) {
                Ok(byte) if byte.is_ascii() && !b"<>&\"\n".contains(&byte) => {
                    char::from(byte).into()
                }
                _ => format!("&#{unit};"),
            };
            let _ = write!(
                xml,
                r#" {name}="{}""#,
                value.encode_utf16().map(escape).collect::<String>()
            );
        }
        *xml += ">";
        for child in self.screen.descendants(index) {
            if self.screen.widgets[child].parent == Some(index)
                && self.screen.widgets[child].shown_percent > 0
            {
                self.write(child, shown, xml);
            }
        }
        *xml += "</node>";
    }

    fn attributes(&self, widget: &Widget) -> Vec<(&'static str, String)> {
        let (forward, backward) =
            (widget.scrolls_down || widget.scrolls_right, widget.scrolls_up || widget.scrolls_left);
        let text = widget.text.clone().or(widget.hint.clone()).unwrap_or_default();
        let owner = if widget.has_android_id { "android" } else { self.package };
        let id = widget.id.as_ref().map(|id| {
            format!("{owner}:id/{}", id.replace("allow_button", "allow_foreground_only_button"))
        });
        let mut all = vec![
            ("text", if widget.role == Role::Button { text.to_uppercase() } else { text }),
            ("resource-id", id.unwrap_or_default()),
            ("class", class(widget).into()),
            ("package", self.package.into()),
            ("content-desc", widget.description.clone().unwrap_or_default()),
        ];
        let takes_taps = widget.row.is_none();
        let mut flags = vec![
            ("checkable", widget.checked.is_some()),
            ("checked", widget.checked == Some(true)),
            ("clickable", widget.clickable && takes_taps),
            ("enabled", !widget.disabled),
            ("focused", widget.focused),
            ("scrollable", widget.container.is_some() && (forward || backward)),
            ("long-clickable", widget.long_clickable && takes_taps || widget.is_list()),
            ("selected", widget.selected),
        ];
        if self.is_rich {
            let shows_hint = widget.text.is_none() && widget.hint.is_some();
            flags.extend([
                ("scroll-forward", forward),
                ("scroll-backward", backward),
                ("showing-hint", shows_hint),
            ]);
            all.extend(widget.hint.clone().map(|hint| ("hint", hint)));
            all.extend(
                [("row", widget.row), ("rows", widget.rows)]
                    .iter()
                    .filter_map(|(name, it)| Some((*name, (*it)?.to_string()))),
            );
        }
        all.into_iter()
            .chain(flags.into_iter().map(|(name, flag)| (name, flag.to_string())))
            .collect()
    }
}

/// Accessibility names the framework's class, and not the view's own.
fn class(widget: &Widget) -> &str {
    match (widget.container, widget.role) {
        _ if widget.class.starts_with("android.widget.") && !widget.class.contains('$') => {
            &widget.class
        }
        (Some(Container::AdapterView), _) => "android.widget.ListView",
        (Some(Container::ScrollView), _) => "android.widget.ScrollView",
        (_, Role::Field) => "android.widget.EditText",
        (_, Role::Button) => "android.widget.Button",
        (_, Role::Text) => "android.widget.TextView",
        (_, Role::Image) => "android.widget.ImageView",
        (_, Role::Group) => "android.widget.FrameLayout",
        _ => "android.view.View",
    }
}
