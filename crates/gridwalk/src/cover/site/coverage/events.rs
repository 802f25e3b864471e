//! Where a change of some passes begins and ends on each scanline.
//!
//! Polishing asks this of a few short passes, a million times. So vector instructions cut those by
//! eight rows at once, and sort the cuts of each row with no branch.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8, i64x8};

use super::row::{Step, span_events};
use crate::geometry::{Capsule, Swath};

const WIDTH: usize = 8;
/// Sorting with no branch takes quadratic time, so more capsules are cut one row at a time.
const MOST_TOGETHER: usize = 8;
/// Sorts after the key of every event.
const NO_EVENT: f64 = (1_u64 << 40) as f64;

/// Each shape comes with the rows that it meets, and the 1 or -1 that it adds to their counts.
#[derive(Clone)]
pub(super) struct Events {
    pub capsules: Vec<(Capsule, Range<usize>, i32)>,
    /// The events of bars on each row, and the rows that have any.
    bars: Vec<Vec<Step>>,
    pub rows_of_bars: Range<usize>,
    ticks_per_unit: f64,
    /// The rows that were cut together last, and how many events each has.
    block: Range<usize>,
    lengths: [i64; WIDTH],
    /// The first event of each of those rows, then the second, and so on. A key is twice the
    /// event's tick, and 1 more if the count rises there.
    keys: [[i64; WIDTH]; 2 * MOST_TOGETHER],
    row: Vec<Step>,
}

impl Events {
    pub fn new(ticks_per_unit: f64) -> Self {
        Self {
            capsules: Vec::new(),
            bars: Vec::new(),
            rows_of_bars: 0..0,
            ticks_per_unit,
            block: 0..0,
            lengths: [0; WIDTH],
            keys: Default::default(),
            row: Vec::new(),
        }
    }

    /// Call it before the shapes change.
    pub fn clear(&mut self) {
        self.capsules.clear();
        self.bars[std::mem::take(&mut self.rows_of_bars)].iter_mut().for_each(Vec::clear);
        self.block = 0..0;
    }

    /// A change has bars or capsules, and never both.
    pub fn add_bar(&mut self, bar: Swath, rows: usize, count: i32) {
        self.bars.resize(rows, Vec::new());
        let Self { bars, rows_of_bars: all, ticks_per_unit, .. } = self;
        bar.spans(rows, |row, span| {
            bars[row].extend(span_events(span, *ticks_per_unit, count));
            *all =
                if all.end == 0 { row..row + 1 } else { all.start.min(row)..all.end.max(row + 1) };
        });
    }

    /// In their order along the row. It is quickest to ask for the rows in theirs.
    #[inline(always)]
    pub fn on(&mut self, row: usize) -> &[Step] {
        if self.rows_of_bars.contains(&row) {
            self.bars[row].sort_unstable_by_key(|event| event.x);
            return &self.bars[row];
        }
        self.row.clear();
        if self.capsules.len() > MOST_TOGETHER {
            self.cut_row(row);
            return &self.row;
        }
        if !self.block.contains(&row) {
            self.cut_block(row);
        }
        let at = row - self.block.start;
        let event = |key: i64| Step { x: (key >> 1) as i32, count: 2 * (key & 1) as i32 - 1 };
        self.row.extend(self.keys[..self.lengths[at] as usize].iter().map(|keys| event(keys[at])));
        &self.row
    }

    fn cut_row(&mut self, row: usize) {
        for (capsule, _, count) in self.capsules.iter().filter(|(_, rows, _)| rows.contains(&row)) {
            self.row.extend(span_events(capsule.span(row), self.ticks_per_unit, *count));
        }
        self.row.sort_unstable_by_key(|event| event.x);
    }

    fn cut_block(&mut self, first: usize) {
        self.block = first..first + WIDTH;
        dispatch!(Level::new(), simd => self.cut_block_by(simd));
    }

    #[inline(always)]
    fn cut_block_by<S: Simd>(&mut self, simd: S) {
        let y = f64x8::from_fn(simd, |at| at as f64) + self.block.start as i64 as f64;
        let none = f64x8::splat(simd, NO_EVENT);
        let (mut sorted, mut count) = ([none; 2 * MOST_TOGETHER], 0);
        let mut lengths = i64x8::splat(simd, 0);
        for (capsule, rows, change) in &self.capsules {
            if rows.end <= self.block.start || rows.start >= self.block.end {
                continue;
            }
            let meets = y.simd_ge(rows.start as i64 as f64) & y.simd_lt(rows.end as i64 as f64);
            lengths = meets.select(lengths + 2, lengths);
            for (x, rises) in capsule.spans(y).into_iter().zip([*change > 0, *change < 0]) {
                let tick = (x * self.ticks_per_unit).trunc();
                let tick = tick.max(f64::from(i32::MIN)).min(f64::from(i32::MAX));
                let mut key = meets.select(tick + tick + f64::from(rises), none);
                for earlier in &mut sorted[..count] {
                    (*earlier, key) = (earlier.min(key), earlier.max(key));
                }
                sorted[count] = key;
                count += 1;
            }
        }
        for (keys, sorted) in self.keys.iter_mut().zip(&sorted[..count]) {
            *keys = sorted.to_int::<i64x8<S>>().to_array();
        }
        self.lengths = lengths.to_array();
    }
}

#[cfg(test)]
mod tests {
    use geo::Coord;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::search::Rng;

    #[test]
    fn rows_cut_together_have_the_events_of_rows_cut_alone() {
        let rng = &mut Rng::seed_from_u64(0);
        // Some spans pass the last tick, and whole numbers give level, upright and touching passes.
        let (mut events, mut seen) = (Events::new(1e8), 0);
        for count in (0..=MOST_TOGETHER).cycle().take(500) {
            events.clear();
            for _ in 0..count {
                let parts = [1.0, 977.0][rng.random_range(0..2)];
                let mut number = || (rng.random_range(-2.0..22.0_f64) * parts).round() / parts;
                let [a, b] = [(); 2].map(|()| Coord { x: number(), y: number() });
                let capsule = Capsule::new(a, b, 3.0);
                events.capsules.push((capsule, capsule.rows(21), [-1, 1][rng.random_range(0..2)]));
            }
            for row in 0..21 {
                let pairs = |row: &[Step]| Vec::from_iter(row.iter().map(|it| (it.x, it.count)));
                let together = pairs(events.on(row));
                events.row.clear();
                events.cut_row(row);
                let mut alone = pairs(&events.row);
                alone.sort_unstable();
                assert_eq!(together, alone);
                seen += alone.len();
            }
        }
        assert!(seen > 10_000, "{seen}");
    }
}
