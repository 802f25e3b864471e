//! Ways from the dock to a seed for each trip, which share as few blocks as they can.
//!
//! They are a flow of least cost, grown by shortest augmenting paths, so they cross only where they
//! share. O(blocks × log blocks) for each seed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::blocks::{Blocks, CELLS};

/// A block costs 1, plus this for each move in it that enters no new work.
const WASTE: i64 = 3;

/// Each block has two nodes: its entry, and its exit after that.
pub(super) struct Corridors<'a> {
    blocks: &'a Blocks,
    pub seeds: Vec<usize>,
    /// The ways through each block, and those that come into it by each side.
    pub through: Vec<u32>,
    inflow: Vec<[u32; 4]>,
    /// For each node. With them no arc has a negative cost.
    potentials: Vec<i64>,
}

impl<'a> Corridors<'a> {
    pub fn new(blocks: &'a Blocks) -> Self {
        let count = blocks.len();
        let (through, inflow) = (vec![0; count], vec![[0; 4]; count]);
        Self { blocks, seeds: Vec::new(), through, inflow, potentials: vec![0; 2 * count] }
    }

    /// What one more way through a block costs, if `others` ways pass it already.
    fn cost(&self, block: usize, others: u32) -> i64 {
        1 + WASTE * i64::from(CELLS - if others == 0 { self.blocks.work[block] } else { 0 })
    }

    /// Tells `arc` of each node that the flow may be changed towards, with the cost.
    fn arcs(&self, node: usize, mut arc: impl FnMut(usize, i64)) {
        let (block, is_exit) = (node / 2, node % 2 == 1);
        let through = self.through[block];
        match (is_exit, through) {
            (false, _) => arc(node + 1, self.cost(block, through)),
            (true, 1..) => arc(node - 1, -self.cost(block, through - 1)),
            (true, 0) => {}
        }
        for (side, next) in self.blocks.neighbours(block) {
            if is_exit || self.inflow[block][side] > 0 {
                arc(2 * next + usize::from(!is_exit), 0);
            }
        }
    }

    /// Adds a way to `seed`, which lies in the dock's region. The others may move aside for it.
    pub fn add(&mut self, seed: usize) {
        let (source, goal) = (2 * self.blocks.dock, 2 * seed + 1);
        let mut best = vec![(i64::MAX, source); self.potentials.len()];
        best[source].0 = 0;
        let mut heap = BinaryHeap::from([Reverse((0, source))]);
        while let Some(Reverse((cost, node))) = heap.pop().filter(|next| next.0.1 != goal) {
            if cost > best[node].0 {
                continue;
            }
            self.arcs(node, |next, more| {
                let cost = cost + more + self.potentials[node] - self.potentials[next];
                if cost < best[next].0 {
                    best[next] = (cost, node);
                    heap.push(Reverse((cost, next)));
                }
            });
        }
        for (potential, &(cost, _)) in self.potentials.iter_mut().zip(&best) {
            *potential += cost.min(best[goal].0);
        }
        let mut node = goal;
        while node != source {
            self.push(best[node].1, node);
            node = best[node].1;
        }
        self.seeds.push(seed);
    }

    fn push(&mut self, from: usize, to: usize) {
        let side = |block: usize, other: usize| {
            let mut sides = self.blocks.neighbours(block);
            sides.find(|&(_, next)| next == other).expect("an arc joins neighbours").0
        };
        let (block, next) = (from / 2, to / 2);
        match (block == next, from % 2 == 1) {
            (true, false) => self.through[block] += 1,
            (true, true) => self.through[block] -= 1,
            (false, true) => self.inflow[next][side(next, block)] += 1,
            (false, false) => self.inflow[block][side(block, next)] -= 1,
        }
    }

    /// For each seed, the blocks from it to the dock.
    pub fn ways(&self) -> Vec<Vec<usize>> {
        let mut inflow = self.inflow.clone();
        let mut back = |&block: &usize| {
            let mut sides = self.blocks.neighbours(block);
            let (side, before) = sides.find(|&(side, _)| inflow[block][side] > 0)?;
            inflow[block][side] -= 1;
            Some(before)
        };
        self.seeds
            .iter()
            .map(|&seed| std::iter::successors(Some(seed), &mut back).collect())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::{Grid, Search};

    /// A flow is cheapest if no cycle of changes saves anything. Plain relaxation settles just then.
    #[test]
    fn the_ways_join_each_seed_to_the_dock_and_no_cycle_makes_them_cheaper() {
        let mut rng = Search::new().rng();
        for _ in 0..200 {
            let grid = Grid::random(&mut rng, 16, 0.15, 0.1);
            let blocks = Blocks::new(&grid, grid.random_free_cell(&mut rng));
            let region: Vec<_> = blocks.spread([blocks.dock], |_| true).collect();
            let mut corridors = Corridors::new(&blocks);
            (0..6).for_each(|_| corridors.add(region.choose(&mut rng).unwrap().0));

            let mut through = vec![0; blocks.len()];
            for (way, &seed) in corridors.ways().iter().zip(&corridors.seeds) {
                assert_eq!((way[0], way[way.len() - 1]), (seed, blocks.dock), "{grid}");
                way.iter().for_each(|&block| through[block] += 1);
            }
            assert_eq!(through, corridors.through, "{grid}");

            let mut costs = vec![0; 2 * blocks.len()];
            let settles = (0..=2 * region.len()).any(|_| {
                let before = costs.clone();
                for node in region.iter().flat_map(|&(block, _)| [2 * block, 2 * block + 1]) {
                    corridors.arcs(node, |to, more| costs[to] = costs[to].min(costs[node] + more));
                }
                costs == before
            });
            assert!(settles, "{grid}");
        }
    }
}
