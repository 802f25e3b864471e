//! Finds where drawn outlines cross, and refuses tangles that would be too slow to mend.
//!
//! Complexity: O(n log n + p) for n edges, of which p pairs have overlapping bounding boxes.

use geo::line_intersection::{LineIntersection, line_intersection};
use geo::{Line, Polygon};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::error::Result;
use crate::limits::Limit;

const CROSSINGS: Limit = Limit::new(200_000, "crossings of edges", "untangle the outlines");
const NEIGHBOURS: Limit =
    Limit::new(50_000_000, "pairs of edges close together", "simplify the outlines");

/// The indices of the polygons whose own rings cross, in order.
pub(crate) fn self_crossing_polygons(polygons: &[Polygon]) -> Result<Vec<usize>> {
    let mut edges = Vec::new();
    for (index, polygon) in polygons.iter().enumerate() {
        let rings = std::iter::once(polygon.exterior()).chain(polygon.interiors());
        for line in rings.flat_map(|ring| ring.lines()) {
            edges.push(GeomWithData::<Line, _>::new(line, (edges.len(), index)));
        }
    }
    let tree = RTree::bulk_load(edges);
    let (mut crossings, mut crossed) = (0, vec![false; polygons.len()]);
    let pairs = tree.intersection_candidates_with_other_tree(&tree);
    for (count, (a, b)) in (1..).zip(pairs.filter(|(a, b)| a.data < b.data)) {
        NEIGHBOURS.admit(count)?;
        let meeting = line_intersection(*a.geom(), *b.geom());
        if let Some(LineIntersection::SinglePoint { is_proper: true, .. }) = meeting {
            crossings += 1;
            CROSSINGS.admit(crossings)?;
            crossed[a.data.1] |= a.data.1 == b.data.1;
        }
    }
    Ok((0..polygons.len()).filter(|&index| crossed[index]).collect())
}
