use std::collections::{BTreeSet, HashMap, HashSet};

use crate::{
    archive::Archive,
    dex::{Class, Dex, Operation, is_library, outer},
    resources::{Resources, reference},
    widgets::xml_files,
};

const MAPPED_TYPES: &[&str] = &["layout", "menu", "xml", "navigation", "string", "array"];

/// From a thing to the things that mention it.
type Mentions = HashMap<String, BTreeSet<String>>;

/// Which of the app's classes use which resources and classes. An inner class counts as its outer one.
#[derive(Debug, Clone, Default)]
pub struct CodeMap {
    users: Mentions,
    namers: Mentions,
    /// The XML files that include a resource or name a class.
    files: Mentions,
    subclasses: Mentions,
}

/// Methods by class and name, which is how a call in one dex file finds a method in another.
#[derive(Default)]
struct Calls {
    callers: HashMap<(String, String), BTreeSet<String>>,
    /// Those like `newInstance` and `start`, which name their own class for the caller.
    factories: HashSet<(String, String)>,
}

impl CodeMap {
    /// The classes that name a resource (`layout/main`, `string/save`) or a file that includes it,
    /// then their subclasses. A class is its own user, so this takes any [`crate::Entry::group`].
    pub fn classes_using(&self, group: &str) -> Vec<String> {
        if !group.contains('/') {
            return closure(vec![group.into()], &self.subclasses);
        }
        closure(self.users_of(group), &self.subclasses)
    }

    /// The other classes that may start this activity or fragment, then their subclasses. They
    /// name it, make it, call its factory method, or use an XML file that names it.
    pub fn classes_naming(&self, class: &str) -> Vec<String> {
        let direct = self.namers.get(class).into_iter().flatten().cloned();
        let mut namers: Vec<String> = direct.chain(self.users_of(class)).collect();
        namers.retain(|namer| namer != class);
        let mut namers = closure(namers, &self.subclasses);
        namers.retain(|namer| namer != class);
        namers
    }

    fn users_of(&self, name: &str) -> Vec<String> {
        let files = closure(vec![name.into()], &self.files);
        let users = files.iter().filter_map(|file| self.users.get(file)).flatten();
        // A generated binding inflates its layout for whoever calls it.
        let callers = |user: &String| self.namers.get(user).filter(|_| is_binding(user));
        users.flat_map(|user| callers(user).map_or(vec![user], Vec::from_iter)).cloned().collect()
    }

    pub(crate) fn read(archive: &Archive, resources: &Resources) -> Self {
        let mut map = Self::default();
        let mut calls = Calls::default();
        for bytes in archive.dex_files() {
            let dex = Dex::new(&bytes);
            dex.app_classes().for_each(|class| map.add_class(&dex, &class, resources, &mut calls));
        }
        for ((class, name), callers) in calls.callers {
            if is_binding(&class) || calls.factories.contains(&(class.clone(), name)) {
                map.namers.entry(outer(&class).into()).or_default().extend(callers);
            }
        }
        map.add_files(archive, resources);
        map
    }

    fn add_class(&mut self, dex: &Dex, class: &Class, resources: &Resources, calls: &mut Calls) {
        let this = outer(&class.name);
        if let Some(superclass) = class.superclass.as_ref().filter(|it| !is_library(it)) {
            mention(&mut self.subclasses, superclass, this);
        }
        for (index, code) in dex.methods(class) {
            for instruction in code {
                if let Some(resource) = resource(&instruction.operation, dex, resources) {
                    mention(&mut self.users, &resource, this);
                } else if let Some(named) = named_class(&instruction.operation, dex) {
                    mention(&mut self.namers, &named, this);
                    if let Some(method) = dex.method(index).filter(|_| named == this) {
                        calls.factories.insert((method.class, method.name.into()));
                    }
                } else if let Operation::Invoke { method, .. } = instruction.operation
                    && let Some(method) = dex.method(method)
                    && !is_library(&method.class)
                    && outer(&method.class) != this
                {
                    let callee = (method.class, method.name.into());
                    calls.callers.entry(callee).or_default().insert(this.into());
                }
            }
        }
    }

    fn add_files(&mut self, archive: &Archive, resources: &Resources) {
        for (file, root) in xml_files(archive, resources) {
            for attribute in root.descendants().chain([&root]).flat_map(|it| it.attributes()) {
                let included = reference(attribute.value()).and_then(|id| resources.get(id));
                match included {
                    Some(included) if MAPPED_TYPES.contains(&included.kind()) => {
                        mention(&mut self.files, &included.name, &file.name);
                    }
                    None if looks_like_class(attribute.value()) => {
                        mention(&mut self.files, attribute.value(), &file.name);
                    }
                    _ => {}
                }
            }
        }
    }
}

fn resource(operation: &Operation, dex: &Dex, resources: &Resources) -> Option<String> {
    let name = match *operation {
        Operation::Number(id) => resources.get(id)?.name.clone(),
        Operation::StaticField(field) => dex.resource_of_field(field)?,
        _ => return None,
    };
    MAPPED_TYPES.contains(&name.split_once('/')?.0).then_some(name)
}

fn named_class(operation: &Operation, dex: &Dex) -> Option<String> {
    let class = match *operation {
        Operation::Class(index) => dex.class_name(index)?,
        Operation::String(index) => dex.string(index).filter(|it| looks_like_class(it))?.into(),
        _ => return None,
    };
    (!is_library(&class)).then_some(class)
}

fn looks_like_class(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(_, name)| name.starts_with(char::is_uppercase))
        && text.chars().all(|it| it.is_alphanumeric() || matches!(it, '.' | '_' | '$'))
}

fn is_binding(class: &str) -> bool {
    class.contains(".databinding.") && class.ends_with("Binding")
}

fn mention(mentions: &mut Mentions, thing: &str, by: &str) {
    mentions.entry(thing.into()).or_default().insert(by.into());
}

/// `start` and all that it leads to, the nearest first, each once.
fn closure(mut found: Vec<String>, mentions: &Mentions) -> Vec<String> {
    let mut seen = HashSet::new();
    found.retain(|name| seen.insert(name.clone()));
    let mut index = 0;
    while let Some(name) = found.get(index) {
        let next = mentions.get(name).into_iter().flatten();
        found.extend(next.filter(|&name| seen.insert(name.clone())).cloned());
        index += 1;
    }
    found
}
