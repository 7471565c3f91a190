//! Finds the versions of Android on which the reporter saw the bug.

use crate::text::pattern;

/// Each API level with the first release that had it.
#[rustfmt::skip]
const RELEASES: &[([u32; 3], u32)] = &[
    ([1, 5, 0], 3), ([1, 6, 0], 4), ([2, 0, 0], 5), ([2, 1, 0], 7), ([2, 2, 0], 8), ([2, 3, 0], 9),
    ([2, 3, 3], 10), ([3, 0, 0], 11), ([3, 1, 0], 12), ([3, 2, 0], 13), ([4, 0, 0], 14),
    ([4, 0, 3], 15), ([4, 1, 0], 16), ([4, 2, 0], 17), ([4, 3, 0], 18), ([4, 4, 0], 19),
    ([5, 0, 0], 21), ([5, 1, 0], 22), ([6, 0, 0], 23), ([7, 0, 0], 24), ([7, 1, 0], 25),
    ([8, 0, 0], 26), ([8, 1, 0], 27), ([9, 0, 0], 28), ([10, 0, 0], 29), ([11, 0, 0], 30),
    ([12, 0, 0], 31), ([13, 0, 0], 33), ([14, 0, 0], 34), ([15, 0, 0], 35), ([16, 0, 0], 36),
];

#[rustfmt::skip]
const NAMES: &[(&str, u32)] = &[
    ("froyo", 8), ("gingerbread", 10), ("honeycomb", 11), ("icecreamsandwich", 15), ("ics", 15),
    ("jellybean", 16), ("kitkat", 19), ("lollipop", 21), ("marshmallow", 23), ("nougat", 24),
    ("oreo", 26), ("androidl", 21), ("androidm", 23), ("androidn", 24), ("androido", 26),
    ("androidp", 28), ("androidpie", 28), ("androidq", 29),
];

/// `prose` is the report without markup and logs; `source` is searched for build labels.
pub(crate) fn api_levels(prose: &str, source: &str) -> Vec<u32> {
    let is_well = pattern!(
        r"(?i)\bworks?\b|\bworked\b|\bfine\b|(?:not|n't|no|never) (?:\w+ )?(?:crash|occur|happen|reproduc|affect|problem|issue)|\bnot on\b|\b(?:min|target|compile) ?sdk|\be\.g\. "
    );
    let is_ill = pattern!(r"(?i)(?:not|n't|stopped) work");
    let prose =
        pattern!(r"(?im)^(android version|os version|android|os)\W*\n").replace_all(prose, "$1: ");
    let mut levels = Vec::new();
    for clause in pattern!(r"\n|\. |;|\b(?:but|while|whereas)\b").split(&prose) {
        if !is_well.is_match(clause) || is_ill.is_match(clause) {
            levels.extend(in_clause(&clause.to_lowercase()));
        }
    }
    let build =
        pattern!(r"\w/[\w.-]+:(\d+(?:\.\d+)*)/[\w.]+/|ANDROID_VERSION\W{1,4}(\d+(?:\.\d+)*)");
    levels.extend(
        build
            .captures_iter(source)
            .filter_map(|found| of_release(found.get(1).or(found.get(2))?.as_str())),
    );
    levels.sort_unstable();
    levels.dedup();
    levels
}

fn in_clause(clause: &str) -> Vec<u32> {
    let api =
        pattern!(r"\b(?:api|sdk)(?: level| version)?\W{0,3}(\d\d?)\b|android versions? ([23]\d)\b");
    let release = pattern!(
        r"\b(?:android|os|operating system|lollipop|marshmallow|nougat|oreo|kitkat)(?: os| versions?| ver| [a-z]+ ?\()?[ :(=-]*v?\.?(\d\d?(?:\.\d){0,2})\b",
        r"|\b(?:nexus|pixel|galaxy|moto) [\w ]{1,12}(?:\(|, |with |running )(\d\d?(?:\.\d){1,2})\b",
    );
    let name = pattern!(
        r"\b(?:froyo|gingerbread|honeycomb|ice ?cream ?sandwich|ics|jelly ?bean|kit ?kat|lollipop|marshmallow|nougat|oreo|android (?:[l-q]|pie))\b"
    );
    let numbers = |regex: &regex::Regex| -> Vec<&str> {
        regex
            .captures_iter(clause)
            .filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()))
            .collect()
    };
    let mut levels: Vec<u32> = numbers(api).iter().filter_map(|level| level.parse().ok()).collect();
    levels.retain(|level| (3..=40).contains(level));
    levels.extend(numbers(release).into_iter().filter_map(of_release));
    if levels.is_empty() {
        levels.extend(name.find_iter(clause).filter_map(|found| {
            let written = found.as_str().replace(' ', "");
            NAMES.iter().find(|(name, _)| *name == written).map(|(_, level)| *level)
        }));
    }
    levels
}

fn of_release(release: &str) -> Option<u32> {
    let mut parts = release.split('.').map(|part| part.parse().unwrap_or(0));
    let version: [u32; 3] = std::array::from_fn(|_| parts.next().unwrap_or(0));
    let (first, level) = RELEASES.iter().rev().find(|(first, _)| *first <= version)?;
    // "Foo for Android 2.7" is the app's own version.
    (first[..2] == version[..2]).then_some(*level)
}
