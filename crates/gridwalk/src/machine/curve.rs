//! The curves of least length between two poses for a machine that steers: Dubins' for the forward
//! gear alone, and Reeds and Shepp's with a reverse gear.
//!
//! Each curve leaves a tightest circle beside the start and joins one beside the goal, by a tangent
//! or by circles that touch. The shortest way is always among those listed; the others are there
//! for when an obstacle bars it, or a change of gear makes it slow. O(1).

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use geo::Coord;

use super::{Drive, Gear, Pose, Segment};
use crate::geometry::{Vector, toward};

/// In radii: what floating point leaves of nothing.
const NOTHING: f64 = 1e-7;
const SIDES: [f64; 2] = [1.0, -1.0];

/// Up to five tightest arcs and lines, from a start that is not stored.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Curve {
    /// In radii, and negative in reverse. A piece may have no length.
    lengths: [f64; 5],
    /// 1 to the left, -1 to the right and 0 straight on.
    steers: [i8; 5],
}

impl Curve {
    /// Dubins' curves, and the longer ones of their kinds.
    pub fn forward(from: Pose, to: Pose, radius: f64) -> Vec<Self> {
        let arc = |radians: f64| radians - TAU * ((radians + NOTHING) / TAU).floor();
        let mut curves = Vec::with_capacity(8);
        for ends in Ends::all(from, to, radius, arc) {
            curves.extend(ends.by_tangent(1.0, false, false));
            ends.by_one_circle(&mut curves);
        }
        curves
    }

    /// Of the quickest of those.
    pub fn least_seconds(from: Pose, to: Pose, drive: Drive) -> f64 {
        let curves = Self::forward(from, to, drive.radius).into_iter();
        curves.map(|curve| curve.seconds(drive)).fold(f64::INFINITY, f64::min)
    }

    /// Reeds and Shepp's curves, and the longer ones of their kinds.
    pub fn reversing(from: Pose, to: Pose, radius: f64) -> Vec<Self> {
        let arc = |radians: f64| radians - TAU * ((radians + PI) / TAU).floor();
        let mut curves = Vec::with_capacity(48);
        for ends in Ends::all(from, to, radius, arc) {
            for (before, after) in [(false, false), (true, false), (false, true), (true, true)] {
                curves
                    .extend(SIDES.iter().filter_map(|&gear| ends.by_tangent(gear, before, after)));
            }
            ends.by_one_circle(&mut curves);
            ends.by_two_circles(&mut curves);
        }
        curves
    }

    fn pieces(self) -> impl Iterator<Item = (f64, f64)> {
        let pieces = self.lengths.into_iter().zip(self.steers.map(f64::from));
        pieces.filter(|(length, _)| length.abs() > NOTHING)
    }

    pub fn segments(self, from: Pose, radius: f64) -> impl Iterator<Item = Segment> {
        self.pieces().scan(from, move |pose, (length, steer)| {
            let segment = Segment::steered(*pose, length * radius, steer / radius);
            *pose = segment.end();
            Some(segment)
        })
    }

    /// From the forward gear, and back into it.
    pub fn seconds(self, drive: Drive) -> f64 {
        drive.seconds_of(self.pieces().map(|(length, steer)| {
            let gear = if length < 0.0 { Gear::Reverse } else { Gear::Forward };
            (
                gear,
                drive.driving(length.abs() * drive.radius) + drive.turning((length * steer).abs()),
            )
        }))
    }

    /// The radians that it turns, to either side.
    pub fn turning(self) -> f64 {
        self.pieces().map(|(length, steer)| (length * steer).abs()).sum()
    }

    /// In radii, the least that it drives in one gear.
    pub fn shortest_run(self) -> f64 {
        let (mut shortest, mut run) = (f64::INFINITY, 0.0_f64);
        for (length, _) in self.pieces() {
            if run * length < 0.0 {
                (shortest, run) = (shortest.min(run.abs()), 0.0);
            }
            run += length;
        }
        shortest.min(run.abs())
    }

    /// From the flipped goal to the flipped start, over the same ground.
    pub fn reversed(mut self) -> Self {
        self.lengths.reverse();
        self.steers.reverse();
        Self { steers: self.steers.map(|steer| -steer), ..self }
    }
}

/// A circle beside the start and one beside the goal, in radii and seen from the start.
struct Ends<F> {
    /// Their sides.
    first: f64,
    last: f64,
    /// From centre to centre.
    distance: f64,
    direction: f64,
    /// The goal's.
    heading: f64,
    /// The way round a circle that is driven for an angle.
    arc: F,
}

impl<F: Fn(f64) -> f64 + Copy> Ends<F> {
    fn all(from: Pose, to: Pose, radius: f64, arc: F) -> [Self; 4] {
        let (ahead, way) = (toward(from.heading), (to.at - from.at) / radius);
        let goal = Coord { x: ahead.dot(way), y: ahead.cross(way) };
        let heading = to.heading - from.heading;
        let left = toward(heading).left();
        [(1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0)].map(|(first, last)| {
            let between = goal + left * last - Coord { x: 0.0, y: first };
            let distance = between.norm();
            let direction = if distance > NOTHING { between.heading() } else { 0.0 };
            Self { first, last, distance, direction, heading, arc }
        })
    }

    /// By a line in this gear, with a quarter of a further circle before it or after it.
    fn by_tangent(&self, gear: f64, before: bool, after: bool) -> Option<Curve> {
        let Self { first, last, distance, direction, heading, arc } = *self;
        let (onto, off) = (if before { -first } else { first }, if after { -last } else { last });
        let (before, after) = (f64::from(before), f64::from(after));
        let aside = off - onto;
        let along = (distance >= aside.abs() - NOTHING * NOTHING)
            .then(|| (distance * distance - aside * aside).max(0.0).sqrt())?;
        let line = Some(along - 2.0 * (before + after)).filter(|&line| line >= 0.0)?;
        let is_parallel = aside == 0.0 && gear > 0.0;
        let course = if is_parallel { direction } else { direction - aside.atan2(gear * along) };
        let (before, after) = (gear * before * FRAC_PI_2, gear * after * FRAC_PI_2);
        Some(Curve {
            lengths: [
                arc(first * (course - onto * before)),
                before,
                gear * line,
                after,
                arc(last * (heading - course - off * after)),
            ],
            steers: [first, onto, 0.0, off, last].map(|steer| steer as i8),
        })
    }

    fn by_one_circle(&self, curves: &mut Vec<Curve>) {
        if self.first == self.last && self.distance <= 4.0 {
            let bend = (self.distance / 4.0).acos();
            curves.extend(SIDES.map(|side| self.by_circles(&[side * bend, -side * bend])));
        }
    }

    /// The two arcs in the middle are equally long.
    fn by_two_circles(&self, curves: &mut Vec<Curve>) {
        if self.first == self.last {
            return;
        }
        let distance = self.distance;
        for side in SIDES {
            for (middle, span) in [(0.0, distance), (PI, -distance)] {
                if (span - 2.0).abs() <= 4.0 {
                    let bend = side * ((span - 2.0) / 4.0).acos();
                    curves.push(self.by_circles(&[middle + bend, middle, middle - bend]));
                }
            }
            if (2.0..=6.0).contains(&distance) {
                let outer =
                    side * ((distance * distance + 12.0) / (8.0 * distance)).min(1.0).acos();
                let middle = (Coord { x: distance, y: 0.0 } - toward(outer) * 4.0).heading();
                curves.push(self.by_circles(&[outer, middle, outer]));
            }
        }
    }

    /// Round circles that touch. `links` are the directions from each centre to the next, measured
    /// from the direction between the two ends.
    fn by_circles(&self, links: &[f64]) -> Curve {
        let (mut curve, mut steer, mut heading) = (Curve::default(), self.first, 0.0);
        for piece in 0..=links.len() {
            let touching = links.get(piece).map(|link| self.direction + link + steer * FRAC_PI_2);
            let next = touching.unwrap_or(self.heading);
            curve.lengths[piece] = (self.arc)(steer * (next - heading));
            curve.steers[piece] = steer as i8;
            (steer, heading) = (-steer, next);
        }
        curve
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::search::Rng;

    const RADIUS: f64 = 1.7;

    fn length(curve: &Curve) -> f64 {
        curve.pieces().map(|(length, _)| length.abs() * RADIUS).sum()
    }

    fn assert_joins(curve: Curve, from: Pose, to: Pose) {
        let end = curve.segments(from, RADIUS).last().map_or(from, Segment::end);
        let askew = (toward(end.heading) - toward(to.heading)).norm();
        assert!((end.at - to.at).norm() + askew < 1e-5, "{curve:?} ends at {end:?}, not {to:?}");
    }

    /// The naive twin drives at random, and no such drive may beat the shortest curve.
    #[test]
    fn curves_arrive_and_no_random_drive_is_shorter_than_the_shortest() {
        let mut rng = Rng::seed_from_u64(1);
        for case in 0..20_000 {
            let reverses = case % 2 == 1;
            let from = Pose { at: Coord { x: 3.0, y: -2.0 }, heading: rng.random_range(-7.0..7.0) };
            let (mut to, mut driven) = (from, 0.0);
            for _ in 0..rng.random_range(0..=5) {
                let metres = rng.random_range(if reverses { -3.0..3.0 } else { 0.0..6.0_f64 });
                let curvature = f64::from(rng.random_range(-1..=1)) / RADIUS;
                (to, driven) =
                    (Segment::steered(to, metres, curvature).end(), driven + metres.abs());
            }
            let list = if reverses { Curve::reversing } else { Curve::forward };
            let curves = list(from, to, RADIUS);
            for &curve in &curves {
                assert_joins(curve, from, to);
                assert_joins(curve.reversed(), to.flipped(), from.flipped());
                assert!(reverses || curve.pieces().all(|(length, _)| length > 0.0));
            }
            let shortest = curves.iter().map(length).fold(f64::INFINITY, f64::min);
            assert!(shortest <= driven + 1e-5, "case {case}: {shortest} m against {driven} m");
        }
    }

    #[test]
    fn a_fishtail_takes_its_length_its_turns_and_two_changes_of_gear() {
        let drive = Drive::new(2.0, 3.0).steered(RADIUS, true);
        let from = Pose { at: Coord::zero(), heading: 0.0 };
        let to = Pose { at: Coord { x: 0.0, y: 0.5 }, heading: PI };
        let times =
            Curve::reversing(from, to, RADIUS).into_iter().map(|curve| curve.seconds(drive));
        let expected = PI * RADIUS / 2.0 + 2.0 * 3.0 + 2.0 * 6.0;
        assert!((times.fold(f64::INFINITY, f64::min) - expected).abs() < 1e-9);
    }
}
