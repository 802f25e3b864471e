//! Fills each room with straight lanes.
//!
//! Dynamic programming across the room places the lanes, so that they fit between its walls and
//! obstacles; another pass along each lane keeps the parts that are worth their time. Both take
//! time in proportion to the room's bounding box, on a lattice of bounded size.

use std::ops::Range;

use geo::{Coord, Line};
use rayon::prelude::*;

use super::rooms::Rooms;
use crate::cover::site::coverage::Scanlines;
use crate::cover::site::route::{Polyline, StretchKind};
use crate::cover::site::space::Region;
use crate::geometry::Axes;

/// The rows to a lane's spacing on which lanes may lie. It is even, and at most 32.
const ROWS: usize = 16;
/// About the most points that place the lanes of all rooms.
const POINTS: f64 = 3e6;
/// The least points along a room that place its lanes.
const LEAST_POINTS: f64 = 8.0;
/// The points to a lane's spacing that decide where a lane ends.
const POINTS_A_SPACING: f64 = 3.0;
/// The number of lanes from which counting them all at once is quicker than one by one.
const MANY_LANES: usize = 1000;
/// The rows that a thread judges at a time.
const ROWS_A_PART: usize = 64;

/// The lanes of all `rooms`, which are counted in `scanlines`. A missed square metre costs `price`.
pub(crate) fn lanes(
    region: &Region<'_>,
    rooms: &Rooms,
    scanlines: &mut Scanlines,
    price: f64,
) -> Vec<Polyline> {
    let spacing = region.space.spacing();
    let frames = rooms.rooms.iter().map(|room| {
        Axes::around(room.centres.iter().copied(), room.heading, 2.0 * rooms.side() + spacing)
    });
    let frames: Vec<_> = frames.collect();
    let boxes: f64 = frames.iter().map(|axes| axes.size.x * axes.size.y).sum();
    let coarse = (boxes * ROWS as f64 / spacing / POINTS).max(spacing / 2.0);
    let mut lanes = Vec::new();
    for (room, axes) in frames.into_iter().enumerate() {
        let field = RoomLanes { region, rooms, room, scanlines, axes, price };
        let rows = field.rows(coarse.min(axes.size.x / LEAST_POINTS));
        let lay = |at: usize| {
            let fresh =
                at.checked_sub(1).map_or(ROWS, |before| (rows[at] - rows[before]).min(ROWS));
            field.lanes_on(rows[at], fresh)
        };
        let lines: Vec<_> = (0..rows.len()).into_par_iter().flat_map_iter(lay).collect();
        match lines.len() {
            0..MANY_LANES => lines.iter().for_each(|&line| scanlines.replace(&[], &[line])),
            _ => scanlines.sweep(lines.iter().copied()),
        }
        lanes.extend(
            lines
                .iter()
                .map(|line| Polyline::through(vec![line.start, line.end], StretchKind::Lane)),
        );
    }
    lanes
}

/// One room, with x along its lanes. A lane on row `r` sweeps the `ROWS` bands below that row.
struct RoomLanes<'a> {
    region: &'a Region<'a>,
    rooms: &'a Rooms,
    room: usize,
    scanlines: &'a Scanlines,
    axes: Axes,
    price: f64,
}

impl RoomLanes<'_> {
    fn band(&self) -> f64 {
        self.region.space.spacing() / ROWS as f64
    }

    fn needs(&self, x: f64, row: f64) -> bool {
        let point = self.axes.world(x, row * self.band());
        self.rooms.owns(self.room, point) && self.scanlines.misses(point)
    }

    /// Where the tool's centre is on a lane on this row.
    fn centre(&self, x: f64, row: usize) -> Coord {
        self.axes.world(x, (row as f64 - (ROWS / 2) as f64) * self.band())
    }

    /// The seconds gained by driving `step` metres over a number of missed `bands`.
    fn gain(&self, bands: f64, step: f64) -> f64 {
        step * (self.price * bands * self.band() - self.region.space.machine.drive.driving(1.0))
    }

    /// The rows of the lanes, judged at points `step` metres apart.
    fn rows(&self, step: f64) -> Vec<usize> {
        let count = (self.axes.size.y / self.band()) as usize + 1;
        let xs: Vec<_> =
            (0..(self.axes.size.x / step) as usize).map(|at| (at as f64 + 0.5) * step).collect();
        let needed = |row| xs.iter().map(|&x| row > 0 && self.needs(x, row as f64)).collect();
        let needed: Vec<Vec<bool>> = (0..count).into_par_iter().map(needed).collect();
        let judge = |first: usize| {
            self.lane_gains(first..count.min(first + ROWS_A_PART), &xs, step, &needed)
        };
        let gains: Vec<_> =
            (0..count).into_par_iter().step_by(ROWS_A_PART).flat_map_iter(judge).collect();
        let (mut best, mut fresh) = (vec![0.0; count], vec![0; count]);
        for (row, gains) in gains.iter().enumerate().skip(1) {
            best[row] = best[row - 1];
            for width in (1..=ROWS).rev() {
                let total = best[row.saturating_sub(width)] + gains[width];
                if total > best[row] + 1e-9 {
                    (best[row], fresh[row]) = (total, width);
                }
            }
        }
        let (mut rows, mut row) = (Vec::new(), count - 1);
        while row > 0 {
            rows.extend((fresh[row] > 0).then_some(row));
            row = row.saturating_sub(fresh[row].max(1));
        }
        rows.reverse();
        rows
    }

    /// For a lane on each of `rows`, the most that it gains, by the number of its top bands that
    /// are fresh. `needed` tells for each row whether the ground at each of `xs`, a `step` apart,
    /// is missed.
    fn lane_gains(
        &self,
        rows: Range<usize>,
        xs: &[f64],
        step: f64,
        needed: &[Vec<bool>],
    ) -> Vec<[f64; ROWS + 1]> {
        let turn = self.region.space.machine.u_turn();
        let gains: [f64; ROWS + 1] = std::array::from_fn(|bands| self.gain(bands as f64, step));
        // For each x, bit `b` tells whether the row `b` below the current one is missed there.
        let mut missed = vec![0u64; xs.len()];
        let enter = |missed: &mut [u64], row: usize| {
            missed
                .iter_mut()
                .zip(&needed[row])
                .for_each(|(bits, &is)| *bits = *bits << 1 | u64::from(is));
        };
        (rows.start.saturating_sub(ROWS)..rows.start).for_each(|row| enter(&mut missed, row));
        let judge = |row: usize| {
            enter(&mut missed, row);
            let (mut driving, mut idle) = ([f64::NEG_INFINITY; ROWS + 1], [0f64; ROWS + 1]);
            let mut was_open = false;
            for (&x, missed) in xs.iter().zip(&missed) {
                // A band counts if either of its sides is missed, so that no sliver slips by.
                let bands = (*missed | *missed >> 1) & ((1 << ROWS) - 1);
                let open = (bands != 0 || was_open) && self.region.holds(self.centre(x, row));
                if open {
                    let mut count = 0;
                    for width in 1..=ROWS {
                        count += (bands >> (width - 1) & 1) as usize;
                        driving[width] = driving[width].max(idle[width] - turn) + gains[count];
                        idle[width] = idle[width].max(driving[width]);
                    }
                } else if was_open {
                    driving.fill(f64::NEG_INFINITY);
                }
                was_open = open && driving[ROWS] > idle[ROWS] - turn;
            }
            idle
        };
        rows.map(judge).collect()
    }

    /// The parts of the lane on `row` that are worth driving for its top `fresh` bands.
    fn lanes_on(&self, row: usize, fresh: usize) -> Vec<Line> {
        let space = self.region.space;
        let step = space.spacing() / POINTS_A_SPACING;
        let at = |column: usize| self.centre((column as f64 + 0.5) * step, row);
        let gain = |column: usize| {
            // Every other band is looked at, in turn.
            let bands = (column % 2..fresh).step_by(2).map(|band| (row - band) as f64 - 0.5);
            let missed = bands.filter(|&band| self.needs((column as f64 + 0.5) * step, band));
            let line = Line::new(at(column.saturating_sub(1)), at(column));
            (self.region.holds(line.end) && space.can_sweep(line))
                .then(|| self.gain(2.0 * missed.count() as f64, step))
        };
        let gains: Vec<_> = (1..(self.axes.size.x / step) as usize).map(gain).collect();
        let runs = best_runs(&gains, space.machine.u_turn());
        let line =
            |run: Range<usize>| Line::new(at(run.start + usize::from(run.len() > 1)), at(run.end));
        runs.into_iter().map(line).filter(|&line| space.can_sweep(line)).collect()
    }
}

/// The runs with the most gain in all, where each run costs `turn` and none holds a `None`.
fn best_runs(gains: &[Option<f64>], turn: f64) -> Vec<Range<usize>> {
    // For each prefix: its most gain, and where the run that ends it begins.
    let mut best = vec![(0.0, None); gains.len() + 1];
    let (mut driving, mut begin) = (f64::NEG_INFINITY, 0);
    for (at, gain) in gains.iter().enumerate() {
        let before = best[at].0;
        if driving <= before - turn {
            (driving, begin) = (before - turn, at);
        }
        driving += gain.unwrap_or(f64::NEG_INFINITY);
        best[at + 1] = if driving > before { (driving, Some(begin)) } else { (before, None) };
    }
    let (mut runs, mut end) = (Vec::new(), gains.len());
    while end > 0 {
        runs.extend(best[end].1.map(|begin| begin..end));
        end = best[end].1.unwrap_or(end - 1);
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::best_runs;

    #[test]
    fn runs_bridge_a_cheap_gap_but_no_obstacle_and_skip_what_does_not_pay() {
        let gains = [3.0, -1.0, 3.0, -5.0, 1.0, -5.0, 4.0, f64::NAN, 4.0];
        let gains = gains.map(|gain| Some(gain).filter(|gain| !gain.is_nan()));
        assert_eq!(best_runs(&gains, 2.0), [8..9, 6..7, 0..3]);
    }
}
