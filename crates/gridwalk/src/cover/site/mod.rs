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
mod guides;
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
mod slopes;
mod space;
mod survey;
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
use crate::error::{Error, Result};
use crate::plan::{Body, SiteJob, SitePlan, rules::SHARE_TO_SWEEP};
use crate::warning::{WarningKind, Warnings};
use crate::{DriveReport, Plan, Search, Site, Track};

/// The planner measures thin slivers roughly, and so may just miss its share on a small site. It then
/// plans again, and leaves only this part of what it may.
const SECOND_LEEWAY: f64 = 0.4;

impl SiteCover {
    /// Plans the routes and checks them.
    ///
    /// # Errors
    /// Bad settings, a job that is proved impossible, or one that the search could not decide.
    pub fn run(&self, site: &Site, search: &Search<'_>) -> Result<Plan> {
        let mut warnings = Warnings::default();
        let (job, handovers) = self.job(site, &mut warnings)?;
        search.on_threads(|| {
            let request = Request {
                site,
                job: &job,
                robots: &self.robots,
                handovers: &handovers,
                leeway: 1.0,
                has_whole_rooms: job.rooms && job.trips.is_none(),
            };
            let mut planned = request.timed_plan(search, &mut warnings)?;
            let mut plan = certify(View::Site(site), Body::Site(planned.clone()));
            if plan.is_err() && only_sweeps_too_little(site, &planned) {
                let careful = Request { leeway: SECOND_LEEWAY, ..request };
                planned = careful.timed_plan(search, &mut Warnings::default())?;
                plan = certify(View::Site(site), Body::Site(planned.clone()));
            }
            let mut plan = plan.map_err(|bug| shortfall(site, &planned).unwrap_or(bug))?;
            plan.warnings.prepend(warnings);
            search.advance(1.0);
            Ok(plan)
        })
    }

    /// What this job's tool has swept of its work ground on `tracks`, in all and by area. Nothing is
    /// planned.
    ///
    /// # Errors
    /// Bad settings, or a track that lies off the map.
    pub fn report(&self, site: &Site, tracks: &[Track]) -> Result<DriveReport> {
        let mut warnings = Warnings::default();
        let job = SiteJob { dock_radius: 0.0, ..self.job(site, &mut warnings)?.0 };
        let work = job.ground(site)?.work;
        let areas = areas::on_work(&job, site.areas_with(&self.zones)?, site.frame, &work)?;
        DriveReport::new(site, job, work, areas, tracks, warnings)
    }
}

impl Request<'_> {
    fn timed_plan(&self, search: &Search<'_>, warnings: &mut Warnings) -> Result<SitePlan> {
        let first = if self.job.apart { apart::planning(search) } else { *search };
        let mut plan = self.plan(1.0, &first, warnings)?;
        if self.job.apart && plan.job.robots.len() > 1 {
            let replan = |charge: f64, search: &Search<'_>| {
                Ok(self.plan(charge, search, &mut Warnings::default())?.routes)
            };
            plan.routes = match apart::site::timed(self.site, &plan, replan, search, warnings) {
                // A robot that is soon done stands in the way of the one that has the hall.
                Err(_) if self.has_whole_rooms => {
                    let shared = Self { has_whole_rooms: false, ..*self };
                    let plan = shared.timed_plan(search, &mut Warnings::default())?;
                    let message = "with whole rooms each, the robots cannot get past each other, so they share a room";
                    warnings.add(WarningKind::Ignored, message);
                    return Ok(plan);
                }
                timed => timed?,
            };
        }
        slopes::admit_flights(&plan, self.site.frame)?;
        touch_up::work_on_the_way(self.site, &mut plan)?;
        Ok(plan)
    }
}

/// Whether a plan that fails its check passes once it may leave ground out.
fn only_sweeps_too_little(site: &Site, plan: &SitePlan) -> bool {
    let job = SiteJob { trips: Some(u32::MAX), ..plan.job.clone() };
    certify(View::Site(site), Body::Site(SitePlan { job, ..plan.clone() })).is_ok()
}

/// The usual share is swept by construction. Where corners are rounded or more is asked for, falling
/// short is no bug.
fn shortfall(site: &Site, plan: &SitePlan) -> Option<Error> {
    let (setting, way_out) = match plan.job.sweep {
        _ if plan.job.rounds_corners() => {
            ("work-radius", "plan it as a machine that steers, with a `turn-radius`")
        }
        _ if plan.job.is_edges_only() => ("pattern", "allow `reverse`, or choose another pattern"),
        Some(share) if share > SHARE_TO_SWEEP => ("sweep", "ask for less"),
        _ => return None,
    };
    let message = format!("no route was found that sweeps enough of the ground; {way_out}");
    only_sweeps_too_little(site, plan).then(|| Error::undecided(message).about(setting))
}
