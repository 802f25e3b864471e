//! What a terrain means for a job: ground that is too steep, and the time that a flight loses.

use super::SiteCover;
use super::job::stored;
use super::survey::needs;
use crate::Site;
use crate::error::{Error, Result};
use crate::geometry::segments;
use crate::plan::{CLIMB, DESCENT, SiteJob, SitePlan};
use crate::site::Frame;
use crate::warning::Warnings;

impl SiteCover {
    #[cfg_attr(not(feature = "read"), allow(unused_variables, reason = "only reading warns"))]
    pub(super) fn place_on_terrain(
        &self,
        job: &mut SiteJob,
        site: &Site,
        warnings: &mut Warnings,
    ) -> Result<()> {
        #[cfg(feature = "read")]
        if let Some(file) = &self.terrain {
            // A flight leaves the ground to turn, and may start anywhere.
            let places = self.robots.iter().flat_map(|robot| robot.places()).filter(|_| job.flying);
            let places = places.map(|place| super::resume::in_metres(site.frame, place, "start"));
            let places = places.collect::<Result<Vec<_>>>()?;
            let turning =
                2.0 * job.past_edge + job.tool_width + 4.0 * job.turn_radius + 2.0 * job.clearance;
            job.terrain =
                Some(file.terrain(site, (&places, f64::from(job.flying) * turning), warnings)?);
        }
        let Some(relief) = job.terrain.as_ref().map(|terrain| terrain.on(site.frame)) else {
            return job.max_slope.map_or(Ok(()), |_| Err(needs("max-slope", "terrain")));
        };
        if let Some(degrees) = job.max_slope {
            if job.flying {
                return Err(Error::bad_input("no slope is too steep to fly over; leave it out")
                    .about("max-slope"));
            }
            job.steep = stored(&relief.steeper_than(degrees), site.frame);
        }
        // It is taken to fly straight up or down each slope, as often one way as the other.
        let lost = |grade: f64| {
            [CLIMB, DESCENT].map(|rate| (grade * job.speed / rate - 1.0).max(0.0) / 2.0)
        };
        let grades: Vec<_> = relief.grades().flatten().filter(|_| job.flying).collect();
        let slowing =
            grades.iter().flat_map(|&grade| lost(grade)).sum::<f64>() / grades.len().max(1) as f64;
        job.slowing = (1e3 * slowing).ceil().abs() / 1e3;
        Ok(())
    }
}

/// Refuses a flight that leaves its terrain.
pub(super) fn admit_flights(SitePlan { job, routes, .. }: &SitePlan, frame: Frame) -> Result<()> {
    let Some(terrain) = job.terrain.as_ref().filter(|_| job.flying) else { return Ok(()) };
    routes.iter().flat_map(|route| &route.legs).try_for_each(|leg| {
        let points: Vec<_> = leg.points.iter().map(|&point| frame.to_metres(point)).collect();
        segments(&points).try_for_each(|step| terrain.on(frame).profile(step).map(drop))
    })
}
