//! Chooses how a visit is planned, and gives the verdict on its limit of moves.

use super::exact::{self, MOST_CELLS, Outcome};
use super::problem::Problem;
use super::tuning::Tuning;
use super::{bound, empty_board, improve};
use crate::cover::cells::paths::walk_cost;
use crate::error::{Error, Result};
use crate::plan::MOVE;
use crate::{Ground, Heading, Search};

/// The share of the run that prices turns, where a limit on moves may call for a second that does not.
const WITH_TURNS: f64 = 0.6;
/// Where the bound, and then the heuristic search, end in a run. The exact search has the rest.
const BOUNDED: f64 = 0.1;
const SEARCHED: f64 = 0.9;
/// The bound on a whole tour helps while the share of cells left out is under one over this.
const LEFT_OUT_ONE_IN: u64 = 8;

const BY_WHOLE_MAP: &str =
    "that follows from the proved bound on a route over all the cells in reach";
const BY_SEARCH: &str = "a search through every shorter walk found none";

/// A walk, and a cost that no other beats, in thousandths of a move.
pub(super) struct Solution {
    pub moves: Vec<Heading>,
    pub bound: u64,
    /// Why the bound holds, where it is more than counting shows.
    proof: &'static str,
}

/// `depths` are the moves from the start, which can reach `work` cells.
pub(super) fn solve(
    problem: &Problem<'_>,
    depths: &[u32],
    work: usize,
    most_moves: Option<u64>,
    search: &Search<'_>,
) -> Result<Solution> {
    let (count, fewest) = (problem.count, bound::fewest_moves(problem, depths));
    let most = most_moves.unwrap_or(u64::MAX);
    let too_few = |moves: u64, reason: &str| {
        let verdict = format!("{count} cells take at least {moves} moves, not {most}: {reason}");
        Err(Error::impossible(verdict).about("max-moves"))
    };
    if fewest.moves > most {
        return too_few(fewest.moves, &fewest.reason);
    }
    let first_try = search
        .stage(0.0, if problem.turn_cost > 0 && most_moves.is_some() { WITH_TURNS } else { 1.0 });
    let best = cheapest(problem, depths, work, fewest.moves, &first_try);
    if best.moves.len() as u64 <= most {
        return Ok(best);
    }
    let rest = search.stage(WITH_TURNS, 1.0);
    let free_turns = Problem { turn_cost: 0, ..*problem };
    let shortest = if problem.turn_cost > 0 {
        &cheapest(&free_turns, depths, work, fewest.moves, &rest)
    } else {
        &best
    };
    let (found, least) = (shortest.moves.len() as u64, shortest.bound.div_ceil(MOVE));
    if least > most {
        return too_few(least, shortest.proof);
    }
    if found > most {
        return Err(Error::undecided(format!(
            "the shortest walk found over {count} cells takes {found} moves, and none takes fewer \
             than {least}; allow {found}, or search with more effort"
        ))
        .about("max-moves"));
    }
    let within_limit = Solution { moves: shortest.moves.clone(), ..best };
    Ok(exactly(problem, depths, most_moves, within_limit, &rest))
}

/// The best walk that the effort finds, with no limit on its moves.
fn cheapest(
    problem: &Problem<'_>,
    depths: &[u32],
    work: usize,
    fewest_moves: u64,
    search: &Search<'_>,
) -> Solution {
    let least_turns = if problem.returning && problem.count > 1 { 2 } else { 0 };
    let mut bound = fewest_moves * MOVE + least_turns * problem.turn_cost;
    let on_board = empty_board::walk(*problem).map(|walk| walk.moves());
    let cost = |moves: &Vec<Heading>| walk_cost(moves, problem.turn_cost);
    if let Some(moves) = on_board.clone().filter(|moves| cost(moves) == bound) {
        return Solution { moves, bound, proof: BY_WHOLE_MAP };
    }
    // With no transit, a walk takes in one more cell for two moves and at most six turns.
    let left_out = (work - problem.count) as u64;
    let is_nearly_all =
        LEFT_OUT_ONE_IN * left_out < work as u64 && !problem.grid.ground.contains(&Ground::Transit);
    let tour = (left_out == 0 || is_nearly_all).then(|| problem.tour(problem.grid).prepare());
    if let Some(tour) = &tour {
        let whole = tour.lower_bound(&search.stage(0.0, BOUNDED));
        bound = bound.max(whole.saturating_sub(left_out * (2 * MOVE + 6 * problem.turn_cost)));
    }
    let stage = search.stage(BOUNDED, SEARCHED);
    let found = match tour.filter(|_| left_out == 0) {
        Some(tour) => tour.solve(&stage, 1.0),
        None => improve::walk(problem, depths, bound, &stage),
    };
    let moves = on_board.filter(|moves| cost(moves) < cost(&found)).unwrap_or(found);
    exactly(
        problem,
        depths,
        None,
        Solution { moves, bound, proof: BY_WHOLE_MAP },
        &search.stage(SEARCHED, 1.0),
    )
}

/// Beats the walk or raises the bound by exhaustive search, where the count is small.
fn exactly(
    problem: &Problem<'_>,
    depths: &[u32],
    most_moves: Option<u64>,
    known: Solution,
    search: &Search<'_>,
) -> Solution {
    let cost = walk_cost(&known.moves, problem.turn_cost);
    if cost <= known.bound || problem.count > MOST_CELLS {
        return known;
    }
    let states = Tuning::of(search.effort, problem.count).states;
    match exact::search(problem, depths, most_moves, cost, states, search) {
        Outcome::Found(moves) => {
            Solution { bound: walk_cost(&moves, problem.turn_cost), moves, proof: BY_SEARCH }
        }
        Outcome::AtLeast(bound) if bound > known.bound => {
            Solution { bound, proof: BY_SEARCH, ..known }
        }
        Outcome::AtLeast(_) => known,
    }
}
