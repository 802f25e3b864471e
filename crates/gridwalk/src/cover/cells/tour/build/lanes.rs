//! The first cover: 2×2 blocks, merged into the fewest straight double lanes.
//!
//! Joining this cover is spanning-tree coverage, so it enters no cell twice on a map of such
//! blocks. Two neighbouring full blocks can be linked; a link along a row conflicts with a link
//! along a column that shares a block. The most links without a conflict give the fewest lanes,
//! and König's theorem reads them off a maximum matching of the conflicts.

use crate::cover::cells::tour::board::{Board, Role};
use crate::cover::cells::tour::graph::Matching;

/// The board's row and column of the first block's corner.
pub type Shift = (usize, usize);
/// As spanning-tree planners align their blocks.
pub const MAP_CORNER: Shift = (1, 1);

/// Drives a closed walk through the work cells of each lane, and of each block that is not full.
/// `go_on` limits the matching; if it runs out, all lanes follow the rows.
pub fn lay_lanes(board: &mut Board, shift: Shift, go_on: impl Fn(u64) -> bool) {
    let blocks = Squares::new(board, shift);
    let links = blocks.links(go_on);
    for block in 0..blocks.full.len() {
        let Some(corner) = blocks.corner(board, block) else { continue };
        let ring = [corner, corner + 1, corner + 1 + board.stride, corner + board.stride];
        let work = ring.map(|at| is_work(board, at));
        let linked = [
            links[2 * (block - blocks.width)],
            links[2 * block + 1],
            links[2 * block],
            links[2 * block - 1],
        ];
        for (side, linked) in linked.into_iter().enumerate() {
            // The ring's edge from corner `side` runs along that side of the block.
            let (from, to) = (side, (side + 1) % 4);
            if !linked && work[from] && work[to] {
                board.drive(ring[from], to, if blocks.full[block] { 1 } else { 2 });
            } else if linked && (side == 1 || side == 2) {
                board.drive(ring[from], side, 1);
                board.drive(ring[to], side, 1);
            }
        }
    }
}

/// Of the four ways to align blocks, the one with the most full blocks.
pub fn fullest_shift(board: &Board) -> Shift {
    let mut counts = [[0_usize; 2]; 2];
    for row in 1..board.rows() - 1 {
        for col in 1..board.stride - 1 {
            counts[row % 2][col % 2] += usize::from(is_full(board, row * board.stride + col));
        }
    }
    let shifts = [(0, 0), (0, 1), (1, 0), MAP_CORNER];
    shifts.into_iter().max_by_key(|&(row, col)| counts[row][col]).expect("there are four")
}

fn is_full(board: &Board, corner: usize) -> bool {
    [0, 1, board.stride, board.stride + 1].iter().all(|offset| is_work(board, corner + offset))
}

fn is_work(board: &Board, at: usize) -> bool {
    matches!(board.cells[at].role(), Role::Work | Role::Home)
}

/// The blocks in reading order, with a border of empty ones.
struct Squares {
    full: Vec<bool>,
    width: usize,
    shift: Shift,
}

impl Squares {
    fn new(board: &Board, shift: Shift) -> Self {
        let width = board.stride / 2 + 3;
        let mut blocks = Self { full: Vec::new(), width, shift };
        let all = 0..width * (board.rows() / 2 + 3);
        blocks.full = all
            .map(|block| blocks.corner(board, block).is_some_and(|at| is_full(board, at)))
            .collect();
        blocks
    }

    /// The top-left cell of a block that lies on the board.
    fn corner(&self, board: &Board, block: usize) -> Option<usize> {
        let row = 2 * (block / self.width).checked_sub(1)? + self.shift.0;
        let col = 2 * (block % self.width).checked_sub(1)? + self.shift.1;
        (col + 1 < board.stride && (row + 1) * board.stride < board.cells.len())
            .then_some(row * board.stride + col)
    }

    /// Whether each block is linked to the one below (at `2 * block`) and to the right (the next).
    fn links(&self, go_on: impl Fn(u64) -> bool) -> Vec<bool> {
        let (width, count) = (self.width, 2 * self.full.len());
        let exists =
            |link: usize| self.full[link / 2] && self.full[link / 2 + [width, 1][link % 2]];
        let possible: Vec<bool> = (0..count).map(exists).collect();
        let along_rows = || (0..count).map(|link| possible[link] && link % 2 == 1).collect();
        if !go_on(0) {
            return along_rows();
        }
        // From a link along a row to the links down from, and down to, each of its two blocks.
        let steps = [-1, 1, -1 - 2 * width as isize, 1 - 2 * width as isize];
        let conflict = |link: usize, side: usize| {
            link.wrapping_add_signed(if link % 2 == 1 { steps[side] } else { -steps[side ^ 2] })
        };
        let conflicts = |link: usize| {
            (0..4)
                .map(|side| u8::from(possible[link] && possible[conflict(link, side)]) << side)
                .sum()
        };
        let mut matching =
            Matching::new((0..count).map(conflicts).collect(), vec![1; count], conflict);
        let rows: Vec<u32> =
            (1..count as u32).step_by(2).filter(|&link| possible[link as usize]).collect();
        for &link in &rows {
            [2, 3, 0, 1].into_iter().for_each(|side| matching.offer(link as usize, side));
        }
        match matching.maximise(rows, go_on) {
            Some(reached) => {
                (0..count).map(|link| possible[link] && reached[link] == (link % 2 == 1)).collect()
            }
            None => along_rows(),
        }
    }
}
