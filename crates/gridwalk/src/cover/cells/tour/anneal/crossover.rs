//! The best of two walks, patch by patch.
//!
//! The edges on which two boards differ fall into patches that share no cell. Each can be taken
//! from either board without regard to the others, as far as the price goes.

use super::edit::{Editor, RepairLimits};
use crate::cover::cells::tour::board::{Board, Prices};

const PATIENCE: RepairLimits = RepairLimits { cells: 10_000, repairs: 5 };

/// `base` with each patch of `donor` that is cheaper and leaves it one walk.
pub fn crossover(base: Board, donor: &Board, prices: &Prices) -> Board {
    let mut editor = Editor::new(base, Some(PATIENCE));
    let mut patch_of = vec![None; donor.cells.len()];
    let mut edge = Vec::new();
    for first in 0..donor.cells.len() {
        if patch_of[first].is_some() || editor.board.cells[first] == donor.cells[first] {
            continue;
        }
        // A splice can link a patch to one that was turned down, which is not gone through again.
        let mut is_new = true;
        edge.push(first);
        while let Some(at) = edge.pop() {
            if *patch_of[at].get_or_insert(first as u32) != first as u32 {
                is_new = false;
                continue;
            }
            let (own, other) = (editor.board.cells[at], donor.cells[at]);
            let differing =
                donor.neighbours(at).filter(|&(side, _)| own.uses(side) != other.uses(side));
            edge.extend(differing.map(|(_, over)| over));
            editor.board.cells[at] = other;
            editor.note(at);
        }
        if is_new && editor.extra(prices) < 0 { editor.settle(prices, -1) } else { editor.undo() }
    }
    editor.board
}
