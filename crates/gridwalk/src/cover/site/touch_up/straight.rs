//! Adds short strips where ground is still missed, until both rules of coverage hold.
//!
//! All of the target is within reach of some place where the tool may be on, and a patch passes
//! through that place. So every patch sweeps the point that it was made for, and patching ends.

use std::collections::BTreeMap;

use geo::{Coord, Line};

use crate::cover::site::coverage::Coverage;
use crate::cover::site::route::{Polyline, StretchKind};
use crate::cover::site::space::{ROUNDING, Region};
use crate::geometry::{Vector, distance_to, toward};
use crate::sorting::SortByNumber;

/// The steps that do not pay, past which a patch still grows on.
const PATIENCE: usize = 4;
/// What a missed square metre is worth to a growing patch, in usual prices.
const PRICE: f64 = 25.0;
/// Half the length of a patch before it grows, in metres.
const SEED: f64 = 0.01;
/// A round patches the squares that miss this share of the worst one's loss, and at least this
/// share of all squares that miss anything.
const BAD_LOSS: f64 = 1.0 / 3.0;
const LEAST_PATCHED: f64 = 0.125;

pub(crate) struct StraightPatcher<'a> {
    pub region: &'a Region<'a>,
    pub coverage: &'a mut Coverage,
    /// The directions of the lanes.
    pub headings: &'a [f64],
}

impl StraightPatcher<'_> {
    /// Patches that leave nothing far from the tool, and at most this `share` of the ground missed.
    pub fn fill(&mut self, share: f64) -> Vec<Polyline> {
        let (mut patches, allowance) = (Vec::new(), share * self.region.area);
        loop {
            let before = self.coverage.near_tool.missed();
            for gap in self.coverage.near_tool.gaps().collect::<Vec<_>>() {
                let parts = (gap.delta().norm() / self.coverage.near_tool.pitch()).ceil();
                for part in 0..parts as usize {
                    let point = gap.start + gap.delta() * ((part as f64 + 0.5) / parts);
                    if self.coverage.near_tool.misses(point) {
                        patches.extend(self.patch(point));
                    }
                }
            }
            if self.coverage.near_tool.missed() >= before {
                break;
            }
        }
        let mut before = f64::INFINITY;
        while (allowance.next_up()..before).contains(&self.coverage.swept.missed()) {
            before = self.coverage.swept.missed();
            for point in self.worst_spots() {
                let swept = &self.coverage.swept;
                if swept.missed() > allowance && swept.misses(point) {
                    patches.extend(self.patch(point));
                }
            }
        }
        patches
    }

    /// A missed point in each square of the ground that misses much, the worst square first.
    fn worst_spots(&self) -> Vec<Coord> {
        let side = self.region.space.spacing();
        let mut squares = BTreeMap::new();
        for gap in self.coverage.swept.gaps() {
            let parts = (gap.delta().norm() / side).ceil();
            let length = gap.delta().norm() / parts;
            for part in 0..parts as usize {
                let point = gap.start + gap.delta() * ((part as f64 + 0.5) / parts);
                let key = ((point.x / side).floor() as i64, (point.y / side).floor() as i64);
                let (total, longest, spot) = squares.entry(key).or_insert((0.0, 0.0, point));
                *total += length;
                if length > *longest {
                    (*longest, *spot) = (length, point);
                }
            }
        }
        let mut spots: Vec<_> = squares.into_values().collect();
        spots.sort_falling(|it| it.0);
        let worst = spots.first().map_or(0.0, |spot| spot.0);
        let bad = spots
            .partition_point(|spot| spot.0 > BAD_LOSS * worst)
            .max((LEAST_PATCHED * spots.len() as f64) as usize);
        spots[..bad].iter().map(|spot| spot.2).collect()
    }

    /// Counts and returns the best strip that sweeps `point`.
    fn patch(&mut self, point: Coord) -> Option<Polyline> {
        let space = self.region.space;
        let (centre, edge) = self.region.nearest_place(point)?;
        let by_edge = distance_to(edge, centre) < space.spacing();
        let along_edge = by_edge.then(|| edge.delta().unit());
        let ways = self.headings.iter().map(|&heading| toward(heading)).chain(along_edge);
        let grown: Vec<_> = ways.filter_map(|way| self.grow(centre, way)).collect();
        let (_, line) = grown.into_iter().reduce(|a, b| if b.0 > a.0 { b } else { a })?;
        self.coverage.replace(&[], &[line]);
        Some(Polyline::through(vec![line.start, line.end], StretchKind::Lane))
    }

    /// The strip through `centre` along `way` that gains most, and its gain in seconds.
    fn grow(&mut self, centre: Coord, way: Coord) -> Option<(f64, Line)> {
        let space = self.region.space;
        let price = PRICE * space.usual_price();
        let seed = |half: f64| Line::new(centre - way * half, centre + way * half);
        let mut line =
            [SEED, ROUNDING].map(seed).into_iter().find(|&line| space.can_sweep(line))?;
        let mut gain = -price * self.coverage.swept.price(&[], &[line]);
        for way in [way, -way] {
            let step = way * space.machine.tool.reach();
            let (mut end, mut total, mut idle) = (line.end, gain, 0);
            while idle < PATIENCE && space.can_sweep(Line::new(end, end + step)) {
                let (old, new) = (Line::new(line.start, end), Line::new(line.start, end + step));
                total -= price * self.coverage.swept.price_around(&[end, new.end], &[old], &[new]);
                total -= space.machine.drive.driving(space.machine.tool.reach());
                (end, idle) = (new.end, idle + 1);
                if total > gain {
                    (line.end, gain, idle) = (end, total, 0);
                }
            }
            line = Line::new(line.end, line.start);
        }
        Some((gain, line))
    }
}
