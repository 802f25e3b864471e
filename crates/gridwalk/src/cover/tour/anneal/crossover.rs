//! The best of two walks, patch by patch.
//!
//! The edges on which two boards differ fall into patches that share no cell. Each can be taken
//! from either board without regard to the others, as far as the price goes.

use super::edit::{Editor, Patience};
use crate::cover::tour::walk::{Board, Prices};

const PATIENCE: Patience = Patience { cells: 10_000, repairs: 5 };

/// `base` with each patch of `donor` that is cheaper and leaves it one walk.
pub fn crossover(base: Board, donor: &Board, prices: &Prices) -> Board {
    let mut editor = Editor::new(base, PATIENCE);
    let mut tried = vec![false; donor.cells.len()];
    let mut patch = Vec::new();
    for first in 0..donor.cells.len() {
        if tried[first] || editor.board.cells[first] == donor.cells[first] {
            continue;
        }
        patch.push(first);
        while let Some(at) = patch.pop() {
            let (own, other) = (editor.board.cells[at], donor.cells[at]);
            patch.extend(
                donor
                    .neighbours(at)
                    .filter(|&(side, _)| own.uses(side) != other.uses(side))
                    .map(|(_, over)| over),
            );
            editor.board.cells[at] = other;
            editor.note(at);
            tried[at] = true;
        }
        if editor.extra(prices) < 0 { editor.settle(prices, -1) } else { editor.undo() }
    }
    editor.board
}
