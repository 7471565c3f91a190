//! Icon recognition on real apps' pictures: `cargo bench -p reprose-matching --bench icons -- APK...`
//!
//! A picture's file name is its label: `ic_delete_white_24dp.png` should be read as `delete`.
//! Each name counts once, at its largest size. Names can lie, so this is a rough measure.

use std::{collections::BTreeMap, env, error::Error, fs::File, io::Read};

use reprose_matching::{Matcher, Picture, training::icon_classes, words};

const DECORATION: &[&str] = &[
    "ic", "abc", "action", "menu", "white", "black", "grey", "dark", "light", "holo", "dp",
    "baseline", "mtrl", "alpha", "material", "png",
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut pictures = BTreeMap::<String, Vec<u8>>::new();
    for path in env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        let mut archive = zip::ZipArchive::new(File::open(path)?)?;
        for index in 0..archive.len() {
            let mut member = archive.by_index(index)?;
            let name = member.name().rsplit('/').next().unwrap_or_default().to_owned();
            if name.ends_with(".png") && !name.ends_with(".9.png") {
                let mut bytes = Vec::new();
                member.read_to_end(&mut bytes)?;
                let largest = pictures.entry(name).or_default();
                if bytes.len() > largest.len() {
                    *largest = bytes;
                }
            }
        }
    }
    let mut outcomes = BTreeMap::<&str, usize>::new();
    for (file, bytes) in &pictures {
        let everything = (0, 0, i32::MAX, i32::MAX);
        let found = Picture::from_png(bytes)
            .and_then(|picture| Matcher::lexical().recognise_icon(&picture, everything));
        let outcome = match (class_of(file), &found) {
            (Some(class), Some(found)) if class == found => "named after a known icon: right",
            (Some(_), Some(_)) => "named after a known icon: wrong",
            (Some(_), None) => "named after a known icon: refused",
            (None, Some(_)) => "named otherwise: taken for an icon",
            (None, None) => "named otherwise: refused",
        };
        eprintln!("{file}\t{}\t{outcome}", found.as_deref().unwrap_or("-"));
        *outcomes.entry(outcome).or_default() += 1;
    }
    outcomes.iter().for_each(|(outcome, count)| println!("{count}\t{outcome}"));
    Ok(())
}

fn class_of(file: &str) -> Option<&'static str> {
    let mut words = words(file);
    words.retain(|word| !DECORATION.contains(&word.as_str()) && word.parse::<u32>().is_err());
    let name = words.join("_");
    icon_classes().find(|(class, files)| *class == name || files.contains(&&*name)).map(|it| it.0)
}
