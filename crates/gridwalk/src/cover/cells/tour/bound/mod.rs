//! Proved lower bounds on the cost of a walk.

mod moves;
mod turns;

pub use self::moves::by_colour;
use super::graph::may_match;
use super::problem::Problem;
use crate::Search;
use crate::cover::cells::tuning::Tuning;
use crate::plan::MOVE;

/// In thousandths of a move. The walk has at least one move to make.
pub fn lower_bound(problem: &Problem, search: &Search<'_>) -> u64 {
    let (board, start, end) = (&problem.blank, problem.start, problem.end);
    let by_colour = MOVE * by_colour(board, start, end);
    if Tuning::of(search.effort).relaxation.is_none() {
        return by_colour;
    }
    let hint = problem.matched.get().unwrap_or(board);
    let by_matching = || {
        MOVE * moves::by_matching(board, hint, start, end, |visits| may_match(visits, search))
            .unwrap_or(0)
    };
    let (by_matching, by_prices) = rayon::join(by_matching, || {
        if problem.turn_cost > 0 { by_prices(problem, search) } else { 0 }
    });
    by_colour.max(by_matching).max(by_prices)
}

pub fn by_prices(problem: &Problem, search: &Search<'_>) -> u64 {
    let (board, turn_cost) = (&problem.blank, problem.turn_cost as u64);
    let Some(shifts) = problem.shifts(search) else { return 0 };
    let bound = turns::by_prices(board, problem.start, problem.end, turn_cost, shifts);
    // Every cost is a sum of moves and turns, so it is a multiple of what divides both.
    let divides_both = |&unit: &u64| MOVE.is_multiple_of(unit) && turn_cost.is_multiple_of(unit);
    bound.next_multiple_of((1..=MOVE).rfind(divides_both).unwrap_or(1))
}
