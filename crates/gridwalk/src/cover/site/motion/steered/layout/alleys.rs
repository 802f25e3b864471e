//! Whole passes along each alley of a block of rows, and along its two outer sides.

use geo::{BooleanOps, CoordsIter, LineString, MultiPolygon, Polygon};

use super::lanes::{LaneSet, Turns};
use super::obstacles::{Obstacles, RowBlock, extent};
use crate::cover::site::motion::steered::area::SteeredArea;
use crate::geometry::{Vector, toward};
use crate::machine::Pose;
use crate::plan::rules::united;

/// In turning radii: how far the passes go on beside the outer rows.
const BESIDE: f64 = 6.0;
/// In spacings. An alley gets no further pass for a strip this narrow beside its rows.
const NO_PASS: f64 = 0.1;

/// The lanes of all blocks. Their ground is taken out of `infield`.
pub(super) fn alleys(
    area: &SteeredArea<'_>,
    obstacles: &Obstacles,
    infield: &mut MultiPolygon,
    turns: Turns<'_>,
) -> Vec<LaneSet> {
    let mut sets = Vec::new();
    for block in &obstacles.blocks {
        let own = infield.difference(&obstacles.hulls().difference(&block.hull));
        let mut taken = vec![block.hull.clone()];
        for (first, pitch, count) in passes(area, block) {
            let strip = strip(area, block, first, first + pitch * (count - 1) as f64);
            let (ground, heading) = (own.intersection(&strip), block.heading);
            if !ground.0.is_empty() {
                let first = Pose { at: toward(heading).left() * first, heading };
                sets.push(LaneSet::in_alley(area, ground, first, pitch, count, turns));
            }
            taken.push(strip);
        }
        *infield = infield.difference(&own.intersection(&united(taken)));
    }
    sets
}

/// For each alley and side: the distance of its first pass to the left of the origin, the metres
/// between its passes, and their number.
fn passes(area: &SteeredArea<'_>, block: &RowBlock) -> Vec<(f64, f64, usize)> {
    let (spacing, spare, rows) = (area.turning.space.spacing(), area.turning.sag, &block.rows);
    let alley = |pair: &[(f64, f64)]| {
        let width = pair[1].0 - pair[0].1 - 2.0 * spare;
        let gaps = (width / spacing - 2.0 * NO_PASS).ceil().max(0.0);
        let pitch = (width / gaps).min(spacing);
        let first = pair[0].1.midpoint(pair[1].0) - pitch * gaps / 2.0;
        (width > 0.0).then_some((first, pitch, gaps as usize + 1))
    };
    let beside = (BESIDE * area.turning.radius / spacing).ceil();
    let sides = [rows[0].0 - spare - beside * spacing, rows[rows.len() - 1].1 + spare];
    let sides = sides.map(|first| (first, spacing, beside as usize + 1));
    rows.windows(2).filter_map(alley).chain(sides).collect()
}

/// What the passes from `right` to `left` would sweep. The ground beyond the rows' ends gets
/// lanes of its own, which can cross the rows' lines.
fn strip(area: &SteeredArea<'_>, block: &RowBlock, right: f64, left: f64) -> Polygon {
    let along = toward(block.heading);
    let (from, to) = extent(block.hull.coords_iter(), along);
    let reach = area.turning.space.machine.tool.reach();
    let (from, to, right, left) = (from - reach, to + reach, right - reach, left + reach);
    let corners = [(from, right), (to, right), (to, left), (from, left)];
    let corners = corners.map(|(x, y)| along * x + along.left() * y);
    Polygon::new(LineString::from_iter(corners), Vec::new())
}
