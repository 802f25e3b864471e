//! The nearest few hundred points to each of some places that mostly lie close together.
//!
//! Taking them from a tree in order of distance is several times slower than taking all within a
//! circle. The answer for one place tells how large a circle is enough for the next.

use geo::Coord;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::geometry::Vector;

pub(super) type Tree = RTree<GeomWithData<[f64; 2], u32>>;

/// After a step of more than this share of the last radius, the circle might hold far too many.
const FARTHEST_STEP: f64 = 0.5;
/// In metres: more than the error of a distance.
const EXCESS: f64 = 1e-6;

pub(super) struct Nearest<'a> {
    tree: &'a Tree,
    count: usize,
    /// The last place, and how far from it the points reach.
    last: Option<(Coord, f64)>,
    /// Each after the bits of its squared distance, which are ordered as that is.
    found: Vec<(u64, u32)>,
}

impl<'a> Nearest<'a> {
    pub fn new(tree: &'a Tree, count: usize) -> Self {
        Self { tree, count: count.min(tree.size()), last: None, found: Vec::new() }
    }

    /// In no order. Of points that are equally far, those with the lowest numbers.
    pub fn to(&mut self, place: Coord) -> impl Iterator<Item = u32> {
        let way = |point: &GeomWithData<[f64; 2], u32>| Coord::from(*point.geom()) - place;
        let last = self.last.map(|(last, radius)| ((place - last).norm(), radius));
        let radius = match last {
            Some((step, radius)) if step <= FARTHEST_STEP * radius => radius + step,
            _ => {
                let nearest = self.tree.nearest_neighbor_iter(place.into()).take(self.count);
                nearest.last().map_or(0.0, |point| way(point).norm())
            }
        };
        let within = self.tree.locate_within_distance(place.into(), (radius + EXCESS).powi(2));
        self.found.clear();
        self.found.extend(within.map(|point| (way(point).dot(way(point)).to_bits(), point.data)));
        if let Some(last) = self.count.checked_sub(1) {
            let (_, (square, _), _) = self.found.select_nth_unstable(last);
            self.last = Some((place, f64::from_bits(*square).sqrt()));
        }
        self.found[..self.count].iter().map(|&(_, number)| number)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::search::Rng;

    #[test]
    fn they_are_the_first_of_all_points_sorted_by_distance() {
        let rng = &mut Rng::seed_from_u64(0);
        for (points, count) in [(0, 5), (1, 5), (30, 1), (30, 40), (500, 24), (500, 200)] {
            // Whole numbers give ties.
            let mut whole = || f64::from(rng.random_range(0..30));
            let points: Vec<_> = (0..points).map(|_| Coord { x: whole(), y: whole() }).collect();
            let entries = (0..).zip(&points).map(|(id, &at)| GeomWithData::new(at.into(), id));
            let tree = Tree::bulk_load(entries.collect());
            let mut nearest = Nearest::new(&tree, count);
            for place in tree.iter().map(|it| Coord::from(*it.geom())).chain([Coord::zero()]) {
                let mut sorted = Vec::from_iter(0..points.len() as u32);
                let way = |id: u32| points[id as usize] - place;
                sorted.sort_by_key(|&id| way(id).dot(way(id)) as u64);
                sorted.truncate(count);
                sorted.sort_unstable();
                let mut found: Vec<_> = nearest.to(place).collect();
                found.sort_unstable();
                assert_eq!(found, sorted, "{place:?}");
            }
        }
    }
}
