//! Steps that give a field a value: "type X into Y", "set Y to X", "leave Y empty".

use crate::{
    Action, Step, Value, WidgetWord,
    lexicon::{DETERMINERS, PREPOSITIONS},
    phrase::{EXAMPLES, Phrase},
    reading::Draft,
    tokens::{Kind, Labels, Token, Tokens},
    touching,
    values::{self, DESCRIPTIONS},
};

/// Nouns for what is typed, and not chosen from a list.
pub(crate) const TYPED: &str =
    "name names title text address url uri link server host hostname port
    password passphrase pin username login email e-mail description amount price number value field
    fields content contents note comment message query term keyword path filename code phone weight
    height quantity distance age label nickname credentials details information info form word";

/// "type VALUE in FIELD", "enter FIELD", "fill in FIELD with VALUE".
pub(crate) fn entries(object: &[Token], labels: &Labels) -> Vec<Draft> {
    if let Some(index) = object.seek("and")
        && [&object[..index], &object[index + 1..]]
            .iter()
            .all(|part| is_given(part) && part.has("in into as for"))
    {
        return [entries(&object[..index], labels), entries(&object[index + 1..], labels)].concat();
    }
    let starts_with_field = object.at(0, "in into") && object.has("field box bar");
    let object = object.skipping("in into out up down :");
    if let Some(index) = object.seek("in into inside on as for to under at").filter(|&index| {
        let is_purpose =
            object.at(index, "to") && object.get(index + 1).and_then(Token::verb).is_some();
        let is_example = object[..index].has("such") || object.at(index + 1, "example instance");
        index > 0 && !is_purpose && !is_example
    }) {
        let (value, field) = (&object[..index], &object[index + 1..]);
        if object.at(index, "as") && is_given(field) && !is_given(value) {
            return fill(value, field, labels);
        }
        if !is_given(value)
            && let Some(place) = touching::place(field, labels, false)
                .filter(|place| !place.step.exact || place.step.widget == Some(WidgetWord::Screen))
        {
            return [place].into_iter().chain(entries(value, labels)).collect();
        }
        let mut drafts = fill(field, value, labels);
        if let Some(last) = drafts.last_mut() {
            let named = field_phrase(value, labels).name.filter(|_| !is_given(value));
            match last.step.target {
                None => last.step.target = named,
                Some(_) => last.step.other_targets.extend(named),
            }
        }
        return drafts;
    }
    if let Some(index) = object.seek("with of : =").filter(|&index| is_given(&object[index + 1..]))
    {
        return fill(&object[..index], &object[index + 1..], labels);
    }
    let names_field = starts_with_field || object.last().is_some_and(|last| last.is("field box"));
    if names_field && object.iter().filter(|token| token.is_quote()).count() < 2 {
        return fill(object, &[], labels);
    }
    let parts = object.split(|token| token.is("and ,") && !object.has(EXAMPLES));
    let mut drafts = Vec::new();
    for part in parts.filter(|part| !part.is_empty()) {
        let mut field = part.to_vec();
        field.retain(|token| !token.is_quote() && !values::is_literal(token));
        drafts.extend(fill(&field, part, labels));
    }
    if drafts.is_empty() { fill(&[], &[], labels) } else { drafts }
}

/// "type milk" gives the value, where "enter surname" names the field.
pub(crate) fn bare_value(object: &[Token]) -> Option<Vec<Draft>> {
    let [only] = object else { return None };
    let is_value = only.kind == Kind::Word
        && !only.is(TYPED)
        && !only.is(DESCRIPTIONS)
        && !only.is("it them in");
    let values = vec![values::literal(only.raw)];
    is_value.then(|| vec![Step { action: Action::Type, values, ..Step::default() }.into()])
}

fn is_given(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| token.is_quote() || values::is_literal(token))
}

/// The field that the words name, without what they say of its value.
fn field_phrase<'a>(tokens: &[Token<'a>], labels: &Labels) -> Phrase<'a> {
    let whole = Phrase::read(tokens, labels);
    if whole.exact {
        return whole;
    }
    let end = tokens.seek("or than containing").unwrap_or(tokens.len());
    let mut words = tokens[..end].to_vec();
    let keeps_number = words.has("phone account card page serial port");
    words.retain(|token| {
        token.label > 1
            || token.is("number") && keeps_number
            || !token.is(DESCRIPTIONS) && !token.is(",")
    });
    let starts_late = words.skipping(DETERMINERS).at(0, PREPOSITIONS)
        || words.skipping(DETERMINERS).at(0, EXAMPLES);
    let phrase = if starts_late { Phrase::default() } else { Phrase::read(&words, labels) };
    Phrase {
        indefinite: false,
        others: Vec::new(),
        region: whole.region,
        widget: whole.widget,
        ..phrase
    }
}

/// One step for each field that `fields` lists.
pub(crate) fn fill(fields: &[Token], value: &[Token], labels: &Labels) -> Vec<Draft> {
    let mut given = values::read(value);
    if given.is_empty() {
        let is_text = !fields.is_empty()
            && (1..=3).contains(&value.len())
            && fields.first().map(|first| &first.range) != value.first().map(|first| &first.range)
            && !(value.has(DETERMINERS)
                || value.has(DESCRIPTIONS)
                || value.has(TYPED)
                || value.has("it"));
        given.push(if is_text { values::literal(&value.written()) } else { Value::Any });
    }
    let (first, second) = match fields.seek("and") {
        Some(index) if index > 0 => (&fields[..index], Some(&fields[index + 1..])),
        _ => (fields, None),
    };
    let mut drafts = Vec::new();
    for field in [first].into_iter().chain(second) {
        let phrase = field_phrase(field, labels);
        drafts.extend(touching::places(&phrase, labels));
        let widget = phrase.widget.map(|_| WidgetWord::Field);
        let step = Step { action: Action::Type, values: given.clone(), widget, ..phrase.step() };
        drafts.push(Draft { refers_back: phrase.refers_back, ..step.into() });
    }
    drafts
}

/// "set FIELD to VALUE" and "set VALUE as FIELD". `None` if the words give no value.
pub(crate) fn setting(object: &[Token], labels: &Labels) -> Option<Vec<Draft>> {
    let Some(index) = object.seek("to as with = into").filter(|&index| index > 0) else {
        let phrase = Phrase::read(object, labels);
        let is_typed = phrase.head.last().is_some_and(|last| last.is(TYPED))
            || !phrase.exact && !values::read(&phrase.head).is_empty();
        return is_typed.then(|| entries(object, labels));
    };
    let (mut field, mut value) = (&object[..index], &object[index + 1..]);
    if object.at(index, "as") && field.iter().any(values::is_literal) && !is_given(value) {
        let mut drafts = fill(value, field, labels);
        if !field.has(DETERMINERS)
            && let Some(last) = drafts.last_mut()
        {
            last.step.values = vec![values::literal(&field.written())];
        }
        return Some(drafts);
    }
    field = &field[..field.seek("from").unwrap_or(field.len())];
    let mut drafts = Vec::new();
    if let Some(at) = value.seek("in under")
        && let Some(place) = touching::place(&value[at + 1..], labels, false)
    {
        drafts.push(place);
        value = &value[..at];
    }
    if value.len() == 1 && value.at(0, "on off true false enabled disabled") {
        drafts.extend(touching::toggles(Some(value.at(0, "on true enabled")), field, labels));
        return Some(drafts);
    }
    let unquoted = |value: &Value| !matches!(value, Value::Literal(text) if !text.contains(|c: char| !c.is_alphabetic() && c != ' '));
    if field.has(TYPED)
        || value.has("something anything")
        || values::read(value).iter().any(unquoted)
    {
        drafts.extend(fill(field, value, labels));
        return Some(drafts);
    }
    // A choice: open the setting, then pick the value.
    drafts.extend(touching::touches(Action::Tap, field, labels));
    drafts.retain(|draft| draft.step.target.is_some() || draft.step.action != Action::Tap);
    drafts.iter_mut().for_each(|draft| draft.step.optional = true);
    let mut choice =
        Step { action: Action::Tap, ..Phrase::read(value.skipping(EXAMPLES), labels).step() };
    choice
        .values
        .extend(choice.target.as_deref().filter(|_| !choice.indefinite).map(values::literal));
    drafts.push(choice.into());
    Some(drafts)
}

/// "leave FIELD empty", "clear the FIELD". `None` if the words empty no field.
pub(crate) fn emptying(lemma: &str, object: &[Token], labels: &Labels) -> Option<Vec<Draft>> {
    let empties = match lemma {
        "leave" | "keep" | "make" => {
            object.last().is_some_and(|last| last.is("empty blank"))
                || lemma == "leave" && object.has("empty blank")
        }
        "clear" | "empty" | "erase" => object.has(TYPED),
        "delete" | "remove" => object.has("text value contents characters"),
        _ => false,
    };
    if !empties {
        return None;
    }
    let start = object.seek("in from of").map_or(0, |index| index + 1);
    let mut field = object[start..].to_vec();
    if let Some(value) = field.seek("value text") {
        // What follows "the default value" is that value, and not the field.
        field.truncate(value);
        field.retain(|token| !token.is("all default current existing"));
    }
    Some(left_empty(&field, labels))
}

pub(crate) fn left_empty(fields: &[Token], labels: &Labels) -> Vec<Draft> {
    let mut drafts = fill(fields.skipping("in out"), &[], labels);
    for draft in drafts.iter_mut().filter(|draft| draft.step.action == Action::Type) {
        draft.step.values = vec![Value::Empty];
    }
    drafts
}
