//! How each generation of Cucumber-JVM reads a pattern.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Rules {
    /// 1 and 2: always a regex, which need only match the start of a step.
    RegexOnly,
    /// 3 and 4: also a regex if its first parentheses look like one.
    Guessing,
    /// 5 and 6: an expression is rewritten to a regex by replacing text, which forgives much.
    Rewriting,
    /// 7 and later.
    #[default]
    Grammar,
}

impl Rules {
    pub fn of_version(version: &str) -> Option<Self> {
        let major =
            version.trim_start_matches(['[', '(']).split(|it: char| !it.is_ascii_digit()).next()?;
        Some(match major.parse().ok()? {
            0..=2_u32 => Self::RegexOnly,
            3 | 4 => Self::Guessing,
            5 | 6 => Self::Rewriting,
            _ => Self::Grammar,
        })
    }

    /// The regular expression, if the pattern is one.
    pub fn as_regex(self, pattern: &str) -> Option<&str> {
        if self == Self::RegexOnly || pattern.starts_with('^') || pattern.ends_with('$') {
            return Some(pattern);
        }
        let between_slashes = pattern.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
        between_slashes.or_else(|| {
            let mut groups =
                pattern.match_indices('(').filter_map(|(at, _)| pattern[at + 1..].split_once(')'));
            let (inside, _) = groups.find(|(inside, _)| !inside.is_empty())?;
            (self == Self::Guessing && inside.contains(['[', ']', '.', '+', '*']))
                .then_some(pattern)
        })
    }

    /// The names in an expression's braces.
    pub fn type_names(pattern: &str) -> Vec<&str> {
        let opened = pattern.match_indices('{');
        opened.filter_map(|(at, _)| Some(pattern[at + 1..].split_once('}')?.0)).collect()
    }
}

/// The regular expressions of `{int}`, `{string}` and the rest.
pub fn built_in_type(name: &str, rules: Rules) -> Option<Vec<String>> {
    let regexes: &[&str] = match name {
        "int" | "byte" | "short" | "long" | "biginteger" => &[r"-?\d+", r"\d+"],
        "float" | "double" | "bigdecimal" if rules <= Rules::Guessing => &[r"-?\d*[.,]\d+"],
        // Cucumber takes the separators from the feature's language. Here both ways are accepted.
        "float" | "double" | "bigdecimal" => &[
            r"[-+]?(?=\.?\d)(?:\d+(?:,\d+)*)?(?:\.\d+)?(?:E[-+]?\d+)?",
            r"[-+]?(?=,?\d)(?:\d+(?:\.\d+)*)?(?:,\d+)?(?:E[-+]?\d+)?",
        ],
        "word" => &[r"[^\s]+"],
        "string" => &[r#""[^"\\]*+(?:\\.[^"\\]*+)*+""#, r"'[^'\\]*+(?:\\.[^'\\]*+)*+'"],
        "" => &[".*"],
        _ => return None,
    };
    Some(regexes.iter().map(|regex| (*regex).to_owned()).collect())
}
