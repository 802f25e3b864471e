//! Replays routes on a site's exact geometry.
//!
//! Clearance, continuity and the place of the tool are judged exactly, with [`SLACK`] forgiven.
//! Areas are integrated along close parallel lines, on each of which they are exact. Where the
//! job gives the share to sweep, the ground missed is measured as polygons too.

mod area_times;
mod body;
mod coverage;
mod edges;
mod keepouts;
#[cfg(feature = "write")]
mod patches;
mod reach;
mod residue;
mod route;
mod scan;
mod slopes;
mod spans;
mod station;
mod steering;
#[cfg(test)]
mod tests;
mod tool;

use geo::{Coord, Line, MultiPolygon};

use self::area_times::AreaTimes;
use self::body::Body;
use self::coverage::Coverage;
use self::edges::Edges;
use self::keepouts::Keepouts;
#[cfg(feature = "write")]
pub(crate) use self::patches::left_out;
pub(crate) use self::reach::UnsweptDrive;
use self::residue::Residue;
use self::scan::Scan;
use super::{apart, trips};
use crate::error::{Error, Result};
use crate::machine::{Gear, Machine};
use crate::plan::rules::{self, SLACK};
use crate::plan::{SiteJob, SitePlan, Station, Timeline, ToolLimit};
use crate::warning::Warnings;
use crate::{LegKind, Position, Site, SiteRoute, SiteSummary};

/// A site as one job sees it.
struct Scene<'a> {
    site: &'a Site,
    job: &'a SiteJob,
    machine: Machine,
    /// `None` for a round one.
    body: Option<Body>,
    free: MultiPolygon,
    work: MultiPolygon,
    /// The part of that which counts, where a survey runs on past it.
    surveyed: Option<MultiPolygon>,
    walls: Edges,
    /// Where the work ground ends, unless it is all of the free ground.
    work_edges: Option<Edges>,
    keepouts: Keepouts,
    /// With the edges of its ground.
    tool_limit: Option<(ToolLimit, Edges)>,
    /// With the walls as they are without it.
    station: Option<(Station, Edges)>,
}

impl<'a> Scene<'a> {
    fn new(site: &'a Site, job: &'a SiteJob) -> Result<Self> {
        let ground = job.ground(site)?;
        let walls = Edges::of(&ground.free);
        let work_edges = (ground.work != ground.free).then(|| Edges::of(&ground.work));
        let keepouts = Keepouts::new(&job.keepout, site.frame);
        let (machine, body) =
            (job.machine(), job.outline().map(|it| Body::new(&it, job.clearance)));
        let tool_limit = ground.tool_limit.map(|limit| {
            let edges = Edges::of(&limit.ground);
            (limit, edges)
        });
        let station = ground.station.map(|station| {
            let walls = Edges::of(&station.ground);
            (station, walls)
        });
        Ok(Self {
            tool_limit,
            station,
            site,
            job,
            machine,
            body,
            free: ground.free,
            work: ground.work,
            surveyed: ground.surveyed,
            walls,
            work_edges,
            keepouts,
        })
    }

    /// The ground that has to be swept.
    fn counted(&self) -> &MultiPolygon {
        self.surveyed.as_ref().unwrap_or(&self.work)
    }

    fn metres(&self, position: Position) -> Result<Coord> {
        let point = self.site.frame.to_metres(position);
        if point.x.is_finite() && point.y.is_finite() {
            return Ok(point);
        }
        Err(Error::rejected(format!("{position} is no place on Earth: its latitude is past ±90°")))
    }

    fn line(&self, positions: &[Position]) -> Result<Vec<Coord>> {
        positions.iter().map(|&position| self.metres(position)).collect()
    }

    fn position(&self, point: Coord) -> Position {
        self.site.frame.to_position(point)
    }

    /// How far the body's centre has to stay from every wall.
    fn standoff(&self) -> f64 {
        self.machine.footprint.standoff()
    }

    /// How far from every wall the body's centre is where a passage counts as open.
    fn roomy(&self) -> f64 {
        self.standoff() + self.site.margin
    }

    /// The same, where the body can turn right round on the spot.
    fn room_to_spin(&self) -> f64 {
        self.machine.footprint.swing() + self.site.margin
    }

    /// The walls and the drawn edges of keep-outs within `radius` of a step.
    fn edges_near(&self, step: Line, radius: f64) -> Vec<Line> {
        let near = self.walls.near_edges(step, radius).map(|(edge, _)| edge);
        near.chain(self.keepouts.near(step, radius).map(|(edge, _)| edge)).collect()
    }

    /// Whether the body has `spare` metres of room on a forward step.
    fn has_room_along(&self, step: Line, spare: f64) -> bool {
        self.walls.first_near(step, self.standoff() + spare).is_none()
            && self.body.as_ref().is_none_or(|body| {
                let edges = self.edges_near(step, body.range() + spare);
                body.clears_step(step, Gear::Forward, &edges, spare + SLACK)
            })
    }
}

/// Places with the tool on that count for every plan of the job that leaves its docks as `routes` do.
pub(crate) fn sure_places(
    site: &Site,
    job: &SiteJob,
    routes: &[SiteRoute],
) -> Result<MultiPolygon> {
    let undocking = |route: &SiteRoute| {
        let legs = route.legs.iter().take_while(|leg| leg.kind == LegKind::Dock);
        SiteRoute { robot: route.robot, legs: legs.cloned().collect() }
    };
    let firsts = routes.chunk_by(|a, b| a.robot == b.robot).map(|trips| undocking(&trips[0]));
    reach::working_places(&Scene::new(site, job)?, &Vec::from_iter(firsts))
}

/// Where the routes of `plan` pass with the tool off over work that is within reach only because
/// they do.
pub(crate) fn unswept_drives(site: &Site, plan: &SitePlan) -> Result<Vec<UnsweptDrive>> {
    if !reach::grows_with_the_route(&plan.job) {
        return Ok(Vec::new());
    }
    let scene = Scene::new(site, &plan.job)?;
    let places = reach::working_places(&scene, &plan.routes)?;
    reach::unswept_drives(&scene, &plan.routes, &places, &scan::strokes(&scene, plan)?)
}

pub(super) fn replay(site: &Site, plan: &mut SitePlan) -> Result<Warnings> {
    let job = &plan.job;
    let scene = Scene::new(site, job)?;
    let drivers: Vec<usize> = plan.routes.iter().map(|route| route.robot).collect();
    let terms = trips::terms(&drivers, &job.robots, job.battery, job.trips)?;
    let (mut length, mut loads) = (0.0, vec![0f64; job.robots.len()]);
    // The clock that the robots share leaves out what each trip takes to set out and to end.
    let (mut overheads, mut makespan) = (loads.clone(), 0f64);
    let (mut areas, mut tank_loads) = (AreaTimes::default(), Vec::new());
    let timelines = Timeline::all(plan, site.frame);
    for ((route, terms), timeline) in plan.routes.iter().zip(&terms).zip(&timelines) {
        route::drive(&scene, route, timeline, terms)?;
        if let Some(tank) = job.tank {
            let load = job.tool_width * timeline.worked_metres();
            if load > rules::fullest_load(tank) {
                let name = &terms.name;
                let fault = format!("{name} works {load:.1} m², but its tank holds {tank} m²");
                return Err(Error::rejected(fault));
            }
            tank_loads.push(load);
        }
        length += timeline.metres;
        loads[route.robot] += timeline.seconds();
        overheads[route.robot] += timeline.overhead;
        makespan = makespan.max(timeline.ends() + overheads[route.robot]);
        areas.add(route, timeline);
    }
    let passings =
        if job.apart { apart::site::passings(plan, &timelines, site.frame)? } else { Vec::new() };

    let strokes = scan::strokes(&scene, plan)?;
    let places = reach::places(&scene, &plan.routes, &strokes)?;
    let scan = Scan::new(&scene, &places, &strokes)?;
    let mut coverage = Coverage::default();
    scan.rows().for_each(|row| coverage.add(&scan, &row));
    if job.sweep.is_some() {
        coverage.measure_exactly(&Residue::new(&scene, &places, &strokes)?);
    }
    let warnings = coverage.judge(&scene)?;
    let under_station = scene.station.as_ref().map_or(0.0, |(station, _)| station.work_m2);

    let hundredths = |value: f64| (value * 100.0).round() / 100.0;
    // Upwards, so that rounding never takes a route below its bound.
    let time = |seconds: f64| (seconds * 100.0).ceil() / 100.0;
    let slopes = slopes::steepest(job, site.frame, &timelines);
    plan.summary = SiteSummary {
        length_m: hundredths(length),
        time_s: time(loads.iter().sum()),
        makespan: (loads.len() > 1).then(|| time(makespan)),
        lower_bound: plan.summary.lower_bound,
        swept_m2: hundredths(coverage.swept),
        missed_m2: hundredths(coverage.missed.area),
        unreachable_m2: hundredths(coverage.unreachable + under_station),
        twice_m2: hundredths((job.tool_width * strokes.metres() - coverage.swept).max(0.0)),
        climb_deg: slopes.map(|it| it[0]),
        side_slope_deg: slopes.map(|it| it[1]),
        loads_m2: tank_loads.into_iter().map(hundredths).collect(),
        areas: areas.into_summaries(&job.areas, time),
    };
    plan.passings = passings;
    Ok(warnings)
}
