//! The `cover` job for a machine that steers.
//!
//! Everything is kept as exact lines and arcs (`course`), and sampled only when it is stored. In
//! each region (`turning`), every pass over some ground (`work`) gets a headland and lanes
//! (`layout`), and short passes over what those miss (`patches`). A roadmap of poses (`transit`)
//! says which of them the machine can get to and leave, and what the ways between them take. They
//! are put in order (`order`) and shared between robots and trips (`trips`). Plans keep the radius
//! and clear the edges by construction; their time is heuristic.

mod bound;
mod course;
mod layout;
mod order;
mod patches;
mod region;
mod terminals;
#[cfg(test)]
mod tests;
mod transit;
mod trips;
mod turning;
mod warnings;
mod work;

use geo::algorithm::orient::Direction;
use geo::{Area, Coord, Orient};

pub(super) use self::region::plan;
use super::space::FreeSpace;
use crate::geometry::Vector;

/// A start on the headland, by the longest edge and on a turning circle.
pub(super) fn edge_spot(space: &FreeSpace) -> Option<Coord> {
    let circle = space.machine.drive.radius + space.machine.footprint.sway();
    let centres = space.working_places(&space.offset(&space.components, -circle));
    let largest = centres.iter().max_by(|a, b| a.unsigned_area().total_cmp(&b.unsigned_area()))?;
    let largest = largest.orient(Direction::Default);
    let longest =
        largest.exterior().lines().max_by(|a, b| a.delta().norm().total_cmp(&b.delta().norm()))?;
    let outwards = -longest.delta().unit().left();
    Some((longest.start + longest.end) / 2.0 + outwards * space.machine.drive.radius)
}
