//! The `tour` problem: a walk around a spanning tree of the free blocks.
//!
//! The tree holds every run of free blocks in a row, and one link up or down for each run but the
//! first. Both finding it and walking round it work on bit masks, never on single cells.
//!
//! Complexity: O(rows + runs) operations on whole rows, and the bytes of the answer.

mod tree;
mod walk;

use super::Blocks;

/// The moves that leave the top-left cell, enter every free cell exactly once, and end there again.
/// There are none if the free blocks are not connected.
///
/// The moves are ASCII letters. They come as bytes because making a `String` of them would add a
/// fifth to the time.
///
/// ```
/// use gridwalk::contest::{Blocks, check_tour, tour};
///
/// let mut blocks = Blocks::new("**")?;
/// blocks.push_row("*#")?;
/// let moves = tour(&blocks);
/// assert_eq!(moves.as_ref().map(Vec::len), Some(12));
/// check_tour(&blocks, moves.as_deref())?;
/// # Ok::<(), gridwalk::Error>(())
/// ```
pub fn tour(blocks: &Blocks) -> Option<Vec<u8>> {
    let links = tree::links(&blocks.free)?;
    Some(walk::around(&blocks.free, &links))
}
