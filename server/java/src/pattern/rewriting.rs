//! Cucumber 3 to 6 turn an expression into a regex by four rounds of replacing text.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use reprose_gherkin::expression::{Translation, group};

static ROUNDS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [r"(\\\\)?\(([^)]+)\)", r"[^ \t-\r^/]+(?:/[^ \t-\r^/]+)+", r"(\\\\)?\{([^}]*)\}"]
        .map(|round| Regex::new(round).expect("the expression is valid"))
});

pub(super) fn to_regex(
    expression: &str,
    types: &dyn Fn(&str) -> Option<Vec<String>>,
) -> Result<Translation, String> {
    let [optional, alternation, parameter] = &*ROUNDS;
    let escaped = |it: char| r"\^[$.|?*+]".contains(it).then_some('\\').into_iter().chain([it]);
    let text: String = expression.chars().flat_map(escaped).collect();
    let text = replace(optional, &text, |found| match found.get(1) {
        Some(_) => Ok(format!(r"\({}\)", as_replacement(&found[2]))),
        None if parameter.is_match(&found[2]) => {
            Err(r"Parameter types cannot be optional. Write `\(` for a parenthesis".into())
        }
        None => Ok(format!("(?:{})?", as_replacement(&found[2]))),
    })?;
    let text = replace(alternation, &text, |found| {
        let choices = found[0].replace('/', "|").replace(r"\|", "/");
        if !choices.contains('|') {
            Ok(as_replacement(&choices))
        } else if choices.split('|').any(|choice| parameter.is_match(choice)) {
            Err(r"Parameter types cannot be alternative. Write `\/` for a slash".into())
        } else {
            Ok(format!("(?:{})", as_replacement(&choices)))
        }
    })?;
    let mut parameters = Vec::new();
    let text = replace(parameter, &text, |found| {
        let name = &found[2];
        if found.get(1).is_some() {
            return Ok(format!(r"\{{{}\}}", as_replacement(name)));
        }
        parameters.push(name.to_owned());
        Ok(group(&types(name).ok_or_else(|| format!("Undefined parameter type '{name}'"))?))
    })?;
    Ok(Translation { regex: format!("^{text}$"), parameters })
}

fn replace(
    round: &Regex,
    text: &str,
    mut with: impl FnMut(&Captures) -> Result<String, String>,
) -> Result<String, String> {
    let (mut result, mut copied) = (String::new(), 0);
    for found in round.captures_iter(text) {
        let whole = found.get_match();
        result = result + &text[copied..whole.start()] + &with(&found)?;
        copied = whole.end();
    }
    Ok(result + &text[copied..])
}

/// Java's `appendReplacement` takes one level of backslashes away, and those versions let it.
fn as_replacement(text: &str) -> String {
    let mut characters = text.chars();
    std::iter::from_fn(|| {
        characters.next().and_then(|it| if it == '\\' { characters.next() } else { Some(it) })
    })
    .collect()
}
