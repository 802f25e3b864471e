//! Cuts a trip into stretches that a controller cannot cut short.
//!
//! Guarantee: each stretch starts where the one before ends, and has one state of the tool. It keeps
//! its gear, ends at any wait, never crosses itself and has no corner sharper than the one given.
//! No two of its poses are both within [`NEAR`] and less than half as far apart as the path between
//! them is long, so it does not pass its own goal early. O(poses).

use std::collections::HashMap;

use geo::{Intersects, Line};

use super::Pose;
use super::path::GOAL_TOLERANCE;
use crate::site::Frame;
use crate::write::timed_route::{angle, length};

/// In metres.
const NEAR: f64 = GOAL_TOLERANCE + 0.05;
/// A cut moves back this far, in metres, to a corner, where the robot has to slow down anyway.
const BACK_TO_A_CORNER: f64 = 1.0;

/// The last pose of each stretch is the first of the next. `sharpest` is in radians.
pub(super) fn cut(poses: &[Pose], sharpest: f64) -> Vec<&[Pose]> {
    let (mut stretches, mut rest) = (Vec::new(), poses);
    while rest.len() > 1 {
        let last = last_of_stretch(rest, sharpest);
        stretches.push(&rest[..=last]);
        rest = &rest[last..];
    }
    stretches
}

/// The index, from 1 up, of the pose that ends the stretch which `poses` open.
fn last_of_stretch(poses: &[Pose], sharpest: f64) -> usize {
    let square = |pose: &Pose| [pose.at.x, pose.at.y].map(|value| (value / NEAR).floor() as i64);
    let mut passed = HashMap::from([(square(&poses[0]), vec![0])]);
    let mut along = vec![0.0];
    let written = |at: usize| Frame::Metres.to_metres(Frame::Metres.to_position(poses[at].at));
    let step = |to: usize| Line::new(poses[to - 1].at, poses[to].at);
    for (index, pose) in poses.iter().enumerate().skip(1) {
        along.push(along[index - 1] + length(pose.at - poses[index - 1].at));
        let [x, y] = square(pose);
        let around = (x - 1..=x + 1).flat_map(|x| (y - 1..=y + 1).map(move |y| [x, y]));
        let returns_to = |&earlier: &usize| {
            length(pose.at - poses[earlier].at) < NEAR.min((along[index] - along[earlier]) / 2.0)
                || earlier + 2 < index && step(earlier + 1).intersects(&step(index))
        };
        let is_sharp = index > 1
            && angle(written(index - 1) - written(index - 2), written(index) - written(index - 1))
                > sharpest;
        if is_sharp {
            return index - 1;
        }
        if around.filter_map(|square| passed.get(&square)).flatten().any(returns_to) {
            let recent =
                (1..index).rev().take_while(|&at| along[index] - along[at] <= BACK_TO_A_CORNER);
            return recent.into_iter().find(|&at| poses[at].is_corner).unwrap_or(index - 1);
        }
        let switches = pose.kind.is_working() != poses[0].kind.is_working();
        if switches || pose.gear != poses[0].gear || pose.wait > 0.0 {
            return index;
        }
        passed.entry([x, y]).or_default().push(index);
    }
    poses.len() - 1
}

#[cfg(test)]
mod tests {
    use geo::Coord;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::LegKind;
    use crate::plan::Waypoint;
    use crate::search::Rng;
    use crate::write::nav2::poses;
    use crate::write::timed_route::TimedRoute;
    use crate::write::trips::Trip;

    fn scribble(seed: u64) -> Vec<Pose> {
        let mut rng = Rng::seed_from_u64(seed);
        let side = [0.2, 1.0, 4.0][seed as usize % 3];
        let corner = |_| Waypoint {
            at: Coord { x: rng.random_range(0.0..side), y: rng.random_range(0.0..side) },
            kind: if rng.random_bool(0.1) { LegKind::Transit } else { LegKind::Lane },
            ..Waypoint::first(Coord::zero())
        };
        poses(
            &TimedRoute { trip: Trip::ONLY, corners: (0..30).map(corner).collect(), elapsed: 0.0 },
            0.05,
        )
    }

    #[test]
    fn pieces_of_a_scribble_join_up_keep_one_tool_state_and_never_cross_or_turn_back() {
        for seed in 0..200 {
            let whole = scribble(seed);
            let pieces = cut(&whole, 1.5);
            let mut joined = vec![whole[0].at];
            for piece in &pieces {
                assert_eq!(joined.pop(), Some(piece[0].at), "seed {seed}");
                joined.extend(piece.iter().map(|pose| pose.at));
                let is_on = |pose: &Pose| pose.kind.is_working();
                assert!(piece[..piece.len() - 1].iter().all(|it| is_on(it) == is_on(&piece[0])));
                let steps: Vec<_> =
                    piece.windows(2).map(|it| Line::new(it[0].at, it[1].at)).collect();
                assert!(steps.windows(2).all(|it| angle(it[0].delta(), it[1].delta()) < 1.51));
                for (index, step) in steps.iter().enumerate().skip(2) {
                    let crosses = steps[..index - 1].iter().any(|other| other.intersects(step));
                    assert!(!crosses, "seed {seed}");
                }
            }
            assert_eq!(joined, whole.iter().map(|pose| pose.at).collect::<Vec<_>>(), "seed {seed}");
        }
    }
}
