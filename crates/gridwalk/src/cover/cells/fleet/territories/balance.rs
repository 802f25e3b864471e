//! Grows a territory from each trip's way, and anneals their borders until the loads are even.
//!
//! Whole blocks change hands one at a time, and never so that a territory falls apart. A border has
//! a price, which keeps territories compact and their lanes long. O(blocks) a sweep.

use rand::{Rng as _, RngExt};

use super::blocks::Blocks;
use crate::Search;
use crate::sorting::SortByNumber;

const NOBODY: u32 = u32::MAX;
const SWEEPS: usize = 1500;
/// At the first sweep and at the last, in sides of a border.
const TEMPERATURE: [f64; 2] = [0.9, 0.3];
/// At the same sweeps: a load that is n blocks over the mean costs n² times this.
const STIFFNESS: [f64; 2] = [0.02, 0.5];

pub(super) struct Territories<'a> {
    blocks: &'a Blocks,
    /// The trip of each block that is whole or on a way.
    owners: Vec<u32>,
    /// The other trips whose ways pass it.
    guests: Vec<Vec<u32>>,
    /// The block that each goes with. Those along walls and in nooks go with the nearest owned one.
    anchors: Vec<usize>,
    /// In blocks: the work that goes with each, and each trip's driving.
    weights: Vec<f64>,
    pub loads: Vec<f64>,
    /// The whole blocks on at most one way.
    movable: Vec<usize>,
}

impl<'a> Territories<'a> {
    pub fn new(blocks: &'a Blocks, ways: &[Vec<usize>]) -> Self {
        let count = blocks.len();
        let (mut owners, mut guests) = (vec![NOBODY; count], vec![Vec::new(); count]);
        let (mut loads, mut weights) = (vec![0.0; ways.len()], vec![0.0; count]);
        for (trip, way) in (0..).zip(ways) {
            for &block in way {
                if owners[block] == NOBODY {
                    owners[block] = trip;
                    weights[block] = 1.0 - blocks.fullness(block);
                } else {
                    guests[block].push(trip);
                    loads[trip as usize] += 1.0;
                }
            }
        }
        let mut owned = Vec::new();
        for (block, before) in blocks.spread(ways.concat(), |block| blocks.is_whole(block)) {
            owners[block] = owners[before];
            owned.push(block);
        }
        let mut anchors: Vec<_> = (0..count).collect();
        for (block, before) in blocks.spread(owned.iter().copied(), |_| true) {
            anchors[block] = anchors[before];
            weights[anchors[block]] += blocks.fullness(block);
        }
        owned.iter().for_each(|&block| loads[owners[block] as usize] += weights[block]);
        owned.retain(|&block| {
            blocks.is_whole(block) && guests[block].is_empty() && block != blocks.dock
        });
        owned.sort_unstable();
        Self { blocks, owners, guests, anchors, weights, loads, movable: owned }
    }

    /// The trip that does a block's work.
    pub fn owner(&self, block: usize) -> usize {
        self.owners[self.anchors[block]] as usize
    }

    /// Seeds for the further trips that loads of at most `room` need: one in the midst of each of
    /// the fullest territories.
    pub fn seeds_for_excess(&self, room: f64) -> Vec<usize> {
        let excess: f64 = self.loads.iter().map(|load| (load - room).max(0.0)).sum();
        let mut trips: Vec<_> = (0..self.loads.len()).collect();
        trips.sort_falling(|&it| self.loads[it]);
        let midst = |&trip: &usize| {
            let outwards = self.blocks.spread([self.blocks.dock], |_| true).map(|(block, _)| block);
            let own: Vec<_> = outwards.filter(|&block| self.owner(block) == trip).collect();
            own.get(own.len() / 2).copied()
        };
        trips.iter().take((excess / room).ceil() as usize).filter_map(midst).collect()
    }

    /// Anneals from share `from` of the schedule to its end.
    pub fn balance(&mut self, from: f64, search: &Search<'_>) {
        let mut rng = search.rng();
        let mean = self.loads.iter().sum::<f64>() / self.loads.len() as f64;
        let over = |load: f64| (load - mean).max(0.0).powi(2);
        for sweep in ((from * SWEEPS as f64) as usize..SWEEPS).take_while(|_| !search.is_over()) {
            let fall =
                |[first, last]: [f64; 2]| first * (last / first).powf(sweep as f64 / SWEEPS as f64);
            let (temperature, stiffness) = (fall(TEMPERATURE), fall(STIFFNESS));
            for &block in &self.movable {
                let ring = self.blocks.ring(block);
                let (old, new) =
                    (self.owners[block], self.owners[ring[2 * (rng.next_u32() as usize % 4)]]);
                if new == old || new == NOBODY {
                    continue;
                }
                let sides =
                    |trip| (0..4).filter(|side| self.owners[ring[2 * side]] == trip).count();
                let (giver, taker) = (self.loads[old as usize], self.loads[new as usize]);
                let weight = self.weights[block];
                let strain =
                    over(giver - weight) - over(giver) + over(taker + weight) - over(taker);
                let extra = sides(old) as f64 - sides(new) as f64 + stiffness * strain;
                if self.stays_whole(old, ring)
                    && (extra <= 0.0 || rng.random::<f64>() < (-extra / temperature).exp())
                {
                    self.owners[block] = new;
                    self.loads[old as usize] -= weight;
                    self.loads[new as usize] += weight;
                }
            }
        }
    }

    /// Whether the trip's blocks beside the middle of `ring` are joined within the ring.
    fn stays_whole(&self, trip: u32, ring: [usize; 8]) -> bool {
        let holds = ring.map(|at| self.owners[at] == trip || self.guests[at].contains(&trip));
        let ends_an_arc = |&at: &usize| holds[at] && !(holds[at + 1] && holds[(at + 2) % 8]);
        [0, 2, 4, 6].into_iter().filter(ends_an_arc).count() == 1
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;

    use super::super::corridors::Corridors;
    use super::*;
    use crate::{Grid, Ground};

    #[test]
    fn territories_stay_joined_to_the_dock_and_their_loads_even_out() {
        let mut rng = Search::new().rng();
        let grid = Grid::from_fn(60, 40, |_| Ground::Work).unwrap();
        for _ in 0..20 {
            let blocks = Blocks::new(&grid, grid.random_free_cell(&mut rng));
            let region: Vec<_> = blocks.spread([blocks.dock], |_| true).collect();
            let mut corridors = Corridors::new(&blocks);
            region[100..].sample(&mut rng, 4).for_each(|&(seed, _)| corridors.add(seed));
            let mut territories = Territories::new(&blocks, &corridors.ways());
            territories.balance(0.0, &Search::new());
            for (trip, &load) in (0..).zip(&territories.loads) {
                let holds = |block: usize| {
                    territories.owners[block] == trip || territories.guests[block].contains(&trip)
                };
                let held = (0..blocks.len()).filter(|&block| holds(block)).count();
                assert_eq!(blocks.spread([blocks.dock], holds).count(), held);
                assert_eq!(load, held as f64);
                assert!(load < 1.1 * region.len() as f64 / 4.0, "{:?}", territories.loads);
            }
        }
    }
}
