//! Opens a closed walk, so that it ends elsewhere.
//!
//! Driving one more path from the start to the end gives both an odd number of passes. Where the
//! path follows an edge that is driven twice, it saves a move instead of adding one.

use std::collections::VecDeque;

use crate::Heading;
use crate::cover::cells::tour::board::{Board, Role};

/// The path from `start` with the fewest edges that add a move, and its end: `end`, or else the
/// work cell whose path saves the most.
pub fn opening_path(board: &Board, start: usize, end: Option<usize>) -> (Vec<Heading>, usize) {
    let mut came: Vec<Option<Heading>> = vec![None; board.cells.len()];
    let mut queue = VecDeque::from([(start, Heading::North, 0_i64)]);
    let mut best = (i64::MIN, start);
    while let Some((at, heading, promise)) = queue.pop_front() {
        if came[at].is_some() {
            continue;
        }
        came[at] = Some(heading);
        if end.map_or(board.cells[at].role() == Role::Work && promise > best.0, |end| end == at) {
            best = (promise, at);
        }
        for (side, over) in board.neighbours(at).filter(|&(_, over)| came[over].is_none()) {
            // The search will mend most of the moves that the path adds, so they count for little.
            if board.cells[at].uses(side) == 2 {
                queue.push_front((over, Heading::ALL[side], promise + 20));
            } else {
                queue.push_back((over, Heading::ALL[side], promise - 1));
            }
        }
    }
    let (mut path, mut at) = (Vec::new(), best.1);
    while let Some(heading) = came[at].filter(|_| at != start) {
        path.push(heading);
        at = board.next(at, heading.opposite() as usize);
    }
    path.reverse();
    (path, best.1)
}
