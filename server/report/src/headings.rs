//! Tells which part of a report a heading or a template's question opens.

use crate::text::pattern;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Section {
    Title,
    Description,
    Steps,
    Expected,
    Actual,
    /// Versions, logs, screenshots, ideas for a fix.
    Aside,
}

/// The section that a sentence opens, and the offset at which that section's own text starts.
pub(crate) fn opening(sentence: &str, is_marked: bool) -> Option<(Section, usize)> {
    let cue = pattern!(
        r"(?i)^(?:in order )?to (?:reproduce|replicate|repro|trigger)",
        r"(?: (?:it|this|that|the|bug|issue|crash|problem|error))*(?:, *| +(?:just|simply|you) )",
    );
    if let Some(found) = cue.find(sentence) {
        return Some((Section::Steps, found.end()));
    }
    let end = pattern!(r":-?(?: |$)|\?| - |:\b").find(sentence);
    let head = sentence[..end.map_or(sentence.len(), |end| end.start())].to_lowercase();
    let head = pattern!(r"\([^)]*\)?").replace_all(&head, "");
    let head = head.trim_matches(|character: char| !character.is_alphanumeric());
    let words = head.split(' ').count();
    let is_key = is_marked || end.is_some();
    let section = if words <= if is_key { 16 } else { 7 } && names_steps(head, is_key) {
        Section::Steps
    } else if words <= 12 {
        other_section(head, is_key)?
    } else {
        return None;
    };
    Some((section, end.map_or(sentence.len(), |end| end.end())))
}

fn names_steps(head: &str, is_key: bool) -> bool {
    let alone = pattern!(
        r"^(?:str|s2r|(?:the |my |test |exact )?steps?(?: taken| followed| i took)?|procedure",
        r"|(?:test )?scenario|test ?case|what (?:did you do|i did|were you doing)|repro\w*(?:ce|tion)|repro)$",
    );
    let phrase = pattern!(
        r"\b(?:steps?|how|ways?|instructions?)\b.*\b(?:re-?produc\w+|replicat\w+|re-?create|repro|trigger|duplicate)\b",
        r"|^(?:to )?(?:reproduce|replicate)\b|^to (?:recreate|repeat)$|^repro\w* (?:steps|scenario|procedure)",
    );
    let announces = pattern!(
        r"\b(?:following|these) steps\b|\bdo the following$|\bsteps (?:are|below)\b|\breproduc\w+ (?:it |this )?(?:by|as follows|like this|with)$"
    );
    let denies = pattern!(r"n't|\b(?:not|no|unable|cannot|often)\b");
    alone.is_match(head)
        || (phrase.is_match(head) || is_key && announces.is_match(head)) && !denies.is_match(head)
}

fn other_section(head: &str, is_key: bool) -> Option<Section> {
    let expected = pattern!(
        r"^(?:(?:the )?(?:expected|desired|intended)(?: (?:behaviou?rs?|results?|outcomes?|output))?|expectations?",
        r"|what (?:is|was|did you|do you|you|i) (?:the )?expect.*|what should .*)$",
    );
    let actual = pattern!(
        r"^(?:(?:actual|observed|current)(?: (?:behaviou?rs?|results?|outcomes?|output))?|results?|outcome",
        r"|what (?:do|did) you see.*|what (?:actually |does )?happen.*|behaviou?r|symptoms?)$",
    );
    let description = pattern!(
        r"^(?:(?:bug |issue |problem |short |brief )?(?:description|summary)|describe (?:the|your) \w+",
        r"|(?:the )?(?:bug|issue|problem)|title|pre-?conditions?|prerequisites?)$",
    );
    let aside = pattern!(
        r"^(?:(?:\w+ )?(?:environment|screenshots?|logs?|logcat|stack ?traces?|workarounds?|solution|fix|analysis|cause)",
        r"|(?:additional|other|general|device|system|debug) (?:context|info\w*|details|notes)|smartphone",
        r"|what version.*|would you like.*|please provide any additional.*|recording of the bug|versions|checklist)$",
    );
    let version = pattern!(r"^(?:(?:\w+ ){0,2}version|devices?|os|phone|operating system)$");
    if expected.is_match(head) {
        Some(Section::Expected)
    } else if actual.is_match(head) {
        Some(Section::Actual)
    } else if description.is_match(head) {
        Some(Section::Description)
    } else {
        (aside.is_match(head) || is_key && version.is_match(head)).then_some(Section::Aside)
    }
}

/// What a template says to its user, and the user left in.
pub(crate) fn is_template(sentence: &str) -> bool {
    pattern!(
        r"(?i)^(?:a clear and concise|if applicable|add any other context|tell us\b|describe (?:what|how|here)",
        r"|please (?:tell|describe|provide|include|fill|complete|use labels|attach|list|explain|search)",
        r"|provide (?:a|any|an) |list the steps|(?:first|second|third) step\W*$|and so on|step \w+\W*$",
        r#"|(?:go to|click on|tap on|scroll down to) ['"]?\.{3,}['"]?$|(?:same as|see) (?:above|below|title))"#,
    )
    .is_match(sentence)
}

/// A heading that a manual has and a bug report has not.
pub(crate) fn is_manual_heading(heading: &str) -> bool {
    pattern!(
        r"(?i)^\W*(?:install(?:ation|ing)?|usage|licen[cs]e|contribut\w+|features|getting started|quick ?start",
        r"|build(?:ing)?|downloads?|changelog|unreleased|credits|requirements|faq|documentation|troubleshooting)\W*$",
    )
    .is_match(heading)
}
