//! Proved lower bounds on the cost of a walk.

mod moves;
mod turns;

use super::board::Role;
use super::graph::may_match;
use super::problem::Problem;
use crate::Search;
use crate::cover::cells::tuning::Tuning;
use crate::plan::MOVE;

/// The relaxation takes so many steps, and as many more as pass over so many cells in all.
const USUAL_STEPS: f64 = 350.0;
const SPARE_CELLS: f64 = 3e6;
/// It never takes more steps than this, or passes over more cells.
const MOST_STEPS: f64 = 2000.0;
const MOST_CELLS: f64 = 1.5e8;
/// Fewer steps say no more than the bound on moves does.
const LEAST_STEPS: f64 = 30.0;

/// In thousandths of a move. The walk has at least one move to make.
pub fn lower_bound(problem: &Problem, search: &Search<'_>) -> u64 {
    let (board, start, end) = (&problem.blank, problem.start, problem.end);
    let by_colour = MOVE * moves::by_colour(board, start, end);
    if Tuning::of(search.effort).relaxation.is_none() {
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
    let factor = Tuning::of(search.effort).relaxation.unwrap_or(0.0);
    let rounds =
        factor * (SPARE_CELLS / cells + USUAL_STEPS).min(MOST_CELLS / cells).min(MOST_STEPS);
    if rounds < LEAST_STEPS {
        return 0;
    }
    let go_on = |round| search.advance(round as f64 / rounds) < 1.0;
    let bound =
        turns::by_prices(board, (problem.start, problem.end), turn_cost, rounds as u64, go_on);
    // Every cost is a sum of moves and turns, so it is a multiple of what divides both.
    let divides_both = |&unit: &u64| MOVE.is_multiple_of(unit) && turn_cost.is_multiple_of(unit);
    bound.next_multiple_of((1..=MOVE).rfind(divides_both).unwrap_or(1))
}
