//! From a job to its routes: places the robots, plans each region that has any, and stores the result.

use geo::{Area, BooleanOps, MultiPolygon};

use super::bound::{ForcedTurning, sweeping_time};
use super::fleet::{RegionFleet, place};
use super::legs::{self, AreaNames};
use super::passes::Pass;
use super::path::Path;
use super::region_plan::RegionPlanner;
use super::resume;
use super::space::{FreeSpace, ROUNDING, TerminalFinder};
use super::{shaped, steering};
use crate::check::site::sure_places;
use crate::cover::apart;
use crate::cover::robot::{Handover, Robot};
use crate::error::{Error, Result};
use crate::geometry::perimeter;
use crate::limits::{self, Limit};
use crate::machine::Machine;
use crate::plan::{SiteGround, SiteJob, SitePlan, rules};
use crate::warning::{WarningKind, Warnings};
use crate::{Leg, Pattern, Position, Search, Site, SiteRoute, SiteSummary};

const WIDTHS: Limit = Limit::new(
    4_000_000,
    "tool widths of laps and lanes",
    "plan the map in zones, or check the tool's width and the map's scale",
);

/// The most of the ground within reach that can be asked of a machine that is shaped or steers.
/// The last slivers would each need a pass of their own, with two turns.
const MOST_TO_SWEEP: f64 = 0.999;

/// A bound that rests on this share of the work ground has little to gain from the rest.
const MOST_OF_THE_WORK: f64 = 0.8;

/// Under a time limit, the search for the bound ends after this share of it.
const BOUND_ENDS: f64 = 0.15;

/// The plan, with only the lower bound in its summary. Its warnings are added to `warnings`.
/// Robots that keep apart use only this share of each `charge`.
pub(super) fn plan(
    site: &Site,
    mut job: SiteJob,
    robots: (&[Robot<Position>], &[Handover<Position>]),
    charge: f64,
    search: &Search<'_>,
    warnings: &mut Warnings,
) -> Result<SitePlan> {
    let (frame, ground) = (site.frame, job.ground(site)?);
    admit(&job, &ground)?;
    let space = FreeSpace::new(job.machine(), ground, site.margin);
    let finder = TerminalFinder::new(&space, site)?;
    let (pattern, passes) =
        (pattern(&job, site), Pass::of_site(&job, site, &space.work, warnings)?);
    let machine = space.machine;
    let disc_space = (machine.is_shaped() && job.turn_radius == 0.0)
        .then(|| shaped::disc_space(&space))
        .transpose()?;
    let disc_finder =
        disc_space.as_ref().map(|space| TerminalFinder::new(space, site)).transpose()?;
    let open = disc_finder.as_ref().unwrap_or(&finder);
    let default_start = || match pattern {
        _ if job.turn_radius > 0.0 => {
            steering::edge_spot(&space).unwrap_or_else(|| open.roomy_spot())
        }
        Pattern::Stripes | Pattern::Rings => open.edge_spot(passes[0].ground.as_ref()),
        Pattern::Fastest => open.roomy_spot(),
    };
    job.robots = place(site, &finder, robots, default_start, warnings)?;
    job.validate()?;
    if job.apart {
        apart::site::admit(&job, frame)?;
        (job.battery, job.robots) = apart::on_share(charge, job.battery, &job.robots);
    }
    let fleets = RegionFleet::all(&job, frame, &finder)?;
    if !job.flying {
        warn_of_overhang(&space.machine, warnings);
    }
    if !machine.is_shaped() {
        fleets.iter().for_each(|fleet| fleet.warn_of_dock_legs(&space, frame, warnings));
    }
    let done = resume::done(&job, frame)?;

    let planner = RegionPlanner {
        job: &job,
        pattern,
        passes: &passes,
        space: &space,
        finder: &finder,
        frame,
        done: &done,
    };
    let discs = disc_space.as_ref().zip(disc_finder.as_ref());
    let (planned, turning) = search.with_background(
        || plan_regions(&planner, discs, &fleets, search, warnings),
        |give_way| {
            ForcedTurning::find(&job, &space, &fleets, &search.stage(0.0, BOUND_ENDS), give_way)
        },
    );
    let (mut routes, mut targets) = planned?;
    routes.sort_by_key(|route| route.robot);
    let legs = || routes.iter().flat_map(|route| &route.legs);
    limits::POINTS.admit(legs().map(|leg| leg.points.len() as u64).sum())?;
    if job.trips.is_none() && !legs().any(|leg| leg.kind.is_working()) {
        warnings.add(WarningKind::NothingToDo, "there is nothing left to sweep within reach");
    }
    let target = if targets.len() == 1 { targets.remove(0) } else { geo::unary_union(&targets) };
    let sweeping = match job.trips {
        Some(_) => 0.0,
        None => {
            let target = widened(target, site, &job, &space, &routes)?;
            let area = least_swept(&job, &target);
            sweeping_time(&job, &space, (&target, area), &done, turning.as_ref())
        }
    };
    let summary =
        SiteSummary { lower_bound: (sweeping * 100.0).floor() / 100.0, ..SiteSummary::default() };
    Ok(SitePlan { job, routes, passings: Vec::new(), summary })
}

/// The routes of all `fleets`, and for each the ground that any plan has to count as within reach.
/// A shaped machine that turns on the spot comes with the space of its `discs`.
fn plan_regions(
    planner: &RegionPlanner<'_>,
    discs: Option<(&FreeSpace, &TerminalFinder<'_>)>,
    fleets: &[RegionFleet],
    search: &Search<'_>,
    warnings: &mut Warnings,
) -> Result<(Vec<SiteRoute>, Vec<MultiPolygon>)> {
    let RegionPlanner { job, space, passes, frame, .. } = *planner;
    let names = std::cell::LazyCell::new(|| AreaNames::new(passes));
    // Where a shaped machine needs a dock leg is for its own planner to say.
    let is_clear = |line| !space.machine.is_shaped() && space.is_clear_enough(line);
    let stored = |trips: Vec<Vec<Path>>| -> Vec<Vec<Vec<Leg>>> {
        let legs = |path: &Path| legs::of(path, is_clear, frame, &names);
        trips.iter().map(|trips| trips.iter().map(legs).collect()).collect()
    };
    let (mut routes, mut targets) = (Vec::new(), Vec::new());
    let shares = fleets.len() as f64;
    for (number, fleet) in (0u32..).zip(fleets) {
        let stage = search.stage(f64::from(number) / shares, f64::from(number + 1) / shares);
        let (trips, target) = if job.turn_radius > 0.0 {
            steering::plan(planner, fleet, &stage, warnings)?
        } else {
            let (trips, target) = match discs {
                Some(discs) => shaped::plan(planner, discs, fleet, &stage, warnings)?,
                None => planner.run(fleet, &stage, warnings)?,
            };
            (stored(trips), target)
        };
        targets.push(target);
        for (&robot, trips) in fleet.numbers.iter().zip(trips) {
            routes.extend(trips.into_iter().map(|legs| SiteRoute { robot, legs }));
        }
    }
    Ok((routes, targets))
}

/// The planners for machines that are shaped or steer vouch for the start's turning area alone.
/// Where that is a small `target`, the rules on reach are asked for the rest.
fn widened(
    target: MultiPolygon,
    site: &Site,
    job: &SiteJob,
    space: &FreeSpace,
    routes: &[SiteRoute],
) -> Result<MultiPolygon> {
    let is_disc = job.turn_radius == 0.0 && !space.machine.is_shaped();
    if is_disc || target.unsigned_area() >= MOST_OF_THE_WORK * space.work.unsigned_area() {
        return Ok(target);
    }
    let places = sure_places(site, job, routes)?;
    let reached = space.offset(&places, space.machine.sure_reach()).intersection(&space.work);
    Ok(if reached.unsigned_area() > target.unsigned_area() { reached } else { target })
}

/// The square metres of `target` that any plan has to sweep.
fn least_swept(job: &SiteJob, target: &MultiPolygon) -> f64 {
    let (area, spacing) = (target.unsigned_area(), job.machine().tool.spacing());
    // A plan that leaves only slivers passes, whatever they add up to. A tool that is wider by a
    // sliver at each side would sweep all of them but those along the edge.
    let all_but_slivers = (area - rules::WIDEST_SLIVER * perimeter(target)) * spacing
        / (spacing + 2.0 * rules::WIDEST_SLIVER);
    (job.share_to_sweep() * area).min(job.sweep.map_or(area, |_| all_but_slivers))
}

/// The job's pattern. By default it is stripes where a route stays visible, or an AB line is given.
fn pattern(job: &SiteJob, site: &Site) -> Pattern {
    job.pattern.unwrap_or(if site.outdoors || job.along.is_some() {
        Pattern::Stripes
    } else {
        Pattern::Fastest
    })
}

/// Refuses a job past the limits, before any memory is taken for it.
fn admit(job: &SiteJob, SiteGround { free, work }: &SiteGround) -> Result<()> {
    if work.0.is_empty() {
        let setting = if job.zone.is_some() { "zone" } else { "keepout" };
        let of = if job.areas.is_empty() { "" } else { " of the chosen areas" };
        let message =
            format!("no work ground{of} is left by the zones and keep-outs; check their positions");
        return Err(Error::bad_input(message).about(setting));
    }
    let machine @ Machine { footprint, tool, .. } = job.machine();
    if (job.turn_radius > 0.0 || machine.is_shaped()) && job.share_to_sweep() > MOST_TO_SWEEP {
        let kind = if job.turn_radius > 0.0 {
            "a turning radius"
        } else {
            "a footprint, a bar or an offset tool"
        };
        let message = format!(
            "a machine with {kind} cannot be planned to sweep more than {MOST_TO_SWEEP} of the ground; give that or less"
        );
        return Err(Error::bad_input(message).about("sweep"));
    }
    let spacing = tool.spacing();
    WIDTHS.admit(((work.unsigned_area() / spacing + perimeter(work)) / spacing) as u64)?;
    rules::admit_crowding(free, footprint.swing().max(tool.reach()))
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
