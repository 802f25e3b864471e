//! Sets of cells, held as rectangles so that zones stay small in a stored plan.

use serde::{Deserialize, Serialize};

use super::{Cell, Grid};

/// Some cells: a zone, a keep-out, or a side of a barrier. Cells off the map are ignored.
#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(description = "Rectangles of cells, each as two opposite corners, ends included.")
)]
#[serde(transparent)]
pub struct CellSet {
    rectangles: Vec<[Cell; 2]>,
}

impl CellSet {
    /// The rectangle with these opposite corners, ends included.
    pub fn rectangle(corner: Cell, opposite: Cell) -> Self {
        Self { rectangles: vec![[corner, opposite]] }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rectangles.is_empty()
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.rectangles.extend(&other.rectangles);
    }

    /// Whether each cell of `grid` is in the set, in reading order. Linear however rectangles overlap.
    pub(crate) fn mask(&self, grid: &Grid) -> Vec<bool> {
        let (rows, cols) = (grid.rows(), grid.cols());
        let mut changes = Vec::new();
        for [a, b] in &self.rectangles {
            let left = a.col().min(b.col()).min(cols) as usize;
            let right = a.col().max(b.col()).saturating_add(1).min(cols) as usize;
            changes.push((a.row().min(b.row()), left, right, 1));
            changes.push((a.row().max(b.row()).saturating_add(1), left, right, -1));
        }
        changes.sort_unstable();
        let mut changes = changes.into_iter().peekable();
        let mut opened = vec![0_i64; cols as usize + 1];
        let mut mask = Vec::with_capacity(grid.len());
        for row in 0..rows {
            while let Some((_, left, right, sign)) = changes.next_if(|change| change.0 == row) {
                opened[left] += sign;
                opened[right] -= sign;
            }
            mask.extend(opened[..cols as usize].iter().scan(0, |depth, change| {
                *depth += change;
                Some(*depth > 0)
            }));
        }
        mask
    }
}

impl From<Cell> for CellSet {
    fn from(cell: Cell) -> Self {
        Self::rectangle(cell, cell)
    }
}

impl FromIterator<Cell> for CellSet {
    /// Neighbours that come one after the other in a row share a rectangle.
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut rectangles: Vec<[Cell; 2]> = Vec::new();
        for cell in cells {
            match rectangles.last_mut() {
                Some([_, last])
                    if last.row() == cell.row()
                        && last.col().checked_add(1) == Some(cell.col()) =>
                {
                    *last = cell;
                }
                _ => rectangles.push([cell, cell]),
            }
        }
        Self { rectangles }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlapping_reversed_and_oversized_rectangles_mark_their_cells() {
        let mut set = CellSet::rectangle(Cell::new(1, 1), Cell::new(0, 0));
        set.add(&CellSet::rectangle(Cell::new(1, 1), Cell::new(u32::MAX, u32::MAX)));
        set.add(&Cell::new(0, 7).into());
        let mask = set.mask(&Grid::board(3, 3).unwrap());
        assert_eq!(mask, [1, 1, 0, 1, 1, 1, 0, 1, 1].map(|bit| bit == 1));
    }
}
