//! Sets of characters, and Java's names for them.

use std::sync::LazyLock;

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

#[derive(Debug)]
pub(crate) struct Set {
    ascii: u128,
    class: ClassUnicode,
}

impl Set {
    pub fn new(class: ClassUnicode) -> Self {
        let ranges = class.iter().take_while(|range| range.start().is_ascii());
        let ascii = ranges.fold(0, |bits, range| {
            bits | (u128::MAX << range.start() as u32)
                & (u128::MAX >> (127 - (range.end() as u32).min(127)))
        });
        Self { ascii, class }
    }

    pub fn contains(&self, character: char) -> bool {
        if character.is_ascii() {
            return self.ascii >> character as u32 & 1 == 1;
        }
        let ranges = self.class.ranges();
        let index = ranges.partition_point(|range| range.end() < character);
        ranges.get(index).is_some_and(|range| range.start() <= character)
    }

    pub fn members(&self) -> impl Iterator<Item = char> {
        self.class.iter().flat_map(|range| range.start()..=range.end())
    }
}

pub(super) fn range(first: char, last: char) -> ClassUnicode {
    ClassUnicode::new([ClassUnicodeRange::new(first, last)])
}

pub(super) fn dot(takes_line_ends: bool) -> ClassUnicode {
    let ends =
        ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'].into_iter().filter(|_| !takes_line_ends);
    let mut class = ClassUnicode::new(ends.map(|end| ClassUnicodeRange::new(end, end)));
    class.negate();
    class
}

/// Adds the other case of each letter: of ASCII alone, unless `is_unicode`.
pub(super) fn fold(class: &mut ClassUnicode, is_unicode: bool) {
    let mut letters = class.clone();
    let limit = range('\0', if is_unicode { char::MAX } else { '\x7f' });
    letters.intersect(&limit);
    letters.case_fold_simple();
    letters.intersect(&limit);
    class.union(&letters);
}

/// `\d`, `\w` and their like, by the small letter.
pub(super) fn shorthand(letter: char, is_unicode: bool) -> Option<ClassUnicode> {
    static CLASSES: LazyLock<[Option<ClassUnicode>; 8]> = LazyLock::new(|| {
        let horizontal = r"[\t\p{Zs}\u{180e}]";
        let vertical = r"[\n-\r\u{85}\u{2028}\u{2029}]";
        ["[0-9]", r"\d", "[0-9A-Za-z_]", r"\w", r"[ \t-\r]", r"\s", horizontal, vertical]
            .map(written)
    });
    let index = match letter {
        'd' | 'w' | 's' => "d w s".find(letter)? + usize::from(is_unicode),
        'h' => 6,
        'v' => 7,
        _ => return None,
    };
    CLASSES[index].clone()
}

/// The name in `\p{…}`.
pub(super) fn property(name: &str, is_unicode: bool) -> Option<ClassUnicode> {
    let (name, is_unicode) =
        name.strip_prefix("Is").map_or((name, is_unicode), |name| (name, true));
    let wide = match name {
        "Alpha" | "javaAlphabetic" => r"\p{Alphabetic}",
        "Lower" | "javaLowerCase" => r"\p{Lowercase}",
        "Upper" | "javaUpperCase" => r"\p{Uppercase}",
        "Digit" | "javaDigit" => r"\d",
        "Alnum" => r"[\p{Alphabetic}\d]",
        "Punct" => r"\p{P}",
        "Graph" => r"[^\s\p{Cc}\p{Cn}]",
        "Print" => r"[^\p{Cc}\p{Cn}\p{Zl}\p{Zp}]",
        "Blank" => r"[\t\p{Zs}]",
        "Cntrl" | "javaISOControl" => r"\p{Cc}",
        "XDigit" => r"[\d\p{Hex_Digit}]",
        "Space" | "javaWhitespace" => r"\s",
        "javaSpaceChar" => r"\p{Z}",
        "javaLetter" => r"\p{L}",
        "javaLetterOrDigit" => r"[\p{L}\d]",
        "javaJavaIdentifierStart" | "javaUnicodeIdentifierStart" => r"[\p{L}\p{Nl}\p{Sc}\p{Pc}]",
        "javaJavaIdentifierPart" | "javaUnicodeIdentifierPart" => r"[\w\p{Sc}]",
        "L1" => r"[\x00-\xff]",
        "all" => r"\p{Any}",
        _ => {
            let block = ["In", "blk=", "block="].iter().find_map(|start| name.strip_prefix(start));
            let is_name = name.chars().all(|it| it.is_ascii_alphanumeric() || " _-=".contains(it));
            let named = |name: &str| written(&format!(r"\p{{{name}}}")).filter(|_| is_name);
            // There is no table of blocks here. The script of that name is close, and else any
            // character is taken, so that no step is wrongly called undefined.
            return named(name).or_else(|| Some(named(block?).unwrap_or_else(|| dot(true))));
        }
    };
    if is_unicode || !name.starts_with(char::is_uppercase) || name == "L1" {
        return written(wide);
    }
    written(&format!("[[:{}:]]", name.to_lowercase()))
}

fn written(class: &str) -> Option<ClassUnicode> {
    match regex_syntax::parse(class).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(class)) => Some(class),
        HirKind::Literal(only) => {
            str::from_utf8(&only.0).ok()?.chars().next().map(|it| range(it, it))
        }
        _ => None,
    }
}
