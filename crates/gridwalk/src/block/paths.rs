//! Makes the flow's paths fit to be shown as a proof.
//!
//! Augmenting leaves them full of detours. Each in turn is replaced by a shortest path that avoids
//! the others, which keeps them disjoint. Complexity: O(cells), since the work has a budget.

use super::board::Board;
use crate::CellRoute;
use crate::plan::ProofPath;

/// How often each path is shortened.
const ROUNDS: usize = 4;
/// The steps that shortening may take: a fixed number, and more for each cell.
const STEPS: usize = 5_000_000;
const STEPS_A_CELL: usize = 2;
/// Marks of cells that no search has reached, and of those on a path.
const UNSEEN: u32 = 0;
const TAKEN: u32 = u32::MAX;

pub(super) fn for_proof(board: &Board, mut paths: Vec<Vec<usize>>) -> Vec<ProofPath> {
    shorten(board, &mut paths);
    paths.sort_unstable();
    let route = |path: Vec<usize>| {
        let moves = path.array_windows().map(|&[from, to]| board.heading(from, to)).collect();
        ProofPath(CellRoute::new(0, board.cell(path[0]), moves))
    };
    paths.into_iter().map(route).collect()
}

fn shorten(board: &Board, paths: &mut [Vec<usize>]) {
    let mut came_from = vec![UNSEEN; board.flags.len()];
    let paint = |came_from: &mut [u32], path: &[usize], value| {
        path[1..path.len() - 1].iter().for_each(|&at| came_from[at] = value);
    };
    paths.iter().for_each(|path| paint(&mut came_from, path, TAKEN));
    let mut budget = STEPS + STEPS_A_CELL * board.flags.len();
    let mut queue = Vec::new();
    for _ in 0..ROUNDS {
        for path in paths.iter_mut() {
            paint(&mut came_from, path, UNSEEN);
            *path = shortest(board, path[0], &mut came_from, &mut queue);
            queue.iter().for_each(|&at| came_from[at as usize] = UNSEEN);
            paint(&mut came_from, path, TAKEN);
            let Some(left) = budget.checked_sub(queue.len()) else { return };
            budget = left;
        }
    }
}

/// Searches breadth first over unseen cells, and leaves those that it saw in `queue`.
fn shortest(
    board: &Board,
    source: usize,
    came_from: &mut [u32],
    queue: &mut Vec<u32>,
) -> Vec<usize> {
    queue.clear();
    queue.push(source as u32);
    for index in 0.. {
        let at = queue[index] as usize;
        for next in board.ahead(at) {
            if board.is_sink(next) {
                let back = |&at: &usize| (at != source).then(|| came_from[at] as usize);
                let mut path: Vec<_> = std::iter::successors(Some(at), back).collect();
                path.reverse();
                path.push(next);
                return path;
            }
            if board.is_between(next) && came_from[next] == UNSEEN {
                came_from[next] = at as u32;
                queue.push(next as u32);
            }
        }
    }
    unreachable!("the path that was taken up is still open")
}
