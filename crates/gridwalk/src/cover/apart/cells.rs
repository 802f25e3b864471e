//! A robot's course on cells. It has to enter the cells that fall to it, in their order, and may
//! take any way between them.

use std::ops::RangeInclusive;

use super::course::{Clock, Course, Move};
use super::holds::{FOREVER, Hold, Patch, Time};
use super::intervals::{Timed, Way};
use super::{priorities, time_or_replan};
use crate::error::Result;
use crate::plan::{CellJob, MOVE, Queueing, queueing, thousandths};
use crate::{Cell, CellRoute, Grid, Ground, Heading, Search, limits};

/// The most moves of the route that a detour may bypass.
const LONGEST_BYPASS: usize = 48;
/// A cell that several visits enter goes to the one with the most work within this number of moves.
const NEARBY: usize = 4;
const STEP: Time = MOVE as Time;

/// `routes`, or others that `replan` makes on a share of the battery, with waits and detours.
pub(in crate::cover) fn timed(
    job: &CellJob,
    grid: &Grid,
    routes: &[CellRoute],
    replan: impl Fn(f64, &Search<'_>) -> Result<Vec<CellRoute>>,
    search: &Search<'_>,
) -> Result<Vec<CellRoute>> {
    let moves = routes.iter().map(|route| route.moves.len() as u64).sum();
    limits::TIMED_MOVES.admit(moves).map_err(|error| error.about("start").naming("untimed"))?;
    let time = |routes: &[CellRoute], search: &Search<'_>| {
        let courses = CellCourse::all(job, grid, routes);
        priorities::timing(&courses, clock(job), CellCourse::routes, search)
    };
    time_or_replan(routes, time, replan, search)
}

pub(super) fn clock(job: &CellJob) -> Clock {
    Clock { beat: STEP, headway: 0, pace: STEP + thousandths(job.turn_cost) as Time }
}

impl Patch for Cell {
    fn squares(&self) -> impl Iterator<Item = [i64; 2]> {
        std::iter::once([self.row().into(), self.col().into()])
    }

    fn touches(&self, other: &Self) -> bool {
        self == other
    }
}

/// A cell of a trip.
#[derive(Clone, Copy)]
struct Station {
    cell: Cell,
    /// `None` at the end of the trip.
    onward: Option<Heading>,
    /// The time from setting off here to the end of the last trip.
    rest: Time,
    /// The trip's battery, with the time of all later trips.
    range: Time,
    /// Whether the robot has to come here.
    is_due: bool,
}

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub(super) struct Node {
    /// The latest that the robot has been to.
    station: usize,
    cell: Cell,
    /// `None` where no turn counts.
    facing: Option<Heading>,
    /// Whether it is still in the queue at its start.
    is_queued: bool,
}

pub(super) struct CellCourse<'a> {
    grid: &'a Grid,
    robot: usize,
    stations: Vec<Station>,
    turn_cost: Time,
    ends_anywhere: bool,
    queueing: Queueing,
}

impl<'a> CellCourse<'a> {
    pub fn all(job: &CellJob, grid: &'a Grid, routes: &[CellRoute]) -> Vec<Self> {
        let queueing = queueing(&job.robots, |a, b| a == b);
        let course = |robot: usize| Self {
            queueing: queueing[robot],
            ..Self::new(job, grid, robot, routes)
        };
        let mut courses: Vec<_> = (0..job.robots.len()).map(course).collect();
        share_out(grid, &mut courses);
        courses
    }

    fn new(job: &CellJob, grid: &'a Grid, robot: usize, routes: &[CellRoute]) -> Self {
        let (placed, turn_cost) = (job.robots[robot], thousandths(job.turn_cost));
        let trips = || routes.iter().filter(|route| route.robot == robot);
        let mut rest = trips().map(|trip| trip.cost(turn_cost) as Time).sum::<Time>();
        let mut stations = Vec::new();
        for (number, trip) in trips().enumerate() {
            let later = rest - trip.cost(turn_cost) as Time;
            let budget = placed.battery_left.filter(|_| number == 0).or(job.battery);
            let range = budget.map_or(2 * FOREVER, |budget| thousandths(budget) as Time + later);
            stations.extend(trip.stays(turn_cost).enumerate().map(|(driven, stay)| Station {
                cell: stay.cell,
                onward: trip.moves.get(driven).copied(),
                rest: rest - stay.leaves as Time,
                range,
                is_due: driven == 0 || driven == trip.moves.len(),
            }));
            rest = later;
        }
        let ends_anywhere = placed.finish().is_none();
        Self {
            grid,
            robot,
            stations,
            turn_cost: turn_cost as Time,
            ends_anywhere,
            queueing: Queueing::default(),
        }
    }

    fn routes(&self, way: &Way<Self>) -> Vec<CellRoute> {
        let trip = |start| CellRoute::new(self.robot, start, Vec::new());
        let (mut routes, mut route) = (Vec::new(), trip(self.stations[0].cell));
        for Timed { wait, by } in &way.moves {
            if *wait > 0 {
                route.waits.insert(route.moves.len(), (wait / STEP) as u64);
            }
            match by.path {
                Some(heading) => route.moves.push(heading),
                None => routes.push(std::mem::replace(&mut route, trip(by.to.cell))),
            }
        }
        routes.push(route);
        routes
    }

    /// The stations at which a robot that has been to this one may join its route.
    fn joins(&self, station: usize) -> RangeInclusive<usize> {
        let Some(_) = self.stations[station].onward else { return station..=station };
        let farthest = station + LONGEST_BYPASS;
        station..=(station + 1..farthest).find(|&it| self.stations[it].is_due).unwrap_or(farthest)
    }

    fn turning(&self, facing: Option<Heading>, next: Option<Heading>) -> Time {
        facing.zip(next).map_or(0, |(from, to)| Time::from(from.turns_to(to)) * self.turn_cost)
    }

    fn step(&self, from: Node, heading: Heading, station: usize) -> Move<Self> {
        let (cell, turning) = (from.cell.step(heading), self.turning(from.facing, Some(heading)));
        let takes = turning + STEP;
        let hold = |patch, since| Hold { patch, since, until: takes };
        Move {
            to: Node {
                station,
                cell,
                facing: Some(heading).filter(|_| self.turn_cost > 0),
                is_queued: false,
            },
            path: Some(heading),
            takes,
            draws: Some(takes),
            holds: vec![hold(from.cell, 0), hold(cell, turning)],
        }
    }
}

/// Makes one visit to each work cell due.
fn share_out(grid: &Grid, courses: &mut [CellCourse<'_>]) {
    let mut visits = vec![0_u8; grid.len()];
    let mut is_open: Vec<bool> = grid.ground.iter().map(|&it| it == Ground::Work).collect();
    for station in courses.iter().flat_map(|course| &course.stations) {
        let cell = grid.index(station.cell);
        visits[cell] = visits[cell].saturating_add(1);
        is_open[cell] &= !station.is_due;
    }
    let mut claims = Vec::new();
    for CellCourse { robot, stations, .. } in &*courses {
        for number in 0..stations.len() {
            let near = stations[number.saturating_sub(NEARBY)..].iter().take(2 * NEARBY + 1);
            let shared = near.filter(|station| visits[grid.index(station.cell)] > 1).count();
            claims.push((shared, *robot, number));
        }
    }
    claims.sort_unstable();
    for (_, robot, number) in claims {
        let station = &mut courses[robot].stations[number];
        station.is_due |= std::mem::take(&mut is_open[grid.index(station.cell)]);
    }
}

impl Course for CellCourse<'_> {
    type Node = Node;
    type Patch = Cell;
    /// `None` begins the next trip.
    type Path = Option<Heading>;

    fn start(&self) -> Node {
        Node {
            station: 0,
            cell: self.stations[0].cell,
            facing: None,
            is_queued: self.queueing.at_start,
        }
    }

    fn is_end(&self, node: Node) -> bool {
        node.station + 1 == self.stations.len() && (self.ends_anywhere || self.is_on_route(node))
    }

    fn is_on_route(&self, node: Node) -> bool {
        node.cell == self.stations[node.station].cell
    }

    fn standing(&self, node: Node) -> Option<Cell> {
        (!(node.is_queued || self.queueing.at_end && self.is_end(node))).then_some(node.cell)
    }

    fn parking(&self) -> Option<Cell> {
        self.stations
            .last()
            .filter(|_| !self.ends_anywhere && !self.queueing.at_end)
            .map(|station| station.cell)
    }

    fn onward(&self, node: Node) -> Option<Move<Self>> {
        let station = node.station + 1;
        match self.stations[node.station].onward {
            Some(heading) => Some(self.step(node, heading, station)),
            None => (station < self.stations.len())
                .then(|| Move::recharging(Node { station, facing: None, ..node }, None)),
        }
    }

    fn detours(&self, node: Node) -> Vec<Move<Self>> {
        let onward = self.stations[node.station].onward.filter(|_| self.is_on_route(node));
        let is_open = |&it: &Heading| Some(it) != onward && self.grid.is_free(node.cell.step(it));
        let joins = self.joins(node.station);
        let detour = |heading| {
            let joined =
                joins.clone().rfind(|&it| self.stations[it].cell == node.cell.step(heading));
            self.step(node, heading, joined.unwrap_or(node.station))
        };
        Heading::ALL.into_iter().filter(is_open).map(detour).collect()
    }

    fn remaining(&self, node: Node) -> Time {
        let Station { onward, rest, .. } = self.stations[node.station];
        if self.is_on_route(node) || self.is_end(node) {
            return self.turning(node.facing, onward) + rest;
        }
        let by = |Station { cell, rest, .. }: &Station| {
            let moves = cell.row().abs_diff(node.cell.row()) + cell.col().abs_diff(node.cell.col());
            Time::from(moves) * STEP + rest
        };
        self.stations[self.joins(node.station)].iter().map(by).min().unwrap_or(rest)
    }

    fn may_have_drawn(&self, node: Node) -> Time {
        self.stations[node.station].range - self.remaining(node)
    }

    fn place(&self, node: Node) -> String {
        node.cell.to_string()
    }
}
