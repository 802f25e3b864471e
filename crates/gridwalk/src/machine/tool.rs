//! The tool, and what it sweeps.

use std::f64::consts::PI;

use geo::{Coord, Line, MultiPolygon};
use serde::{Deserialize, Serialize};

use super::{Pose, SLACK, Segment, Side};
use crate::geometry::{Swath, Vector, offset, segments, toward};

/// In metres: how far a chord may lie from the arc that it stands for, where swept ground is measured.
pub(crate) const SAG: f64 = SLACK / 2.0;
/// The most radians that one chord of the tool's track spans in a turn.
const COARSEST_SWING: f64 = 0.2;

/// The shape of the tool.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ToolShape {
    /// A disc, such as a blade or a brush.
    #[default]
    Round,
    /// A line across the machine, such as a squeegee, a boom or a plough.
    Bar,
}

/// A disc, or a bar across the machine.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tool {
    width: f64,
    /// The share of the width that does not count as sweeping.
    overlap: f64,
    /// Of its centre: x ahead of the point that follows the route, and y to the left.
    pub offset: Coord,
    pub is_bar: bool,
    /// Whether a bar counts as sweeping while the machine turns on the spot.
    pub works_in_spins: bool,
    /// How many times longer than usual the chords of its turns are.
    coarseness: f64,
}

impl Tool {
    pub fn new(width: f64, overlap: f64, offset: [f64; 2], shape: ToolShape) -> Self {
        Self {
            width,
            overlap,
            offset: offset.into(),
            is_bar: shape == ToolShape::Bar,
            works_in_spins: true,
            coarseness: 1.0,
        }
    }

    /// For a search. Its turns have fewer chords, which lie up to a centimetre inside their arcs.
    pub fn roughly(self) -> Self {
        Self { coarseness: 3.0, ..self }
    }

    /// Whether it is a disc on the point that follows the route.
    pub fn is_plain(self) -> bool {
        !self.is_bar && self.offset == Coord::zero()
    }

    /// The whole width, overlap included.
    pub fn width(self) -> f64 {
        self.width
    }

    /// How far to each side of its centre the ground counts as swept.
    pub fn reach(self) -> f64 {
        self.width * (1.0 - self.overlap) / 2.0
    }

    /// Between two lanes whose swaths just touch.
    pub fn spacing(self) -> f64 {
        2.0 * self.reach()
    }

    /// How far its centre lies to this side.
    pub fn towards(self, side: Side) -> f64 {
        side.sign() * self.offset.y
    }

    /// The side that it lies to, if it is not in the middle.
    pub fn side(self) -> Option<Side> {
        [Side::Left, Side::Right].into_iter().find(|&side| self.towards(side) > 0.0)
    }

    /// The most metres that it moves over fresh ground in a turn of one radian on the spot.
    pub fn lever(self) -> f64 {
        let aside = self.offset.y.abs() + if self.is_bar { self.reach() } else { 0.0 };
        self.offset.x.hypot(aside)
    }

    /// The ground that a plain tool sweeps from `places`. Arcs are true to `sag`.
    pub fn swath(self, places: &MultiPolygon, sag: f64) -> MultiPolygon {
        offset(places, self.reach(), sag)
    }

    /// The line that the body follows to take the tool's centre along `line`.
    pub fn carried_along(self, line: Line) -> Line {
        let shift = self.offset.turned(line.delta().unit());
        Line::new(line.start - shift, line.end - shift)
    }

    /// The way of its centre on a forward drive through `points`, with a turn at each inner one.
    pub fn track(self, points: &[Coord]) -> Vec<Line> {
        if self.is_plain() {
            return segments(points).collect();
        }
        let centre = |(at, ahead): (Coord, Coord)| at + self.offset.turned(ahead);
        let centres: Vec<_> = self.poses(points).into_iter().map(centre).collect();
        segments(&centres).filter(|line| line.start != line.end).collect()
    }

    /// The way of its centre on one move, in chords as the body's own within `sag`.
    pub fn track_on(self, segment: Segment, sag: f64) -> impl Iterator<Item = Line> {
        let count = segment.chords(sag).count() as f64;
        (0..).zip(segment.chords(sag)).map(move |(number, chord): (u32, Line)| {
            let heading =
                |number: u32| segment.from.heading + segment.turn * f64::from(number) / count;
            let centre =
                |at: Coord, number: u32| Pose { at, heading: heading(number) }.place(self.offset);
            Line::new(centre(chord.start, number), centre(chord.end, number + 1))
        })
    }

    /// What it sweeps on a drive through `points`, if it is a bar.
    pub fn bar_swaths(self, points: &[Coord]) -> Vec<Swath> {
        if !self.is_bar {
            return Vec::new();
        }
        let [right, left] = [-self.reach(), self.reach()].map(|side| self.offset.y + side);
        let swath = |poses: &[(Coord, Coord)], sides: [f64; 2]| {
            let ends = |(at, ahead): (Coord, Coord)| {
                sides.map(|y| at + Coord { x: self.offset.x, y }.turned(ahead))
            };
            let ([a, b], [c, d]) = (ends(poses[0]), ends(poses[1]));
            Swath([a, b, c, d])
        };
        // In a turn, the parts to either side of the body's axis swing opposite ways.
        let middle = 0f64.clamp(right, left);
        let mut swaths = Vec::new();
        for poses in self.poses(points).windows(2) {
            match poses[0].0 == poses[1].0 {
                true if !self.works_in_spins => {}
                true => {
                    swaths.extend([swath(poses, [right, middle]), swath(poses, [middle, left])])
                }
                false => swaths.push(swath(poses, [right, left])),
            }
        }
        swaths
    }

    /// Where the body is on such a drive and the unit vector that it faces, with one move or a small
    /// turn from each pose to the next.
    fn poses(self, points: &[Coord]) -> Vec<(Coord, Coord)> {
        let chord = self.coarseness * (8.0 * SAG / self.lever()).sqrt().min(COARSEST_SWING);
        let mut poses: Vec<(Coord, Coord)> = Vec::with_capacity(4 * points.len());
        for &point in points.iter().skip(1) {
            let from = poses.last().map_or(points[0], |last| last.0);
            if (point - from).norm() <= SLACK {
                continue;
            }
            let ahead = (point - from).unit();
            let mut facing = poses.last().map_or(ahead, |last| last.1);
            let turn = facing.cross(ahead).atan2(facing.dot(ahead));
            // Half a turn goes clockwise, as it does in `shorter_turn`.
            let turn = if turn == PI { -PI } else { turn };
            let parts = (turn.abs() / chord).ceil();
            if parts > 1.0 {
                let each = toward(turn / parts);
                for _ in 1..parts as u32 {
                    facing = facing.turned(each);
                    poses.push((from, facing));
                }
            }
            if parts > 0.0 || poses.is_empty() {
                poses.push((from, ahead));
            }
            poses.push((point, ahead));
        }
        poses
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::geometry::distance_to;
    use crate::machine::Gear;
    use crate::machine::collision::tests::every_pose;
    use crate::search::Rng;

    #[test]
    fn a_tool_sweeps_what_it_covers_at_poses_a_few_millimetres_apart() {
        const DOUBT: f64 = 0.006;
        let mut rng = Rng::seed_from_u64(0);
        for shape in [ToolShape::Round, ToolShape::Bar].repeat(10) {
            let mut point =
                |size: f64| Coord::from([(); 2].map(|()| rng.random_range(-size..size)));
            let (tool, points) =
                (Tool::new(0.6, 0.0, point(0.4).into(), shape), [(); 4].map(|()| point(1.0)));
            let bar = |pose: Pose| {
                let half = Coord { x: 0.0, y: if tool.is_bar { tool.reach() } else { 0.0 } };
                Line::new(pose.place(tool.offset - half), pose.place(tool.offset + half))
            };
            let steps = segments(&points).map(|line| Segment::along(line, Gear::Forward));
            let placed: Vec<_> = every_pose(steps, 0.002).into_iter().map(bar).collect();
            let (track, swaths) = (tool.track(&points), tool.bar_swaths(&points));
            let radius = if tool.is_bar { 0.0 } else { tool.reach() };
            let is_swept = |at: Coord| match tool.is_bar {
                true => swaths.iter().any(|swath| swath.holds(at)),
                false => track.iter().any(|&line| distance_to(line, at) <= radius),
            };
            let is_near =
                |at: Coord| placed.iter().any(|&bar| distance_to(bar, at) < radius + DOUBT / 3.0);
            for at in [(); 150].map(|()| point(1.5)) {
                let around = (0..8).map(|way| at + toward(f64::from(way) * 0.8) * DOUBT);
                assert!(!is_swept(at) || is_near(at), "{tool:?} on {points:?} misses {at:?}");
                assert!(
                    is_swept(at) || !around.into_iter().all(is_near),
                    "{tool:?} on {points:?} sweeps {at:?}"
                );
            }
        }
    }
}
