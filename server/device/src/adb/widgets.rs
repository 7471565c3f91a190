//! Makes accessibility's nodes look like the views that the embedded device describes.

use super::{
    App,
    hierarchy::{Hierarchy, Layer, Node},
    scrolling::Scroller,
};
use crate::{Bounds, Compose, Container, Input, Point, Role, Screen, Widget, Window, WindowKind};

/// By how the class's name ends. Accessibility names the framework's class that a view is most like.
const ROLES: [(&str, Role); 16] = [
    ("Switch", Role::Switch),
    ("SwitchCompat", Role::Switch),
    ("ToggleButton", Role::Switch),
    ("RadioButton", Role::Radio),
    ("CheckBox", Role::Checkbox),
    ("CheckedTextView", Role::Checkbox),
    ("CompoundButton", Role::Checkbox),
    ("$Tab", Role::Tab),
    ("Button", Role::Button),
    ("Spinner", Role::Spinner),
    ("SeekBar", Role::Slider),
    ("RatingBar", Role::Slider),
    ("WebView", Role::Web),
    ("TextView", Role::Text),
    ("ImageView", Role::Image),
    (".Image", Role::Image),
];
const CONTAINERS: [(&str, Container); 7] = [
    ("ScrollView", Container::ScrollView),
    ("ListView", Container::AdapterView),
    ("GridView", Container::AdapterView),
    ("Gallery", Container::AdapterView),
    ("RecyclerView", Container::RecyclerView),
    ("ViewPager", Container::Pager),
    ("DrawerLayout", Container::Drawer),
];
const STOCK_LABELS: [&str; 5] = ["Cancel", "Allow", "Deny", "Yes", "No"];
const ALLOW: &str = "permission_allow_button";
const TYPE_CLASS_TEXT: u32 = 0x1;
const TYPE_TEXT_PASSWORD: u32 = 0x81;

pub(super) struct Reader<'a> {
    pub app: &'a App,
    /// The title of the window with the focus.
    pub title: &'a str,
    /// What led to this screen.
    pub input: &'a Input,
}

impl Reader<'_> {
    /// Adds the windows and widgets, and returns those that scroll to a side that is not known.
    pub fn fill(&self, screen: &mut Screen, dump: &Hierarchy) -> Vec<Scroller> {
        let mut scrollers = Vec::new();
        for (window, layer) in dump.windows.iter().enumerate() {
            screen
                .windows
                .push(Window { kind: self.kind(layer, window, screen), focused: window == 0 });
            let first = screen.widgets.len();
            for node in &layer.nodes {
                let parent = node.parent.map(|parent| first + parent);
                let widget = Widget { parent, window, ..self.widget(node) };
                let index = screen.widgets.len();
                screen.widgets.push(widget);
                if let Some(parent) = node.parent {
                    fit_into_parent(screen, index, node, &layer.nodes[parent]);
                }
                if node.is("scrollable") && node.get("scroll-forward").is_none() {
                    scrollers.push(Scroller(index));
                }
            }
            for (index, node) in (first..).zip(&layer.nodes) {
                let (forward, backward) = (node.is("scroll-forward"), node.is("scroll-backward"));
                Scroller(index).allow(screen, backward, forward);
            }
        }
        for index in 0..screen.widgets.len() {
            screen.widgets[index].touch = touch(screen, index);
        }
        // From Android 11 on, the button has another id for each kind of permission.
        let id = |widget: &Widget| widget.id.clone().unwrap_or_default();
        if screen.widgets.iter().all(|widget| id(widget) != ALLOW)
            && let Some(allow) =
                screen.widgets.iter_mut().find(|it| id(it).starts_with("permission_allow_"))
        {
            allow.id = Some(ALLOW.into());
        }
        scrollers
    }

    fn kind(&self, layer: &Layer, window: usize, screen: &Screen) -> WindowKind {
        let is_popup =
            |title: &str| title.replace(['-', ' '], "").to_lowercase().starts_with("popupwindow");
        let is_panel = |node: &Node| {
            ["/parentPanel", "/touch_outside"]
                .iter()
                .any(|id| node.get("resource-id").is_some_and(|it| it.ends_with(id)))
        };
        let root = layer.nodes[0].bounds;
        if window > 0 || is_popup(self.title) || is_popup(&layer.title) {
            WindowKind::Popup
        } else if root.top > screen.height / 8
            || root.width() < screen.width * 4 / 5
            || layer.nodes.iter().any(is_panel)
        {
            WindowKind::Dialog
        } else {
            WindowKind::Activity
        }
    }

    fn widget(&self, node: &Node) -> Widget {
        let class = node.class();
        let role = match ROLES.iter().find(|(end, _)| class.ends_with(end)) {
            _ if node.is_field() => Role::Field,
            Some((_, role)) => *role,
            None => Role::Other,
        };
        let container = CONTAINERS.iter().find(|(end, _)| class.ends_with(end)).map(|it| it.1);
        let scrolls = node.is("scrollable") && matches!(role, Role::Other | Role::Web);
        let mut widget = Widget {
            class: class.into(),
            role,
            id: node
                .get("resource-id")
                .map(|id| id.split_once(":id/").map_or(id, |it| it.1).into()),
            has_android_id: node.get("resource-id").is_some_and(|id| id.starts_with("android:")),
            text: node
                .get("text")
                .map(|text| if role == Role::Field { text } else { self.as_set(text) }.into()),
            description: node.get("content-desc").map(String::from),
            bounds: node.bounds,
            shown_percent: if node.bounds.width() > 0 && node.bounds.height() > 0 {
                100
            } else {
                0
            },
            clickable: node.is("clickable")
                || matches!(role, Role::Field | Role::Slider | Role::Tab),
            long_clickable: node.is("long-clickable"),
            disabled: node.get("enabled") == Some("false"),
            focused: node.is("focused"),
            selected: node.is("selected"),
            checked: node.is("checkable").then(|| node.is("checked")),
            container: container.or(scrolls.then_some(Container::ScrollView)),
            rows: node.number("rows"),
            ..Widget::default()
        };
        if role == Role::Field {
            self.read_field(&mut widget, node);
        }
        widget
    }

    fn as_set<'a>(&'a self, text: &'a str) -> &'a str {
        let labels = || self.app.labels.iter().map(String::as_str).chain(STOCK_LABELS);
        if text.contains(char::is_lowercase) || labels().any(|label| label == text) {
            return text;
        }
        labels().find(|label| label.to_uppercase() == text).unwrap_or(text)
    }

    fn read_field(&self, field: &mut Widget, node: &Node) {
        let usual = if node.is("password") { TYPE_TEXT_PASSWORD } else { TYPE_CLASS_TEXT };
        field.input_type = node.number("input-type").unwrap_or(usual);
        let hints = || self.app.hints.iter();
        let shown = hints().find(|(_, hint)| Some(hint) == field.text.as_ref());
        let by_id = || hints().find(|(id, _)| id.is_some() && *id == field.id);
        field.hint =
            node.get("hint").or(shown.or_else(by_id).map(|it| it.1.as_str())).map(String::from);
        let was_typed =
            matches!(self.input, Input::Type { text, .. } if Some(text) == field.text.as_ref());
        let shows_hint = match node.get("showing-hint") {
            Some(answer) => answer == "true",
            None => field.text == field.hint && !was_typed,
        };
        if shows_hint {
            field.hint = field.text.take().or(field.hint.take());
        }
    }
}

fn fit_into_parent(screen: &mut Screen, index: usize, node: &Node, outer: &Node) {
    let Some((widget, before)) = screen.widgets[..=index].split_last_mut() else { return };
    let Some(at) = widget.parent else { return };
    let earlier = before[at..].iter().filter(|it| it.parent == Some(at)).count();
    let parent = &mut before[at];
    if parent.role == Role::Other {
        parent.role = Role::Group;
    }
    if parent.class.ends_with("TabWidget") {
        (widget.role, widget.clickable) = (Role::Tab, true);
    }
    if parent.is_list() {
        widget.row = node.number("row").or(Some(earlier));
    }
    // A list takes the taps for its rows.
    if parent.container == Some(Container::AdapterView) {
        widget.clickable = true;
        widget.long_clickable |= outer.is("long-clickable");
    }
    // Only UI Automator is sure to reach what accessibility shows.
    let is_compose = parent.compose.is_some() || parent.class.ends_with(".ComposeView");
    if is_compose && !widget.class.ends_with("ViewFactoryHolder") {
        widget.compose = Some(Compose::Shrunk);
    }
}

/// The centre, unless a smaller control is there.
fn touch(screen: &Screen, index: usize) -> Option<Point> {
    let widget = &screen.widgets[index];
    if widget.shown_percent == 0 || is_behind_drawer(screen, index) {
        return None;
    }
    let area = |it: Bounds| i64::from(it.width()) * i64::from(it.height());
    let Bounds { left, top, right, bottom } = widget.bounds;
    let is_free = |at: &Point| {
        !screen.widgets.iter().any(|other| {
            let it = other.bounds;
            let covers =
                other.window > widget.window || other.clickable && area(it) < area(widget.bounds);
            covers && (it.left..it.right).contains(&at.x) && (it.top..it.bottom).contains(&at.y)
        })
    };
    let places = [(4, 4), (2, 4), (6, 4), (4, 2), (4, 6), (1, 1), (7, 7)];
    let mut places = places
        .iter()
        .map(|(x, y)| Point { x: left + (right - left) * x / 8, y: top + (bottom - top) * y / 8 });
    Some(places.find(|at| widget.clickable && is_free(at)).unwrap_or(widget.bounds.centre()))
}

/// A closed drawer is not in the dump, and an open one follows the content that it covers.
fn is_behind_drawer(screen: &Screen, index: usize) -> bool {
    std::iter::once(index).chain(screen.ancestors(index)).any(|inner| {
        let Some(drawer) = screen.widgets[inner].parent else { return false };
        let Widget { container, bounds, .. } = screen.widgets[drawer];
        let is_open = |it: usize| {
            let panel = &screen.widgets[it];
            panel.parent == Some(drawer)
                && panel.shown_percent > 0
                && panel.bounds.width() < bounds.width()
        };
        container == Some(Container::Drawer)
            && !is_open(inner)
            && screen.descendants(drawer).any(is_open)
    })
}

#[cfg(test)]
mod tests {
    use std::{env, fs};

    use super::*;
    use crate::Selector;

    fn read(xml: &str) -> Screen {
        let hints = vec![(Some("name".into()), "Your name".into())];
        let app = App { labels: vec!["Sign in".into()], hints, ..App::default() };
        let dump = Hierarchy::parse(xml, "org.a").unwrap();
        let (width, height) = dump.size((1080, 1920));
        let mut screen = Screen { width, height, is_clipped: true, ..Screen::default() };
        Reader { app: &app, title: "", input: &Input::Launch }.fill(&mut screen, &dump);
        screen
    }

    #[test]
    fn nodes_read_as_the_views_behind_them() {
        let screen = read(
            r#"<hierarchy><node class="android.widget.FrameLayout" bounds="[0,0][1080,1920]">
              <node class="android.widget.Button" text="SIGN IN" bounds="[0,0][9,9]"/>
              <node class="android.widget.EditText" text="Your name" bounds="[0,9][9,19]"/>
              <node class="android.widget.EditText" text="ADA" resource-id="org.a:id/name"/>
              <node class="android.widget.ListView" long-clickable="true" bounds="[0,20][80,99]">
                <node bounds="[0,20][80,40]"><node clickable="true" bounds="[30,20][50,40]"/></node>
              </node>
              <node class="androidx.compose.ui.platform.ComposeView"><node resource-id="tag"/></node>
            </node></hierarchy>"#,
        );
        let words = |index: usize| {
            (screen.widgets[index].text.as_deref(), screen.widgets[index].hint.as_deref())
        };
        assert_eq!(
            [1, 2, 3].map(words),
            [(Some("Sign in"), None), (None, Some("Your name")), (Some("ADA"), Some("Your name"))]
        );
        let row = &screen.widgets[5];
        assert!(row.clickable && row.long_clickable && row.row == Some(0));
        assert_eq!(row.touch, Some(Point { x: 20, y: 30 }));
        assert_eq!(
            (screen.widgets[8].id.as_deref(), screen.widgets[8].compose),
            (Some("tag"), Some(Compose::Shrunk))
        );
    }

    /// `REPROSE_DUMPS` is a folder of files that `uiautomator dump` wrote on real devices.
    #[test]
    fn every_widget_of_a_real_dump_can_be_named() {
        let Some(folder) = env::var_os("REPROSE_DUMPS") else {
            return eprintln!("skipped: REPROSE_DUMPS is not set");
        };
        for file in fs::read_dir(folder).unwrap().flatten() {
            let xml = fs::read_to_string(file.path()).unwrap();
            let screen = read(&xml);
            assert_eq!(screen.widgets.len(), xml.matches("<node ").count(), "{file:?}");
            for index in 0..screen.widgets.len() {
                assert_eq!(Selector::of(&screen, index).find(&screen), Some(index), "{file:?}");
            }
            eprintln!("{:?} {:?}", screen.windows[0].kind, file.file_name());
        }
    }
}
