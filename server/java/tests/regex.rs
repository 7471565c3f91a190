//! Holds the engine to `java.util.regex` itself.

use std::{fs, process::Command};

use reprose_java::{CutOff, Regex};

const TEXTS: [&str; 14] =
    ["", "a", "b", "ab", "aa", "aab", "abab", "A", "é", "É", "1", "a 1", "a.b", "-"];

fn verdict(regex: &str, text: &str) -> &'static str {
    match Regex::new(regex, false).map(|regex| regex.groups(text, false)) {
        Ok(Ok(Some(_))) => "match",
        Ok(_) => "no",
        Err(_) => "invalid",
    }
}

fn random_regex(random: &mut fastrand::Rng, depth: usize) -> String {
    let atoms = [
        "a", "b", ".", r"\w", r"\d", "[ab]", "[^a]", " ", r"\.", "^", "$", "(?i)a", "é", "(?<=a)",
        "(?<!b)",
    ];
    let openings = ["(", "(?:", "(?>", "(?=", "(?!", "(?iu:"];
    let quantifiers =
        ["", "", "", "?", "*", "+", "*?", "+?", "??", "*+", "++", "{2}", "{1,2}", "{0,}?"];
    let mut regex = String::new();
    for _ in 0..random.usize(1..4) {
        regex += &match depth > 0 && random.usize(..3) == 0 {
            true => format!(
                "{}{})",
                openings[random.usize(..openings.len())],
                random_regex(random, depth - 1)
            ),
            false => atoms[random.usize(..atoms.len())].into(),
        };
        regex += quantifiers[random.usize(..quantifiers.len())];
        regex += if random.usize(..6) == 0 { "|" } else { "" };
    }
    regex
}

#[test]
fn chosen_and_random_expressions_get_the_verdict_of_java() {
    let chosen = r"\p{Alpha}+ \p{IsAlphabetic} \p{L} \P{L} \p{Lu} \p{IsLatin} \p{Punct} \p{javaLowerCase} \p{Nope} \pL
        (?U)\w (?U)\p{Alpha} (?i)é (?iu)é (?i)[a-c]+ (?i)[^a] [a-z&&[^b]]+ [a[1]] []a] [a-] [b-a] [\w-.]+ [^\W\d] [a
        \Qa.b\E \Qa.b [\Q-\E] \x61 \x{e9} \u00e9 \0141 \141 \y \_ \- a\h1 a\sB? (a)\1b? (?<n>ab)\k<n> \k<n> (?<1>a)
        (?x)a#c a{ a{int} a} a] {2} *a a** a) (a (?z)a \Aa\z a\b.b a\Bb (?:a|ab)++ (a*)*b (?s). \R \X (?-i:a)";
    let mut regexes: Vec<String> = chosen.split_whitespace().map(String::from).collect();
    let mut random = fastrand::Rng::with_seed(1);
    regexes.extend((0..600).map(|_| random_regex(&mut random, 2)));
    let cases: Vec<_> = regexes.iter().flat_map(|regex| TEXTS.map(|text| (regex, text))).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(
        &file,
        cases.iter().map(|(regex, text)| format!("{regex}\t{text}\n")).collect::<String>(),
    )
    .unwrap();
    let judge = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/Judge.java");
    let output = Command::new("java").arg(judge).arg(file.path()).output().expect("a JDK");
    let verdicts = String::from_utf8(output.stdout).unwrap();
    assert_eq!(
        verdicts.lines().count(),
        cases.len(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let differing = cases
        .iter()
        .zip(verdicts.lines())
        .filter(|((regex, text), java)| verdict(regex, text) != *java);
    assert_eq!(differing.collect::<Vec<_>>(), []);
}

#[test]
fn endless_backtracking_is_cut_off_and_a_long_text_is_not() {
    let endless = Regex::new(r"^(a+)+\1b$", false).unwrap();
    assert_eq!(endless.groups(&"a".repeat(60), false), Err(CutOff));
    let long = Regex::new(r"^(?:a|b)*c$", false).unwrap();
    assert_eq!(long.groups(&("ab".repeat(200_000) + "c"), false), Ok(Some(vec![])));
    assert!(Regex::new(&"(".repeat(100_000), false).is_err());
    assert!(Regex::new("(((a{999}){999}){999}){999}", false).is_err());
}
