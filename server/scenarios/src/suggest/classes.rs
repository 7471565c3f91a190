//! The project's compiled classes, as far as a caller needs to know them.

use std::{collections::BTreeMap, fs, path::Path};

use cafebabe::{
    ClassAccessFlags, FieldAccessFlags, MethodAccessFlags, attributes::AttributeData,
    bytecode::Opcode,
};

use crate::coverage::{class_names, types_of};

pub(super) struct Classes(pub BTreeMap<String, Class>);

pub(super) struct Class {
    pub is_public: bool,
    pub is_abstract: bool,
    pub supertypes: Vec<String>,
    pub constants: Vec<String>,
    pub methods: Vec<Method>,
}

pub(super) struct Method {
    pub name: String,
    pub descriptor: String,
    pub parameters: Vec<String>,
    /// Empty where the class was compiled without them.
    pub names: Vec<String>,
    pub result: String,
    pub flags: MethodAccessFlags,
    /// The names of its own class's methods that it calls.
    pub calls: Vec<String>,
}

impl Classes {
    pub fn read(folders: &[&Path]) -> Self {
        let read = |(name, file): (String, _)| {
            let bytes = fs::read(file).ok()?;
            let class = cafebabe::parse_class(&bytes).ok()?;
            let constants =
                class.fields.iter().filter(|it| it.access_flags.contains(FieldAccessFlags::ENUM));
            let methods = class
                .methods
                .iter()
                .filter(|it| !it.access_flags.contains(MethodAccessFlags::BRIDGE));
            let class = Class {
                is_public: class.access_flags.contains(ClassAccessFlags::PUBLIC),
                is_abstract: class.access_flags.contains(ClassAccessFlags::ABSTRACT),
                supertypes: class
                    .super_class
                    .iter()
                    .chain(&class.interfaces)
                    .map(|it| it.replace('/', "."))
                    .collect(),
                constants: constants.map(|it| it.name.to_string()).collect(),
                methods: methods.map(|it| Method::of(it, &class.this_class)).collect(),
            };
            Some((name, class))
        };
        Self(class_names(folders).into_iter().filter_map(read).collect())
    }

    pub fn is_a(&self, class: &str, wanted: &str) -> bool {
        class == wanted
            || self
                .0
                .get(class)
                .is_some_and(|it| it.supertypes.iter().any(|it| self.is_a(it, wanted)))
    }

    /// Whether a call on an object of `class` runs the method that `owner` declares.
    pub fn runs(&self, class: &str, owner: &str, method: &Method) -> bool {
        let same = |it: &Method| it.name == method.name && it.parameters == method.parameters;
        let inherits = |it: &Class| {
            !it.methods.iter().any(same)
                && it.supertypes.iter().any(|it| self.runs(it, owner, method))
        };
        class == owner || self.0.get(class).is_some_and(inherits)
    }

    /// Whether code in this package can name the class.
    pub fn is_visible(&self, class: &str, from: &str) -> bool {
        let is_local =
            class.rsplit_once('$').is_some_and(|(_, name)| name.starts_with(char::is_numeric));
        !is_local && self.0.get(class).is_some_and(|it| it.is_public || package(class) == from)
    }
}

impl Method {
    fn of(method: &cafebabe::MethodInfo<'_>, class: &str) -> Self {
        let descriptor = method.descriptor.to_string();
        let (parameters, result) = types_of(&descriptor);
        let (mut names, mut calls) = (Vec::new(), Vec::new());
        for code in method.attributes.iter().filter_map(|it| {
            if let AttributeData::Code(code) = &it.data { Some(code) } else { None }
        }) {
            for attribute in &code.attributes {
                if let AttributeData::LocalVariableTable(variables) = &attribute.data {
                    names.extend(
                        variables
                            .iter()
                            .filter(|it| it.start_pc == 0 && it.name != "this")
                            .map(|it| it.name.to_string()),
                    );
                }
            }
            for (_, opcode) in code.bytecode.iter().flat_map(|it| &it.opcodes) {
                if let Opcode::Invokespecial(called)
                | Opcode::Invokestatic(called)
                | Opcode::Invokevirtual(called) = opcode
                    && called.class_name == class
                {
                    calls.push(called.name_and_type.name.to_string());
                }
            }
        }
        Self {
            name: method.name.to_string(),
            descriptor,
            parameters,
            names,
            result,
            flags: method.access_flags,
            calls,
        }
    }

    pub fn is_constructor(&self) -> bool {
        self.name == "<init>"
    }

    pub fn is_static(&self) -> bool {
        self.flags.contains(MethodAccessFlags::STATIC)
    }

    pub fn is_callable(&self, class: &str, from: &str) -> bool {
        let is_hidden =
            self.flags.intersects(MethodAccessFlags::PRIVATE | MethodAccessFlags::SYNTHETIC);
        !is_hidden && (self.flags.contains(MethodAccessFlags::PUBLIC) || package(class) == from)
    }
}

pub(super) fn package(class: &str) -> &str {
    class.rsplit_once('.').map_or("", |(package, _)| package)
}

/// As Java source writes it.
pub(super) fn source_name(class: &str) -> String {
    class.replace('$', ".")
}
