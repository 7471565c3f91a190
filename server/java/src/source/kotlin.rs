use tree_sitter::Node;

use super::reader::{Reader, ancestors, child, children};
use crate::{Annotation, Call, Constant, Method, Parameter, Value, ValueKind, glue::is_glue_name};

pub(super) fn read(reader: &mut Reader, capture: &str, node: Node) -> Option<()> {
    match capture {
        "constant" => {
            let name = reader.name(child(child(node, "variable_declaration")?, "identifier")?);
            let value = Some(reader.value(children(node).pop()?));
            let value = value.filter(|it| !matches!(&it.kind, ValueKind::Unknown))?;
            let holder = node.parent().filter(|it| {
                !matches!(it.kind(), "source_file" | "class_body" | "enum_class_body")
            });
            let block = holder.filter(|it| !it.is_error()).map(|it| reader.span(it));
            reader.source.constants.push(Constant { name, block, value });
        }
        "annotation" => annotation(reader, node)?,
        _ => call(reader, node)?,
    }
    Some(())
}

fn annotation(reader: &mut Reader, node: Node) -> Option<()> {
    let invocation = child(node, "constructor_invocation").unwrap_or(node);
    let (mut span, mut arguments) = (reader.span(node), arguments(reader, invocation));
    // The grammar can take `@A(b)` for an annotation on the expression `(b)`.
    if let Some(next) =
        node.next_named_sibling().filter(|it| it.kind() == "parenthesized_expression")
    {
        arguments.push(("value".into(), reader.value(*children(next).first()?)));
        span.end = reader.span(next).end;
    }
    let owner = ancestors(node).nth(1).filter(|it| it.kind() == "function_declaration");
    let annotation = Annotation {
        name: reader.name(child(invocation, "user_type")?),
        span,
        arguments,
        method: owner.and_then(|it| method(reader, it)),
    };
    reader.source.annotations.push(annotation);
    Some(())
}

/// A trailing lambda makes a second call around the one with the arguments.
fn call(reader: &mut Reader, node: Node) -> Option<()> {
    let callee = node.named_child(0)?;
    let last =
        if callee.kind() == "navigation_expression" { children(callee).pop()? } else { callee };
    let name = Some(last).filter(|it| it.kind() == "identifier").map(|it| reader.name(it));
    let name = name.filter(|it| is_glue_name(it) || it == "fromEnum")?;
    let outer = node
        .parent()
        .filter(|it| it.kind() == "call_expression" && child(*it, "annotated_lambda").is_some());
    let whole = outer.unwrap_or(node);
    let inline = || children(child(node, "value_arguments")?).pop();
    let lambda =
        child(whole, "annotated_lambda").or_else(inline).and_then(|it| child(it, "lambda_literal"));
    let call = Call {
        name,
        span: reader.span(whole),
        arguments: arguments(reader, node).into_iter().map(|(_, value)| value).collect(),
        parameters: lambda.and_then(|it| {
            let written = child(it, "lambda_parameters").map(|list| parameters(reader, list));
            // With no arrow it takes nothing, or one argument as `it`.
            written.or(reader.text(it).contains("->").then(Vec::new))
        }),
    };
    reader.source.calls.push(call);
    Some(())
}

fn arguments(reader: &Reader, call: Node) -> Vec<(String, Value)> {
    let all = child(call, "value_arguments").into_iter().flat_map(children);
    let argument = |node: Node| match children(node)[..] {
        [name, value] => Some((reader.name(name), reader.value(value))),
        [value] => Some(("value".into(), reader.value(value))),
        _ => None,
    };
    all.filter_map(argument).collect()
}

fn method(reader: &Reader, node: Node) -> Option<Method> {
    let list = child(node, "function_value_parameters")?;
    let returns = list.next_named_sibling().filter(|it| it.kind().ends_with("_type"));
    Some(Method {
        name: reader.name(node.child_by_field_name("name")?),
        span: reader.span(node),
        parameters: parameters(reader, list),
        returns: returns.map_or("", |it| reader.text(it)).into(),
    })
}

fn parameters(reader: &Reader, list: Node) -> Vec<Parameter> {
    let nodes = children(list)
        .into_iter()
        .filter(|it| it.kind() == "parameter" || it.kind().ends_with("_declaration"));
    let parameter = |node: Node| {
        let (name, type_name) =
            reader.text(node).split_once(':').unwrap_or((reader.text(node), ""));
        Parameter { name: name.trim().trim_matches('`').into(), type_name: type_name.trim().into() }
    };
    nodes.map(parameter).collect()
}
