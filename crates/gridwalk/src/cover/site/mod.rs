//! The `cover` job on a site.
//!
//! The `planner` resolves the options into `rules`, and places the `fleet`. Each region of the free
//! `space` that holds a start then goes through one `pipeline`: `areas`, `headlands`, `lanes`,
//! `order`, `links`, `touch_up` and `trips`. What depends on how the machine moves is behind one
//! trait (`motion`). Plans are safe and complete by construction; their time is heuristic.

mod areas;
mod bound;
mod builder;
mod coverage;
mod defaults;
mod docking;
mod fleet;
mod headlands;
mod job;
mod lanes;
mod links;
mod messages;
mod motion;
mod order;
mod pipeline;
mod planner;
mod polish;
mod region_job;
mod remainder;
mod resume;
mod route;
mod rules;
mod space;
#[cfg(test)]
mod tests;
mod touch_up;
mod tracks;
mod trips;
mod tuning;

pub use self::builder::SiteCover;
use self::planner::Request;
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
            let request = Request { site, job: &job, robots: &self.robots, handovers: &handovers };
            let first = if job.apart { apart::planning(search) } else { *search };
            let mut plan = request.plan(1.0, &first, &mut warnings)?;
            if job.apart && plan.job.robots.len() > 1 {
                let replan = |charge: f64, search: &Search<'_>| {
                    let unheard = &mut Warnings::default();
                    Ok(request.plan(charge, search, unheard)?.routes)
                };
                plan.routes = apart::site::timed(site, &plan, replan, search, &mut warnings)?;
            }
            touch_up::work_on_the_way(site, &mut plan)?;
            let mut plan = certify(View::Site(site), Body::Site(plan))?;
            plan.warnings.prepend(warnings);
            search.advance(1.0);
            Ok(plan)
        })
    }
}
