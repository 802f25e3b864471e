//! From a job to its routes: places the robots, plans each region that has any, and stores the result.

use geo::{Area, MultiPolygon};

use super::bound::sweeping_time;
use super::coverage::DoneLines;
use super::fleet::{RegionFleet, Sharing, place};
use super::path::Path;
use super::resume;
use super::single_route::SingleRoute;
use super::space::{FreeSpace, ROUNDING, Region, TerminalFinder};
use super::steering::{Steered, Steering};
use super::tuning::{self, Allowances};
use crate::cover::robot::{Handover, Robot};
use crate::error::{Error, Result};
use crate::geometry::perimeter;
use crate::limits::{self, Limit};
use crate::machine::Machine;
use crate::plan::{SiteGround, SiteJob, SitePlan, rules};
use crate::site::Frame;
use crate::warning::{WarningKind, Warnings};
use crate::{Position, Search, Site, SiteRoute, SiteSummary};

const WIDTHS: Limit = Limit::new(
    4_000_000,
    "tool widths of laps and lanes",
    "plan the map in zones, or check the tool's width and the map's scale",
);
/// The ground that is surely within reach gets an audit of its own if it is under this share.
const CLEARLY_LESS: f64 = 0.98;
/// The share of the progress at which a route is ready to be shared between robots and trips.
const READY_TO_SHARE: f64 = 0.7;

/// The plan, with only the lower bound in its summary. Its warnings are added to `warnings`.
pub(super) fn plan(
    site: &Site,
    mut job: SiteJob,
    robots: (&[Robot<Position>], &[Handover<Position>]),
    search: &Search<'_>,
    warnings: &mut Warnings,
) -> Result<SitePlan> {
    let (frame, ground) = (site.frame, job.ground(site)?);
    admit(&job, &ground)?;
    let space = FreeSpace::new(job.machine(), ground, site.margin);
    let finder = TerminalFinder::new(&space, site)?;
    job.robots = place(site, &finder, robots, warnings)?;
    job.validate()?;
    let fleets = RegionFleet::all(&job, frame, &finder)?;
    warn_of_overhang(&space.machine, warnings);
    fleets.iter().for_each(|fleet| fleet.warn_of_dock_legs(&space, frame, warnings));
    let done = resume::done(&job, frame)?;

    let planner = Planner { job: &job, space: &space, finder: &finder, frame, done: &done };
    let (mut routes, mut targets) = (Vec::new(), Vec::new());
    let shares = fleets.len() as f64;
    for (number, fleet) in (0u32..).zip(&fleets) {
        let stage = search.stage(f64::from(number) / shares, f64::from(number + 1) / shares);
        if job.turn_radius > 0.0 {
            let steering =
                Steering { site, job: &job, space: &space, finder: &finder, done: &done };
            let Steered { trips, sure } = steering.plan(fleet, &stage, warnings)?;
            targets.push(sure);
            for (&robot, trips) in fleet.numbers.iter().zip(trips) {
                routes.extend(trips.into_iter().map(|legs| SiteRoute { robot, legs }));
            }
            continue;
        }
        let (trips, target) = planner.run(fleet, &stage)?;
        targets.push(target);
        for (&robot, trips) in fleet.numbers.iter().zip(trips) {
            routes.extend(
                trips
                    .iter()
                    .map(|path| SiteRoute { robot, legs: super::legs::of(path, &space, frame) }),
            );
        }
    }
    routes.sort_by_key(|route| route.robot);
    let legs = || routes.iter().flat_map(|route| &route.legs);
    limits::POINTS.admit(legs().map(|leg| leg.points.len() as u64).sum())?;
    if job.trips.is_none() && !legs().any(|leg| leg.kind.is_working()) {
        warnings.add(WarningKind::NothingToDo, "there is nothing left to sweep within reach");
    }
    let area = match &targets[..] {
        [only] => only.unsigned_area(),
        _ => geo::unary_union(&targets).unsigned_area(),
    };
    let sweeping = match job.trips {
        Some(_) => 0.0,
        None => sweeping_time(&space.machine, least_swept(&job, area), &done, job.robots.len()),
    };
    let summary =
        SiteSummary { lower_bound: (sweeping * 100.0).floor() / 100.0, ..SiteSummary::default() };
    Ok(SitePlan { job, routes, summary })
}

/// The square metres that any plan has to sweep, of so many within reach.
fn least_swept(job: &SiteJob, area: f64) -> f64 {
    // A plan that leaves only slivers passes whatever they add up to, and a wider tool would sweep them.
    let (share, spacing) = (job.share_to_sweep(), job.machine().tool.spacing());
    let slivers = job.sweep.map_or(1.0, |_| spacing / (spacing + 2.0 * rules::WIDEST_SLIVER));
    share.min(slivers) * area
}

/// Refuses a job past the limits, before any memory is taken for it.
fn admit(job: &SiteJob, SiteGround { free, work }: &SiteGround) -> Result<()> {
    if work.0.is_empty() {
        let setting = if job.zone.is_some() { "zone" } else { "keepout" };
        let message = "no work ground is left by the zones and keep-outs; check their positions";
        return Err(Error::bad_input(message).about(setting));
    }
    let Machine { footprint, tool, .. } = job.machine();
    let spacing = tool.spacing();
    WIDTHS.admit(((work.unsigned_area() / spacing + perimeter(work)) / spacing) as u64)?;
    rules::admit_crowding(free, footprint.standoff().max(tool.reach()))
}

fn warn_of_overhang(machine: &Machine, warnings: &mut Warnings) {
    let overhang = machine.overhang();
    if overhang > ROUNDING {
        let message = format!(
            "the tool is wider than the body, and may overhang edges and obstacles by {overhang:.3} m"
        );
        warnings.add(WarningKind::NearEdge, message);
    }
}

struct Planner<'a> {
    job: &'a SiteJob,
    space: &'a FreeSpace,
    finder: &'a TerminalFinder<'a>,
    frame: Frame,
    done: &'a [DoneLines],
}

impl Planner<'_> {
    /// Each robot's trips, and ground that any plan has to count as within reach.
    fn run(
        &self,
        fleet: &RegionFleet,
        search: &Search<'_>,
    ) -> Result<(Vec<Vec<Path>>, MultiPolygon)> {
        let Self { job, space, finder, frame, done } = *self;
        let RegionFleet { component, robots, terminals, .. } = fleet;
        let starts = robots.iter().map(|robot| terminals[robot.start].exit);
        let region_of = |places: MultiPolygon| Region::new(space, &places, job.edge_laps);
        let (roadmap, (region, sure)) = rayon::join(
            || fleet.roadmap(space, finder, frame),
            || {
                rayon::join(
                    || region_of(space.components.0[*component].clone().into()),
                    || region_of(space.surely_open(*component, starts)),
                )
            },
        );
        let (first, alone) = (robots[0], robots.len() == 1);
        let route = SingleRoute {
            region: &region,
            sure: Some(&sure).filter(|sure| sure.area < CLEARLY_LESS * region.area),
            roadmap: &roadmap?,
            done,
            terminals,
            ends: (first.start, if alone { first.finish() } else { Some(first.start) }),
            edge_laps: job.edge_laps,
            angle: job.angle.map(f64::to_radians),
            allowances: Allowances::new(job.share_to_sweep()),
            effort: tuning::work_factor(search.effort),
        };
        let split = if alone && job.battery.is_none() { 1.0 } else { READY_TO_SHARE };
        let (path, missed) = route.plan(&search.stage(0.0, split))?;
        let sharing = Sharing { route: &route, fleet, job, frame };
        Ok((sharing.share(path, missed, &search.stage(split, 1.0))?, sure.target))
    }
}
