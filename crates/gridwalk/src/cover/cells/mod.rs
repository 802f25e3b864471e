//! The `cover` job on cells.
//!
//! One robot with no battery drives a `single_route`; any other job goes to `fleet`. Both build on
//! the search for one walk, `tour`.

mod carry_over;
mod fleet;
pub(crate) mod paths;
mod pieces;
mod problem;
mod resume;
pub(crate) mod setup;
mod single_route;
#[cfg(test)]
mod tests;
pub(crate) mod tour;
mod transits;
pub(crate) mod tuning;
pub(crate) mod window;

use self::problem::Problem;
use self::setup::Setup;
use super::apart;
use super::robot::{Earlier, Robot, place_robots};
use crate::error::Result;
use crate::plan::{Body, CellJob, thousandths};
use crate::{Cell, CellSet, Grid, Plan, Search, Track};

/// Routes over every work cell that the robots can reach.
#[derive(Clone, Debug, Default)]
pub struct CellCover {
    job: CellJob,
    /// `None` unless it was given.
    apart: Option<bool>,
    robots: Vec<Robot<Cell>>,
    earlier: Vec<Earlier>,
    /// The jobs of the plans that are resumed. Their places are taken over once the scale is known.
    resumed: Vec<CellJob>,
}

impl CellCover {
    /// One closed route from the first cell of the largest region.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a robot. With none, the job has [`Robot::default`].
    #[must_use]
    pub fn robot(mut self, robot: Robot<Cell>) -> Self {
        self.robots.push(robot);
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

    /// The most that one trip may cost. The default is no limit.
    #[must_use]
    pub fn battery(mut self, cost: f64) -> Self {
        self.job.battery = Some(cost);
        self
    }

    /// Limits each robot's trips, and covers the most that they allow. It needs a battery.
    #[must_use]
    pub fn trips(mut self, trips: u32) -> Self {
        self.job.trips = Some(trips);
        self
    }

    /// Whether to time the routes so that no two robots touch: they wait, or go another way. By
    /// default a fleet is timed.
    #[must_use]
    pub fn apart(mut self, apart: bool) -> Self {
        self.apart = Some(apart);
        self
    }

    /// Plans only what the routes of `plan` left, and hands on its docks. It adds to earlier calls.
    #[must_use]
    pub fn done(mut self, plan: &Plan) -> Self {
        self.earlier.push(Earlier::Plan(Box::new(plan.clone())));
        self
    }

    /// Goes on with `plan`: as [`done`](Self::done), and with all its settings but the trips and
    /// the battery left.
    ///
    /// Later calls override its scale, turn cost and battery. Keep-outs add to the plan's, and
    /// zones replace them. A robot keeps its dock and its end unless it is given others; to send
    /// it to its dock in place of another end, give the dock as [`End::At`](crate::End::At).
    #[must_use]
    pub fn resume(mut self, plan: &Plan) -> Self {
        if let Body::Cells(cells) = &plan.body {
            let old = &cells.job;
            (self.job.scale, self.job.turn_cost) = (old.scale, old.turn_cost);
            self.job.battery = old.battery.or(self.job.battery);
            self.apart = self.apart.or((old.apart || old.robots.len() > 1).then_some(old.apart));
            self.resumed.push(old.clone());
        }
        self.done(plan)
    }

    /// Plans only what `track` left. It adds to earlier calls.
    #[must_use]
    pub fn driven(mut self, track: &Track) -> Self {
        self.earlier.push(Earlier::Track(track.clone()));
        self
    }

    /// Plans the routes and checks them.
    ///
    /// # Errors
    /// Bad settings, a job that is proved impossible, or one that the search could not decide.
    pub fn run(&self, map: &Grid, search: &Search<'_>) -> Result<Plan> {
        let job = carry_over::with_areas(&self.job, &self.resumed, map)?;
        let mut setup = Setup::new(&job, map, &self.earlier, |handovers, first| {
            let mut robots = place_robots(&self.robots, handovers, first)?;
            if let Some(old) = self.resumed.last() {
                carry_over::keep_ends(&mut robots, old, job.scale);
            }
            Ok(robots)
        })?;
        setup.require_work(map)?;
        setup.job.apart = self.apart.unwrap_or(setup.job.robots.len() > 1);
        let (problem, job) = (Problem::new(&setup), &setup.job);
        let (routes, bound) = search.on_threads(|| {
            if job.apart && job.robots.len() > 1 {
                let (routes, bound) = fleet::plan(&problem, &apart::planning(search))?;
                let replan = |share: f64, search: &Search<'_>| {
                    let (battery, robots) = apart::on_share(share, job.battery, &job.robots);
                    let battery = battery.map(thousandths);
                    Ok(fleet::plan(&Problem { robots: &robots, battery, ..problem }, search)?.0)
                };
                return Ok((
                    apart::cells::timed(job, &setup.grid, &routes, replan, search)?,
                    bound,
                ));
            }
            if problem.robots.len() > 1 || problem.battery.is_some() {
                return fleet::plan(&problem, search);
            }
            let (route, bound) = single_route::plan(&problem.tour(0), search);
            Ok((vec![route], bound))
        })?;
        setup.finish(map, routes, bound)
    }
}
