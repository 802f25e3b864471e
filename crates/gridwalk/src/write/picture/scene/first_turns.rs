//! The turn before a trip, which a plan does not time. The page gives it its seconds, or the machine
//! would be seen to slide sideways as it sets out. O(trips + corners).

use geo::Line;

use crate::geometry::shorter_turn;
use crate::machine::Segment;
use crate::plan::{SiteJob, Waypoint};
use crate::write::timed_route::TimedRoute;

/// Puts off each route's first step until its robot has turned. The routes are in metres, robot by
/// robot and in driving order.
pub(super) fn add(routes: &mut [TimedRoute], job: &SiteJob) {
    let drive = job.machine().drive;
    let heading = |(from, to): (Waypoint, Waypoint)| {
        Segment::along(Line::new(from.at, to.at), to.gear).from.heading
    };
    let mut facings: Vec<_> = job.robots.iter().map(|it| it.heading.map(f64::to_radians)).collect();
    let mut turn = |route: &TimedRoute| {
        let (first, last) = (route.stretches().next()?, route.stretches().last()?);
        let before = facings.get_mut(route.trip.robot)?.replace(heading(last))?;
        Some(drive.turning(shorter_turn(before, heading(first)).abs()))
    };
    let mut seconds: Vec<_> = routes.iter().map(|route| turn(route).unwrap_or(0.0)).collect();
    if job.apart {
        // They stay apart only if all set out equally late. Their later turns are timed already.
        let is_first = |index: &usize| routes[*index].trip.number == 1;
        let longest = (0..routes.len()).filter(is_first).map(|it| seconds[it]).fold(0.0, f64::max);
        seconds = (0..routes.len()).map(|it| if is_first(&it) { longest } else { 0.0 }).collect();
    }
    for (route, seconds) in routes.iter_mut().zip(seconds) {
        route.corners[1..].iter_mut().for_each(|corner| corner.time += seconds);
        route.elapsed += seconds;
    }
}
