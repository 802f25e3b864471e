//! Turns a polyline into lines and arcs with no kink between them.

use geo::Coord;

use crate::geometry::{Vector, segments};
use crate::machine::{Gear, Pose, Segment};

/// In metres and in radians: less is no step, and no bend.
const NOTHING: f64 = 1e-7;

/// Each corner gets the widest arc that passes within `tolerance` of it, or else one of `radius`.
/// Corners that leave each other no room for that become one. Both ends stay.
pub(crate) fn filleted(points: &[Coord], radius: f64, tolerance: f64) -> Vec<Segment> {
    let points = eased(points.to_vec(), radius);
    let (bends, edges) = (bends(&points), Vec::from_iter(segments(&points)));
    let needs: Vec<_> = bends.iter().map(|&bend| tangent(bend, radius)).collect();
    let spare = |edge: usize| (edges[edge].delta().norm() - needs[edge] - needs[edge + 1]) / 2.0;
    let (mut moves, mut used) = (Vec::new(), 0.0);
    for (number, edge) in edges.iter().enumerate() {
        let (bend, need) = (bends[number + 1], needs[number + 1]);
        let taken = match bend.abs() > NOTHING {
            true => (need + spare(number).min(spare(number + 1)))
                .min(need.max(tolerance / (bend.abs() / 4.0).tan())),
            false => 0.0,
        };
        let (from, length) =
            (Pose { at: edge.start, heading: edge.delta().heading() }, edge.delta().norm());
        moves.push(Segment::line(from.ahead(used), length - used - taken, Gear::Forward));
        if taken > 0.0 {
            let radius = taken / tangent(bend, 1.0);
            let (start, curvature) = (from.ahead(length - taken), bend.signum() / radius);
            moves.push(Segment::steered(start, radius * bend.abs(), curvature));
        }
        used = taken;
    }
    moves.retain(|step| step.length > NOTHING);
    moves
}

/// From a corner to either end of its arc.
fn tangent(bend: f64, radius: f64) -> f64 {
    radius * (bend.abs() / 2.0).tan()
}

/// The radians of the left turn at each point.
fn bends(points: &[Coord]) -> Vec<f64> {
    let inner = points.windows(3).map(|near| {
        let (before, after) = (near[1] - near[0], near[2] - near[1]);
        before.cross(after).atan2(before.dot(after))
    });
    [0.0].into_iter().chain(inner).chain([0.0]).collect()
}

/// With room on every edge for the arcs at both its ends.
fn eased(mut points: Vec<Coord>, radius: f64) -> Vec<Coord> {
    loop {
        points.dedup_by(|a, b| (*a - *b).norm() < NOTHING);
        let (count, bends) = (points.len(), bends(&points));
        let (mut fewer, mut next) = (Vec::new(), 0);
        while next < count {
            let is_crowded = next + 1 < count
                && tangent(bends[next], radius) + tangent(bends[next + 1], radius)
                    > (points[next + 1] - points[next]).norm();
            fewer.push(match is_crowded {
                true if next + 2 == count => points[next + 1],
                true if next > 0 => (points[next] + points[next + 1]) / 2.0,
                _ => points[next],
            });
            next += 1 + usize::from(is_crowded);
        }
        if fewer.len() == count {
            return points;
        }
        points = fewer;
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::Search;
    use crate::geometry::{distance_to, shorter_turn, toward};

    #[test]
    fn any_polyline_becomes_a_smooth_way_between_its_ends_that_keeps_the_radius() {
        let mut rng = Search::new().rng();
        for case in 0..300 {
            let (wander, mut heading) = (if case % 2 == 0 { 0.05 } else { 2.0 }, 0.0);
            let mut points = vec![Coord::zero()];
            for _ in 0..rng.random_range(1..30) {
                heading += rng.random_range(-wander..wander);
                points
                    .push(points[points.len() - 1] + toward(heading) * rng.random_range(1.0..9.0));
            }
            let moves = filleted(&points, 4.0, 0.02);
            assert!(moves[0].from.at.norm() < 1e-6, "case {case}");
            assert!((moves[moves.len() - 1].end().at - points[points.len() - 1]).norm() < 1e-6);
            for pair in moves.windows(2) {
                let (end, start) = (pair[0].end(), pair[1].from);
                assert!((end.at - start.at).norm() < 1e-6, "case {case}");
                assert!(shorter_turn(end.heading, start.heading).abs() < 1e-6, "case {case}");
            }
            assert!(moves.iter().all(|step| step.turn.abs() * 4.0 <= step.length + 1e-9));
            let is_near = |at| segments(&points).any(|edge| distance_to(edge, at) <= 0.0201);
            let mut stations = Segment::stations(moves.into_iter(), 0.2);
            assert!(case % 2 == 1 || stations.all(|(_, pose)| is_near(pose.at)), "case {case}");
        }
    }
}
