//! The `visit` problem: a stretch of one closed tour of the board, which passes every start.
//!
//! Guarantee: n − 1 moves, the fewest possible. Complexity: O(n).

use crate::error::{Error, Result};
use crate::{Cell, Heading};

const SIDE: u32 = 30;

/// The fewest moves from row `r` and column `c` of a 30×30 board that visit exactly `n` distinct
/// cells, the start included. Rows and columns count from 0.
///
/// ```
/// assert_eq!(gridwalk::contest::visit(3, 0, 0)?, "EE");
/// # Ok::<(), gridwalk::Error>(())
/// ```
///
/// # Errors
/// Refuses an `n` outside 1 to 900, and a start off the board.
pub fn visit(n: u32, r: u32, c: u32) -> Result<String> {
    if !(1..=SIDE * SIDE).contains(&n) || r >= SIDE || c >= SIDE {
        return Err(Error::bad_input(format!(
            "{n} cells from {r},{c} is outside the limits; give 1 to 900 cells, and a row and a column from 0 to 29"
        )));
    }
    let mut cell = Cell::new(r, c);
    let advance = |_| {
        let heading = board_step(SIDE, SIDE, cell);
        cell = cell.step(heading);
        heading.letter()
    };
    Ok((1..n).map(advance).collect())
}

/// The next move of a closed tour of a board with an even number of rows. Column 0 leads back
/// north, and the other columns are swept row by row.
pub(crate) fn board_step(rows: u32, cols: u32, cell: Cell) -> Heading {
    match (cell.row(), cell.col()) {
        (1.., 0) => Heading::North,
        (row, col) if row % 2 == 0 && col < cols - 1 => Heading::East,
        (row, col) if row % 2 == 1 && (col > 1 || row == rows - 1) => Heading::West,
        _ => Heading::South,
    }
}
