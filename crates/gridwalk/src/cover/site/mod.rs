//! The `cover` job on a site.
//!
//! Each region of the free space (`space`) that holds a start is planned alone (`planner`).
//! Headlands and lanes are laid out (`layout`), ordered by the true times of the transits between
//! them (`transit`), and polished (`polish`) while the ground missed is counted (`coverage`). That
//! route (`single_route`) is then shared between robots and trips (`fleet`). Plans are safe and
//! complete by construction; their time is heuristic.

mod bound;
mod builder;
mod coverage;
mod fleet;
mod layout;
mod legs;
mod passes;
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

pub use self::builder::SiteCover;
use crate::check::{View, certify};
use crate::error::Result;
use crate::plan::{Body, SiteJob};
use crate::warning::{WarningKind, Warnings};
use crate::{Area, Plan, Search, Site};

impl SiteCover {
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
