//! A call as a `When`, and what was seen of it as a `Then`.

use reprose_gherkin::{Keyword, StepType};
use reprose_matching::words;

use super::{
    calls::{Call, invocation, noun},
    glue::{Definition, FAILURE, RESULT},
};
use crate::{probe::Trial, steps::Step};

const LONGEST_EXPECTED: usize = 80;

/// A new step, with its definition.
#[derive(Clone)]
pub(super) struct NewStep {
    pub step: Step,
    pub definition: Definition,
}

/// What a `Then` checks: an expression, what to call it, and the value that it had.
struct Check<'a> {
    code: String,
    subject: String,
    value: &'a str,
}

impl Call<'_> {
    /// The call under the probe's eyes.
    pub fn as_trial(&self, id: usize) -> NewStep {
        let call = invocation(self.class, self.method, self.receiver.as_deref(), &self.arguments);
        let call = if self.gives_nothing() { format!("{{ {call}; return null; }}") } else { call };
        let watched = self.receiver.as_deref().filter(|_| self.is_held).unwrap_or("null");
        let body = vec![format!("reprose.probe.Trial.run({id}, () -> {watched}, () -> {call});")];
        new_step(Keyword::When, &format!("reprose makes trial t{id}"), Vec::new(), body)
    }

    /// `trials` are two runs of it, and only what both saw is checked. `way` tells like wordings apart.
    pub fn as_steps(&self, trials: [&Trial; 2], way: usize) -> [NewStep; 2] {
        let mut values = Vec::new();
        let mut arguments = self.arguments.clone();
        let mut details = Vec::new();
        for (index, (argument, kind)) in
            arguments.iter_mut().zip(&self.method.parameters).enumerate()
        {
            let name =
                self.method.names.get(index).map_or("value".into(), |it| words(it).join(" "));
            let kind = match kind.as_str() {
                "int" => "int",
                "java.lang.String" => "String",
                _ => continue,
            };
            let variable = self.method.names.get(index).map_or(format!("value{index}"), |it| {
                format!("given{}", crate::steps::capitalised(it))
            });
            details.push(format!("{name} {{{}}}", kind.to_lowercase()));
            values.push((kind, variable.clone(), std::mem::replace(argument, variable)));
        }
        let details = if details.is_empty() {
            String::new()
        } else {
            format!(" with {}", details.join(" and "))
        };
        let again = if way > 1 { format!(" in way {way}") } else { String::new() };
        let (action, deed) = self.phrases();
        let call = invocation(self.class, self.method, self.receiver.as_deref(), &arguments);
        let check = self.check(trials, &deed);
        let body = match &check.code {
            code if code.contains(FAILURE) => vec![
                "try {".into(),
                format!("\t{call};"),
                "} catch (Exception refusal) {".into(),
                format!("\t{FAILURE} = refusal;"),
                "}".into(),
            ],
            code if code.contains(RESULT) => vec![format!("{RESULT} = {call};")],
            _ => vec![format!("{call};")],
        };
        [
            new_step(Keyword::When, &format!("{action}{details}{again}"), values, body),
            check.step(&again),
        ]
    }

    fn gives_nothing(&self) -> bool {
        self.method.result == "void" && !self.method.is_constructor()
    }

    /// What is done, and what to call its outcome.
    pub fn phrases(&self) -> (String, String) {
        let (thing, name) = (noun(self.class), words(&self.method.name));
        let (verb, rest) =
            (name.first().map_or("", String::as_str), name.get(1..).unwrap_or_default().join(" "));
        let all = name.join(" ");
        match verb {
            _ if self.method.is_constructor() => {
                (format!("a new {thing} is created"), format!("the new {thing}"))
            }
            "get" if !rest.is_empty() => (
                format!("the {rest} of the {thing} is looked up"),
                format!("the {rest} found for the {thing}"),
            ),
            "set" if !rest.is_empty() => (
                format!("the {rest} of the {thing} is changed"),
                format!("changing the {rest} of the {thing}"),
            ),
            "is" | "has" | "can" => (
                format!("it is checked whether the {thing} {all}"),
                format!("the answer to whether the {thing} {all}"),
            ),
            "to" if rest == "string" => {
                (format!("the {thing} is described"), format!("the description of the {thing}"))
            }
            "equals" => {
                (format!("the {thing} is compared"), format!("the comparison of the {thing}"))
            }
            _ if self.gives_nothing() => {
                (format!("the {thing} is told to {all}"), format!("telling the {thing} to {all}"))
            }
            _ => (
                format!("the {thing} is asked for {all}"),
                format!("what the {thing} gives for {all}"),
            ),
        }
    }

    fn check<'t>(&self, [first, second]: [&'t Trial; 2], deed: &str) -> Check<'t> {
        if let Some(thrown) = &first.thrown {
            return Check { code: FAILURE.into(), subject: deed.into(), value: thrown };
        }
        let stable = |ours: &'t std::collections::BTreeMap<String, String>,
                      theirs: &std::collections::BTreeMap<String, String>| {
            ours.iter()
                .find(|(getter, value)| theirs.get(*getter) == Some(value) && is_statable(value))
        };
        let property = |getter: &str| words(getter.strip_prefix("get").unwrap_or(getter)).join(" ");
        let is_identity = self.method.name == "hashCode"
            || self.method.name == "toString" && first.result.contains('@');
        if let (true, Some(receiver)) = (is_identity && self.is_held, &self.receiver) {
            let code = format!("{RESULT}.equals({receiver}.{}())", self.method.name);
            return Check {
                code,
                subject: format!("whether {deed} stays the same"),
                value: "btrue",
            };
        }
        if first.result == second.result && is_statable(&first.result) && !is_identity {
            return Check { code: RESULT.into(), subject: deed.into(), value: &first.result };
        }
        if let (Some((getter, value)), Some(receiver)) =
            (stable(&first.changed, &second.changed), &self.receiver)
        {
            return Check {
                code: format!("{receiver}.{getter}()"),
                subject: format!(
                    "the {} of the {} after {}",
                    property(getter),
                    noun(self.class),
                    words(&self.method.name).join(" ")
                ),
                value,
            };
        }
        let kind = if self.method.is_constructor() { self.class } else { &self.method.result };
        if let Some((getter, value)) =
            stable(&first.inside, &second.inside).filter(|_| !kind.starts_with("java."))
        {
            let code = format!("(({}) {RESULT}).{getter}()", super::classes::source_name(kind));
            return Check { code, subject: format!("the {} of {deed}", property(getter)), value };
        }
        match self.gives_nothing() {
            true => Check { code: FAILURE.into(), subject: deed.into(), value: "" },
            false => Check {
                code: RESULT.into(),
                subject: deed.into(),
                value: if first.result == "0" { "0" } else { "o" },
            },
        }
    }
}

impl Check<'_> {
    fn step(&self, again: &str) -> NewStep {
        let Self { code, subject, value } = self;
        let (kind, text) = value.split_at(value.len().min(1));
        let expecting = |kind, value: String| vec![(kind, "expected".to_owned(), value)];
        let (words, values, assertion) = match kind {
            "" => ("succeeds".into(), vec![], format!("assertNull({FAILURE})")),
            _ if code == FAILURE => (
                "is refused with {string}".into(),
                expecting("String", format!("\"{value}\"")),
                format!("assertEquals(expected, {FAILURE}.getClass().getSimpleName())"),
            ),
            "0" => ("is absent".into(), vec![], format!("assertNull({code})")),
            "i" => (
                "is {int}".into(),
                expecting("int", text.into()),
                format!("assertEquals((Object) expected, {code})"),
            ),
            "b" => (
                format!("is {}", if text == "true" { "yes" } else { "no" }),
                vec![],
                format!("assertEquals((Object) {text}, {code})"),
            ),
            "c" | "m" => {
                let class = if kind == "c" { "Collection<?>" } else { "Map<?, ?>" };
                (
                    "has size {int}".into(),
                    expecting("int", text.into()),
                    format!("assertEquals((int) expected, ((java.util.{class}) {code}).size())"),
                )
            }
            "s" => (
                "is {string}".into(),
                expecting("String", format!("\"{text}\"")),
                format!("assertEquals(expected, String.valueOf((Object) {code}))"),
            ),
            _ => ("is present".into(), vec![], format!("assertNotNull({code})")),
        };
        let assertion = assertion.replace(&format!("(Object) {RESULT}"), RESULT);
        let body = vec!["// Records today's behaviour.".into(), assertion + ";"];
        new_step(Keyword::Then, &format!("{subject}{again} {words}"), values, body)
    }
}

fn is_statable(value: &str) -> bool {
    !matches!(value, "0" | "o")
        && value.len() < LONGEST_EXPECTED
        && !value.contains(|it: char| it.is_control() || "\"\\<>".contains(it))
}

/// `values` are each parameter's type and name, and the text that stands for it in the step.
fn new_step(
    keyword: Keyword,
    pattern: &str,
    values: Vec<(&'static str, String, String)>,
    body: Vec<String>,
) -> NewStep {
    let mut parts = pattern.split(['{', '}']).step_by(2);
    let mut text = parts.next().unwrap_or_default().to_owned();
    values.iter().zip(parts).for_each(|((.., value), after)| text += &format!("{value}{after}"));
    let step_type = if keyword == Keyword::Then { StepType::Outcome } else { StepType::Action };
    let parameters = values.into_iter().map(|(kind, name, _)| (kind, name)).collect();
    NewStep {
        step: Step { text, step_type, ..Step::default() },
        definition: Definition { keyword, pattern: pattern.into(), parameters, body },
    }
}
