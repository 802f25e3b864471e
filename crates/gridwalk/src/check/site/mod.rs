//! Replays routes on a site's exact geometry.
//!
//! Clearance, continuity and the place of the tool are judged exactly, with [`SLACK`] forgiven.
//! Areas are integrated along close parallel lines, on each of which they are exact.

mod edges;
#[cfg(feature = "write")]
mod patches;
mod reach;
mod route;
mod scan;
mod spans;
mod tally;
#[cfg(test)]
mod tests;

use geo::{Coord, MultiPolygon};

use self::edges::Edges;
#[cfg(feature = "write")]
pub(crate) use self::patches::left_out;
use self::scan::Scan;
use self::tally::Tally;
use super::trips;
use crate::error::{Error, Result};
use crate::plan::{SiteJob, SitePlan};
use crate::{Position, Site, SiteSummary};

/// The metres of rounding that a route is forgiven.
const SLACK: f64 = 0.002;

/// A site as one job sees it.
struct Scene<'a> {
    site: &'a Site,
    job: &'a SiteJob,
    free: MultiPolygon,
    work: MultiPolygon,
    walls: Edges,
    /// Where the work ground ends, unless it is all of the free ground.
    work_edges: Option<Edges>,
}

impl<'a> Scene<'a> {
    fn new(site: &'a Site, job: &'a SiteJob) -> Result<Self> {
        let ground = job.ground(site)?;
        let walls = Edges::of(&ground.free);
        let work_edges = (ground.work != ground.free).then(|| Edges::of(&ground.work));
        Ok(Self { site, job, free: ground.free, work: ground.work, walls, work_edges })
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

    /// How far from every wall the body's centre is where a passage counts as open.
    fn roomy(&self) -> f64 {
        self.job.standoff() + self.site.margin
    }
}

pub(super) fn replay(site: &Site, plan: &mut SitePlan) -> Result<Vec<String>> {
    let job = &plan.job;
    let scene = Scene::new(site, job)?;
    let drivers: Vec<usize> = plan.routes.iter().map(|route| route.robot).collect();
    let terms = trips::terms(&drivers, &job.robots, job.battery, job.trips)?;
    let (mut length, mut loads) = (0.0, vec![0.0; job.robots.len()]);
    for (route, terms) in plan.routes.iter().zip(&terms) {
        let drive = route::drive(&scene, route, terms)?;
        length += drive.metres;
        loads[route.robot] += drive.seconds;
    }

    let scan = Scan::new(&scene, &plan.routes)?;
    let mut tally = Tally::default();
    scan.rows().for_each(|row| tally.add(&scan, &row));
    let warnings = tally.judge(&scene)?;

    let hundredths = |value: f64| (value * 100.0).round() / 100.0;
    // Upwards, so that rounding never takes a route below its bound.
    let time = |seconds: f64| (seconds * 100.0).ceil() / 100.0;
    plan.summary = SiteSummary {
        length_m: hundredths(length),
        time_s: time(loads.iter().sum()),
        makespan: loads.iter().copied().reduce(f64::max).filter(|_| loads.len() > 1).map(time),
        lower_bound: plan.summary.lower_bound,
        swept_m2: hundredths(tally.swept),
        missed_m2: hundredths(tally.missed.area),
        unreachable_m2: hundredths(tally.unreachable),
    };
    Ok(warnings)
}
