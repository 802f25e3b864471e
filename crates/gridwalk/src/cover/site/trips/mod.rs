//! The last stage: cuts the ordered strips into the robots' trips, and joins each trip by links.
//!
//! Strips are cut into `pieces`, which are shared out `in_order` within each trip's `budget`. A
//! motion may offer to share them out in any order instead, where no rule is against that.

mod budget;
mod in_order;
mod pieces;
mod refusal;

use rayon::prelude::*;

pub(crate) use self::budget::{Budget, FINEST_PIECE};
use self::in_order::InOrder;
use self::pieces::{Pieces, joined};
use super::links::Linker;
use super::messages::no_link;
use super::motion::Motion;
use super::region_job::RegionJob;
use super::route::{Strip, Trip};
use super::rules::TransitRules;
use crate::Search;
use crate::error::Result;
use crate::limits;
use crate::warning::{WarningKind, Warnings};

/// For each robot of the region, its trips.
pub(crate) type Trips = Vec<Vec<Trip>>;

/// A battery that is too small for the rules gives up those on transits first, and then the order.
pub(crate) fn cut<'m, M: Motion<'m>>(
    motion: &'m M,
    areas: &[M::Area],
    strips: &[Strip],
    linker: &M::Linker,
    search: &Search<'_>,
    warnings: &mut Warnings,
) -> Result<Trips> {
    let region = motion.region();
    let (budget, robot) = (Budget::new(region), linker.robots()[0]);
    let runs: Vec<_> = strips.iter().map(|strip| strip.course.clone()).collect();
    let whole = joined(region, linker, robot.start, runs, robot.finish)
        .map_err(|place| no_link(region.job, region.frame.to_position(place)))?;
    let seconds = whole.course.seconds(linker.machine().drive);
    let loads = whole.course.working_metres() / budget.working_metres();
    if region.job.trips.is_none() {
        limits::TRIPS.admit(loads as u64).map_err(|error| error.about("tank"))?;
    }
    if loads <= 1.0
        && matches!(&region.fleet.robots[..], [only] if seconds <= budget.of_trip(only, 0))
    {
        return Ok(finished(linker, vec![vec![whole]]));
    }
    if region.rules.has_free_order
        && let Some(trips) = motion.share_freely(&whole, search)?
    {
        return Ok(finished(linker, trips));
    }
    if let Some(trips) = in_order(region, strips, linker, seconds)? {
        return Ok(trips);
    }

    let direct = (region.rules.transits != TransitRules::default())
        .then(|| motion.linker(areas, &[], TransitRules::default(), &mut Warnings::default()))
        .transpose()?;
    let in_order = direct.as_ref().map(|direct| in_order(region, strips, direct, seconds));
    let (trips, given_up) = match in_order.transpose()?.flatten() {
        Some(trips) => (trips, "transits"),
        None => {
            let refusal = || refusal::too_small(region, strips, direct.as_ref().unwrap_or(linker));
            let free = region.job.tank.is_none().then(|| motion.share_freely(&whole, search));
            let trips = free.transpose()?.flatten().ok_or_else(refusal)?;
            (finished(linker, trips), "order, sides and transits")
        }
    };
    let message =
        format!("the battery is too small to keep the pattern's {given_up}, so the trips take any");
    warnings.add(WarningKind::Ignored, message);
    Ok(trips)
}

/// `None` if no trips were found that keep the order. All the work takes `whole` seconds.
fn in_order(
    region: &RegionJob<'_>,
    strips: &[Strip],
    linker: &impl Linker,
    whole: f64,
) -> Result<Option<Trips>> {
    let Some(pieces) = Pieces::new(region, linker, strips) else { return Ok(None) };
    Budget::new(region).admit_trips(whole)?;
    let Some(shares) = InOrder::new(region, &pieces).shares() else { return Ok(None) };
    limits::TRIPS.admit(shares.iter().map(|trips| trips.len() as u64).sum())?;
    let trips = shares.into_par_iter().zip(linker.robots()).map(|(trips, robot)| {
        let trip = |(number, range)| {
            let goal = if number + 1 == trips.len() { robot.finish } else { robot.charging() };
            joined(region, linker, robot.origin(number), pieces.runs(range), goal).ok()
        };
        trips.iter().cloned().enumerate().map(trip).collect()
    });
    Ok(trips.collect::<Option<_>>().map(|trips| finished(linker, trips)))
}

fn finished(linker: &impl Linker, mut trips: Trips) -> Trips {
    for Trip { course, .. } in trips.iter_mut().flatten() {
        *course = linker.finished(std::mem::take(course));
    }
    trips
}
