//! The whole search for one robot on one trip over cells.
//!
//! Annealing moves a walk a few cells at a time, so it is slow to change the order of work that lies
//! far apart, or of long aisles. Such a walk is also cut into pieces, which are put in order by
//! their true distances.

use super::cells::paths::{Paths, walk_cost};
use super::cells::pieces::{Pieces, claims};
use super::cells::transits::Transits;
use super::routing::Port;
use super::routing::order::order;
use super::tour::Tour;
use crate::{CellRoute, Effort, Ground, Heading, Search};

/// How many near ports the order may choose from.
const NEAR: usize = 16;
const ROUNDS: u32 = 2;
/// A walk within this factor of its bound has no order to gain.
const NEARLY_OPTIMAL: f64 = 1.002;

/// `bound` is the tour's lower bound.
pub(crate) fn solo(tour: &Tour<'_>, bound: u64, search: &Search<'_>) -> Vec<Heading> {
    let share = ordering_share(tour, search);
    // On a small map, setting up the many short runs takes a good part of the time.
    let thrift = (0.55 + free_cells(tour) / 4000.0).min(1.0);
    let moves = tour.solve(&search.stage(0.0, 1.0 - share), thrift * (1.0 - share));
    let mut route = CellRoute { robot: 0, start: tour.start, moves };
    let rank = |moves: &[Heading]| (walk_cost(moves, tour.turn_cost), Heading::turns_along(moves));
    let each = share / f64::from(ROUNDS);
    for round in 0..ROUNDS {
        let from = 1.0 - share + each * f64::from(round);
        let search = search.stage(from, from + each).reseeded(round.into());
        if share == 0.0
            || search.is_over()
            || rank(&route.moves).0 as f64 <= NEARLY_OPTIMAL * bound as f64
        {
            break;
        }
        let reordered = reordered(tour, &route, &search.stage(0.0, 0.6), 0.6 * thrift * each);
        let better = tour.improve(&reordered, &search.stage(0.6, 1.0), 0.4 * thrift * each);
        if rank(&better) < rank(&route.moves) {
            route.moves = better;
        }
    }
    route.moves
}

fn free_cells(tour: &Tour<'_>) -> f64 {
    tour.grid.ground.iter().filter(|&&ground| ground != Ground::Forbidden).count() as f64
}

/// The share of the effort that goes to the rounds of ordering.
fn ordering_share(tour: &Tour<'_>, search: &Search<'_>) -> f64 {
    if search.effort == Effort::Fast {
        return 0.0;
    }
    let least = if tour.puts_moves_first() { 0.3 } else { 0.0 };
    if !tour.grid.ground.contains(&Ground::Transit) {
        return least;
    }
    // A resumed job has much transit ground, but need hardly cross it.
    let moves = tour.solve(&search.effort(Effort::Fast).part(0), 0.1);
    let route = CellRoute { robot: 0, start: tour.start, moves };
    let crossed = route.cells().filter(|&cell| tour.grid.ground(cell) == Ground::Transit).count();
    let share = (3.0 * crossed as f64 / (route.moves.len() + 1) as f64).min(0.8);
    if share < 0.1 { least } else { share.max(least) }
}

/// The work of `route` in a better order.
fn reordered(tour: &Tour<'_>, route: &CellRoute, search: &Search<'_>, share: f64) -> Vec<Heading> {
    let claimed = &claims(tour.grid, &[route], &[0])[0];
    let work = claimed.iter().filter(|&&claimed| claimed).count();
    let mut pieces = Pieces::new(tour.turn_cost);
    // Shorter pieces give the order more freedom, and take longer.
    pieces.cut(
        tour.grid,
        route,
        claimed,
        work.div_ceil((work / 6).clamp(3000, 30_000)).max(1),
        &mut search.rng(),
    );
    let mut terminals: Vec<usize> =
        [tour.start].into_iter().chain(tour.end).map(|cell| tour.grid.index(cell)).collect();
    terminals.dedup();
    let paths = Paths::new(tour.grid, tour.turn_cost);
    let costs = Transits::new(&pieces, &terminals, &paths, NEAR);

    let start = 2 * pieces.all.len() as Port;
    let end = tour.end.map(|_| start + terminals.len() as Port - 1);
    let patience = if search.effort == Effort::Best { 15.0 } else { 1.0 };
    let normal = 1.8e7 * (1.0 + free_cells(tour) / 1e4).min(22.0);
    let steps = patience * share * normal.min(1e5 * pieces.all.len() as f64);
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
        assert_eq!(solo(&tour, 0, &Search::new()).len(), 4 * 59);
    }
}
