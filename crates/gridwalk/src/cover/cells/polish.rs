//! Improves a walk with the one-robot optimiser, on a crop of the map that holds only its own work.
//!
//! A walk that is short beside the box around it is improved in parts, so the time stays in
//! proportion to its moves.

use super::paths::walk_cost;
use crate::cover::tour::Tour;
use crate::{Cell, CellRoute, Grid, Ground, Heading, Search};

/// The cells around a walk that it may stray into.
const MARGIN: u32 = 4;

/// A rectangle of a map.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    top_left: Cell,
    rows: u32,
    cols: u32,
}

impl Window {
    /// The box around some cells of `grid`, with a margin.
    pub fn around(grid: &Grid, cells: impl IntoIterator<Item = Cell>) -> Self {
        let (mut top, mut left, mut bottom, mut right) = (u32::MAX, u32::MAX, 0, 0);
        for cell in cells {
            (top, bottom) = (top.min(cell.row()), bottom.max(cell.row()));
            (left, right) = (left.min(cell.col()), right.max(cell.col()));
        }
        let (top, left) = (top.saturating_sub(MARGIN), left.saturating_sub(MARGIN));
        let rows = (bottom + MARGIN + 1).min(grid.rows()) - top;
        let cols = (right + MARGIN + 1).min(grid.cols()) - left;
        Self { top_left: Cell::new(top, left), rows, cols }
    }

    /// A cell of the map, as the window counts it.
    pub fn inside(&self, cell: Cell) -> Cell {
        Cell::new(cell.row() - self.top_left.row(), cell.col() - self.top_left.col())
    }

    /// The window's part of a map, whose cells `ground` describes.
    pub fn crop(&self, mut ground: impl FnMut(Cell) -> Ground) -> Grid {
        let (top, left) = (self.top_left.row(), self.top_left.col());
        Grid::from_fn(self.rows, self.cols, |at| ground(Cell::new(top + at.row(), left + at.col())))
            .expect("a window is no larger than its map")
    }
}

/// The work that a tour of so many work cells does at share 1, in arbitrary units.
pub(crate) fn tour_effort(work: usize) -> f64 {
    (1.0 + work as f64 / 10_000.0).min(30.0)
}

/// The share of its effort that a job gets: a small one is solved long before its time is up.
pub(crate) fn size_factor(work: usize) -> f64 {
    (work as f64 / 500.0).min(1.0)
}

pub(super) struct Polish<'a> {
    pub grid: &'a Grid,
    pub turn_cost: u64,
    /// The effort for each work cell, in the units of [`tour_effort`].
    pub effort: f64,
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
        let rank =
            |moves: &[Heading]| (walk_cost(moves, self.turn_cost), Heading::turns_along(moves));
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
        if window.rows as usize * window.cols as usize > 32 * work + 8192 && moves.len() > 1 {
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
        let free = |cell| if self.grid.is_free(cell) { Ground::Transit } else { Ground::Forbidden };
        let mut grid = window.crop(free);
        for (&cell, _) in cells.iter().zip(claimed).filter(|&(_, &claimed)| claimed) {
            let index = grid.index(window.inside(cell));
            grid.ground[index] = Ground::Work;
        }
        let (start, end) = (window.inside(cells[0]), window.inside(cells[moves.len()]));
        let tour =
            Tour { grid: &grid, start, end: (!is_open).then_some(end), turn_cost: self.turn_cost };
        tour.improve(moves, search, self.effort * work as f64 / tour_effort(work))
    }
}
