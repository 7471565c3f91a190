//! How well a sentence fits a step definition, and the step that it then is.

use std::ops::Range;

use reprose_gherkin::StepType;
use reprose_ide::{render, unquoted};
use reprose_java::{Pattern, Slot};
use reprose_matching::{Matcher, words};

use super::{
    Step,
    prose::{Kind, Sentence, Value, is_negated, values},
    usage::Usage,
};

const MOST_WORDINGS: usize = 6;
const MISSING_VALUE: f32 = 0.12;
const UNUSED_VALUE: f32 = 0.15;
const FOUND_VALUE: f32 = 0.06;
const OTHER_SENSE: f32 = 0.35;
const CHECKING_WORDS: &str =
    "should must expect expects expected verify check ensure see sees shows";

#[derive(Clone, Copy)]
pub(super) struct Fitter<'a> {
    pub matcher: &'a Matcher,
    pub usage: &'a Usage,
    /// The steps of the scenario that the list is most like. They lend what a sentence leaves out.
    pub model: &'a [Step],
}

pub(super) struct Fit {
    pub step: Step,
    pub score: f32,
}

/// A slot's text as it stands in a step, and where the sentence said it.
struct Filled {
    text: String,
    source: Option<Range<usize>>,
    /// It is one of the words that the pattern spells out, and so part of the wording.
    is_spelled: bool,
}

impl Fitter<'_> {
    /// `earlier` are the arguments of the steps before, for a sentence that says "it" or nothing.
    pub fn fit(
        &self,
        sentence: &Sentence,
        definition: usize,
        pattern: &Pattern,
        earlier: &[String],
    ) -> Option<Fit> {
        let modelled = self.model.iter().find(|it| it.definition == Some(definition));
        let examples: Vec<&Step> =
            modelled.into_iter().chain(self.usage.examples(definition).take(30)).collect();
        let step_type = modelled
            .map(|it| it.step_type)
            .or(self.usage.usual_type(definition))
            .or(sentence.step_type)
            .unwrap_or(StepType::Action);
        let with_text = |text: String| Step {
            text,
            step_type,
            definition: Some(definition),
            ..examples.first().map_or(Step::default(), |it| (*it).clone())
        };
        let outline = render(pattern.wordings().first()?, |slot| format!(" {} ", marker(slot)));
        let own_words = words(&render(pattern.wordings().first()?, |_| " ".into()));
        let literal = own_words.len();
        if literal > 1 && pattern.matches(&sentence.text) {
            return Some(Fit {
                step: with_text(sentence.text.clone()),
                score: 1.2 + 0.01 * literal as f32,
            });
        }

        let mut unused = values(&sentence.text);
        let known: Vec<Vec<String>> =
            examples.iter().map(|it| arguments(pattern, &it.text)).collect();
        let known =
            |slot: usize| known.iter().filter_map(|it| it.get(slot).cloned()).collect::<Vec<_>>();
        let mut filled: Vec<Option<Filled>> = Vec::new();
        // A value that the features have in a slot goes there, whatever the order in the sentence.
        for (index, slot) in pattern.slots.iter().enumerate() {
            // One that is also a word of the step counts only in quotes.
            let is_meant = |it: &String| {
                !own_words.contains(&unquoted(it).to_lowercase())
                    || sentence.text.contains(&format!("\"{}\"", unquoted(it)))
            };
            let known: Vec<String> = known(index).into_iter().filter(is_meant).collect();
            filled.push(self.by_words(slot, &known, &sentence.text, &filled));
        }
        unused.retain(|value| {
            filled
                .iter()
                .flatten()
                .filter_map(|it| it.source.as_ref())
                .all(|it| it.end <= value.span.start || value.span.end <= it.start)
        });
        // A value goes to the slot that has had it, or that has the same words beside it.
        let mut pairs: Vec<(usize, usize, Value)> = Vec::new();
        for index in (0..filled.len()).filter(|it| filled[*it].is_none()) {
            let beside =
                outline.split_once(&marker(index)).map(|(before, after)| neighbours(before, after));
            for value in unused.iter().filter(|it| it.kind != Kind::Name) {
                let own = neighbours(
                    &sentence.text[..value.span.start],
                    &sentence.text[value.span.end..],
                );
                let same = beside
                    .iter()
                    .flatten()
                    .zip(own)
                    .filter(|(a, b)| a.is_some() && *a == b)
                    .count();
                let is_known = known(index).iter().any(|it| unquoted(it) == value.text);
                pairs.push((2 * same + usize::from(is_known), index, value.clone()));
            }
        }
        pairs.sort_by_key(|it| std::cmp::Reverse(it.0));
        for (_, index, value) in pairs.into_iter().filter(|it| it.0 > 0) {
            if let (None, Some(text), true) = (
                &filled[index],
                written(&pattern.slots[index], &value.text),
                unused.contains(&value),
            ) {
                unused.retain(|it| *it != value);
                filled[index] = Some(Filled { text, source: Some(value.span), is_spelled: false });
            }
        }
        let mut bonus = 0.0;
        let mut arguments = Vec::new();
        for (index, (slot, filled)) in pattern.slots.iter().zip(filled).enumerate() {
            let found =
                filled.or_else(|| by_value(slot, &known(index), &mut unused, &sentence.text));
            bonus += if found.is_some() { FOUND_VALUE } else { -MISSING_VALUE };
            arguments.push(found.or_else(|| by_default(slot, &known(index), earlier))?);
        }
        bonus -= UNUSED_VALUE * unused.iter().filter(|it| it.kind != Kind::Name).count() as f32;

        let mut plain = sentence.text.clone();
        let mut said: Vec<_> = arguments
            .iter()
            .filter(|it| !it.is_spelled)
            .filter_map(|it| it.source.clone())
            .collect();
        said.sort_by_key(|span| std::cmp::Reverse(span.start));
        said.into_iter().for_each(|span| plain.replace_range(span, ""));
        let is_check = sentence.step_type.map(|it| it == StepType::Outcome).or(words(&plain)
            .iter()
            .any(|word| CHECKING_WORDS.split(' ').any(|it| it == word))
            .then_some(true));
        bonus += is_check.map_or(0.0, |is_check| {
            if is_check == (step_type == StepType::Outcome) { 0.06 } else { -0.12 }
        });

        let is_plural = arguments.iter().any(|it| it.text.parse::<f64>().is_ok_and(|it| it != 1.0));
        let fits = pattern.wordings().iter().take(MOST_WORDINGS).filter_map(|wording| {
            let text = render(wording, |slot| arguments[slot].text.clone());
            let gist = render(wording, |slot| {
                if arguments[slot].is_spelled {
                    arguments[slot].text.clone()
                } else {
                    String::new()
                }
            });
            let sense = if is_negated(&gist) == is_negated(&plain) { 0.0 } else { -OTHER_SENSE };
            let grammar = if is_plural { 1e-3 } else { -1e-3 } * gist.len() as f32;
            pattern
                .matches(&text)
                .then(|| (self.likeness(&plain, &gist) + sense + bonus, grammar, text))
        });
        let rounded = |score: f32| (score * 10.0).round();
        let (score, _, text) =
            fits.max_by(|a, b| (rounded(a.0) + a.1).total_cmp(&(rounded(b.0) + b.1)))?;
        Some(Fit { step: with_text(text), score })
    }

    fn likeness(&self, a: &str, b: &str) -> f32 {
        let by_words = f32::midpoint(self.matcher.similarity(a, b), self.matcher.similarity(b, a));
        self.matcher.closeness(a, b).map_or(by_words, |meaning| 0.4 * by_words + 0.6 * meaning)
    }

    /// One of the words that the slot spells out or has had, if the sentence has it or its like.
    fn by_words(
        &self,
        slot: &Slot,
        known: &[String],
        sentence: &str,
        taken: &[Option<Filled>],
    ) -> Option<Filled> {
        let is_free = |span: &Range<usize>| {
            taken
                .iter()
                .flatten()
                .filter_map(|it| it.source.as_ref())
                .all(|it| it.end <= span.start || span.end <= it.start)
        };
        let spelled =
            if slot.accepts("\"x\"") || slot.accepts("1") { Vec::new() } else { slot.values() };
        let choices = spelled.iter().chain(known).filter(|it| it.parse::<f64>().is_err());
        let said = choices
            .filter_map(|choice| Some((choice, find(sentence, unquoted(choice)).filter(is_free)?)));
        let is_denied = is_negated(sentence);
        let denial = spelled
            .iter()
            .find(|it| is_negated(it) == is_denied)
            .filter(|_| spelled.iter().any(|it| is_negated(it)));
        let (text, source) = match (
            denial,
            said.max_by_key(|(_, span)| (span.len(), std::cmp::Reverse(span.start))),
        ) {
            (Some(choice), _) => (choice, None),
            (_, Some((choice, span))) => (choice, Some(span)),
            _ => {
                let nearness = |choice: &String| {
                    words(sentence)
                        .iter()
                        .map(|word| self.matcher.similarity(choice, word))
                        .fold(0.0, f32::max)
                };
                (
                    spelled
                        .iter()
                        .map(|it| (it, nearness(it)))
                        .filter(|it| it.1 >= 0.6)
                        .max_by(|a, b| a.1.total_cmp(&b.1))?
                        .0,
                    None,
                )
            }
        };
        Some(Filled { text: text.clone(), source, is_spelled: spelled.contains(text) })
    }
}

fn marker(slot: usize) -> String {
    format!("\u{1}{slot}\u{1}")
}

/// The starts of the words on each side, if they say anything.
fn neighbours(before: &str, after: &str) -> [Option<String>; 2] {
    [before.split_whitespace().next_back(), after.split_whitespace().next()].map(|word| {
        let word = word?.to_lowercase().trim_matches(|it: char| !it.is_alphabetic()).to_owned();
        (word.len() > 1 && !["and", "the", "with"].contains(&&*word))
            .then(|| word.chars().take(4).collect())
    })
}

/// The first value that the slot takes. A capital at the start of a sentence makes no name.
fn by_value(
    slot: &Slot,
    known: &[String],
    unused: &mut Vec<Value>,
    sentence: &str,
) -> Option<Filled> {
    let wants_number = slot.accepts("1")
        && (!slot.accepts("a") || known.iter().any(|it| it.parse::<f64>().is_ok()));
    let kinds: &[Kind] =
        if wants_number { &[Kind::Number] } else { &[Kind::Quoted, Kind::Name, Kind::Number] };
    let is_name =
        |it: &Value| it.kind != Kind::Name || it.span.start > 0 || is_a_name(&it.text, sentence);
    let (index, text) = kinds.iter().find_map(|kind| {
        let of_kind = unused.iter().enumerate().filter(|(_, it)| it.kind == *kind && is_name(it));
        of_kind.into_iter().find_map(|(index, it)| Some((index, written(slot, &it.text)?)))
    })?;
    Some(Filled { text, source: Some(unused.remove(index).span), is_spelled: false })
}

/// "Ann buys", and not "Add", "The" or "There".
fn is_a_name(word: &str, sentence: &str) -> bool {
    let next = sentence[word.len()..].split_whitespace().next().unwrap_or_default();
    let is_common =
        "The A An It He She They There We You This That Her His Now Nobody Someone Then"
            .split(' ')
            .any(|it| word.split(' ').next() == Some(it));
    !is_common
        && (next.ends_with('s')
            || next.ends_with("ed")
            || ["should", "can", "will", "must"].contains(&next))
}

fn by_default(slot: &Slot, known: &[String], earlier: &[String]) -> Option<Filled> {
    let is_text = |it: &&String| it.parse::<f64>().is_err() && slot.values().is_empty();
    let again =
        earlier.iter().rev().filter(is_text).find(|it| known.contains(it) || it.starts_with('"'));
    let usual = known.iter().cloned().chain(slot.values()).chain(["1", "\"\""].map(String::from));
    let text = again
        .and_then(|it| written(slot, unquoted(it)))
        .into_iter()
        .chain(usual)
        .find(|it| it.is_empty() || slot.accepts(it))?;
    Some(Filled { text, source: None, is_spelled: false })
}

/// With quotes where the slot takes them itself.
fn written(slot: &Slot, value: &str) -> Option<String> {
    let is_grouped = value.split(',').skip(1).all(|it| it.len() == 3 && it.parse::<u16>().is_ok());
    let forms = [
        value.to_owned(),
        format!("\"{}\"", value.replace('"', "\\\"")),
        value.replace(',', "."),
        value.to_lowercase(),
        value.to_uppercase(),
        if is_grouped { value.replace(',', "") } else { value.to_owned() },
    ];
    forms.into_iter().find(|it| slot.accepts(it))
}

/// As whole words, in any case, with the quotes around them.
pub(super) fn find(text: &str, wanted: &str) -> Option<Range<usize>> {
    let (lower, wanted) = (text.to_ascii_lowercase(), wanted.to_ascii_lowercase());
    let is_edge =
        |it: Option<char>| it.is_none_or(|it| !it.is_alphanumeric() && it != '-' && it != '_');
    let forms =
        [format!("\"{wanted}\""), wanted.clone(), format!("{wanted}s"), format!("{wanted}es")];
    let spans = forms
        .iter()
        .flat_map(|form| lower.match_indices(form.as_str()).map(|(at, it)| at..at + it.len()));
    let mut spans = spans.take_while(|_| !wanted.trim().is_empty());
    let found = spans.find(|it| {
        is_edge(text[..it.start].chars().next_back()) && is_edge(text[it.end..].chars().next())
    })?;
    let is_cut =
        |it: &Value| it.kind == Kind::Quoted && it.span != found && it.span.contains(&found.start);
    (!values(text).iter().any(is_cut)).then_some(found)
}

pub(crate) fn arguments(pattern: &Pattern, step: &str) -> Vec<String> {
    let spans = pattern.arguments(step).ok().flatten().unwrap_or_default();
    spans.into_iter().map(|span| span.map_or("", |it| &step[it.range()]).to_owned()).collect()
}
