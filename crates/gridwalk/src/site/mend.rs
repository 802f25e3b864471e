//! Valid geometry from polygons as they were drawn or walked.

use geo::bool_ops::FillRule;
use geo::{Area, BooleanOps, BoundingRect, CoordsIter, LineString, MultiPolygon, Polygon};

use super::EXTENT;
use super::crossings::self_crossing_polygons;
use crate::error::Result;
use crate::geometry::{EdgeIndex, Vector, distance_to, edges};

/// Two rounds of one outline lie at most this far apart: a share of its size, and metres.
const STRAY_SHARE: f64 = 0.1;
const STRAY_MOST: f64 = 5.0;
/// Ground that is circled twice was walked again if this share of its edge is on the outline.
const SHARE_ON_OUTLINE: f64 = 0.4;

/// What a polygon stands for, which says whether ground that its outline circles twice is inside.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Drawn {
    /// A loop may go round a flower bed, so the robot stays off it. A second round is ground.
    Ground,
    /// A zone or an obstacle: all is inside.
    Region,
}

/// Holds drawn polygons to the limits on extent and on crossings.
pub(crate) fn admit(polygons: &[Polygon]) -> Result<()> {
    let corners = polygons.iter().flat_map(Polygon::coords_iter).collect::<LineString>();
    let bounds = corners.bounding_rect();
    EXTENT.admit(bounds.map_or(0.0, |bounds| bounds.width().max(bounds.height())) as u64)?;
    self_crossing_polygons(polygons).map(drop)
}

/// The ground of drawn polygons less the obstacles.
#[cfg(feature = "read")]
pub(crate) fn net_ground(polygons: &[Polygon], obstacles: &[Polygon]) -> Result<MultiPolygon> {
    /// With fewer corners than this, no polygon can be past the limits on crossings.
    const FEW: usize = 600;
    let all = || polygons.iter().chain(obstacles);
    if all().map(Polygon::coords_count).sum::<usize>() > FEW {
        admit(&all().cloned().collect::<Vec<_>>())?;
    }
    let mut parts: Vec<_> = polygons.iter().map(|polygon| mended(polygon, Drawn::Ground)).collect();
    let ground = if parts.len() == 1 { parts.remove(0) } else { union(&parts) };
    Ok(if obstacles.is_empty() { ground } else { ground.difference(&region(obstacles)) })
}

/// The union of zones or obstacles.
pub(super) fn region(polygons: &[Polygon]) -> MultiPolygon {
    union(&polygons.iter().map(|polygon| mended(polygon, Drawn::Region)).collect::<Vec<_>>())
}

pub(super) fn union(parts: &[MultiPolygon]) -> MultiPolygon {
    geo::unary_union(parts.iter().flatten())
}

pub(super) fn mended(polygon: &Polygon, drawn: Drawn) -> MultiPolygon {
    let outline = match drawn {
        Drawn::Ground => ground_within(polygon.exterior()),
        Drawn::Region => inside(polygon.exterior(), FillRule::NonZero),
    };
    if polygon.interiors().is_empty() {
        return outline;
    }
    // Holes may overlap one another or the outline, and still only take ground away.
    let holes = polygon.interiors().iter().flat_map(|hole| inside(hole, FillRule::NonZero));
    outline.difference(&geo::unary_union(&holes.collect::<Vec<_>>()))
}

/// A union with nothing mends a ring that crosses itself, and winds every outline one way.
fn inside(ring: &LineString, rule: FillRule) -> MultiPolygon {
    Polygon::new(ring.clone(), Vec::new()).union_with_fill_rule(&MultiPolygon::empty(), rule)
}

fn ground_within(ring: &LineString) -> MultiPolygon {
    let once = inside(ring, FillRule::EvenOdd);
    // The shoelace formula counts ground as often as it is circled.
    let circled = Polygon::new(ring.clone(), Vec::new()).unsigned_area();
    if circled <= once.unsigned_area() * (1.0 + 1e-6) {
        return once;
    }
    let all = inside(ring, FillRule::NonZero);
    let outline = EdgeIndex::new(edges(&all).map(|edge| (edge, ())));
    let is_walked_again = |part: &Polygon| {
        let stray = (STRAY_SHARE * part.unsigned_area().sqrt()).min(STRAY_MOST);
        let (mut length, mut on_outline) = (0.0, 0.0);
        for edge in part.exterior().lines() {
            let middle = (edge.start + edge.end) / 2.0;
            let nearest = outline.nearest(middle).map(|(edge, ())| distance_to(edge, middle));
            length += edge.delta().norm();
            on_outline += if nearest <= Some(stray) { edge.delta().norm() } else { 0.0 };
        }
        on_outline >= SHARE_ON_OUTLINE * length
    };
    let (again, loops): (Vec<_>, Vec<_>) =
        all.difference(&once).into_iter().partition(is_walked_again);
    if again.is_empty() { once } else { all.difference(&MultiPolygon(loops)) }
}
