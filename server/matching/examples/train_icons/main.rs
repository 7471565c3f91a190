//! Trains the icon recogniser on folders of SVG files. `docs/matching.md` has the command.

mod drawing;

use std::{env, error::Error, fs, path::PathBuf};

use fastrand::Rng;
use reprose_matching::training::{Glyph, Trainer, dot, icon_classes, softmax};
use resvg::usvg::{Options, Resolvers, Tree};

const HIDDEN: usize = 160;
const DRAWINGS_OF_A_CLASS: usize = 900;
const DRAWINGS_OF_OTHERS: usize = 40_000;
const DRAWN_GEARS: usize = 30;
const EPOCHS: usize = 8;
const BATCH: usize = 64;
/// Endings that name a style of the same icon.
const STYLES: &[&str] = &["_fill", "_outline", "_outlined", "_sharp", "_border", "_lg"];

struct Icon {
    name: String,
    tree: Tree,
    features: Vec<f32>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [weights, folders @ ..] = &arguments[..] else {
        return Err("usage: train_icons WEIGHTS SVG_FOLDER...".into());
    };
    let mut icons = read_icons(folders)?;
    let random = &mut Rng::with_seed(1);
    for _ in 0..DRAWN_GEARS {
        icons.extend(parse("gear", &drawing::gear(random))?);
    }
    let mut examples = draw_examples(&icons, random)?;
    let mut trainer = Trainer::new(Glyph::FEATURES, HIDDEN, icon_classes().count() + 1, random);
    for epoch in 0..EPOCHS {
        random.shuffle(&mut examples);
        let mut loss = 0.0;
        for batch in examples.chunks(BATCH) {
            for (features, class) in batch {
                trainer.learn(features, |logits| {
                    let mut slopes = softmax(logits);
                    loss -= slopes[*class].max(1e-9).ln();
                    slopes[*class] -= 1.0;
                    slopes
                });
            }
            trainer.step(0.003 * (1.0 - epoch as f32 / EPOCHS as f32), 0.03);
        }
        eprintln!("epoch {epoch}: loss {:.3}", loss / examples.len() as f32);
    }
    Ok(fs::write(weights, trainer.network.to_bytes())?)
}

fn read_icons(folders: &[PathBuf]) -> Result<Vec<Icon>, Box<dyn Error>> {
    let mut icons = Vec::new();
    for folder in folders {
        let entries = fs::read_dir(folder).map_err(|it| format!("{}: {it}", folder.display()))?;
        let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        paths.sort();
        for path in paths.iter().filter(|path| path.extension().is_some_and(|it| it == "svg")) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().replace('-', "_");
            let name = STYLES.iter().find_map(|it| name.strip_suffix(it)).unwrap_or(&name);
            icons.extend(parse(name, &fs::read_to_string(path)?)?);
        }
    }
    Ok(icons)
}

/// `None` for a blank picture.
fn parse(name: &str, svg: &str) -> Result<Option<Icon>, Box<dyn Error>> {
    let tree = Tree::from_str(svg, &Options::default(), &Resolvers::default())?;
    Ok(drawing::plain(&tree).features().map(|features| Icon { name: name.into(), tree, features }))
}

fn draw_examples(icons: &[Icon], random: &mut Rng) -> Result<Vec<(Vec<f32>, usize)>, String> {
    let mut examples = Vec::new();
    let mut add = |glyph: Glyph, class| examples.extend(glyph.features().map(|it| (it, class)));
    let mut known: Vec<&Icon> = Vec::new();
    for (class, (name, files)) in icon_classes().enumerate() {
        let members: Vec<&Icon> = icons.iter().filter(|it| files.contains(&&*it.name)).collect();
        if members.is_empty() {
            return Err(format!("no file in these folders shows {name}"));
        }
        let most_degrees = match name {
            "settings" | "sync" | "refresh" | "attach" | "wrench" => 180.0,
            "edit" | "search" => 10.0,
            _ => 4.0,
        };
        for member in members.iter().cycle().take(DRAWINGS_OF_A_CLASS) {
            add(drawing::varied(&member.tree, most_degrees, random), class);
        }
        known.extend(members);
    }
    let others: Vec<&Icon> =
        icons.iter().filter(|icon| !known.iter().any(|it| is_akin(icon, it))).collect();
    eprintln!("{} files of known icons, {} of others", known.len(), others.len());
    let other = icon_classes().count();
    for icon in others.iter().cycle().take(DRAWINGS_OF_OTHERS) {
        add(drawing::varied(&icon.tree, 4.0, random), other);
    }
    // Plain discs and squares are common on screens, and mean nothing.
    let plain = others.iter().filter(|icon| ["circle", "square"].contains(&&*icon.name));
    for icon in plain.cycle().take(DRAWINGS_OF_A_CLASS) {
        add(drawing::varied(&icon.tree, 0.0, random), other);
    }
    (0..DRAWINGS_OF_OTHERS / 10).for_each(|_| add(drawing::noise(random), other));
    Ok(examples)
}

/// A variant of a known icon, by its name or its look, must not be taught as something else.
fn is_akin(icon: &Icon, known: &Icon) -> bool {
    let (a, b) = (&icon.features, &known.features);
    let is_plain = ["circle", "square"].contains(&&*icon.name);
    let is_variant =
        icon.name.strip_prefix(&known.name).is_some_and(|it| !it.starts_with(char::is_alphabetic));
    let cosine = || dot(a, b) / (dot(a, a) * dot(b, b)).sqrt();
    !is_plain && (is_variant || cosine() > 0.93)
}
