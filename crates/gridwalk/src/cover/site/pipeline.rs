//! Plans one region for any machine: areas, headlands, lanes, order, touch-up and trips.

use geo::MultiPolygon;
use rayon::prelude::*;

use super::areas::{Pass, nearest_first};
use super::lanes::stripes::stripes;
use super::messages::{warn_of_forward_only, warn_of_more_laps};
use super::motion::Motion;
use super::order::{AreaWork, Lanes, Stages};
use super::route::LegWriter;
use super::rules::LaneRules;
use super::trips;
use super::tuning::share_of;
use crate::error::Result;
use crate::warning::Warnings;
use crate::{LapOrder, Leg, Pattern, Search};

/// The share of the time after which a route is ready, where it has still to be shared out.
const READY_TO_SHARE: f64 = 0.7;
/// The shares of that time after which the headlands are laid, and the lanes.
const HEADLANDS_LAID: f64 = 0.15;
const LANES_LAID: f64 = 0.25;

pub(super) struct RegionPlan {
    /// For each robot of the region, the legs of each of its trips.
    pub trips: Vec<Vec<Vec<Leg>>>,
    /// Ground that any plan has to count as within reach.
    pub within_reach: MultiPolygon,
}

pub(super) fn plan<'m, M: Motion<'m>>(
    motion: &'m M,
    passes: &'m [Pass],
    writer: &LegWriter<'_>,
    search: &Search<'_>,
    warnings: &mut Warnings,
) -> Result<RegionPlan> {
    let region = motion.region();
    let is_shared = region.fleet.robots.len() > 1 || region.job.has_budget();
    let ready = if is_shared { READY_TO_SHARE } else { 1.0 };
    let (planning, ordered) = (search.stage(0.0, ready), 1.0 - M::TOUCH_UP_SHARE);

    let (passes, areas) = headlands(motion, passes, &planning.stage(0.0, HEADLANDS_LAID));
    let patterns: Vec<_> =
        passes.iter().zip(&areas).map(|(pass, area)| pattern(motion, pass, area)).collect();
    let crop: Vec<_> = patterns.iter().flatten().flat_map(Lanes::crop).collect();
    let linker = motion.linker(&areas, &crop, region.rules.transits, warnings)?;

    let (mut work, mut cramped) = (Vec::new(), 0.0);
    for (number, ((&pass, area), pattern)) in passes.iter().zip(&areas).zip(patterns).enumerate() {
        let search = share_of(&planning.stage(HEADLANDS_LAID, LANES_LAID), number, areas.len());
        let mut laps = motion.laps(area, &linker);
        motion.orient(&mut laps, &linker, warnings);
        if pass.has_exact_laps && region.rules.pattern != Pattern::Rings {
            warn_of_more_laps(pass.edge_laps, &laps, warnings);
        }
        let mut lanes = pattern.unwrap_or_else(|| {
            let rules = LaneRules::all(pass, region.done);
            let at_angle = |(angle, own)| {
                motion.lanes(area, angle, own, &linker, &share_of(&search, angle, rules.len()))
            };
            Lanes::Free(rules.iter().enumerate().map(at_angle).collect())
        });
        if let Lanes::Free(angles) = &mut lanes {
            cramped += motion.patch(area, &mut laps, &mut angles[0], &linker, warnings)?;
        }
        let lap_order =
            region.rules.lap_order(pass).or((!motion.mixes_laps()).then_some(LapOrder::Last));
        work.push(AreaWork { pass, laps, lap_order, lanes });
    }

    let ordering = planning.stage(LANES_LAID, ordered);
    let (mut strips, linker) =
        Stages::new(region, work).order(motion, &areas, linker, &ordering)?;
    if region.rules.pattern != Pattern::Edges {
        cramped += motion.touch_up(&areas, &mut strips, &linker, &planning.stage(ordered, 1.0));
    }
    warn_of_forward_only(region.job, cramped, warnings);

    let mut trips =
        trips::cut(motion, &areas, &strips, &linker, &search.stage(ready, 1.0), warnings)?;
    if region.job.work_radius > region.job.turn_radius {
        trips.iter_mut().for_each(|trips| motion.for_work_radius(trips));
    }
    let legs =
        |trips: Vec<_>| trips.iter().map(|trip| writer.legs(trip, motion.chord_sag())).collect();
    Ok(RegionPlan {
        trips: trips.into_iter().map(legs).collect(),
        within_reach: motion.surely_within_reach(),
    })
}

/// The passes that have ground in the region, in the order in which they are worked, and their areas.
fn headlands<'m, M: Motion<'m>>(
    motion: &'m M,
    passes: &'m [Pass],
    search: &Search<'_>,
) -> (Vec<&'m Pass>, Vec<M::Area>) {
    let region = motion.region();
    let laid = |(number, pass)| Some((pass, motion.headland(pass, &search.part(number as u64))?));
    let mut areas: Vec<_> = passes.par_iter().enumerate().filter_map(laid).collect();
    if region.job.areas.is_empty() {
        let start = region.fleet.terminals[region.fleet.robots[0].start].exit;
        nearest_first(&mut areas, |(_, area)| M::ground(area), start);
    }
    search.advance(1.0);
    areas.into_iter().unzip()
}

/// The lanes of the job's pattern; `None` where the motion lays its own.
fn pattern<'m, M: Motion<'m>>(motion: &M, pass: &Pass, area: &M::Area) -> Option<Lanes<M::Lanes>> {
    let region = motion.region();
    if region.rules.pattern == Pattern::Edges {
        return Some(Lanes::Striped(Vec::new()));
    }
    let (ground, infield) = M::infield(area)?;
    let angles = LaneRules::all(pass, region.done);
    match region.rules.pattern {
        Pattern::Stripes => {
            Some(Lanes::Striped(angles.iter().map(|it| stripes(ground, infield, it)).collect()))
        }
        Pattern::Rings | Pattern::Edges => Some(Lanes::Striped(Vec::new())),
        Pattern::Fastest => None,
    }
}
