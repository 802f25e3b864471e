//! Shares tasks between robots and trips.
//!
//! Plans compare by the work left out; then one robot's by trips and total cost, and a fleet's by
//! makespan, trips and total cost. Every trip keeps its budget, and the rest is heuristic: a good
//! order is cut into trips (`split`), which ruin and recreation (`step`) then improve. A short
//! trip that is left is emptied into the others if it can be (`fewer_trips`).
//!
//! A step of the search takes constant time, however long the trips are. Splitting takes
//! O(tasks × robots).

mod anneal;
mod districts;
mod fewer_trips;
mod routes;
mod split;
mod step;
#[cfg(test)]
mod tests;

use self::routes::Routes;
use self::step::Step;
use super::{APART, Costs, Port, Trip};
use crate::Search;

/// The share of the steps on which several ways of splitting are tried, before the best goes on.
const TRIALS: f64 = 0.7;
/// The least steps for each task that show how good a split is.
const STEPS_A_TRIAL: f64 = 30.0;
const MOST_TRIALS: usize = 16;
/// The most points of the tour from which one trial tries to split it.
const MOST_ATTEMPTS: usize = 100;

/// One robot's [`PlacedRobot`](crate::plan::PlacedRobot) in terminals. One place must be one port.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RobotPorts {
    pub start: Port,
    pub dock: Port,
    /// Where the last trip ends; `None` for anywhere.
    pub finish: Option<Port>,
    /// The budget of the first trip, where it is not a full battery.
    pub battery_left: Option<i64>,
}

/// Robots and the tasks that they share.
pub(crate) struct Fleet<'a, C> {
    pub costs: &'a C,
    pub robots: &'a [RobotPorts],
    pub battery: Option<i64>,
    /// The most trips of each robot.
    pub trips: Option<u32>,
    /// What each task is worth where not all can be done: above 0, in any unit.
    pub values: &'a [i64],
}

/// Who does what.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) struct Shares {
    /// Each robot's trips in driving order: at least one, and its first or last may hold no task.
    pub trips: Vec<Vec<Trip>>,
    /// The tasks for which no room was found.
    pub left: Vec<usize>,
}

/// The number of a robot that cannot get to its end even with no work.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct Stranded(pub usize);

/// How good a plan is; less is better.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) struct Score {
    /// The value of the work left out.
    pub left: i64,
    /// 0 for one robot, whose trips matter more.
    pub makespan: i64,
    pub trips: usize,
    pub total: i64,
}

impl Score {
    /// From the cost of each robot.
    pub fn new(left: i64, loads: &[i64], trips: usize) -> Self {
        let makespan = loads.iter().copied().max().filter(|_| loads.len() > 1).unwrap_or(0);
        Self { left, makespan, trips, total: loads.iter().sum() }
    }
}

impl<C: Costs> Fleet<'_, C> {
    /// Shares out `order`, a good tour of every task, in `steps` steps of search. A step asks for
    /// some hundred transits, mostly between ports that lie close together.
    pub fn share(
        &self,
        order: &[Port],
        search: &Search<'_>,
        steps: u64,
    ) -> Result<Shares, Stranded> {
        let idle = |robot| split::idle(self, robot).ok_or(Stranded(robot));
        (0..self.robots.len()).try_for_each(|robot| idle(robot).map(drop))?;
        let divisions = districts::divisions(self, order);
        // Who goes where is hard to change later, so spare steps go into more starts.
        let steps_a_task = steps as f64 / (order.len() + 1) as f64;
        let trials =
            ((TRIALS * steps_a_task / STEPS_A_TRIAL) as usize).clamp(divisions.len(), MOST_TRIALS);
        let attempts = (steps_a_task as usize / trials).clamp(2, MOST_ATTEMPTS);
        let part = TRIALS / trials as f64;
        let tried =
            divisions.iter().cycle().take(trials).zip(0_u32..).map(|(districts, number)| {
                let stage = search.stage(part * f64::from(number), part * f64::from(number + 1));
                let stage = stage.reseeded(number.into());
                let mut trips = vec![Vec::new(); self.robots.len()];
                for district in districts {
                    let shares = split::best(self, district, attempts, &stage);
                    district
                        .robots
                        .iter()
                        .zip(shares)
                        .for_each(|(&robot, share)| trips[robot] = share);
                }
                anneal::run(
                    self.completed(&trips, order, search),
                    &stage,
                    (steps as f64 * part) as u64,
                )
            });
        let (_, best) = tried.min_by_key(|(score, _)| *score).expect("there is always a division");
        let rest = search.stage(TRIALS, 1.0);
        Ok(self.refined(&best.trips, &rest, (steps as f64 * (1.0 - TRIALS)) as u64, steps))
    }

    /// Shares that are no worse than `trips`, which may leave tasks out but strand no robot.
    pub fn improve(&self, trips: &[Vec<Trip>], search: &Search<'_>, steps: u64) -> Shares {
        self.refined(trips, search, steps, steps)
    }

    /// The same, with more rounds of `spare` steps where they may save a trip.
    fn refined(&self, trips: &[Vec<Trip>], search: &Search<'_>, steps: u64, spare: u64) -> Shares {
        let order: Vec<Port> = (0..self.costs.tasks() as Port).map(|task| 2 * task).collect();
        let (_, shares) = anneal::run(self.completed(trips, &order, search), search, steps);
        let mut shares =
            fewer_trips::search(self, &shares, &search.part(1), spare).unwrap_or(shares);
        // Of the trips that could be driven in any order, the fullest go first.
        for (trips, ports) in shares.trips.iter_mut().zip(self.robots) {
            let first = usize::from(ports.start != ports.dock || ports.battery_left.is_some());
            let last = trips.len() - usize::from(ports.finish != Some(ports.dock));
            let cost = |trip: &Trip| -self.trip_cost(ports.dock, trip, Some(ports.dock));
            trips[first..last.max(first)].sort_by_cached_key(cost);
        }
        shares
    }

    /// `trips`, with as much of the rest of `order` as fits. If that is not all, the robots that
    /// pass their dock by are sent to it, which opens round trips to them.
    fn completed(&self, trips: &[Vec<Trip>], order: &[Port], search: &Search<'_>) -> Routes<'_, C> {
        let filled = |trips: &[Vec<Trip>]| {
            let mut routes = Routes::new(self, trips);
            Step::new(&routes, search.rng()).place_the_rest(&mut routes, order);
            routes
        };
        let routes = filled(trips);
        if routes.left == 0 || self.most_trips() == 1 {
            return routes;
        }
        let mut docking = trips.to_vec();
        for ((robot, trips), ports) in docking.iter_mut().enumerate().zip(self.robots) {
            let can_dock = self.way(ports.start, Some(ports.dock)) <= self.budget(robot, 0)
                && self.way(ports.dock, ports.finish) <= self.budget(robot, 1);
            if trips.len() == 1 && ports.finish != Some(ports.dock) && can_dock {
                trips.push(Trip::new());
            }
        }
        if docking == trips {
            routes
        } else {
            std::cmp::min_by_key(routes, filled(&docking), Routes::score)
        }
    }

    /// The most that a robot's trip of this number may cost.
    fn budget(&self, robot: usize, trip: usize) -> i64 {
        let left = self.robots[robot].battery_left.filter(|_| trip == 0);
        left.or(self.battery).map_or(APART - 1, |budget| budget.min(APART - 1))
    }

    fn most_trips(&self) -> usize {
        self.battery.map_or(1, |_| self.trips.map_or(usize::MAX, |trips| trips as usize))
    }

    /// The transit to a port, or to anywhere.
    fn way(&self, from: Port, to: Option<Port>) -> i64 {
        to.filter(|&to| to != from).map_or(0, |to| self.costs.transit(from, to))
    }

    /// The cost of one of a robot's `trips`, from where that trip begins to where it ends.
    fn cost_of_trip(&self, robot: usize, trips: &[Trip], number: usize) -> i64 {
        let ports = self.robots[robot];
        let from = if number == 0 { ports.start } else { ports.dock };
        let to = if number + 1 == trips.len() { ports.finish } else { Some(ports.dock) };
        self.trip_cost(from, &trips[number], to)
    }

    pub fn trip_cost(&self, from: Port, trip: &[Port], to: Option<Port>) -> i64 {
        let (mut here, mut cost) = (from, 0);
        for &port in trip {
            cost += self.costs.transit(here, port) + self.costs.service(port as usize / 2);
            here = port ^ 1;
        }
        cost + self.way(here, to)
    }
}
