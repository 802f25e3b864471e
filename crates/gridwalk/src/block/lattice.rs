//! The lattice of cell corners, along which a barrier's outline runs with the `from` side on its right.
//!
//! A corner has the index of the cell to its south-east. An outline follows an edge for nothing where
//! no legal move crosses that edge from right to left, and it follows any edge of a block.
//!
//! A closed outline parts two cells if it winds between them: if it crosses a [`Seam`], any line of
//! cells from one to the other, forward more often than backward. That count is its *level*.

use std::collections::{HashMap, VecDeque};

use super::board::{Board, FREE, FROM, TO, VOID};
use crate::Heading::{self, East, North, South, West};

/// The cells on the right and on the left of the edge that leaves `corner`.
fn beside(board: &Board, corner: usize, heading: Heading) -> (usize, usize) {
    let above = corner - board.stride;
    match heading {
        North => (above, above - 1),
        East => (corner, above),
        South => (corner - 1, corner),
        West => (above - 1, corner - 1),
    }
}

/// Whether an outline needs no block to follow this edge.
///
/// It never runs between two cells of one side, even if they are walls. That loses no barrier, and
/// keeps each piece of a side whole.
#[inline]
pub(super) fn is_open(board: &Board, corner: usize, heading: Heading) -> bool {
    let (right, left) = beside(board, corner, heading);
    let both = board.flags[right] & board.flags[left];
    both & (FROM | TO | VOID) == 0
        && (both & FREE == 0 || board.monotone && matches!(heading, North | East))
}

/// A line of cells from one side to the other, through as many walls as it can.
pub(super) struct Seam {
    pub line: Vec<usize>,
    /// For each cell of the seam, the heading of the next.
    onward: HashMap<usize, Heading>,
    /// A bit for each corner of a cell of the seam, which spares most look-ups.
    near: Vec<u64>,
}

impl Seam {
    pub fn new(board: &Board, ends: [usize; 2]) -> Self {
        let line = cheapest_line(board, ends);
        let mut near = vec![0; board.flags.len().div_ceil(64)];
        for corner in line.iter().flat_map(|&cell| corners(board, cell)) {
            near[corner / 64] |= 1 << (corner % 64);
        }
        let onward = line.array_windows().map(|&[a, b]| (a, board.heading(a, b))).collect();
        Self { line, onward, near }
    }

    /// Whether a corner is one of a cell of the seam.
    pub fn is_near(&self, corner: usize) -> bool {
        self.near[corner / 64] >> (corner % 64) & 1 == 1
    }

    /// The change of level along the edge that leaves `corner`.
    pub fn crossing(&self, board: &Board, corner: usize, heading: Heading) -> i32 {
        if !self.is_near(corner) {
            return 0;
        }
        let leads =
            |from, to| self.onward.get(&from).is_some_and(|&way| board.step(from, way) == to);
        let (right, left) = beside(board, corner, heading);
        i32::from(leads(right, left)) - i32::from(leads(left, right))
    }

    /// The level of each of a cell's [`corners`] over the first, going round the cell.
    #[inline]
    pub fn rises(&self, board: &Board, cell: usize) -> [i32; 4] {
        if !self.is_near(cell) {
            return [0; 4];
        }
        let [first, second, third, _] = corners(board, cell);
        let top = self.crossing(board, first, East);
        let side = top + self.crossing(board, second, South);
        [0, top, side, side + self.crossing(board, third, West)]
    }
}

/// The edge that a move crosses from right to left, as its first corner and its heading.
pub(super) fn edge_across(board: &Board, cell: usize, heading: Heading) -> (usize, Heading) {
    (corners(board, cell)[heading as usize], Heading::ALL[(heading as usize + 1) % 4])
}

/// Clockwise from the north-west.
pub(super) fn corners(board: &Board, cell: usize) -> [usize; 4] {
    [cell, cell + 1, cell + board.stride + 1, cell + board.stride]
}

/// The cells that have `corner` as their first, second, third and fourth.
pub(super) fn cells_at(board: &Board, corner: usize) -> [usize; 4] {
    [corner, corner - 1, corner - board.stride - 1, corner - board.stride]
}

/// The line with the fewest free cells between the sides, by a 0-1 breadth-first search.
fn cheapest_line(board: &Board, [from, to]: [usize; 2]) -> Vec<usize> {
    // A cell costs the same from every neighbour, so the first to find it is the cheapest.
    let mut back = vec![None; board.flags.len()];
    let (mut cheap, mut dear) = (VecDeque::from([from]), VecDeque::new());
    while back[to].is_none() {
        if cheap.is_empty() {
            std::mem::swap(&mut cheap, &mut dear);
        }
        let at = cheap.pop_front().expect("the board is one piece");
        for heading in Heading::ALL {
            let next = board.step(at, heading);
            if back[next].is_none() && !board.has(next, VOID) {
                back[next] = Some(heading.opposite());
                if board.is_between(next) { &mut dear } else { &mut cheap }.push_back(next);
            }
        }
    }
    let before = |&at: &usize| back[at].filter(|_| at != from).map(|way| board.step(at, way));
    let mut line: Vec<_> = std::iter::successors(Some(to), before).collect();
    line.reverse();
    line
}
