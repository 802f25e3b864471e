//! Maximum b-matchings of bipartite graphs in which no vertex has more than four edges.
//!
//! Each phase grows a forest of alternating paths from all the open vertices of one colour at
//! once, and augments once in each tree. A phase is O(vertices), and grids need few of them.

use crate::cover::cells::tour::board::sides;

/// A graph whose edges leave by numbered sides: the edge that leaves by `side` arrives by `side ^ 2`.
pub struct Matching<N> {
    /// For each vertex, one bit for each side with an edge.
    edges: Vec<u8>,
    /// For each vertex, one bit for each matched edge.
    pub matched: Vec<u8>,
    /// How many more edges each vertex may take.
    pub room: Vec<u8>,
    neighbour: N,
}

const UNSEEN: u8 = u8::MAX;
const ROOT: u8 = 4;

impl<N: Fn(usize, usize) -> usize> Matching<N> {
    pub fn new(edges: Vec<u8>, room: Vec<u8>, neighbour: N) -> Self {
        Self { matched: vec![0; edges.len()], edges, room, neighbour }
    }

    /// Matches an edge if it exists and both its ends have room.
    pub fn offer(&mut self, at: usize, side: usize) {
        if self.unmatched(at) >> side & 1 == 1 && self.room[at] > 0 {
            let over = (self.neighbour)(at, side);
            if self.room[over] > 0 {
                self.toggle(at, side);
                self.room[at] -= 1;
                self.room[over] -= 1;
            }
        }
    }

    /// Augments from `left`, the vertices of one colour, for as long as `go_on` allows the visits
    /// made so far. Returns which vertices an alternating path reaches from the open ones in `left`,
    /// or `None` if it was cut short and the matching may not be maximum.
    pub fn maximise(
        &mut self,
        mut left: Vec<u32>,
        go_on: impl Fn(u64) -> bool,
    ) -> Option<Vec<bool>> {
        let mut back = vec![UNSEEN; self.edges.len()];
        let (mut queue, mut visits): (Vec<(u32, u32)>, u64) = (Vec::new(), 0);
        loop {
            left.retain(|&at| self.room[at as usize] > 0);
            let mut augmented = vec![false; left.len()];
            let mut seen: Vec<u32> = left.clone();
            queue.clear();
            queue.extend(left.iter().copied().zip(0..));
            left.iter().for_each(|&at| back[at as usize] = ROOT);
            let mut next = 0;
            while let Some(&(at, tree)) = queue.get(next) {
                next += 1;
                for side in sides(self.unmatched(at as usize)) {
                    let over = (self.neighbour)(at as usize, side);
                    if augmented[tree as usize] || back[over] != UNSEEN {
                        continue;
                    }
                    back[over] = side as u8 ^ 2;
                    seen.push(over as u32);
                    if self.room[over] > 0 {
                        self.augment(over, &back);
                        augmented[tree as usize] = true;
                        continue;
                    }
                    for side in sides(self.matched[over]) {
                        let mate = (self.neighbour)(over, side);
                        if back[mate] == UNSEEN {
                            back[mate] = side as u8 ^ 2;
                            seen.push(mate as u32);
                            queue.push((mate as u32, tree));
                        }
                    }
                }
            }
            if !augmented.contains(&true) {
                return Some(back.into_iter().map(|side| side != UNSEEN).collect());
            }
            visits += seen.len() as u64;
            if !go_on(visits) {
                return None;
            }
            seen.iter().for_each(|&at| back[at as usize] = UNSEEN);
        }
    }

    fn unmatched(&self, at: usize) -> u8 {
        self.edges[at] & !self.matched[at]
    }

    fn toggle(&mut self, at: usize, side: usize) -> usize {
        let over = (self.neighbour)(at, side);
        self.matched[at] ^= 1 << side;
        self.matched[over] ^= 1 << (side ^ 2);
        over
    }

    fn augment(&mut self, mut at: usize, back: &[u8]) {
        self.room[at] -= 1;
        while back[at] != ROOT {
            at = self.toggle(at, back[at] as usize);
        }
        self.room[at] -= 1;
    }
}

#[cfg(test)]
mod tests {
    use petgraph::algo::ford_fulkerson;
    use petgraph::graph::DiGraph;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::Grid;
    use crate::cover::cells::tour::board::Board;

    #[test]
    fn matchings_are_as_large_as_a_maximum_flow() {
        let mut rng = crate::search::Rng::seed_from_u64(1);
        for _ in 0..200 {
            let grid = Grid::random(&mut rng, 14, 0.25, 0.0);
            let board = Board::new(&grid, grid.random_free_cell(&mut rng));
            let places = board.cells.len() as u32;
            let room: Vec<u8> = (0..places).map(|_| rng.random_range(1..=2)).collect();
            let left: Vec<u32> = (0..places).filter(|&at| board.is_dark(at as usize)).collect();

            let mut arcs = Vec::new();
            for at in 0..places {
                let capacity = u32::from(room[at as usize]);
                if board.is_dark(at as usize) {
                    arcs.push((places, at, capacity));
                    arcs.extend(
                        board.neighbours(at as usize).map(|(_, over)| (at, over as u32, 1)),
                    );
                } else {
                    arcs.push((at, places + 1, capacity));
                }
            }
            let (flow, _) = ford_fulkerson(
                &DiGraph::<(), u32>::from_edges(arcs),
                places.into(),
                (places + 1).into(),
            );

            let edges = (0..places as usize)
                .map(|at| board.neighbours(at).map(|(side, _)| 1 << side).sum());
            let mut matching =
                Matching::new(edges.collect(), room, |at, side| board.next(at, side));
            matching.maximise(left, |_| true).unwrap();
            assert_eq!(
                matching.matched.iter().map(|sides| sides.count_ones()).sum::<u32>(),
                2 * flow,
                "on\n{grid}"
            );
        }
    }
}
