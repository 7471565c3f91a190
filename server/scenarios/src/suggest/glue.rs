//! Adds step definitions to a glue class, in its own style.

use std::{collections::BTreeSet, ops::Range, sync::LazyLock};

use regex::Regex;
use reprose_gherkin::{Dialect, Keyword};
use reprose_ide::GlueFile;
use reprose_java::{Item, Kind, Language, annotation_name, language_package};
use reprose_matching::words;

use crate::{build::Built, steps::capitalised};

/// A step definition, before it has a style.
#[derive(Debug, Clone)]
pub(super) struct Definition {
    pub keyword: Keyword,
    /// A Cucumber expression.
    pub pattern: String,
    /// Each one's type and name.
    pub parameters: Vec<(&'static str, String)>,
    pub body: Vec<String>,
}

pub(super) struct GlueClass<'a> {
    pub name: String,
    pub file: &'a GlueFile,
    last_step: &'a Item,
    dialect: &'static Dialect,
    assertions: &'static str,
}

/// The fields in which a `When` leaves what its `Then` checks.
pub(super) const RESULT: &str = "lastResult";
pub(super) const FAILURE: &str = "lastFailure";

impl<'a> GlueClass<'a> {
    /// `None` unless it is Java, and its steps are in its top class.
    pub fn of(file: &'a GlueFile, built: &Built) -> Option<Self> {
        let last_step =
            file.glue.items.iter().rfind(|it| it.kind == Kind::Step && !it.class.contains('.'))?;
        let is_java = file.source.as_ref()?.language == Language::Java;
        let speaks = |it: &&Dialect| {
            Keyword::STEPS
                .iter()
                .flat_map(|keyword| it.keywords(*keyword))
                .any(|word| annotation_name(word).eq_ignore_ascii_case(&last_step.keyword))
        };
        let is_imported = |it: &&Dialect| {
            [".java.", ".java8."].iter().any(|part| {
                file.file.text.to_lowercase().contains(&format!("{part}{}", language_package(it)))
            })
        };
        let dialect =
            Dialect::all().iter().filter(speaks).find(is_imported).unwrap_or(Dialect::english());
        let libraries = [
            ("org.junit.jupiter.api.Assertions", "junit-jupiter-api-"),
            ("org.junit.Assert", "junit-"),
            ("org.testng.AssertJUnit", "testng-"),
        ];
        let used = libraries.iter().find(|(class, _)| file.file.text.contains(class));
        let assertions = used.or(libraries.iter().find(|(_, jar)| built.jar(jar).is_some()))?.0;
        let name =
            format!("{}.{}", file.glue.package, last_step.class).trim_start_matches('.').into();
        is_java.then_some(Self { name, file, last_step, dialect, assertions })
    }

    pub fn code(&self, definition: &Definition) -> String {
        let keyword = annotation_name(self.dialect.usual(definition.keyword));
        let is_lambda = self.last_step.method.is_none();
        let typed = |(kind, name): &(&str, String)| {
            format!("{} {name}", if is_lambda && *kind == "int" { "Integer" } else { kind })
        };
        let parameters = definition.parameters.iter().map(typed).collect::<Vec<_>>().join(", ");
        let body: String = definition
            .body
            .iter()
            .map(|line| format!("{}{}\n", self.level(), line.replace('\t', self.level())))
            .collect();
        let pattern = definition.pattern.replace('\\', "\\\\").replace('"', "\\\"");
        if is_lambda {
            return format!("{keyword}(\"{pattern}\", ({parameters}) -> {{\n{body}}});");
        }
        let parts = words(&definition.pattern.replace("{int}", "").replace("{string}", ""));
        let name = match self.last_step.method.as_ref().is_some_and(|it| it.contains('_')) {
            true => parts.join("_"),
            false => parts
                .iter()
                .enumerate()
                .map(|(index, it)| if index == 0 { it.clone() } else { capitalised(it) })
                .collect(),
        };
        format!(
            "@{keyword}(\"{pattern}\")\npublic void {name}({parameters}) throws Exception {{\n{body}}}"
        )
    }

    /// The class's source with these added, and the lines, from 1, that each lies on.
    pub fn with(&self, definitions: &[&Definition]) -> (String, Vec<Range<usize>>) {
        let (text, source) = (&*self.file.file.text, self.file.source.as_ref());
        let header_end = source.map_or(0, |it| it.header_end);
        let class =
            source.and_then(|it| it.types.iter().find(|it| it.name == self.last_step.class));
        let class_end = class.and_then(|it| text[..it.span.end].rfind('}')).unwrap_or(text.len());
        let class_end = text[..class_end].trim_end().len();
        let (at, margin) = match self.last_step.method {
            Some(_) => (class_end, self.level().to_owned()),
            None => (
                self.last_step.span.end
                    + text[self.last_step.span.end..].find(';').map_or(0, |it| it + 1),
                self.level().repeat(2),
            ),
        };
        let mut imports = BTreeSet::new();
        let blocks: Vec<String> =
            definitions.iter().map(|it| self.shortened(&self.code(it), &mut imports)).collect();
        let all = blocks.concat();
        let mentions = |name: &str| all.contains(name) && !text.contains(&format!(" {name};"));
        let fields = [("Object", RESULT), ("Exception", FAILURE)]
            .into_iter()
            .filter(|(_, name)| mentions(name));
        let fields: String = fields
            .map(|(kind, name)| format!("\n{}private {kind} {name};", self.level()))
            .collect();
        for assertion in ["assertEquals", "assertNotNull", "assertNull"]
            .into_iter()
            .filter(|it| all.contains(it))
        {
            imports.insert(format!("static {}.{assertion}", self.assertions));
        }
        let api = if self.file.glue.is_old_api { "cucumber.api.java" } else { "io.cucumber.java" };
        for definition in definitions.iter().filter(|_| self.last_step.method.is_some()) {
            imports.insert(format!(
                "{api}.{}.{}",
                language_package(self.dialect),
                annotation_name(self.dialect.usual(definition.keyword))
            ));
        }
        let is_there = |import: &str| {
            text.contains(&format!("import {import};"))
                || text.contains(&format!(
                    "import {}.*;",
                    import.rsplit_once('.').map_or("", |it| it.0)
                ))
        };
        let imports: String =
            imports.iter().filter(|it| !is_there(it)).map(|it| format!("\nimport {it};")).collect();

        let mut result = format!("{}{imports}{}", &text[..header_end], &text[header_end..at]);
        let mut lines = Vec::new();
        for block in blocks {
            let start = result.lines().count() + 1;
            result += "\n";
            block.lines().for_each(|line| result += &format!("\n{margin}{line}"));
            lines.push(start..result.lines().count() + 1);
        }
        let gap = if fields.is_empty() { "" } else { "\n" };
        result += &format!("{}{gap}{fields}{}", &text[at..class_end], &text[class_end..]);
        (
            if text.contains("\r\n") {
                result.replace("\r\n", "\n").replace('\n', "\r\n")
            } else {
                result
            },
            lines,
        )
    }

    /// With simple names, where an import can give them their meaning.
    pub fn shortened(&self, code: &str, imports: &mut BTreeSet<String>) -> String {
        static CLASS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#""(?:[^"\\]|\\.)*"|([^\w.)])((?:\p{Ll}\w*\.)+)(\p{Lu}\w*\p{Ll}\w*)"#)
                .expect("the expression is valid")
        });
        let own = self.file.source.iter().flat_map(|it| &it.imports).map(|it| it.path.clone());
        let own: Vec<String> = own.collect();
        let shorten = |found: &regex::Captures| {
            let Some(package) = found.get(2).map(|it| it.as_str()) else {
                return found[0].to_owned();
            };
            let (name, full) = (&found[3], format!("{package}{}", &found[3]));
            if package == "reprose.probe."
                || own
                    .iter()
                    .chain(&*imports)
                    .any(|it| it.ends_with(&format!(".{name}")) && *it != full)
            {
                return found[0].to_owned();
            }
            if package != "java.lang." && package.trim_end_matches('.') != self.file.glue.package {
                imports.insert(full);
            }
            format!("{}{name}", &found[1])
        };
        CLASS.replace_all(code, shorten).into()
    }

    fn level(&self) -> &str {
        let indented = self.file.file.text.lines().find(|it| {
            it.starts_with([' ', '\t'])
                && it.trim_start().starts_with(|it: char| it.is_alphabetic() || it == '@')
        });
        indented.map_or("    ", |line| &line[..line.len() - line.trim_start().len()])
    }
}
