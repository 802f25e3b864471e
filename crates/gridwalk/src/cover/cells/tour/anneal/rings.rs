//! A kick that changes how often the walk goes round an island of wall.
//!
//! Where a corridor is an odd number of lanes wide but the walk crosses it an even number of times,
//! one lane is driven twice, all the way round. Chains are too short to mend that. One more pass
//! along a ring that follows those lanes does, and annealing then smooths what it added elsewhere.

use std::collections::VecDeque;

use rand::RngExt;

use crate::Heading;
use crate::cover::cells::tour::board::{Board, Prices, Side};
use crate::cover::cells::tour::build::join;
use crate::search::Rng;

/// The moves that a ring must promise to save. An added move counts as a third of a saved one.
const WORTH_IT: i64 = 12;
/// How many edges of rings the search looks at.
const PATIENCE: usize = 600_000;

/// `board` with one more pass along a ring that follows many doubled edges, if one is found.
pub fn flip_ring(board: &Board, prices: &Prices, rng: &mut Rng) -> Option<Board> {
    let is_doubled = |&at: &usize| (0..4).any(|side| board.cells[at].uses(side) == 2);
    let doubled: Vec<usize> = (0..board.cells.len()).filter(is_doubled).collect();
    let root = *doubled.get(rng.random_range(0..doubled.len().max(1)))?;
    let promise = |at: usize, side: Side| if board.cells[at].uses(side) == 2 { 3 } else { -1 };

    // A tree that takes doubled edges first. Each edge outside it closes one ring.
    let mut tree: Vec<Option<Node>> = vec![None; board.cells.len()];
    let mut queue = VecDeque::from([(root, Node { back: 0, depth: 0, promise: 0 })]);
    let (mut best, mut work) = ((3 * WORTH_IT, None), 0);
    while let Some((at, node)) = queue.pop_front().filter(|_| work < PATIENCE) {
        if tree[at].is_some() {
            continue;
        }
        tree[at] = Some(node);
        for (side, over) in board.neighbours(at) {
            let next = Node {
                back: side ^ 2,
                depth: node.depth + 1,
                promise: node.promise + promise(at, side),
            };
            match tree[over] {
                None if promise(at, side) > 0 => queue.push_front((over, next)),
                None => queue.push_back((over, next)),
                Some(there) if side != node.back => {
                    let (ring, fork) = ring(board, &tree, at, side);
                    work += ring.len();
                    let total = next.promise + there.promise - 2 * fork.promise;
                    if total > best.0 {
                        best = (total, Some((at, ring)));
                    }
                }
                Some(_) => {}
            }
        }
    }
    let (first, ring) = best.1?;
    let mut flipped = board.clone();
    flipped.add_walk(first, ring);
    join(&mut flipped, prices);
    Some(flipped)
}

#[derive(Clone, Copy)]
struct Node {
    back: Side,
    depth: u32,
    promise: i64,
}

/// The walk from `at` over `side` and back to `at` through the tree, and the node nearest the root.
fn ring(board: &Board, tree: &[Option<Node>], at: usize, side: Side) -> (Vec<Heading>, Node) {
    let node = |at: usize| tree[at].expect("both ends are in the tree");
    let (mut near, mut far) = (at, board.next(at, side));
    let (mut out, mut home) = (vec![Heading::ALL[side]], Vec::new());
    while near != far {
        if node(far).depth >= node(near).depth {
            out.push(Heading::ALL[node(far).back]);
            far = board.next(far, node(far).back);
        } else {
            home.push(Heading::ALL[node(near).back ^ 2]);
            near = board.next(near, node(near).back);
        }
    }
    out.extend(home.into_iter().rev());
    (out, node(near))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::cover::cells::tour::{Problem, Tour};
    use crate::{Cell, Grid, Ground};

    #[test]
    fn a_corridor_driven_there_and_back_becomes_one_loop() {
        let is_edge = |cell: Cell| cell.row().is_multiple_of(9) || cell.col().is_multiple_of(9);
        let grid =
            Grid::from_fn(
                10,
                10,
                |cell| if is_edge(cell) { Ground::Work } else { Ground::Forbidden },
            )
            .unwrap();
        let start = Cell::new(0, 0);
        let problem = Problem::new(&Tour { grid: &grid, start, end: Some(start), turn_cost: 0 });
        let out: Vec<Heading> = (0..35).map(|step| Heading::ALL[(step / 9 + 1) % 4]).collect();
        let back = out.iter().rev().map(|heading| heading.opposite());
        let board = problem.board_of(out.iter().copied().chain(back).collect());
        let flipped = flip_ring(&board, &Prices::guiding(0), &mut Rng::seed_from_u64(1)).unwrap();
        assert_eq!(problem.walk_of(&flipped).len(), 36);
    }
}
