//! A head start for the flow: hundreds of paths at once, as the contour lines of a height map.
//!
//! Give each corner a height that rises by at most 1 across a free cell, never rises along an open
//! edge, and jumps by n across a seam. Its contours are then n disjoint paths between the sides.
//! Such heights are shortest distances, and they exist unless some outline has fewer than n blocks.
//! Each such outline that turns up lowers n, as in Newton's method. So for sides in one piece each,
//! the paths are a maximum flow. Of other sides, the large pieces are taken a pair at a time.
//!
//! Guarantee: disjoint paths, whatever the heights. Complexity: O(cells), since the work is capped.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::Heading;
use crate::block::board::{Board, FROM, TO};
use crate::block::lattice::{self, Seam};
use crate::block::pieces;

/// Augmenting finds this many paths sooner than heights do.
const FEW_PATHS: usize = 6;
/// A piece is surveyed only if it has at least one part in this number of its side's moves.
const SMALLEST_SHARE: usize = 4;
/// The most work of a survey, in passes over the map.
const MOST_PASSES: usize = 40;
/// A way may weave across the seam, and takes a round, most often a short one, for each crossing.
const MOST_ROUNDS: usize = 1000;
/// With the cap on rounds, keeps heights within an `i32`.
const MOST_PATHS: usize = 1 << 19;

pub(super) fn disjoint_paths(board: &Board) -> Vec<Vec<usize>> {
    let [from, to] = [FROM, TO].map(|side| {
        let mut pieces = pieces::of_side(board, side);
        let all_moves: usize = pieces.iter().map(|piece| piece.moves).sum();
        pieces.retain(|piece| piece.moves > FEW_PATHS && piece.moves * SMALLEST_SHARE >= all_moves);
        pieces
    });
    let mut pairs: Vec<_> =
        from.iter().flat_map(|from| to.iter().map(move |to| (from, to))).collect();
    pairs.sort_by_cached_key(|(from, to)| Reverse(from.moves.min(to.moves)));
    let mut paths: Vec<Vec<usize>> = Vec::new();
    for (from, to) in pairs {
        // To this pair, the other pieces and the paths so far are walls.
        let mut pair = board.clone();
        pair.flags
            .iter_mut()
            .filter(|flags| **flags & (FROM | TO) != 0)
            .for_each(|flags| *flags = 0);
        paths.iter().flatten().for_each(|&at| pair.flags[at] = 0);
        for &at in from.cells.iter().chain(&to.cells) {
            pair.flags[at as usize] = board.flags[at as usize];
        }
        let seam = Seam::new(&pair, [from, to].map(|piece| piece.edge[0]));
        let most = from.moves.min(to.moves).min(MOST_PATHS);
        paths.extend(Relief::survey(&pair, &seam, most as i32).contours());
    }
    paths
}

/// A corner from which a round spreads: one that a shortest way reaches by crossing the seam.
#[derive(Clone, Copy)]
struct Spring {
    corner: usize,
    height: i32,
    /// Of the way here.
    level: i32,
    /// The spring before it on that way.
    parent: Option<usize>,
}

struct Relief<'a> {
    board: &'a Board,
    seam: &'a Seam,
    /// The jump in height across the seam, and so the number of contours.
    jump: i32,
    heights: Vec<i32>,
    springs: Vec<Spring>,
    /// Corners spread from.
    work: usize,
}

impl<'a> Relief<'a> {
    /// Runs Bellman and Ford's rounds, in each of which the shortest ways cross the seam once more.
    fn survey(board: &'a Board, seam: &'a Seam, jump: i32) -> Self {
        let spring = |corner| Spring { corner, height: 0, level: 0, parent: None };
        let heights = vec![i32::MAX; board.flags.len()];
        let mut relief = Self { board, seam, jump, heights, springs: Vec::new(), work: 0 };
        let mut springs: Vec<_> =
            seam.line.iter().flat_map(|&cell| lattice::corners(board, cell)).map(spring).collect();
        for _ in 0..MOST_ROUNDS {
            springs = relief.spread(springs);
            if let Some((jump, corner)) =
                springs.iter().filter_map(|last| relief.outline(last)).min()
            {
                relief.jump = jump;
                relief.heights.fill(i32::MAX);
                springs = vec![spring(corner)];
            }
            if springs.is_empty()
                || relief.jump == 0
                || relief.work > MOST_PASSES * board.flags.len()
            {
                break;
            }
        }
        relief
    }

    /// Lowers heights from `springs` without crossing the seam, and returns the next round's.
    fn spread(&mut self, mut springs: Vec<Spring>) -> Vec<Spring> {
        let (board, seam) = (self.board, self.seam);
        springs.sort_by_cached_key(|spring| Reverse(spring.height));
        let mut crossed = BTreeMap::<usize, Spring>::new();
        // Corners at this height and at the next, each with its spring.
        let (mut here, mut above) = (Vec::<[u32; 2]>::new(), Vec::new());
        let mut height = 0;
        loop {
            (here, above, height) = (above, here, height + 1);
            if here.is_empty() {
                let Some(lowest) = springs.last() else { break };
                height = lowest.height;
            }
            while let Some(spring) = springs.pop_if(|spring| spring.height == height) {
                if height < self.heights[spring.corner] {
                    self.heights[spring.corner] = height;
                    here.push([spring.corner as u32, self.springs.len() as u32]);
                    self.springs.push(spring);
                }
            }
            while let Some([corner, spring]) = here.pop() {
                let corner = corner as usize;
                if self.heights[corner] < height {
                    continue;
                }
                self.work += 1;
                let mut lower = |next: usize, blocks: i32, rise: i32| {
                    let height = height + blocks - rise * self.jump;
                    if height >= self.heights[next] {
                    } else if rise == 0 {
                        self.heights[next] = height;
                        if blocks == 0 { &mut here } else { &mut above }
                            .push([next as u32, spring]);
                    } else if crossed.get(&next).is_none_or(|other| height < other.height) {
                        let (parent, level) =
                            (Some(spring as usize), self.springs[spring as usize].level + rise);
                        crossed.insert(next, Spring { corner: next, height, level, parent });
                    }
                };
                for heading in Heading::ALL {
                    if lattice::is_open(board, corner, heading) {
                        lower(
                            board.step(corner, heading),
                            0,
                            seam.crossing(board, corner, heading),
                        );
                    }
                }
                for (index, cell) in lattice::cells_at(board, corner).into_iter().enumerate() {
                    if board.is_between(cell) {
                        let (corners, rises) =
                            (lattice::corners(board, cell), seam.rises(board, cell));
                        for other in [1, 2, 3].map(|turn| (index + turn) % 4) {
                            lower(corners[other], 1, rises[other] - rises[index]);
                        }
                    }
                }
            }
        }
        crossed.into_values().filter(|spring| spring.height < self.heights[spring.corner]).collect()
    }

    /// If the way to a spring has passed its corner before, the loop has fewer blocks for each turn
    /// than the jump. Returns their number, and the corner.
    fn outline(&self, last: &Spring) -> Option<(i32, usize)> {
        let earlier = std::iter::successors(last.parent, |&spring| self.springs[spring].parent);
        let first =
            earlier.map(|spring| self.springs[spring]).find(|first| first.corner == last.corner)?;
        let turns = last.level - first.level;
        Some((self.jump + (last.height - first.height).div_euclid(turns), last.corner))
    }

    /// Whether a contour leaves `cell` by this move.
    fn is_downhill(&self, cell: usize, next: usize) -> bool {
        let board = self.board;
        let (corner, along) = lattice::edge_across(board, cell, board.heading(cell, next));
        let [start, end] =
            [corner, board.step(corner, along)].map(|at| i64::from(self.heights[at]));
        end - start + i64::from(self.jump * self.seam.crossing(board, corner, along)) > 0
    }

    /// Follows them depth first, since a closed contour may touch one that leads on.
    fn contours(&self) -> Vec<Vec<usize>> {
        let (board, mut paths) = (self.board, Vec::new());
        let mut seen = vec![false; board.flags.len()];
        for &source in board.sources.iter().filter(|&&source| board.is_source(source)) {
            let mut path = vec![source];
            while let Some(&at) = path.last() {
                let is_fresh = |next| board.is_sink(next) || board.is_between(next) && !seen[next];
                match board.ahead(at).find(|&next| is_fresh(next) && self.is_downhill(at, next)) {
                    Some(sink) if board.is_sink(sink) => {
                        path.push(sink);
                        paths.push(std::mem::replace(&mut path, vec![source]));
                    }
                    Some(next) => {
                        seen[next] = true;
                        path.push(next);
                    }
                    None => drop(path.pop()),
                }
            }
        }
        paths
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::block::flow;
    use crate::{Block, Cell, CellSet, Grid, Ground, Search};

    /// Augmenting makes up for any paths that are missing, so only the speed would show it.
    #[test]
    fn contours_between_two_rectangles_are_a_maximum_flow() {
        let mut rng = Search::new().rng();
        for round in 0..600 {
            let walls = f64::from(round % 30) / 100.0;
            let ground = |_| if rng.random_bool(walls) { Ground::Forbidden } else { Ground::Work };
            let grid = Grid::from_fn(60, 60, ground).unwrap();
            let [from, to] = [0, 33].map(|top| {
                let (row, col) = (top + rng.random_range(0..15), rng.random_range(0..45));
                CellSet::rectangle(Cell::new(row, col), Cell::new(row + 15, col + 15))
            });
            let job = if round < 300 { Block::new() } else { Block::new().monotone() };
            let board = Board::new(&grid, &job.from(&from).to(&to).job).unwrap();
            let most = flow::maximum(&board).cut.len();
            assert!(most <= FEW_PATHS || disjoint_paths(&board).len() == most, "{round}");
        }
    }
}
