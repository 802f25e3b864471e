//! How the machine moves, and the time that a move takes. Speeding up and braking are free.

use std::f64::consts::FRAC_PI_2;

use geo::Coord;

use super::Segment;
use crate::geometry::{Vector, segments};

/// A drive that turns on the spot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Drive {
    per_metre: f64,
    per_radian: f64,
}

impl Drive {
    /// `speed` is in metres a second, and `turn_time` in seconds for each 90°.
    pub fn new(speed: f64, turn_time: f64) -> Self {
        Self { per_metre: speed.recip(), per_radian: turn_time / FRAC_PI_2 }
    }

    /// The seconds for so many metres.
    #[inline]
    pub fn driving(self, metres: f64) -> f64 {
        metres * self.per_metre
    }

    /// The seconds for a change of heading of this size.
    #[inline]
    pub fn turning(self, radians: f64) -> f64 {
        radians * self.per_radian
    }

    /// The seconds for the shorter turn from one direction to another.
    pub fn turning_between(self, from: Coord, to: Coord) -> f64 {
        self.turning(from.cross(to).abs().atan2(from.dot(to)))
    }

    pub fn seconds(self, segment: Segment) -> f64 {
        self.driving(segment.length) + self.turning(segment.turn.abs())
    }

    /// The seconds for straight steps through `points`, with a turn at each inner one.
    pub fn seconds_along(self, points: &[Coord]) -> f64 {
        let length: f64 = segments(points).map(|line| line.delta().norm()).sum();
        let turn = |near: &[Coord]| self.turning_between(near[1] - near[0], near[2] - near[1]);
        self.driving(length) + points.windows(3).map(turn).sum::<f64>()
    }
}
