//! Finds the edges nearest to a point.

use geo::{Coord, Line, MultiPolygon};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Line as TreeLine};

use super::edges;
use crate::abandon::checkpoint;

/// Segments, each with a tag, to be searched by distance.
pub(crate) struct EdgeIndex<T = ()>(RTree<GeomWithData<TreeLine<[f64; 2]>, T>>);

impl<T: Copy> EdgeIndex<T> {
    pub fn new(lines: impl Iterator<Item = (Line, T)>) -> Self {
        checkpoint();
        let proper = lines.filter(|(line, _)| line.start != line.end);
        let entry = |(line, tag): (Line, T)| {
            GeomWithData::new(TreeLine::new(line.start.into(), line.end.into()), tag)
        };
        Self(RTree::bulk_load(proper.map(entry).collect()))
    }

    /// Nearest first.
    pub fn around(&self, point: Coord) -> impl Iterator<Item = (Line, T)> + '_ {
        let found = self.0.nearest_neighbor_iter(point.into());
        found.map(|entry| (Line::new(entry.geom().from, entry.geom().to), entry.data))
    }

    pub fn nearest(&self, point: Coord) -> Option<(Line, T)> {
        self.around(point).next()
    }

    /// Whether any is nearer to `line` than `distance`.
    #[cfg(feature = "write")]
    pub fn comes_within(&self, line: Line, distance: f64) -> bool {
        use super::{Vector, distance_to, gap};
        let (middle, reach) = ((line.start + line.end) / 2.0, line.delta().norm() / 2.0 + distance);
        let mut near = self.around(middle).take_while(|&(it, _)| distance_to(it, middle) < reach);
        near.any(|(edge, _)| gap(edge, line) < distance)
    }
}

impl EdgeIndex {
    /// The edges of `ground`.
    pub fn of(ground: &MultiPolygon) -> Self {
        Self::new(edges(ground).map(|edge| (edge, ())))
    }
}
