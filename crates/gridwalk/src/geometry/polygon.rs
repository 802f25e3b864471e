//! The rings and edges of polygons, and their offsets.

use std::f64::consts::PI;

use geo::algorithm::buffer::{BufferStyle, LineJoin};
use geo::{Buffer, Line, LineString, MultiPolygon};

use super::Vector;

pub(crate) fn rings(ground: &MultiPolygon) -> impl Iterator<Item = &LineString> {
    ground.iter().flat_map(|part| std::iter::once(part.exterior()).chain(part.interiors()))
}

pub(crate) fn edges(ground: &MultiPolygon) -> impl Iterator<Item = Line> + '_ {
    rings(ground).flat_map(LineString::lines)
}

pub(crate) fn perimeter(ground: &MultiPolygon) -> f64 {
    edges(ground).map(|edge| edge.delta().norm()).sum()
}

/// Grows `ground`, or shrinks it by a negative `distance`. Chords stand for arcs, and lie within
/// `sag` of them.
pub(crate) fn offset(ground: &MultiPolygon, distance: f64, sag: f64) -> MultiPolygon {
    /// The turn between two chords, in radians.
    const FINEST_STEP: f64 = 0.01 * PI;
    const COARSEST_STEP: f64 = 0.3;
    // A chord over an angle a of a circle of radius r sags by r a² / 8.
    let step = (8.0 * sag / distance.abs()).sqrt().clamp(FINEST_STEP, COARSEST_STEP);
    let excess = (distance.abs() * step * step / 8.0 - sag).max(0.0);
    let style = BufferStyle::new(distance + excess.copysign(distance));
    ground.buffer_with_style(style.line_join(LineJoin::Round(step)))
}
