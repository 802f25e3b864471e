//! From a job to its routes: places the robots, plans each region that has any, and stores the result.

use geo::{Area, BooleanOps, MultiPolygon};

use super::areas::Pass;
use super::bound::{ForcedTurning, sweeping_time};
use super::docking::Docking;
use super::fleet::{RegionFleet, place};
use super::motion::shaped::{Discs, Shaped};
use super::motion::spot::Spot;
use super::motion::steered::{self, Steered};
use super::order::order_rooms;
use super::pipeline::{self, RegionPlan};
use super::region_job::RegionJob;
use super::resume;
use super::route::LegWriter;
use super::rules::{Rules, bring_flights_home, warn_of_idle_options};
use super::space::{FreeSpace, TerminalFinder};
use super::tuning::work_factor;
use crate::check::site::sure_places;
use crate::cover::apart;
use crate::cover::robot::{Handover, Robot};
use crate::error::{Error, Result};
use crate::geometry::perimeter;
use crate::limits::{self, Limit};
use crate::machine::Machine;
use crate::plan::{SiteGround, SiteJob, SitePlan, rules};
use crate::warning::{WarningKind, Warnings};
use crate::{Pattern, Position, Search, Site, SiteRoute, SiteSummary};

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

/// A job whose robots are not yet placed.
pub(super) struct Request<'a> {
    pub site: &'a Site,
    pub job: &'a SiteJob,
    pub robots: &'a [Robot<Position>],
    pub handovers: &'a [Handover<Position>],
    /// The part that is used of the ground that may be missed.
    pub leeway: f64,
    /// Whether a fleet shares out whole rooms, where it has no more robots than there are rooms.
    pub has_whole_rooms: bool,
}

impl Request<'_> {
    /// The plan, with only the lower bound in its summary. Its warnings are added to `warnings`.
    /// Robots that keep apart use only this share of each `charge`.
    pub fn plan(
        &self,
        charge: f64,
        search: &Search<'_>,
        warnings: &mut Warnings,
    ) -> Result<SitePlan> {
        let (site, frame, mut job) = (self.site, self.site.frame, self.job.clone());
        let mut ground = job.ground(site)?;
        let (station, surveyed) = (ground.station.take(), ground.surveyed.take());
        admit(&job, &ground)?;
        // Corners are rounded last, so all else is planned as for a machine that spins at them,
        // and sweeps nothing while it does.
        let work_radius = if job.rounds_corners() { 0.0 } else { job.work_radius };
        let laid = SiteJob { work_radius, ..job.clone() };
        let mut machine = laid.machine();
        machine.tool.works_in_spins = !job.rounds_corners();
        let space = FreeSpace::new(machine, ground, site.margin);
        let finder = TerminalFinder::new(&space, site)?;
        let mut passes = Pass::of_site(&job, site, &space.work, warnings)?;
        let rules = Rules::new(&laid, site, &space.work, &passes, self.leeway);
        let is_shaped = space.machine.is_shaped() && job.turn_radius == 0.0;
        let disc_space = is_shaped.then(|| Discs::space(&space)).transpose()?;
        let discs = disc_space.as_ref().map(|space| Discs::new(space, site)).transpose()?;
        let open = discs.as_ref().map_or(&finder, |discs| &discs.finder);
        let default_start = || match rules.pattern {
            _ if job.turn_radius > 0.0 => {
                steered::edge_spot(&space).unwrap_or_else(|| open.roomy_spot())
            }
            Pattern::Stripes | Pattern::Rings | Pattern::Edges => {
                open.edge_spot(surveyed.as_ref().or(passes[0].ground.as_ref()))
            }
            Pattern::Fastest => open.roomy_spot(),
        };
        job.robots = place(
            site,
            station.as_ref(),
            &finder,
            self.robots,
            self.handovers,
            default_start,
            warnings,
        )?;
        job.validate()?;
        bring_flights_home(&mut job, warnings);
        if job.rooms && job.done.is_empty() {
            order_rooms(&mut job, site)?;
            passes = Pass::all(&job, frame, &space.work)?;
        }
        let docking =
            station.map(|it| Docking::new(&mut job, &it, site, &space, &finder, warnings));
        let docking = docking.transpose()?.flatten();
        if job.apart {
            apart::site::admit(&job, frame)?;
            (job.battery, job.robots) = apart::on_share(charge, job.battery, &job.robots);
        }
        let placed = job.robots.clone();
        if let Some(docking) = &docking {
            job.robots = docking.at_the_gate(&placed);
        }
        let fleets = RegionFleet::all(&job, frame, &finder, docking.as_ref())?;
        let has_heading = self.robots.iter().any(|it| it.heading.is_some());
        warn_of_idle_options(
            &job,
            has_heading,
            docking.as_ref().is_some_and(Docking::backs_out),
            warnings,
        );
        let done = resume::done(&job, frame)?;

        let names = passes.iter().filter_map(|it| Some((it.name.as_deref()?, it.ground.as_ref())));
        let writer = LegWriter::new(space.machine, frame, names).with_curves(job.curve.is_some());
        // In a free order, one lawn need not be finished before the next.
        let as_one = [Pass { ground: None, ..passes[0].clone() }];
        let passes = if rules.has_free_order { &as_one[..] } else { &passes };
        let effort = work_factor(search.effort);
        let of_fleet = |(number, fleet)| {
            let region = RegionJob {
                job: &job,
                rules,
                frame,
                space: &space,
                finder: &finder,
                fleet,
                docking: docking.as_ref().map_or(0.0, |docking| docking.seconds),
                done: &done,
                has_whole_rooms: self.has_whole_rooms,
                effort,
            };
            let share = |number: usize| number as f64 / fleets.len() as f64;
            let search = search.stage(share(number), share(number + 1));
            match &discs {
                Some(discs) => pipeline::plan(
                    &Shaped::new(region, discs, warnings)?,
                    passes,
                    &writer,
                    &search,
                    warnings,
                ),
                None if job.turn_radius > 0.0 => {
                    pipeline::plan(&Steered::new(region)?, passes, &writer, &search, warnings)
                }
                None => pipeline::plan(
                    &Spot::new(region, warnings)?,
                    passes,
                    &writer,
                    &search,
                    warnings,
                ),
            }
        };
        let (planned, turning) = search.with_background(
            || fleets.iter().enumerate().map(of_fleet).collect::<Result<Vec<_>>>(),
            |give_way| {
                // The proof starts from the terminals, and another plan may have another gate.
                let search = (docking.is_none()
                    && job.work_radius == 0.0
                    && surveyed.is_none()
                    && !job.is_edges_only())
                .then(|| search.stage(0.0, BOUND_ENDS))?;
                ForcedTurning::find(&job, &space, &fleets, &search, give_way)
            },
        );
        let (mut routes, within_reach) = gathered(&fleets, planned?);
        job.robots = placed;
        docking.inspect(|docking| docking.join(&job.robots, &mut routes));
        let legs = || routes.iter().flat_map(|route| &route.legs);
        limits::POINTS.admit(legs().map(|leg| leg.points.len() as u64).sum())?;
        if job.trips.is_none() && !legs().any(|leg| leg.kind.is_working()) {
            if job.done.is_empty() {
                return Err(nothing_within_reach(&space));
            }
            warnings.add(WarningKind::NothingToDo, "there is nothing left to sweep within reach");
        }
        let sweeping = match job.trips {
            None if !job.is_edges_only() => {
                let target = widened(within_reach, site, &job, &space, &routes)?;
                let target = surveyed.iter().fold(target, |target, it| target.intersection(it));
                let area = least_swept(&job, &space.work, &target);
                sweeping_time(&job, &space, &target, area, &done, turning.as_ref())
            }
            _ => 0.0,
        };
        let summary = SiteSummary {
            lower_bound: (sweeping * 100.0).floor() / 100.0,
            ..SiteSummary::default()
        };
        Ok(SitePlan { job, routes, passings: Vec::new(), summary })
    }
}

/// The routes of all regions in the order of their robots, and the ground that they vouch for.
fn gathered(fleets: &[RegionFleet], plans: Vec<RegionPlan>) -> (Vec<SiteRoute>, MultiPolygon) {
    let (mut routes, mut ground) = (Vec::new(), Vec::new());
    for (fleet, RegionPlan { trips, within_reach }) in fleets.iter().zip(plans) {
        ground.push(within_reach);
        for (&robot, trips) in fleet.numbers.iter().zip(trips) {
            routes.extend(trips.into_iter().map(|legs| SiteRoute { robot, legs }));
        }
    }
    routes.sort_by_cached_key(|route| route.robot);
    (routes, if ground.len() == 1 { ground.remove(0) } else { geo::unary_union(&ground) })
}

/// Machines that are shaped or steer vouch for the start's turning area alone.
/// Where that is a small `target`, or the tool's overhang bounds it, the rules on reach are asked.
fn widened(
    target: MultiPolygon,
    site: &Site,
    job: &SiteJob,
    space: &FreeSpace,
    routes: &[SiteRoute],
) -> Result<MultiPolygon> {
    let is_disc = job.turn_radius == 0.0 && !space.machine.is_shaped();
    let is_limited = space.tool_bounds.is_some();
    if !is_limited
        && (is_disc || target.unsigned_area() >= MOST_OF_THE_WORK * space.work.unsigned_area())
    {
        return Ok(target);
    }
    let places = sure_places(site, job, routes)?;
    let reached = space.offset(&places, space.machine.sure_reach()).intersection(&space.work);
    Ok(if is_limited || reached.unsigned_area() > target.unsigned_area() {
        reached
    } else {
        target
    })
}

/// The square metres of `target` that any plan has to sweep.
fn least_swept(job: &SiteJob, work: &MultiPolygon, target: &MultiPolygon) -> f64 {
    let (area, spacing) = (target.unsigned_area(), job.machine().tool.spacing());
    // A plan that leaves only slivers passes, whatever they add up to. A tool that is wider by a
    // sliver at each side would sweep all of them but those along the edge.
    let all_but_slivers = (area - rules::WIDEST_SLIVER * perimeter(target)) * spacing
        / (spacing + 2.0 * rules::WIDEST_SLIVER);
    (job.share_of(work) * area).min(job.sweep.map_or(area, |_| all_but_slivers))
}

/// Refuses a job past the limits, before any memory is taken for it.
fn admit(job: &SiteJob, SiteGround { free, work, .. }: &SiteGround) -> Result<()> {
    if work.0.is_empty() {
        let setting = if job.zone.is_some() { "zone" } else { "keepout" };
        let of = if job.areas.is_empty() { "" } else { " of the chosen areas" };
        if !job.steep.is_empty() && job.zone.is_none() && job.keepout.is_empty() {
            let message =
                format!("all the work ground{of} is steeper than that; check the terrain");
            return Err(Error::bad_input(message).about("max-slope"));
        }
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

/// That is proved only for a round body that turns on the spot, which can go wherever it fits.
fn nothing_within_reach(space: &FreeSpace) -> Error {
    let message = "no start can reach any of the work ground; move the start, or check the zones, the body's size and the clearance";
    let (machine, is_limited) = (space.machine, space.tool_bounds.is_some());
    let message =
        format!("{message}{}", if is_limited { ", or allow the tool an `overhang`" } else { "" });
    let is_proved = machine.drive.radius == 0.0 && !machine.is_shaped();
    let error = if is_proved { Error::impossible(message) } else { Error::undecided(message) };
    error.about("start").naming("overhang")
}
