//! Go to definition, and find references.

use std::path::Path;

use reprose_gherkin::TagExpression;
use reprose_java::Kind;

use crate::{
    Definition, FeatureFile, Location, Workspace,
    target::{column_at, definitions_at, tag_at, types_at},
};

pub fn definition(workspace: &Workspace, path: &Path, offset: usize) -> Vec<Location> {
    let located =
        |all: Vec<&Definition>| all.into_iter().filter_map(Definition::location).collect();
    let Some(feature) = workspace.feature(path) else {
        return located(types_at(workspace, path, offset));
    };
    let (document, visible) =
        (&*feature.document, || workspace.visible_from(path).map(|(_, it)| it));
    let steps = definitions_at(workspace, path, offset);
    if !steps.is_empty() {
        return located(steps.into_iter().map(|it| &workspace.definitions()[it]).collect());
    }
    if let Some(tag) = tag_at(feature, offset) {
        return located(
            visible()
                .filter(|it| hook_tags(it).is_some_and(|it| it.tags().contains(&&document[tag])))
                .collect(),
        );
    }
    let mut media_types =
        document.steps().filter_map(|step| step.doc_string.as_ref()).map(|it| it.media_type);
    if let Some(media_type) = media_types.find(|it| it.touches(offset)) {
        return located(
            visible()
                .filter(|it| it.item().kind == Kind::DocStringType(document[media_type].into()))
                .collect(),
        );
    }
    column_at(feature, offset)
        .into_iter()
        .flat_map(|column| column.headers)
        .map(|it| feature.file.at(it))
        .collect()
}

pub fn references(
    workspace: &Workspace,
    path: &Path,
    offset: usize,
    takes_declaration: bool,
) -> Vec<Location> {
    let feature = workspace.feature(path);
    if let Some((feature, tag)) = feature.and_then(|it| Some((it, tag_at(it, offset)?))) {
        return tagged(workspace, &feature.document[tag]);
    }
    let definitions = definitions_at(workspace, path, offset);
    if let Some(feature) = feature.filter(|_| definitions.is_empty())
        && let Some(column) = column_at(feature, offset)
    {
        let headers = column.headers.into_iter().filter(|_| takes_declaration);
        return column
            .placeholders
            .into_iter()
            .chain(headers)
            .map(|it| feature.file.at(it))
            .collect();
    }
    let declarations = definitions
        .iter()
        .filter(|_| takes_declaration)
        .filter_map(|it| workspace.definitions()[*it].in_source());
    let mut all: Vec<Location> =
        declarations.chain(definitions.iter().flat_map(|it| users(workspace, *it))).collect();
    all.sort_by(|a, b| (&a.file.path, a.span).cmp(&(&b.file.path, b.span)));
    all.dedup_by(|a, b| a.span == b.span && a.file.path == b.file.path);
    all
}

/// The steps of a step definition, the patterns of a parameter type, or the tags of a hook.
pub(crate) fn users(workspace: &Workspace, index: usize) -> Vec<Location> {
    let definition = &workspace.definitions()[index];
    match &definition.item().kind {
        Kind::Step => {
            workspace.uses_of(index).map(|(feature, it)| feature.file.at(it.step.text)).collect()
        }
        Kind::ParameterType(name) => {
            let names_it = |it: &&Definition| {
                it.pattern().is_some_and(|it| {
                    it.slots.iter().any(|slot| slot.type_name.as_ref() == Some(name))
                })
            };
            let all = workspace.definitions().iter().filter(names_it);
            all.filter(|it| workspace.registry.share_scope(definition, it))
                .filter_map(Definition::in_source)
                .collect()
        }
        _ => hook_tags(definition)
            .iter()
            .flat_map(TagExpression::tags)
            .flat_map(|tag| tagged(workspace, tag))
            .collect(),
    }
}

pub(crate) fn tagged(workspace: &Workspace, name: &str) -> Vec<Location> {
    let in_feature = |feature: &FeatureFile| {
        let tags = feature.document.headings().flat_map(|heading| &heading.tags);
        tags.filter(|tag| feature.document[**tag] == *name)
            .map(|tag| feature.file.at(*tag))
            .collect::<Vec<_>>()
    };
    workspace.features().flat_map(in_feature).collect()
}

pub(crate) fn hook_tags(definition: &Definition) -> Option<TagExpression> {
    let item = Some(definition.item()).filter(|item| item.kind == Kind::Hook)?;
    TagExpression::parse(item.text.value()?).ok()
}
