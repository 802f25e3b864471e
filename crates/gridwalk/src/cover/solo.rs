//! The whole search for one robot on one trip over cells.
//!
//! Annealing moves a walk a few cells at a time, so it cannot change the order in which work that
//! lies far apart is visited. Where a walk crosses much transit ground, it is also cut into pieces,
//! which are put in order by their true distances.

use super::cells::paths::{Paths, walk_cost};
use super::cells::pieces::{Pieces, claims};
use super::cells::transits::Transits;
use super::routing::Port;
use super::routing::order::order;
use super::tour::Tour;
use crate::{CellRoute, Effort, Ground, Heading, Search};

/// Shorter pieces give the order more freedom, and take longer.
const PIECES: usize = 3000;
/// How many near ports the order may choose from.
const NEAR: usize = 16;
const ROUNDS: u32 = 2;

pub(crate) fn solo(tour: &Tour<'_>, search: &Search<'_>) -> Vec<Heading> {
    let grid = tour.grid;
    if search.effort == Effort::Fast || !grid.ground.contains(&Ground::Transit) {
        return tour.solve(search, 1.0);
    }
    let mut route = CellRoute {
        robot: 0,
        start: tour.start,
        moves: tour.solve(&search.effort(Effort::Fast).stage(0.0, 0.02), 1.0),
    };
    // A resumed job has much transit ground, but need hardly cross it.
    let crossed = route.cells().filter(|&cell| grid.ground(cell) == Ground::Transit).count();
    let share = (4.0 * crossed as f64 / (route.moves.len() + 1) as f64).min(0.7);
    if share < 0.05 {
        return tour.solve(search, 1.0);
    }
    route.moves = tour.solve(&search.stage(0.02, 1.0 - share), 1.0 - share);
    let each = share / f64::from(ROUNDS);
    for round in 0..ROUNDS {
        let from = 1.0 - share + each * f64::from(round);
        let search = search.stage(from, from + each).reseeded(round.into());
        if search.is_over() {
            break;
        }
        let reordered = reordered(tour, &route, &search.stage(0.0, 0.5), each);
        let better = tour.improve(&reordered, &search.stage(0.5, 1.0), each / 2.0);
        let rank = |moves: &[Heading]| (walk_cost(moves, tour.turn_cost), walk_cost(moves, 1));
        if rank(&better) < rank(&route.moves) {
            route.moves = better;
        }
    }
    route.moves
}

/// The work of `route` in a better order.
fn reordered(tour: &Tour<'_>, route: &CellRoute, search: &Search<'_>, share: f64) -> Vec<Heading> {
    let claimed = &claims(tour.grid, &[route], &[0])[0];
    let work = claimed.iter().filter(|&&claimed| claimed).count();
    let mut pieces = Pieces::new(tour.turn_cost);
    pieces.cut(tour.grid, route, claimed, work.div_ceil(PIECES).max(1), &mut search.rng());
    let mut terminals: Vec<usize> =
        [tour.start].into_iter().chain(tour.end).map(|cell| tour.grid.index(cell)).collect();
    terminals.dedup();
    let paths = Paths::new(tour.grid, tour.turn_cost);
    let costs = Transits::new(&pieces, &terminals, &paths, NEAR);

    let start = 2 * pieces.all.len() as Port;
    let end = tour.end.map(|_| start + terminals.len() as Port - 1);
    let patience = if search.effort == Effort::Best { 15.0 } else { 1.0 };
    let steps =
        patience * share * (1e7 + 1e3 * work as f64).min(2e4 * pieces.all.len() as f64).min(1e8);
    let trip =
        order(&costs, (start, end), Some((0..start).step_by(2).collect()), steps as u64, search);

    let exits = [start].into_iter().chain(trip.iter().map(|port| port ^ 1));
    let transits: Vec<(Port, Port)> = exits.zip(trip.iter().copied().chain(end)).collect();
    let mut moves = Vec::new();
    for (number, transit) in costs.drive(&transits, &paths).into_iter().enumerate() {
        moves.extend(transit);
        moves.extend(
            trip.get(number).into_iter().flat_map(|&port| pieces.moves_along(port, port ^ 1)),
        );
    }
    moves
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
        assert_eq!(solo(&tour, &Search::new()).len(), 4 * 59);
    }
}
