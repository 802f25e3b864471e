//! Plans one region, stage by stage.

use geo::{Area, BooleanOps, Buffer, Coord, InteriorPoint, MultiPolygon};
use rayon::prelude::*;

use super::bound::surely_within_reach;
use super::course::Course;
use super::layout::{Block, Courses, Lap, Layout};
use super::order::{Ordering, Stage};
use super::patches::{Patched, Served, patches};
use super::terminals::Terminals;
use super::transit::{Linker, Roadmap};
use super::trips::Sharing;
use super::turning::TurningSpace;
use super::warnings::{warn_of_limits, warn_of_sides};
use super::work::Work;
use crate::cover::site::fleet::RegionFleet;
use crate::cover::site::region_plan::{RegionPlanner, nearest_first};
use crate::error::{Error, Result};
use crate::geometry::{offset, skew};
use crate::limits::Limit;
use crate::machine::Pose;
use crate::plan::rules::{admit_crowding, home_area, is_roomy};
use crate::warning::{WarningKind, Warnings};
use crate::{LapOrder, Leg, Pattern, Search, Side};

const COURSES: Limit =
    Limit::new(100_000, "laps and lanes", "plan the map in zones, or clean it of specks");

/// The shares of the progress at which the layout, the roadmap, the patches and the order are done.
const LAID_OUT: f64 = 0.15;
const MAPPED: f64 = 0.3;
const PATCHED: f64 = 0.55;
const ORDERED: f64 = 0.9;
/// Laps that need not be whole are ordered in pieces of so many radii or spacings, or in so many.
const LAP_PIECE: f64 = 6.0;
const MOST_LAP_PIECES: f64 = 50.0;
/// Directions this close, in radians, are one.
const PARALLEL: f64 = 1e-6;

/// For each robot the legs of each trip, and ground that any plan has to count as within reach.
pub(crate) fn plan(
    planner: &RegionPlanner<'_>,
    fleet: &RegionFleet,
    search: &Search<'_>,
    warnings: &mut Warnings,
) -> Result<(Vec<Vec<Vec<Leg>>>, MultiPolygon)> {
    let RegionPlanner { frame, job, pattern, passes, space, done, .. } = *planner;
    admit_crowding(&space.components.0[fleet.component].clone().into(), job.turn_radius)?;
    let turning = TurningSpace::new(space, fleet.component, job);
    let starts: Vec<_> =
        fleet.robots.iter().map(|robot| fleet.terminals[robot.start].exit).collect();
    let homes = starts.iter().map(|&start| home_area(&turning.centres, turning.radius, start));
    let homes = homes.collect::<Option<Vec<_>>>().ok_or_else(|| no_room(planner, starts[0]))?;

    let mut works: Vec<_> = passes.par_iter().map(|pass| Work::new(&turning, pass, done)).collect();
    works.retain(|work| work.whole.area > 0.0);
    if job.areas.is_empty() {
        nearest_first(&mut works, |work| &work.whole, starts[0]);
    }
    let laying = search.stage(0.0, LAID_OUT);
    let layouts: Vec<_> = works
        .par_iter()
        .map(|work| Layout::new(work, pattern, job.transit_clearance, &laying))
        .collect();
    search.advance(LAID_OUT);

    let blocks: Vec<&Block> =
        layouts.iter().flat_map(|layout| layout.blocks.iter().flatten()).collect();
    let linker = linker(&turning, &layouts, pattern, job.transit_clearance);
    let largest = blocks.iter().max_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let anywhere = (Pose { at: starts[0], heading: 0.0 }, space.spacing());
    let mut roadmap =
        Roadmap::new(&linker, largest.map_or(anywhere, |block| (block.first, block.pitch)));
    let terminals = settle(planner, &mut roadmap, fleet, homes[0])?;
    let served = served(planner, &roadmap, &homes, warnings)?;
    search.advance(MAPPED);

    let ordering = Ordering {
        roadmap: &roadmap,
        edge_side: turning.edge_side,
        is_tidy: pattern != Pattern::Fastest,
        works: &works,
    };
    let (mut stages, mut cramped) = (Vec::new(), 0.0);
    for (number, (work, layout)) in works.iter().zip(&layouts).enumerate() {
        let mut courses = layout.courses(work, &roadmap);
        let first_lanes = courses.lanes.first().into_iter().flatten();
        let laid: Vec<_> = courses
            .laps
            .iter()
            .map(|lap| lap.driven(turning.edge_side))
            .chain(first_lanes.cloned())
            .collect();
        COURSES.admit(laid.len() as u64)?;
        let headings = headings(layout.blocks.first().into_iter().flatten());
        let Patched { patches, cramped: left } =
            patches(work, &roadmap, &served, (&laid, headings), job.share_to_sweep());
        cramped += left;
        let arcs_are_laps =
            (job.laps.is_some() || job.edge_side.is_some()) && !turning.is_one_way();
        add_patches(&mut courses, patches, arcs_are_laps);
        courses.belong_to(number);
        warn_of_sides(planner, &ordering, &courses.laps, warnings);
        stages.extend(stages_of(planner, &roadmap, courses));
    }
    search.advance(PATCHED);
    warn_of_limits(planner, &terminals, cramped, warnings);

    let stops = terminals.stops[0];
    let end =
        stops.finish.filter(|_| fleet.robots.len() == 1).map(|finish| &terminals.endpoints[finish]);
    let order = ordering.run(
        stages,
        (&terminals.endpoints[stops.start], end),
        &search.stage(PATCHED, ORDERED),
    );
    let sharing = Sharing { roadmap: &roadmap, terminals: &terminals, fleet, job, frame };
    let names: Vec<_> = works.iter().map(|work| work.pass.name.clone()).collect();
    let legs =
        |(start, course): (Coord, Course)| course.legs(start, turning.stored_sag(), frame, &names);
    let trips = sharing.share(order, &search.stage(ORDERED, 1.0))?;
    let trips = trips.into_iter().map(|trips| trips.into_iter().map(legs).collect()).collect();
    Ok((trips, surely_within_reach(&turning, fleet)))
}

fn no_room(planner: &RegionPlanner<'_>, start: Coord) -> Error {
    let radius = planner.job.turn_radius;
    Error::impossible(format!(
        "the ground round the start {} has no room to turn: a turning radius of {radius} m needs a place {:.2} m wide",
        planner.frame.to_position(start),
        (200.0 * (radius + planner.space.room() + planner.space.machine.footprint.sway())).ceil() / 100.0
    ))
    .about("turn-radius")
}

/// The different directions of some lanes.
fn headings<'a>(blocks: impl Iterator<Item = &'a Block>) -> Vec<f64> {
    /// Those of the largest blocks are kept.
    const MOST: usize = 8;
    let mut blocks: Vec<_> = blocks.collect();
    blocks.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    let mut headings = Vec::new();
    for heading in blocks.into_iter().map(|block| block.first.heading) {
        if headings.len() < MOST && headings.iter().all(|&other| skew(other, heading) > PARALLEL) {
            headings.push(heading);
        }
    }
    headings
}

/// Unless the pattern is free, transits keep off the lanes' ground, but for its rim and the room to
/// turn where two blocks meet.
fn linker<'a>(
    turning: &'a TurningSpace<'a>,
    layouts: &[Layout],
    pattern: Pattern,
    clearance: f64,
) -> Linker<'a> {
    let blocks = || layouts.iter().flat_map(|layout| layout.blocks.iter().flatten());
    let rim = turning.space.machine.tool.reach();
    let striped = |heading: f64| {
        let parallel = blocks().filter(|block| skew(block.first.heading, heading) <= PARALLEL);
        let lanes =
            offset(&geo::unary_union(parallel.map(|block| &block.ground)), -rim, rim / 10.0);
        let cuts = layouts.iter().flat_map(|layout| &layout.cuts);
        (
            heading,
            cuts.fold(lanes, |lanes, cut| {
                lanes.difference(&cut.buffer(2.0 * turning.radius + rim))
            }),
        )
    };
    let headings = if pattern == Pattern::Fastest { Vec::new() } else { headings(blocks()) };
    Linker::new(turning, clearance, &headings.into_iter().map(striped).collect::<Vec<_>>())
}

/// Keeps the roadmap to the circles of the home area. Where the machine cannot change between left
/// and right circles there, its terminals decide which it drives.
fn settle(
    planner: &RegionPlanner<'_>,
    roadmap: &mut Roadmap<'_>,
    fleet: &RegionFleet,
    home: usize,
) -> Result<Terminals> {
    let edge_side = roadmap.linker.turning.edge_side;
    let mut on = |left_circles: bool| {
        roadmap.settle(home, left_circles);
        Terminals::new(roadmap, planner, fleet)
    };
    let left_circles = edge_side != Some(Side::Left);
    on(left_circles).or_else(|_| on(!left_circles))
}

fn served(
    planner: &RegionPlanner<'_>,
    roadmap: &Roadmap<'_>,
    homes: &[usize],
    warnings: &mut Warnings,
) -> Result<Served> {
    let (turning, is_served) = (roadmap.linker.turning, roadmap.served_areas());
    let areas = |wanted: &dyn Fn(usize) -> bool| -> MultiPolygon {
        (0..is_served.len())
            .filter(|&area| wanted(area))
            .map(|area| turning.centres.0[area].clone())
            .collect()
    };
    let no_way = |areas: MultiPolygon| {
        let largest =
            areas.into_iter().max_by(|a, b| a.unsigned_area().total_cmp(&b.unsigned_area()))?;
        let place = planner.frame.to_position(largest.interior_point()?.0);
        Some(format!(
            "no way was found to the ground round {place} and back with a turning radius of {} m",
            turning.radius
        ))
    };
    if let Some(message) = no_way(areas(&|area| homes.contains(&area) && !is_served[area])) {
        return Err(
            Error::undecided(format!("{message}; plan for each start alone")).about("start")
        );
    }
    let is_roomy = |area: usize| is_roomy(&turning.centres.0[area], turning.radius);
    let cut_off = areas(&|area| !is_served[area] && is_roomy(area));
    if let Some(message) = no_way(cut_off.clone()) {
        warnings.add(WarningKind::LeftOut, message);
    }
    Ok(Served {
        all: areas(&|area| is_served[area]),
        roomy: areas(&|area| is_served[area] && is_roomy(area)),
        home: areas(&|area| homes.contains(&area)),
        cut_off,
    })
}

/// Patches are driven with the first lanes, but arcs with the laps where those have rules.
fn add_patches(courses: &mut Courses, patches: Vec<Course>, laps_have_rules: bool) {
    for patch in patches {
        if laps_have_rules && patch.is_lap() {
            // The edge lies outside the circle.
            let course = if patch.0[0].segment.turn < 0.0 { patch.reversed() } else { patch };
            courses.laps.push(Lap { course, is_closed: false, depth: 0 });
        } else {
            courses.lanes[0].push(patch);
        }
    }
}

fn stages_of(planner: &RegionPlanner<'_>, roadmap: &Roadmap<'_>, courses: Courses) -> Vec<Stage> {
    let (job, Courses { laps, mut lanes }) = (planner.job, courses);
    let order = job.laps.or(match planner.pattern {
        Pattern::Rings => Some(LapOrder::First),
        Pattern::Fastest if roadmap.linker.turning.edge_side.is_none() => None,
        _ => Some(LapOrder::Last),
    });
    if order.is_none() {
        let piece = LAP_PIECE * roadmap.linker.turning.radius.max(planner.space.spacing());
        let cut =
            |lap: &Lap| roadmap.cut(&lap.course, piece.max(lap.course.metres() / MOST_LAP_PIECES));
        lanes[0].par_extend(laps.par_iter().flat_map_iter(cut));
    }
    let mut stages: Vec<_> =
        lanes.into_iter().filter(|lanes| !lanes.is_empty()).map(Stage::Free).collect();
    match order.filter(|_| !laps.is_empty()) {
        Some(LapOrder::First) => stages.insert(0, Stage::Laps(laps, LapOrder::First)),
        Some(LapOrder::Last) => stages.push(Stage::Laps(laps, LapOrder::Last)),
        None => {}
    }
    stages
}
