//! Simplifies a text that a failure needs, so that what is left shows the cause.

use crate::{Failing, Mark, Trial, reduce};

/// Odd texts are cut letter by letter only for this many replays.
const MOST_CUTS: usize = 16;

/// The plainest and shortest text found for which `fails` holds, as it does for `text`.
pub fn simplify_text<E>(
    text: &str,
    mut fails: impl FnMut(&str) -> Result<bool, E>,
) -> Result<String, E> {
    let plain = if text.bytes().all(|byte| byte.is_ascii_digit()) { "9" } else { "a" };
    let is_plain = text.chars().all(|letter| letter.is_ascii_alphanumeric());
    if text.is_empty() || is_plain && text.len() == 1 {
        return Ok(text.into());
    }
    let mut odd: Vec<char> = Vec::new();
    for letter in text.chars().filter(|letter| !letter.is_ascii()) {
        odd.extend((odd.len() < 3 && !odd.contains(&letter)).then_some(letter));
    }
    for simple in std::iter::once(plain.into()).chain(odd.iter().map(char::to_string)) {
        if simple == text || fails(&simple)? {
            return Ok(simple);
        }
    }
    let lines = |count: usize| vec![plain; count].join("\n");
    let letters = |count: usize| plain.repeat(count);
    let shapes: [(&dyn Fn(usize) -> String, usize); 2] =
        [(&lines, text.split('\n').count()), (&letters, text.chars().count())];
    for (shape, count) in shapes {
        if count > 1 && fails(&shape(count))? {
            return least(count, |count| fails(&shape(count))).map(shape);
        }
    }
    let mut cuts = 0;
    let mut replay = |letters: &[char]| {
        cuts += 1;
        Ok(match cuts <= MOST_CUTS {
            false => Trial::GiveUp,
            true if fails(&String::from_iter(letters))? => {
                Trial::Fails(vec![Mark::default(); letters.len()])
            }
            true => Trial::Passes,
        })
    };
    let letters: Vec<char> = text.chars().collect();
    let marks = vec![Mark::default(); letters.len()];
    let suspicion = |letter: &char| if letter.is_ascii_alphanumeric() { 1.0 } else { 20.0 };
    Ok(String::from_iter(reduce(Failing::new(letters, marks), suspicion, &mut replay)?.items))
}

/// The least count that fails, given that `most` does and 1 does not.
pub fn least<E>(most: usize, mut fails: impl FnMut(usize) -> Result<bool, E>) -> Result<usize, E> {
    let (mut passing, mut failing) = (1, most);
    while passing + 1 < failing {
        let middle = passing.midpoint(failing);
        *(if fails(middle)? { &mut failing } else { &mut passing }) = middle;
    }
    Ok(failing)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str, fails: impl Fn(&str) -> bool) -> String {
        simplify_text(text, |text| Ok::<_, ()>(fails(text))).unwrap()
    }

    #[test]
    fn what_is_left_shows_the_cause() {
        assert_eq!(check("Café 😀", |text| !text.is_empty()), "a");
        assert_eq!(check("Café 😀", |text| text.chars().any(|it| it.len_utf16() == 2)), "😀");
        assert_eq!(check(&"é line\n".repeat(9), |text| text.lines().count() > 3), "a\na\na\na");
        assert_eq!(check("a long title", |text| text.len() > 4), "aaaaa");
        assert_eq!(check("123456789", |text| text.parse::<u8>().is_err()), "999");
        assert_eq!(check("Bill's list", |text| text.contains('\'')), "'");
    }
}
