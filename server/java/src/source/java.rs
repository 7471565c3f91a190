use tree_sitter::Node;

use super::reader::{Reader, ancestors, children};
use crate::{Annotation, Call, Constant, Method, Parameter, ValueKind, glue::is_glue_name};

pub(super) fn read(reader: &mut Reader, capture: &str, node: Node) -> Option<()> {
    let field = |name| node.child_by_field_name(name);
    let arguments = || field("arguments").into_iter().flat_map(children);
    match capture {
        "constant" => {
            let value = Some(reader.value(field("value")?))
                .filter(|it| !matches!(it.kind, ValueKind::Unknown))?;
            let local = node.parent().filter(|it| it.kind() == "local_variable_declaration");
            let block = local.and_then(|it| it.parent()).map(|it| reader.span(it));
            reader.source.constants.push(Constant {
                name: reader.name(field("name")?),
                block,
                value,
            });
        }
        "annotation" => {
            let argument =
                |it: Node| match (it.child_by_field_name("key"), it.child_by_field_name("value")) {
                    (Some(key), Some(value)) => (reader.name(key), reader.value(value)),
                    _ => ("value".into(), reader.value(it)),
                };
            let owner =
                ancestors(node).find(|it| it.kind() == "modifiers").and_then(|it| it.parent());
            let annotation = Annotation {
                name: reader.name(field("name")?),
                span: reader.span(node),
                arguments: arguments().map(argument).collect(),
                method: owner
                    .filter(|it| it.kind() == "method_declaration")
                    .and_then(|it| method(reader, it)),
            };
            reader.source.annotations.push(annotation);
        }
        _ => {
            let written = reader.name(field("name").or(field("type"))?);
            let name = written
                .rsplit('.')
                .next()
                .filter(|it| is_glue_name(it) || *it == "fromEnum")?
                .into();
            let lambda = arguments().find(|it| it.kind() == "lambda_expression");
            let call = Call {
                name,
                span: reader.span(node),
                arguments: arguments()
                    .filter(|it| Some(*it) != lambda)
                    .map(|it| reader.value(it))
                    .collect(),
                parameters: lambda
                    .and_then(|it| it.child_by_field_name("parameters"))
                    .map(|it| parameters(reader, it)),
            };
            reader.source.calls.push(call);
        }
    }
    Some(())
}

fn method(reader: &Reader, node: Node) -> Option<Method> {
    Some(Method {
        name: reader.name(node.child_by_field_name("name")?),
        span: reader.span(node),
        parameters: parameters(reader, node.child_by_field_name("parameters")?),
        returns: reader.text(node.child_by_field_name("type")?).into(),
    })
}

fn parameters(reader: &Reader, list: Node) -> Vec<Parameter> {
    let nodes = if list.kind() == "identifier" { vec![list] } else { children(list) };
    let parameter = |node: Node| {
        let parts: Vec<Node> =
            children(node).into_iter().filter(|it| it.kind() != "modifiers").collect();
        match parts[..] {
            [type_name, name, ..] => {
                Parameter { name: reader.name(name), type_name: reader.text(type_name).into() }
            }
            _ => Parameter { name: reader.name(node), type_name: String::new() },
        }
    };
    nodes.into_iter().map(parameter).collect()
}
