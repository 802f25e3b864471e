//! Follows a body that is not round through steps and turns.
//!
//! On a step it covers the hull of its outline at both ends. A turn advances by as much as the
//! distance to the nearest edge allows, so no contact is passed over.

use geo::{Buffer, ConvexHull, Coord, Distance, Euclidean, Line, LineString, MapCoords, Polygon};

use super::SLACK;
use crate::geometry::shorter_turn;
use crate::machine::{Gear, Outline, Pose, Segment};
use crate::plan::rules::HALF_TURN_DOUBT;

pub(super) struct Body {
    /// The outline, less the slack.
    core: Polygon,
    clearance: f64,
    /// Of the disc round the core.
    radius: f64,
}

impl Body {
    pub fn new(outline: &Outline, clearance: f64) -> Self {
        let core = outline.polygon().buffer(-SLACK).convex_hull();
        Self { core, clearance, radius: outline.farthest_from(0.0) }
    }

    /// How far from the point that follows the route an edge may matter.
    pub fn range(&self) -> f64 {
        self.radius + self.clearance
    }

    /// Whether it keeps `spare` metres more than its clearance from `edges` on a straight step.
    pub fn clears_step(&self, step: Line, gear: Gear, edges: &[Line], spare: f64) -> bool {
        if edges.is_empty() {
            return true;
        }
        let from = Segment::along(step, gear).from;
        let ends = [from, Pose { at: step.end, ..from }];
        let corners = ends
            .into_iter()
            .flat_map(|pose| self.core.exterior().coords().map(move |&it| pose.place(it)));
        self.room(&LineString::from_iter(corners).convex_hull(), edges) > spare
    }

    /// Whether it clears `edges` in a turn on the spot, the shorter way round; in a half turn, both ways.
    pub fn clears_turn(&self, at: Coord, from: f64, to: f64, edges: &[Line]) -> bool {
        use std::f64::consts::{PI, TAU};
        let turn = shorter_turn(from, to);
        let turn = if turn.abs() > PI - HALF_TURN_DOUBT { TAU } else { turn };
        let mut turned = 0.0;
        while turned < turn.abs() && !edges.is_empty() {
            let pose = Pose { at, heading: from + turned.copysign(turn) };
            let room = self.room(&self.core.map_coords(|corner| pose.place(corner)), edges);
            if room <= 0.0 {
                return false;
            }
            turned += room.max(SLACK / 4.0) / self.radius;
        }
        true
    }

    /// The metres between `ground` and the nearest edge, beyond the clearance.
    fn room(&self, ground: &Polygon, edges: &[Line]) -> f64 {
        let distances = edges.iter().map(|edge| Euclidean.distance(edge, ground));
        distances.fold(f64::MAX, f64::min) - self.clearance
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::geometry::{edges, segments};
    use crate::machine::collision::tests::{every_pose, least_gap, random_room_and_body};
    use crate::search::Rng;

    #[test]
    fn steps_and_turns_clear_where_the_outline_does_at_every_few_millimetres() {
        let (mut rng, mut verdicts) = (Rng::seed_from_u64(1), [0; 2]);
        for round in 0..150 {
            let (room, corners) = random_room_and_body(&mut rng);
            let (outline, clearance) = (Outline::new(&corners), [0.0, 0.05][round % 2]);
            let mut point =
                || Coord { x: rng.random_range(-1.2..1.2), y: rng.random_range(-1.0..0.4) };
            let (points, gear) =
                ([point(), point(), point()], [Gear::Forward, Gear::Reverse][round / 2 % 2]);
            let steps: Vec<_> = segments(&points).map(|step| Segment::along(step, gear)).collect();
            let (body, edges) = (Body::new(&outline, clearance), edges(&room).collect::<Vec<_>>());
            let clears = segments(&points).all(|step| body.clears_step(step, gear, &edges, 0.0))
                && body.clears_turn(
                    points[1],
                    steps[0].from.heading,
                    steps[1].from.heading,
                    &edges,
                );
            let poses = every_pose(steps, 0.004);
            let core = outline.polygon().buffer(-2.0 * SLACK).convex_hull();
            let core: Vec<[f64; 2]> =
                core.exterior().coords().map(|&corner| corner.into()).collect();
            match clears {
                true => {
                    assert!(least_gap(&Outline::new(&core), &poses, &room) > clearance, "{round}")
                }
                false => assert!(least_gap(&outline, &poses, &room) < clearance + SLACK, "{round}"),
            }
            verdicts[usize::from(clears)] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 20), "{verdicts:?}");
    }

    #[test]
    fn a_half_turn_needs_room_both_ways() {
        let body = Body::new(&Outline::new(&[[1.0, 0.0], [-0.1, 0.1], [-0.1, -0.1]]), 0.0);
        let wall = [Line::new((-2.0, -0.5), (2.0, -0.5))];
        assert!(body.clears_turn(Coord::zero(), 0.0, 3.1, &wall));
        assert!(!body.clears_turn(Coord::zero(), 0.0, std::f64::consts::PI - 1e-4, &wall));
    }
}
