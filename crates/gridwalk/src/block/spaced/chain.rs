//! The shortest chain of blocks that takes an outline from a gate to a gate one level up.
//!
//! The search is breadth first over blocks. From each it floods the corners that the outline reaches
//! for nothing, and there it may take any block that does not touch the last.
//!
//! A chain can dodge that rule with a needless block between two that touch. The first of the two is
//! then *watched*: later searches remember it for a few links, and tell chains apart by it. Watching
//! every block from the start would multiply the states for nothing.
//!
//! Guarantee: under [`Rules::Relaxed`], no spaced barrier through these gates is shorter.
//! Complexity: O(cells) for each level and each set of watched blocks that meet.

use std::collections::HashMap;
use std::ops::Range;

use super::budget::{Budget, OutOfEffort};
use super::gates::Gates;
use crate::Heading;
use crate::block::board::{BLOCKABLE, Board};
use crate::block::lattice;

/// The links for which a watched block is remembered, its own included.
const MEMORY: usize = 4;
/// How many of its latest blocks a greedy chain tests for touching the next.
const GREEDY_LOOK_BACK: usize = 8;
/// A search that needs more marks than this ends as one out of effort does, within about 2 GiB.
const MOST_MARKS: usize = 1 << 26;
/// Ends a list. The first item of each arena is a dummy, and cell 0 is off the map.
const NONE: u32 = 0;

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Rules {
    /// The chain is a lower bound, but blocks that are not next to each other in it may touch.
    Relaxed,
    /// Its blocks seldom touch, but a shorter chain may be missed.
    Greedy,
}

pub(super) struct Chain {
    /// No chain is shorter.
    pub length: usize,
    /// In order. They close a loop if the two gates are one.
    pub blocks: Vec<usize>,
    pub first_gate: usize,
    pub last_gate: usize,
}

/// The watched blocks among the last few, newest first, with [`NONE`] for each other block.
type Memory = [u32; MEMORY];

/// A chain, as its last block and the chain before. One with no parent is a gate, and has no block.
#[derive(Clone, Copy, Default)]
struct Link {
    /// The block, or the gate's corner.
    at: u32,
    /// Of `at`, which saves a division.
    row: u32,
    parent: u32,
    /// At the corner `at`.
    level: i32,
    memory: u32,
    /// The link before this one on the same cell.
    rival: u32,
}

/// Records that a chain has reached a corner.
#[derive(Clone, Copy, Default)]
struct Mark {
    link: u32,
    level: i32,
    /// The mark before this one on the same corner.
    rival: u32,
}

/// The buffers of the search, and what it has learnt.
pub(super) struct ChainSearch {
    watched: Vec<bool>,
    links: Vec<Link>,
    marks: Vec<Mark>,
    memories: Vec<Memory>,
    /// The newest link on each cell.
    link_on: Vec<u32>,
    /// The newest mark on each corner.
    mark_on: Vec<u32>,
    marked: Vec<u32>,
    stack: Vec<(usize, i32)>,
}

impl ChainSearch {
    pub fn new(cells: usize) -> Self {
        Self {
            watched: vec![false; cells],
            links: vec![Link::default()],
            marks: vec![Mark::default()],
            memories: vec![Memory::default()],
            link_on: vec![NONE; cells],
            mark_on: vec![NONE; cells],
            marked: Vec::new(),
            stack: Vec::new(),
        }
    }

    /// Watches each block that one of the next few touches. Returns whether any is newly watched.
    pub fn learn(&mut self, board: &Board, blocks: &[usize]) -> bool {
        let mut learnt = false;
        for (index, &block) in blocks.iter().enumerate() {
            if blocks[index + 1..].iter().take(MEMORY).any(|&later| board.touch(block, later)) {
                learnt |= !std::mem::replace(&mut self.watched[block], true);
            }
        }
        learnt
    }

    /// The shortest chain between two gates in `range`, unless it would have `too_long` blocks or more.
    pub fn shortest(
        &mut self,
        board: &Board,
        gates: &Gates,
        range: Range<usize>,
        rules: Rules,
        too_long: usize,
        budget: &mut Budget<'_>,
    ) -> Result<Option<Chain>, OutOfEffort> {
        self.clear();
        self.links.extend(gates.all[range.clone()].iter().map(|gate| Link {
            at: gate.corner as u32,
            level: gate.level,
            ..Link::default()
        }));
        let mut highest = self.links.iter().map(|link| link.level).max().unwrap_or(0);
        let mut layer = 1..self.links.len();
        for length in 0..too_long {
            for link in layer.start as u32..layer.end as u32 {
                let marks = self.marks.len();
                let arrival = self.flood(board, gates, link, &range, rules);
                budget.spend(4 + 3 * (self.marks.len() - marks))?;
                if self.marks.len() > MOST_MARKS {
                    return Err(OutOfEffort);
                }
                // A chain may also wind for ever on a loop from which it cannot reach the gates.
                let level = self.links[link as usize].level;
                let stray_loop = if level > highest { self.stray_loop(link) } else { None };
                highest = highest.max(level);
                if arrival.is_some() || stray_loop.is_some() {
                    let mut blocks: Vec<_> =
                        self.ancestry(link).map(|link| link.at as usize).collect();
                    let first_gate = blocks.pop().and_then(|corner| gates.number_at(corner));
                    let first_gate = first_gate.expect("a chain starts at a gate");
                    if let (None, Some(stray_loop)) = (arrival, stray_loop) {
                        blocks = blocks[stray_loop].to_vec();
                    }
                    blocks.reverse();
                    let last_gate = arrival.unwrap_or(first_gate);
                    return Ok(Some(Chain { length, blocks, first_gate, last_gate }));
                }
            }
            layer = layer.end..self.links.len();
            if layer.is_empty() {
                break;
            }
        }
        Ok(None)
    }

    fn clear(&mut self) {
        self.links.drain(1..).for_each(|link| self.link_on[link.at as usize] = NONE);
        self.marked.drain(..).for_each(|corner| self.mark_on[corner as usize] = NONE);
        self.marks.truncate(1);
        self.memories.truncate(1);
        self.stack.clear();
    }

    /// A link and those before it, back to the gate.
    fn ancestry(&self, link: u32) -> impl Iterator<Item = &Link> {
        let parent =
            |link: &&Link| (link.parent != NONE).then(|| &self.links[link.parent as usize]);
        std::iter::successors(Some(&self.links[link as usize]), parent)
    }

    /// The part of a link's ancestry between two visits to one block, the later at a higher level.
    fn stray_loop(&self, link: u32) -> Option<Range<usize>> {
        let mut later = HashMap::new();
        self.ancestry(link).filter(|link| link.parent != NONE).enumerate().find_map(
            |(index, link)| {
                let (start, level) = later.insert(link.at, (index, link.level))?;
                (level > link.level).then_some(start..index)
            },
        )
    }

    /// Follows the outline from a link, and adds the links after it. Returns a gate that it has
    /// reached one level up.
    fn flood(
        &mut self,
        board: &Board,
        gates: &Gates,
        number: u32,
        range: &Range<usize>,
        rules: Rules,
    ) -> Option<usize> {
        let (seam, link) = (&gates.seam, self.links[number as usize]);
        let at = link.at as usize;
        let corners = lattice::corners(board, at).into_iter().zip(seam.rises(board, at));
        for (corner, rise) in corners.take(if link.parent == NONE { 1 } else { 4 }) {
            self.reach(board, number, corner, link.level + rise);
        }
        while let Some((corner, level)) = self.stack.pop() {
            let gate = gates.number_at(corner).filter(|gate| range.contains(gate));
            if gate.is_some_and(|gate| level > gates.all[gate].level) {
                return gate;
            }
            for (index, cell) in lattice::cells_at(board, corner).into_iter().enumerate() {
                if board.has(cell, BLOCKABLE) && (link.parent == NONE || !board.touch(at, cell)) {
                    self.extend(board, number, cell, level - seam.rises(board, cell)[index], rules);
                }
            }
            for heading in Heading::ALL {
                if lattice::is_open(board, corner, heading) {
                    let level = level + seam.crossing(board, corner, heading);
                    self.reach(board, number, board.step(corner, heading), level);
                }
            }
        }
        None
    }

    /// Marks a corner for the flood, unless earlier chains there can take every block that this can.
    fn reach(&mut self, board: &Board, number: u32, corner: usize, level: i32) {
        let link = &self.links[number as usize];
        let place = |link: &Link| [link.row, link.at - link.row * board.stride as u32];
        let own = place(link);
        // The cells that touch every earlier last block lie from `most` − 1 to `least` + 1.
        let (mut least, mut most) = ([u32::MAX - 2; 2], [0; 2]);
        let mut earlier = self.mark_on[corner];
        while earlier != NONE {
            let mark = self.marks[earlier as usize];
            let rival = &self.links[mark.link as usize];
            if mark.level >= level
                && self.is_within(rival.memory, &self.memories[link.memory as usize])
            {
                let place = place(rival);
                least = [0, 1].map(|axis| least[axis].min(place[axis]));
                most = [0, 1].map(|axis| most[axis].max(place[axis]));
                let none_barred = (0..2).any(|axis| most[axis] > least[axis] + 2);
                let all_barred_here =
                    (0..2).all(|axis| (least[axis]..=most[axis]).contains(&own[axis]));
                if rival.parent == NONE || none_barred || (all_barred_here && link.parent != NONE) {
                    return;
                }
            }
            earlier = mark.rival;
        }
        let rival = std::mem::replace(&mut self.mark_on[corner], self.marks.len() as u32);
        if rival == NONE {
            self.marked.push(corner as u32);
        }
        self.marks.push(Mark { link: number, level, rival });
        self.stack.push((corner, level));
    }

    /// Adds a block to a chain, unless the rules forbid it or an earlier chain there is as good.
    fn extend(&mut self, board: &Board, parent: u32, cell: usize, level: i32, rules: Rules) {
        let before = self.memories[self.links[parent as usize].memory as usize];
        let mut memory = before;
        memory.rotate_right(1);
        memory[0] = if rules == Rules::Relaxed && self.watched[cell] { cell as u32 } else { NONE };
        let mut earlier = self.link_on[cell];
        while earlier != NONE {
            let rival = &self.links[earlier as usize];
            if rival.level >= level && self.is_within(rival.memory, &memory) {
                return;
            }
            earlier = rival.rival;
        }
        let touches = |block: u32| board.touch(block as usize, cell);
        let is_barred = match rules {
            Rules::Relaxed => before.into_iter().any(touches),
            Rules::Greedy => self
                .ancestry(parent)
                .take(GREEDY_LOOK_BACK)
                .any(|link| link.parent != NONE && touches(link.at)),
        };
        if is_barred {
            return;
        }
        let mut link = Link {
            at: cell as u32,
            row: cell as u32 / board.stride as u32,
            parent,
            level,
            ..Link::default()
        };
        link.rival = std::mem::replace(&mut self.link_on[cell], self.links.len() as u32);
        if memory != Memory::default() {
            link.memory = self.memories.len() as u32;
            self.memories.push(memory);
        }
        self.links.push(link);
    }

    fn is_within(&self, part: u32, whole: &Memory) -> bool {
        part == NONE
            || self.memories[part as usize]
                .iter()
                .all(|block| *block == NONE || whole.contains(block))
    }
}
