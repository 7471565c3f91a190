//! A step definition's pattern, read by the rules of the project's Cucumber.

mod rewriting;
mod rules;
mod set;
mod wording;

use std::sync::OnceLock;

use reprose_gherkin::{Span, expression};

pub use self::{
    rules::{Rules, built_in_type},
    set::PatternSet,
    wording::Piece,
};
use crate::{CutOff, Regex, regex::Node};

#[derive(Debug)]
pub struct Pattern {
    pub source: String,
    pub is_regex: bool,
    /// One for each argument that the definition gets from a step's text.
    pub slots: Vec<Slot>,
    regex: Regex,
    rules: Rules,
    wordings: OnceLock<Vec<Vec<Piece>>>,
}

#[derive(Debug)]
pub struct Slot {
    /// `None` in a regex.
    pub type_name: Option<String>,
    /// `{int}`, or `(\d+)`.
    pub written: String,
    /// Its own group, and how many it holds.
    group: usize,
    inner_groups: usize,
    tree: Node,
    alone: OnceLock<Option<Regex>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PatternError {
    UndefinedType(String),
    Invalid(String),
}

impl Pattern {
    /// `types` gives the regular expressions of the project's own parameter types.
    pub fn new(
        source: &str,
        rules: Rules,
        types: &dyn Fn(&str) -> Option<Vec<String>>,
    ) -> Result<Self, PatternError> {
        if let Some(written) = rules.as_regex(source) {
            let regex = Regex::new(written, false).map_err(|cause| {
                let has_parameter =
                    Rules::type_names(written).iter().any(|it| built_in_type(it, rules).is_some());
                let cure = if has_parameter {
                    ". A Cucumber expression takes no `^` or `$`: remove them"
                } else {
                    ""
                };
                PatternError::Invalid(format!("This is no Java regular expression: {cause}{cure}"))
            })?;
            return Ok(Self::over(source, regex, rules, None));
        }
        let types = |name: &str| built_in_type(name, rules).or_else(|| types(name));
        let translation = match rules {
            Rules::Grammar => expression::to_regex(source, &types).map_err(|it| it.to_string()),
            _ => rewriting::to_regex(source, &types),
        };
        let translation = translation.map_err(|message| {
            let undefined = Rules::type_names(source)
                .into_iter()
                .find(|it| message.contains(&format!("type '{it}'")));
            undefined.map_or(PatternError::Invalid(message), |name| {
                PatternError::UndefinedType(name.into())
            })
        })?;
        let regex = Regex::new(&translation.regex, true).map_err(|cause| {
            PatternError::Invalid(format!("This gives no Java regular expression: {cause}"))
        })?;
        Ok(Self::over(source, regex, rules, Some(translation.parameters)))
    }

    fn over(source: &str, regex: Regex, rules: Rules, types: Option<Vec<String>>) -> Self {
        let mut slots = Vec::new();
        find_slots(&regex.tree, rules == Rules::RegexOnly, &mut slots);
        for (slot, name) in slots.iter_mut().zip(types.iter().flatten()) {
            (slot.written, slot.type_name) = (format!("{{{name}}}"), Some(name.clone()));
        }
        Self {
            source: source.into(),
            is_regex: types.is_none(),
            slots,
            regex,
            rules,
            wordings: OnceLock::new(),
        }
    }

    /// Where each slot's argument lies in the text, if the pattern matches it.
    pub fn arguments(&self, text: &str) -> Result<Option<Vec<Option<Span>>>, CutOff> {
        let groups = self.regex.groups(text, self.rules == Rules::RegexOnly)?;
        Ok(groups.map(|groups| self.slots.iter().map(|slot| groups[slot.group]).collect()))
    }

    pub fn matches(&self, text: &str) -> bool {
        matches!(self.arguments(text), Ok(Some(_)))
    }
}

impl Slot {
    /// Whether the slot alone takes this text.
    pub fn accepts(&self, text: &str) -> bool {
        let compile = || Regex::of(self.tree.clone(), self.group + self.inner_groups + 1).ok();
        self.alone
            .get_or_init(compile)
            .as_ref()
            .is_some_and(|regex| matches!(regex.groups(text, false), Ok(Some(_))))
    }
}

/// Since Cucumber 3 only the outermost groups are arguments.
fn find_slots(node: &Node, takes_inner: bool, slots: &mut Vec<Slot>) {
    if let Node::Group { index, written, inner } = node {
        let mut nested = Vec::new();
        find_slots(inner, true, &mut nested);
        let (written, tree) = (written.clone(), (**inner).clone());
        slots.push(Slot {
            type_name: None,
            written,
            group: *index,
            inner_groups: nested.len(),
            tree,
            alone: OnceLock::new(),
        });
        slots.extend(nested.into_iter().filter(|_| takes_inner));
    } else {
        node.children().iter().for_each(|child| find_slots(child, takes_inner, slots));
    }
}

impl Node {
    fn children(&self) -> &[Self] {
        match self {
            Self::Sequence(nodes) | Self::Choice(nodes) => nodes,
            Self::Group { inner, .. }
            | Self::Repeat { inner, .. }
            | Self::Atomic(inner)
            | Self::Look { inner, .. } => std::slice::from_ref(inner),
            _ => &[],
        }
    }
}
