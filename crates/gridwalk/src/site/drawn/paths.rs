//! Tells a path across a lawn from a way between lawns, which overlaps them only to join them.

use geo::{Area, BooleanOps, BoundingRect, Intersects, MultiPolygon, Polygon};

use crate::site::mend;

/// A way is a path where this share of it lies on one lawn,
const WITHIN: f64 = 0.9;
/// or this share, if it crosses from side to side.
const ACROSS: f64 = 0.5;
/// A way that takes a greater share of a lawn is drawn round it.
const MOST_OF_A_LAWN: f64 = 0.5;

/// Those of `ways` that are paths on `work`.
pub(super) fn within(work: &MultiPolygon, ways: &[MultiPolygon]) -> MultiPolygon {
    let lawns: Vec<_> =
        work.iter().filter_map(|lawn| Some((lawn.bounding_rect()?, lawn))).collect();
    let is_path = |way: &&MultiPolygon| {
        let Some(bounds) = way.bounding_rect() else { return false };
        lawns.iter().any(|(around, lawn)| around.intersects(&bounds) && lies_on(way, lawn))
    };
    mend::union(&Vec::from_iter(ways.iter().filter(is_path).cloned()))
}

fn lies_on(way: &MultiPolygon, lawn: &Polygon) -> bool {
    let shared = way.intersection(lawn).unsigned_area();
    let share = shared / way.unsigned_area();
    shared < MOST_OF_A_LAWN * lawn.unsigned_area()
        && (share >= WITHIN || share >= ACROSS && lawn.difference(way).0.len() > 1)
}
