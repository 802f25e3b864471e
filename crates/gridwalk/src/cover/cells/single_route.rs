//! The whole search for one robot on one trip over cells.
//!
//! Annealing moves a walk a few cells at a time, so it is slow to change the order of work that lies
//! far apart, or of long aisles. Such a walk is also cut into pieces, which are put in order by
//! their true distances.

use super::paths::{Paths, walk_rank};
use super::pieces::{Pieces, claims};
use super::tour::{PreparedTour, Tour};
use super::transits::Transits;
use super::tuning::{Tuning, search_units};
use crate::cover::routing::Port;
use crate::cover::routing::order::order;
use crate::{CellRoute, Effort, Ground, Heading, Search};

/// The rounds of ordering, and the share of each that is left for annealing the new order.
const ROUNDS: u32 = 2;
const ANNEALING: f64 = 0.4;
/// A walk within this factor of its bound has no order to gain.
const NEARLY_OPTIMAL: f64 = 1.0025;
/// The share of the work that the rounds get where turns are cheap.
const SHARE_WITH_CHEAP_TURNS: f64 = 0.3;
/// Across transit ground they get a multiple of the share of the moves that cross it, within a range.
const SHARE_A_CROSSING: f64 = 3.0;
const LEAST_SHARE: f64 = 0.1;
const MOST_SHARE: f64 = 0.8;
/// The share of a fast search that goes to the trial walk on which those moves are counted.
const TRIAL: f64 = 0.1;
/// The usual cells in a piece. Shorter pieces give the order more freedom, and take longer.
const CELLS_A_PIECE: usize = 6;
/// Pieces are made shorter or longer to keep their number in this range.
const FEWEST_PIECES: usize = 3000;
const MOST_PIECES: usize = 30_000;
/// How many near ports the order may choose from.
const NEAR: usize = 16;
/// The steps of ordering in a unit of work, and the most that a piece can use.
const STEPS_A_UNIT: f64 = 1.8e7;
const MOST_STEPS_A_PIECE: f64 = 1e5;
/// A map of fewer free cells gets only part of a unit.
const SMALL_MAP: f64 = 850.0;

/// The route, and a lower bound in thousandths of a move.
pub(super) fn plan(tour: &Tour<'_>, search: &Search<'_>) -> (CellRoute, u64) {
    let prepared = tour.prepare();
    let share = ordering_share(tour, &prepared, search);
    let (moves, bound) = prepared.solve_and_bound(&search.stage(0.0, 1.0 - share), 1.0 - share);
    let mut route = CellRoute::new(0, tour.start, moves);
    let rank = |moves: &[Heading]| walk_rank(moves, tour.turn_cost);
    let (each, ordering) = (share / f64::from(ROUNDS), 1.0 - ANNEALING);
    for round in 0..ROUNDS {
        let from = 1.0 - share + each * f64::from(round);
        let search = search.stage(from, from + each).reseeded(round.into());
        if share == 0.0
            || search.is_over()
            || rank(&route.moves).0 as f64 <= NEARLY_OPTIMAL * bound as f64
        {
            break;
        }
        let reordered = reordered(tour, &route, &search.stage(0.0, ordering), ordering * each);
        let better = prepared.improve(&reordered, &search.stage(ordering, 1.0), ANNEALING * each);
        if rank(&better) < rank(&route.moves) {
            route.moves = better;
        }
    }
    (route, bound)
}

fn free_cells(tour: &Tour<'_>) -> f64 {
    tour.grid.ground.iter().filter(|&&ground| ground != Ground::Forbidden).count() as f64
}

/// The share of the work that goes to the rounds of ordering.
fn ordering_share(tour: &Tour<'_>, prepared: &PreparedTour, search: &Search<'_>) -> f64 {
    if Tuning::of(search.effort).ordering.is_none() {
        return 0.0;
    }
    let least = if tour.puts_moves_first() { SHARE_WITH_CHEAP_TURNS } else { 0.0 };
    if !tour.grid.ground.contains(&Ground::Transit) {
        return least;
    }
    // A resumed job has much transit ground, but need hardly cross it.
    let moves = prepared.solve(&search.effort(Effort::Fast).part(0), TRIAL);
    let route = CellRoute::new(0, tour.start, moves);
    let crossed = route.cells().filter(|&cell| tour.grid.ground(cell) == Ground::Transit).count();
    let share =
        (SHARE_A_CROSSING * crossed as f64 / (route.moves.len() + 1) as f64).min(MOST_SHARE);
    if share < LEAST_SHARE { least } else { share.max(least) }
}

/// The work of `route` in a better order.
fn reordered(tour: &Tour<'_>, route: &CellRoute, search: &Search<'_>, share: f64) -> Vec<Heading> {
    let claimed = &claims(tour.grid, &[route], &[0])[0];
    let work = claimed.iter().filter(|&&claimed| claimed).count();
    let mut pieces = Pieces::new(tour.turn_cost);
    let count = (work / CELLS_A_PIECE).clamp(FEWEST_PIECES, MOST_PIECES);
    pieces.cut(tour.grid, route, claimed, work.div_ceil(count).max(1), &mut search.rng());
    let mut terminals: Vec<usize> =
        [tour.start].into_iter().chain(tour.end).map(|cell| tour.grid.index(cell)).collect();
    terminals.dedup();
    let paths = Paths::new(tour.grid, tour.turn_cost);
    let costs = Transits::new(&pieces, &terminals, &paths, NEAR);

    let start = 2 * pieces.all.len() as Port;
    let end = tour.end.map(|_| start + terminals.len() as Port - 1);
    let factor = Tuning::of(search.effort).ordering.unwrap_or(0.0);
    let cells = free_cells(tour);
    let normal = STEPS_A_UNIT * search_units(cells).min(cells / SMALL_MAP);
    let steps = factor * share * normal.min(MOST_STEPS_A_PIECE * pieces.all.len() as f64);
    let trip =
        order(&costs, (start, end), Some((0..start).step_by(2).collect()), steps as u64, search);

    costs.drive_trips(&[(start, &trip, end)], &paths).remove(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cell, Grid};

    #[test]
    fn scattered_work_round_a_lake_is_visited_in_one_loop() {
        let ground = |cell: Cell| match (cell.row(), cell.col()) {
            (3..=56, 3..=56) => Ground::Forbidden,
            (0 | 59, col) if col % 10 == 5 => Ground::Work,
            (row, 0 | 59) if row % 10 == 5 => Ground::Work,
            _ => Ground::Transit,
        };
        let (grid, start) = (Grid::from_fn(60, 60, ground).unwrap(), Cell::new(0, 5));
        let tour = Tour { grid: &grid, start, end: Some(start), turn_cost: 0 };
        assert_eq!(plan(&tour, &Search::new()).0.moves.len(), 4 * 59);
    }
}
