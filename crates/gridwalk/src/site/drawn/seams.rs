//! Closes the cracks between areas that are meant to share an edge, and finds the wider gaps.
//!
//! Guarantee: only ground between two different polygons is added, where they are less than
//! [`WIDEST`] apart. Ground with no such crack comes back untouched, corner for corner.
//!
//! Complexity: O((n + p) log n) for n edges, of which p pairs lie close together.

use std::collections::BTreeMap;

use geo::{
    Area, BooleanOps, BoundingRect, ConvexHull, Coord, Line, LineString, MultiPoint, MultiPolygon,
    Polygon,
};
use rstar::primitives::GeomWithData;
use rstar::{AABB, RTree};

use crate::error::Result;
use crate::geometry::{
    EdgeIndex, Vector, distance_to, edges, nearest_on, offset, perimeter, rings,
};
use crate::limits::Limit;
use crate::sets::Sets;
use crate::sorting::SortByNumber;

/// A gap under this many metres is a slip of rounding or snapping.
const WIDEST: f64 = 0.02;
/// A patch reaches this far into the ground, so that clipping leaves no new crack beside it.
const OVERLAP: f64 = 2e-4;
/// Every inner corner narrows to nothing. It is a crack only if it is narrow for this long.
const SHORTEST_CRACK: f64 = 0.25;
/// Parts that meet for less than this only touch at a corner.
const SHORTEST_SEAM: f64 = 0.06;
/// Parts that are further apart were drawn so on purpose.
const WIDEST_GAP: f64 = 1.0;
const PAIRS: Limit =
    Limit::new(50_000_000, "pairs of edges close together", "simplify the outlines");

/// Segments, each with a tag, to be searched by their boxes.
struct Neighbours<T>(RTree<GeomWithData<Line, T>>);

impl<T: Copy> Neighbours<T> {
    fn new(lines: &[(Line, T)]) -> Self {
        Self(RTree::bulk_load(lines.iter().map(|&(l, tag)| GeomWithData::new(l, tag)).collect()))
    }

    fn within(&self, line: Line, reach: f64) -> impl Iterator<Item = (Line, T)> {
        let (bounds, reach) = (line.bounding_rect(), Coord { x: reach, y: reach });
        let around =
            AABB::from_corners((bounds.min() - reach).into(), (bounds.max() + reach).into());
        self.0.locate_in_envelope_intersecting(around).map(|found| (*found.geom(), found.data))
    }
}

/// Which of the drawn polygons each edge of their union comes from.
struct Owners(EdgeIndex<usize>);

impl Owners {
    /// Those with an edge through the middle of `edge`, nearest first, each with that edge.
    fn at(&self, edge: Line) -> impl Iterator<Item = (Line, usize)> {
        let middle = (edge.start + edge.end) / 2.0;
        self.0.around(middle).take_while(move |&(own, _)| distance_to(own, middle) <= 2.0 * OVERLAP)
    }

    /// Across a crack that is finer than the rounding, only the direction tells the sides apart.
    fn of(&self, edge: Line) -> Option<usize> {
        self.at(edge).find(|(own, _)| own.delta().dot(edge.delta()) > 0.0).map(|(_, owner)| owner)
    }
}

/// `ground` is the union of `drawn`, with the inside on the left of every edge.
pub(super) fn closed(ground: MultiPolygon, drawn: &[MultiPolygon]) -> Result<MultiPolygon> {
    if drawn.len() < 2 {
        return Ok(ground);
    }
    let owned = drawn.iter().enumerate().flat_map(|(n, part)| edges(part).map(move |e| (e, n)));
    let owners = Owners(EdgeIndex::new(owned));
    let cracks = cracks(&ground, &owners)?;
    let ground = if cracks.0.is_empty() { ground } else { ground.union(&cracks) };
    let plugged = |part: Polygon| {
        let (outline, mut holes) = part.into_inner();
        holes.retain(|hole| !is_pinhole(hole, &owners));
        Polygon::new(outline, holes)
    };
    Ok(ground.into_iter().map(plugged).collect())
}

fn is_pinhole(hole: &LineString, owners: &Owners) -> bool {
    let space =
        MultiPolygon::from(Polygon::new(hole.0.iter().rev().copied().collect(), Vec::new()));
    let mut around = hole.lines().flat_map(|edge| owners.at(edge)).map(|(_, owner)| owner);
    let first = around.next();
    space.unsigned_area() <= WIDEST / 2.0 * perimeter(&space)
        && (first.is_none() || around.any(|owner| Some(owner) != first))
        && offset(&space, -WIDEST / 2.0, OVERLAP).0.is_empty()
}

/// The narrow ground between edges of different polygons that face each other.
fn cracks(ground: &MultiPolygon, owners: &Owners) -> Result<MultiPolygon> {
    let tagged = |(ring, line): (usize, &LineString)| {
        line.lines().map(|edge| (edge, (ring, owners.of(edge)))).collect::<Vec<_>>()
    };
    let sides: Vec<_> = rings(ground).enumerate().flat_map(tagged).collect();
    let neighbours = Neighbours::new(&sides);
    let (mut in_corners, mut between_rings, mut pairs) = (Vec::new(), Vec::new(), 0);
    for &(edge, (ring, owner)) in &sides {
        for (other, (other_ring, other_owner)) in neighbours.within(edge, WIDEST) {
            pairs += 1;
            PAIRS.admit(pairs)?;
            if owner != other_owner {
                let patches = if ring == other_ring { &mut in_corners } else { &mut between_rings };
                patches.extend(patch(edge, other));
            }
        }
    }
    let long = |patches: Vec<Polygon>, least: f64| {
        geo::unary_union(&patches).into_iter().filter(move |crack| {
            crack.bounding_rect().is_some_and(|rect| (rect.max() - rect.min()).norm() > least)
        })
    };
    let cracks = long(in_corners, SHORTEST_CRACK).chain(long(between_rings, SHORTEST_SEAM));
    Ok(geo::unary_union(&cracks.collect::<Vec<_>>()))
}

/// The ground straight out from `edge` to `other`, wherever that is less than [`WIDEST`] away.
fn patch(edge: Line, other: Line) -> Option<Polygon> {
    let (along, length) = (edge.delta().unit(), edge.delta().norm());
    if along.dot(other.delta()) >= 0.0 {
        return None;
    }
    // The shares of `other` between which it lies beside `edge`, outside it and near enough.
    let (mut from, mut to) = (0.0_f64, 1.0_f64);
    for (axis, least, most) in [(along, 0.0, length), (-along.left(), -OVERLAP / 100.0, WIDEST)] {
        let (start, rate) = (axis.dot(other.start - edge.start), axis.dot(other.delta()));
        if rate != 0.0 {
            let (a, b) = ((least - start) / rate, (most - start) / rate);
            (from, to) = (from.max(a.min(b)), to.min(a.max(b)));
        } else if !(least..most).contains(&start) {
            return None;
        }
    }
    let ends = (from < to).then(|| [from, to].map(|share| other.start + other.delta() * share))?;
    let corners = ends.into_iter().flat_map(|end| [end, nearest_on(edge, end)]);
    let (ahead, aside) = (along * OVERLAP, along.left() * OVERLAP);
    let grown = corners
        .flat_map(|c| [c + ahead + aside, c + ahead - aside, c - ahead + aside, c - ahead - aside]);
    Some(grown.collect::<MultiPoint>().convex_hull())
}

/// The narrowest gaps that keep parts of `ground` apart, narrowest first: each as a line across.
pub(super) fn gaps(ground: &MultiPolygon) -> Vec<Line> {
    if ground.0.len() < 2 {
        return Vec::new();
    }
    let tagged = |(part, polygon): (usize, &Polygon)| {
        let rings = std::iter::once(polygon.exterior()).chain(polygon.interiors());
        rings.flat_map(LineString::lines).map(|edge| (edge, part)).collect::<Vec<_>>()
    };
    let sides: Vec<_> = ground.iter().enumerate().flat_map(tagged).collect();
    let neighbours = Neighbours::new(&sides);
    let near = sides.iter().flat_map(|&(Line { start, .. }, part)| {
        let around = neighbours.within(Line::new(start, start), WIDEST_GAP);
        around.map(move |(edge, other)| ((part, other), start, edge))
    });
    let mut narrowest = BTreeMap::new();
    // It is only a hint, so a huge file gets a bounded search.
    for (parts, corner, edge) in near.take(PAIRS.most as usize).filter(|((a, b), ..)| a != b) {
        let across = Line::new(corner, nearest_on(edge, corner));
        let known = narrowest.entry(parts).or_insert(across);
        if across.delta().norm() < known.delta().norm() {
            *known = across;
        }
    }
    let mut gaps: Vec<_> = narrowest.into_iter().collect();
    gaps.sort_rising(|it| it.1.delta().norm());
    let mut joined = Sets::new(ground.0.len());
    gaps.retain(|&((a, b), across)| {
        let width = across.delta().norm();
        width < WIDEST_GAP && joined.unite(a, b) && width > WIDEST - 2.0 * OVERLAP
    });
    gaps.into_iter().map(|(_, across)| across).collect()
}
