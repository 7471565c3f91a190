//! Chooses the part of a report that holds its steps: a section, else a list, else the prose.

use std::ops::Range;

use crate::{
    Action, Step, Value, WidgetWord,
    headings::Section,
    outline::{Outline, Sentence},
    prose,
    reading::{Context, Draft},
    sentence,
    sequence::{self, MOST_STEPS, Sequence},
    symptom,
    text::{among, pattern},
    tokens::Labels,
    values,
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Source {
    Section,
    List,
    Prose,
}

pub(crate) fn find(outline: &Outline, labels: &Labels) -> (Vec<Step>, Source) {
    let app_names = app_names(&outline.prose);
    let context = Context { labels, app_names: &app_names, is_listed: true };
    let in_section: Vec<&Sentence> =
        outline.sentences.iter().filter(|sentence| sentence.section == Section::Steps).collect();
    let section = listed(&in_section, &context);
    if section.iter().any(|step| step.action != Action::Launch && !step.optional) {
        return (with_title_values(section, outline, &context), Source::Section);
    }
    if let Some(steps) = best_list(outline, &context) {
        return (with_title_values(steps, outline, &context), Source::List);
    }
    let told = prose::steps(outline, &Context { is_listed: false, ..context });
    let source = if section.is_empty() { Source::Prose } else { Source::Section };
    // "Open the app" under the heading is all there is to a crash at the start.
    let is_whole = !section.is_empty() && section.iter().all(|step| !step.optional);
    (if is_whole || told.len() <= section.len() { section } else { told }, source)
}

pub(crate) fn find_within(
    outline: &Outline,
    selection: &Range<usize>,
    labels: &Labels,
) -> Vec<Step> {
    let app_names = app_names(&outline.prose);
    let clipped: Vec<Sentence> = (outline.sentences.iter())
        .map(|sentence| Sentence { text: sentence.text.within(selection), ..sentence.clone() })
        .filter(|sentence| !sentence.text.as_str().is_empty())
        .collect();
    let has_others = clipped.iter().any(|sentence| {
        sentence.section == Section::Title || sentence.section != clipped[0].section
    });
    if has_others {
        return find(
            &Outline { sentences: clipped, prose: outline.prose.clone(), ..Outline::default() },
            labels,
        )
        .0;
    }
    listed(
        &clipped.iter().collect::<Vec<_>>(),
        &Context { labels, app_names: &app_names, is_listed: true },
    )
}

/// The names that stand where only the app's name does: "Foo has stopped", "Foo v1.2".
fn app_names(prose: &str) -> Vec<String> {
    let named = pattern!(
        r"((?:\b[A-Z][\w-]* ){0,2}\b[A-Z][\w-]*)(?: has stopped| keeps stopping| [Vv]ersion\b|:? v?\d+\.\d+| app\b)",
        r"|\b(?:[Ii]nstall|[Ll]aunch|[Rr]estart|[Rr]elaunch) ([A-Z][\w-]*(?: [A-Z][\w-]*){0,2})",
        r"|\b(?:[Oo]pen|[Ss]tart) ([A-Z]\w*[a-z][A-Z]\w*)\b",
    );
    let mut names = Vec::new();
    for found in named.captures_iter(prose).take(20) {
        let Some(name) = found.iter().skip(1).flatten().next() else { continue };
        let name = name.as_str().to_lowercase().replace('-', " ");
        let name =
            pattern!(r"^(?:(?:the|a|unfortunately|open|start|launch|install|using|in|on|with) )+")
                .replace(&name, "");
        let is_common = among(&name, "android app the this os my settings api")
            || crate::lexicon::verb(&name).is_some();
        if !is_common {
            names.push(name.into_owned());
        }
    }
    names
}

/// The steps of sentences that are known to list them.
fn listed(sentences: &[&Sentence], context: &Context) -> Vec<Step> {
    let last_item = sentences.iter().rposition(|sentence| sentence.item.is_some());
    let mut drafts: Vec<(Draft, Option<usize>)> = Vec::new();
    let mut has_failed = false;
    for (index, sentence) in sentences.iter().enumerate() {
        let text = sentence.text.as_str();
        let is_new_paragraph = index > 0 && sentences[index - 1].paragraph != sentence.paragraph;
        let is_past_list = last_item.is_some_and(|last| index > last);
        let is_other_way = sentence.item.is_none() && pattern!(r"(?i)^(?:also|or|alternative\w*|another way|(?:case|method|scenario|variant) (?:2|b|two))\W*$|^alternatively").is_match(text);
        if drafts.len() >= MOST_STEPS
            || is_other_way && !drafts.is_empty()
            || !drafts.is_empty()
                && (is_past_list && (is_new_paragraph || has_failed)
                    || has_failed
                        && is_new_paragraph
                        && sentence.item.is_none_or(|item| item.number == 1))
        {
            break;
        }
        if give_example(drafts.last_mut().map(|(draft, _)| draft), text) || is_commentary(text) {
            continue;
        }
        let is_listed = sentence.item.is_some() || last_item.is_none();
        let mut found = sentence::drafts(&sentence.text, &Context { is_listed, ..*context });
        // Once things have been done, "X is checked" is a result and no precondition.
        if drafts.iter().any(|(draft, _)| draft.step.action != Action::Launch && !draft.is_implied)
            && found.iter().all(|draft| draft.is_implied && draft.step.optional)
            && pattern!(r" (?:is|are) ").is_match(text)
        {
            found.clear();
        }
        drafts
            .extend(found.into_iter().map(|draft| (draft, sentence.item.map(|item| item.number))));
        has_failed |= !drafts.is_empty() && symptom::tells_of_crash(text);
    }
    let mut sequence = Sequence::default();
    for (draft, item) in drafts {
        sequence.push(draft, item);
    }
    let mut steps = sequence.finish();
    if let Some(first) = steps.first_mut() {
        first.optional |= may_name_app(first);
    }
    steps
}

/// The title "Crash on an empty name" says what "enter a name" leaves open.
fn with_title_values(mut steps: Vec<Step>, outline: &Outline, context: &Context) -> Vec<Step> {
    let title = outline.sentences.iter().take_while(|sentence| sentence.section == Section::Title);
    for told in prose::narrated(title, &Context { is_listed: false, ..*context }) {
        let mut open = steps.iter_mut().filter(|step| step.values == [Value::Any]);
        if let Some(step) = open.find(|step| sequence::is_same_step(step, &told.step)) {
            values::merge(&mut step.values, told.step.values);
        }
    }
    steps
}

/// "Open Foo", as a first step, may be the app or one of its screens.
fn may_name_app(step: &Step) -> bool {
    pattern!(r"^(?i:open|start|run) [A-Z]").is_match(&step.text)
        && step.action != Action::Launch
        && step.widget.is_none_or(|widget| widget != WidgetWord::Tab)
        && !pattern!(r"(?i)settings|preferences|menu").is_match(&step.text)
}

/// Gives the step the values of a sentence such as `For example "abc".`
pub(crate) fn give_example(draft: Option<&mut Draft>, sentence: &str) -> bool {
    let Some(draft) = draft.filter(|draft| !draft.step.values.is_empty()) else { return false };
    let example = values::example(sentence);
    let is_example = !example.is_empty() && sentence.contains(' ');
    if is_example {
        values::merge(&mut draft.step.values, example);
    }
    is_example
}

/// A sentence about the cause, the cure, or a case in which all is well.
pub(crate) fn is_commentary(sentence: &str) -> bool {
    pattern!(
        r"(?i)^\W*(?:note\b[: ]+(?:that|the|this|if|it|i)\b|note:|nb\b|ps\b|p\.s|the (?:reason|cause|fix|problem is that|issue is that)|i (?:think|guess|suspect|believe|suggest|propose)",
        r"|this (?:is|seems) (?:because|caused|due)|it would|would be|thanks|thank you|for better|(?:can|could|would) you)",
        r"|(?-i:[a-z][A-Z]\w+\()|\bwork ?around\b|(?:n't|not) matter\b|\.java\b|\bpull request\b|\bstill (?:works|functions)\b|\bworks (?:fine|well|as expected|correctly|ok) (?:if|when)",
        r"|\b(?:does ?n[o']t|did ?n[o']t|no) (?:crash|happen|occur)\w* (?:if|when|on|with|for)\b",
    )
    .is_match(sentence)
}

fn best_list(outline: &Outline, context: &Context) -> Option<Vec<Step>> {
    let items: Vec<&Sentence> = (outline.sentences.iter())
        .filter(|sentence| sentence.item.is_some() && sentence.section != Section::Expected)
        .collect();
    let lists = items
        .chunk_by(|one, next| one.item.map(|item| item.list) == next.item.map(|item| item.list));
    lists.into_iter().find_map(|list| {
        let strict = Context { is_listed: false, ..*context };
        let commands = list
            .iter()
            .filter(|item| {
                sentence::drafts(&item.text, &strict).iter().any(|draft| !draft.step.optional)
            })
            .count();
        let is_numbered = list[0].item.is_some_and(|item| item.is_numbered);
        let is_steps = commands >= 2 && commands * 4 >= list.len()
            || commands == 1 && is_numbered && list.len() <= 4;
        is_steps.then(|| listed(list, context))
    })
}
