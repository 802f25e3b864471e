//! Lower bounds for fleets and batteries: on the cost of one robot, or the makespan of several.
//!
//! Each region's total cost is bounded in three ways and shared evenly between its robots, and
//! no robot ends before the dearest single cell is done. `docs/internals/budgets.md` has the arguments.
//! O(cells) for each robot, beside the bound of a single tour.

use super::branches::entries_by_branch;
use crate::cover::cells::paths::{Paths, Pose, depths};
use crate::cover::cells::problem::{Problem, RegionFleet};
use crate::error::Result;
use crate::plan::{MOVE, PlacedRobot};
use crate::{Cell, Heading, Search, limits};

/// In thousandths of a move. Refuses a job that needs more trips or moves than the limits.
pub(super) fn lower_bound(
    problem: &Problem<'_>,
    fleets: &[RegionFleet],
    search: &Search<'_>,
) -> Result<u64> {
    let mut paths = Paths::new(problem.grid, problem.turn_cost);
    let depths = depths(problem.grid, problem.terminals());
    let (mut bound, mut trips) = (dearest_cell(problem, fleets, &mut paths), 0);
    for (number, fleet) in (0..).zip(fleets) {
        let share = |number: u32| f64::from(number) / fleets.len() as f64;
        let (moves, least_trips) = by_layers(problem, fleet, &depths);
        trips += least_trips;
        limits::TRIPS.admit(trips).map_err(|error| error.about("battery"))?;
        limits::MOVES.admit(moves)?;
        let moves = moves.max(by_colours(problem, fleet));
        let counted = moves * MOVE + forced_turns(problem, fleet, &depths) * problem.turn_cost;
        let total = counted.max(by_joining(
            problem,
            fleet,
            &mut paths,
            &search.stage(share(number), share(number + 1)),
        ));
        bound = bound.max(total.div_ceil(fleet.robots.len() as u64));
    }
    let all_closed = problem.robots.iter().all(|robot| robot.finish() == Some(robot.start));
    let (mut grain, mut rest) = (if all_closed { 2 * MOVE } else { MOVE }, problem.turn_cost);
    while rest > 0 {
        (grain, rest) = (rest, grain % rest);
    }
    Ok(bound.next_multiple_of(grain))
}

fn open_ends(problem: &Problem<'_>, fleet: &RegionFleet) -> u64 {
    fleet.robots.iter().filter(|&&robot| problem.robots[robot].finish().is_none()).count() as u64
}

/// Some trip comes to each work cell from a start or dock, and goes on to a dock or end.
fn dearest_cell(problem: &Problem<'_>, fleets: &[RegionFleet], paths: &mut Paths) -> u64 {
    let grid = problem.grid;
    let docks = || problem.robots.iter().filter_map(|robot| problem.battery.and(Some(robot.dock)));
    let mut costs_from = |cells: Vec<Cell>| {
        let mut costs = vec![u64::MAX; grid.len()];
        paths.explore(
            cells.into_iter().flat_map(|cell| Pose::any(grid.index(cell))),
            |pose, cost| {
                costs[pose.cell()] = costs[pose.cell()].min(cost);
                true
            },
        );
        costs
    };
    let inward =
        costs_from(problem.robots.iter().map(|robot| robot.start).chain(docks()).collect());
    let outward =
        costs_from(problem.robots.iter().filter_map(PlacedRobot::finish).chain(docks()).collect());
    let dearest = |fleet: &RegionFleet| {
        let returns = open_ends(problem, fleet) == 0;
        let cost = |cell: usize| inward[cell] + if returns { outward[cell] } else { 0 };
        fleet.work.iter().map(|&cell| cost(cell as usize)).max()
    };
    let by_work = fleets.iter().filter_map(dearest).max().unwrap_or(0);
    // A stop at the dock saves up to two turns.
    let saved = problem.battery.map_or(0, |_| 2 * problem.turn_cost);
    let to_finish = |placed: &PlacedRobot<Cell>| {
        paths.cost(grid.index(placed.start), grid.index(placed.finish()?))
    };
    let by_ends = problem.robots.iter().filter_map(to_finish).max().unwrap_or(0);
    by_work.max(by_ends.saturating_sub(saved))
}

/// The fewest moves and trips, counted by distance from the nearest terminal.
///
/// A layer is entered once for each of its work cells; and also once by each trip that reaches it
/// on the way out, and once by each that comes back through it.
fn by_layers(problem: &Problem<'_>, fleet: &RegionFleet, depths: &[u32]) -> (u64, u64) {
    let mut layers: Vec<u64> = Vec::new();
    for depth in fleet.work.iter().map(|&cell| depths[cell as usize] as usize) {
        layers.resize(layers.len().max(depth + 1), 0);
        layers[depth] += 1;
    }
    let moves_a_trip = problem.battery.map_or(u64::from(u32::MAX), |battery| battery / MOVE);
    let open = open_ends(problem, fleet);
    let needed = |cells: u64, depth: usize| {
        let room = |ways: u64| (moves_a_trip + 1).saturating_sub(ways * depth as u64);
        cells.saturating_sub(open * room(1)).div_ceil(room(2).max(1))
    };
    let by_branch =
        problem.battery.map(|_| entries_by_branch(problem.grid, &fleet.work, depths, needed));
    let (mut moves, mut deeper, mut returning) = (0, 0, 0);
    for (depth, &cells) in layers.iter().enumerate().skip(1).rev() {
        deeper += cells;
        let coming_back = returning;
        returning = needed(deeper, depth).max(returning);
        let by_branch = by_branch.as_ref().map_or(0, |entries| entries[depth]);
        moves += cells.max(returning.max(1) + coming_back).max(by_branch);
    }
    let at_terminals =
        layers.first().map_or(0, |cells| cells.saturating_sub(fleet.robots.len() as u64));
    (moves + at_terminals.max(returning), returning)
}

/// Moves change colour, so a robot enters at most one more cell of one colour than of the other,
/// counting its start, and none more if it ends on its start.
fn by_colours(problem: &Problem<'_>, fleet: &RegionFleet) -> u64 {
    let colour = |cell: Cell| (cell.row() + cell.col()) as usize % 2;
    let mut counts = [0_u64; 2];
    fleet.work.iter().for_each(|&cell| counts[colour(problem.grid.cell(cell as usize))] += 1);
    (2 * counts[0].max(counts[1])).saturating_sub(2 * fleet.robots.len() as u64)
}

/// A corner takes a turn and a dead end two, unless a trip begins or ends there.
fn forced_turns(problem: &Problem<'_>, fleet: &RegionFleet, depths: &[u32]) -> u64 {
    let turns = |cell: Cell| match Heading::ALL.map(|way| problem.grid.is_free(cell.step(way))) {
        [true, _, true, _] | [_, true, _, true] => 0,
        open => 3 - open.into_iter().filter(|&open| open).count() as u64,
    };
    let inner = fleet.work.iter().map(|&cell| cell as usize).filter(|&cell| depths[cell] > 0);
    let forced: u64 = inner.map(|cell| turns(problem.grid.cell(cell))).sum();
    forced.saturating_sub(2 * open_ends(problem, fleet))
}

/// One robot's trips, end to end, are a tour. Those of others are closed by a shortest path, and
/// then fall under the bound that does not ask for a single walk.
fn by_joining(
    problem: &Problem<'_>,
    fleet: &RegionFleet,
    paths: &mut Paths,
    search: &Search<'_>,
) -> u64 {
    let (grid, reversal) = (problem.grid, 2 * problem.turn_cost);
    let mut closing = |&robot: &usize| {
        let placed = &problem.robots[robot];
        paths.cost(grid.index(placed.finish()?), grid.index(placed.start))
    };
    let Some(closings) = fleet.robots[1..].iter().map(&mut closing).sum::<Option<u64>>() else {
        return 0;
    };
    let tour = problem.tour(fleet.robots[0]);
    // The two joints of a closing path, or a step out and back for a robot that stays at home.
    let joints = fleet.robots.len() as u64 * 2 * (MOVE + reversal);
    let joined = match fleet.robots[..] {
        [_] => tour.prepare().lower_bound(search),
        _ => tour.local_bound(search).saturating_sub(closings + joints),
    };
    if problem.battery.is_none() {
        return joined;
    }
    // With r recharges the cost is at least `joined` less r reversals. Each of them but a robot's
    // first ends a round trip, with two turns and one wasted move, so it is also at least `bare`
    // plus r of those. The two lines cross at the bound.
    let robots = fleet.robots.len() as u64;
    let joined = joined.saturating_sub(robots * reversal);
    let bare = (fleet.work.len() as u64).saturating_sub(2 * robots) * MOVE;
    let lost = u128::from(joined.saturating_sub(bare)) * u128::from(reversal);
    joined - lost.div_ceil(u128::from(2 * reversal + MOVE)) as u64
}
