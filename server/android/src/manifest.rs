use apk_info_xml::Element;

use crate::resources::Resources;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Manifest {
    pub package: String,
    pub label: Option<String>,
    pub min_sdk: u32,
    pub target_sdk: u32,
    pub activities: Vec<Activity>,
    /// The activity, or the alias of one, that the launcher's first icon starts.
    pub launcher: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Activity {
    /// With its package.
    pub class: String,
    pub label: Option<String>,
    /// The launcher has an icon for it, or for an alias of it.
    pub launcher: bool,
}

impl Manifest {
    pub(crate) fn read(root: &Element, resources: &Resources) -> Option<Self> {
        let package = root.attr("package").filter(|package| !package.is_empty())?;
        let level = |name| children(root, "uses-sdk").find_map(|sdk| sdk.attr(name)?.parse().ok());
        let label = |element: &Element| resources.text(element.attr("label")?);
        let class = |element: &Element, name| Some(qualify(package, element.attr(name)?));
        let components = |tag| children(root, "application").flat_map(move |it| children(it, tag));
        let launched_by_alias: Vec<String> = components("activity-alias")
            .filter(|alias| is_launcher(alias))
            .filter_map(|alias| class(alias, "targetActivity"))
            .collect();
        let activities = components("activity").filter_map(|element| {
            let class = class(element, "name")?;
            let launcher = is_launcher(element) || launched_by_alias.contains(&class);
            Some(Activity { class, label: label(element), launcher })
        });
        let min_sdk = level("minSdkVersion").unwrap_or(1);
        Some(Self {
            package: package.into(),
            label: children(root, "application").find_map(label),
            min_sdk,
            target_sdk: level("targetSdkVersion").unwrap_or(min_sdk),
            activities: activities.collect(),
            launcher: (components("activity").chain(components("activity-alias")))
                .filter(|it| is_launcher(it))
                .filter_map(|it| class(it, "name"))
                // A debug build often has LeakCanary's icon beside its own.
                .min_by_key(|class| class.contains("leakcanary")),
        })
    }
}

fn children<'a>(parent: &'a Element, tag: &'a str) -> impl Iterator<Item = &'a Element> {
    parent.childrens().filter(move |child| child.name() == tag)
}

fn is_launcher(activity: &Element) -> bool {
    activity.attr("enabled") != Some("false")
        && children(activity, "intent-filter").any(|filter| {
            let has = |tag, name| children(filter, tag).any(|it| it.attr("name") == Some(name));
            has("action", "android.intent.action.MAIN")
                && (has("category", "android.intent.category.LAUNCHER")
                    || has("category", "android.intent.category.LEANBACK_LAUNCHER")
                    || has("category", "android.intent.category.HOME"))
        })
}

fn qualify(package: &str, class: &str) -> String {
    match class.find('.') {
        Some(0) => format!("{package}{class}"),
        None => format!("{package}.{class}"),
        Some(_) => class.into(),
    }
}
