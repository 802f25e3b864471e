//! Counts the trips that have to pass each narrow place on the way to far work.
//!
//! A branch is a connected set of the cells that lie at some depth or more. A cell's depth is its
//! moves from the nearest terminal. Branches join as the depth falls. Near-linear in the cells.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::sets::Sets;
use crate::{Grid, Heading};

#[derive(Clone, Copy, Default)]
struct Branch {
    /// Its work cells, and those of them at its least depth.
    work: u64,
    rim: u64,
    /// The fewest trips that enter it and come back.
    trips: u64,
    /// The fewest moves that come back to its least depth from the branches within it.
    returns: u64,
}

/// For each depth but 0, the fewest moves that enter cells there on the way over `work`, which is
/// in order. Given a count of work cells at some depth or more, `needed` gives the trips that come
/// back from them.
pub(super) fn entries_by_branch(
    grid: &Grid,
    work: &[u32],
    depths: &[u32],
    needed: impl Fn(u64, usize) -> u64,
) -> Vec<u64> {
    let mut cells: Vec<_> =
        (0..grid.len() as u32).filter(|&cell| depths[cell as usize] < u32::MAX).collect();
    cells.sort_unstable_by_key(|&cell| Reverse(depths[cell as usize]));
    let mut entries = vec![0; cells.first().map_or(0, |&cell| depths[cell as usize] as usize + 1)];
    let (mut sets, mut branches) = (Sets::new(grid.len()), BTreeMap::<usize, Branch>::new());
    for layer in cells.chunk_by(|&a, &b| depths[a as usize] == depths[b as usize]) {
        let depth = depths[layer[0] as usize];
        for &cell in layer {
            for near in Heading::ALL.map(|way| grid.cell(cell as usize).step(way)) {
                if grid.is_free(near) && depths[grid.index(near)] >= depth {
                    sets.unite(cell as usize, grid.index(near));
                }
            }
        }
        for (cell, inner) in std::mem::take(&mut branches) {
            let branch = branches.entry(sets.root(cell)).or_default();
            branch.work += inner.work;
            branch.trips = branch.trips.max(inner.trips);
            branch.returns += inner.trips;
        }
        for &cell in layer.iter().filter(|cell| work.binary_search(cell).is_ok()) {
            let branch = branches.entry(sets.root(cell as usize)).or_default();
            (branch.work, branch.rim) = (branch.work + 1, branch.rim + 1);
        }
        for branch in branches.values_mut() {
            branch.trips = branch.trips.max(needed(branch.work, depth as usize));
            entries[depth as usize] += branch.rim.max(branch.trips.max(1) + branch.returns);
        }
    }
    entries
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cover::cells::paths::depths;
    use crate::{Cell, Ground};

    #[test]
    fn each_branch_has_trips_of_its_own_until_it_joins_another() {
        let entries = |rows: u32, cols: u32, dock: Cell| {
            let grid = Grid::from_fn(rows, cols, |_| Ground::Work).unwrap();
            let work: Vec<_> = (0..rows * cols).collect();
            entries_by_branch(&grid, &work, &depths(&grid, [dock]), |cells, _| cells.div_ceil(2))
        };
        // On each side: one way in to the end; one in and one back; two in and one back.
        assert_eq!(entries(1, 7, Cell::new(0, 3))[1..], [6, 4, 2]);
        // The two far corners are branches that each trip comes back from, and three trips go in.
        assert_eq!(entries(2, 3, Cell::new(0, 1))[1..], [5, 2]);
    }
}
