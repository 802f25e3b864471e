//! Cuts routes into pieces, lets the fleet share them, and drives the result.
//!
//! No route costs more than the fleet priced it, so the new ones keep their budgets.

use super::paths::{Paths, Pose};
use super::pieces::{Pieces, claims_by_lot};
use super::problem::Problem;
use super::range::Range;
use super::transits::Transits;
use crate::cover::routing::fleet::{Fleet, RobotPorts};
use crate::cover::routing::{Port, Trip};
use crate::plan::{PlacedRobot, thousandths};
use crate::{Cell, CellRoute, Search};

/// More steps than this for each piece find nothing new.
const MOST_STEPS_A_PIECE: u64 = 1000;

/// How pieces are cut and shared.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    /// Whether to share them afresh, rather than go on from the trips that hold them.
    pub afresh: bool,
    /// The cells in a piece of a route.
    pub length: usize,
    /// The cells in a piece of the work that no route covers.
    pub left_length: usize,
    pub steps: u64,
}

pub(super) struct Market<'a> {
    problem: &'a Problem<'a>,
    range: Option<&'a Range>,
    /// Walks over all the work, from which comes any that the routes leave.
    tours: &'a [CellRoute],
    /// Cell indices, in order.
    terminals: Vec<usize>,
    paths: Paths,
    /// How many ports around each get an exact cost.
    near: usize,
}

impl<'a> Market<'a> {
    pub fn new(
        problem: &'a Problem<'a>,
        range: Option<&'a Range>,
        tours: &'a [CellRoute],
        near: usize,
    ) -> Self {
        let terminals =
            problem.terminals().into_iter().map(|cell| problem.grid.index(cell)).collect();
        let paths = Paths::new(problem.grid, problem.turn_cost);
        Self { problem, range, tours, terminals, paths, near }
    }

    pub fn trade(&self, routes: &[CellRoute], terms: Terms, search: &Search<'_>) -> Vec<CellRoute> {
        let pieces = self.cut(routes, terms, search);
        let costs = Transits::new(&pieces, &self.terminals, &self.paths, self.near);
        let robots = self.shifts(2 * pieces.all.len());
        let values: Vec<i64> = pieces.all.iter().map(|piece| piece.work).collect();
        let (battery, trips) = (self.problem.battery.map(|b| b as i64), self.problem.trips);
        let fleet = Fleet { costs: &costs, robots: &robots, battery, trips, values: &values };
        let count = values.len() as u64;
        let steps = terms.steps.clamp(2 * count, MOST_STEPS_A_PIECE * count);
        let order: Vec<Port> = (0..2 * count as Port).step_by(2).collect();
        let shares = if terms.afresh {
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
        for (robot, (trips, shift)) in shares.trips.iter().zip(&robots).enumerate() {
            let placed = &self.problem.robots[robot];
            for (number, trip) in trips.iter().enumerate() {
                let (start, from) = if number == 0 {
                    (placed.start, shift.start)
                } else {
                    (placed.dock, shift.dock)
                };
                let to = if number + 1 == trips.len() { shift.finish } else { Some(shift.dock) };
                routes.push((robot, start));
                drives.push((from, &trip[..], to));
            }
        }
        let moves = costs.drive_trips(&drives, &self.paths);
        routes
            .into_iter()
            .zip(moves)
            .map(|((robot, start), moves)| CellRoute { robot, start, moves })
            .collect()
    }

    fn cut<'b>(&'b self, routes: &'b [CellRoute], terms: Terms, search: &Search<'_>) -> Pieces<'b> {
        let (grid, mut rng) = (self.problem.grid, search.part(1).rng());
        let walks: Vec<&CellRoute> = routes.iter().chain(self.tours).collect();
        let mut pieces = Pieces::new(self.problem.turn_cost);
        for (number, claimed) in
            claims_by_lot(grid, &walks, routes.len(), &mut rng).iter().enumerate()
        {
            let length = if number < routes.len() { terms.length } else { terms.left_length };
            pieces.cut(grid, walks[number], claimed, length, &mut rng);
        }
        // A cell at the very end of the battery's range has to be passed in the right direction.
        if let Some(range) = self.range.filter(|_| terms.left_length == 1 && !routes.is_empty()) {
            for piece in pieces.all.iter_mut().filter(|piece| piece.walk >= routes.len()) {
                let cell = piece.tips[0].leaving.cell();
                let pose = Pose::new(cell, range.best_heading(cell));
                (piece.tips[0].leaving, piece.tips[1].leaving) = (pose.turned(2), pose);
            }
        }
        pieces
    }

    fn shifts(&self, ports: usize) -> Vec<RobotPorts> {
        let problem = self.problem;
        let port = |cell: Cell| {
            (ports + self.terminals.partition_point(|&at| at < problem.grid.index(cell))) as Port
        };
        let shift = |placed: &PlacedRobot<Cell>| RobotPorts {
            start: port(placed.start),
            dock: port(if problem.battery.is_some() { placed.dock } else { placed.start }),
            finish: placed.finish().map(port),
            battery_left: placed.battery_left.map(|left| thousandths(left) as i64),
        };
        problem.robots.iter().map(shift).collect()
    }
}
