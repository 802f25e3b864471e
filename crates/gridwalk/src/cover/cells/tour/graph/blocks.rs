//! The biconnected blocks of a board, each with a maximum 2-matching of the cells that it must visit.
//!
//! A walk falls apart into one walk in each block, so the blocks give both the bound on moves and
//! a near-perfect first cover. Tarjan's search finds them in O(cells).

use super::matching::Matching;
use crate::cover::cells::tour::board::{Board, Side, sides};

/// Blocks are numbered so that each comes after the one that holds its head.
pub struct Blocks {
    /// For each place but the start, the block in which it is not the head.
    pub block_of: Vec<u32>,
    /// For each block, its cell nearest the start.
    pub heads: Vec<u32>,
    /// Whether the walk must visit each place: for its own sake, or to get to one that it must.
    pub required: Vec<bool>,
    /// For each block, how many cells it has, and how many of them are required. Both count the head.
    pub sizes: Vec<(u32, u32)>,
}

pub const NO_BLOCK: u32 = u32::MAX;

impl Blocks {
    /// The board's active cells are the ones to visit.
    pub fn of(board: &Board, start: usize) -> Self {
        let places = board.cells.len();
        let (mut rank, mut low, mut parent) =
            (vec![0_u32; places], vec![0_u32; places], vec![0_u32; places]);
        let (mut order, mut stack) = (vec![start as u32], vec![(start as u32, 0_u8)]);
        (rank[start], low[start]) = (1, 1);
        while let Some((at, side)) = stack.pop() {
            let here = at as usize;
            let Some((side, over)) = board.neighbours(here).find(|&(next, _)| next >= side as Side)
            else {
                low[parent[here] as usize] = low[parent[here] as usize].min(low[here]);
                continue;
            };
            stack.push((at, side as u8 + 1));
            if rank[over] == 0 {
                order.push(over as u32);
                (rank[over], low[over], parent[over]) = (order.len() as u32, rank[here], at);
                stack.push((over as u32, 0));
            } else {
                low[here] = low[here].min(rank[over]);
            }
        }
        let required = board.cells.iter().map(|state| state.is_active()).collect();
        let mut blocks = Self {
            block_of: vec![NO_BLOCK; places],
            heads: Vec::new(),
            required,
            sizes: Vec::new(),
        };
        for &at in &order[1..] {
            let above = parent[at as usize];
            blocks.block_of[at as usize] = if low[at as usize] < rank[above as usize] {
                blocks.block_of[above as usize]
            } else {
                blocks.heads.push(above);
                blocks.sizes.push((1, 1));
                blocks.heads.len() as u32 - 1
            };
        }
        for &at in order[1..].iter().rev() {
            let block = blocks.block_of[at as usize] as usize;
            blocks.sizes[block].0 += 1;
            if blocks.required[at as usize] {
                blocks.sizes[block].1 += 1;
                blocks.required[blocks.heads[block] as usize] = true;
            }
        }
        blocks
    }

    /// The block that holds the edge between two neighbours.
    pub fn between(&self, a: usize, b: usize) -> usize {
        let of_a = self.block_of[a];
        let a_is_head = of_a == NO_BLOCK
            || self.block_of[b] != NO_BLOCK && self.heads[self.block_of[b] as usize] as usize == a;
        (if a_is_head { self.block_of[b] } else { of_a }) as usize
    }

    /// The blocks from `end` back to the start, each with the cell by which a walk to `end` leaves it.
    pub fn path_from(&self, end: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        let enclosing =
            |at: usize| (self.block_of[at] != NO_BLOCK).then(|| (self.block_of[at] as usize, at));
        std::iter::successors(enclosing(end), move |&(block, _)| {
            enclosing(self.heads[block] as usize)
        })
    }

    /// The vertex of a place within a block: a head has one of its own in each.
    pub fn vertex(&self, at: usize, block: usize) -> usize {
        if self.block_of[at] as usize == block { at } else { self.block_of.len() + block }
    }

    /// The most edges between required cells such that none has more than two in one block, and
    /// the vertices in `ends` have one; and whether they are the most, as `go_on` may cut it short.
    /// Edges that the board drives already are taken first, so its lanes are mostly kept.
    pub fn two_matching(
        &self,
        board: &Board,
        ends: &[usize],
        go_on: impl Fn(u64) -> bool,
    ) -> (Vec<(u32, u8)>, bool) {
        let places = self.block_of.len();
        let vertices = places + self.heads.len();
        let place = |vertex: usize| {
            if vertex < places { vertex } else { self.heads[vertex - places] as usize }
        };
        let (mut edges, mut beyond) = (vec![0_u8; vertices], vec![[0_u32; 4]; vertices]);
        for at in (0..places).filter(|&at| self.required[at]) {
            for (side, over) in board.neighbours(at).filter(|&(_, over)| self.required[over]) {
                let block = self.between(at, over);
                edges[self.vertex(at, block)] |= 1 << side;
                beyond[self.vertex(at, block)][side] = self.vertex(over, block) as u32;
            }
        }
        let mut room = vec![2; vertices];
        ends.iter().for_each(|&vertex| room[vertex] = 1);
        let left: Vec<u32> = (0..vertices as u32)
            .filter(|&v| edges[v as usize] != 0 && board.is_dark(place(v as usize)))
            .collect();
        let mut matching = Matching::new(edges, room, |vertex, side| beyond[vertex][side] as usize);
        for &vertex in &left {
            sides(board.cells[place(vertex as usize)].used_sides())
                .for_each(|side| matching.offer(vertex as usize, side));
        }
        for &vertex in &left {
            [3, 1, 0, 2].into_iter().for_each(|side| matching.offer(vertex as usize, side));
        }
        let is_maximum = matching.maximise(left.clone(), go_on).is_some();
        let matched = |&vertex: &u32| {
            sides(matching.matched[vertex as usize])
                .map(move |side| (place(vertex as usize) as u32, side as u8))
        };
        (left.iter().flat_map(matched).collect(), is_maximum)
    }
}
