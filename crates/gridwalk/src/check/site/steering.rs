//! Judges the gears of a route, its turns with the tool on and, for a machine that steers, all its
//! turns and its first heading.
//! O(points).

use geo::Vector2DOps;

use super::Scene;
use crate::SiteRoute;
use crate::geometry::shorter_turn;
use crate::machine::Gear;
use crate::plan::rules::{KINK, STRETCH_TURN, sharpest_turn};
use crate::plan::{Timeline, Waypoint};

/// The number of the first leg at fault, and what is wrong with it. `heading` is in degrees.
pub(super) fn fault(
    scene: &Scene<'_>,
    route: &SiteRoute,
    timeline: &Timeline,
    heading: Option<f64>,
) -> Option<(usize, String)> {
    let backing = route.legs.iter().enumerate().filter(|(_, leg)| leg.reverse);
    for (index, leg) in backing {
        let place = leg.points[0];
        if !scene.job.reverse {
            return Some((index, format!("backs up at {place}, but the job has no reverse gear")));
        }
        if leg.kind.is_working() {
            return Some((index, format!("backs up at {place} with the tool on")));
        }
    }
    let (job, all) = (scene.job, &timeline.waypoints[..]);
    // Each stretch with the tool on, from the waypoint before its first step.
    let working = all
        .chunk_by(|_, next| next.kind.is_working())
        .map(|run| (run, None, "work", job.work_radius));
    let stretches = [(all, heading, "turning", job.turn_radius)].into_iter().chain(working);
    stretches
        .filter(|it| it.3 > 0.0)
        .find_map(|(run, heading, name, radius)| tight_turn(scene, run, heading, (name, radius)))
}

fn tight_turn(
    scene: &Scene<'_>,
    waypoints: &[Waypoint],
    first_heading: Option<f64>,
    (name, radius): (&str, f64),
) -> Option<(usize, String)> {
    // The heading and the length of the step before.
    let mut before = first_heading.map(|degrees| (degrees.to_radians(), 0.0));
    // To the left and to the right: the most that a stretch up to here turns beyond its due.
    let mut excess = [0.0_f64; 2];
    for pair in waypoints.windows(2) {
        let step = pair[1].at - pair[0].at;
        let facing = if pair[1].gear == Gear::Reverse { -step } else { step };
        let (heading, length) = (facing.y.atan2(facing.x), step.magnitude());
        let Some((last_heading, last_length)) = before.replace((heading, length)) else { continue };
        let turn = shorter_turn(last_heading, heading);
        let due = STRETCH_TURN * last_length / radius;
        excess = [(excess[0] - due).max(0.0) + turn, (excess[1] - due).max(0.0) - turn];
        if turn.abs() > sharpest_turn(last_length, length, radius)
            || excess[0].max(excess[1]) > KINK
        {
            let place = scene.position(pair[0].at);
            let what = match first_heading.filter(|_| last_length == 0.0) {
                Some(given) => format!(
                    "sets off from {place} facing {:.1}°, but the robot faces {given}°",
                    heading.to_degrees().rem_euclid(360.0)
                ),
                None => format!("turns too tightly at {place}; the {name} radius is {radius} m"),
            };
            return Some((pair[1].leg, what));
        }
    }
    None
}
