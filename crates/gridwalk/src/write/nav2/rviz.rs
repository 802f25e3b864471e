//! The corners of each trip as waypoints for the Nav2 panel of RViz, where w comes first.

use super::{poses, remarked};
use crate::Site;
use crate::plan::SitePlan;
use crate::write::course::Course;
use crate::write::{File, Output};

pub(in crate::write) fn render(site: &Site, plan: &SitePlan) -> Output {
    Output::of(Course::all_on_site(site, plan).iter().map(|course| {
        let entries = remarked(&poses(course, f64::INFINITY), |index, [x, y, z, w]| {
            format!(
                "  waypoint{index}:\n    pose: [{x}, {y}, 0.0]\n    orientation: [{w}, 0.0, 0.0, {z}]\n"
            )
        });
        File::new(course.trip.suffix(), format!("waypoints:\n{entries}"))
    }))
}
