/// The words of a text or a programmer's name, in lower case.
///
/// Splits at punctuation, at changes of case and around digits. An apostrophe inside a word is dropped.
pub fn words(text: &str) -> Vec<String> {
    let characters: Vec<char> = text.chars().collect();
    let mut words = Vec::new();
    let mut word = String::new();
    for (index, &character) in characters.iter().enumerate() {
        let rest = &characters[index + 1..];
        let inner_apostrophe = matches!(character, '\'' | '’')
            && !word.is_empty()
            && rest.first().is_some_and(|next| next.is_alphabetic());
        if inner_apostrophe {
            continue;
        }
        let is_part = character.is_alphanumeric();
        if !word.is_empty() && (!is_part || starts_word(characters[index - 1], character, rest)) {
            words.push(std::mem::take(&mut word));
        }
        if is_part {
            word.extend(character.to_lowercase());
        }
    }
    words.extend(Some(word).filter(|word| !word.is_empty()));
    words
}

fn starts_word(previous: char, current: char, rest: &[char]) -> bool {
    // "HTMLView" has two words, but "URLs" has one.
    let ends_acronym = || match rest {
        ['s'] => false,
        ['s', after, ..] => after.is_lowercase(),
        [next, ..] => next.is_lowercase(),
        [] => false,
    };
    previous.is_numeric() != current.is_numeric()
        || current.is_uppercase()
            && (previous.is_lowercase() || previous.is_uppercase() && ends_acronym())
}

#[cfg(test)]
mod tests {
    #[track_caller]
    fn check(text: &str, expected: &str) {
        assert_eq!(super::words(text).join("|"), expected);
    }

    #[test]
    fn splits_names_and_prose() {
        check("btnSaveAll", "btn|save|all");
        check("ic_add_24dp", "ic|add|24|dp");
        check("HTMLView of URLs", "html|view|of|urls");
        check("Don’t ask 'again'…", "dont|ask|again");
        check("Größe ÄNDERN", "größe|ändern");
        check(" +- ", "");
    }
}
