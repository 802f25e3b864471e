//! Polylines with fewer corners.

use std::ops::Range;

use geo::{BooleanOps, Coord, Line, LineString, MultiPolygon, Polygon};

use super::distance_to;

/// Douglas and Peucker's simplification, which also splits every chord that is not `allowed`.
/// Both ends stay.
pub(crate) fn simplified(
    points: &[Coord],
    tolerance: f64,
    allowed: impl Fn(Line) -> bool,
) -> Vec<Coord> {
    simplified_where(points, |chord, _, stray| stray <= tolerance && allowed(chord))
}

/// The same, where `accepts` judges each chord, given the numbers of the points that it spans, its
/// ends included, and how far they stray from it.
pub(crate) fn simplified_where(
    points: &[Coord],
    accepts: impl Fn(Line, Range<usize>, f64) -> bool,
) -> Vec<Coord> {
    /// Longer stretches are halved, which keeps spirals and combs from quadratic time.
    const LONGEST: usize = 4096;
    let mut kept = points[..points.len().min(1)].to_vec();
    let mut pending = Vec::from_iter((points.len() > 1).then(|| (0, points.len() - 1)));
    while let Some((from, to)) = pending.pop() {
        let chord = Line::new(points[from], points[to]);
        let strays = (from + 1..to).map(|at| (distance_to(chord, points[at]), at));
        match strays.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((stray, at)) if !accepts(chord, from..to + 1, stray) => {
                let at = if to - from > LONGEST { from.midpoint(to) } else { at };
                pending.extend([(at, to), (from, at)]);
            }
            _ => kept.push(points[to]),
        }
    }
    kept
}

/// A closed ring, simplified from its leftmost corner on.
pub(crate) fn simplified_ring(
    ring: &LineString,
    tolerance: f64,
    allowed: impl Fn(Line) -> bool,
) -> Vec<Coord> {
    simplified(&from_leftmost(ring), tolerance, |chord| chord.start != chord.end && allowed(chord))
}

/// Ground with simplified rings. It agrees with `ground` at every point over `tolerance` from the edges.
pub(crate) fn simplified_ground(ground: &MultiPolygon, tolerance: f64) -> MultiPolygon {
    let ring = |ring: &LineString| LineString(simplified_ring(ring, tolerance, |_| true));
    let part = |part: &Polygon| {
        Polygon::new(ring(part.exterior()), part.interiors().iter().map(ring).collect())
    };
    // The rings may cross by now.
    MultiPolygon::from_iter(ground.iter().map(part)).union(&MultiPolygon::empty())
}

/// A closed ring from its leftmost corner, which is a true corner, round to that again.
pub(crate) fn from_leftmost(ring: &LineString) -> Vec<Coord> {
    let mut points = ring.0[..ring.0.len().saturating_sub(1)].to_vec();
    let leftmost = (0..points.len()).min_by(|&a, &b| {
        points[a].x.total_cmp(&points[b].x).then(points[a].y.total_cmp(&points[b].y))
    });
    points.rotate_left(leftmost.unwrap_or(0));
    points.extend(points.first().copied());
    points
}
