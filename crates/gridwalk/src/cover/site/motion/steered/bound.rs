//! The ground that the lower bound may rest on.

use geo::{BooleanOps, Distance, Euclidean, MultiPolygon, Point};

use super::turning::TurningSpace;
use crate::cover::site::fleet::RegionFleet;
use crate::plan::rules::{home_area, is_roomy};

/// What the tool sweeps from the circles of the first start's home area, if every check has to
/// find that area roomy and nearest.
pub(super) fn surely_within_reach(turning: &TurningSpace<'_>, fleet: &RegionFleet) -> MultiPolygon {
    let (space, start) = (turning.space, fleet.terminals[fleet.robots[0].start]);
    let open = space.surely_open(fleet.component, std::iter::once(start.exit));
    let sure = space.offset(&open, -turning.radius - space.machine.footprint.sway() - turning.sag);
    let away = |centres: &geo::Polygon| Euclidean.distance(&Point(start.at), centres);
    let is_only = sure.0.len() == 1 && turning.centres.0.len() == 1;
    let is_nearest = |home: &geo::Polygon| {
        let mut rivals = turning.centres.iter().filter(|area| is_roomy(area, turning.radius));
        start.exit == start.at && rivals.all(|rival| away(home) <= away(rival) + space.margin)
    };
    let home = home_area(&sure, turning.radius, start.at).map(|home| &sure.0[home]);
    let home = home.filter(|home| is_roomy(home, turning.radius) && (is_only || is_nearest(home)));
    let circles = space.offset(&home.into_iter().cloned().collect(), turning.radius);
    let places = space.working_places(&circles);
    match turning.is_one_way() {
        true => space.offset(&places, space.machine.sure_reach()).intersection(&space.work),
        false => space.target(&places),
    }
}
