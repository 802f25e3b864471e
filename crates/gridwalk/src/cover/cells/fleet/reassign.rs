//! Cuts routes into pieces, lets the fleet share them, and drives the result.
//!
//! No route costs more than the fleet priced it, so the new ones keep their budgets.

use super::battery_range::BatteryRange;
use crate::cover::cells::paths::{Paths, Pose};
use crate::cover::cells::pieces::{Pieces, claims_in_random_order};
use crate::cover::cells::problem::Problem;
use crate::cover::cells::transits::Transits;
use crate::cover::routing::fleet::{Fleet, RobotPorts};
use crate::cover::routing::{Port, Trip};
use crate::plan::{PlacedRobot, thousandths};
use crate::{Cell, CellRoute, Search};

/// More steps than this for each piece find nothing new.
const MOST_STEPS_A_PIECE: u64 = 1000;

/// How one round cuts and shares the pieces.
#[derive(Clone, Copy)]
pub(super) struct Round {
    /// Whether to share them afresh, rather than go on from the trips that hold them.
    pub afresh: bool,
    /// The cells in a piece of a route.
    pub length: usize,
    /// The cells in a piece of the work that no route covers.
    pub left_length: usize,
    pub steps: u64,
}

/// What the rounds of sharing have in common.
pub(super) struct Reassigner<'a> {
    problem: &'a Problem<'a>,
    range: Option<&'a BatteryRange>,
    /// Walks over all the work, from which comes any that the routes leave.
    tours: &'a [CellRoute],
    /// Cell indices, in order.
    terminals: Vec<usize>,
    paths: Paths,
    /// How many ports around each get an exact cost.
    near: usize,
}

impl<'a> Reassigner<'a> {
    pub fn new(
        problem: &'a Problem<'a>,
        range: Option<&'a BatteryRange>,
        tours: &'a [CellRoute],
        near: usize,
    ) -> Self {
        let terminals =
            problem.terminals().into_iter().map(|cell| problem.grid.index(cell)).collect();
        let paths = Paths::new(problem.grid, problem.turn_cost);
        Self { problem, range, tours, terminals, paths, near }
    }

    /// New routes over the work of `routes`, and over as much of the rest as fits.
    pub fn reassign(
        &self,
        routes: &[CellRoute],
        round: Round,
        search: &Search<'_>,
    ) -> Vec<CellRoute> {
        let pieces = self.cut(routes, round, search);
        let costs = Transits::new(&pieces, &self.terminals, &self.paths, self.near);
        let robots = self.robot_ports(2 * pieces.all.len());
        let values: Vec<i64> = pieces.all.iter().map(|piece| piece.work).collect();
        let (battery, trips) = (self.problem.battery.map(|b| b as i64), self.problem.trips);
        let fleet = Fleet { costs: &costs, robots: &robots, battery, trips, values: &values };
        let count = values.len() as u64;
        let steps = round.steps.clamp(2 * count, MOST_STEPS_A_PIECE * count);
        let order: Vec<Port> = (0..2 * count as Port).step_by(2).collect();
        let shares = if round.afresh {
            fleet.share(&order, search, steps).expect("the range's survey found no robot stranded")
        } else {
            let mut held = vec![Trip::new(); pieces.walks.len()];
            order
                .into_iter()
                .zip(&pieces.all)
                .for_each(|(port, piece)| held[piece.walk].push(port));
            let mut trips = vec![Vec::new(); robots.len()];
            routes.iter().zip(held).for_each(|(route, trip)| trips[route.robot].push(trip));
            fleet.improve(&trips, search, steps)
        };

        let (mut routes, mut drives) = (Vec::new(), Vec::new());
        for (robot, (trips, ports)) in shares.trips.iter().zip(&robots).enumerate() {
            let placed = &self.problem.robots[robot];
            for (number, trip) in trips.iter().enumerate() {
                let (start, from) = if number == 0 {
                    (placed.start, ports.start)
                } else {
                    (placed.dock, ports.dock)
                };
                let to = if number + 1 == trips.len() { ports.finish } else { Some(ports.dock) };
                routes.push((robot, start));
                drives.push((from, &trip[..], to));
            }
        }
        let moves = costs.drive_trips(&drives, &self.paths);
        routes
            .into_iter()
            .zip(moves)
            .map(|((robot, start), moves)| CellRoute::new(robot, start, moves))
            .collect()
    }

    fn cut<'b>(&'b self, routes: &'b [CellRoute], round: Round, search: &Search<'_>) -> Pieces<'b> {
        let (grid, mut rng) = (self.problem.grid, search.part(1).rng());
        let walks: Vec<&CellRoute> = routes.iter().chain(self.tours).collect();
        let mut pieces = Pieces::new(self.problem.turn_cost);
        for (number, claimed) in
            claims_in_random_order(grid, &walks, routes.len(), &mut rng).iter().enumerate()
        {
            let length = if number < routes.len() { round.length } else { round.left_length };
            pieces.cut(grid, walks[number], claimed, length, &mut rng);
        }
        // A cell at the very end of the battery's range has to be passed in the right direction.
        if let Some(range) = self.range.filter(|_| round.left_length == 1 && !routes.is_empty()) {
            for piece in pieces.all.iter_mut().filter(|piece| piece.walk >= routes.len()) {
                let cell = piece.ends[0].leaving.cell();
                let pose = Pose::new(cell, range.best_heading(cell));
                (piece.ends[0].leaving, piece.ends[1].leaving) = (pose.turned(2), pose);
            }
        }
        pieces
    }

    fn robot_ports(&self, first_terminal: usize) -> Vec<RobotPorts> {
        let problem = self.problem;
        let port = |cell: Cell| {
            (first_terminal + self.terminals.partition_point(|&at| at < problem.grid.index(cell)))
                as Port
        };
        let ports = |placed: &PlacedRobot<Cell>| RobotPorts {
            start: port(placed.start),
            dock: port(if problem.battery.is_some() { placed.dock } else { placed.start }),
            finish: placed.finish().map(port),
            battery_left: placed.battery_left.map(|left| thousandths(left) as i64),
        };
        problem.robots.iter().map(ports).collect()
    }
}
