//! Connects the closed pieces on a board into one walk, cheapest splice first (Kruskal's method).
//!
//! Pieces that only transit ground connects are joined there and back, along a spanning tree of
//! shortest paths. Near-linear in the cells.

use std::collections::BTreeMap;

use crate::cover::cells::tour::board::{Board, Prices, Side, Splice};
use crate::cover::cells::tour::graph::{Link, Voronoi};
use crate::sets::Sets;

const EAST: Side = 1;
const SOUTH: Side = 2;
/// In a candidate, in place of a side.
const CROSSING: Side = 0;

pub fn join(board: &mut Board, prices: &Prices) {
    let mut pieces = Pieces::of(board);
    if pieces.count > 1 {
        splice_neighbours(board, prices, &mut pieces);
    }
    if pieces.count > 1 {
        bridge_transit(board, &mut pieces);
    }
}

/// Each cell has a member for each axis, since a crossing holds two pieces.
struct Pieces {
    sets: Sets,
    count: usize,
}

impl Pieces {
    fn of(board: &Board) -> Self {
        let mut pieces = Self { sets: Sets::new(2 * board.cells.len()), count: 0 };
        for (at, state) in board.cells.iter().enumerate().filter(|(_, state)| state.is_active()) {
            pieces.count += 2;
            if !state.is_crossing() {
                pieces.unite(2 * at, 2 * at + 1);
            }
            for side in [0, 3].into_iter().filter(|&side| state.uses(side) > 0) {
                pieces.unite(2 * at + side % 2, 2 * board.next(at, side) + side % 2);
            }
        }
        pieces
    }

    fn unite(&mut self, a: usize, b: usize) {
        self.count -= usize::from(self.sets.unite(a, b));
    }

    fn unite_cells(&mut self, a: usize, b: usize) {
        self.unite(2 * a, 2 * b);
        self.unite(2 * a, 2 * b + 1);
    }
}

fn splice_neighbours(board: &mut Board, prices: &Prices, pieces: &mut Pieces) {
    let offer = |board: &Board, pieces: &mut Pieces, at: usize, side: Side| {
        let state = board.cells[at];
        if side == CROSSING {
            let needed = state.is_crossing() && !pieces.sets.same(2 * at, 2 * at + 1);
            return needed.then(|| Splice::junction(board, prices, at));
        }
        if !state.is_open(side) || state.uses(side) > 0 || !state.is_active() {
            return None;
        }
        let over = board.next(at, side);
        // A cell with an unused side is no crossing, so either of its members will do.
        if !board.cells[over].is_active() || pieces.sets.same(2 * at, 2 * over) {
            return None;
        }
        Splice::across(board, prices, at, side, |a, b, axis| {
            !pieces.sets.same(2 * a + axis, 2 * b + axis)
        })
    };
    let mut by_price: BTreeMap<i32, Vec<u32>> = BTreeMap::new();
    for side in [EAST, SOUTH, CROSSING] {
        for at in 0..board.cells.len() {
            if let Some(splice) = offer(board, pieces, at, side) {
                by_price.entry(splice.extra).or_default().push((4 * at + side) as u32);
            }
        }
    }
    // A splice changes the price of those around it, so each is priced again when its turn comes.
    while let Some((price, candidates)) = by_price.pop_first() {
        for candidate in candidates {
            let (at, side) = (candidate as usize / 4, candidate as usize % 4);
            match offer(board, pieces, at, side) {
                Some(splice) if splice.extra > price => {
                    by_price.entry(splice.extra).or_default().push(candidate)
                }
                Some(splice) => {
                    for (place, state) in splice.cells() {
                        board.cells[place] = state;
                        pieces.unite_cells(at, place);
                    }
                }
                None => {}
            }
        }
    }
}

fn bridge_transit(board: &mut Board, pieces: &mut Pieces) {
    let voronoi = Voronoi::new(
        board,
        |at| board.cells[at].is_active(),
        |a, b| !pieces.sets.same(2 * a, 2 * b),
    );
    for &Link { at, side, one, other, .. } in &voronoi.links {
        if pieces.sets.unite(2 * one as usize, 2 * other as usize) {
            let (at, side) = (at as usize, side as Side);
            for mut end in [at, board.next(at, side)] {
                let mut arrived = board.cells[end].is_active();
                while !arrived {
                    let back = voronoi.back(end);
                    arrived = board.cells[board.next(end, back)].is_active();
                    end = there_and_back(board, end, back);
                }
            }
            there_and_back(board, at, side);
        }
    }
}

fn there_and_back(board: &mut Board, at: usize, side: Side) -> usize {
    let over = board.drive(at, side, 2);
    for place in [at, over] {
        board.cells[place] = board.cells[place].joined();
    }
    over
}
