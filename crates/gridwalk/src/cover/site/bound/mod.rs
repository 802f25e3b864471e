//! Proved bounds: on a plan's time, and on the battery that some ground needs.

mod round_trip;

use std::collections::VecDeque;
use std::f64::consts::{FRAC_PI_4, PI, TAU};

use geo::{ConvexHull, Coord, CoordsIter, Distance, Euclidean, Line, Point, Polygon};

pub(crate) use self::round_trip::round_trip_time;
use super::coverage::DoneLines;
use crate::cover::site::space::{FreeSpace, ROUNDING};
use crate::geometry::{Axes, HALF_DIAGONAL, Vector, perimeter};
use crate::plan::SiteJob;
use crate::plan::rules::{self, JOINT, SLACK};

/// The squares of a king's walk: so many to the standoff, and at most so many in all.
const SQUARES_A_STANDOFF: f64 = 3.0;
const MOST_SQUARES: f64 = 4e6;

/// No plan of the job sweeps `area` square metres with a busiest robot that takes fewer seconds.
///
/// A robot's trips join into one line, and a line of length L has at most 2rL + πr² of ground
/// within r of it. The same formula overstates what is done already. The robots' starts are `homes`.
pub(super) fn sweeping_time(
    job: &SiteJob,
    space: &FreeSpace,
    (area, homes): (f64, &[Coord]),
    done: &[DoneLines],
) -> f64 {
    let (machine, robots) = (&space.machine, job.robots.len());
    let swept = |length: f64, reach: f64| (2.0 * length + PI * reach) * reach;
    let mut left = area;
    for DoneLines { reach, lines, .. } in done {
        for stroke in lines.chunk_by(|a, b| a.end == b.start) {
            let length = stroke.iter().map(|line| line.delta().norm()).sum();
            left -= swept(length, reach + SLACK + 2.0 * ROUNDING);
        }
    }
    let reach = machine.tool.reach() + SLACK;
    let metres = (left / robots as f64 - swept(0.0, reach)).max(0.0) / (2.0 * reach);
    // A robot turns for free while it charges.
    let radians = if job.battery.is_none() { least_turning(space, homes, metres) } else { 0.0 };
    let (drive, lever) = (machine.drive, machine.tool.lever());
    // A tool off the centre also moves in a turn, by no more than its lever for each radian.
    match lever > 0.0 {
        true => drive.driving(metres).min(drive.turning(metres / lever)),
        false => drive.driving(metres) + drive.turning(radians),
    }
}

/// The radians that any route of so many `metres` from one of `homes` turns through.
///
/// A closed curve of length L within a convex curve of length P turns through at least 2πL / P
/// (Nazarov and Petrov). The chord that closes a route adds at most 2π.
pub(super) fn least_turning(space: &FreeSpace, homes: &[Coord], metres: f64) -> f64 {
    let is_home = |part: &&Polygon| {
        homes.iter().any(|&home| Euclidean.distance(&Point(home), *part) <= JOINT)
    };
    let around = |part: &Polygon| perimeter(&part.convex_hull().into());
    let widest = space.free.iter().filter(is_home).map(around).reduce(f64::max);
    let turning = |widest: f64| {
        // But for its dock legs, a route keeps within the hull moved inwards by the standoff.
        let inner =
            widest - TAU * (space.machine.footprint.standoff() - 2.0 * SLACK - JOINT).max(0.0);
        let away =
            metres - 2.0 * rules::longest_dock_leg(space.machine.footprint.swing() + space.margin);
        TAU * (away / inner.max(TAU * space.machine.tool.reach()) - 1.0)
    };
    widest.map_or(0.0, turning).max(0.0)
}

/// For each of `places`, seconds that any drive from there to within `near` metres of `goal` takes.
///
/// Points a square's side apart along a drive lie in squares that touch, so a drive is no shorter
/// than a king's walk over the squares that the body's centre can enter, less one step.
pub(super) fn driving_times(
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
