use super::{Error, Node, NodeKind, parse};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Translation {
    pub regex: String,
    /// The type of each outermost group.
    pub parameters: Vec<String>,
}

/// `types` gives the regular expressions of a parameter type.
pub fn to_regex(
    expression: &str,
    types: &dyn Fn(&str) -> Option<Vec<String>>,
) -> Result<Translation, Error> {
    let mut translator = Translator { types, parameters: Vec::new() };
    let regex = translator.translate(&parse(expression)?)?;
    Ok(Translation { regex, parameters: translator.parameters })
}

pub fn escape_regex(text: &str) -> String {
    let escaped = |it: char| r"\^[({$.|?*+})]".contains(it).then_some('\\').into_iter().chain([it]);
    text.chars().flat_map(escaped).collect()
}

/// The capturing group for a parameter type.
pub fn group(regexes: &[String]) -> String {
    match regexes {
        [only] => format!("({only})"),
        several => format!("((?:{}))", several.join(")|(?:")),
    }
}

struct Translator<'a> {
    types: &'a dyn Fn(&str) -> Option<Vec<String>>,
    parameters: Vec<String>,
}

impl Translator<'_> {
    fn translate(&mut self, node: &Node) -> Result<String, Error> {
        check(node)?;
        if node.kind == NodeKind::Parameter {
            let name = node.joined_text();
            let regexes = (self.types)(&name).ok_or_else(|| {
                let cure = format!("Please register a ParameterType for '{name}'");
                Error::new(node.span, format!("Undefined parameter type '{name}'"), cure)
            })?;
            self.parameters.push(name);
            return Ok(group(&regexes));
        }
        let parts =
            node.children.iter().map(|it| self.translate(it)).collect::<Result<Vec<_>, _>>()?;
        Ok(match node.kind {
            NodeKind::Optional => format!("(?:{})?", parts.concat()),
            NodeKind::Alternation => format!("(?:{})", parts.join("|")),
            NodeKind::Expression => format!("^{}$", parts.concat()),
            NodeKind::Alternative => parts.concat(),
            NodeKind::Text | NodeKind::Parameter => escape_regex(&node.text),
        })
    }
}

fn check(node: &Node) -> Result<(), Error> {
    const ESCAPE_OPTIONAL: &str =
        r"If you did not mean to use an optional you can use '\(' to escape the '('";
    let child = |kind| node.children.iter().find(|child| child.kind == kind);
    let lacks_text = child(NodeKind::Text).is_none();
    let (span, problem, cure) = match (
        node.kind,
        child(NodeKind::Parameter),
        child(NodeKind::Optional),
    ) {
        (NodeKind::Optional, Some(parameter), _) => (
            parameter.span,
            "An optional may not contain a parameter type",
            r"If you did not mean to use an parameter type you can use '\{' to escape the '{'",
        ),
        (NodeKind::Optional, _, Some(nested)) => (
            nested.span,
            "An optional may not contain an other optional",
            r"If you did not mean to use an optional type you can use '\(' to escape the '('. For more complicated expressions consider using a regular expression instead.",
        ),
        (NodeKind::Optional, ..) if lacks_text => {
            (node.span, "An optional must contain some text", ESCAPE_OPTIONAL)
        }
        (NodeKind::Alternative, ..) if node.children.is_empty() => (
            node.span,
            "Alternative may not be empty",
            r"If you did not mean to use an alternative you can use '\/' to escape the '/'",
        ),
        (NodeKind::Alternative, ..) if lacks_text => {
            (node.span, "An alternative may not exclusively contain optionals", ESCAPE_OPTIONAL)
        }
        _ => return Ok(()),
    };
    Err(Error::new(span, problem, cure))
}
