//! The lanes of the infield, as lines for the tool's centre. Each pattern has a module.

pub(crate) mod fastest;
pub(crate) mod parallels;
pub(crate) mod stripes;

use crate::geometry::skew;
use crate::sorting::SortByNumber;

/// In radians: lanes that differ by less have one direction.
pub(crate) const PARALLEL: f64 = 1e-4;
/// In radians: edges that differ by less offer one direction for lanes.
pub(crate) const ALIKE: f64 = 0.002;

/// Up to `most` different directions of some lanes, each given after its weight; the heaviest first.
pub(crate) fn main_headings(lanes: impl Iterator<Item = (f64, f64)>, most: usize) -> Vec<f64> {
    let mut lanes: Vec<_> = lanes.collect();
    lanes.sort_falling(|it| it.0);
    let mut headings = Vec::new();
    for (_, heading) in lanes {
        if headings.len() < most && headings.iter().all(|&other| skew(other, heading) > PARALLEL) {
            headings.push(heading);
        }
    }
    headings
}
