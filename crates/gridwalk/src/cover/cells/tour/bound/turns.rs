//! A proved lower bound on the cost of a walk with turns, from its linear relaxation.
//!
//! Split the price of each edge between its two ends in any way. A pass through a cell then has a
//! price: its two shares, and its turns. If no pass is negative, a walk costs at least the cheapest
//! pass of each cell that it must visit. The relaxation's split is judged here in whole numbers.

use crate::cover::cells::tour::board::{Board, Side, turns};
use crate::cover::cells::tour::relaxation::{PASSES, Shifts};
use crate::plan::MOVE;

const HALF: i64 = MOVE as i64 / 2;

/// In thousandths of a move.
pub fn by_prices(
    board: &Board,
    start: usize,
    end: Option<usize>,
    turn_cost: u64,
    shifts: &Shifts,
) -> u64 {
    let whole = |shifts: &[f32]| shifts.iter().map(|shift| (shift * MOVE as f32) as i64).collect();
    let mut split = Split {
        board,
        turn_cost: turn_cost as i64,
        shifts: [whole(&shifts.south), whole(&shifts.east)],
    };
    split.make_sound();
    split.bound(start, end).max(0) as u64
}

/// A split in whole thousandths.
struct Split<'a> {
    board: &'a Board,
    turn_cost: i64,
    /// For the edge to the south, and to the east, of each place.
    shifts: [Vec<i64>; 2],
}

/// The share of a side that is a wall, and the price of a cell with no pass.
const NEVER: i64 = 1 << 40;

impl Split<'_> {
    /// Where an edge's shift is kept, and its sign as seen from `at`.
    fn slot(&self, at: usize, side: Side) -> (usize, i64) {
        if matches!(side, 1 | 2) { (at, 1) } else { (self.board.next(at, side), -1) }
    }

    fn shares(&self, at: usize) -> [i64; 4] {
        let mut shares = [NEVER; 4];
        for (side, _) in self.board.neighbours(at) {
            let (place, sign) = self.slot(at, side);
            shares[side] = HALF + sign * self.shifts[side % 2][place];
        }
        shares
    }

    fn cheapest(&self, shares: [i64; 4]) -> i64 {
        PASSES
            .into_iter()
            .map(|[a, b]| shares[a] + shares[b] + self.turn_cost * i64::from(turns([a, b])))
            .fold(NEVER, i64::min)
    }

    /// Draws the edges of every cell with a negative pass towards the even split, which has none.
    fn make_sound(&mut self) {
        let mut doubtful: Vec<usize> = (0..self.board.cells.len()).collect();
        while let Some(at) = doubtful.pop() {
            let shares = self.shares(at);
            let lack = -self.cheapest(shares);
            if lack <= 0 {
                continue;
            }
            for (side, over) in self.board.neighbours(at).filter(|&(side, _)| shares[side] < HALF) {
                let (place, sign) = self.slot(at, side);
                self.shifts[side % 2][place] += sign * (HALF - shares[side]).min((lack + 1) / 2);
                doubtful.push(over);
            }
            doubtful.push(at);
        }
    }

    fn bound(&self, start: usize, end: Option<usize>) -> i64 {
        let counted = |at: usize| {
            if self.board.cells[at].is_active() { self.cheapest(self.shares(at)) } else { 0 }
        };
        let stub = |at: usize| self.shares(at).into_iter().fold(NEVER, i64::min);
        // At an end of the walk, half a pass with no turn stands in for the cheapest pass.
        let ending = |at: usize| stub(at) - if at == start { 0 } else { counted(at) };
        let places = 0..self.board.cells.len();
        let last = end.map_or_else(|| places.clone().map(ending).fold(NEVER, i64::min), ending);
        places.map(counted).sum::<i64>() + stub(start) - counted(start) + last
    }
}
