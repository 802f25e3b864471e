//! The `visit` problem: a stretch of one closed tour of the board, which passes every start.
//!
//! Guarantee: n − 1 moves, the fewest possible. Complexity: O(n).

use crate::error::{Error, Result};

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
    // Column 0 leads back north; the other columns are swept row by row.
    let (mut row, mut col, mut moves) = (r, c, String::with_capacity(n as usize));
    for _ in 1..n {
        let letter;
        (letter, row, col) = match (row, col) {
            (1.., 0) => ('N', row - 1, col),
            _ if row % 2 == 0 && col < SIDE - 1 => ('E', row, col + 1),
            _ if row % 2 == 1 && (col > 1 || row == SIDE - 1) => ('W', row, col - 1),
            _ => ('S', row + 1, col),
        };
        moves.push(letter);
    }
    Ok(moves)
}
