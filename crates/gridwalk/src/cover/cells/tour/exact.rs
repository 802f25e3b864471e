//! The cheapest walk on a tiny board, by A* over (cell, heading, cells seen).

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::board::Role;
use super::problem::Problem;
use crate::Heading;
use crate::plan::MOVE;

#[derive(Clone, Copy, Eq, Hash, Ord, PartialEq, PartialOrd)]
struct Node {
    /// One bit for each work cell that is still to visit.
    left: u32,
    at: usize,
    /// `None` before the first move.
    side: Option<u8>,
}

/// The cost of the best walk and its moves, or `None` if the board is too large to search.
pub(super) fn best_walk(problem: &Problem) -> Option<(u64, Vec<Heading>)> {
    let (board, start, end) = (&problem.blank, problem.start, problem.end);
    let turn_cost = problem.turn_cost as u64;
    let work: Vec<usize> = (0..board.cells.len())
        .filter(|&at| board.cells[at].role() == Role::Work)
        .take(17)
        .collect();
    let cells = board.cells.len() - board.count(Role::Wall);
    let nothing_to_do = work.is_empty() && end.is_none_or(|end| end == start);
    if cells > 16 && cells << work.len() > 1 << 14 && !nothing_to_do {
        return None;
    }
    let first = Node { left: (1 << work.len()) - 1, at: start, side: None };
    let mut came_from: HashMap<Node, Node> = HashMap::new();
    let mut queue = BinaryHeap::from([Reverse((0, 0, 0, first, first))]);
    while let Some(Reverse((_, turns, cost, node, before))) = queue.pop() {
        if came_from.contains_key(&node) {
            continue;
        }
        came_from.insert(node, before);
        if node.left == 0 && end.is_none_or(|end| end == node.at) {
            let nodes = std::iter::successors(Some(node), |node| Some(came_from[node]));
            let mut walk: Vec<Heading> =
                nodes.map_while(|node| Some(Heading::ALL[usize::from(node.side?)])).collect();
            walk.reverse();
            return Some((cost, walk));
        }
        for (side, at) in board.neighbours(node.at) {
            let left = work
                .iter()
                .position(|&cell| cell == at)
                .map_or(node.left, |bit| node.left & !(1 << bit));
            let turned = node
                .side
                .map_or(0, |last| Heading::ALL[usize::from(last)].turns_to(Heading::ALL[side]));
            let cost = cost + MOVE + turn_cost * u64::from(turned);
            let next = Node { left, at, side: Some(side as u8) };
            if !came_from.contains_key(&next) {
                queue.push(Reverse((
                    cost + MOVE * u64::from(left.count_ones()),
                    turns + turned,
                    cost,
                    next,
                    node,
                )));
            }
        }
    }
    None
}
