//! A case of the branch and bound: the barriers that agree with some decisions.

use std::ops::Range;
use std::rc::Rc;

use super::gates::Gates;
use crate::block::board::{BLOCKABLE, Board, FREE};

#[derive(Clone, Default)]
pub(super) struct Case {
    /// None of its barriers has fewer blocks.
    pub bound: usize,
    /// They all hold the first `placed_count` of these, a list that sibling cases share.
    pub placed: Rc<[usize]>,
    pub placed_count: usize,
    /// They hold none of these.
    pub banned: Vec<usize>,
    /// Their chain passes one of these gates. A new seam is drawn if there are none.
    pub gates: Option<(Rc<Gates>, Range<usize>)>,
}

impl Case {
    pub fn placed(&self) -> &[usize] {
        &self.placed[..self.placed_count]
    }

    pub fn banning(&self, cell: usize) -> Self {
        Self { banned: [&self.banned[..], &[cell]].concat(), ..self.clone() }
    }

    /// Splits on a good chain that parts only some pieces of the sides: a barrier lacks a first one
    /// of its blocks, or has them all.
    pub fn by_first_left_out(&self, chain: &[usize]) -> Vec<Self> {
        let placed: Rc<[usize]> = [self.placed(), chain].concat().into();
        let with_first = |count| Self {
            placed: Rc::clone(&placed),
            placed_count: self.placed_count + count,
            ..self.clone()
        };
        let lacking = chain.iter().enumerate().map(|(count, &at)| with_first(count).banning(at));
        lacking.chain([with_first(chain.len())]).collect()
    }

    /// Writes the decisions on the board, and returns each changed cell with its old flags.
    pub fn impose(&self, board: &mut Board) -> Vec<(usize, u8)> {
        let beside_placed = self.placed().iter().flat_map(|&at| board.ring(at));
        let decided = beside_placed.chain(self.placed().iter().chain(&self.banned).copied());
        let saved: Vec<_> = decided.map(|at| (at, board.flags[at])).collect();
        saved.iter().for_each(|&(at, _)| board.flags[at] &= !BLOCKABLE);
        self.placed().iter().for_each(|&at| board.flags[at] &= !FREE);
        saved
    }
}
