//! A proved bound on a drive between two places, turns left out.

use std::collections::VecDeque;
use std::f64::consts::FRAC_PI_4;

use geo::{Coord, CoordsIter, Line};

use crate::cover::site::space::FreeSpace;
use crate::geometry::{Axes, HALF_DIAGONAL, Vector};
use crate::plan::rules::{self, JOINT, SLACK};

/// The squares of a king's walk that span the standoff.
const SQUARES_A_STANDOFF: f64 = 3.0;
/// The most squares in all.
const MOST_SQUARES: f64 = 4e6;

/// For each of `places`, seconds that any drive from there to within `near` metres of `goal` takes.
///
/// Points a square's side apart along a drive lie in squares that touch, so a drive is no shorter
/// than a king's walk over the squares that the body's centre can enter, less one step.
pub(crate) fn driving_times(
    space: &FreeSpace,
    goal: Coord,
    near: f64,
    places: &[Coord],
) -> Vec<f64> {
    let mut metres: Vec<_> = places.iter().map(|&place| (place - goal).norm() - near).collect();
    for heading in [0.0, FRAC_PI_4] {
        for (best, walk) in metres.iter_mut().zip(kings_walks(space, goal, near, places, heading)) {
            *best = best.max(walk);
        }
    }
    // Either end of a route may be off by a joint.
    metres
        .into_iter()
        .map(|metres| space.machine.drive.driving((metres - 2.0 * JOINT).max(0.0)))
        .collect()
}

fn kings_walks(
    space: &FreeSpace,
    goal: Coord,
    near: f64,
    places: &[Coord],
    heading: f64,
) -> Vec<f64> {
    let standoff = space.machine.footprint.standoff();
    let size = Axes::around(space.free.coords_iter(), heading, 0.0).size;
    let side = (standoff / SQUARES_A_STANDOFF).max((size.x * size.y / MOST_SQUARES).sqrt());
    let share = (standoff - SLACK - HALF_DIAGONAL * side) / (standoff + SLACK);
    if share <= 0.0 {
        return Vec::new();
    }
    let axes = Axes::around(space.free.coords_iter(), heading, 3.0 * side).with_unit(side);
    let (columns, rows) = (axes.size.x as usize + 1, axes.size.y as usize + 1);
    let centre = |square: usize| axes.world((square % columns) as f64, (square / columns) as f64);
    let square = |point| {
        let Coord { x, y } = axes.local(point);
        (y + 0.5) as usize * columns + (x + 0.5) as usize
    };
    // A dock leg may pass nearer a wall than the body otherwise can.
    let docked: Vec<_> =
        places.iter().filter(|&&at| !space.clearance.clear(Line::new(at, at))).collect();
    let dock_leg = rules::longest_dock_leg(space.room()) + side;
    let is_open = |point: Coord| {
        (space.clearance.contain(point) && space.clearance.clear_by(Line::new(point, point), share))
            || docked.iter().any(|&&dock| (dock - point).norm() < dock_leg)
    };
    let mut steps = vec![u32::MAX; columns * rows];
    let arrived = |&square: &usize| (centre(square) - goal).norm() < near + side;
    let mut queue: VecDeque<_> = (0..steps.len()).filter(arrived).collect();
    queue.iter().for_each(|&square| steps[square] = 0);
    while let Some(here) = queue.pop_front() {
        let rows = [here.wrapping_sub(columns), here, here + columns];
        for next in rows.into_iter().flat_map(|at| [at.wrapping_sub(1), at, at.wrapping_add(1)]) {
            if steps.get(next) == Some(&u32::MAX) && is_open(centre(next)) {
                steps[next] = steps[here] + 1;
                queue.push_back(next);
            }
        }
    }
    let walk = |&place: &Coord| match steps[square(place)] {
        u32::MAX => 0.0,
        steps => f64::from(steps.saturating_sub(1)) * side,
    };
    places.iter().map(walk).collect()
}
