//! The rings and edges of polygons, and their offsets.

use std::f64::consts::PI;

use geo::algorithm::buffer::{BufferStyle, LineCap, LineJoin};
use geo::{Buffer, Line, LineString, MultiLineString, MultiPolygon};

use super::Vector;
use crate::abandon::checkpoint;

pub(crate) fn rings(ground: &MultiPolygon) -> impl Iterator<Item = &LineString> {
    ground.iter().flat_map(|part| std::iter::once(part.exterior()).chain(part.interiors()))
}

pub(crate) fn edges(ground: &MultiPolygon) -> impl Iterator<Item = Line> + '_ {
    rings(ground).flat_map(LineString::lines)
}

/// The radians by which a ring turns left at the end of each of its edges.
pub(crate) fn bends(ring: &LineString) -> impl Iterator<Item = f64> + '_ {
    let steps = || ring.lines().map(|line| line.delta());
    steps().zip(steps().skip(1).chain(steps().take(1))).map(|(a, b)| a.cross(b).atan2(a.dot(b)))
}

pub(crate) fn perimeter(ground: &MultiPolygon) -> f64 {
    edges(ground).map(|edge| edge.delta().norm()).sum()
}

/// Grows `ground`, or shrinks it by a negative `distance`. Chords stand for arcs, and lie within
/// `sag` of them.
pub(crate) fn offset(ground: &MultiPolygon, distance: f64, sag: f64) -> MultiPolygon {
    let (style, _) = rounded(distance, sag);
    ground.buffer_with_style(style)
}

/// As [`offset`], with sharp corners in place of arcs. It is far quicker.
pub(crate) fn mitred(ground: &MultiPolygon, distance: f64) -> MultiPolygon {
    /// In radians: a sharper corner is cut off.
    const SHARPEST: f64 = 1.0;
    ground.buffer_with_style(BufferStyle::new(distance).line_join(LineJoin::Miter(SHARPEST)))
}

/// The ground within `radius` of `lines`, with arcs as in [`offset`].
pub(crate) fn swath(lines: &[Line], radius: f64, sag: f64) -> MultiPolygon {
    // A sharp turn gets two round ends, which need no care for the inside of a join.
    let goes_on = |a: &Line, b: &Line| a.end == b.start && a.delta().dot(b.delta()) > 0.0;
    let string = |run: &[Line]| {
        LineString::from_iter(std::iter::once(run[0].start).chain(run.iter().map(|line| line.end)))
    };
    let (style, step) = rounded(radius, sag);
    MultiLineString::from_iter(lines.chunk_by(goes_on).map(string))
        .buffer_with_style(style.line_cap(LineCap::Round(step)))
}

/// A style with round joins, and the turn between two of their chords.
fn rounded(distance: f64, sag: f64) -> (BufferStyle<f64>, f64) {
    /// In radians.
    const FINEST_STEP: f64 = 0.01 * PI;
    const COARSEST_STEP: f64 = 0.3;
    checkpoint();

    // A chord over an angle a of a circle of radius r sags by r a² / 8.
    let step = (8.0 * sag / distance.abs()).sqrt().clamp(FINEST_STEP, COARSEST_STEP);
    let excess = (distance.abs() * step * step / 8.0 - sag).max(0.0);
    (BufferStyle::new(distance + excess.copysign(distance)).line_join(LineJoin::Round(step)), step)
}
