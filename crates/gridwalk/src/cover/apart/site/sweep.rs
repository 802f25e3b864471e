//! The ground that a body covers as it stands, turns or drives. It errs only on the safe side.

use std::f64::consts::PI;
use std::ops::Range;
use std::rc::Rc;

use geo::{ConvexHull, Coord, Line, LineString};

use crate::cover::apart::holds::Patch;
use crate::geometry::{Vector, gap, segments, squares_round};
use crate::machine::{Pose, Segment};
use crate::plan::SiteJob;
use crate::plan::rules::HALF_TURN_DOUBT;

/// The metres round each body that cover the rounding of stored points.
pub(super) const SPARE: f64 = 5e-4;
/// The most radians that one sweep of a turn spans.
const WIDEST_TURN: f64 = 0.3;

/// Whether a turn may go either way round, once its points are rounded.
pub(super) fn is_half_turn(turn: f64) -> bool {
    turn.abs() > PI - 2.0 * HALF_TURN_DOUBT
}

/// All within `radius` of a line, or of a convex polygon.
#[derive(Clone)]
pub(super) struct Sweep {
    /// The line of the point that follows the route.
    track: Line,
    /// A closed ring, counter-clockwise. With none, the radius is about the track.
    hull: Option<Rc<[Coord]>>,
    radius: f64,
    /// Nothing of it is further from the track.
    reach: f64,
    /// The metres across the squares under which it is listed.
    squares: f64,
}

impl Patch for Sweep {
    fn squares(&self) -> impl Iterator<Item = [i64; 2]> {
        squares_round([self.track.start, self.track.end], self.reach, self.squares)
    }

    fn touches(&self, other: &Self) -> bool {
        if gap(self.track, other.track) > self.reach + other.reach {
            return false;
        }
        let tracks = [self, other].map(|it| [it.track.start, it.track.end]);
        let one = self.hull.as_deref().unwrap_or(&tracks[0]);
        let two = other.hull.as_deref().unwrap_or(&tracks[1]);
        let least = self.radius + other.radius;
        if lies_beyond(one, two, least) || lies_beyond(two, one, least) {
            return false;
        }
        encloses(one, two[0])
            || encloses(two, one[0])
            || segments(one).any(|a| segments(two).any(|b| gap(a, b) <= least))
    }
}

/// Whether all of `points` are more than `metres` outside one side of `ring`.
fn lies_beyond(ring: &[Coord], points: &[Coord], metres: f64) -> bool {
    segments(ring).any(|side| {
        let least = metres * side.delta().norm();
        points.iter().all(|&point| (point - side.start).cross(side.delta()) > least)
    })
}

fn encloses(ring: &[Coord], point: Coord) -> bool {
    ring.len() > 2 && !lies_beyond(ring, &[point], 0.0)
}

pub(super) struct Body {
    /// None for a round one.
    corners: Vec<Coord>,
    clearance: f64,
    swing: f64,
    /// The most metres of one sweep of a drive.
    cut: f64,
}

impl Body {
    pub fn new(job: &SiteJob, cut: f64) -> Self {
        let corners = job.outline().map(|it| it.sides().map(|side| side.start).collect());
        let swing = job.machine().footprint.swing();
        Self { corners: corners.unwrap_or_default(), clearance: job.clearance, swing, cut }
    }

    /// With no `heading` it may face any way.
    pub fn standing(&self, at: Coord, heading: Option<f64>) -> Sweep {
        match heading {
            Some(heading) => self.between(Pose { at, heading }, Pose { at, heading }),
            None => self.disc(Line::new(at, at)),
        }
    }

    pub fn turning(&self, from: Pose, turn: f64) -> Vec<Sweep> {
        if self.corners.is_empty() || is_half_turn(turn) {
            return vec![self.standing(from.at, None)];
        }
        let parts = (turn.abs() / WIDEST_TURN).ceil().max(1.0);
        let pose =
            |part: u32| Pose { heading: from.heading + turn * f64::from(part) / parts, ..from };
        (0..parts as u32).map(|part| self.between(pose(part), pose(part + 1))).collect()
    }

    /// The parts of a straight step, each with the shares of the step at which it begins and ends.
    pub fn driving(&self, step: Segment) -> impl Iterator<Item = (Sweep, Range<f64>)> {
        let parts = (step.length / self.cut).ceil().max(1.0);
        let pose = move |share: f64| Segment { length: share * step.length, ..step }.end();
        (0..parts as u32).map(move |part| {
            let shares = f64::from(part) / parts..f64::from(part + 1) / parts;
            (self.between(pose(shares.start), pose(shares.end)), shares)
        })
    }

    fn disc(&self, track: Line) -> Sweep {
        let radius = self.swing + SPARE;
        Sweep { track, hull: None, radius, reach: radius, squares: 6.0 * self.cut }
    }

    /// Of a straight drive, or of a small turn on the spot.
    fn between(&self, from: Pose, to: Pose) -> Sweep {
        let disc = self.disc(Line::new(from.at, to.at));
        if self.corners.is_empty() {
            return disc;
        }
        let placed = |pose: Pose| self.corners.iter().map(move |&corner| pose.place(corner));
        let hull = LineString::from_iter(placed(from).chain(placed(to))).convex_hull();
        // A corner's arc bulges past its chord.
        let bulge = self.swing * (to.heading - from.heading).powi(2) / 8.0;
        let hull = Some(hull.exterior().0.as_slice().into());
        Sweep { hull, radius: self.clearance + SPARE + bulge, ..disc }
    }
}

#[cfg(test)]
mod tests {
    use geo::{Distance, Euclidean, MapCoords};
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::machine::Gear;
    use crate::machine::collision::tests::{every_pose, random_room_and_body};
    use crate::search::Rng;

    #[test]
    fn sweeps_touch_where_the_outlines_do_at_every_few_centimetres() {
        let (mut rng, mut verdicts) = (Rng::seed_from_u64(2), [0; 2]);
        for round in 0..120 {
            let (footprint, clearance) = (random_room_and_body(&mut rng).1, [0.0, 0.05][round % 2]);
            let job = SiteJob { footprint: Some(footprint), clearance, ..SiteJob::new(0.4) };
            let (body, outline) = (Body::new(&job, 0.3), job.outline().unwrap());
            let mut random = |size: f64| rng.random_range(-size..size);
            let [from, other] = [(); 2].map(|()| Pose {
                at: Coord { x: random(0.8), y: random(0.8) },
                heading: random(PI),
            });
            let spin = Segment::spin(from, random(2.5));
            let line = Segment::line(spin.end(), 0.5 + random(0.4), Gear::Forward);
            let mut sweeps = body.turning(from, spin.turn);
            sweeps.extend(body.driving(line).map(|(sweep, _)| sweep));
            let standing = body.standing(other.at, Some(other.heading));
            let touches = sweeps.iter().any(|sweep| sweep.touches(&standing));
            let placed = |pose: Pose| outline.polygon().map_coords(|corner| pose.place(corner));
            let gap = |pose| Euclidean.distance(&placed(pose), &placed(other)) - 2.0 * clearance;
            let least =
                every_pose([spin, line], 0.02).into_iter().map(gap).fold(f64::MAX, f64::min);
            assert!(if touches { least < 0.06 } else { least > 0.0 }, "{round}: {least}");
            verdicts[usize::from(touches)] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 25), "{verdicts:?}");
    }
}
