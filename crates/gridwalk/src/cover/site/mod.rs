//! The `cover` job on a site.
//!
//! Each region of the free space (`space`) that holds a start is planned alone (`planner`).
//! Headlands and lanes are laid out (`layout`), ordered by the true times of the transits between
//! them (`transit`), and polished (`polish`) while the ground missed is counted (`coverage`). That
//! route (`single_route`) is then shared between robots and trips (`fleet`). Plans are safe and
//! complete by construction; their time is heuristic. Machines that steer (`steering`), and those
//! whose body or tool is not a disc on the centre (`shaped`), have planners of their own.

mod bound;
mod builder;
mod coverage;
mod fleet;
mod job;
mod layout;
mod legs;
mod passes;
mod path;
mod pattern;
mod planner;
mod polish;
mod region_plan;
mod resume;
mod shaped;
mod single_route;
mod space;
mod steering;
#[cfg(test)]
mod tests;
mod transit;
mod tuning;

pub use self::builder::SiteCover;
use super::apart;
use crate::check::{View, certify};
use crate::error::Result;
use crate::plan::Body;
use crate::warning::Warnings;
use crate::{Plan, Search, Site};

impl SiteCover {
    /// Plans the routes and checks them.
    ///
    /// # Errors
    /// Bad settings, a job that is proved impossible, or one that the search could not decide.
    pub fn run(&self, site: &Site, search: &Search<'_>) -> Result<Plan> {
        let mut warnings = Warnings::default();
        let (job, handovers) = self.job(site, &mut warnings)?;
        search.on_threads(|| {
            let robots = (&self.robots[..], &handovers[..]);
            let first = if job.apart { apart::planning(search) } else { *search };
            let mut plan = planner::plan(site, job.clone(), robots, 1.0, &first, &mut warnings)?;
            if job.apart && plan.job.robots.len() > 1 {
                let replan = |charge: f64, search: &Search<'_>| {
                    let unheard = &mut Warnings::default();
                    Ok(planner::plan(site, job.clone(), robots, charge, search, unheard)?.routes)
                };
                plan.routes = apart::site::timed(site, &plan, replan, search)?;
            }
            let mut plan = certify(View::Site(site), Body::Site(plan))?;
            plan.warnings.prepend(warnings);
            search.advance(1.0);
            Ok(plan)
        })
    }
}
