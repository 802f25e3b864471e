//! Proved bounds: on a plan's time, and on the battery that some ground needs.

mod kings_walk;
mod lattice;
mod mesh;
mod potential;
mod program;
mod round_trip;
#[cfg(test)]
mod tests;
mod turning;

use std::f64::consts::PI;

use geo::MultiPolygon;

pub(crate) use self::kings_walk::driving_times;
pub(crate) use self::round_trip::round_trip_time;
pub(super) use self::turning::ForcedTurning;
use super::coverage::DoneLines;
use super::space::{FreeSpace, ROUNDING};
use crate::geometry::Vector;
use crate::plan::SiteJob;
use crate::plan::rules::{JOINT, SLACK};

/// No plan of the job sweeps `area` square metres of `target` with a busiest robot that takes fewer seconds.
///
/// A robot's trips join into one line, and a line of length L has at most 2rL + πr² of ground
/// within r of it. The same formula overstates what is done already.
pub(super) fn sweeping_time(
    job: &SiteJob,
    space: &FreeSpace,
    target: &MultiPolygon,
    area: f64,
    done: &[DoneLines],
    turning: Option<&ForcedTurning>,
) -> f64 {
    let (machine, robots) = (&space.machine, job.robots.len() as f64);
    let swept = |length: f64, reach: f64| (2.0 * length + PI * reach) * reach;
    let mut left = area;
    for DoneLines { reach, lines, .. } in done {
        for stroke in lines.chunk_by(|a, b| a.end == b.start) {
            let length = stroke.iter().map(|line| line.delta().norm()).sum();
            left -= swept(length, reach + SLACK + 2.0 * ROUNDING);
        }
    }
    let reach = checked_reach(space);
    // A closed route comes upon the ground at its start too, unless it never leaves that ground.
    let is_closed = turning.is_some_and(|it| it.is_closed) && left > swept(0.0, 2.0 * reach);
    let at_rest = if is_closed { 4.0 * reach * JOINT } else { robots * swept(0.0, reach) };
    let on_the_move = (left - at_rest).max(0.0);
    let metres = on_the_move / (2.0 * reach) / robots;
    let radians = turning.map_or(0.0, |turning| turning.radians(target, on_the_move)) / robots;
    let (drive, lever) = (machine.drive, machine.tool.lever());
    // A tool off the centre also moves in a turn, by no more than its lever for each radian.
    match lever > 0.0 {
        true => drive.driving(metres).min(drive.turning(metres / lever)),
        false => drive.driving(metres) + drive.turning(radians),
    }
}

/// How far from the tool's centre the check counts ground as swept.
fn checked_reach(space: &FreeSpace) -> f64 {
    space.machine.tool.reach() + SLACK
}
