//! The cheapest visit of a few cells, by A* over the robot's pose and the set of cells seen.
//!
//! It is exponential, so it stops after a number of states. The least estimate that is still open
//! then is a lower bound.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::problem::Problem;
use crate::plan::MOVE;
use crate::{Cell, Heading, Search};

/// The most work cells that the search can tell apart.
pub(super) const MOST_CELLS: usize = u128::BITS as usize;

pub(super) enum Outcome {
    /// The cheapest walk of all.
    Found(Vec<Heading>),
    /// No walk costs less than this.
    AtLeast(u64),
}

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
struct State {
    cell: Cell,
    /// `None` at the start, and wherever turns are free.
    heading: Option<Heading>,
    seen: u128,
    /// 0 where moves are not limited.
    moves: u64,
}

struct Node {
    state: State,
    cost: u64,
    /// The node before, and the move from it.
    way: Option<(u32, Heading)>,
}

/// Looks for a walk that costs less than `to_beat`. It gives up after about `states` states.
pub(super) fn search(
    problem: &Problem<'_>,
    depths: &[u32],
    most_moves: Option<u64>,
    to_beat: u64,
    states: usize,
    search: &Search<'_>,
) -> Outcome {
    let grid = problem.grid;
    let moves_to_go = |state: &State| {
        let missing = (problem.count - state.seen.count_ones() as usize) as u64;
        let home = u64::from(depths[grid.index(state.cell)]);
        let round = home.max(missing + u64::from(missing > 0));
        if problem.returning { round + (round - home) % 2 } else { missing }
    };
    let mut named = vec![problem.start];
    let first = State { cell: problem.start, heading: None, seen: 1, moves: 0 };
    let mut nodes = vec![Node { state: first, cost: 0, way: None }];
    let mut open = BinaryHeap::from([(Reverse(moves_to_go(&first) * MOVE), 0_u32)]);
    let mut closed = HashSet::new();
    while let Some((Reverse(estimate), number)) = open.pop() {
        let Node { state, cost, .. } = nodes[number as usize];
        if moves_to_go(&state) == 0 {
            let way = |number: u32| nodes[number as usize].way;
            let ways = std::iter::successors(way(number), |&(before, _)| way(before));
            let mut moves: Vec<Heading> = ways.map(|(_, heading)| heading).collect();
            moves.reverse();
            return Outcome::Found(moves);
        }
        if !closed.insert(state) {
            continue;
        }
        if closed.len() > states || closed.len().is_multiple_of(4096) && search.is_over() {
            return Outcome::AtLeast(estimate);
        }
        for heading in Heading::ALL.into_iter().filter(|&h| grid.is_free(state.cell.step(h))) {
            let mut next = State { cell: state.cell.step(heading), ..state };
            if problem.counts(next.cell) {
                let name = named.iter().position(|&cell| cell == next.cell).unwrap_or_else(|| {
                    named.push(next.cell);
                    named.len() - 1
                });
                if name == MOST_CELLS {
                    return Outcome::AtLeast(estimate);
                }
                next.seen |= 1 << name;
            }
            next.heading = Some(heading).filter(|_| problem.turn_cost > 0);
            next.moves += u64::from(most_moves.is_some());
            if next.seen.count_ones() as usize > problem.count {
                continue;
            }
            let turns = state.heading.map_or(0, |before| before.turns_to(heading));
            let (cost, to_go) =
                (cost + MOVE + u64::from(turns) * problem.turn_cost, moves_to_go(&next));
            if cost + to_go * MOVE < to_beat
                && most_moves.is_none_or(|most| next.moves + to_go <= most)
            {
                open.push((Reverse(cost + to_go * MOVE), nodes.len() as u32));
                nodes.push(Node { state: next, cost, way: Some((number, heading)) });
            }
        }
    }
    Outcome::AtLeast(to_beat)
}
