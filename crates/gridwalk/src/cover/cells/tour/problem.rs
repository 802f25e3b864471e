//! A tour on its board, and the way from walks to boards and back.

use std::sync::OnceLock;

use super::Tour;
use super::board::{Board, Prices, Role, trace};
use super::build::join;
use super::relaxation::Shifts;
use crate::{Heading, Search};

pub(super) struct Problem {
    /// Nothing is driven yet. The start, and a fixed end, are marked.
    pub blank: Board,
    pub start: usize,
    pub end: Option<usize>,
    /// In thousandths of a move.
    pub turn_cost: i32,
    /// The maximum 2-matching of the first walks, which saves the bound most of its work.
    pub matched: OnceLock<Board>,
    shifts: OnceLock<Option<Shifts>>,
}

impl Problem {
    pub fn new(tour: &Tour<'_>) -> Self {
        let mut blank = Board::new(tour.grid, tour.start);
        let (start, end) = (blank.place(tour.start), tour.end.map(|end| blank.place(end)));
        blank.mark_ends(start, end.unwrap_or(start), Role::End);
        Self {
            blank,
            start,
            end,
            turn_cost: tour.turn_cost as i32,
            matched: OnceLock::new(),
            shifts: OnceLock::new(),
        }
    }

    /// The dual of the relaxation. The bound and the annealing share it, so the first to ask finds it.
    pub fn shifts(&self, search: &Search<'_>) -> Option<&Shifts> {
        self.shifts.get_or_init(|| Shifts::find(&self.blank, self.turn_cost, search)).as_ref()
    }

    /// Marks where the walk on a board ends, and joins its pieces.
    pub fn joined(&self, mut board: Board, end: usize) -> Board {
        board.mark_ends(self.start, end, if self.end.is_some() { Role::End } else { Role::Loose });
        join(&mut board, &Prices::guiding(self.turn_cost));
        board
    }

    pub fn board_of(&self, walk: Vec<Heading>) -> Board {
        let mut board = self.blank.clone();
        let end = board.add_walk(self.start, self.trimmed(walk));
        self.joined(board, end)
    }

    pub fn walk_of(&self, board: &Board) -> Vec<Heading> {
        self.trimmed(trace(board, self.start))
    }

    /// An open walk need not make its last moves, if they enter no new work.
    fn trimmed(&self, mut walk: Vec<Heading>) -> Vec<Heading> {
        if self.end.is_some() {
            return walk;
        }
        let mut seen = vec![false; self.blank.cells.len()];
        let (mut at, mut needed) = (self.start, 0);
        for (moves, &heading) in (1..).zip(&walk) {
            at = self.blank.next(at, heading as usize);
            if self.blank.cells[at].role() == Role::Work && !std::mem::replace(&mut seen[at], true)
            {
                needed = moves;
            }
        }
        walk.truncate(needed);
        walk
    }
}
