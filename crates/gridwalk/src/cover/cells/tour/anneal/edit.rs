//! Changes to a board that are kept only if it stays one walk.

use super::connectivity::{Connectivity, Verdict};
use crate::cover::cells::tour::board::{Board, Prices, Role, Splice, State};

/// How hard an editor tries to keep a change.
#[derive(Clone, Copy)]
pub struct RepairLimits {
    /// How many cells of the walk a test of connectivity may follow.
    pub cells: usize,
    /// How many pieces may come off and be spliced back. Each costs a test.
    pub repairs: usize,
}

pub struct Editor {
    /// With the change that is being tried.
    pub board: Board,
    /// Without it.
    pub before: Vec<State>,
    changed: Vec<u32>,
    listed: Vec<bool>,
    piece: Vec<usize>,
    connectivity: Connectivity,
    /// With `None`, every change is kept.
    limits: Option<RepairLimits>,
    /// In steps of a chain that would take as long.
    pub work: u64,
}

impl Editor {
    pub fn new(board: Board, limits: Option<RepairLimits>) -> Self {
        let places = board.cells.len();
        Self {
            before: board.cells.clone(),
            board,
            changed: Vec::new(),
            listed: vec![false; places],
            piece: Vec::new(),
            connectivity: Connectivity::new(places),
            limits,
            work: 0,
        }
    }

    /// Counts a cell of `board` as part of the change.
    pub fn note(&mut self, at: usize) {
        if !std::mem::replace(&mut self.listed[at], true) {
            self.changed.push(at as u32);
        }
    }

    pub fn has_changed(&self) -> bool {
        !self.changed.is_empty()
    }

    /// What the change adds to the price.
    pub fn extra(&self, prices: &Prices) -> i64 {
        let extra = |&at: &u32| {
            prices.of(self.board.cells[at as usize]) - prices.of(self.before[at as usize])
        };
        self.changed.iter().map(|at| i64::from(extra(at))).sum()
    }

    /// Keeps the change if the board is still one walk, or if splices make it one and leave the
    /// whole change no dearer than `allowance`. Otherwise undoes it.
    pub fn settle(&mut self, prices: &Prices, allowance: i64) {
        let kept = self.reconnect(prices, allowance);
        self.finish(kept);
    }

    pub fn undo(&mut self) {
        self.finish(false);
    }

    fn finish(&mut self, kept: bool) {
        for at in self.changed.drain(..).map(|at| at as usize) {
            self.listed[at] = false;
            if kept {
                self.before[at] = self.board.cells[at];
            } else {
                self.board.cells[at] = self.before[at];
            }
        }
    }

    fn reconnect(&mut self, prices: &Prices, allowance: i64) -> bool {
        let Some(limits) = self.limits else {
            self.work += 7 * self.changed.len() as u64;
            return true;
        };
        for _ in 0..=limits.repairs {
            let verdict =
                self.connectivity.test(&self.board, &self.before, &self.changed, limits.cells);
            self.work += (8 * self.changed.len() + 3 * self.connectivity.found()) as u64;
            match verdict {
                Verdict::Connected => return true,
                Verdict::Unknown => return false,
                Verdict::Split => {}
            }
            let room = allowance - self.extra(prices);
            let Some(splice) =
                self.cheapest_splice(prices).filter(|splice| i64::from(splice.extra) <= room)
            else {
                return false;
            };
            for (at, state) in splice.cells() {
                self.board.cells[at] = state;
                self.note(at);
            }
        }
        false
    }

    /// Of the piece that has come off, to the rest.
    fn cheapest_splice(&mut self, prices: &Prices) -> Option<Splice> {
        let (board, connectivity) = (&self.board, &mut self.connectivity);
        connectivity.piece(&mut self.piece);
        self.work += 6 * self.piece.len() as u64;
        // Starting anywhere but at the change keeps the first of equal splices from undoing it.
        let first = self.work as usize % self.piece.len();
        self.piece.rotate_left(first);
        let mut best: Option<Splice> = None;
        let mut consider = |splice: Splice| {
            if best.is_none_or(|best| splice.extra < best.extra) {
                best = Some(splice);
            }
        };
        for &at in self.piece.iter().filter(|&&at| board.cells[at].role() != Role::Frozen) {
            let state = board.cells[at];
            if state.is_crossing() && connectivity.in_piece(at, 0) != connectivity.in_piece(at, 1) {
                consider(Splice::junction(board, prices, at));
            }
            for (side, over) in board.neighbours(at) {
                if state.uses(side) == 0
                    && board.cells[over].used_sides() != 0
                    && !connectivity.in_piece(over, 0)
                {
                    Splice::across(board, prices, at, side, |_, _, _| true)
                        .into_iter()
                        .for_each(&mut consider);
                }
            }
        }
        best
    }
}
