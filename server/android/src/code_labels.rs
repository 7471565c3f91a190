//! Follows literals and string ids through each method, to the calls that put them on the screen.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::{
    Entry, Source,
    archive::Archive,
    dex::{Dex, Instruction, Member, Operation, outer},
    resources::{Resources, tidy},
};

/// Bounds the work on generated methods that hold thousands of strings.
const MOST_FACTS: usize = 96;
/// Stands for the result of the last call. No method has this many registers.
const RESULT: u16 = u16::MAX;

pub(crate) const LABEL_SETTERS: &[&str] = &[
    "setText",
    "setTextOn",
    "setTextOff",
    "setTitle",
    "setSubtitle",
    "setSummary",
    "setMessage",
    "setHeaderTitle",
    "setDialogTitle",
    "setPositiveButton",
    "setNegativeButton",
    "setNeutralButton",
    "setButton",
    "setButton2",
    "setButton3",
    "setItems",
    "setEntries",
    "setSingleChoiceItems",
    "setMultiChoiceItems",
    "setIndicator",
    "setPrompt",
    "setLabel",
    "setEmptyText",
    "createFromResource",
    "title",
    "items",
    "positiveText",
    "negativeText",
    "neutralText",
    "withName",
    "withTitle",
];
/// Each returns a text made of its arguments.
pub(crate) const CONVERTERS: &[&str] = &[
    "getStringArray",
    "getTextArray",
    "format",
    "fromHtml",
    "toString",
    "valueOf",
    "append",
    "concat",
    "trim",
    "toUpperCase",
    "asList",
    "listOf",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Constant {
    Literal(u32),
    Resource(u32),
}

/// Which register may hold which constant.
type Facts = BTreeSet<(u16, Constant)>;

#[derive(Clone, Copy, PartialEq)]
enum Call {
    Label,
    Hint,
    Description,
    /// A setter whose name may have been shrunk away. Only string resources count there.
    Unknown,
    Converter,
    /// Returns a stored or named value, for which a literal argument is only the key.
    Lookup,
    Other,
}

struct Reader<'a> {
    dex: &'a Dex<'a>,
    resources: &'a Resources,
    ids: &'a HashMap<&'a str, u32>,
}

pub(crate) fn read(archive: &Archive, resources: &Resources) -> Vec<Entry> {
    let ids = resources.iter().map(|(id, resource)| (resource.name.as_str(), id)).collect();
    let mut entries = Vec::new();
    for bytes in archive.dex_files() {
        let reader = Reader { dex: &Dex::new(&bytes), resources, ids: &ids };
        for class in reader.dex.app_classes() {
            for (_, code) in reader.dex.methods(&class) {
                entries.extend(reader.labels(&code, outer(&class.name)));
            }
        }
    }
    let mut seen = HashSet::new();
    entries.retain(|entry| seen.insert(entry.clone()));
    entries
}

impl Reader<'_> {
    fn labels(&self, code: &[Instruction], class: &str) -> Vec<Entry> {
        let constants: Vec<_> = code.iter().map(|it| self.constant(&it.operation)).collect();
        if constants.iter().all(Option::is_none) {
            return Vec::new();
        }
        let calls: Vec<Call> = code.iter().map(|it| self.call(&it.operation)).collect();
        let has_resource = constants.iter().any(|it| matches!(it, Some(Constant::Resource(_))));
        let shows = |call: Call| match call {
            Call::Label | Call::Hint | Call::Description => true,
            other => other == Call::Unknown && has_resource,
        };
        if !calls.iter().copied().any(shows) {
            return Vec::new();
        }
        let before = flow(code, &constants, &calls);
        let mut entries = Vec::new();
        for ((instruction, &call), facts) in code.iter().zip(&calls).zip(&before) {
            if let Operation::Invoke { arguments, .. } = &instruction.operation
                && shows(call)
            {
                for constant in held(facts, arguments) {
                    entries.extend(self.entries(call, constant, class));
                }
            }
        }
        entries
    }

    fn constant(&self, operation: &Operation) -> Option<Constant> {
        let id = match *operation {
            Operation::String(index) => return Some(Constant::Literal(index)),
            Operation::Number(id) => id,
            Operation::StaticField(field) => *self.ids.get(&*self.dex.resource_of_field(field)?)?,
            _ => return None,
        };
        let is_text = match self.resources.get(id) {
            Some(it) => matches!(it.kind(), "string" | "array") && !it.is_from_library(),
            None => !self.resources.texts(id).is_empty(),
        };
        is_text.then_some(Constant::Resource(id))
    }

    fn call(&self, operation: &Operation) -> Call {
        let Operation::Invoke { method, .. } = *operation else { return Call::Other };
        let Some(Member { class, name }) = self.dex.method(method) else { return Call::Other };
        match &*name {
            "setHint" | "setQueryHint" => Call::Hint,
            "setContentDescription" | "setNavigationContentDescription" | "setTooltipText" => {
                Call::Description
            }
            "add" | "addSubMenu" if class.ends_with("Menu") => Call::Label,
            "setAction" if class.ends_with("Snackbar") => Call::Label,
            "<init>" if class == "android.widget.ArrayAdapter" => Call::Label,
            "stringResource" => Call::Label,
            "getString" if class.ends_with("SharedPreferences") => Call::Other,
            "getString" | "getText" => Call::Lookup,
            name if LABEL_SETTERS.contains(&name) => Call::Label,
            name if CONVERTERS.contains(&name) => Call::Converter,
            name if name.len() <= 2 && !class.starts_with("android.util.") => Call::Unknown,
            _ => Call::Other,
        }
    }

    fn entries(&self, call: Call, constant: Constant, class: &str) -> Vec<Entry> {
        let (texts, id): (Vec<String>, _) = match constant {
            Constant::Literal(_) if call == Call::Unknown => return Vec::new(),
            Constant::Literal(index) => {
                (self.dex.string(index).and_then(|it| tidy(&it)).into_iter().collect(), None)
            }
            Constant::Resource(id) => (
                self.resources.texts(id).into_iter().filter_map(tidy).collect(),
                self.resources.get(id).map(|resource| resource.short_name().to_owned()),
            ),
        };
        let blank = Entry { id, source: Source::Code, group: class.into(), ..Entry::default() };
        let entry = |text| match call {
            Call::Hint => Entry { hint: Some(text), ..blank.clone() },
            Call::Description => Entry { description: Some(text), ..blank.clone() },
            _ => Entry { label: Some(text), ..blank.clone() },
        };
        let is_shown = |text: &String| {
            text == "+" || text.replace("%d", "").replace("%s", "").contains(char::is_alphabetic)
        };
        texts.into_iter().filter(is_shown).map(entry).collect()
    }
}

/// What holds before each instruction, on any path to it.
fn flow(code: &[Instruction], constants: &[Option<Constant>], calls: &[Call]) -> Vec<Facts> {
    let index_of = |address: &usize| code.binary_search_by_key(address, |it| it.address).ok();
    let mut before = vec![Facts::new(); code.len()];
    // Starting from every instruction also reaches the exception handlers.
    let mut pending: BTreeSet<usize> = (0..code.len()).collect();
    while let Some(index) = pending.pop_first() {
        let after = step(&code[index], constants[index], calls[index], &before[index]);
        let next = Some(index + 1).filter(|&next| next < code.len());
        let successors: Vec<usize> = match &code[index].operation {
            Operation::Exit => Vec::new(),
            Operation::Goto(target) => index_of(target).into_iter().collect(),
            Operation::Branch(targets) => targets.iter().filter_map(index_of).chain(next).collect(),
            _ => next.into_iter().collect(),
        };
        for successor in successors {
            let facts = &mut before[successor];
            if facts.len() < MOST_FACTS && !after.is_subset(facts) {
                facts.extend(&after);
                pending.insert(successor);
            }
        }
    }
    before
}

fn step(
    instruction: &Instruction,
    constant: Option<Constant>,
    call: Call,
    before: &Facts,
) -> Facts {
    let (register, made): (Option<u16>, Vec<Constant>) = match &instruction.operation {
        Operation::Move { from } => (instruction.writes, held(before, &[*from]).collect()),
        Operation::MoveResult => (instruction.writes, held(before, &[RESULT]).collect()),
        Operation::Store { value, array } => {
            (Some(*array), held(before, &[*value, *array]).collect())
        }
        Operation::FilledArray(elements) => (Some(RESULT), held(before, elements).collect()),
        Operation::Invoke { arguments, .. } => {
            let passes = |constant: &Constant| match call {
                Call::Lookup => matches!(constant, Constant::Resource(_)),
                other => other == Call::Converter,
            };
            (Some(RESULT), held(before, arguments).filter(passes).collect())
        }
        _ => (instruction.writes, constant.into_iter().collect()),
    };
    let mut after = before.clone();
    if let Some(register) = register {
        after.retain(|fact| fact.0 != register);
        after.extend(made.into_iter().map(|constant| (register, constant)));
    }
    after
}

fn held(facts: &Facts, registers: &[u16]) -> impl Iterator<Item = Constant> {
    facts.iter().filter(|fact| registers.contains(&fact.0)).map(|fact| fact.1)
}
