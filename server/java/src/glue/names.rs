//! The names of Cucumber's annotations, lambdas and packages.

use std::sync::LazyLock;

use memchr::{memchr_iter, memmem::Finder};
use reprose_gherkin::{Dialect, Keyword};
use rustc_hash::FxHashSet;

pub(super) const HOOKS: [&str; 6] =
    ["Before", "After", "BeforeStep", "AfterStep", "BeforeAll", "AfterAll"];
const TYPES: [&str; 3] = ["ParameterType", "DataTableType", "DocStringType"];
const ANNOTATION_PACKAGES: [&str; 3] =
    ["io.cucumber.java", "cucumber.api.java", "cucumber.annotation"];
const LAMBDA_PACKAGES: [&str; 2] = ["io.cucumber.java8", "cucumber.api.java8"];

/// `Etantdonné` for `Etant donné `.
pub fn annotation_name(keyword: &str) -> String {
    keyword.chars().filter(|it| !it.is_whitespace() && !"',!’\u{ad}*".contains(*it)).collect()
}

/// `zh_cn` for `zh-CN`.
pub fn language_package(dialect: &Dialect) -> String {
    dialect.code.replace('-', "_").to_lowercase()
}

fn step_names(dialect: &Dialect) -> impl Iterator<Item = String> {
    let keywords = Keyword::STEPS.into_iter().flat_map(|keyword| dialect.keywords(keyword));
    keywords.map(|keyword| annotation_name(keyword).to_lowercase()).filter(|name| !name.is_empty())
}

/// In any language. Versions differ in the case of a keyword's later words.
pub(super) fn is_step_name(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<String>> =
        LazyLock::new(|| Dialect::all().iter().flat_map(step_names).collect());
    !name.starts_with(|it: char| it.is_ascii_lowercase()) && NAMES.contains(&name.to_lowercase())
}

pub(crate) fn is_glue_name(name: &str) -> bool {
    let name = name.trim_matches('`');
    name.starts_with(char::is_alphabetic)
        && (is_step_name(name) || HOOKS.contains(&name) || TYPES.contains(&name))
}

pub(super) enum Meaning {
    Step,
    /// A hook, or a type.
    Other,
}

/// What the annotation of this qualified name is to Cucumber.
pub(super) fn annotation_meaning(qualified: &str) -> Option<Meaning> {
    let rest =
        ANNOTATION_PACKAGES.iter().find_map(|it| qualified.strip_prefix(it)?.strip_prefix('.'))?;
    let Some((language, name)) = rest.split_once('.') else {
        return (HOOKS.contains(&rest) || TYPES.contains(&rest)).then_some(Meaning::Other);
    };
    let is_step = match Dialect::all()
        .iter()
        .find(|it| it.code.len() == language.len() && language_package(it) == language)
    {
        Some(dialect) => step_names(dialect).any(|it| it == name.to_lowercase()),
        // Java once had other codes for some languages, such as `iw` for Hebrew.
        None => is_step_name(name),
    };
    is_step.then_some(Meaning::Step)
}

pub(super) fn is_lambda_package(qualified: &str) -> bool {
    LAMBDA_PACKAGES.iter().any(|package| qualified.starts_with(package))
}

/// A quick look that spares parsing nearly all files. It never misses glue that names Cucumber's
/// packages, and finds English lambdas whose interface is inherited.
pub fn may_hold_glue(bytes: &[u8]) -> bool {
    static FINDERS: LazyLock<[Finder; 3]> =
        LazyLock::new(|| ["ucumber", "en(", "And("].map(Finder::new));
    let [cucumber, ending, and] = &*FINDERS;
    let is_word_start = |at: usize| at == 0 || !bytes[at - 1].is_ascii_alphanumeric();
    let is_keyword_end = |at: usize| {
        ["Giv", "Wh", "Th"]
            .iter()
            .any(|it| bytes[..at].ends_with(it.as_bytes()) && is_word_start(at - it.len()))
    };
    let is_step_annotation = |at: usize| {
        let rest = &bytes[at + 1..];
        let length =
            rest.iter().take_while(|it| it.is_ascii_alphabetic() || !it.is_ascii()).count();
        rest[length..].starts_with(b"(\"")
            && str::from_utf8(&rest[..length]).is_ok_and(is_step_name)
    };
    cucumber.find(bytes).is_some()
        || ending.find_iter(bytes).any(is_keyword_end)
        || and.find_iter(bytes).any(is_word_start)
        || memchr_iter(b'@', bytes).any(is_step_annotation)
}
