//! The corners of each trip as waypoints for the Nav2 panel of RViz, where w comes first.

use super::{poses, remarked};
use crate::error::Result;
use crate::warning::WarningKind;
use crate::write::placed::Placed;
use crate::write::thinning::Thinning;
use crate::write::timed_route::length;
use crate::write::words::count;
use crate::write::{File, Output};

/// Nav2's default tree for NavigateThroughPoses drops the next pose once it is this near, in metres.
const DROPPED_WITHIN: f64 = 0.7;

pub(in crate::write) fn render(placed: Placed<'_>) -> Result<Output> {
    let has_arcs = placed.plan.job.turn_radius > 0.0;
    let thinning = has_arcs.then(|| Thinning::new(placed)).transpose()?;
    let (mut files, mut dropped) = (Vec::new(), 0);
    for route in placed.routes() {
        let kept = thinning.as_ref().map(|thinning| thinning.kept(&route.corners, true));
        let mut poses = poses(&route, f64::INFINITY);
        if let Some(kept) = kept {
            poses = kept.into_iter().map(|index| poses[index]).collect();
        }
        dropped +=
            poses.windows(2).filter(|it| length(it[1].at - it[0].at) < DROPPED_WITHIN).count();
        let entries = remarked(placed, &poses, |index, [x, y, z, w]| {
            format!(
                "  waypoint{index}:\n    pose: [{x}, {y}, 0.0]\n    orientation: [{w}, 0.0, 0.0, {z}]\n"
            )
        });
        files.push(File::new(route.trip.suffix(), format!("waypoints:\n{entries}")));
    }
    let mut output = Output::of(files);
    if dropped > 0 {
        output.warnings.add(WarningKind::Export, format!(
            "Nav2's NavigateThroughPoses would drop {} within {DROPPED_WITHIN} m of the one before; use its waypoint following, or the format `pieces`",
            count(dropped as u64, "corner")
        ));
    }
    Ok(output)
}
