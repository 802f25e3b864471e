//! Which work a battery reaches, and the proofs that it does not.
//!
//! A trip that enters a cell splits there into a way in and a way out, so the cheapest one is the
//! least sum of two path costs that meet in one heading. That is exact, turns included.
//! O(cells) for each dock, and for each start and end if some work is beyond every round trip.

use std::collections::BTreeSet;

use crate::cover::cells::paths::{Paths, Pose};
use crate::cover::cells::problem::Problem;
use crate::error::{Error, Result};
use crate::plan::MOVE;
use crate::plan::in_moves;
use crate::{Cell, Heading};

const NEVER: u64 = u64::MAX / 4;

/// How far a battery takes the robots.
#[derive(Default)]
pub(super) struct BatteryRange {
    /// By cell, whether its cheapest round trip can pass through it from north to south.
    upright: Vec<bool>,
    /// How many work cells only a first or last trip reaches.
    outlying: u64,
    /// The most of them that those trips could hold together.
    outlying_room: u64,
    /// The work that no trip reaches, in order.
    beyond: Vec<u32>,
    /// With this battery, round trips cover everything. `None` if the battery left prevents it.
    sure: Option<u64>,
}

/// The cheapest round trip from a dock through each cell.
struct RoundTrips {
    costs: Vec<u64>,
    upright: Vec<bool>,
}

impl RoundTrips {
    fn add_dock(&mut self, paths: &mut Paths, dock: usize) {
        // The first of two opposite poses waits here for the second.
        let mut halves = vec![[NEVER; 2]; self.costs.len()];
        paths.explore(Pose::any(dock), |pose, cost| {
            let (cell, axis) = (pose.cell(), pose.heading() as usize % 2);
            let round_trip = cost + std::mem::replace(&mut halves[cell][axis], cost);
            if round_trip < self.costs[cell] {
                (self.costs[cell], self.upright[cell]) = (round_trip, axis == 0);
            }
            true
        });
    }
}

/// Where a robot's first or last trip begins and ends. With no `to`, it may end anywhere.
struct TripEnds {
    from: Cell,
    to: Option<Cell>,
    budget: u64,
}

impl BatteryRange {
    /// Fails for a robot that cannot get to its end even with no work.
    pub fn survey(problem: &Problem<'_>, battery: u64, work: &[u32]) -> Result<Self> {
        let cells = problem.grid.len();
        let mut paths = Paths::new(problem.grid, problem.turn_cost);
        let ways =
            (0..problem.robots.len()).map(|robot| RobotWays::new(problem, robot, &mut paths));
        let ways: Vec<RobotWays> = ways.collect();
        let mut round_trips = RoundTrips { costs: vec![NEVER; cells], upright: vec![false; cells] };
        let mut docks = BTreeSet::new();
        for ways in ways.iter().filter(|ways| ways.recharges(battery) && docks.insert(ways.dock)) {
            round_trips.add_dock(&mut paths, problem.grid.index(ways.dock));
        }
        let mut range = Self { upright: round_trips.upright.clone(), ..Self::default() };
        let is_far = |cell: &u32| round_trips.costs[*cell as usize] > battery;
        let mut far: Vec<u32> = work.iter().copied().filter(is_far).collect();
        far.sort_unstable();
        let stranded = ways.iter().find(|ways| ways.outer_trips(battery).is_empty());
        if far.is_empty() && stranded.is_none() {
            return Ok(range);
        }

        // A larger battery may bring more docks into use.
        for ways in ways.iter().filter(|ways| ways.could_recharge() && docks.insert(ways.dock)) {
            round_trips.add_dock(&mut paths, problem.grid.index(ways.dock));
        }
        let farthest = work.iter().map(|&cell| round_trips.costs[cell as usize]).max();
        range.sure =
            ways.iter().map(RobotWays::sure_battery).chain(farthest).max().filter(|&s| s < NEVER);
        if let Some(ways) = stranded {
            return Err(ways.stranded(battery, range.advice()));
        }
        let mut outer_trips: Vec<TripEnds> =
            ways.iter().flat_map(|ways| ways.outer_trips(battery)).collect();
        // A round trip from a dock in use is known to reach none of the far work.
        let is_known = |trip: &TripEnds| {
            trip.to == Some(trip.from)
                && ways.iter().any(|ways| ways.dock == trip.from && ways.recharges(battery))
        };
        outer_trips.retain(|trip| !is_known(trip));
        range.sort_far_work(problem, &mut paths, &outer_trips, &far);
        Ok(range)
    }

    /// Sorts the work that no round trip reaches into outlying and beyond. `far` is in order.
    fn sort_far_work(
        &mut self,
        problem: &Problem<'_>,
        paths: &mut Paths,
        outer_trips: &[TripEnds],
        far: &[u32],
    ) {
        let mut place_of = vec![u32::MAX; problem.grid.len()];
        (0..).zip(far).for_each(|(place, &cell)| place_of[cell as usize] = place);
        let mut costs_from = |from: Option<Cell>, budget: u64| {
            let mut costs = vec![[from.map_or(0, |_| NEVER); 4]; far.len()];
            let sources = from.into_iter().flat_map(|from| Pose::any(problem.grid.index(from)));
            paths.explore(sources, |pose, cost| {
                if let Some(costs) = costs.get_mut(place_of[pose.cell()] as usize) {
                    costs[pose.heading() as usize] = cost;
                }
                cost <= budget
            });
            costs
        };
        let mut reached = vec![false; far.len()];
        for trip in outer_trips {
            let [inward, outward] =
                [Some(trip.from), trip.to].map(|place| costs_from(place, trip.budget));
            let (mut nearest_in, mut nearest_out) = (NEVER, NEVER);
            for ((reached, inward), outward) in reached.iter_mut().zip(inward).zip(outward) {
                if (0..4).any(|way| inward[way] + outward[way ^ 2] <= trip.budget) {
                    *reached = true;
                    nearest_in = inward.into_iter().fold(nearest_in, u64::min);
                    nearest_out = outward.into_iter().fold(nearest_out, u64::min);
                }
            }
            let between = trip.budget.checked_sub(nearest_in + nearest_out);
            self.outlying_room += between.map_or(0, |between| between / MOVE + 1);
        }
        self.beyond = far
            .iter()
            .zip(reached)
            .filter(|&(_, reached)| !reached)
            .map(|(&cell, _)| cell)
            .collect();
        self.outlying = (far.len() - self.beyond.len()) as u64;
    }

    /// Fails where it is proved that the battery cannot cover all the work.
    pub fn require_all(&self, problem: &Problem<'_>, battery: u64) -> Result<()> {
        let (battery, advice) = (in_moves(battery), self.advice());
        let reason = match self.beyond.last() {
            Some(&example) => format!(
                "no trip on a battery of {battery} can take in {} of the work cells, such as {}",
                self.beyond.len(),
                problem.grid.cell(example as usize)
            ),
            None if self.outlying > self.outlying_room => format!(
                "{} work cells are too far for a round trip on a battery of {battery}, and the first \
                 and last trips have room for {} of them",
                self.outlying, self.outlying_room
            ),
            None => return Ok(()),
        };
        Err(Error::impossible(format!("{reason}; {advice}")).about("battery"))
    }

    /// For a search that has left work over.
    pub fn undecided(&self, left: i64) -> Error {
        Error::undecided(format!(
            "the search found no trip for {left} of the work cells, which are too far for a round \
             trip, and no proof that there is none; {}",
            self.advice()
        ))
        .about("battery")
    }

    fn advice(&self) -> String {
        match self.sure {
            Some(sure) => format!("a battery of {} would do", in_moves(sure)),
            None => {
                "with the battery left no robot there gets to a dock, so charge it first".into()
            }
        }
    }

    /// Whether some trip can take in a work cell.
    pub fn reaches(&self, cell: u32) -> bool {
        self.beyond.binary_search(&cell).is_err()
    }

    /// A heading in which the cheapest round trip passes through a cell.
    pub fn best_heading(&self, cell: usize) -> Heading {
        if self.upright[cell] { Heading::South } else { Heading::East }
    }
}

/// One robot's places, and the costs between them.
struct RobotWays {
    start: Cell,
    dock: Cell,
    finish: Option<Cell>,
    left: Option<u64>,
    may_recharge: bool,
    to_dock: u64,
    to_finish: u64,
    dock_to_finish: u64,
}

impl RobotWays {
    fn new(problem: &Problem<'_>, robot: usize, paths: &mut Paths) -> Self {
        let placed = &problem.robots[robot];
        let (start, dock, finish) = (placed.start, placed.dock, placed.finish());
        let mut cost = |from: Cell, to: Option<Cell>| {
            let index = |cell| problem.grid.index(cell);
            to.map_or(0, |to| paths.cost(index(from), index(to)).unwrap_or(NEVER))
        };
        Self {
            start,
            dock,
            finish,
            left: placed.battery_left.and(problem.first_budget(robot)),
            may_recharge: problem.trips != Some(1),
            to_dock: cost(start, Some(dock)),
            to_finish: cost(start, finish),
            dock_to_finish: cost(dock, finish),
        }
    }

    /// Whether a large enough battery would give it round trips from its dock.
    fn could_recharge(&self) -> bool {
        self.left.is_none_or(|left| self.to_dock <= left)
    }

    fn recharges(&self, battery: u64) -> bool {
        self.may_recharge
            && self.to_dock <= self.left.unwrap_or(battery)
            && self.dock_to_finish <= battery
    }

    /// A battery with which it gets to its end, by way of its dock if it can.
    fn sure_battery(&self) -> u64 {
        match self.left {
            None => self.to_dock.max(self.dock_to_finish),
            Some(left) if self.could_recharge() => left.max(self.dock_to_finish),
            Some(left) => left,
        }
    }

    /// The first and last trips that it could drive. With none, it is stranded.
    fn outer_trips(&self, battery: u64) -> Vec<TripEnds> {
        let first = self.left.unwrap_or(battery);
        let mut outer_trips = Vec::new();
        if self.recharges(battery) {
            outer_trips.push(TripEnds { from: self.start, to: Some(self.dock), budget: first });
            outer_trips.push(TripEnds { from: self.dock, to: self.finish, budget: battery });
        }
        let repeats = |trip: &TripEnds| {
            (trip.from, trip.to) == (self.start, self.finish) && trip.budget >= first
        };
        if self.to_finish <= first && !outer_trips.iter().any(repeats) {
            outer_trips.push(TripEnds { from: self.start, to: self.finish, budget: first });
        }
        outer_trips
    }

    fn stranded(&self, battery: u64, advice: String) -> Error {
        let (start, finish) = (self.start, self.finish.unwrap_or(self.start));
        let direct = !self.may_recharge || !self.could_recharge();
        let needed =
            if self.may_recharge { self.to_finish.min(self.to_dock) } else { self.to_finish };
        let (setting, charge, advice) = match self.left {
            Some(left) if direct => {
                ("battery-left", left, format!("it needs {}", in_moves(needed)))
            }
            _ if direct => ("battery", battery, format!("it needs {}", in_moves(needed))),
            _ => ("battery", battery, advice),
        };
        Error::impossible(format!(
            "the robot at {start} cannot get to {finish} on a battery that holds {}; {advice}",
            in_moves(charge)
        ))
        .about(setting)
    }
}
