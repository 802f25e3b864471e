//! Says that no trips in order fit the battery, and what size would do. It proves nothing.

use rayon::prelude::*;

use super::budget::Budget;
use super::pieces::{between, there_and_back};
use crate::cover::site::links::Linker;
use crate::cover::site::messages::{no_trip, no_way, stranded};
use crate::cover::site::region_job::RegionJob;
use crate::cover::site::route::{Course, Strip};
use crate::error::Error;

/// The advice is for pieces this many lane spacings long, or longer where there would be more
/// than `MOST_PIECES`.
const PIECE: f64 = 2.0;
const MOST_PIECES: f64 = 2000.0;
/// In turns from one lane to the next. Another cut may leave a piece facing the worse way.
const SPARE_TURNS: f64 = 2.0;

pub(super) fn too_small(region: &RegionJob<'_>, strips: &[Strip], linker: &impl Linker) -> Error {
    let Some(battery) = region.job.battery else { return no_way() };
    let (budget, machine) = (Budget::new(region), linker.machine());
    let mut errands = 0f64;
    for (number, (robot, stops)) in region.fleet.robots.iter().zip(linker.robots()).enumerate() {
        let direct = between(linker, stops.start, stops.finish);
        let to_dock = between(linker, stops.start, stops.charging());
        let needed = if region.job.trips == Some(1) { direct } else { direct.min(to_dock) };
        if robot.battery_left.is_some() && needed > budget.of_trip(robot, 0) {
            return stranded(region.fleet.numbers[number], budget.advice(needed))
                .about("battery-left");
        }
        let onward = between(linker, stops.origin(1), stops.finish);
        errands = errands.max(needed).max(to_dock).max(onward);
    }

    let metres: f64 = strips.iter().map(|strip| strip.course.metres()).sum();
    let size = (PIECE * machine.tool.spacing()).max(metres / MOST_PIECES);
    let cut =
        |strip: &Strip| strip.course.cut(size, machine.shortest_step(), |it| linker.can_break(it));
    let alone = |piece: Course| {
        let trips = linker.robots().iter().map(|robot| there_and_back(linker, robot, &piece));
        (piece.seconds(machine.drive) + trips.fold(f64::INFINITY, f64::min), piece.start().at)
    };
    let trips: Vec<_> = strips.par_iter().flat_map_iter(cut).map(alone).collect();
    let farthest = trips.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
    let (longest, place) = farthest.unwrap_or((0.0, linker.robots()[0].start.place));
    let turn =
        machine.u_turn() + machine.drive.driving(std::f64::consts::PI * machine.drive.radius);
    let enough = budget.advice(longest.max(errands) + SPARE_TURNS * turn);
    if enough.is_finite() {
        no_trip(battery, region.frame.to_position(place), enough)
    } else {
        no_way()
    }
}
