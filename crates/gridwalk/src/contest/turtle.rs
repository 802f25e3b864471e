//! The `turtle` problem: a line of knight's moves across the board's short side.
//!
//! Guarantee: min(h, w) blocks, the fewest possible; `docs/internals/barriers.md` has the proof.
//! Complexity: O(min(h, w)).

use crate::error::Result;
use crate::{Cell, Grid};

/// The fewest blocks that stop a turtle going right and down from the top-left cell of an `h`×`w`
/// board to the bottom-right one. No two share a side or a corner, and both end cells stay free.
/// There are such blocks exactly when max(h, w) > 2 · min(h, w).
///
/// ```
/// use gridwalk::{Cell, contest::turtle};
///
/// assert_eq!(turtle(2, 5)?, Some(vec![Cell::new(0, 1), Cell::new(1, 3)]));
/// assert_eq!(turtle(2, 4)?, None);
/// # Ok::<(), gridwalk::Error>(())
/// ```
///
/// # Errors
/// Refuses a size that [`Grid::board`] refuses.
pub fn turtle(h: u32, w: u32) -> Result<Option<Vec<Cell>>> {
    Grid::admit(h.into(), w.into())?;
    let block = |i| if h < w { Cell::new(i, 2 * i + 1) } else { Cell::new(2 * i + 1, i) };
    Ok((h.max(w) > 2 * h.min(w)).then(|| (0..h.min(w)).map(block).collect()))
}
