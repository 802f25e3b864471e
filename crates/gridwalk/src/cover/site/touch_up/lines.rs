//! The lines through a missed point along which a patch is tried, for any body.

use std::f64::consts::PI;

use geo::{Line, MultiPolygon};

use crate::geometry::{Vector, rings, segments, simplified_ring, skew};

/// The evenly spread directions that are tried.
const DIRECTIONS: u32 = 8;
/// In radians: directions that differ by less are tried once.
const TRIED_ONCE: f64 = 1e-3;
/// In shares of the reach: how far to the side of the point the tool's centre may pass.
pub(crate) const SHIFTS: [f64; 5] = [0.0, 0.5, -0.5, 0.95, -0.95];
/// In lane spacings, or in the machine's own size if that is more: the specks this near choose a patch.
pub(crate) const SIGHT: f64 = 4.0;

/// The edges of `places`, straightened by `tolerance`, that are longer than `shortest`.
pub(crate) fn long_walls(places: &MultiPolygon, tolerance: f64, shortest: f64) -> Vec<Line> {
    let walls = |ring| Vec::from_iter(segments(&simplified_ring(ring, tolerance, |_| true)));
    rings(places).flat_map(walls).filter(|wall| wall.delta().norm() > shortest).collect()
}

/// The `preferred` directions and then evenly spread ones, each once.
pub(crate) fn directions(preferred: impl Iterator<Item = f64>) -> Vec<f64> {
    let even = (0..DIRECTIONS).map(|number| PI * f64::from(number) / f64::from(DIRECTIONS));
    let mut headings = Vec::new();
    for heading in preferred.chain(even) {
        if headings.iter().all(|&other| skew(other, heading) > TRIED_ONCE) {
            headings.push(heading);
        }
    }
    headings
}
