//! Glue in a Java or Kotlin file.

use super::{
    Glue, Item, Kind, Library, Text,
    names::{self, Meaning},
    resolve::Resolver,
    runner,
};
use crate::{Annotation, Call, Method, Source, Value, ValueKind};

impl Glue {
    pub fn of_source(source: &Source, library: &dyn Library) -> Self {
        let reader = Reader { source, resolver: Resolver::new(library) };
        let annotated = source.annotations.iter().filter_map(|it| reader.annotated(it));
        let mut items: Vec<Item> =
            annotated.chain(source.calls.iter().filter_map(|it| reader.called(it))).collect();
        items.sort_by_key(|item| item.text.span);
        let paths = source
            .imports
            .iter()
            .map(|it| &it.path)
            .chain(source.annotations.iter().map(|it| &it.name));
        Self {
            package: source.package.clone(),
            items,
            runners: runner::of_source(source, &reader.resolver),
            is_old_api: paths.into_iter().any(|it| {
                it.starts_with("cucumber.api.java") || it.starts_with("cucumber.annotation")
            }),
        }
    }
}

struct Reader<'a> {
    source: &'a Source,
    resolver: Resolver<'a>,
}

impl Reader<'_> {
    fn annotated(&self, annotation: &Annotation) -> Option<Item> {
        // While a method is being typed, or where the grammar misreads it, its pattern still counts.
        let unknown = Method { span: annotation.span, ..Method::default() };
        let method = annotation.method.as_ref().unwrap_or(&unknown);
        let (keyword, meaning) = self.meaning(&annotation.name)?;
        let text_of =
            |name| annotation.argument(name).map(|value| self.resolver.text(self.source, value));
        let kind = match meaning {
            Meaning::Step => annotation.argument("value").map(|_| Kind::Step)?,
            Meaning::Other => {
                let given = text_of("name")
                    .or(text_of("contentType"))
                    .map(|it| it.shown())
                    .filter(|it| !it.is_empty());
                Kind::of(&keyword, given.as_ref().unwrap_or(&method.name), &method.returns)?
            }
        };
        let text = annotation.argument("value").map(|value| self.joined(value, " and "));
        Some(Item {
            kind,
            keyword,
            text: text.unwrap_or(Text { span: annotation.span, ..Text::default() }),
            class: self.class_at(method.span.start),
            method: Some(method.name.clone()),
            parameters: annotation.method.as_ref().map(|it| it.parameters.clone()),
            span: method.span,
        })
    }

    /// With the annotation's own name, which an alias may hide.
    fn meaning(&self, written: &str) -> Option<(String, Meaning)> {
        let meanings = self.source.meanings(written);
        let simple = |name: &str| name.rsplit('.').next().unwrap_or(name).to_owned();
        if meanings.len() > 1
            && names::is_glue_name(written)
            && !self.resolver.library.sources(&meanings[0]).is_empty()
        {
            return None;
        }
        let imported =
            meanings.iter().find_map(|it| Some((simple(it), names::annotation_meaning(it)?)));
        imported.or_else(|| {
            // An import that is still to be written should not make every step undefined.
            let mut wildcards =
                self.source.imports.iter().filter(|it| it.name.is_none()).map(|it| &it.path);
            let has_no_home = meanings.len() > 1
                && wildcards.all(|it| it.starts_with("java.") || it.contains("cucumber."));
            let meaning = match written {
                "ParameterType" | "DataTableType" | "DocStringType" => Meaning::Other,
                _ => names::is_step_name(written).then_some(Meaning::Step)?,
            };
            has_no_home.then(|| (written.into(), meaning))
        })
    }

    fn called(&self, call: &Call) -> Option<Item> {
        let first = call.arguments.first();
        let is_imported =
            |test: fn(&str) -> bool| self.source.imports.iter().any(|it| test(&it.path));
        let has_registry = is_imported(|path| path.starts_with("io.cucumber.cucumberexpressions"));
        let has_lambdas = is_imported(names::is_lambda_package)
            || self
                .source
                .types_at(call.span.start)
                .any(|it| self.resolver.inherits_lambdas(self.source, &it.supertypes));
        let nothing = Text { span: call.span, ..Text::default() };
        let (kind, text) = match (call.name.as_str(), first.map(|it| &it.kind)) {
            ("fromEnum", Some(ValueKind::Class(class))) if has_registry => {
                let name = class.rsplit('.').next()?;
                (Kind::ParameterType(name.into()), Text { known: vec![r"\w+".into()], ..nothing })
            }
            ("ParameterType", _) if has_registry || has_lambdas => {
                let name = self.resolver.text(self.source, first?).shown();
                (Kind::ParameterType(name), self.joined(call.arguments.get(1)?, "|"))
            }
            _ if !has_lambdas => return None,
            (name, _) if names::is_step_name(name) => {
                // Without a body it is some constructor that has a keyword's name.
                let has_body = call.parameters.is_some()
                    || call.arguments.len() > 1
                    || call.span.end > first?.span.end + 2;
                let is_text = !matches!(first?.kind, ValueKind::Fragment(_) | ValueKind::Class(_));
                (has_body && is_text).then_some(())?;
                (Kind::Step, self.resolver.text(self.source, first?))
            }
            (name, _) => {
                let text = first.map(|value| self.joined(value, " and "));
                let is_order =
                    |text: &Text| text.value().is_none_or(|it| it.parse::<i64>().is_ok());
                let text = text.filter(|it| !is_order(it)).unwrap_or(nothing);
                (Kind::of(name, &text.shown(), "")?, text)
            }
        };
        let (keyword, parameters) = (call.name.clone(), call.parameters.clone());
        Some(Item {
            kind,
            keyword,
            text,
            class: self.class_at(call.span.start),
            method: None,
            parameters,
            span: call.span,
        })
    }

    /// Old hooks take a list of tag expressions, and parameter types a list of regexes.
    fn joined(&self, value: &Value, separator: &str) -> Text {
        let mut texts = self.resolver.texts(self.source, value);
        let values: Option<Vec<&str>> = texts.iter().map(Text::value).collect();
        match values.filter(|_| texts.len() != 1) {
            Some(values) => Text { span: value.span, ..Text::compiled(&values.join(separator)) },
            None => {
                texts.swap_remove(texts.iter().position(|it| it.value().is_none()).unwrap_or(0))
            }
        }
    }

    fn class_at(&self, offset: usize) -> String {
        self.source.types_at(offset).next().map(|it| it.name.clone()).unwrap_or_default()
    }
}
