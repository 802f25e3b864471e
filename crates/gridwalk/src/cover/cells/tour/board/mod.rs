//! A board: the cells that a walk can reach, with how often it drives each edge.

mod splice;
mod state;
mod trace;

pub use splice::Splice;
pub use state::{
    CHEAP_TURN, ILLEGAL, Prices, Role, Side, State, Step, side_and_change, sides, turns,
};
pub use trace::trace;

use crate::{Cell, Grid, Ground, Heading};

/// Cells in reading order, with a wall all round so that every free cell has four neighbours.
#[derive(Clone)]
pub struct Board {
    pub cells: Vec<State>,
    pub stride: usize,
}

impl Board {
    /// The cells that `start` can reach, with nothing driven yet, and no end marked.
    pub fn new(grid: &Grid, start: Cell) -> Self {
        let (rows, cols) = (grid.rows() as usize, grid.cols() as usize);
        let (stride, reachable) = (cols + 2, grid.reachable([start]));
        let mut cells = vec![State::WALL; (rows + 2) * stride];
        for row in 0..rows {
            for col in (0..cols).filter(|col| reachable[row * cols + col]) {
                let index = row * cols + col;
                let open = [
                    row > 0 && reachable[index - cols],
                    col + 1 < cols && reachable[index + 1],
                    row + 1 < rows && reachable[index + cols],
                    col > 0 && reachable[index - 1],
                ];
                let role =
                    if grid.ground[index] == Ground::Work { Role::Work } else { Role::Transit };
                cells[(row + 1) * stride + col + 1] = State::unused(role, open);
            }
        }
        Self { cells, stride }
    }

    pub fn rows(&self) -> usize {
        self.cells.len() / self.stride
    }

    pub fn place(&self, cell: Cell) -> usize {
        (cell.row() as usize + 1) * self.stride + cell.col() as usize + 1
    }

    /// What to add to a place, wrapping, to go to each side.
    pub fn offsets(&self) -> [usize; 4] {
        [self.stride.wrapping_neg(), 1, self.stride, usize::MAX]
    }

    pub fn next(&self, at: usize, side: Side) -> usize {
        at.wrapping_add(self.offsets()[side & 3])
    }

    /// The sides of `at` that are not walls, each with the place beyond it.
    pub fn neighbours(&self, at: usize) -> impl Iterator<Item = (Side, usize)> + use<> {
        let (state, offsets) = (self.cells[at], self.offsets());
        (0..4)
            .filter(move |&side| state.is_open(side))
            .map(move |side| (side, at.wrapping_add(offsets[side])))
    }

    /// The colour of a place on a chessboard.
    pub fn is_dark(&self, at: usize) -> bool {
        let (at, stride) = (at as u32, self.stride as u32);
        (at / stride + at % stride) % 2 == 0
    }

    pub fn count(&self, role: Role) -> usize {
        self.cells.iter().filter(|state| state.role() == role).count()
    }

    pub fn set_role(&mut self, at: usize, role: Role) {
        self.cells[at] = self.cells[at].with_role(role);
    }

    /// Changes the count of an edge at both its ends, and returns the far end.
    pub fn drive(&mut self, at: usize, side: Side, change: i32) -> usize {
        let next = self.next(at, side);
        self.cells[at] = self.cells[at].plus(side, change);
        self.cells[next] = self.cells[next].plus(side ^ 2, change);
        next
    }

    /// Adds a walk from `at`, and returns its end. A third pass over an edge cancels the second,
    /// which keeps the parity of both ends and leaves them connected.
    pub fn add_walk(&mut self, at: usize, walk: impl IntoIterator<Item = Heading>) -> usize {
        walk.into_iter().fold(at, |at, heading| {
            let side = heading as Side;
            self.drive(at, side, if self.cells[at].uses(side) == 2 { -1 } else { 1 })
        })
    }

    /// Marks the walk's ends, which are one place if it is closed. `last` is `End` or `Loose`.
    pub fn mark_ends(&mut self, start: usize, end: usize, last: Role) {
        self.set_role(start, Role::End);
        self.set_role(end, if start == end { Role::Home } else { last });
    }

    /// The cost and then the turns of the walk, by which boards compare.
    pub fn rank(&self, turn_cost: i32) -> (i64, i64) {
        let total =
            |prices: Prices| self.cells.iter().map(|&state| i64::from(prices.of(state))).sum();
        (total(Prices::with_turn(turn_cost)), total(Prices::new(0, 1)))
    }
}
