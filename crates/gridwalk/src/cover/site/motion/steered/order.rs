//! Orders lanes on the true times of their turns, which skips rows where that is quicker.

use rayon::prelude::*;

use super::area::SteeredArea;
use super::linker::SteeredLinker;
use super::links::{PoseRoadmap, PoseTransits};
use crate::cover::routing::order::order;
use crate::cover::routing::{APART, Costs, Port, Trip};
use crate::cover::site::headlands::Lap;
use crate::cover::site::links::{Linker, Way};
use crate::cover::site::motion::FreeWork;
use crate::cover::site::region_job::RegionJob;
use crate::cover::site::route::Course;
use crate::cover::site::tuning;
use crate::geometry::{Vector, shifted};
use crate::machine::{Gear, Segment};
use crate::{Pattern, Search};

/// Turns are dear to price, so ordering takes this share of the steps that it takes for a machine
/// that turns on the spot.
const ORDERING_WORK: f64 = 0.25;
/// In radii or spacings: the pieces in which laps are ordered along with the lanes. A long lap has
/// no more than `MOST_LAP_PIECES`.
const LAP_PIECE: f64 = 5.0;
const MOST_LAP_PIECES: f64 = 55.0;
/// In offsets of the tool: how much shorter a lane may be the other way.
const LOST_IN_TURNING: f64 = 0.02;

/// Every course, in the direction in which it is driven.
pub(super) fn ordered(
    region: &RegionJob<'_>,
    area: &SteeredArea<'_>,
    FreeWork { lanes: mut courses, laps, from, to }: FreeWork<Vec<Course>>,
    linker: &SteeredLinker<'_>,
    search: &Search<'_>,
) -> Vec<Course> {
    let (roadmap, machine) = (&linker.roadmap, linker.machine());
    let piece = LAP_PIECE * area.turning.radius.max(machine.tool.spacing());
    let cut = |Lap { course, .. }: &Lap| {
        let metres = piece.max(course.metres() / MOST_LAP_PIECES);
        course.cut(metres, machine.shortest_step(), |joint| linker.can_break(joint))
    };
    courses.par_extend(laps.par_iter().flat_map_iter(cut));

    let (from, to) = (linker.endpoint(from, Way::Out), to.map(|to| linker.endpoint(to, Way::In)));
    let terminals = std::iter::once(&*from).chain(to.as_deref()).collect();
    let transits = PoseTransits::new(roadmap, &courses, terminals)
        .tidy(region.rules.pattern != Pattern::Fastest)
        .banded(
            region.rules.pattern == Pattern::Stripes && region.rules.shows && !region.job.flying,
        );
    let ends = (transits.terminal(0), to.as_ref().map(|_| transits.terminal(1)));
    let steps = (tuning::ordering_steps(courses.len()) * ORDERING_WORK * region.effort) as u64;
    let mut trip = order(&transits, ends, None, steps, search);
    let exits = std::iter::once(ends.0).chain(trip.iter().map(|port| port ^ 1));
    let mut gaps = exits.zip(trip.iter().copied().chain(ends.1));
    if gaps.any(|(from, to)| transits.transit(from, to) == APART) {
        // Some courses can be driven one way only. With all of those right, any order will do.
        let right_way =
            |&port: &Port| port ^ u32::from(!roadmap.can_drive(&transits.entered(port)));
        let first: Trip = trip.iter().map(right_way).collect();
        trip = order(&transits, ends, Some(first), steps, search);
    }
    let entered = |port: Port| match area.turning.is_one_way() && port % 2 == 1 {
        true => turned_round(area, roadmap, &courses[port as usize / 2]),
        false => transits.entered(port),
    };
    trip.into_iter().map(entered).collect()
}

/// The course that takes an offset tool over the same ground the other way. Where there is none, it
/// stays as it is.
fn turned_round(area: &SteeredArea<'_>, roadmap: &PoseRoadmap<'_>, course: &Course) -> Course {
    let (tool, lane) = (area.turning.space.machine.tool, course.trimmed());
    let kind = lane.0[0].kind;
    let turned = match &lane.0[..] {
        [only] if only.segment.turn != 0.0 => None,
        _ if lane.working_metres() < lane.metres() => None,
        // A tool on the body's axis keeps to its track, which swerves as it did.
        [_, _, ..] if tool.offset.y == 0.0 => {
            let (back, lead) = (lane.reversed(), 2.0 * tool.offset.x);
            let line = |from| Course::of([Segment::line(from, lead.abs(), Gear::Forward)], kind);
            Some(match lead < 0.0 {
                true => back.part(-lead, f64::INFINITY).then(line(back.end())),
                false => line(back.start().ahead(-lead)).then(back.part(0.0, back.metres() - lead)),
            })
            .filter(|turned| {
                back.metres() > lead.abs() && turned.0.iter().all(|it| area.can_sweep(it.segment))
            })
        }
        _ => {
            let way = lane.working_runs(area.turning.sag).flatten().collect::<Vec<_>>();
            let centres: Vec<_> = shifted(&way, tool.offset).into_iter().rev().collect();
            let least = lane.metres() - LOST_IN_TURNING * tool.offset.norm();
            area.carried_through(&centres, kind).into_iter().find(|turned| turned.metres() > least)
        }
    };
    turned.filter(|turned| roadmap.can_drive(turned)).unwrap_or_else(|| course.clone())
}
