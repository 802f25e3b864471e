//! Round trips from one dock, each over a territory of its own.
//!
//! Sharing out pieces takes the way to a piece as waste. On open ground it need not be: each trip
//! can go out and come back along a corridor that no other covers. So corridors are laid side by side
//! from the dock, territories grow from them until their loads are even, and each is toured.

mod balance;
mod blocks;
mod corridors;

use std::cmp::Reverse;

use rayon::prelude::*;

use self::balance::Territories;
use self::blocks::{Blocks, CELLS};
use self::corridors::Corridors;
use crate::cover::cells::paths::walk_cost;
use crate::cover::cells::problem::Problem;
use crate::cover::cells::tour::Tour;
use crate::cover::cells::tuning::tour_units;
use crate::cover::cells::window::Window;
use crate::{Cell, CellRoute, Search};

/// At least this share of the work has to lie in whole blocks.
const LEAST_WHOLE: f64 = 0.75;
/// With work for fewer trips than this, little is wasted in any case.
const FEWEST_TRIPS: f64 = 4.0;
/// The most blocks, and the most trips times blocks, since each trip searches the whole map.
const MOST_BLOCKS: usize = 150_000;
const MOST_SEARCHED: f64 = 3e6;
/// The largest share of the battery that the way to the farthest work and back may take.
const FARTHEST: f64 = 0.9;
/// Loads are planned up to this share of the battery, since a tour costs a little more than foreseen.
const FULLEST: f64 = 0.985;
/// How often the borders may be annealed. In between, trips are added or loads corrected.
const TRIES: u64 = 5;
/// After a correction, the annealing goes on from this share of its schedule.
const WARM: f64 = 0.6;

/// The only robot's trips over the work of `tour`. Their own tours share the `units` of work.
/// `None` if the job is of another kind, or the territories do not fit the battery.
pub(super) fn trips(
    problem: &Problem<'_>,
    tour: &CellRoute,
    units: f64,
    search: &Search<'_>,
) -> Option<Vec<CellRoute>> {
    let ([robot], Some(battery), None) = (problem.robots, problem.battery, problem.trips) else {
        return None;
    };
    let is_round = robot.start == robot.dock && robot.finish() == Some(robot.dock);
    let cost = walk_cost(&tour.moves, problem.turn_cost) as f64;
    // The stepped borders of territories would cost more in dear turns than they save.
    if !(is_round && problem.first_budget(0) == Some(battery) && problem.tour(0).puts_moves_first())
        || units == 0.0
        || cost < FEWEST_TRIPS * battery as f64
        || problem.grid.len() > MOST_BLOCKS * usize::from(CELLS)
    {
        return None;
    }
    let blocks = Blocks::new(problem.grid, robot.dock);
    let work: usize = blocks.work.iter().map(|&cells| usize::from(cells)).sum();
    let whole = (0..blocks.len()).filter(|&block| blocks.is_whole(block)).count();
    if ((whole * usize::from(CELLS)) as f64) < LEAST_WHOLE * work as f64
        || cost / battery as f64 * blocks.len() as f64 > MOST_SEARCHED
    {
        return None;
    }
    let block_cost = f64::from(CELLS) * cost / work as f64;
    let room = FULLEST * battery as f64 / block_cost;
    Job { problem, blocks: &blocks, battery, block_cost, room, work, units }.trips(search)
}

struct Job<'a> {
    problem: &'a Problem<'a>,
    blocks: &'a Blocks,
    battery: u64,
    /// What a tour spends on a whole block.
    block_cost: f64,
    /// The most blocks for one trip.
    room: f64,
    work: usize,
    units: f64,
}

impl Job<'_> {
    fn trips(&self, search: &Search<'_>) -> Option<Vec<CellRoute>> {
        let mut corridors = self.corridors()?;
        let mut corrected = None;
        for number in 0..TRIES {
            let (search, ways) = (search.part(number), corridors.ways());
            let from = if corrected.is_some() { WARM } else { 0.0 };
            let mut territories =
                corrected.take().unwrap_or_else(|| Territories::new(self.blocks, &ways));
            territories.balance(from, &search);
            if search.is_over() {
                break;
            }
            if territories.loads.iter().any(|&load| load > self.room) {
                territories
                    .seeds_for_excess(self.room)
                    .into_iter()
                    .for_each(|at| corridors.add(at));
                continue;
            }
            let mut routes = self.tours(&territories, &ways, &search);
            let costs = routes.iter().map(|route| walk_cost(&route.moves, self.problem.turn_cost));
            if costs.clone().all(|cost| cost <= self.battery) {
                routes.retain(|route| !route.moves.is_empty());
                routes.sort_by_cached_key(|route| Reverse(route.moves.len()));
                return (self.problem.score(&routes, self.work).left == 0).then_some(routes);
            }
            territories.loads = costs.map(|cost| cost as f64 / self.block_cost).collect();
            corrected = Some(territories);
        }
        None
    }

    /// Ways for as few trips as have room for the work. From the farthest work inwards, each trip
    /// is allotted what its way leaves it room for, and its way leads into the midst of that.
    fn corridors(&self) -> Option<Corridors<'_>> {
        let blocks = self.blocks;
        let mut depths = vec![0.0; blocks.len()];
        let outwards: Vec<_> = blocks.spread([blocks.dock], |_| true).collect();
        outwards.iter().for_each(|&(block, before)| depths[block] = depths[before] + 1.0);
        let (mut corridors, mut allotted) = (Corridors::new(blocks), vec![false; blocks.len()]);
        for &(farthest, _) in outwards.iter().rev() {
            let is_left = |block: usize| {
                blocks.work[block] > 0 && !allotted[block] && corridors.through[block] == 0
            };
            if !is_left(farthest) {
                continue;
            }
            let trips = corridors.seeds.len() as f64;
            if depths[farthest] > FARTHEST * self.room
                || trips * blocks.len() as f64 > MOST_SEARCHED
            {
                return None;
            }
            let (mut share, mut load) = (Vec::new(), 0.0);
            for (block, _) in blocks.spread([farthest], |_| true).filter(|&(at, _)| is_left(at)) {
                share.push(block);
                load += blocks.fullness(block);
                if load + depths[share[share.len() / 2]] >= self.room {
                    break;
                }
            }
            corridors.add(share[share.len() / 2]);
            share.into_iter().for_each(|block| allotted[block] = true);
            let load = |at: usize| blocks.fullness(at).max(corridors.through[at].into());
            if (0..blocks.len()).map(load).sum::<f64>() <= (trips + 1.0) * self.room {
                break;
            }
        }
        Some(corridors)
    }

    fn tours(
        &self,
        territories: &Territories<'_>,
        ways: &[Vec<usize>],
        search: &Search<'_>,
    ) -> Vec<CellRoute> {
        let Problem { grid, turn_cost, robots, .. } = *self.problem;
        let mut cells = vec![Vec::<Cell>::new(); ways.len()];
        for cell in (0..grid.len()).filter(|&at| self.problem.is_work(at)).map(|at| grid.cell(at)) {
            if let Some(cells) = cells.get_mut(territories.owner(self.blocks.holding(cell))) {
                cells.push(cell);
            }
        }
        let tour = |(trip, cells): (usize, &Vec<Cell>)| {
            let way = ways[trip].iter().map(|&block| self.blocks.corner(block));
            let window = Window::around(grid, cells.iter().copied().chain(way));
            let crop = window.with_work(grid, cells.iter().copied());
            let start = window.inside(robots[0].dock);
            let share =
                self.units * cells.len() as f64 / self.work as f64 / tour_units(cells.len());
            let tour = Tour { grid: &crop, start, end: Some(start), turn_cost };
            CellRoute::new(
                0,
                robots[0].dock,
                tour.prepare().solve(&search.part(trip as u64), share),
            )
        };
        cells.par_iter().enumerate().map(tour).collect()
    }
}
