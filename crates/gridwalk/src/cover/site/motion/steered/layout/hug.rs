//! Moves the line of a lap to suit a long body, or a tool that is ahead of the axle or behind it.

use geo::{Coord, Line};

use crate::Side;
use crate::cover::site::motion::steered::turning::TurningSpace;
use crate::geometry::{EdgeIndex, Vector, distance_to, segments, shorter_turn};
use crate::plan::rules;

/// In radians: the least angle at which the lap drifts towards the edge, and away from it.
const DRIFT: f64 = 0.025;
/// In swings. The nose lets the body close up on an edge only ever more slowly: the gap shrinks to
/// 1/e of itself over this distance. One swing would leave the nose nothing to spare.
const CLOSING: f64 = 1.6;
/// In swings: bends this near to a point count as one.
const NEAR: f64 = 1.5;

/// How much nearer than at full lock the body can keep to a straight edge.
pub(super) fn room_gained(turning: &TurningSpace<'_>) -> f64 {
    let footprint = turning.space.machine.footprint;
    let swing = footprint.swing();
    let flank =
        footprint.beside(Side::Left).max(footprint.beside(Side::Right)) - footprint.standoff();
    (footprint.sway() - flank - 1.5 * DRIFT * swing - rules::wobble(swing)).max(0.0)
}

/// At full lock the nose and the tail swing far out, and on a gentle bend hardly at all. So each
/// point keeps only the room that the bends near it need, and the lap drifts between those.
///
/// `ring` is closed, has the ground on its left, and keeps the room for full lock from the edge.
/// `limit` has the edges that the tool sets to the lap.
pub(super) fn hugging(turning: &TurningSpace<'_>, ring: &[Coord], limit: &EdgeIndex) -> Vec<Coord> {
    let (swing, most) = (turning.space.machine.footprint.swing(), room_gained(turning));
    let spaced = segments(ring).flat_map(|edge| {
        let parts = (edge.delta().norm() / swing).ceil();
        (0..parts as u32).map(move |part| edge.start + edge.delta() * (f64::from(part) / parts))
    });
    let points: Vec<_> = spaced.collect();
    let count = points.len();
    let step = |number: usize| points[(number + 1) % count] - points[number % count];
    let bend = |number: usize| {
        shorter_turn(step(number + count - 1).heading(), step(number).heading()).abs()
    };
    let room = |number: usize| {
        let near = |&other: &usize| (points[other % count] - points[number]).norm() < NEAR * swing;
        let ahead = (number..number + count).take_while(near);
        let bends: f64 =
            ahead.chain((number + 1..number + count).rev().take_while(near)).map(bend).sum();
        (swing * bends).min(most)
    };
    let mut rooms: Vec<_> = (0..count).map(room).collect();
    let closed_up = |room: f64, metres: f64| {
        (room * (-metres / (CLOSING * swing)).exp()).min(room - DRIFT * metres)
    };
    for number in 0..2 * count {
        let next = (number + 1) % count;
        rooms[next] = rooms[next].max(closed_up(rooms[number % count], step(number).norm()));
    }
    for number in (0..2 * count).rev() {
        let here = number % count;
        rooms[here] = rooms[here].max(closed_up(rooms[(number + 1) % count], step(number).norm()));
    }
    let moved = |number: usize| {
        let (at, outwards) = (
            points[number],
            -(step(number + count - 1).unit() + step(number).unit()).unit().left(),
        );
        let allowed = limit.nearest(at).map_or(0.0, |(edge, ())| distance_to(edge, at));
        at + outwards * (most - rooms[number]).min(allowed)
    };
    (0..=count).map(|number| moved(number % count)).collect()
}

/// A tool that is `lead` metres ahead or behind goes wide on a bend. Round an obstacle that would
/// leave a crescent, so there the closed `ring`, with the ground on its left, is drawn in by as
/// much.
pub(super) fn leading(ring: &[Coord], lead: f64) -> Vec<Coord> {
    let with_ends = |edge: Line| {
        let inset = edge.delta().unit() * 2.0 * lead;
        let inner =
            (edge.delta().norm() > 6.0 * lead).then_some([edge.start + inset, edge.end - inset]);
        std::iter::once(edge.start).chain(inner.into_iter().flatten())
    };
    let points: Vec<_> = segments(ring).flat_map(with_ends).collect();
    let count = points.len();
    let onward = |from: usize, stride: usize| {
        let (mut left, next) = (lead, |number: usize| points[(from + number * stride) % count]);
        let last =
            (0..count).map(|number| Line::new(next(number), next(number + 1))).find(|step| {
                left -= step.delta().norm();
                left < 0.0
            });
        last.map_or(points[from], |step| step.end + step.delta().unit() * left)
    };
    let drawn_in = |number: usize| {
        let (behind, ahead) = (onward(number, count - 1), onward(number, 1));
        let is_round_obstacle = (ahead - behind).cross(points[number] - behind) > 0.0;
        if is_round_obstacle { (behind + ahead) / 2.0 } else { points[number] }
    };
    (0..=count).map(|number| drawn_in(number % count)).collect()
}
