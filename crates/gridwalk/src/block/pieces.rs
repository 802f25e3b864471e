//! The pieces of a side: cells of its rectangles that hang together, walls included.
//!
//! One closed outline parts a piece from another, so the fewer pieces the easier the job.
//! Complexity: O(cells).

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::board::{Board, FREE, FROM, TO};
use crate::Heading;

pub(super) struct SidePiece {
    pub cells: Vec<u32>,
    /// Its sources or sinks, in reading order.
    pub edge: Vec<usize>,
    /// Between those and the cells between the sides. It has no more paths than this.
    pub moves: usize,
}

/// The pieces of `side`, [`FROM`] or [`TO`], that a path can use. Those with most moves come first.
pub(super) fn of_side(board: &Board, side: u8) -> Vec<SidePiece> {
    let mut seen = vec![false; board.flags.len()];
    let mut pieces = Vec::new();
    for &first in if side == FROM { &board.sources } else { &board.sinks } {
        if std::mem::replace(&mut seen[first], true) {
            continue;
        }
        let (mut piece, mut done) =
            (SidePiece { cells: vec![first as u32], edge: Vec::new(), moves: 0 }, 0);
        while let Some(at) = piece.cells.get(done).map(|&at| at as usize) {
            done += 1;
            let is_between = |&next: &usize| board.is_between(next);
            let moves = match side {
                FROM => board.ahead(at).filter(is_between).count(),
                _ => board.behind(at).filter(is_between).count(),
            };
            if moves > 0 && board.has(at, FREE) {
                piece.edge.push(at);
                piece.moves += moves;
            }
            for next in Heading::ALL.map(|heading| board.step(at, heading)) {
                if board.has(next, side) && !std::mem::replace(&mut seen[next], true) {
                    piece.cells.push(next as u32);
                }
            }
        }
        piece.edge.sort_unstable();
        pieces.extend((piece.moves > 0).then_some(piece));
    }
    pieces.sort_by_cached_key(|piece| Reverse(piece.moves));
    pieces
}

/// Joins each side's pieces by lines of wall where it can. No path enters a wall, so giving one to
/// a side changes no barrier.
pub(super) fn join_through_walls(board: &mut Board) {
    for side in [FROM, TO] {
        let pieces = of_side(board, side);
        if pieces.len() > 1 {
            join(board, side, &pieces);
        }
    }
}

/// All pieces spread through the walls at once, and two that meet are joined the way they came.
fn join(board: &mut Board, side: u8, pieces: &[SidePiece]) {
    const NOBODY: u32 = u32::MAX;
    let (mut owner, mut back) =
        (vec![NOBODY; board.flags.len()], vec![Heading::North; board.flags.len()]);
    let mut queue = VecDeque::new();
    for (number, piece) in (0..).zip(pieces) {
        piece.cells.iter().for_each(|&at| owner[at as usize] = number);
        queue.extend(&piece.cells);
    }
    let mut leaders: Vec<_> = (0..pieces.len()).collect();
    while let Some(at) = queue.pop_front().map(|at| at as usize) {
        for heading in Heading::ALL {
            let next = board.step(at, heading);
            if owner[next] != NOBODY {
                let [ours, theirs] = [at, next].map(|at| leader(&mut leaders, owner[at] as usize));
                leaders[theirs] = ours;
                for mut wall in [at, next].into_iter().filter(|_| ours != theirs) {
                    while !board.has(wall, side) {
                        board.flags[wall] = side;
                        wall = board.step(wall, back[wall]);
                    }
                }
            } else if board.flags[next] == 0 {
                (owner[next], back[next]) = (owner[at], heading.opposite());
                queue.push_back(next as u32);
            }
        }
    }
}

fn leader(leaders: &mut [usize], mut piece: usize) -> usize {
    while leaders[piece] != piece {
        leaders[piece] = leaders[leaders[piece]];
        piece = leaders[piece];
    }
    piece
}
