//! Reads the XML of `uiautomator dump`, with one window or with all, and that of the fast channel.

use std::{collections::HashMap, sync::LazyLock};

use regex::{Captures, Regex};

use crate::Bounds;

#[derive(Debug)]
pub(super) struct Hierarchy {
    /// In quarter turns.
    pub rotation: u32,
    /// The one with the focus, then any of the same app above it. Never empty.
    pub windows: Vec<Layer>,
    /// Its bounds are empty where the dump does not give them.
    pub keyboard: Option<Bounds>,
}

#[derive(Debug)]
pub(super) struct Layer {
    pub title: String,
    /// Each parent before its children. Never empty.
    pub nodes: Vec<Node>,
    height: i32,
    is_active: bool,
    is_app: bool,
}

#[derive(Debug)]
pub(super) struct Node {
    pub parent: Option<usize>,
    pub bounds: Bounds,
    attributes: HashMap<String, String>,
}

impl Hierarchy {
    /// `Err` says what is wrong with the dump.
    pub fn parse(text: &str, app: &str) -> Result<Self, String> {
        let (start, end) = text.find('<').zip(text.rfind('>')).ok_or("the dump is empty")?;
        let xml = mend(text.get(start..=end).unwrap_or_default());
        let document = roxmltree::Document::parse(&xml).map_err(|error| error.to_string())?;
        // Other displays follow the built-in one.
        let display = document.descendants().find(|it| it.has_tag_name("display"));
        let all = || display.unwrap_or(document.root()).descendants();
        let trees = || all().filter(|it| it.has_tag_name("hierarchy"));
        let mut layers: Vec<Layer> =
            trees().flat_map(|tree| tree.children()).filter_map(Layer::of).collect();
        layers.sort_by_key(|layer| layer.height);
        let last = |wanted: &dyn Fn(&Layer) -> bool| layers.iter().rposition(wanted);
        let active = last(&|layer| layer.is_active)
            .or_else(|| last(&|layer| layer.package().contains("permissioncontroller")))
            .or_else(|| last(&|layer| layer.package() == app))
            .or_else(|| last(&|layer| layer.is_app))
            .or_else(|| last(&|_| true))
            .ok_or("no window answers")?;
        // The window with the focus has no nodes while its app hangs.
        let is_mute = |window: roxmltree::Node| {
            window.attribute("focused") == Some("true")
                && !window.descendants().any(|it| it.has_tag_name("node"))
        };
        if all().filter(|it| it.has_tag_name("window")).any(is_mute) {
            return Err("the window with the focus does not answer".into());
        }
        let package = layers[active].package().to_owned();
        Ok(Self {
            rotation: trees().find_map(|it| it.attribute("rotation")?.parse().ok()).unwrap_or(0),
            keyboard: (all().find(|it| it.attribute("type") == Some("TYPE_INPUT_METHOD")))
                .map(|it| it.attribute("bounds").and_then(bounds).unwrap_or_default()),
            windows: layers.drain(active..).filter(|layer| layer.package() == package).collect(),
        })
    }

    pub fn package(&self) -> &str {
        self.windows[0].package()
    }

    pub fn has_focused_field(&self) -> bool {
        self.windows[0].nodes.iter().any(|node| node.is("focused") && node.is_field())
    }

    /// The screen as it is turned now, given its size when it is not.
    pub fn size(&self, (width, height): (i32, i32)) -> (i32, i32) {
        let (width, height) =
            if self.rotation % 2 == 1 { (height, width) } else { (width, height) };
        let root = self.windows[0].nodes[0].bounds;
        (width.max(root.right), height.max(root.bottom))
    }
}

impl Layer {
    fn of(root: roxmltree::Node) -> Option<Self> {
        let window = root.ancestors().find(|it| it.has_tag_name("window"));
        let said = |name| window.and_then(|it| it.attribute(name)).unwrap_or_default();
        let mut places = HashMap::new();
        let mut nodes = Vec::new();
        for element in root.descendants().filter(|it| it.has_tag_name("node")) {
            let parent = element.parent().and_then(|parent| places.get(&parent.id()).copied());
            let is_shown = element.attribute("visible-to-user") != Some("false");
            if element == root || parent.is_some() && is_shown {
                places.insert(element.id(), nodes.len());
                let attributes =
                    element.attributes().map(|it| (it.name().into(), it.value().into()));
                let bounds = element.attribute("bounds").and_then(bounds).unwrap_or_default();
                nodes.push(Node { parent, bounds, attributes: attributes.collect() });
            }
        }
        let package = nodes.first()?.get("package").unwrap_or_default();
        Some(Self {
            title: said("title").into(),
            height: said("layer").parse().unwrap_or(0),
            is_active: said("focused") == "true",
            is_app: match said("type") {
                "" => package != "com.android.systemui" && !package.contains("inputmethod"),
                kind => kind == "TYPE_APPLICATION",
            },
            nodes,
        })
    }

    fn package(&self) -> &str {
        self.nodes[0].get("package").unwrap_or_default()
    }
}

impl Node {
    /// `None` if it is empty.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub fn is(&self, name: &str) -> bool {
        self.get(name) == Some("true")
    }

    pub fn number<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        self.get(name)?.parse().ok()
    }

    pub fn class(&self) -> &str {
        self.get("class").unwrap_or("android.view.View")
    }

    pub fn is_field(&self) -> bool {
        self.is("editable")
            || ["EditText", "AutoCompleteTextView"].iter().any(|it| self.class().ends_with(it))
    }
}

/// `[0,66][147,213]`
fn bounds(text: &str) -> Option<Bounds> {
    let mut numbers = text.split(['[', ']', ',']).filter_map(|number| number.parse::<i16>().ok());
    let mut next = || numbers.next().map(i32::from);
    Some(Bounds { left: next()?, top: next()?, right: next()?, bottom: next()? })
}

/// Android writes an emoji as two surrogates, and control characters as they are. XML allows neither.
fn mend(xml: &str) -> String {
    static REFERENCES: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("(?:&#[0-9]{1,7};)+").expect("the pattern is valid"));
    let is_allowed =
        |c: char| (c >= ' ' || "\t\n\r".contains(c)) && !"\u{fffe}\u{ffff}".contains(c);
    let mended = REFERENCES.replace_all(xml, |found: &Captures| {
        let numbers = found[0].split(['&', '#', ';']).filter_map(|it| it.parse::<u32>().ok());
        let units = numbers.flat_map(|number| match char::from_u32(number) {
            Some(c) => c.encode_utf16(&mut [0; 2]).to_vec(),
            None => vec![number as u16],
        });
        let characters = char::decode_utf16(units).map(|it| it.ok().filter(|c| is_allowed(*c)));
        characters.map(|c| format!("&#{};", u32::from(c.unwrap_or('.')))).collect::<String>()
    });
    mended.replace(|c| !is_allowed(c), ".")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn window(kind: &str, layer: u32, focused: bool, package: &str) -> String {
        let tree = format!(
            r#"<hierarchy rotation="1"><node package="{package}" text="{layer}"/></hierarchy>"#
        );
        let tree = if package.is_empty() { "" } else { &tree };
        format!(r#"<window type="TYPE_{kind}" layer="{layer}" focused="{focused}">{tree}</window>"#)
    }

    fn parse(windows: &[String]) -> Result<Hierarchy, String> {
        Hierarchy::parse(
            &format!("<displays><display>{}</display></displays>", windows.concat()),
            "org.a",
        )
    }

    #[test]
    fn the_focused_window_and_the_apps_own_above_it_are_kept() {
        let dump = parse(&[
            window("SYSTEM", 4, false, "com.android.systemui"),
            window("INPUT_METHOD", 3, false, "org.keys"),
            window("APPLICATION", 2, false, "org.a"),
            window("APPLICATION", 1, true, "org.a"),
            window("APPLICATION", 0, false, "org.a"),
        ])
        .unwrap();
        let layers: Vec<_> =
            dump.windows.iter().map(|it| it.nodes[0].get("text").unwrap()).collect();
        assert_eq!(
            (layers, dump.keyboard.is_some(), dump.size((9, 16))),
            (vec!["1", "2"], true, (16, 9))
        );
    }

    #[test]
    fn the_status_bar_does_not_stand_in_for_a_hung_app() {
        let bar = window("SYSTEM", 1, false, "com.android.systemui");
        assert!(parse(&[bar, window("APPLICATION", 0, true, "")]).is_err());
    }

    #[test]
    fn what_android_writes_and_xml_forbids_is_mended() {
        let xml = "noise\n<hierarchy><node text=\"&#55357;&#56832;&#0;&#10;\u{1}&#60;\"/></hierarchy>more";
        let dump = Hierarchy::parse(xml, "org.a").unwrap();
        assert_eq!(dump.windows[0].nodes[0].get("text"), Some("😀.\n.<"));
        for broken in ["", "> <", "<hierarchy><node", "<hierarchy/>"] {
            assert!(Hierarchy::parse(broken, "org.a").is_err(), "{broken}");
        }
    }
}
