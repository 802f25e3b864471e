//! Where shapes meet the rows and squares of a unit grid.

use std::ops::Range;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use geo::{Coord, Line};

use super::Vector;

/// A little more than half the diagonal of a unit square.
pub(crate) const HALF_DIAGONAL: f64 = 0.72;

/// The points within a radius of a segment, to be cut by level lines.
#[derive(Clone, Copy)]
pub(crate) struct Capsule {
    low: Coord,
    high: Coord,
    /// From the segment to the capsule's left side.
    side: Coord,
    slope: f64,
    radius: f64,
}

impl Capsule {
    pub fn new(a: Coord, b: Coord, radius: f64) -> Self {
        // Either direction gives the very same numbers, so what was added can be taken away.
        let (low, high) = if (a.y, a.x) <= (b.y, b.x) { (a, b) } else { (b, a) };
        let along = high - low;
        let slope = if along.y > 0.0 { along.x / along.y } else { 0.0 };
        Self { low, high, side: along.unit().left() * radius, slope, radius }
    }

    /// The whole values of y, from 0 to below `rows`, that cut it.
    pub fn rows(&self, rows: usize) -> Range<usize> {
        let row = |y: f64| ((y + 1.0) as usize).min(rows);
        row(self.low.y - self.radius)..row(self.high.y + self.radius)
    }

    /// The points with whole coordinates within it, as squares of a grid numbered row by row.
    pub fn squares(self, columns: usize, rows: usize) -> impl Iterator<Item = usize> {
        self.rows(rows).flat_map(move |row| squares_within(self.span(row), row, columns))
    }

    /// The least and the greatest x at one of its `rows`.
    #[inline]
    pub fn span(&self, row: usize) -> (f64, f64) {
        let y = row as f64;
        let bound = |sign: f64| {
            let round = |centre: Coord| {
                centre.x - sign * (self.radius.powi(2) - (y - centre.y).powi(2)).max(0.0).sqrt()
            };
            let level = y - sign * self.side.y;
            if level <= self.low.y {
                round(self.low)
            } else if level >= self.high.y {
                round(self.high)
            } else {
                self.low.x + sign * self.side.x + (level - self.low.y) * self.slope
            }
        };
        (bound(1.0), bound(-1.0))
    }

    /// The very same numbers for eight rows at once.
    #[inline(always)]
    pub fn spans<S: Simd>(&self, y: f64x8<S>) -> [f64x8<S>; 2] {
        [self.bounds(y, 1.0), self.bounds(y, -1.0)]
    }

    #[inline(always)]
    fn bounds<S: Simd>(&self, y: f64x8<S>, sign: f64) -> f64x8<S> {
        let (Self { low, high, side, slope, radius }, simd) = (*self, y.simd);
        let level = y - sign * side.y;
        let is_below = level.simd_le(low.y);
        let x = is_below.select(f64x8::splat(simd, low.x), f64x8::splat(simd, high.x));
        let rise = is_below.select(y - low.y, y - high.y);
        let round = x - (-(rise * rise) + radius * radius).max(0.0).sqrt() * sign;
        let straight = (level - low.y) * slope + (low.x + sign * side.x);
        (is_below | level.simd_ge(high.y)).select(round, straight)
    }
}

/// The squares, numbered row by row, whose centres lie within a span of one `row`.
pub(crate) fn squares_within(
    (left, right): (f64, f64),
    row: usize,
    columns: usize,
) -> Range<usize> {
    let square = |x: f64| row * columns + ((x + 1.0) as usize).min(columns);
    square(left)..square(right)
}

/// Where closed outlines cross each whole value of y below `rows`, in order of x.
pub(crate) fn crossings(outlines: impl Iterator<Item = Line>, rows: usize) -> Vec<Vec<f64>> {
    let mut found = vec![Vec::new(); rows];
    for Line { start, end } in outlines {
        let row = |y: f64| (y.ceil() as usize).min(rows);
        let (first, last) = (row(start.y.min(end.y)), row(start.y.max(end.y)));
        for (y, xs) in (first..).zip(&mut found[first..last]) {
            xs.push(start.x + (y as f64 - start.y) / (end.y - start.y) * (end.x - start.x));
        }
    }
    found.iter_mut().for_each(|row| row.sort_unstable_by(f64::total_cmp));
    found
}

/// The share of each square, numbered row by row, that closed outlines enclose. Holes run the
/// other way round. The squares' centres have whole coordinates.
pub(crate) fn areas(outlines: impl Iterator<Item = Line>, columns: usize, rows: usize) -> Vec<f64> {
    // Each edge first adds what it changes from one square to the next along a row.
    let mut areas = vec![0.0; columns * rows];
    let half = Coord { x: 0.5, y: 0.5 };
    for (start, end) in outlines.map(|edge| (edge.start + half, edge.end + half)) {
        let x_at = |y: f64| start.x + (y - start.y) / (end.y - start.y) * (end.x - start.x);
        let (low, high) = (start.y.min(end.y), start.y.max(end.y));
        for row in (low as usize..(high.ceil() as usize).min(rows)).filter(|_| low < high) {
            let (from, to) = (low.max(row as f64), high.min(row as f64 + 1.0));
            let (left, right) = (x_at(from).min(x_at(to)), x_at(from).max(x_at(to)));
            // The area between the edge and an upright line at x, for each unit of height.
            let before = |x: f64| match x {
                _ if x <= left => 0.0,
                _ if x >= right => x - left.midpoint(right),
                _ => (x - left).powi(2) / (2.0 * (right - left)),
            };
            let height = (to - from).copysign(start.y - end.y);
            let mut earlier = 0.0;
            for column in left as usize..(right as usize).saturating_add(2).min(columns) {
                let share = before(column as f64 + 1.0) - before(column as f64);
                areas[row * columns + column] += height * (share - earlier);
                earlier = share;
            }
        }
    }
    for row in areas.chunks_mut(columns) {
        let mut sum = 0.0;
        for area in row {
            sum += *area;
            *area = sum.abs();
        }
    }
    areas
}
