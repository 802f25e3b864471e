//! One walk over every work cell that its start can reach, and a bound on the best such walk.
//!
//! Tiny maps are solved exactly. On others a walk is held as the number of passes over each edge
//! (`walk`). A first one is built from lanes or from a matching (`build`), and annealed (`anneal`).
//! Time and memory are near-linear in the cells.

mod anneal;
mod bound;
mod build;
mod exact;
mod graph;
mod problem;
#[cfg(test)]
mod tests;
mod walk;

use self::anneal::Strategy;
use self::build::{Openings, openings};
use self::exact::best_walk;
use self::problem::Problem;
use crate::{Cell, Effort, Grid, Heading, Search};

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
        self.turn_cost < walk::CHEAP_TURN as u64
    }

    /// A short walk. `share` scales the work that the search's effort allows for so many cells.
    pub fn solve(&self, search: &Search<'_>, share: f64) -> Vec<Heading> {
        let problem = Problem::new(self);
        if let Some((_, walk)) = best_walk(&problem) {
            return walk;
        }
        let openings = openings(&problem, &search.stage(0.0, 0.2));
        anneal(&problem, openings, &search.stage(0.05, 1.0), share)
    }

    /// A walk that costs no more than `walk`, which must be valid for this tour already.
    pub fn improve(&self, walk: &[Heading], search: &Search<'_>, share: f64) -> Vec<Heading> {
        let problem = Problem::new(self);
        if let Some((_, walk)) = best_walk(&problem) {
            return walk;
        }
        let openings = Openings { best: problem.board_of(walk.to_vec()), fresh: None, floor: 0 };
        let better = anneal(&problem, openings, search, share);
        if problem.rank(&better) <= problem.rank(walk) { better } else { walk.to_vec() }
    }

    /// In thousandths of a move. No valid walk costs less.
    pub fn lower_bound(&self, search: &Search<'_>) -> u64 {
        let problem = Problem::new(self);
        best_walk(&problem).map_or_else(|| bound::lower_bound(&problem, search), |(cost, _)| cost)
    }

    /// A weaker bound that never asks the walk to be connected. So it also holds for this walk plus
    /// any closed walks, every turn counted, that enter all the work between them.
    pub fn local_bound(&self, search: &Search<'_>) -> u64 {
        let problem = Problem::new(self);
        let can_move = problem.blank.neighbours(problem.start).next().is_some();
        let is_idle = problem.blank.count(walk::Role::Work) == 0;
        if search.effort == Effort::Fast || !can_move || is_idle {
            0
        } else {
            bound::by_prices(&problem, search)
        }
    }
}

fn anneal(problem: &Problem, openings: Openings, search: &Search<'_>, share: f64) -> Vec<Heading> {
    let Openings { best, fresh, floor } = openings;
    let (turn_cost, cells) =
        (problem.turn_cost, best.cells.iter().filter(|state| state.is_active()).count());
    problem
        .walk_of(&Strategy { turn_cost, cells, floor, search: *search }.anneal(best, fresh, share))
}
