//! Improves a walk with the one-robot optimiser, on a crop of the map that holds only its own work.
//!
//! A walk that is short beside the box around it is improved in parts, so the time stays in
//! proportion to its moves.

use crate::cover::cells::paths::walk_rank;
use crate::cover::cells::tour::Tour;
use crate::cover::cells::tuning::tour_units;
use crate::cover::cells::window::Window;
use crate::{Cell, CellRoute, Grid, Heading, Search};

/// The largest window in which a walk is improved whole: a fixed number of cells, and more for each
/// work cell.
const WINDOW_CELLS: usize = 8192;
const WINDOW_CELLS_A_WORK_CELL: usize = 32;

pub(super) struct Polish<'a> {
    pub grid: &'a Grid,
    pub turn_cost: u64,
    /// The units of work for each work cell.
    pub units: f64,
}

impl Polish<'_> {
    /// Moves that cost no more, and still enter the `claimed` cells of the route.
    pub fn route(
        &self,
        route: &CellRoute,
        claimed: &[bool],
        is_open: bool,
        search: &Search<'_>,
    ) -> Vec<Heading> {
        let cells: Vec<Cell> = route.cells().collect();
        let moves = self.part(&cells, &route.moves, claimed, is_open, search);
        // Parts are improved with no regard for the turns between them.
        let rank = |moves: &[Heading]| walk_rank(moves, self.turn_cost);
        if rank(&moves) <= rank(&route.moves) { moves } else { route.moves.clone() }
    }

    fn part(
        &self,
        cells: &[Cell],
        moves: &[Heading],
        claimed: &[bool],
        is_open: bool,
        search: &Search<'_>,
    ) -> Vec<Heading> {
        let work = claimed.iter().filter(|&&claimed| claimed).count();
        if work == 0 || moves.is_empty() {
            return moves.to_vec();
        }
        let window = Window::around(self.grid, cells.iter().copied());
        if window.cells() > WINDOW_CELLS + WINDOW_CELLS_A_WORK_CELL * work && moves.len() > 1 {
            let (ahead, behind) =
                (claimed.iter().position(|&c| c), claimed.iter().rposition(|&c| c));
            let cuts = [ahead, behind].into_iter().flatten();
            let mut cuts = cuts.filter(|&cut| cut > 0 && cut < moves.len());
            let cut = cuts.next().unwrap_or(moves.len() / 2);
            // The cell at the cut is entered in any case, so a bare drive to it holds no work.
            let bare = |claimed: &[bool]| !claimed.contains(&true);
            let (before, after) = moves.split_at(cut);
            let before = if bare(&claimed[..cut]) {
                before.to_vec()
            } else {
                self.part(&cells[..=cut], before, &claimed[..=cut], false, search)
            };
            let after = if bare(&claimed[cut + 1..]) {
                after.to_vec()
            } else {
                self.part(&cells[cut..], after, &claimed[cut..], is_open, search)
            };
            return [before, after].concat();
        }
        let own = cells.iter().zip(claimed).filter(|&(_, &claimed)| claimed);
        let grid = window.with_work(self.grid, own.map(|(&cell, _)| cell));
        let (start, end) = (window.inside(cells[0]), window.inside(cells[moves.len()]));
        let tour =
            Tour { grid: &grid, start, end: (!is_open).then_some(end), turn_cost: self.turn_cost };
        tour.prepare().improve(moves, search, self.units * work as f64 / tour_units(work))
    }
}
