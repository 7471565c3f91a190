//! The resource table, reduced to the values that an English device would choose.

use std::collections::BTreeMap;

use apk_info_axml::{
    ARSC,
    structs::{ResTableConfig, ResTableEntry, ResourceValue, ResourceValueType},
};

use crate::archive::{Archive, decode};

pub(crate) const TABLE: &str = "resources.arsc";
/// The types whose values are texts, or paths of XML files that hold texts.
const TYPES_WITH_VALUES: &[&str] = &["string", "array", "layout", "menu", "xml", "navigation"];
/// References may form a circle.
const LONGEST_CHAIN: usize = 8;

/// How the names of resources from common libraries begin.
const LIBRARY_PREFIXES: &[&str] = &[
    "abc_",
    "abs__",
    "acra_",
    "androidx_",
    "appbar_scrolling",
    "bottom_sheet_behavior",
    "bottomsheet_",
    "browser_actions_",
    "call_notification_",
    "character_counter_",
    "clear_text_end_icon",
    "com_facebook_",
    "common_google_",
    "common_open_on",
    "common_signin_",
    "define_",
    "design_",
    "error_icon_content",
    "exo_",
    "exposed_dropdown_",
    "fab_transformation_",
    "fallback_menu_item",
    "hide_bottom_view",
    "icon_content_description",
    "leak_canary_",
    "library_",
    "m3_",
    "m3c_",
    "material_",
    "mr_",
    "mtrl_",
    "notification_action",
    "notification_media_",
    "notification_template_",
    "password_toggle_",
    "path_password_",
    "search_menu_title",
    "searchbar_scrolling",
    "searchview_",
    "select_dialog_",
    "side_sheet_",
    "status_bar_notification_",
    "support_simple_",
    "v7_preference_",
];

#[derive(Debug, Default)]
pub(crate) struct Resources(BTreeMap<u32, Resource>);

#[derive(Debug)]
pub(crate) struct Resource {
    /// As `type/name`.
    pub name: String,
    values: Vec<Value>,
}

#[derive(Debug)]
enum Value {
    Text(String),
    Reference(u32),
}

impl Resources {
    /// `None` if the table is damaged. An app need not have one.
    pub(crate) fn read(archive: &Archive) -> Option<Self> {
        if !archive.has(TABLE) {
            return Some(Self::default());
        }
        let bytes = archive.read(TABLE)?;
        decode(TABLE, || Some(Self::of_table(&ARSC::new(&mut &bytes[..]).ok()?)))
    }

    fn of_table(table: &ARSC) -> Self {
        let mut resources = BTreeMap::new();
        for package in table.packages() {
            let mut configurations: Vec<_> = package.resources.iter().collect();
            configurations.sort_by_cached_key(|(configuration, _)| foreignness(configuration));
            for (&kind, entries) in configurations.into_iter().flat_map(|(_, kinds)| kinds) {
                for (position, entry) in entries.entries.iter().enumerate() {
                    let sparse = entries.entry_ids.as_ref().and_then(|ids| ids.get(position));
                    let index = sparse.map_or(position as u32, |&index| index.into());
                    let id = package.header.id << 24 | u32::from(kind) << 16 | index;
                    if !resources.contains_key(&id)
                        && let Some(name) = package.get_entry_full_name(entry, kind)
                    {
                        let mut resource = Resource { name, values: Vec::new() };
                        if TYPES_WITH_VALUES.contains(&resource.kind()) {
                            resource.values = values(entry, table);
                        }
                        resources.insert(id, resource);
                    }
                }
            }
        }
        Self(resources)
    }

    pub(crate) fn get(&self, id: u32) -> Option<&Resource> {
        self.0.get(&id)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, &Resource)> {
        self.0.iter().map(|(&id, resource)| (id, resource))
    }

    /// A string's text, an array's texts, or a file's path.
    pub(crate) fn texts(&self, id: u32) -> Vec<&str> {
        match self.get(id) {
            Some(resource) => resource.values.iter().filter_map(|it| self.follow(it)).collect(),
            None => framework_text(id).into_iter().collect(),
        }
    }

    fn follow<'a>(&'a self, mut value: &'a Value) -> Option<&'a str> {
        for _ in 0..LONGEST_CHAIN {
            match value {
                Value::Text(text) => return Some(text),
                Value::Reference(id) => match self.get(*id) {
                    Some(resource) => value = resource.values.first()?,
                    None => return framework_text(*id),
                },
            }
        }
        None
    }

    /// What an XML attribute with this value shows, on one line.
    pub(crate) fn text(&self, attribute: &str) -> Option<String> {
        match (reference(attribute), attribute.strip_prefix("@android:string/")) {
            (Some(id), _) => tidy(self.texts(id).first()?),
            (_, Some(name)) => FRAMEWORK.iter().find(|it| it.1 == name).map(|it| it.2.into()),
            _ if is_theme_attribute(attribute) || attribute.starts_with("@android:") => None,
            _ => tidy(attribute),
        }
    }

    /// The name, without its type, of the resource that an XML attribute refers to.
    pub(crate) fn short_name(&self, attribute: &str) -> Option<String> {
        let name = match reference(attribute) {
            Some(id) => &self.get(id)?.name,
            None => attribute.strip_prefix("@android:")?,
        };
        let (kind, name) = name.split_once('/')?;
        (kind != "color").then(|| name.into())
    }
}

impl Resource {
    pub(crate) fn kind(&self) -> &str {
        self.name.split_once('/').map_or("", |(kind, _)| kind)
    }

    pub(crate) fn short_name(&self) -> &str {
        self.name.split_once('/').map_or("", |(_, name)| name)
    }

    pub(crate) fn is_from_library(&self) -> bool {
        LIBRARY_PREFIXES.iter().any(|prefix| self.short_name().starts_with(prefix))
    }
}

pub(crate) fn reference(attribute: &str) -> Option<u32> {
    u32::from_str_radix(attribute.strip_prefix('@').filter(|id| id.len() == 8)?, 16).ok()
}

/// On one line, or `None` if it is blank.
pub(crate) fn tidy(text: &str) -> Option<String> {
    Some(text.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}

fn is_theme_attribute(attribute: &str) -> bool {
    attribute.starts_with("android:attr/")
        || attribute.strip_prefix('?').is_some_and(|id| u32::from_str_radix(id, 16).is_ok())
}

fn foreignness(configuration: &ResTableConfig) -> (u8, usize) {
    let qualifiers = configuration.as_string();
    let language = match qualifiers.as_str() {
        "en-rUS" => 0,
        "en" => 1,
        _ if configuration.locale == 0 => 2,
        other if other.starts_with("en-") => 3,
        _ => 4,
    };
    (language, qualifiers.len())
}

fn values(entry: &ResTableEntry, table: &ARSC) -> Vec<Value> {
    let value = |value: &ResourceValue| match value.data_type {
        ResourceValueType::String => Some(Value::Text(table.value_to_string(value))),
        ResourceValueType::Reference | ResourceValueType::DynamicReference => {
            Some(Value::Reference(value.data))
        }
        _ => None,
    };
    match entry {
        ResTableEntry::NoEntry => Vec::new(),
        ResTableEntry::Default(entry) => value(&entry.value).into_iter().collect(),
        ResTableEntry::Complex(entry) => {
            entry.values.iter().filter_map(|item| value(&item.value)).collect()
        }
        ResTableEntry::Compact(entry) => {
            let data_type = ResourceValueType::from((entry.flags >> 8) as u8);
            let packed = ResourceValue { size: 8, res: 0, data_type, data: entry.data };
            value(&packed).into_iter().collect()
        }
    }
}

/// The labels in `android.R.string`. Its "yes" and "no" do say OK and Cancel.
const FRAMEWORK: &[(u32, &str, &str)] = &[
    (0x0104_0000, "cancel", "Cancel"),
    (0x0104_0001, "copy", "Copy"),
    (0x0104_0003, "cut", "Cut"),
    (0x0104_0009, "no", "Cancel"),
    (0x0104_000a, "ok", "OK"),
    (0x0104_000b, "paste", "Paste"),
    (0x0104_000c, "search_go", "Search"),
    (0x0104_000d, "selectAll", "Select all"),
    (0x0104_0013, "yes", "OK"),
];

fn framework_text(id: u32) -> Option<&'static str> {
    FRAMEWORK.iter().find(|known| known.0 == id).map(|known| known.2)
}
