//! The `cover` job on a site.
//!
//! Each region of the free space (`space`) that holds a start is planned alone (`planner`).
//! Headlands and lanes are laid out (`layout`), ordered by the true times of the transits between
//! them (`transit`), and polished (`polish`) while the ground missed is counted (`coverage`). That
//! route (`single_route`) is then shared between robots and trips (`fleet`). Plans are safe and
//! complete by construction; their time is heuristic.

mod bound;
mod coverage;
mod fleet;
mod layout;
mod legs;
mod path;
mod planner;
mod polish;
mod resume;
mod single_route;
mod space;
#[cfg(test)]
mod tests;
mod transit;
mod tuning;

use geo::BooleanOps;

use super::robot::{Earlier, Robot};
use crate::check::{View, certify};
use crate::error::Result;
use crate::plan::{Body, SiteJob};
use crate::warning::{WarningKind, Warnings};
use crate::{Area, Plan, Position, Search, Site, Track};

/// Routes in metres over all the work ground that the robots can reach.
#[derive(Clone, Debug)]
pub struct SiteCover {
    job: SiteJob,
    robots: Vec<Robot<Position>>,
    keepouts: Vec<Area>,
    zones: Vec<Area>,
    earlier: Vec<Earlier>,
}

impl SiteCover {
    /// One closed route from the map's dock, else from a roomy spot, for a round tool of this
    /// diameter in metres.
    pub fn new(tool_width: f64) -> Self {
        Self {
            job: SiteJob::new(tool_width),
            robots: Vec::new(),
            keepouts: Vec::new(),
            zones: Vec::new(),
            earlier: Vec::new(),
        }
    }

    /// Adds a robot. With none, the job has [`Robot::default`].
    #[must_use]
    pub fn robot(mut self, robot: Robot<Position>) -> Self {
        self.robots.push(robot);
        self
    }

    /// The radius of the round body. The default is half the tool's width.
    #[must_use]
    pub fn robot_radius(mut self, metres: f64) -> Self {
        self.job.robot_radius = metres;
        self
    }

    /// A further distance from every edge, for errors of position. The default is 0.
    #[must_use]
    pub fn clearance(mut self, metres: f64) -> Self {
        self.job.clearance = metres;
        self
    }

    /// The share of the tool held in reserve for steering error. The default is 0.1.
    #[must_use]
    pub fn overlap(mut self, share: f64) -> Self {
        self.job.overlap = share;
        self
    }

    /// Laps along every edge. The default is 1.
    #[must_use]
    pub fn edge_laps(mut self, laps: u32) -> Self {
        self.job.edge_laps = laps;
        self
    }

    /// The direction of all lanes, counter-clockwise from +x or east. By default each area has its own.
    #[must_use]
    pub fn angle(mut self, degrees: f64) -> Self {
        self.job.angle = Some(degrees);
        self
    }

    /// The driving speed. The default is 0.5.
    #[must_use]
    pub fn speed(mut self, metres_per_second: f64) -> Self {
        self.job.speed = metres_per_second;
        self
    }

    /// The time to turn 90° on the spot. The default is 2.
    #[must_use]
    pub fn turn_time(mut self, seconds: f64) -> Self {
        self.job.turn_time = seconds;
        self
    }

    /// Forbids this ground. It adds to earlier calls.
    #[must_use]
    pub fn keepout(mut self, area: &Area) -> Self {
        self.keepouts.push(area.clone());
        self
    }

    /// Works only in the zones, and crosses the rest. It adds to earlier calls.
    #[must_use]
    pub fn zone(mut self, area: &Area) -> Self {
        self.zones.push(area.clone());
        self
    }

    /// The most that one trip may take. The default is no limit.
    #[must_use]
    pub fn battery(mut self, seconds: f64) -> Self {
        self.job.battery = Some(seconds);
        self
    }

    /// Covers the most that so many trips of each robot allow. It needs a battery.
    #[must_use]
    pub fn trips(mut self, trips: u32) -> Self {
        self.job.trips = Some(trips);
        self
    }

    /// Plans only what the routes of `plan` left, and hands on its docks. It adds to earlier calls.
    #[must_use]
    pub fn done(mut self, plan: &Plan) -> Self {
        self.earlier.push(Earlier::Plan(Box::new(plan.clone())));
        self
    }

    /// Plans only what `track` left. It adds to earlier calls.
    #[must_use]
    pub fn driven(mut self, track: &Track) -> Self {
        self.earlier.push(Earlier::Track(track.clone()));
        self
    }

    /// Plans the routes and checks them.
    ///
    /// # Errors
    /// Bad settings, a job that is proved impossible, or one that the search could not decide.
    pub fn run(&self, site: &Site, search: &Search<'_>) -> Result<Plan> {
        let (units, map) = (site.frame.units(), Some(site.hash()));
        let mut job = SiteJob { units, map, read: site.options, ..self.job.clone() };
        // The robots come later, so their batteries cannot be judged yet.
        SiteJob { battery: None, trips: None, ..job.clone() }.validate()?;
        let mut warnings = Warnings::default();
        job.keepout = united(&self.keepouts, site, "keepout", &mut warnings)?;
        let zone = united(&self.zones, site, "zone", &mut warnings)?;
        job.zone = Some(zone).filter(|_| !self.zones.is_empty());
        let handovers = resume::take_over(&mut job, &self.earlier)?;
        search.on_threads(|| {
            let plan = planner::plan(site, job, (&self.robots, &handovers), search, &mut warnings)?;
            let mut plan = certify(View::Site(site), Body::Site(plan))?;
            plan.warnings.prepend(warnings);
            search.advance(1.0);
            Ok(plan)
        })
    }
}

/// One area for all of `areas`. One that misses the site is probably a slip, and gets a warning.
fn united(
    areas: &[Area],
    site: &Site,
    setting: &'static str,
    warnings: &mut Warnings,
) -> Result<Area> {
    for (number, area) in (1..).zip(areas) {
        let ground = area.near(site.frame, &site.free).map_err(|error| error.about(setting))?;
        if ground.intersection(&site.free).0.is_empty() {
            warnings.add(
                WarningKind::Ignored,
                format!("{setting} {number} holds none of the free ground; check its position"),
            );
        }
    }
    let polygons = areas.iter().flat_map(|area| area.polygons.iter().cloned()).collect();
    Ok(Area { polygons, ..Area::default() })
}
