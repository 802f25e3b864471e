//! Traces the exact outline of a set of pixels.
//!
//! Guarantee: one valid polygon for each 4-connected region, with a corner only where its edge
//! turns. Outlines run anticlockwise and holes clockwise. Rings may touch one another at a corner,
//! but none touches itself.
//!
//! Complexity: O(p + c log w) for p pixels, c corners and a width of w.

use geo::{Coord, LineString, MultiPolygon, Polygon};

use crate::error::Result;
use crate::limits;
use crate::sets::Sets;

/// `inside` holds the pixels in reading order. The result counts pixels from the bottom left
/// corner, with y upwards.
pub(super) fn trace(
    width: usize,
    height: usize,
    inside: impl Iterator<Item = bool>,
) -> Result<MultiPolygon> {
    let bitmap = Bitmap::new(width, height, inside);
    limits::CORNERS.admit(bitmap.corners())?;
    let regions = Regions::of(&bitmap);
    let mut traced = vec![false; bitmap.inside.len()];
    let mut polygons: Vec<Polygon> = Vec::new();
    // Every ring runs down the left side of some run, and a region's first run is on its outline.
    for (&start, &region) in regions.starts.iter().zip(&regions.labels) {
        if !traced[start as usize] {
            let ring = bitmap.ring(start as usize, &regions, &mut traced);
            match polygons.get_mut(region as usize) {
                Some(polygon) => polygon.interiors_push(ring),
                None => polygons.push(Polygon::new(ring, Vec::new())),
            }
        }
    }
    Ok(MultiPolygon(polygons))
}

/// The pixels, with an empty border round them.
struct Bitmap {
    stride: usize,
    inside: Vec<bool>,
}

impl Bitmap {
    fn new(width: usize, height: usize, pixels: impl Iterator<Item = bool>) -> Self {
        let (stride, mut pixels) = (width + 2, pixels);
        let mut inside = vec![false; stride * (height + 2)];
        for row in inside.chunks_exact_mut(stride).skip(1).take(height) {
            row[1..=width].iter_mut().zip(&mut pixels).for_each(|(slot, pixel)| *slot = pixel);
        }
        Self { stride, inside }
    }

    fn corners(&self) -> u64 {
        let squares = self.inside.windows(2).zip(self.inside[self.stride..].windows(2));
        let corners = |(above, below): (&[bool], &[bool])| {
            let odd = above[0] ^ above[1] ^ below[0] ^ below[1];
            let saddle = !odd & (above[0] != above[1]) & (above[0] != below[0]);
            u64::from(odd) + 2 * u64::from(saddle)
        };
        squares.map(corners).sum()
    }

    /// Walks the ring that runs down the left side of the pixel `start`, with the inside on the left.
    fn ring(&self, start: usize, regions: &Regions, traced: &mut [bool]) -> LineString {
        const DOWN: usize = 0;
        let stride = self.stride as isize;
        // Each heading is a left turn from the one before.
        let steps = [stride, 1, -stride, -1];
        // The far end of a pixel's side, as columns and rows from its top left corner.
        let side_ends = [(0, 1), (1, 1), (1, 0), (0, 0)];
        let height = self.inside.len() / self.stride - 2;
        let (mut pixel, mut heading, mut corners) = (start, DOWN, Vec::new());
        loop {
            traced[pixel] |= heading == DOWN;
            let (left, right) = ((heading + 1) % 4, (heading + 3) % 4);
            let ahead = pixel.wrapping_add_signed(steps[heading]);
            let diagonal = ahead.wrapping_add_signed(steps[right]);
            // Where a region meets itself at a corner, crossing over keeps both rings simple.
            let turns_right = self.inside[diagonal]
                && (self.inside[ahead] || regions.label(diagonal) == regions.label(pixel));
            let next = match (turns_right, self.inside[ahead]) {
                (true, _) => (diagonal, right),
                (false, true) => (ahead, heading),
                (false, false) => (pixel, left),
            };
            if next.1 != heading {
                let (across, down) = side_ends[heading];
                let (col, row) = (pixel % self.stride + across - 1, pixel / self.stride + down - 1);
                corners.push(Coord { x: col as f64, y: (height - row) as f64 });
            }
            (pixel, heading) = next;
            if (pixel, heading) == (start, DOWN) {
                return LineString(corners);
            }
        }
    }
}

/// The runs of inside pixels in reading order, and the region of each.
struct Regions {
    starts: Vec<u32>,
    /// Regions are numbered in the order of their first runs.
    labels: Vec<u32>,
}

impl Regions {
    fn of(bitmap: &Bitmap) -> Self {
        let Bitmap { stride, inside } = bitmap;
        let (mut starts, mut joined) = (Vec::<u32>::new(), Sets::default());
        let mut run_above = 0;
        for pixel in (*stride..inside.len()).filter(|&pixel| inside[pixel]) {
            let (above, opens) = (pixel - stride, !inside[pixel - 1]);
            if opens {
                joined.add();
                starts.push(pixel as u32);
            }
            if inside[above] && (opens || !inside[above - 1]) {
                while starts[run_above + 1] as usize <= above {
                    run_above += 1;
                }
                joined.unite(run_above, starts.len() - 1);
            }
        }
        // A root comes before the rest of its set, so it has its label by then.
        let (mut labels, mut count) = (Vec::new(), 0);
        for run in 0..starts.len() {
            let root = joined.root(run);
            labels.push(if root == run { count } else { labels[root] });
            count += u32::from(root == run);
        }
        Self { starts, labels }
    }

    fn label(&self, pixel: usize) -> u32 {
        self.labels[self.starts.partition_point(|&start| start as usize <= pixel) - 1]
    }
}

#[cfg(test)]
mod tests {
    use geo::{Area, Contains, CoordsIter, Point, Validation, Winding};
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn random_pixels_give_valid_polygons_that_hold_exactly_them() {
        let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        for case in 0..400 {
            let (width, height) = (rng.random_range(1..12), rng.random_range(1..12));
            let share = [0.3, 0.6, 0.8][case % 3];
            let pixels: Vec<bool> = (0..width * height).map(|_| rng.random_bool(share)).collect();
            let ground = trace(width, height, pixels.iter().copied()).unwrap();
            assert!(ground.is_valid(), "case {case}: {ground:?}");
            assert_eq!(ground.signed_area(), pixels.iter().filter(|&&pixel| pixel).count() as f64);
            assert!(ground.iter().flat_map(Polygon::interiors).all(LineString::is_cw));
            for (index, &pixel) in pixels.iter().enumerate() {
                let (x, y) = ((index % width) as f64 + 0.5, (height - index / width) as f64 - 0.5);
                assert_eq!(ground.contains(&Point::new(x, y)), pixel, "case {case} at {x},{y}");
            }
            let rings: usize = ground.iter().map(|polygon| 1 + polygon.interiors().len()).sum();
            let counted = Bitmap::new(width, height, pixels.into_iter()).corners();
            assert_eq!((ground.coords_count() - rings) as u64, counted, "case {case}");
        }
    }

    #[test]
    fn a_chessboard_with_too_many_corners_is_refused() {
        let error = trace(1001, 1001, (0..).map(|pixel| pixel % 2 == 0)).unwrap_err();
        assert!(error.to_string().contains("limit of 2000000"), "{error}");
    }
}
