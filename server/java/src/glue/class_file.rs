//! Glue in a compiled class.

use cafebabe::{
    ClassFile, MethodAccessFlags, MethodInfo,
    attributes::{Annotation, AnnotationElementValue as Element, AttributeData, AttributeInfo},
    bytecode::Opcode,
    constant_pool::{LiteralConstant, Loadable},
    descriptors::{FieldDescriptor, FieldType, ReturnDescriptor},
};
use reprose_gherkin::Span;

use super::{
    Glue, Item, Kind, Text,
    names::{self, Meaning},
};
use crate::Parameter;

pub(super) fn glue(class: &ClassFile) -> Glue {
    let qualified = class.this_class.replace('/', ".");
    let (package, name) = qualified.rsplit_once('.').unwrap_or(("", &qualified));
    let mut glue = Glue { package: package.into(), ..Glue::default() };
    let name = name.replace('$', ".");
    for method in
        class.methods.iter().filter(|it| !it.access_flags.contains(MethodAccessFlags::BRIDGE))
    {
        for annotation in data(&method.attributes).flat_map(annotations) {
            glue.is_old_api |= type_name(&annotation.type_descriptor).starts_with("cucumber.");
            glue.items.extend(annotated(&name, method, annotation));
        }
        glue.items.extend(lambdas(&name, method));
    }
    glue
}

pub(super) fn constant(class: &ClassFile, field: &str) -> Option<String> {
    let field = class.fields.iter().find(|it| it.name == field)?;
    data(&field.attributes).find_map(|attribute| match attribute {
        AttributeData::ConstantValue(LiteralConstant::String(text)) => Some(text.to_string()),
        AttributeData::ConstantValue(LiteralConstant::Integer(number)) => {
            match field.descriptor.field_type {
                FieldType::Char => char::from_u32(*number as u32).map(String::from),
                _ => Some(number.to_string()),
            }
        }
        _ => None,
    })
}

fn data<'a, 'b>(
    attributes: &'a [AttributeInfo<'b>],
) -> impl Iterator<Item = &'a AttributeData<'b>> {
    attributes.iter().map(|attribute| &attribute.data)
}

/// Repeated annotations are compiled into a container.
fn annotations<'a, 'b>(attribute: &'a AttributeData<'b>) -> Vec<&'a Annotation<'b>> {
    let AttributeData::RuntimeVisibleAnnotations(all) = attribute else { return Vec::new() };
    let inner =
        all.iter().flat_map(|it| elements(it, "value")).filter_map(|element| match element {
            Element::AnnotationValue(annotation) => Some(annotation),
            _ => None,
        });
    all.iter().chain(inner).collect()
}

fn elements<'a, 'b>(annotation: &'a Annotation<'b>, name: &str) -> &'a [Element<'b>] {
    match annotation.elements.iter().find(|it| it.name == name).map(|it| &it.value) {
        Some(Element::ArrayValue(items)) => items,
        Some(only) => std::slice::from_ref(only),
        None => &[],
    }
}

fn annotated(class: &str, method: &MethodInfo, annotation: &Annotation) -> Option<Item> {
    let qualified = type_name(&annotation.type_descriptor);
    let keyword = qualified.rsplit('.').next()?;
    let string = |name| {
        let texts = elements(annotation, name).iter().filter_map(|element| match element {
            Element::StringConstant(text) => Some(text.as_ref()),
            _ => None,
        });
        texts.collect::<Vec<_>>().join(" and ")
    };
    let kind = match names::annotation_meaning(&qualified)? {
        Meaning::Step => Kind::Step,
        Meaning::Other => {
            let given = string("name") + &string("contentType");
            let returns = match &method.descriptor.return_type {
                ReturnDescriptor::Return(returned) => simple_name(returned),
                ReturnDescriptor::Void => String::new(),
            };
            Kind::of(keyword, if given.is_empty() { &method.name } else { &given }, &returns)?
        }
    };
    Some(Item {
        kind,
        keyword: keyword.into(),
        text: Text::compiled(&string("value")),
        class: class.into(),
        method: Some(method.name.to_string()),
        parameters: Some(parameters(method)),
        span: Span::default(),
    })
}

/// Their names are known if the class was compiled with debugging information.
fn parameters(method: &MethodInfo) -> Vec<Parameter> {
    let mut locals = Vec::new();
    for attribute in data(&method.attributes) {
        let AttributeData::Code(code) = attribute else { continue };
        for attribute in data(&code.attributes) {
            let AttributeData::LocalVariableTable(all) = attribute else { continue };
            locals.extend(all.iter().filter(|it| it.start_pc == 0 && it.name != "this"));
        }
    }
    locals.sort_by_key(|local| local.index);
    let parameter = |(index, descriptor)| Parameter {
        name: locals
            .get(index)
            .map(|it: &&cafebabe::attributes::LocalVariableEntry| it.name.to_string())
            .unwrap_or_default(),
        type_name: simple_name(descriptor),
    };
    method.descriptor.parameters.iter().enumerate().map(parameter).collect()
}

/// A lambda's pattern is the last string that was loaded before the call.
fn lambdas(class: &str, method: &MethodInfo) -> Vec<Item> {
    let code = data(&method.attributes).find_map(|attribute| match attribute {
        AttributeData::Code(code) => code.bytecode.as_ref(),
        _ => None,
    });
    let (mut items, mut strings) = (Vec::new(), Vec::<&str>::new());
    for (_, opcode) in code.into_iter().flat_map(|code| &code.opcodes) {
        let called = match opcode {
            Opcode::Ldc(Loadable::LiteralConstant(LiteralConstant::String(text)))
            | Opcode::LdcW(Loadable::LiteralConstant(LiteralConstant::String(text))) => {
                strings.push(text);
                continue;
            }
            Opcode::Invokevirtual(called) | Opcode::Invokeinterface(called, _) => {
                &called.name_and_type
            }
            _ => continue,
        };
        let (keyword, descriptor) = (called.name.as_ref(), &called.descriptor);
        let is_cucumbers = descriptor.contains("cucumber/") && descriptor.contains("/java8/");
        let takes_text = descriptor.starts_with("(Ljava/lang/String;");
        let (kind, text) = match std::mem::take(&mut strings)[..] {
            _ if !is_cucumbers => continue,
            [.., name, regex] if keyword == "ParameterType" => (Kind::of(keyword, name, ""), regex),
            [.., pattern] if names::is_step_name(keyword) => (Some(Kind::Step), pattern),
            [.., text] if takes_text => (Kind::of(keyword, text, ""), text),
            _ => (Kind::of(keyword, "", ""), ""),
        };
        let count =
            descriptor.split_once("Body$A").and_then(|(_, rest)| rest.get(..1)?.parse().ok());
        items.extend(kind.map(|kind| Item {
            kind,
            keyword: keyword.into(),
            text: Text::compiled(text),
            class: class.into(),
            method: None,
            parameters: count.map(|count| vec![Parameter::default(); count]),
            span: Span::default(),
        }));
    }
    items
}

fn type_name(descriptor: &FieldDescriptor) -> String {
    let name = match &descriptor.field_type {
        FieldType::Object(class) => class.replace('/', "."),
        FieldType::Integer => "int".into(),
        primitive => format!("{primitive:?}").to_lowercase(),
    };
    name + &"[]".repeat(descriptor.dimensions.into())
}

fn simple_name(descriptor: &FieldDescriptor) -> String {
    type_name(descriptor).rsplit(['.', '$']).next().unwrap_or_default().into()
}
