//! Turns "expected X, saw Y" into a check on the screen that the steps led to.

use reprose_device::{Check, Event, Role, Screen, Selector};
use reprose_report::{Expectation, Should};

use crate::{moves::Guide, page::Page};

const SAME_WIDGET: f32 = 0.6;

/// An `Event::Expect` of what should be, and whether it holds. `None` if this screen cannot tell.
pub(crate) fn examine(
    expectation: &Expectation,
    guide: &Guide<'_>,
    page: &Page,
    screen: &Screen,
) -> Option<(Event, bool)> {
    let subject = expectation.subject.as_deref();
    let by_text = |text: &str| Selector { text: Some(text.into()), ..Selector::default() };
    let named = |wanted: fn(&crate::page::Control) -> bool| {
        let scored = page.controls.iter().zip(guide.phrase_scores(subject?, None, page));
        let fitting = scored.filter(|(control, score)| wanted(control) && *score >= SAME_WIDGET);
        fitting.max_by(|a, b| a.1.total_cmp(&b.1))?.0.selector.find(screen)
    };
    let (check, selector) = match &expectation.should {
        Should::Shown | Should::Absent if !expectation.exact => return None,
        Should::Shown
            if screen.toasts.iter().any(|it| contains(it, subject.unwrap_or_default())) =>
        {
            return Some((Event::Expect(Check::Shown, by_text(subject?)), true));
        }
        Should::Shown | Should::Absent => {
            let found = saying(screen, subject?).and_then(|it| screen.widgets[it].text.as_deref());
            let check =
                if expectation.should == Should::Shown { Check::Shown } else { Check::Absent };
            (check, by_text(found.or(subject)?))
        }
        Should::Checked(on) => {
            let control = named(|control| control.checked.is_some())?;
            let row = screen.row_of(control).unwrap_or(control);
            let mut parts = [control].into_iter().chain(screen.descendants(row));
            let checkable = parts.find(|&part| screen.widgets[part].checked.is_some())?;
            (Check::Checked(*on), Selector::of(screen, checkable))
        }
        Should::Enabled(on) => {
            (Check::Enabled(*on), Selector::of(screen, named(|it| it.tappable)?))
        }
        Should::Say { expected, observed } => {
            let widget = match observed {
                Some(observed) => saying(screen, observed).or_else(|| saying(screen, expected)),
                None => saying(screen, expected).or_else(|| named(|_| true)),
            }?;
            let text = screen.widgets[widget].text.as_deref().unwrap_or_default();
            let right = match observed {
                Some(observed) if contains(text, observed) => text.replacen(observed, expected, 1),
                _ if contains(text, expected) => text.into(),
                _ => expected.clone(),
            };
            let right =
                if right == text && !contains(text, expected) { expected.clone() } else { right };
            match Selector::of(screen, widget) {
                // The wrong text cannot name the widget once the bug is fixed.
                Selector { text: Some(_), .. } => (Check::Shown, by_text(&right)),
                selector => (Check::Says(right), selector),
            }
        }
    };
    let holds = check.holds(&selector, screen)?;
    Some((Event::Expect(check, selector), holds))
}

/// The shown widget with the shortest text that has these words.
fn saying(screen: &Screen, words: &str) -> Option<usize> {
    let shown = screen
        .widgets
        .iter()
        .enumerate()
        .filter(|(_, it)| it.shown_percent > 0 && it.role != Role::Web);
    let texts = shown.filter_map(|(index, widget)| Some((widget.text.as_deref()?, index)));
    texts
        .filter(|(text, _)| contains(text, words))
        .min_by_key(|(text, _)| text.len())
        .map(|it| it.1)
}

/// As whole words, so that "1 note" is not found in "11 notes".
fn contains(text: &str, words: &str) -> bool {
    let (text, words) = (text.to_lowercase(), words.to_lowercase());
    let is_edge = |next: Option<char>| !next.is_some_and(char::is_alphanumeric);
    !words.is_empty()
        && text.match_indices(&words).any(|(at, found)| {
            is_edge(text[..at].chars().next_back())
                && is_edge(text[at + found.len()..].chars().next())
        })
}

#[cfg(test)]
mod tests {
    use super::contains;

    #[test]
    fn words_are_found_whole_and_in_any_case() {
        assert!(contains("You have 1 Note.", "1 note"));
        assert!(!contains("11 notes", "1 note"));
        assert!(!contains("anything", ""));
    }
}
