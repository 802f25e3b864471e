//! Maps of square cells.

mod cell;
mod cell_set;
mod regions;
#[cfg(test)]
mod samples;

pub use cell::{Cell, Heading};
pub use cell_set::CellSet;

use crate::error::{Error, Result};
use crate::limits;
use crate::warning::Warnings;

/// What a robot may do on a piece of ground.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Ground {
    /// Must be covered.
    Work,
    /// May be crossed.
    Transit,
    /// May not be entered.
    Forbidden,
}

/// A map of square cells. It displays as a text grid of `.`, `~` and `#`.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Grid {
    rows: u32,
    cols: u32,
    /// In reading order.
    pub(crate) ground: Vec<Ground>,
    pub(crate) warnings: Warnings,
}

impl Grid {
    /// An empty board, all of it work.
    ///
    /// # Errors
    /// Refuses a side of 0, and more cells than the limit.
    pub fn board(rows: u32, cols: u32) -> Result<Self> {
        Self::from_fn(rows, cols, |_| Ground::Work)
    }

    /// The grid whose cells `ground` describes. It is called in reading order.
    ///
    /// # Errors
    /// Refuses a side of 0, and more cells than the limit.
    pub fn from_fn(rows: u32, cols: u32, mut ground: impl FnMut(Cell) -> Ground) -> Result<Self> {
        Self::admit(rows.into(), cols.into())?;
        let mut cells = Vec::with_capacity(rows as usize * cols as usize);
        for row in 0..rows {
            cells.extend((0..cols).map(|col| ground(Cell::new(row, col))));
        }
        Ok(Self { rows, cols, ground: cells, warnings: Warnings::default() })
    }

    /// Refuses a size that no grid may have.
    pub(crate) fn admit(rows: u64, cols: u64) -> Result<()> {
        if rows == 0 || cols == 0 {
            return Err(Error::bad_input(
                "the map has no cells; give it at least one row and column",
            ));
        }
        limits::CELLS.admit(rows.saturating_mul(cols))
    }

    /// The number of rows.
    pub fn rows(&self) -> u32 {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> u32 {
        self.cols
    }

    /// The ground of a cell. Everything off the map is forbidden.
    pub fn ground(&self, cell: Cell) -> Ground {
        let inside = cell.row() < self.rows && cell.col() < self.cols;
        if inside { self.ground[self.index(cell)] } else { Ground::Forbidden }
    }

    /// This map with each cell split into `scale` × `scale` cells.
    ///
    /// # Errors
    /// Refuses a scale of 0, and more cells than the limit.
    pub fn scaled(&self, scale: u32) -> Result<Self> {
        if scale == 0 {
            return Err(
                Error::bad_input("a scale of 0 leaves no cells; give 1 or more").about("scale")
            );
        }
        let [rows, cols] = [self.rows, self.cols].map(|side| u64::from(side) * u64::from(scale));
        Self::admit(rows, cols).map_err(|error| error.about("scale"))?;
        if scale == 1 {
            return Ok(self.clone());
        }
        let letter = |cell: Cell| self.ground(Cell::new(cell.row() / scale, cell.col() / scale));
        Self::from_fn(rows as u32, cols as u32, letter)
    }

    pub(crate) fn len(&self) -> usize {
        self.ground.len()
    }

    pub(crate) fn is_free(&self, cell: Cell) -> bool {
        self.ground(cell) != Ground::Forbidden
    }

    /// A cell's place in reading order. The cell must be on the map.
    pub(crate) fn index(&self, cell: Cell) -> usize {
        cell.row() as usize * self.cols as usize + cell.col() as usize
    }

    pub(crate) fn cell(&self, index: usize) -> Cell {
        Cell::new(index as u32 / self.cols, index as u32 % self.cols)
    }

    /// The same for every spelling and format of one map.
    pub(crate) fn hash(&self) -> String {
        let bytes: Vec<u8> = self.ground.iter().map(|&ground| ground as u8).collect();
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64_with_seed(&bytes, self.cols.into()))
    }
}

impl std::fmt::Display for Grid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.ground.chunks(self.cols as usize).try_for_each(|row| {
            let letters: String =
                row.iter().map(|&ground| ['.', '~', '#'][ground as usize]).collect();
            writeln!(f, "{letters}")
        })
    }
}
