//! Finds the shape in a part of a screenshot, whatever its colours.

use std::{collections::BTreeMap, io::Cursor};

use super::Glyph;
use crate::network::dot;

/// A larger region is read at every second or third pixel.
const LARGEST_SIDE: usize = 128;
/// The least distance, in RGB of 0 to 255, between a shape and its background.
const CONTRAST: f32 = 45.0;

type Colour = [f32; 3];

/// A decoded screenshot.
pub struct Picture {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

struct Patch {
    width: usize,
    pixels: Vec<Colour>,
}

impl Picture {
    pub fn from_png(bytes: &[u8]) -> Option<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().ok()?;
        let mut buffer = vec![0; reader.output_buffer_size().filter(|&size| size <= 1 << 27)?];
        let frame = reader.next_frame(&mut buffer).ok()?;
        // Both black and white shapes show against the tint that stands in for transparency.
        let over = |colour: [u8; 3], alpha: u8| {
            let (tint, alpha) = ([60, 140, 200], u16::from(alpha));
            [0, 1, 2]
                .map(|at| ((u16::from(colour[at]) * alpha + tint[at] * (255 - alpha)) / 255) as u8)
        };
        let pixels = buffer[..frame.buffer_size()].chunks_exact(frame.color_type.samples());
        let pixels = pixels.map(|pixel| match *pixel {
            [grey, alpha] => over([grey; 3], alpha),
            [red, green, blue] | [red, green, blue, 255] => [red, green, blue],
            [red, green, blue, alpha] => over([red, green, blue], alpha),
            _ => [pixel[0]; 3],
        });
        Some(Self { width: frame.width as usize, pixels: pixels.collect() })
    }

    /// The readings of a region, the likeliest first: the shape on a button's plate, if there is
    /// a plate, and then all that stands out from the background.
    pub(super) fn glyphs(&self, region: (i32, i32, i32, i32)) -> Vec<Glyph> {
        let Some(patch) = self.crop(region) else { return Vec::new() };
        let rim = (0..patch.pixels.len()).filter(|&index| patch.is_on_rim(index));
        let background = commonest(rim.map(|index| patch.pixels[index]));
        let on_plate = patch.plate(background).and_then(|(colour, on)| patch.glyph(colour, &on));
        let whole = patch.glyph(background, &vec![true; patch.pixels.len()]);
        on_plate.into_iter().chain(whole).collect()
    }

    fn crop(&self, (left, top, right, bottom): (i32, i32, i32, i32)) -> Option<Patch> {
        let clip = |at: i32, limit: usize| (at.max(0) as usize).min(limit);
        let height = self.pixels.len().checked_div(self.width)?;
        let columns = clip(left, self.width)..clip(right, self.width);
        let rows = clip(top, height)..clip(bottom, height);
        let step =
            Some(columns.len().min(rows.len()).div_ceil(LARGEST_SIDE)).filter(|&it| it > 0)?;
        let columns = columns.step_by(step);
        let row =
            |y: usize| columns.clone().map(move |x| self.pixels[y * self.width + x].map(f32::from));
        Some(Patch { width: columns.len(), pixels: rows.step_by(step).flat_map(row).collect() })
    }
}

impl Patch {
    fn is_on_rim(&self, index: usize) -> bool {
        let x = index % self.width;
        x == 0
            || x + 1 == self.width
            || index < self.width
            || index + self.width >= self.pixels.len()
    }

    /// The colour and the pixels of a filled disc or rectangle, with all that it encloses.
    fn plate(&self, background: Colour) -> Option<(Colour, Vec<bool>)> {
        let pixels = self.pixels.iter().copied();
        let colour = commonest(pixels.filter(|&pixel| distance(pixel, background) > 16.0));
        let near = (distance(colour, background) / 2.0).min(CONTRAST);
        let is_plate = |index: usize| distance(self.pixels[index], colour) < near;
        let mut enclosed = vec![true; self.pixels.len()];
        let mut pending: Vec<usize> =
            (0..enclosed.len()).filter(|&it| self.is_on_rim(it)).collect();
        while let Some(index) = pending.pop() {
            if enclosed.get(index) == Some(&true) && !is_plate(index) {
                enclosed[index] = false;
                let steps = [-1, 1, -(self.width as isize), self.width as isize];
                pending.extend(steps.iter().filter_map(|&step| index.checked_add_signed(step)));
            }
        }
        let ink = enclosed.iter().map(|&inside| f32::from(inside)).collect();
        let [left, top, right, bottom] = Glyph { width: self.width, ink }.extent()?;
        let area = enclosed.iter().filter(|&&inside| inside).count() as f32;
        let bare = (0..enclosed.len()).filter(|&index| is_plate(index)).count() as f32;
        let filled = area / ((right - left) * (bottom - top)) as f32;
        let is_disc = (0.76..0.82).contains(&filled) && (right - left).abs_diff(bottom - top) <= 2;
        // An icon that is itself a block with holes, such as an envelope, fills less of its region.
        let least_bare = if is_disc || area > 0.55 * enclosed.len() as f32 { 0.7 } else { 0.88 };
        ((is_disc || filled > 0.9) && bare > least_bare * area).then_some((colour, enclosed))
    }

    /// `None` for a blank region, and for one of many colours, such as a photograph.
    fn glyph(&self, background: Colour, counted: &[bool]) -> Option<Glyph> {
        let pixels = || self.pixels.iter().zip(counted);
        let mut marks: Vec<Colour> = pixels()
            .filter(|&(&pixel, &counted)| counted && distance(pixel, background) > CONTRAST)
            .map(|(&pixel, _)| pixel)
            .collect();
        marks.sort_by(|&a, &b| distance(a, background).total_cmp(&distance(b, background)));
        let pen = difference(*marks.get(marks.len() * 3 / 4)?, background);
        let along = |pixel: Colour| dot(&difference(pixel, background), &pen) / dot(&pen, &pen);
        let is_stray = |&&mark: &&Colour| {
            distance(difference(mark, background), pen.map(|it| it * along(mark))) > CONTRAST
        };
        if marks.iter().filter(is_stray).count() * 3 > marks.len() {
            return None;
        }
        let ink = |pixel| (1.25 * along(pixel) - 0.15).clamp(0.0, 1.0);
        let ink = pixels().map(|(&pixel, &counted)| if counted { ink(pixel) } else { 0.0 });
        Some(Glyph { width: self.width, ink: ink.collect() })
    }
}

fn commonest(colours: impl Iterator<Item = Colour>) -> Colour {
    let mut counts = BTreeMap::<[u8; 3], (usize, Colour)>::new();
    for colour in colours {
        counts.entry(colour.map(|channel| channel as u8 / 8)).or_insert((0, colour)).0 += 1;
    }
    counts.into_values().max_by_key(|(count, _)| *count).map_or([0.0; 3], |(_, colour)| colour)
}

fn difference(a: Colour, b: Colour) -> Colour {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

fn distance(a: Colour, b: Colour) -> f32 {
    difference(a, b).iter().map(|channel| channel * channel).sum::<f32>().sqrt()
}
