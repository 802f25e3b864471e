//! Tests exactly whether the body's outline clears the edges of some ground on a move.
//!
//! The disc round the body settles most moves. Each edge that it touches is tested against the
//! outline: by clipping on a line, and by the angles of first contact in a turn. O(corners) an edge.

use std::cell::LazyCell;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

use geo::{Coord, Line, MultiPolygon};

use super::{Gear, Outline, Pose, Segment};
use crate::geometry::{Clearance, Vector, distance_to, gap, nearest_on, shorter_turn, toward};

/// A longer arc is tested in halves, so that it stays near its chords: in shares of the body's
/// outer radius.
const MOST_SAG: f64 = 0.1;
/// In metres: how far the corners of the widened outline may stand out beyond the spare.
const OVERSHOOT: f64 = 0.004;

pub(crate) struct Collisions {
    /// For the disc round the body, with the sag of an arc to spare.
    near: Clearance,
    radius: f64,
    most_sag: f64,
    /// The outline's sides, moved outwards; none for a round body.
    sides: Vec<Line>,
    /// The half planes that hold it, as outward unit vectors and their distances from 0,0. Two more
    /// than its sides bound it on a straight drive.
    limits: Vec<(Coord, f64)>,
    /// The corners of a box round it.
    bounds: [Coord; 2],
}

impl Collisions {
    /// For a body that lies within `radius` of the point that follows the route, and within any
    /// `outline`. It is to keep `spare` metres from the edges of `free`.
    pub fn new(free: &MultiPolygon, outline: Option<&Outline>, radius: f64, spare: f64) -> Self {
        let normals = outline.map(|outline| normals(outline, spare)).unwrap_or_default();
        let mitre = |number: usize| {
            let ((at, after), (_, before)) =
                (normals[number], normals[(number + normals.len() - 1) % normals.len()]);
            at + (before + after) * (spare / (1.0 + before.dot(after)))
        };
        let sides: Vec<_> = (0..normals.len())
            .map(|number| Line::new(mitre(number), mitre((number + 1) % normals.len())))
            .collect();
        let ys = || normals.iter().map(|(corner, _)| corner.y);
        let up = Coord { x: 0.0, y: 1.0 };
        let beside = [(up, ys().fold(0.0, f64::max)), (-up, -ys().fold(0.0, f64::min))];
        let own = normals.iter().map(|&(corner, outwards)| (outwards, outwards.dot(corner)));
        let limits =
            beside.into_iter().chain(own).map(|(outwards, far)| (outwards, far + spare)).collect();
        let (radius, most_sag) = (radius + spare, MOST_SAG * radius);
        let corner = |pick: fn(f64, f64) -> f64, round: f64| {
            let corners = sides.iter().map(|side| side.start);
            let corner = corners.reduce(|a, b| Coord { x: pick(a.x, b.x), y: pick(a.y, b.y) });
            corner.unwrap_or(Coord { x: round, y: round })
        };
        let bounds = [corner(f64::min, -radius), corner(f64::max, radius)];
        let near = Clearance::new(free, radius + most_sag);
        Self { near, radius, most_sag, sides, limits, bounds }
    }

    /// Whether a move from a place on the ground touches no edge. A round body's arcs are not judged.
    pub fn clears(&self, segment: Segment) -> bool {
        let Segment { from, length, turn, gear } = segment;
        if segment.sag() > self.most_sag {
            let half = length / 2.0;
            return self.clears(segment.part(0.0, half)) && self.clears(segment.part(half, length));
        }
        let metres = if gear == Gear::Reverse { -length } else { length };
        let (ahead, reach) = (toward(from.heading), self.radius + segment.sag());
        // In the body's frame.
        let end = match turn == 0.0 || length == 0.0 {
            true => Coord { x: metres, y: 0.0 },
            false => Segment { from: Pose { at: Coord::zero(), heading: 0.0 }, ..segment }.end().at,
        };
        let chord = Line::new(Coord::zero(), end);
        // No point of the body strays further than this from where a straight drive would take it.
        let stray = turn.abs() * (self.radius + length / 2.0);
        let [low, high] = self.bounds;
        let bounds = [
            Coord {
                x: (low.x + metres.min(0.0) - stray).max(end.x.min(0.0) - reach),
                y: (low.y - stray).max(end.y.min(0.0) - reach),
            },
            Coord {
                x: (high.x + metres.max(0.0) + stray).min(end.x.max(0.0) + reach),
                y: (high.y + stray).min(end.y.max(0.0) + reach),
            },
        ];
        let is_near = |edge: Line| match length == 0.0 {
            true => distance_to(edge, Coord::zero()) <= reach,
            false => gap(chord, edge) <= reach,
        };
        let unit = LazyCell::new(|| toward(turn.abs()));
        let is_harmful = |edge: Line| match self.sides.is_empty() {
            true => is_near(edge),
            false => {
                self.meets(edge, metres, stray)
                    && is_near(edge)
                    && (turn == 0.0
                        || self.meets(edge, 0.0, 0.0)
                        || self.turns_into(edge, metres / turn, turn, *unit))
            }
        };
        let way = Line::new(from.at, from.at + end.turned(ahead));
        self.near.clear_within(way, ahead, bounds, is_harmful)
    }

    /// Whether the outline, made `wider`, meets an edge in its own frame on a straight drive of
    /// `metres`.
    fn meets(&self, edge: Line, metres: f64, wider: f64) -> bool {
        let mut shares = (0.0_f64, 1.0_f64);
        self.limits.iter().all(|&(outwards, far)| {
            let limit = far + wider + (outwards.x * metres).max(0.0);
            let (start, end) = (outwards.dot(edge.start) - limit, outwards.dot(edge.end) - limit);
            match (start > 0.0, end > 0.0) {
                (true, true) => return false,
                (true, false) => shares.0 = shares.0.max(start / (start - end)),
                (false, true) => shares.1 = shares.1.min(start / (start - end)),
                (false, false) => {}
            }
            shares.0 <= shares.1
        })
    }

    /// Whether a corner of the outline runs into the edge, or a side into one of its ends, in a
    /// `turn` about the point `left` metres to the left. `unit` points along the turn's size.
    fn turns_into(&self, edge: Line, left: f64, turn: f64, unit: Coord) -> bool {
        let pivot = Coord { x: 0.0, y: left };
        let square = |point: Coord| (point - pivot).dot(point - pivot);
        let nearest = square(nearest_on(edge, pivot));
        let mut reaching =
            self.sides.iter().filter(|side| square(side.start).max(square(side.end)) >= nearest);
        reaching.any(|&side| {
            circles_into(side.start, edge, pivot, turn, unit)
                || [edge.start, edge.end]
                    .into_iter()
                    .any(|end| circles_into(end, side, pivot, -turn, unit))
        })
    }
}

/// Corners of the outline, each with an outward direction, counter-clockwise. A corner comes often
/// enough that lines across those directions, `spare` metres out, round it closely.
fn normals(outline: &Outline, spare: f64) -> Vec<(Coord, Coord)> {
    let widest = 2.0 * (spare / (spare + OVERSHOOT)).acos();
    let onward = outline.sides().skip(1).chain(outline.sides().take(1));
    let round = |(before, after): (Line, Line)| {
        let (first, last) = (before.delta().heading(), after.delta().heading());
        let turn = shorter_turn(first, last);
        let parts = (turn / widest.min(FRAC_PI_2 + 0.1)).ceil().max(1.0);
        (1..=parts as u32)
            .map(move |part| (after.start, -toward(first + turn * f64::from(part) / parts).left()))
    };
    outline.sides().zip(onward).flat_map(round).collect()
}

/// Whether `point` meets `line` in a `turn` about `pivot`.
#[inline]
fn circles_into(point: Coord, line: Line, pivot: Coord, turn: f64, unit: Coord) -> bool {
    let (arm, start, way) = (point - pivot, line.start - pivot, line.delta());
    if arm.dot(arm) > start.dot(start).max((start + way).dot(start + way)) {
        return false;
    }
    let nearest = -start.dot(way) / way.dot(way);
    let square = nearest * nearest + (arm.dot(arm) - start.dot(start)) / way.dot(way);
    let is_met = |share: f64| {
        let met = start + way * share;
        let met = Coord { x: arm.dot(met), y: turn.signum() * arm.cross(met) };
        let (is_past_start, is_before_end) = (met.y >= 0.0, met.cross(unit) >= 0.0);
        (0.0..=1.0).contains(&share)
            && match turn.abs() {
                ..=PI => is_past_start && is_before_end,
                ..TAU => is_past_start || is_before_end,
                _ => true,
            }
    };
    square >= 0.0 && (is_met(nearest - square.sqrt()) || is_met(nearest + square.sqrt()))
}

#[cfg(test)]
pub(crate) mod tests {
    use geo::{BooleanOps, Distance, Euclidean, MapCoords, Rect, Triangle};
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::geometry::edges;
    use crate::search::Rng;

    /// The poses on some moves and the turns between them. `apart` is their spacing, in metres and
    /// radians.
    pub fn every_pose(moves: impl IntoIterator<Item = Segment>, apart: f64) -> Vec<Pose> {
        let mut poses: Vec<Pose> = Vec::new();
        for segment in moves {
            let facing = poses.last().map_or(segment.from, |&last| last);
            for Segment { from, length, turn, gear } in
                [Segment::spin(facing, shorter_turn(facing.heading, segment.from.heading)), segment]
            {
                let parts = ((length + turn.abs()) / apart).ceil().max(1.0);
                let part =
                    |share: f64| Segment { from, length: share * length, turn: share * turn, gear };
                poses
                    .extend((0..=parts as u32).map(|number| part(f64::from(number) / parts).end()));
            }
        }
        poses
    }

    /// The least distance between the outline at any of `poses` and the edges of `free`.
    pub fn least_gap(outline: &Outline, poses: &[Pose], free: &MultiPolygon) -> f64 {
        let gap = |pose: &Pose| {
            let body = outline.polygon().map_coords(|corner| pose.place(corner));
            edges(free).map(|edge| Euclidean.distance(&edge, &body)).fold(f64::MAX, f64::min)
        };
        poses.iter().map(gap).fold(f64::MAX, f64::min)
    }

    /// A room with a small triangle in it, and a body of up to five corners.
    pub fn random_room_and_body(rng: &mut Rng) -> (MultiPolygon, Vec<[f64; 2]>) {
        let mut point = |size: f64| Coord::from([(); 2].map(|()| rng.random_range(-size..size)));
        let at = point(0.5) + Coord { x: 0.0, y: 1.0 };
        let post = Triangle::new(at, at + point(0.2), at + point(0.2)).to_polygon();
        let room = Rect::new((-2.0, -1.5), (2.0, 2.0)).to_polygon().difference(&post);
        let core = [[0.2, 0.0], [-0.1, 0.15], [-0.1, -0.15]];
        (room, core.into_iter().chain([point(0.7).into(), point(0.7).into()]).collect())
    }

    #[test]
    fn moves_clear_where_the_outline_does_at_every_few_millimetres() {
        const SPARE: f64 = 0.01;
        let (mut rng, mut verdicts) = (Rng::seed_from_u64(0), [0; 2]);
        for round in 0..300 {
            let (room, corners) = random_room_and_body(&mut rng);
            let outline = Outline::new(&corners);
            let collisions =
                Collisions::new(&room, Some(&outline), outline.farthest_from(0.0), SPARE);
            let at = Coord { x: rng.random_range(-1.0..1.0), y: rng.random_range(-1.0..0.2) };
            let (from, size) =
                (Pose { at, heading: rng.random_range(0.0..TAU) }, rng.random_range(-2.0..2.0));
            let segment = [
                Segment::spin(from, 1.5 * size),
                Segment::steered(from, size, 0.0),
                Segment::steered(from, size, rng.random_range(-2.0..2.0)),
            ][round % 3];
            let gap = least_gap(&outline, &every_pose([segment], 0.004), &room);
            let clears = collisions.clears(segment);
            assert!(
                if clears { gap > 0.999 * SPARE } else { gap < SPARE + 2.0 * OVERSHOOT },
                "{round}: {gap}"
            );
            verdicts[usize::from(clears)] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 60), "{verdicts:?}");
    }
}
