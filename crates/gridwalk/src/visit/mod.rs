//! The `visit` job: exactly n cells in few moves.

mod bound;
mod empty_board;
mod exact;
mod improve;
mod problem;
mod prune;
mod solve;
#[cfg(test)]
mod tests;
mod tuning;
mod walk;

use self::problem::Problem;
use crate::cover::Earlier;
use crate::cover::cells::paths::depths;
use crate::cover::cells::setup::Setup;
use crate::error::{Error, Result};
use crate::plan::{CellJob, Kind, PlacedRobot, thousandths};
use crate::{Cell, CellRoute, CellSet, End, Grid, Ground, Plan, Search, Track};

/// A walk over an exact number of distinct cells. The start and work cells count; transit cells
/// are crossed for free.
#[derive(Clone, Debug)]
pub struct Visit {
    job: CellJob,
    start: Option<Cell>,
    returning: bool,
    earlier: Vec<Earlier>,
}

impl Visit {
    /// A walk over exactly `cells` cells that ends anywhere.
    pub fn new(cells: u64) -> Self {
        let job = CellJob { kind: Kind::Visit, cells: Some(cells), ..CellJob::default() };
        Self { job, start: None, returning: false, earlier: Vec::new() }
    }

    /// Where the walk starts. The default is the first cell of the largest region.
    #[must_use]
    pub fn start(mut self, start: Cell) -> Self {
        self.start = Some(start);
        self
    }

    /// Ends the walk where it started.
    #[must_use]
    pub fn returning(mut self) -> Self {
        self.returning = true;
        self
    }

    /// The most moves. The default is no limit.
    #[must_use]
    pub fn max_moves(mut self, moves: u64) -> Self {
        self.job.max_moves = Some(moves);
        self
    }

    /// Splits each cell of the map into `scale` × `scale` cells, which every position then counts.
    /// The default is 1.
    #[must_use]
    pub fn scale(mut self, scale: u32) -> Self {
        self.job.scale = scale;
        self
    }

    /// What a quarter turn costs, in moves, to three decimals. The default is 0: turns only break ties.
    #[must_use]
    pub fn turn_cost(mut self, cost: f64) -> Self {
        self.job.turn_cost = cost;
        self
    }

    /// Forbids these cells. It adds to earlier calls.
    #[must_use]
    pub fn keepout(mut self, cells: &CellSet) -> Self {
        self.job.keepout.add(cells);
        self
    }

    /// Works only in the zones, and crosses the rest. It adds to earlier calls.
    #[must_use]
    pub fn zone(mut self, cells: &CellSet) -> Self {
        self.job.zone.get_or_insert_default().add(cells);
        self
    }

    /// Counts only what the routes of `plan` left, and starts where its first robot stands. It adds to earlier calls.
    #[must_use]
    pub fn done(mut self, plan: &Plan) -> Self {
        self.earlier.push(Earlier::Plan(Box::new(plan.clone())));
        self
    }

    /// Plans only what `track` left. It adds to earlier calls.
    #[must_use]
    pub fn driven(mut self, track: &Track) -> Self {
        self.earlier.push(Earlier::Track(track.clone()));
        self
    }

    /// Plans the walk and checks it.
    ///
    /// # Errors
    /// Bad settings, a job that is proved impossible, or one that the search could not decide.
    pub fn run(&self, map: &Grid, search: &Search<'_>) -> Result<Plan> {
        // A walk has no dock, and one robot even after a fleet's plan.
        let mut setup = Setup::new(&self.job, map, &self.earlier, |handovers, first| {
            let stands = self.start.or(handovers.first().map(|handover| handover.stands));
            let start = stands.map_or_else(first, Ok)?;
            let end = if self.returning { End::Dock } else { End::Anywhere };
            Ok(vec![PlacedRobot { start, dock: start, end, battery_left: None, heading: None }])
        })?;
        let start = setup.job.robots[0].start;
        let index = setup.grid.index(start);
        setup.grid.ground[index] = Ground::Work;
        let (grid, job) = (&setup.grid, &setup.job);
        let depths = depths(grid, [start]);
        let in_reach =
            |&index: &usize| depths[index] < u32::MAX && grid.ground[index] == Ground::Work;
        let (work, count) = ((0..grid.len()).filter(in_reach).count(), job.cells.unwrap_or(1));
        if count > work as u64 {
            let transit = grid.ground.contains(&Ground::Transit);
            let note = if transit { "; transit and done cells do not count" } else { "" };
            let cells = if work == 1 { "cell" } else { "cells" };
            let reason =
                format!("only {work} {cells} can be reached from {start}, not {count}{note}");
            return Err(Error::impossible(reason).about("cells"));
        }
        let (returning, turn_cost) = (self.returning, thousandths(job.turn_cost));
        let problem = Problem { grid, start, count: count as usize, returning, turn_cost };
        let found =
            search.on_threads(|| solve::solve(&problem, &depths, work, job.max_moves, search))?;
        setup.finish(map, vec![CellRoute::new(0, start, found.moves)], found.bound)
    }
}
