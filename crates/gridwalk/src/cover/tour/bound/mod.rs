//! Proved lower bounds on the cost of a walk.

mod moves;
mod turns;

use super::graph::may_match;
use super::problem::Problem;
use super::walk::Role;
use crate::plan::MOVE;
use crate::{Effort, Search};

/// In thousandths of a move. The walk has at least one move to make.
pub fn lower_bound(problem: &Problem, search: &Search<'_>) -> u64 {
    let (board, start, end) = (&problem.blank, problem.start, problem.end);
    let by_colour = MOVE * moves::by_colour(board, start, end);
    if search.effort == Effort::Fast {
        return by_colour;
    }
    let by_matching = || {
        MOVE * moves::by_matching(board, start, end, |visits| may_match(visits, search))
            .unwrap_or(0)
    };
    let (by_matching, by_prices) = rayon::join(by_matching, || {
        if problem.turn_cost > 0 { by_prices(problem, search) } else { 0 }
    });
    by_colour.max(by_matching).max(by_prices)
}

pub fn by_prices(problem: &Problem, search: &Search<'_>) -> u64 {
    let (board, turn_cost) = (&problem.blank, problem.turn_cost as u64);
    let cells = (board.cells.len() - board.count(Role::Wall)) as f64;
    let patience = if search.effort == Effort::Best { 8.0 } else { 1.0 };
    let rounds = patience * (3e6 / cells + 350.0).min(1.5e8 / cells).min(2000.0);
    // The first steps say no more than the bound on moves does.
    if rounds < 30.0 {
        return 0;
    }
    let go_on = |round| search.advance(round as f64 / rounds) < 1.0;
    let bound =
        turns::by_prices(board, (problem.start, problem.end), turn_cost, rounds as u64, go_on);
    // Every cost is a sum of moves and turns, so it is a multiple of what divides both.
    let divides_both = |&unit: &u64| MOVE.is_multiple_of(unit) && turn_cost.is_multiple_of(unit);
    bound.next_multiple_of((1..=MOVE).rfind(divides_both).unwrap_or(1))
}
