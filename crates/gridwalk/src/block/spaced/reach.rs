//! Flood fills for the spaced search: where a block can help, and where a path gets through.
//!
//! Complexity: O(cells) each.

use crate::block::board::{BLOCKABLE, Board, FREE};
use crate::error::{Error, Result};

/// Walls up each cell that no path between the sides uses, and marks those that a smallest spaced
/// barrier can hold.
///
/// # Errors
/// The job is impossible if some path has no such cell.
pub(super) fn keep_useful_cells(board: &mut Board) -> Result<()> {
    let after_source = reached(board, &board.sources, |at| board.ahead(at));
    let before_sink = reached(board, &board.sinks, |at| board.behind(at));
    for at in 0..board.flags.len() {
        if board.is_between(at) && !(after_source[at] && before_sink[at]) {
            board.flags[at] &= !FREE;
        }
    }
    let mut useful = Vec::new();
    for at in 0..board.flags.len() {
        if board.is_between(at) && (board.monotone || is_narrow(board, at)) {
            board.flags[at] |= BLOCKABLE;
            useful.push(at);
        }
    }
    let Some(ends) = Flood::new(board.flags.len()).leak(board, &useful) else { return Ok(()) };
    let [from, to] = ends.map(|at| board.cell(at));
    Err(Error::impossible(format!(
        "no spaced barrier exists: a block that touches no other closes only a gap one cell wide, and a path from {from} to {to} passes no such gap"
    )))
}

fn reached<I: Iterator<Item = usize>>(
    board: &Board,
    starts: &[usize],
    moves: impl Fn(usize) -> I,
) -> Vec<bool> {
    let mut reached = vec![false; board.flags.len()];
    let mut stack = starts.to_vec();
    while let Some(at) = stack.pop() {
        stack.extend(moves(at).filter(|&next| {
            board.is_between(next) && !std::mem::replace(&mut reached[next], true)
        }));
    }
    reached
}

/// Whether walls part the cell's free neighbours. If not, a path can step round a block there, for
/// the ring of cells around a spaced block holds no other.
fn is_narrow(board: &Board, at: usize) -> bool {
    let free = board.ring(at).map(|cell| board.has(cell, FREE));
    let ends_an_arc = |&side: &usize| free[side] && !(free[side + 1] && free[(side + 2) % 8]);
    [0, 2, 4, 6].into_iter().filter(ends_an_arc).count() >= 2
}

/// The buffers of a search for a path, whose cost is that of the cells it sees.
pub(super) struct Flood {
    closed: Vec<bool>,
    queue: Vec<u32>,
}

impl Flood {
    pub fn new(cells: usize) -> Self {
        Self { closed: vec![false; cells], queue: Vec::new() }
    }

    /// The ends of a path between the sides that avoids `blocks`.
    pub fn leak(&mut self, board: &Board, blocks: &[usize]) -> Option<[usize; 2]> {
        self.path(board, &board.sources, &board.sinks, blocks)
    }

    /// The ends of a path from one of `sources` to one of the sorted `sinks` that avoids `blocks`.
    pub fn path(
        &mut self,
        board: &Board,
        sources: &[usize],
        sinks: &[usize],
        blocks: &[usize],
    ) -> Option<[usize; 2]> {
        self.queue.drain(..).for_each(|at| self.closed[at as usize] = false);
        blocks.iter().for_each(|&at| self.close(at));
        sources.iter().find_map(|&source| Some([source, self.sink_after(board, source, sinks)?]))
    }

    /// The work of the last search.
    pub fn steps(&self) -> usize {
        self.queue.len()
    }

    fn close(&mut self, at: usize) {
        self.closed[at] = true;
        self.queue.push(at as u32);
    }

    fn sink_after(&mut self, board: &Board, source: usize, sinks: &[usize]) -> Option<usize> {
        let mut done = self.queue.len();
        self.close(source);
        while let Some(&at) = self.queue.get(done) {
            done += 1;
            for next in board.ahead(at as usize) {
                if board.is_sink(next) && sinks.binary_search(&next).is_ok() {
                    return Some(next);
                }
                if board.is_between(next) && !self.closed[next] {
                    self.close(next);
                }
            }
        }
        None
    }
}
