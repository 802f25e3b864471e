//! Moves a transit away from the walls, as far as was asked or as there is room.
//!
//! The transit is an elastic band: points along it climb the distance from the walls until they
//! have enough, or come to the middle of a passage. The band is then simplified as far as no point
//! loses what it has gained.

use geo::{Coord, Line};

use crate::cover::site::space::FreeSpace;
use crate::geometry::{
    Clearance, EdgeIndex, Vector, distance_to, nearest_on, segments, simplified_where,
};

/// The points over a length of the distance wanted. With these, chords round a corner lose little.
const POINTS_A_DISTANCE: f64 = 4.0;
/// Climbing spreads the points round a corner, so they are filled in and climb again.
const ROUNDS: usize = 3;
/// The share of the distance wanted that simplifying may give up. The points climb that much further.
const TOLERANCE: f64 = 0.04;
const BISECTIONS: usize = 10;

pub(crate) struct Widener {
    walls: EdgeIndex,
    /// From the body's centre to the walls.
    wanted: f64,
    wide: Clearance,
}

impl Widener {
    pub fn new(space: &FreeSpace, clearance: f64) -> Self {
        let footprint = space.machine.footprint;
        Self {
            walls: EdgeIndex::of(&space.free),
            wanted: footprint.standoff() + clearance,
            wide: footprint.clearance(&space.free, clearance),
        }
    }

    /// The way through `points`, with the same ends. Its stretches all pass `is_clear`, and so will the new ones.
    pub fn widen(&self, points: &[Coord], is_clear: &impl Fn(Line) -> bool) -> Vec<Coord> {
        let mut band = points.to_vec();
        for _ in 0..ROUNDS {
            let before = self.filled(&band);
            band.clone_from(&before);
            for at in 1..band.len() - 1 {
                band[at] = self.climbed(band[at], is_clear);
            }
            // Points that have lost sight of each other go back.
            let mut at = 1;
            while at < band.len() {
                let has_moved = band[at - 1..=at] != before[at - 1..=at];
                if has_moved && !is_clear(Line::new(band[at - 1], band[at])) {
                    band[at - 1..=at].copy_from_slice(&before[at - 1..=at]);
                    at = (at - 1).max(1);
                } else {
                    at += 1;
                }
            }
        }
        let needs: Vec<_> = band
            .iter()
            .map(|&at| (self.room(at) - TOLERANCE * self.wanted).min(self.wanted))
            .collect();
        simplified_where(&band, |chord, span, _| {
            let keeps = |at: usize| self.room(nearest_on(chord, band[at])) >= needs[at];
            let is_roomy = span.clone().all(|at| needs[at] >= self.wanted);
            is_clear(chord)
                && if is_roomy { self.wide.clear(chord) } else { span.into_iter().all(keeps) }
        })
    }

    fn room(&self, point: Coord) -> f64 {
        self.walls.nearest(point).map_or(f64::INFINITY, |(wall, ())| distance_to(wall, point))
    }

    /// With more points on the stretches that come too near.
    fn filled(&self, points: &[Coord]) -> Vec<Coord> {
        let mut filled = vec![points[0]];
        for line in segments(points) {
            let parts = if self.wide.clear(line) {
                1.0
            } else {
                (POINTS_A_DISTANCE * line.delta().norm() / self.wanted).ceil()
            };
            filled.extend(
                (1..parts as u32).map(|part| line.start + line.delta() * (f64::from(part) / parts)),
            );
            filled.push(line.end);
        }
        filled
    }

    fn climbed(&self, point: Coord, is_clear: &impl Fn(Line) -> bool) -> Coord {
        let Some((wall, ())) = self.walls.nearest(point) else { return point };
        let away = point - nearest_on(wall, point);
        let (room, way) = (away.norm(), away.unit());
        let lacking = ((1.0 + 2.0 * TOLERANCE) * self.wanted - room).max(0.0);
        // Past the middle of a passage, another wall is the nearest.
        let gains = |step: f64| {
            self.room(point + way * step) > room + step - 1e-6
                && is_clear(Line::new(point, point + way * step))
        };
        if lacking == 0.0 || gains(lacking) {
            return point + way * lacking;
        }
        let halves = (1..=BISECTIONS as i32).map(|bit| lacking * 0.5f64.powi(bit));
        point
            + way
                * halves.fold(0.0, |step, more| if gains(step + more) { step + more } else { step })
    }
}
