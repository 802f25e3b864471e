//! A walk that knows how many cells it counts, and the ways to bring that to an exact number.
//!
//! A bump replaces one move by three, round a unit square: two more cells at no waste. Every
//! operation is one pass, O(moves), but for the search that `sprout` makes.

use std::collections::VecDeque;

use super::problem::Problem;
use crate::cover::cells::paths::walk_rank;
use crate::{Cell, Heading};

#[derive(Clone)]
pub(super) struct Walk<'a> {
    pub problem: Problem<'a>,
    /// The start, and the cell after each move.
    pub cells: Vec<Cell>,
    /// How often each cell of the map is on the walk.
    visits: Vec<u32>,
    /// The distinct work cells.
    pub count: usize,
}

/// The heading from a cell to its neighbour.
pub(super) fn towards(from: Cell, to: Cell) -> Option<Heading> {
    Heading::ALL.into_iter().find(|&heading| from.step(heading) == to)
}

/// Twice the area of a triangle, whose sign says which way round it runs.
fn swept(corners: [Cell; 3]) -> i64 {
    let [a, b, c] = corners.map(|cell| [cell.row(), cell.col()].map(i64::from));
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

impl<'a> Walk<'a> {
    pub fn new(problem: Problem<'a>, moves: &[Heading]) -> Self {
        let mut cells = vec![problem.start];
        moves.iter().for_each(|&heading| cells.push(cells[cells.len() - 1].step(heading)));
        Self::through(problem, cells)
    }

    pub fn through(problem: Problem<'a>, cells: Vec<Cell>) -> Self {
        let mut walk =
            Self { problem, cells: Vec::new(), visits: vec![0; problem.grid.len()], count: 0 };
        cells.into_iter().for_each(|cell| walk.push(cell));
        walk
    }

    pub fn moves(&self) -> Vec<Heading> {
        let heading = |pair: &[Cell]| towards(pair[0], pair[1]).expect("a walk has no jump");
        self.cells.windows(2).map(heading).collect()
    }

    /// The cost, and then the turns.
    pub fn rank(&self) -> (u64, u64) {
        walk_rank(&self.moves(), self.problem.turn_cost)
    }

    pub fn enters(&self, cell: Cell) -> bool {
        self.visits[self.problem.grid.index(cell)] > 0
    }

    fn is_fresh(&self, cell: Cell) -> bool {
        self.problem.counts(cell) && !self.enters(cell)
    }

    fn enter(&mut self, cell: Cell) {
        self.count += usize::from(self.is_fresh(cell));
        self.visits[self.problem.grid.index(cell)] += 1;
    }

    fn leave(&mut self, cell: Cell) {
        self.visits[self.problem.grid.index(cell)] -= 1;
        self.count -= usize::from(self.is_fresh(cell));
    }

    fn push(&mut self, cell: Cell) {
        self.enter(cell);
        self.cells.push(cell);
    }

    /// This walk with the problem's count; or with more, if it returns and has no bump left to shed.
    pub fn fitted(mut self) -> Self {
        let count = self.problem.count;
        self.shed(count);
        self.grow(count, 0);
        self.sprout(count, 0..self.cells.len());
        self
    }

    /// Drops the end of an open walk, or the bumps of a closed one, down to `count` or one less.
    fn shed(&mut self, count: usize) {
        while let (false, &[_, .., last]) = (self.problem.returning, &self.cells[..]) {
            if self.count <= count
                && self.problem.counts(last)
                && self.visits[self.problem.grid.index(last)] == 1
            {
                return;
            }
            self.leave(last);
            self.cells.pop();
        }
        // A bump that points inwards goes last: without it the walk rings a hole, and has no
        // bump there any more.
        let area: i64 =
            self.cells.windows(2).map(|pair| swept([self.problem.start, pair[0], pair[1]])).sum();
        self.shed_bumps(count, |corner| swept(corner) * area.signum() > 0);
        self.shed_bumps(count, |_| true);
    }

    fn shed_bumps(&mut self, count: usize, may_go: impl Fn([Cell; 3]) -> bool) {
        let mut kept: Vec<Cell> = Vec::new();
        for cell in std::mem::take(&mut self.cells) {
            kept.push(cell);
            while self.count > count {
                let (dropped, from) = match kept[..] {
                    [.., a, b, c] if a == c => ([b, c], kept.len() - 2),
                    [.., a, b, c, d] if towards(a, d).is_some() && may_go([a, b, c]) => {
                        ([b, c], kept.len() - 3)
                    }
                    _ => break,
                };
                kept.drain(from..from + 2);
                dropped.into_iter().for_each(|cell| self.leave(cell));
            }
        }
        self.cells = kept;
    }

    /// Adds cells that waste no move, up to `count`: at an open end, and then by bumps, first
    /// after the place `from` and then anywhere.
    pub fn grow(&mut self, count: usize, from: usize) {
        self.extend(count);
        self.bump(count, from);
        let mut before = 0;
        while self.count > std::mem::replace(&mut before, self.count) {
            self.bump(count, 0);
        }
    }

    /// Keeps to the walls and to its own trail, so that it cuts little off, and avoids dead ends.
    fn extend(&mut self, count: usize) {
        let mut heading = Heading::East;
        while !self.problem.returning && self.count < count {
            let here = self.cells[self.cells.len() - 1];
            let onward =
                |cell: Cell| Heading::ALL.iter().filter(|&&h| self.is_fresh(cell.step(h))).count();
            let appeal =
                |&next: &Heading| (onward(here.step(next)).wrapping_sub(1), heading.turns_to(next));
            let fresh = Heading::ALL.into_iter().filter(|&next| self.is_fresh(here.step(next)));
            let Some(next) = fresh.min_by_key(appeal) else { return };
            heading = next;
            self.push(here.step(next));
        }
    }

    /// Pushes each bump as far out as it goes, since a longer one takes no more turns.
    fn bump(&mut self, count: usize, from: usize) {
        if self.count + 2 > count {
            return;
        }
        let mut ahead = self.cells.split_off(from + 1);
        ahead.reverse();
        while let Some(&next) = ahead.last() {
            let here = self.cells[self.cells.len() - 1];
            let is_open = |walk: &Self, pair: [Cell; 2]| {
                walk.count + 2 <= count && pair.iter().all(|&cell| walk.is_fresh(cell))
            };
            let side =
                Heading::ALL.into_iter().find(|&h| is_open(self, [here.step(h), next.step(h)]));
            let Some(side) = side else {
                self.cells.extend(ahead.pop());
                continue;
            };
            let (mut pair, mut outward) = ([here, next].map(|cell| cell.step(side)), Vec::new());
            while is_open(self, pair) {
                pair.into_iter().for_each(|cell| self.enter(cell));
                outward.push(pair[0]);
                ahead.push(pair[1]);
                pair = pair.map(|cell| cell.step(side));
            }
            ahead.extend(outward.into_iter().rev());
        }
    }

    /// Reaches `count` by going there and back to the fresh cells nearest to these places.
    pub fn sprout(&mut self, count: usize, places: std::ops::Range<usize>) {
        if self.count >= count {
            return;
        }
        let grid = self.problem.grid;
        let (mut seen, mut parents) = (vec![false; grid.len()], vec![None; grid.len()]);
        // For each cell, a bit for each heading in which a branch leaves it.
        let mut branches = vec![0_u8; grid.len()];
        let mut queue: VecDeque<Cell> = self.cells[places].iter().copied().collect();
        queue.iter().for_each(|&cell| seen[grid.index(cell)] = true);
        let mut missing = count - self.count;
        while let Some(cell) = queue.pop_front().filter(|_| missing > 0) {
            let (mut tip, is_fresh) = (cell, self.is_fresh(cell));
            missing -= usize::from(is_fresh);
            while is_fresh && (tip == cell || !self.enters(tip)) {
                let Some::<Heading>(heading) = parents[grid.index(tip)].take() else { break };
                tip = tip.step(heading.opposite());
                branches[grid.index(tip)] |= 1 << heading as u8;
            }
            for (heading, next) in Heading::ALL.map(|heading| (heading, cell.step(heading))) {
                if grid.is_free(next) && !std::mem::replace(&mut seen[grid.index(next)], true) {
                    parents[grid.index(next)] = Some(heading);
                    queue.push_back(next);
                }
            }
        }
        for root in std::mem::take(&mut self.cells) {
            self.cells.push(root);
            let mut trail = vec![root];
            while let Some(&here) = trail.last() {
                let open = &mut branches[grid.index(here)];
                if *open == 0 {
                    trail.pop();
                } else {
                    trail.push(here.step(Heading::ALL[open.trailing_zeros() as usize]));
                    *open &= *open - 1;
                }
                trail.last().into_iter().for_each(|&cell| self.push(cell));
            }
        }
        if !self.problem.returning {
            self.shed(count);
        }
    }
}
