//! The corners from which the search for a chain starts. Complexity: O(cells).

use std::collections::HashMap;

use crate::Heading;
use crate::block::board::Board;
use crate::block::lattice::{Seam, corners, is_open};

/// A corner on the seam, and the level at which an outline starts from it.
#[derive(Clone, Copy)]
pub(super) struct Gate {
    pub corner: usize,
    pub level: i32,
}

/// A seam and its gates. Every outline that crosses the seam can be led through a gate.
pub(super) struct Gates {
    pub seam: Seam,
    /// In order along the seam.
    pub all: Vec<Gate>,
    numbers: HashMap<usize, usize>,
}

impl Gates {
    pub fn between(board: &Board, ends: [usize; 2]) -> Self {
        let seam = Seam::new(board, ends);
        let mut served = vec![false; board.flags.len()];
        let (mut all, mut level, mut last) = (Vec::new(), 0, None);
        for &cell in &seam.line {
            if let Some(last) = last.replace(cell) {
                level += seam.crossing(board, last, board.heading(last, cell));
            }
            for (corner, rise) in corners(board, cell).into_iter().zip(seam.rises(board, cell)) {
                // An outline comes to each block by an open edge, so a corner with none is no gate.
                let is_passable = Heading::ALL.into_iter().any(|way| is_open(board, corner, way));
                if !served[corner] && (is_passable || board.monotone) {
                    serve_along_walls(board, corner, &mut served);
                    all.push(Gate { corner, level: level + rise });
                }
            }
        }
        let numbers = all.iter().map(|gate| gate.corner).zip(0..).collect();
        Self { seam, all, numbers }
    }

    pub fn number_at(&self, corner: usize) -> Option<usize> {
        self.seam.is_near(corner).then(|| self.numbers.get(&corner).copied())?
    }
}

/// One gate serves all the corners that an outline can reach from it, and return from, for nothing.
fn serve_along_walls(board: &Board, gate: usize, served: &mut [bool]) {
    served[gate] = true;
    let mut stack = vec![gate];
    while let Some(corner) = stack.pop() {
        for heading in Heading::ALL {
            let next = board.step(corner, heading);
            if is_open_both_ways(board, corner, heading)
                && !std::mem::replace(&mut served[next], true)
            {
                stack.push(next);
            }
        }
    }
}

fn is_open_both_ways(board: &Board, corner: usize, heading: Heading) -> bool {
    is_open(board, corner, heading)
        && is_open(board, board.step(corner, heading), heading.opposite())
}
