//! The corners of each trip as waypoints for the Nav2 panel of RViz, where w comes first.

use super::{poses, remarked};
use crate::Site;
use crate::plan::SitePlan;
use crate::write::timed_route::TimedRoute;
use crate::write::{File, Output};

pub(in crate::write) fn render(site: &Site, plan: &SitePlan) -> Output {
    Output::of(TimedRoute::all_on_site(site, plan).iter().map(|route| {
        let entries = remarked(&poses(route, f64::INFINITY), |index, [x, y, z, w]| {
            format!(
                "  waypoint{index}:\n    pose: [{x}, {y}, 0.0]\n    orientation: [{w}, 0.0, 0.0, {z}]\n"
            )
        });
        File::new(route.trip.suffix(), format!("waypoints:\n{entries}"))
    }))
}
