//! Connected regions of free cells, by flood fill along rows. O(cells).

use super::{Cell, Grid, Ground};

/// Free cells that can reach one another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region {
    /// In reading order.
    pub first: Cell,
    pub cells: usize,
    pub work: usize,
}

impl Grid {
    /// Every region, in reading order of their first cells.
    pub(crate) fn regions(&self) -> Vec<Region> {
        let mut seen = vec![false; self.len()];
        (0..self.len()).filter_map(|index| self.flood(index, &mut seen)).collect()
    }

    /// The region with the most work; of equals, the first.
    pub(crate) fn largest_region(&self) -> Option<Region> {
        self.regions().into_iter().rev().max_by_key(|region| (region.work, region.cells))
    }

    /// Whether each cell can be reached from one of `starts`, in reading order.
    pub(crate) fn reachable(&self, starts: impl IntoIterator<Item = Cell>) -> Vec<bool> {
        let mut seen = vec![false; self.len()];
        for start in starts.into_iter().filter(|&start| self.is_free(start)) {
            self.flood(self.index(start), &mut seen);
        }
        seen
    }

    fn flood(&self, first: usize, seen: &mut [bool]) -> Option<Region> {
        let cols = self.cols as usize;
        let fresh = |seen: &[bool], at: usize| !seen[at] && self.ground[at] != Ground::Forbidden;
        if !fresh(seen, first) {
            return None;
        }
        let mut region = Region { first: self.cell(first), cells: 0, work: 0 };
        let mut seeds = vec![first];
        while let Some(seed) = seeds.pop() {
            if seen[seed] {
                continue;
            }
            let row = seed - seed % cols;
            let left = (row..seed).rfind(|&at| !fresh(seen, at)).map_or(row, |wall| wall + 1);
            let right = (seed..row + cols).find(|&at| !fresh(seen, at)).unwrap_or(row + cols);
            seen[left..right].fill(true);
            region.cells += right - left;
            region.work += self.ground[left..right].iter().filter(|&&g| g == Ground::Work).count();
            let below = Some(left + cols).filter(|&at| at < self.len());
            for from in [left.checked_sub(cols), below].into_iter().flatten() {
                let opens_run =
                    |&at: &usize| fresh(seen, at) && (at == from || !fresh(seen, at - 1));
                seeds.extend((from..from + right - left).filter(opens_run));
            }
        }
        Some(region)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regions_do_not_leak_round_the_edge_or_across_corners() {
        let grid = Grid::sketch(".#..\n.#~.\n#.##");
        let found: Vec<_> = grid.regions().iter().map(|r| (r.first, r.cells, r.work)).collect();
        assert_eq!(
            found,
            [(Cell::new(0, 0), 2, 2), (Cell::new(0, 2), 4, 3), (Cell::new(2, 1), 1, 1)]
        );
        assert_eq!(grid.largest_region().unwrap().first, Cell::new(0, 2));
    }
}
