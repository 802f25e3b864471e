//! The missed ground as weighted points.

use geo::{Coord, Line};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::cover::site::coverage::Scanlines;
use crate::geometry::{Vector, distance_to};

/// In shares of the reach: the longest speck, and the shortest.
const LONGEST_SPECK: f64 = 0.5;
const SHORTEST_SPECK: f64 = 1e-3;

/// A little of the missed ground.
#[derive(Clone, Copy)]
pub(super) struct Speck {
    pub at: Coord,
    pub area: f64,
}

pub(super) fn specks(scanlines: &Scanlines, reach: f64) -> impl Iterator<Item = Speck> + '_ {
    let gaps = scanlines.gaps().filter(move |gap| gap.delta().norm() > SHORTEST_SPECK * reach);
    gaps.flat_map(move |gap| {
        let count = (gap.delta().norm() / (LONGEST_SPECK * reach)).ceil();
        let area = gap.delta().norm() / count * scanlines.pitch();
        let at = move |number: u32| gap.start + gap.delta() * ((f64::from(number) + 0.5) / count);
        (0..count as u32).map(move |number| Speck { at: at(number), area })
    })
}

/// Specks, to be found by their places. One that is swept has no area.
#[derive(Default)]
pub(super) struct Specks {
    pub all: Vec<Speck>,
    index: RTree<GeomWithData<[f64; 2], usize>>,
}

impl Specks {
    pub fn new(all: Vec<Speck>) -> Self {
        let entries = all
            .iter()
            .enumerate()
            .map(|(number, speck)| GeomWithData::new(speck.at.into(), number));
        Self { index: RTree::bulk_load(entries.collect()), all }
    }

    pub fn left(&self) -> impl Iterator<Item = &Speck> {
        self.all.iter().filter(|speck| speck.area > 0.0)
    }

    pub fn around(&self, at: Coord, metres: f64) -> impl Iterator<Item = usize> + '_ {
        let near = self.index.locate_within_distance(at.into(), metres * metres);
        near.map(|entry| entry.data).filter(|&number| self.all[number].area > 0.0)
    }

    pub fn beside(&self, line: Line, metres: f64) -> Vec<usize> {
        let near = self.around((line.start + line.end) / 2.0, line.delta().norm() / 2.0 + metres);
        near.filter(|&number| distance_to(line, self.all[number].at) <= metres).collect()
    }
}
