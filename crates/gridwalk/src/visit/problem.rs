//! A visit in the planner's own terms.

use crate::cover::cells::tour::Tour;
use crate::{Cell, Grid, Ground};

/// A walk from `start` over exactly `count` work cells.
#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    /// The start is work, and at least `count` work cells can be reached from it.
    pub grid: &'a Grid,
    pub start: Cell,
    pub count: usize,
    pub returning: bool,
    /// In thousandths of a move.
    pub turn_cost: u64,
}

impl Problem<'_> {
    pub fn counts(&self, cell: Cell) -> bool {
        self.grid.ground(cell) == Ground::Work
    }

    /// The same walk on another map, as a job for the one-robot optimiser.
    pub fn tour<'a>(&self, grid: &'a Grid) -> Tour<'a> {
        let (start, turn_cost) = (self.start, self.turn_cost);
        Tour { grid, start, end: self.returning.then_some(start), turn_cost }
    }
}
