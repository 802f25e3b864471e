//! Crops a map to the box around a walk, so that a search there takes no time for the rest.

use crate::{Cell, Grid, Ground};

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

    pub fn cells(&self) -> usize {
        self.rows as usize * self.cols as usize
    }

    /// A cell of the map, as the window counts it.
    pub fn inside(&self, cell: Cell) -> Cell {
        Cell::new(cell.row() - self.top_left.row(), cell.col() - self.top_left.col())
    }

    /// The window's part of `grid`, with these cells as its only work.
    pub fn with_work(&self, grid: &Grid, work: impl IntoIterator<Item = Cell>) -> Grid {
        let mut crop =
            self.crop(|cell| if grid.is_free(cell) { Ground::Transit } else { Ground::Forbidden });
        for cell in work {
            let index = crop.index(self.inside(cell));
            crop.ground[index] = Ground::Work;
        }
        crop
    }

    /// The window's part of a map, whose cells `ground` describes.
    pub fn crop(&self, mut ground: impl FnMut(Cell) -> Ground) -> Grid {
        let (top, left) = (self.top_left.row(), self.top_left.col());
        Grid::from_fn(self.rows, self.cols, |at| ground(Cell::new(top + at.row(), left + at.col())))
            .expect("a window is no larger than its map")
    }
}
