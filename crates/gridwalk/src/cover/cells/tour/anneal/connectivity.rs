//! Whether a change to a connected board has left it connected.
//!
//! It has if whatever the changed cells connected before is connected still. Most changes show
//! that within those cells. For the rest, the walk is followed outwards from all of them at once,
//! so the work is in proportion to the shorter strands and not to the board.

use crate::cover::cells::tour::board::{Board, Role, State, sides};
use crate::sets::Sets;

pub enum Verdict {
    Connected,
    /// A piece has come off; [`Connectivity::piece`] lists it.
    Split,
    /// The strands are longer than is worth following.
    Unknown,
}

/// Each cell has a node for each axis, `2 * place + axis`, since a crossing holds two strands.
/// A group is the nodes found from one node of a changed cell.
#[derive(Default)]
pub struct Connectivity {
    /// For each node, `base` plus its group if this search has found it.
    marks: Vec<u32>,
    base: u32,
    groups: u32,
    /// Found nodes, each with the sides still to follow and its group.
    queue: Vec<(u32, u8, u32)>,
    /// Groups that are connected on the board as it is.
    now: Sets,
    /// Groups that are connected now, or were through the changed cells.
    ever: Sets,
    /// How many more sets `now` has than `ever`.
    gap: i32,
    /// For each root of `now`, its nodes that wait in the queue.
    waiting: Vec<i32>,
    closed: usize,
}

impl Connectivity {
    pub fn new(places: usize) -> Self {
        Self { marks: vec![0; 2 * places], base: 1, ..Self::default() }
    }

    /// `changed` lists, once each, every place where `board` differs from `before`.
    pub fn test(
        &mut self,
        board: &Board,
        before: &[State],
        changed: &[u32],
        patience: usize,
    ) -> Verdict {
        let rim = self.seed(board, before, changed);
        let seeds = self.queue.len();
        for next in 0..seeds {
            self.follow(board, next, rim);
        }
        let mut next = seeds;
        let mut closed = (0..seeds).find_map(|seed| self.closed_root(self.queue[seed].2 as usize));
        while closed.is_none() && self.gap > 0 && next < patience.min(self.queue.len()) {
            let root = self.follow(board, next, rim);
            closed = Some(root).filter(|&root| self.waiting[root] == 0);
            next += 1;
        }
        match closed {
            Some(root)
                if (0..seeds).any(|seed| self.now.root(self.queue[seed].2 as usize) != root) =>
            {
                self.closed = root;
                Verdict::Split
            }
            // Work is never dropped, so a piece that holds all the changes is the whole walk, unless
            // it is a new loop on transit ground.
            Some(_) if changed.iter().all(|&at| before[at as usize].used_sides() == 0) => {
                Verdict::Unknown
            }
            None if self.gap > 0 => Verdict::Unknown,
            _ => Verdict::Connected,
        }
    }

    /// How many nodes the last test found.
    pub fn found(&self) -> usize {
        self.queue.len()
    }

    /// The places of the piece that has come off.
    pub fn piece(&mut self, places: &mut Vec<usize>) {
        places.clear();
        for &(node, _, group) in &self.queue {
            if self.now.root(group as usize) == self.closed {
                places.push(node as usize / 2);
            }
        }
    }

    /// Whether a strand belongs to the piece that has come off.
    pub fn in_piece(&mut self, at: usize, axis: usize) -> bool {
        self.group(2 * at + axis).is_some_and(|group| self.now.root(group) == self.closed)
    }

    fn group(&self, node: usize) -> Option<usize> {
        self.marks[node].checked_sub(self.base).map(|group| group as usize)
    }

    fn closed_root(&mut self, group: usize) -> Option<usize> {
        Some(self.now.root(group)).filter(|&root| self.waiting[root] == 0)
    }

    /// Starts a search from the changed cells. Returns the group of the rim.
    fn seed(&mut self, board: &Board, before: &[State], changed: &[u32]) -> usize {
        let rim = 2 * changed.len();
        self.base += std::mem::replace(&mut self.groups, rim as u32 + 1);
        if self.base > u32::MAX / 2 {
            self.marks.fill(0);
            self.base = 1;
        }
        self.queue.clear();
        self.now.reset(rim + 1);
        self.ever.reset(rim + 1);
        self.waiting.clear();
        self.waiting.resize(rim + 1, 0);
        self.waiting[rim] = 1;
        self.gap = 0;
        for (number, &at) in changed.iter().enumerate() {
            self.marks[2 * at as usize] = self.base + 2 * number as u32;
            self.marks[2 * at as usize + 1] = self.base + 2 * number as u32 + 1;
        }
        for (number, &at) in changed.iter().enumerate() {
            let (at, group) = (at as usize, 2 * number);
            let (old, new) = (before[at], board.cells[at]);
            if !old.is_crossing() {
                self.gap += i32::from(self.ever.unite(group, group + 1));
            }
            for side in sides(old.used_sides() & 0b0110) {
                if let Some(other) = self.group(2 * board.next(at, side) + side % 2) {
                    self.gap += i32::from(self.ever.unite(group + side % 2, other));
                }
            }
            if new.is_crossing() {
                self.enqueue(2 * at, 0b0101, group);
                self.enqueue(2 * at + 1, 0b1010, group + 1);
                continue;
            }
            self.connect(group, group + 1);
            if new.used_sides() == 0 {
                // A cell that the walk has left is a set of its own, which needs no connection.
                self.gap -= 1;
            } else {
                self.enqueue(2 * at, new.used_sides(), group);
            }
        }
        rim
    }

    fn enqueue(&mut self, node: usize, sides: u32, root: usize) {
        self.queue.push((node as u32, sides as u8, root as u32));
        self.waiting[root] += 1;
    }

    /// Returns the root of both.
    fn connect(&mut self, a: usize, b: usize) -> usize {
        let (a, b) = (self.now.root(a), self.now.root(b));
        if self.now.unite(a, b) {
            self.waiting[a.min(b)] += self.waiting[a.max(b)];
            self.gap += i32::from(self.ever.unite(a, b)) - 1;
        }
        a.min(b)
    }

    /// Follows the edges of a queued node, and returns the root of its group.
    #[inline]
    fn follow(&mut self, board: &Board, number: usize, rim: usize) -> usize {
        let (node, exits, group) = self.queue[number];
        let mut root = self.now.root(group as usize);
        self.waiting[root] -= 1;
        for side in sides(exits) {
            let over = board.next(node as usize / 2, side);
            let (state, node) = (board.cells[over], 2 * over + side % 2);
            if let Some(other) = self.group(node) {
                root = self.connect(root, other);
            } else if state.role() == Role::Rim {
                root = self.connect(root, rim);
            } else if state.is_crossing() {
                self.marks[node] = self.base + root as u32;
                self.enqueue(node, 1 << side, root);
            } else {
                self.marks[2 * over..2 * over + 2].fill(self.base + root as u32);
                self.enqueue(node, state.used_sides() & !(1 << (side ^ 2)), root);
            }
        }
        root
    }
}
