//! Draws one icon in many ways, as different apps would.

use std::f32::consts::TAU;

use fastrand::Rng;
use reprose_matching::training::Glyph;
use resvg::{
    tiny_skia::{Pixmap, Transform},
    usvg::Tree,
};

pub fn plain(icon: &Tree) -> Glyph {
    draw(icon, 48, Transform::identity())
}

/// At any size, a little turned and stretched, with thicker or thinner strokes.
pub fn varied(icon: &Tree, most_degrees: f32, random: &mut Rng) -> Glyph {
    let side = random.u32(24..64);
    let mut around = |middle: f32, range: f32| middle + range * (2.0 * random.f32() - 1.0);
    let distortion = Transform::from_rotate(around(0.0, most_degrees))
        .post_concat(Transform::from_skew(around(0.0, 0.04), 0.0))
        .post_scale(around(0.85, 0.09), around(0.85, 0.09))
        .post_translate(around(0.0, 0.02), around(0.0, 0.02));
    let glyph = draw(icon, side, distortion);
    if random.f32() < 0.3 { glyph } else { reweigh(&glyph, 0.12 + 0.6 * random.f32()) }
}

/// The sets have only a few gears, but apps draw them with any number and shape of teeth.
pub fn gear(random: &mut Rng) -> String {
    let teeth = random.u32(6..=12);
    let mut between = |low: f32, high: f32| low + (high - low) * random.f32();
    let (root, hole) = (between(7.0, 9.0), between(2.0, 5.5));
    let (base, tip) = (between(0.2, 0.36), between(0.1, 0.28));
    let corners = (0..teeth).flat_map(|tooth| {
        [(root, -base), (11.0, -tip), (11.0, tip), (root, base)].map(|(radius, offset)| {
            let (sine, cosine) = (TAU * (tooth as f32 + offset) / teeth as f32).sin_cos();
            format!("{} {}", radius * cosine, radius * sine)
        })
    });
    let outline = corners.collect::<Vec<_>>().join("L");
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-12 -12 24 24">
        <path fill-rule="evenodd" d="M{outline}Z M0 -{hole}a{hole} {hole} 0 1 0 .01 0Z"/></svg>"#
    )
}

/// Blots that are no icon at all.
pub fn noise(random: &mut Rng) -> Glyph {
    let (width, density) = (random.usize(8..40), random.f32());
    let ink = (0..width * random.usize(8..40)).map(|_| f32::from(random.f32() < density)).collect();
    (0..random.usize(..4)).fold(Glyph { width, ink }, |glyph, _| reweigh(&glyph, density))
}

fn draw(icon: &Tree, side: u32, distortion: Transform) -> Glyph {
    let mut pixmap = Pixmap::new(side, side).expect("the side is not zero");
    let placing = Transform::from_scale(1.0 / icon.size().width(), 1.0 / icon.size().height())
        .post_translate(-0.5, -0.5)
        .post_concat(distortion)
        .post_translate(0.5, 0.5)
        .post_scale(side as f32, side as f32);
    resvg::render(icon, placing, &mut pixmap.as_mut());
    let ink = pixmap.pixels().iter().map(|pixel| f32::from(pixel.alpha()) / 255.0).collect();
    Glyph { width: side as usize, ink }
}

/// Blurs, and cuts at a new level: a low one thickens the strokes.
fn reweigh(glyph: &Glyph, level: f32) -> Glyph {
    let width = glyph.width as isize;
    let ink = (0..glyph.ink.len()).map(|index| {
        let steps = [-width, 0, width].into_iter().flat_map(|row| [row - 1, row, row + 1]);
        let around = steps.filter_map(|step| glyph.ink.get(index.checked_add_signed(step)?));
        let blurred = around.sum::<f32>() / 9.0;
        if blurred == 0.0 { 0.0 } else { (0.5 + 3.0 * (blurred - level)).clamp(0.0, 1.0) }
    });
    Glyph { width: glyph.width, ink: ink.collect() }
}
