use std::f32::consts::TAU;

const SIDE: usize = 24;
/// The shape is scaled to this, which leaves room for the gradient at its edge.
const FIT: f32 = 21.0;
const CELL: usize = 4;
const CELLS: usize = SIDE / CELL;
const DIRECTIONS: usize = 8;
const RINGS: usize = 8;
/// A speck of fewer pixels than this has no shape.
const SMALLEST: usize = 7;

/// A shape without colour: how much ink each pixel has, from 0 to 1, row by row.
#[derive(Debug, Clone)]
pub struct Glyph {
    pub width: usize,
    pub ink: Vec<f32>,
}

impl Glyph {
    pub const FEATURES: usize = SIDE * SIDE / 4 + CELLS * CELLS * DIRECTIONS + 3 * RINGS;

    /// Coarse pixels, the directions of edges in each cell, and a profile by rings, which stays
    /// the same when a gear turns. None depends on the glyph's size or place.
    pub fn features(&self) -> Option<Vec<f32>> {
        let image = self.fitted()?;
        let mut features = vec![0.0; Self::FEATURES];
        let (pixels, rest) = features.split_at_mut(SIDE * SIDE / 4);
        let (edges, rings) = rest.split_at_mut(CELLS * CELLS * DIRECTIONS);
        for (y, x) in (1..SIDE - 1).flat_map(|y| (1..SIDE - 1).map(move |x| (y, x))) {
            pixels[y / 2 * SIDE / 2 + x / 2] += image[y][x] / 8.0;
            let (dx, dy) = (image[y][x + 1] - image[y][x - 1], image[y + 1][x] - image[y - 1][x]);
            let [out_x, out_y] = [x, y].map(|at| at as f32 - (SIDE - 1) as f32 / 2.0);
            let radius = (out_x * out_x + out_y * out_y).sqrt();
            let ring = &mut rings[3 * ((radius / 1.6) as usize).min(RINGS - 1)..];
            let share = 0.1 / radius;
            ring[0] += share * image[y][x];
            ring[1] += share * (dx * out_x + dy * out_y).abs() / radius * 2.0;
            ring[2] += share * (dx * out_y - dy * out_x).abs() / radius * 2.0;
            if dx != 0.0 || dy != 0.0 {
                let strength = (dx * dx + dy * dy).sqrt() / 8.0;
                let direction = (dy.atan2(dx) / TAU + 1.0) * DIRECTIONS as f32;
                let cell = &mut edges[(y / CELL * CELLS + x / CELL) * DIRECTIONS..];
                cell[direction as usize % DIRECTIONS] += strength * (1.0 - direction.fract());
                cell[(direction as usize + 1) % DIRECTIONS] += strength * direction.fract();
            }
        }
        edges.iter_mut().for_each(|edge| *edge = edge.sqrt());
        Some(features)
    }

    /// Left, top, right and bottom of the ink, the last two exclusive.
    pub(super) fn extent(&self) -> Option<[usize; 4]> {
        let inked = self.ink.iter().enumerate().filter(|(_, ink)| **ink >= 0.4);
        inked
            .map(|(index, _)| (index % self.width, index / self.width))
            .map(|(x, y)| [x, y, x + 1, y + 1])
            .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
    }

    fn fitted(&self) -> Option<[[f32; SIDE]; SIDE]> {
        let [left, top, right, bottom] = self.extent()?;
        let size = Some((right - left).max(bottom - top)).filter(|&size| size >= SMALLEST)?;
        let step = size as f32 / FIT;
        let samples = (step.ceil() as usize + 1).min(4);
        let source = |start: usize, end: usize, at: usize, sample: usize| {
            let offset = at as f32 + (sample as f32 + 0.5) / samples as f32 - SIDE as f32 / 2.0;
            let position = (start + end) as f32 / 2.0 + offset * step;
            (position >= 0.0).then_some(position as usize)
        };
        let mut image = [[0.0; SIDE]; SIDE];
        for (y, row) in image.iter_mut().enumerate() {
            for (x, pixel) in row.iter_mut().enumerate() {
                let columns = || (0..samples).filter_map(|it| source(left, right, x, it));
                let ink = (0..samples)
                    .filter_map(|it| self.ink.chunks(self.width).nth(source(top, bottom, y, it)?))
                    .flat_map(|line| columns().filter_map(|column| line.get(column)));
                *pixel = ink.sum::<f32>() / (samples * samples) as f32;
            }
        }
        Some(image)
    }
}
