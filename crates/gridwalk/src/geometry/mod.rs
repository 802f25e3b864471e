//! Plane geometry for the machine and the site planner, in metres and radians.

mod axes;
mod bisect;
mod clearance;
mod edge_index;
mod polygon;
mod raster;
mod simplify;
mod squares;
mod swath;
mod vector;

pub(crate) use axes::Axes;
pub(crate) use bisect::farthest;
pub(crate) use clearance::Clearance;
pub(crate) use edge_index::EdgeIndex;
pub(crate) use polygon::{bends, edges, mitred, offset, perimeter, rings, swath};
pub(crate) use raster::{Capsule, HALF_DIAGONAL, areas, crossings, squares_within};
pub(crate) use simplify::{
    from_leftmost, simplified, simplified_ground, simplified_ring, simplified_where,
};
pub(crate) use squares::squares_round;
pub(crate) use swath::Swath;
pub(crate) use vector::{
    Vector, distance_to, gap, line_length, meeting, nearest_on, reverse, segments, shifted,
    shorter_turn, skew, toward, turn,
};
