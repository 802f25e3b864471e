//! A `nav_msgs/Path` as YAML, for each trip.

use super::{Pose, dense_routes, poses, remarked};
use crate::error::Result;
use crate::warning::WarningKind;
use crate::write::placed::Placed;
use crate::write::timed_route::{TimedRoute, length};
use crate::write::{File, Output};

/// Nav2's default tolerance for having reached a goal, in metres.
pub(super) const GOAL_TOLERANCE: f64 = 0.25;

pub(in crate::write) fn render(placed: Placed<'_>) -> Result<Output> {
    let (routes, spacing) = dense_routes(placed)?;
    let file = |route: &TimedRoute| {
        File::new(route.trip.suffix(), message(placed, &poses(route, spacing)))
    };
    let mut output = Output::of(routes.iter().map(file));
    if routes.iter().any(|route| length(route.last().at - route.corners[0].at) < GOAL_TOLERANCE) {
        output.warnings.add(WarningKind::Export,
            "the path ends at its start, so Nav2 may call it finished at once; the format `pieces` avoids that",
        );
    }
    Ok(output)
}

pub(super) fn message(placed: Placed<'_>, poses: &[Pose]) -> String {
    let entries = remarked(placed, poses, |_, [x, y, z, w]| {
        format!(
            "- header: {{frame_id: map}}\n  pose: {{position: {{x: {x}, y: {y}, z: 0.0}}, \
             orientation: {{x: 0.0, y: 0.0, z: {z}, w: {w}}}}}\n"
        )
    });
    format!("header: {{frame_id: map}}\nposes:\n{entries}")
}
