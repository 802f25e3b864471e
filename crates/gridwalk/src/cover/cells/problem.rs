//! A covering job on cells in the planner's own terms: integer costs, and robots by region.

use std::collections::BTreeSet;

use super::paths::walk_cost;
use super::setup::Setup;
use super::tour::Tour;
use crate::cover::routing::fleet::Score;
use crate::plan::{PlacedRobot, thousandths};
use crate::{Cell, CellRoute, Grid, Ground};

/// Costs are in thousandths of a move.
#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub grid: &'a Grid,
    pub robots: &'a [PlacedRobot<Cell>],
    pub turn_cost: u64,
    pub battery: Option<u64>,
    pub trips: Option<u32>,
}

impl<'a> Problem<'a> {
    pub fn new(Setup { job, grid, .. }: &'a Setup) -> Self {
        Self {
            grid,
            robots: &job.robots,
            turn_cost: thousandths(job.turn_cost),
            battery: job.battery.map(thousandths),
            trips: job.trips,
        }
    }

    /// One robot's way over all the work of its region.
    pub fn tour(&self, robot: usize) -> Tour<'a> {
        let placed = &self.robots[robot];
        Tour {
            grid: self.grid,
            start: placed.start,
            end: placed.finish(),
            turn_cost: self.turn_cost,
        }
    }

    pub fn first_budget(&self, robot: usize) -> Option<u64> {
        self.robots[robot].battery_left.map(thousandths).or(self.battery)
    }

    /// The cells at which trips may begin or end.
    pub fn terminals(&self) -> BTreeSet<Cell> {
        let places = |placed: &PlacedRobot<Cell>| {
            [Some(placed.start), self.battery.and(Some(placed.dock)), placed.finish()]
        };
        self.robots.iter().flat_map(places).flatten().collect()
    }

    pub fn is_work(&self, cell: usize) -> bool {
        self.grid.ground[cell] == Ground::Work
    }

    /// The robots that share a region, with the work cells that it holds.
    pub fn fleets(&self) -> Vec<RegionFleet> {
        let mut fleets = Vec::new();
        let mut waiting: Vec<usize> = (0..self.robots.len()).collect();
        while let Some(&first) = waiting.first() {
            let region = self.grid.reachable([self.robots[first].start]);
            let is_inside = |robot: &mut usize| region[self.grid.index(self.robots[*robot].start)];
            let robots = waiting.extract_if(.., is_inside).collect();
            let work = (0..region.len()).filter(|&cell| region[cell] && self.is_work(cell));
            fleets.push(RegionFleet { robots, work: work.map(|cell| cell as u32).collect() });
        }
        fleets
    }

    /// How good `routes` are, where `work` cells are within reach.
    pub fn score(&self, routes: &[CellRoute], work: usize) -> Score {
        let mut loads = vec![0; self.robots.len()];
        let mut entered = vec![false; self.grid.len()];
        let mut left = work as i64;
        for route in routes {
            loads[route.robot] += walk_cost(&route.moves, self.turn_cost) as i64;
            for cell in route.cells().map(|cell| self.grid.index(cell)) {
                let is_new = !std::mem::replace(&mut entered[cell], true);
                left -= i64::from(is_new && self.is_work(cell));
            }
        }
        Score::new(left, &loads, routes.len())
    }
}

/// The robots of one region.
pub(super) struct RegionFleet {
    pub robots: Vec<usize>,
    /// Cell indices, in reading order.
    pub work: Vec<u32>,
}
