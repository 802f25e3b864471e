//! A `nav_msgs/Path` in pieces that a controller keeps to, and that controller's parameters.

use super::cutting::cut;
use super::goals::{Goals, Piece};
use super::path::message;
use super::tuning::Tuning;
use super::{dense_routes, poses, tool_state};
use crate::error::Result;
use crate::limits::Limit;
use crate::machine::Drive;
use crate::write::placed::Placed;
use crate::write::{File, Output};

const PIECES: Limit = Limit::new(100_000, "pieces", "plan the map in zones");
/// Nav2 takes a turn of over 90° for a cusp. It moves the poses into the robot's frame first, which
/// may tip a right angle either way, so that counts too.
const CUSP: f64 = 89_f64.to_radians();
/// A round robot turns on the spot at a sharper corner, which it would cut.
const SHARP: f64 = 20_f64.to_radians();

pub(in crate::write) fn render(placed: Placed<'_>) -> Result<Output> {
    let job = &placed.plan.job;
    let (routes, spacing) = dense_routes(placed)?;
    let tuning = Tuning::of(job);
    let goals = Goals::new(placed, tuning.tolerance, spacing)?;
    let stop = if job.machine().is_shaped() { Drive::FULL_STOP } else { SHARP };
    let sharpest = if job.turn_radius > 0.0 { CUSP } else { stop };
    let mut files = Vec::new();
    for route in &routes {
        let poses = poses(route, spacing);
        let mut pieces = goals.pieces(&cut(&poses, sharpest));
        if pieces.is_empty() {
            pieces.push(Piece { poses, is_spin: false });
        }
        PIECES.admit((files.len() + pieces.len()) as u64)?;
        let (all, name) = (pieces.len(), route.trip.name());
        let width = all.to_string().len().max(3);
        for (number, Piece { poses, is_spin }) in (1..).zip(pieces) {
            let tool = tool_state(poses[0].kind);
            let mut text = format!("# gridwalk {name}: piece {number} of {all}, tool {tool}\n");
            text.extend(is_spin.then(|| tuning.spin_remark()));
            text += &message(placed, &poses);
            files.push(File::new(format!("{}-piece{number:0width$}", route.trip.suffix()), text));
        }
    }
    Ok(Output { parameters: Some(tuning.yaml()), ..Output::of(files) })
}
