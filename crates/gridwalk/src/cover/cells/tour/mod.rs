//! One walk over every work cell that its start can reach, and a bound on the best such walk.
//!
//! Tiny maps are solved exactly. On others a walk is held as the number of passes over each edge
//! (`board`). A first one is built from lanes or from a matching (`build`), and annealed (`anneal`).
//! Time and memory are near-linear in the cells.

mod anneal;
mod board;
mod bound;
mod build;
mod exact;
mod graph;
mod problem;
mod relaxation;
#[cfg(test)]
mod tests;

use self::anneal::Strategy;
use self::build::{FirstWalks, first_walks};
use self::exact::best_walk;
use self::problem::Problem;
use super::paths::walk_rank;
use crate::{Cell, Grid, Heading, Search};

/// Under a time limit, first walks may take this share of a search. As they seldom do, the
/// annealing is paced as if it began earlier.
const FIRST_WALKS_END: f64 = 0.2;
const ANNEALING_BEGINS: f64 = 0.05;
/// The same with a bound between them.
const BOUND_ENDS: f64 = 0.25;
const BOUNDED_BEGINS: f64 = 0.15;

/// One robot, one trip.
#[derive(Clone, Copy)]
pub(crate) struct Tour<'a> {
    pub grid: &'a Grid,
    /// A free cell.
    pub start: Cell,
    /// A cell that `start` can reach, or `None` for anywhere.
    pub end: Option<Cell>,
    /// In thousandths of a move.
    pub turn_cost: u64,
}

impl Tour<'_> {
    /// Whether turns are so cheap that they mostly break ties.
    pub fn puts_moves_first(&self) -> bool {
        self.turn_cost < board::CHEAP_TURN as u64
    }

    /// Builds the board that its walks and its bound share, and solves a tiny map outright.
    pub fn prepare(&self) -> PreparedTour {
        let problem = Problem::new(self);
        PreparedTour { optimum: best_walk(&problem), problem }
    }

    /// A weaker bound that never asks the walk to be connected. So it also holds for this walk plus
    /// any closed walks, every turn counted, that enter all the work between them.
    pub fn local_bound(&self, search: &Search<'_>) -> u64 {
        let problem = Problem::new(self);
        let can_move = problem.blank.neighbours(problem.start).next().is_some();
        let is_idle = problem.blank.count(board::Role::Work) == 0;
        if !can_move || is_idle { 0 } else { bound::by_prices(&problem, search) }
    }
}

/// A tour on its board.
pub(crate) struct PreparedTour {
    problem: Problem,
    /// The least cost and a walk that has it, where the map is tiny.
    optimum: Option<(u64, Vec<Heading>)>,
}

impl PreparedTour {
    /// A short walk. `share` scales the work that the search's effort allows for a map of this
    /// size.
    pub fn solve(&self, search: &Search<'_>, share: f64) -> Vec<Heading> {
        if let Some((_, walk)) = &self.optimum {
            return walk.clone();
        }
        let first = first_walks(&self.problem, &search.stage(0.0, FIRST_WALKS_END));
        anneal(&self.problem, first, &search.stage(ANNEALING_BEGINS, 1.0), share)
    }

    /// The same walk, and the lower bound. That is found between the first walks and their
    /// annealing, where it can start from their matching and still has time under a limit.
    pub fn solve_and_bound(&self, search: &Search<'_>, share: f64) -> (Vec<Heading>, u64) {
        if let Some((cost, walk)) = &self.optimum {
            return (walk.clone(), *cost);
        }
        let first = first_walks(&self.problem, &search.stage(0.0, FIRST_WALKS_END));
        let bound = self.lower_bound(&search.stage(ANNEALING_BEGINS, BOUND_ENDS).part(0));
        (anneal(&self.problem, first, &search.stage(BOUNDED_BEGINS, 1.0), share), bound)
    }

    /// A walk that costs no more than `walk`, which must be valid for this tour already.
    pub fn improve(&self, walk: &[Heading], search: &Search<'_>, share: f64) -> Vec<Heading> {
        if let Some((_, walk)) = &self.optimum {
            return walk.clone();
        }
        let problem = &self.problem;
        let first = FirstWalks { best: problem.board_of(walk.to_vec()), fresh: None, floor: 0 };
        let better = anneal(problem, first, search, share);
        let rank = |walk| walk_rank(walk, problem.turn_cost as u64);
        if rank(&better) <= rank(walk) { better } else { walk.to_vec() }
    }

    /// In thousandths of a move. No valid walk costs less.
    pub fn lower_bound(&self, search: &Search<'_>) -> u64 {
        self.optimum
            .as_ref()
            .map_or_else(|| bound::lower_bound(&self.problem, search), |&(cost, _)| cost)
    }
}

fn anneal(problem: &Problem, first: FirstWalks, search: &Search<'_>, share: f64) -> Vec<Heading> {
    let FirstWalks { best, fresh, floor } = first;
    let cells = best.cells.iter().filter(|state| state.is_active()).count();
    problem.walk_of(&Strategy { problem, cells, floor, search: *search }.anneal(best, fresh, share))
}
