//! How the machine moves, and the time that a move takes.

use std::f64::consts::{FRAC_PI_2, PI};

use geo::Coord;

use super::{Gear, Segment};
use crate::geometry::{Vector, line_length, shorter_turn};

/// A drive that steers, or turns on the spot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Drive {
    per_metre: f64,
    per_radian: f64,
    /// The seconds that braking to a stop and speeding up again add.
    per_stop: f64,
    /// The share of a stop that a gentle corner costs, for each of its radians.
    stops_a_radian: f64,
    /// The seconds of a change of gear, beside its stop.
    per_shift: f64,
    /// The seconds of a flight's climb and descent.
    per_flight: f64,
    /// Of its tightest circle; 0 turns on the spot.
    pub radius: f64,
    /// Whether it may back up.
    pub reverses: bool,
    /// Whether its gentle corners are the steps of arcs, which it drives without slowing.
    rounds: bool,
}

impl Drive {
    /// A machine that turns on the spot stops for a corner this sharp, in radians, and slows in
    /// proportion for a gentler one. A rover that does not stop there strays past the clearance.
    pub const FULL_STOP: f64 = 10_f64.to_radians();

    /// One that turns on the spot. `speed` is in metres a second, and `turn_time` in seconds for
    /// each 90°.
    pub fn new(speed: f64, turn_time: f64) -> Self {
        let (per_metre, per_radian) = (speed.recip(), turn_time / FRAC_PI_2);
        Self {
            per_metre,
            per_radian,
            per_stop: 0.0,
            stops_a_radian: Self::FULL_STOP.recip(),
            per_shift: PI * per_radian,
            per_flight: 0.0,
            radius: 0.0,
            reverses: false,
            rounds: false,
        }
    }

    /// It stops for a corner of these radians, in place of [`FULL_STOP`](Self::FULL_STOP).
    pub fn stopping_from(self, radians: f64) -> Self {
        Self { stops_a_radian: radians.recip(), ..self }
    }

    pub fn steered(self, radius: f64, reverses: bool) -> Self {
        Self { radius, reverses, ..self }
    }

    pub fn rounding(self, rounds: bool) -> Self {
        Self { rounds, ..self }
    }

    /// In metres a second squared; 0 stops and starts at once. A machine that steers slows for its
    /// bends, and loses as much in each quarter turn as in a stop.
    pub fn accelerating(self, acceleration: f64) -> Self {
        let per_stop =
            if acceleration > 0.0 { (self.per_metre * acceleration).recip() } else { 0.0 };
        let slowing = if self.radius > 0.0 { per_stop / FRAC_PI_2 } else { 0.0 };
        Self { per_stop, per_radian: self.per_radian + slowing, ..self }
    }

    /// It stands for this many seconds at each stop.
    pub fn holding(self, seconds: f64) -> Self {
        Self { per_stop: self.per_stop + seconds, ..self }
    }

    pub fn climbing(self, seconds: f64) -> Self {
        Self { per_flight: seconds, ..self }
    }

    /// The seconds that any trip takes to set out and to come to rest.
    pub fn per_trip(self) -> f64 {
        self.per_stop + self.per_flight
    }

    /// The seconds for a change of gear: a stop, and twice the turn time.
    pub fn shifting(self) -> f64 {
        self.per_stop + self.per_shift
    }

    /// The seconds that a distance takes.
    #[inline]
    pub fn driving(self, metres: f64) -> f64 {
        metres * self.per_metre
    }

    /// The seconds for a change of heading of this size.
    #[inline]
    pub fn turning(self, radians: f64) -> f64 {
        radians * self.per_radian
    }

    /// The seconds for a corner between two steps: the turn, and slowing for it. Two corners take
    /// no less than one of their sum. A machine that steers does not stop.
    #[inline]
    pub fn corner(self, radians: f64) -> f64 {
        let is_arc = self.rounds && self.share_of_a_stop(radians) < 1.0;
        self.turning(radians)
            + if is_arc { 0.0 } else { self.stopping(self.share_of_a_stop(radians)) }
    }

    #[inline]
    pub fn share_of_a_stop(self, radians: f64) -> f64 {
        (radians * self.stops_a_radian).min(1.0)
    }

    /// The seconds for this number of stops at corners.
    #[inline]
    pub fn stopping(self, stops: f64) -> f64 {
        if self.radius > 0.0 { 0.0 } else { stops * self.per_stop }
    }

    /// The seconds for the shorter turn from one direction to another.
    pub fn turning_between(self, from: Coord, to: Coord) -> f64 {
        self.corner(from.cross(to).abs().atan2(from.dot(to)))
    }

    pub fn seconds(self, segment: Segment) -> f64 {
        self.driving(segment.length) + self.turning(segment.turn.abs())
    }

    /// The seconds for moves that begin and end in the forward gear, so that the times of two
    /// such drives add up to no less than the time of both.
    pub fn seconds_of(self, moves: impl Iterator<Item = (Gear, f64)>) -> f64 {
        let (mut engaged, mut total) = (Gear::Forward, 0.0);
        for (gear, seconds) in moves.chain([(Gear::Forward, 0.0)]) {
            total += seconds + if gear == engaged { 0.0 } else { self.shifting() };
            engaged = gear;
        }
        total
    }

    /// The seconds for `moves`, with their changes of gear and a spin wherever the heading jumps.
    /// `facing` has the headings before the first and after the last, where those are fixed.
    pub fn seconds_over(
        self,
        moves: impl Iterator<Item = Segment>,
        facing: [Option<f64>; 2],
    ) -> f64 {
        let spin = |from: Option<f64>, to: f64| {
            from.map_or(0.0, |from| self.corner(shorter_turn(from, to).abs()))
        };
        let mut heading = facing[0];
        let seconds = self.seconds_of(moves.map(|step| {
            let before = heading.replace(step.from.heading + step.turn);
            (step.gear, spin(before, step.from.heading) + self.seconds(step))
        }));
        seconds + facing[1].map_or(0.0, |last| spin(heading, last))
    }

    /// [`seconds_over`](Self::seconds_over) for forward steps through `points`. It needs no
    /// headings, which makes it quick enough for the polisher.
    pub fn seconds_along(self, points: &[Coord]) -> f64 {
        let turn = |near: &[Coord]| self.turning_between(near[1] - near[0], near[2] - near[1]);
        self.driving(line_length(points)) + points.windows(3).map(turn).sum::<f64>()
    }
}
