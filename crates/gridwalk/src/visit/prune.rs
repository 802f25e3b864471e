//! Cuts the most wasteful loops out of a walk that counts too many cells.
//!
//! With a price on each cell, the best set of short cuts is a shortest path along the walk.
//! Bisection finds the price at which enough cells stay. O(moves) for each price.

use super::walk::Walk;
use crate::plan::MOVE;
use crate::{Cell, Heading};

const BISECTIONS: usize = 14;
/// The bisection runs from just under a move to a few times the walk's mean cost of a cell.
const LOWEST_PRICE: f64 = 0.98;
const HIGHEST_PRICE: f64 = 4.0;
/// The most by which a cell is worth less for being far from the centre. Without it, all the
/// parts that waste nothing would go at one price.
const SLOPE: f64 = 0.02;

/// The pruned walks whose counts lie closest above and below the problem's.
pub(super) fn prune<'a>(walk: &Walk<'a>, centre: Cell) -> Vec<Walk<'a>> {
    let (problem, moves) = (walk.problem, walk.moves());
    let span = f64::from(problem.grid.rows() + problem.grid.cols());
    let mut seen = vec![false; problem.grid.len()];
    let worth = |&cell: &Cell| {
        let is_new =
            problem.counts(cell) && !std::mem::replace(&mut seen[problem.grid.index(cell)], true);
        let distance = cell.row().abs_diff(centre.row()) + cell.col().abs_diff(centre.col());
        if is_new { 1.0 - SLOPE * f64::from(distance) / span } else { 0.0 }
    };
    let worths: Vec<f64> = walk.cells.iter().map(worth).collect();
    let mean_price = walk.rank().0 as f64 / walk.count as f64;
    let (mut low, mut high) =
        (LOWEST_PRICE * MOVE as f64, HIGHEST_PRICE * mean_price.max(MOVE as f64));
    let mut closest = [Some(walk.clone()), None];
    for _ in 0..BISECTIONS {
        let price = (low * high).sqrt();
        let pruned = Walk::through(problem, cheapest(walk, &moves, &worths, price));
        let too_few = pruned.count < problem.count;
        *(if too_few { &mut low } else { &mut high }) = price;
        closest[usize::from(too_few)] = Some(pruned);
    }
    closest.into_iter().flatten().collect()
}

/// The cells of the walk with the short cuts that pay at this price. Turns are estimated: each
/// place is taken to be entered and left as the walk does it.
fn cheapest(walk: &Walk<'_>, moves: &[Heading], worths: &[f64], price: f64) -> Vec<Cell> {
    let (problem, cells) = (walk.problem, &walk.cells);
    let turn = |from: Option<&Heading>, to: Option<&Heading>| {
        from.zip(to)
            .map_or(0.0, |(from, &to)| f64::from(from.turns_to(to)) * problem.turn_cost as f64)
    };
    let arrival = |place: usize| moves.get(place.wrapping_sub(1));
    // For each place, its cost less what it has earned, and the place before.
    let mut best: Vec<(f64, u32)> = vec![(0.0, 0)];
    let mut best_place = vec![u32::MAX; problem.grid.len()];
    best_place[problem.grid.index(problem.start)] = 0;
    for (place, &cell) in cells.iter().enumerate().skip(1) {
        let mut way =
            (best[place - 1].0 + turn(arrival(place - 1), arrival(place)), place as u32 - 1);
        for heading in Heading::ALL.iter().filter(|h| problem.grid.is_free(cell.step(h.opposite())))
        {
            let from = best_place[problem.grid.index(cell.step(heading.opposite()))];
            let Some(&(cost, _)) = best.get(from as usize) else { continue };
            let leaving =
                turn(Some(heading), moves.get(place)) - turn(arrival(place), moves.get(place));
            let cost = cost + turn(arrival(from as usize), Some(heading)) + leaving;
            if cost < way.0 {
                way = (cost, from);
            }
        }
        best.push((way.0 + MOVE as f64 - price * worths[place], way.1));
        let known = &mut best_place[problem.grid.index(cell)];
        if best.get(*known as usize).is_none_or(|known| best[place].0 < known.0) {
            *known = place as u32;
        }
    }
    let ends =
        (0..cells.len()).filter(|&place| !problem.returning || cells[place] == problem.start);
    let end = ends.min_by(|&a, &b| best[a].0.total_cmp(&best[b].0));
    let places = std::iter::successors(end, |&place| (place > 0).then(|| best[place].1 as usize));
    let mut kept: Vec<Cell> = places.map(|place| cells[place]).collect();
    kept.reverse();
    kept
}
