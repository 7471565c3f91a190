//! The keywords of each spoken language.

use std::sync::LazyLock;

#[derive(Debug)]
pub struct Dialect {
    pub code: &'static str,
    pub name: &'static str,
    keywords: Vec<Vec<&'static str>>,
}

/// In the order of the table's columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    Feature,
    Rule,
    Background,
    Scenario,
    Outline,
    Examples,
    Given,
    When,
    Then,
    And,
    But,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum StepType {
    Context,
    Action,
    Outcome,
    Conjunction,
    Unknown,
}

impl Keyword {
    pub const STEPS: [Self; 5] = [Self::Given, Self::When, Self::Then, Self::And, Self::But];
}

impl Dialect {
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Dialect>> = LazyLock::new(|| {
            let table = include_str!("../data/keywords.tsv");
            let rows = table.lines().filter(|row| !row.starts_with('#'));
            rows.filter_map(|row| {
                let (rest, code) = row.rsplit_once('\t')?;
                let (lists, name) = rest.rsplit_once('\t')?;
                let keywords = lists.split('\t').map(|list| list.split('|').collect()).collect();
                Some(Dialect { code, name, keywords })
            })
            .collect()
        });
        &ALL
    }

    pub fn find(code: &str) -> Option<&'static Self> {
        Self::all().iter().find(|dialect| dialect.code == code)
    }

    pub fn english() -> &'static Self {
        Self::find("en").expect("the table has English")
    }

    /// A step's keyword ends with a space, in the languages that write one.
    pub fn keywords(&self, keyword: Keyword) -> &[&'static str] {
        &self.keywords[keyword as usize]
    }

    /// The spelling to write: never `*`, and `Scenario` rather than `Example`.
    pub fn usual(&self, keyword: Keyword) -> &'static str {
        let all = self.keywords(keyword);
        let index = usize::from(keyword == Keyword::Scenario || all[0] == "* ");
        let first_word = || all.iter().find(|it| **it != "* ").unwrap_or(&all[0]);
        all.get(index).unwrap_or_else(first_word)
    }

    /// The longest step keyword that the text starts with.
    pub fn step_keyword(&self, text: &str) -> Option<(&'static str, StepType)> {
        use StepType::{Action, Conjunction, Context, Outcome, Unknown};
        let types = [Context, Action, Outcome, Conjunction, Conjunction];
        let mut best: Option<(&str, StepType)> = None;
        for (keyword, step_type) in Keyword::STEPS.into_iter().zip(types) {
            for word in self.keywords(keyword).iter().filter(|word| text.starts_with(**word)) {
                match best {
                    Some((longer, _)) if longer.len() > word.len() => {}
                    Some((same, _)) if same == *word => best = Some((word, Unknown)),
                    _ => best = Some((word, step_type)),
                }
            }
        }
        best
    }
}
