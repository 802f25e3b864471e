//! Cheapest paths over cells, with turns priced in.
//!
//! A search runs over poses, by a move ahead or a quarter turn on the spot. With only two costs,
//! two plain queues stand in for Dijkstra's heap: O(1) time a pose reached, and 2 bytes a cell.

use std::collections::VecDeque;

use crate::plan::MOVE;
use crate::{Cell, Grid, Ground, Heading};

/// A cell, by its index, and the way that the robot faces there.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct Pose(u32);

impl Pose {
    pub fn new(cell: usize, heading: Heading) -> Self {
        Self((cell as u32) << 2 | heading as u32)
    }

    /// A cell with every heading: no turn counts before the first move.
    pub fn any(cell: usize) -> [Self; 4] {
        Heading::ALL.map(|heading| Self::new(cell, heading))
    }

    pub fn cell(self) -> usize {
        (self.0 >> 2) as usize
    }

    pub fn heading(self) -> Heading {
        Heading::ALL[(self.0 & 3) as usize]
    }

    /// After `quarters` quarter turns to the right.
    pub fn turned(self, quarters: u32) -> Self {
        Self(self.0 & !3 | (self.0 + quarters) & 3)
    }
}

/// How a pose was reached, in three bits. The values 1 and 3 count quarter turns to the right.
const FROM_SOURCE: u16 = 2;
const BY_MOVE: u16 = 4;
const EXITS: u16 = 15;

#[derive(Clone)]
pub(crate) struct Paths {
    cols: usize,
    turn_cost: u64,
    /// For each cell, a bit for each open side, and then how each of its poses was reached.
    marks: Vec<u16>,
    marked: Vec<u32>,
    moves: VecDeque<(u64, Pose, u16)>,
    turns: VecDeque<(u64, Pose, u16)>,
}

impl Paths {
    pub fn new(grid: &Grid, turn_cost: u64) -> Self {
        let exits = |index: usize| {
            let cell = grid.cell(index);
            let open = |heading: &Heading| grid.is_free(cell.step(*heading));
            let free = grid.ground[index] != Ground::Forbidden;
            Heading::ALL.into_iter().filter(|h| free && open(h)).map(|h| 1 << h as u16).sum()
        };
        Self {
            cols: grid.cols() as usize,
            turn_cost,
            marks: (0..grid.len()).map(exits).collect(),
            marked: Vec::new(),
            moves: VecDeque::new(),
            turns: VecDeque::new(),
        }
    }

    pub fn cells(&self) -> usize {
        self.marks.len()
    }

    pub fn cell(&self, index: usize) -> Cell {
        Cell::new((index / self.cols) as u32, (index % self.cols) as u32)
    }

    pub fn turn_cost(&self) -> u64 {
        self.turn_cost
    }

    /// Tells `reach` of each pose with its cost, cheapest first, for as long as it returns true.
    pub fn explore(
        &mut self,
        sources: impl IntoIterator<Item = Pose>,
        mut reach: impl FnMut(Pose, u64) -> bool,
    ) {
        self.marked.drain(..).for_each(|cell| self.marks[cell as usize] &= EXITS);
        self.turns.clear();
        self.moves.clear();
        self.moves.extend(sources.into_iter().map(|pose| (0, pose, FROM_SOURCE)));
        while let Some((cost, pose, way)) = self.cheapest() {
            if self.has_reached(pose) {
                continue;
            }
            if self.marks[pose.cell()] <= EXITS {
                self.marked.push(pose.cell() as u32);
            }
            if !self.settle(pose, way, cost, &mut reach) {
                return;
            }
            if self.turn_cost == 0 {
                // Free turns need no queue. The way ahead went first, which keeps paths straight.
                for quarters in 1..4 {
                    if !self.settle(pose.turned(quarters), 1, cost, &mut reach) {
                        return;
                    }
                }
                continue;
            }
            for quarters in [1, 3] {
                let turned = pose.turned(quarters.into());
                if !self.has_reached(turned) {
                    self.turns.push_back((cost + self.turn_cost, turned, quarters));
                }
            }
        }
    }

    /// Notes how a pose was reached, queues the move ahead, and returns whether to go on.
    #[inline]
    fn settle(
        &mut self,
        pose: Pose,
        way: u16,
        cost: u64,
        reach: &mut impl FnMut(Pose, u64) -> bool,
    ) -> bool {
        self.marks[pose.cell()] |= way << shift(pose);
        let is_open = self.marks[pose.cell()] >> pose.heading() as u16 & 1 == 1;
        if is_open && !self.has_reached(self.ahead(pose)) {
            self.moves.push_back((cost + MOVE, self.ahead(pose), BY_MOVE));
        }
        reach(pose, cost)
    }

    #[inline]
    fn cheapest(&mut self) -> Option<(u64, Pose, u16)> {
        match (self.moves.front(), self.turns.front()) {
            (Some(by_move), Some(by_turn)) if by_turn.0 < by_move.0 => self.turns.pop_front(),
            (Some(_), _) => self.moves.pop_front(),
            (None, _) => self.turns.pop_front(),
        }
    }

    /// The cost from one cell to another, with any heading at both.
    pub fn cost(&mut self, from: usize, to: usize) -> Option<u64> {
        let mut found = None;
        self.explore(Pose::any(from), |pose, cost| {
            found = Some(cost).filter(|_| pose.cell() == to);
            found.is_none()
        });
        found
    }

    #[inline]
    fn has_reached(&self, pose: Pose) -> bool {
        self.way(pose) != 0
    }

    /// The moves by which the last search reached `pose`.
    pub fn trace(&self, mut pose: Pose) -> Vec<Heading> {
        let mut moves = Vec::new();
        loop {
            pose = match self.way(pose) {
                BY_MOVE => {
                    moves.push(pose.heading());
                    self.ahead(pose.turned(2)).turned(2)
                }
                quarters @ (1 | 3) => pose.turned(4 - u32::from(quarters)),
                _ => break,
            };
        }
        moves.reverse();
        moves
    }

    #[inline]
    fn way(&self, pose: Pose) -> u16 {
        self.marks[pose.cell()] >> shift(pose) & 7
    }

    #[inline]
    fn ahead(&self, pose: Pose) -> Pose {
        let cols = self.cols as i32;
        let step = [-cols, 1, cols, -1][pose.heading() as usize];
        Pose(pose.0.wrapping_add_signed(4 * step))
    }
}

fn shift(pose: Pose) -> u32 {
    4 + 3 * (pose.0 & 3)
}

/// What the moves cost, in thousandths of a move.
pub(crate) fn walk_cost(moves: &[Heading], turn_cost: u64) -> u64 {
    moves.len() as u64 * MOVE + Heading::turns_along(moves) * turn_cost
}

/// The cost and then the turns, by which walks compare.
pub(crate) fn walk_rank(moves: &[Heading], turn_cost: u64) -> (u64, u64) {
    (walk_cost(moves, turn_cost), Heading::turns_along(moves))
}

/// The same way, driven from its other end.
pub(crate) fn backwards(moves: &[Heading]) -> impl Iterator<Item = Heading> + '_ {
    moves.iter().rev().map(|heading| heading.opposite())
}

/// The fewest moves from any of `sources` to each cell; `u32::MAX` where there is no way.
pub(crate) fn depths(grid: &Grid, sources: impl IntoIterator<Item = Cell>) -> Vec<u32> {
    let mut depths = vec![u32::MAX; grid.len()];
    let mut queue: VecDeque<_> = sources.into_iter().collect();
    queue.iter().for_each(|&cell| depths[grid.index(cell)] = 0);
    while let Some(cell) = queue.pop_front() {
        for next in Heading::ALL.map(|heading| cell.step(heading)) {
            if grid.is_free(next) && depths[grid.index(next)] == u32::MAX {
                depths[grid.index(next)] = depths[grid.index(cell)] + 1;
                queue.push_back(next);
            }
        }
    }
    depths
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Search;

    /// Relaxes every move and turn until nothing changes.
    fn relaxed(grid: &Grid, source: Pose, turn_cost: u64) -> Vec<u64> {
        let mut costs = vec![u64::MAX / 2; 4 * grid.len()];
        costs[source.0 as usize] = 0;
        for pose in (0..4 * grid.len() as u32).map(Pose).cycle().take(8 * grid.len().pow(2)) {
            let next = grid.cell(pose.cell()).step(pose.heading());
            let ahead =
                grid.is_free(next).then(|| (Pose::new(grid.index(next), pose.heading()), MOVE));
            for (to, cost) in [1, 3].map(|q| (pose.turned(q), turn_cost)).into_iter().chain(ahead) {
                costs[to.0 as usize] = costs[to.0 as usize].min(costs[pose.0 as usize] + cost);
            }
        }
        costs
    }

    #[test]
    fn costs_match_plain_relaxation_and_traces_arrive() {
        let mut rng = Search::new().rng();
        for turn_cost in [0, 500, 3000].repeat(30) {
            let grid = Grid::random(&mut rng, 8, 0.25, 0.0);
            let start = grid.random_free_cell(&mut rng);
            let (source, mut paths) =
                (Pose::new(grid.index(start), Heading::East), Paths::new(&grid, turn_cost));
            let (expected, mut found) = (relaxed(&grid, source, turn_cost), Vec::new());
            paths.explore([source], |pose, cost| {
                found.push((pose, cost));
                true
            });
            assert_eq!(found.len(), 4 * grid.regions()[0].cells, "{grid}");
            for (pose, cost) in found {
                let moves = paths.trace(pose);
                assert_eq!(cost, expected[pose.0 as usize], "{grid}");
                assert!(walk_cost(&moves, turn_cost) <= cost, "{grid}");
                assert_eq!(
                    moves.into_iter().fold(start, Cell::step),
                    grid.cell(pose.cell()),
                    "{grid}"
                );
            }
        }
    }
}
