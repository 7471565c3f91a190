//! The sentences of a step list, and the values in them.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;
use reprose_gherkin::{Dialect, StepType};

const UNITS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen \
    fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const NEGATIONS: &str = "not no never cannot nor without nothing none nobody unable unsuccessful pas jamais aucun aucune nicht kein keine";

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Sentence {
    pub line: usize,
    pub text: String,
    /// What its Gherkin keyword says, if it has one.
    pub step_type: Option<StepType>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Value {
    pub text: String,
    pub kind: Kind,
    pub span: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Or a date, a time or an address.
    Quoted,
    Number,
    /// Capitalised words inside a sentence.
    Name,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the expression is valid")
}

/// The title, if there is one, and the sentences. Where some lines are a list's items, only those count.
pub(super) fn sentences(text: &str, dialect: &Dialect) -> (Option<String>, Vec<Sentence>) {
    static ITEM: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:(?:\(?\d+[.):]|[-*+•](?: \[.\])?|(?i:step) \d+[.:])\s+)+"));
    static END: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#""[^"]*"|[.;!]\s+|,? (?:and )?then "#));
    let text =
        text.replace(['“', '”', '„', '`'], "\"").replace(['’', '‘'], "'").replace('\u{a0}', " ");
    let is_comment = text.lines().all(|it| it.trim().is_empty() || it.trim().starts_with('#'));
    let lines = || {
        text.lines()
            .map(|it| it.trim().trim_start_matches(if is_comment { "#" } else { "//" }).trim())
            .zip(1..)
            .filter(|(it, _)| !it.is_empty())
    };
    let is_list = lines().any(|(line, _)| ITEM.is_match(line));
    let (mut title, mut sentences) = (None, Vec::new());
    for (line, number) in lines() {
        if is_list && !ITEM.is_match(line)
            || line.starts_with('#')
            || line.ends_with(':')
            || line.starts_with("Scenario:")
        {
            let heading = line.trim_start_matches("Scenario:").trim_matches(['#', ' ', '*']);
            title = title
                .or((sentences.is_empty() && !heading.ends_with(':')).then(|| heading.to_owned()));
            continue;
        }
        let line = ITEM.replace(line, "");
        let mut start = 0;
        let ends =
            END.find_iter(&line).filter(|it| !it.as_str().starts_with('"')).map(|it| it.range());
        for end in ends.chain(std::iter::once(line.len()..line.len())) {
            let clause = line[start..end.start].trim().trim_end_matches(['.', ';', ',']);
            let keyword = dialect.step_keyword(clause).or(Dialect::english().step_keyword(clause));
            let text = clause[keyword.map_or(0, |(word, _)| word.len())..]
                .trim()
                .replace(char::is_control, " ");
            let step_type = keyword
                .map(|(_, it)| it)
                .filter(|it| !matches!(it, StepType::Conjunction | StepType::Unknown));
            sentences.extend((!text.is_empty()).then_some(Sentence {
                line: number,
                text,
                step_type,
            }));
            start = end.end;
        }
    }
    (title, sentences)
}

pub(super) fn values(text: &str) -> Vec<Value> {
    static VALUE: LazyLock<Regex> = LazyLock::new(|| {
        let words = format!("{UNITS} {TENS} hundred thousand")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join("|");
        pattern(&format!(
            r#""(?<quoted>[^"]*)"|\B'(?<single>[^']+)'\B|\b(?<code>\d+(?:[-/:]\d+)+|[\w.+-]+@[\w.-]*\w)\b|(?<digits>(?:\B-)?\b\d+(?:(?:,\d{{3}}){{2,}}|[.,]\d+)?)\b|(?i)\b(?<words>(?:minus )?(?:(?:hundred|thousand) and |(?:{words})[ -])*(?:{words})|a dozen|a single|a couple of|a pair of|twice)\b|(?-i)\b(?<name>\p{{Lu}}[\w@.-]*\w(?: \p{{Lu}}\w*)*)"#
        ))
    });
    let value = |found: regex::Captures| {
        let span = found.get_match().range();
        let part = |name: &str| found.name(name).map(|it| it.as_str().to_owned());
        let (text, kind) = match (
            part("quoted").or(part("single")).or(part("code")),
            part("digits"),
            part("words"),
        ) {
            (Some(quoted), ..) => (quoted, Kind::Quoted),
            (_, Some(digits), _) => (digits, Kind::Number),
            (.., Some(words)) => (number(&words.to_lowercase()).to_string(), Kind::Number),
            _ => (part("name")?, Kind::Name),
        };
        Some(Value { text, kind, span })
    };
    VALUE.captures_iter(text).filter_map(value).collect()
}

fn number(words: &str) -> i64 {
    let (mut total, mut part) = (0_i64, 0_i64);
    for word in words.split([' ', '-']) {
        let among =
            |list: &str| list.split_whitespace().position(|it| it == word).map(|it| it as i64);
        match word {
            "hundred" => part = part.max(1).saturating_mul(100),
            "thousand" => {
                (total, part) = (total.saturating_add(part.max(1).saturating_mul(1000)), 0)
            }
            "dozen" => part = 12,
            "single" => part = 1,
            "couple" | "pair" | "twice" => part = 2,
            _ => {
                part = part.saturating_add(
                    among(UNITS).or(among(TENS).map(|it| 20 + 10 * it)).unwrap_or(0),
                )
            }
        }
    }
    total.saturating_add(part) * if words.starts_with("minus") { -1 } else { 1 }
}

pub(super) fn is_negated(text: &str) -> bool {
    let text = text.to_lowercase();
    let mut words = text.split(|it: char| !it.is_alphanumeric() && it != '\'');
    words.any(|word| word.ends_with("n't") || NEGATIONS.split(' ').any(|it| it == word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_gives_its_title_and_clauses() {
        let list = "# Late cars\r\n\r\nSteps:\r\n1. Given a ferry. It leaves, then “A. B” drives on.\r\nA remark";
        let (title, sentences) = sentences(list, Dialect::english());
        let texts: Vec<_> = sentences.iter().map(|it| (it.line, &*it.text)).collect();
        assert_eq!(texts, [(4, "a ferry"), (4, "It leaves"), (4, "\"A. B\" drives on")]);
        assert_eq!(
            (title.as_deref(), sentences[0].step_type),
            (Some("Late cars"), Some(StepType::Context))
        );
    }

    #[test]
    fn a_comment_is_read_without_its_marks() {
        for comment in ["# it leaves\n# it arrives", "/**\n * 1. it leaves\n * 2. it arrives\n */"]
        {
            let (_, sentences) = sentences(comment, Dialect::english());
            assert_eq!(
                Vec::from_iter(sentences.iter().map(|it| &*it.text)),
                ["it leaves", "it arrives"]
            );
        }
    }

    #[test]
    fn values_are_quoted_named_or_counted() {
        let found = values(
            "Ann's 2.5 kg for \"a b\", two hundred and twenty-one at New Town, 'x' and a dozen, four and five",
        );
        let texts: Vec<_> = found.iter().map(|it| &*it.text).collect();
        assert_eq!(texts, ["Ann", "2.5", "a b", "221", "New Town", "x", "12", "4", "5"]);
    }
}
