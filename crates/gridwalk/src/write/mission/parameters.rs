//! The parameters with which ArduPilot keeps to a mission, as Mission Planner loads them. The
//! vehicle's tuning is left alone.

use super::Options;
use crate::machine::Drive;
use crate::plan::SiteJob;
use crate::write::words::decimal;

/// In metres. With less, a rover may stall before a waypoint.
const LEAST_RADIUS: f64 = 0.1;
/// In degrees: more than the chords of a rounded corner turn by, where the tool is on.
const PIVOT_BEYOND_ARCS: f64 = 45.0;
/// In seconds. Without it, a pivot ends 5° short.
const PIVOT_DELAY: f64 = 0.3;
/// In metres: the height at which a copter returns to launch, and its room above a flight.
const RETURN_HEIGHT: f64 = 15.0;
const HEADROOM: f64 = 10.0;

type Row = (&'static str, f64, &'static str);

/// `highest` is the greatest height of any waypoint above home.
pub(super) fn text(job: &SiteJob, options: Options, highest: f64) -> String {
    let mut rows =
        vec![("MIS_RESTART", 0.0, "Go on after a pause, and do not cut across to the start.")];
    if options.altitude.is_none() {
        rows.extend(rover(job));
    }
    if options.has_fence {
        rows.push(("FENCE_ENABLE", 1.0, "Load the fence with the mission."));
        rows.extend(options.altitude.map_or(ROVER_FENCE, |_| copter_fence(highest)));
    }
    let row = |(name, value, why): Row| format!("# {why}\n{name},{}\n", decimal(value, 3));
    "# gridwalk: the parameters for the missions beside this file.\n".to_owned()
        + &rows.into_iter().map(row).collect::<String>()
}

fn rover(job: &SiteJob) -> Vec<Row> {
    let radius = job.clearance.max(LEAST_RADIUS);
    let mut rows = vec![
        ("WP_SPEED", job.speed, "The plan's speed."),
        ("WP_RADIUS", radius, "Keep close to each waypoint."),
    ];
    if job.turn_radius > 0.0 {
        rows.push(("WP_PIVOT_ANGLE", 0.0, "Never turn on the spot."));
    } else {
        // A pivot begins and ends slowly, so its top rate is twice its mean.
        let rate = (180.0 / job.turn_time).clamp(10.0, 120.0);
        let angle =
            if job.rounds_corners() { PIVOT_BEYOND_ARCS } else { Drive::FULL_STOP.to_degrees() };
        rows.extend([
            ("WP_PIVOT_ANGLE", angle, "Turn on the spot at corners."),
            ("WP_PIVOT_RATE", rate.round(), "As fast as the plan counts on."),
            ("WP_PIVOT_DELAY", PIVOT_DELAY, "Finish each turn before driving on."),
        ]);
    }
    rows
}

const ROVER_FENCE: [Row; 3] = [
    ("FENCE_TYPE", 4.0, "Polygons and circles."),
    ("FENCE_ACTION", 2.0, "Stop at a breach. The straight way home may lead over the beds."),
    (
        "AVOID_ENABLE",
        2.0,
        "Slow down for sensed obstacles, and not for the fence, which the route runs along.",
    ),
];

fn copter_fence(altitude: f64) -> [Row; 3] {
    [
        ("FENCE_TYPE", 5.0, "Polygons, circles and a ceiling."),
        ("FENCE_ALT_MAX", altitude.max(RETURN_HEIGHT) + HEADROOM, "The ceiling."),
        (
            "FENCE_ACTION",
            4.0,
            "Brake at a breach. The straight way home may cross what is forbidden.",
        ),
    ]
}
