//! Cuts the order of the work into the robots' trips, and joins each trip by transits.
//!
//! The order is kept, so every robot and every trip takes an unbroken part of it.

use geo::Coord;
use rayon::prelude::*;

use super::course::Course;
use super::terminals::{Stops, Terminals};
use super::transit::{Roadmap, Transits};
use crate::Search;
use crate::cover::routing::fleet::{Fleet, RobotPorts, Shares, Stranded};
use crate::cover::routing::{APART, Costs, Port, Trip};
use crate::cover::site::fleet::{RegionFleet, no_trip};
use crate::cover::site::transit::milliseconds;
use crate::error::{Error, Result};
use crate::limits;
use crate::plan::SiteJob;
use crate::site::Frame;

/// The work is cut into so many pieces a trip; and if some do not fit, into pieces of so many
/// spacings, but no more than so many in all.
const PIECES_A_TRIP: f64 = 25.0;
const FINEST_PIECE: f64 = 2.0;
const MOST_PIECES: f64 = 10_000.0;
/// The share of a battery that is planned with. Rounding a stored route adds a little to its turns.
const USABLE: f64 = 0.998;
/// The advised size of a battery is this much over what the trips take, and so many U-turns more.
const ADVICE_RESERVE: f64 = 1.02;
const ADVICE_TURNS: f64 = 2.0;

pub(super) struct Sharing<'a> {
    pub roadmap: &'a Roadmap<'a>,
    pub terminals: &'a Terminals,
    pub fleet: &'a RegionFleet,
    pub job: &'a SiteJob,
    pub frame: Frame,
}

/// A trip, and the place that it starts from.
pub(super) type Driven = (Coord, Course);

impl Sharing<'_> {
    /// Each robot's trips.
    pub fn share(&self, order: Vec<Course>, search: &Search<'_>) -> Result<Vec<Vec<Driven>>> {
        let (job, turning) = (self.job, self.roadmap.linker.turning);
        if let ([_], None) = (&self.fleet.robots[..], job.battery) {
            return self.drive(&self.times(&order), &[vec![every_task(&order)]]);
        }
        let metres: f64 = order.iter().map(Course::metres).sum();
        let range = job.battery.map_or(f64::INFINITY, |battery| battery * job.speed);
        if job.trips.is_none() {
            let spacing = turning.space.spacing();
            limits::TRIPS
                .admit((metres / range.max(spacing) / 2.0) as u64)
                .map_err(|e| e.about("battery"))?;
        }
        let finest = (FINEST_PIECE * turning.space.spacing()).max(metres / MOST_PIECES);
        let mut size =
            (range.min(metres / self.fleet.robots.len() as f64) / PIECES_A_TRIP).max(finest);
        loop {
            let pieces: Vec<_> =
                order.par_iter().flat_map_iter(|course| self.roadmap.cut(course, size)).collect();
            let times = self.times(&pieces);
            let Shares { trips, left } = self.split(&times, &every_task(&pieces), search)?;
            if left.is_empty() || job.trips.is_some() {
                limits::TRIPS.admit(trips.iter().map(|trips| trips.len() as u64).sum())?;
                return self.drive(&times, &trips);
            }
            let farthest = left.iter().map(|&task| (self.round_trip(&times, task), task)).max();
            let (needed, task) = farthest.expect("a task is left");
            // Shorter pieces save no more than their own time, there and back.
            let is_hopeless =
                turning.drive.driving(range + 2.0 * size) + turning.u_turn() < needed as f64 / 1e3;
            if size <= finest || is_hopeless {
                return Err(self.too_far(&times, pieces[task].start().at));
            }
            size = finest;
        }
    }

    fn times<'a>(&'a self, courses: &'a [Course]) -> TripTimes<'a> {
        let transits =
            Transits::new(self.roadmap, courses, self.terminals.endpoints.iter().collect());
        TripTimes { transits, terminals: self.terminals }
    }

    fn split(&self, times: &TripTimes<'_>, order: &[Port], search: &Search<'_>) -> Result<Shares> {
        let usable = |seconds: f64| (1e3 * USABLE * seconds) as i64;
        let port = |terminal: usize| times.transits.terminal(terminal);
        let ports =
            self.fleet.robots.iter().zip(&self.terminals.stops).map(|(robot, stops)| RobotPorts {
                start: port(stops.start),
                dock: port(stops.dock.0),
                finish: stops.finish.map(port),
                battery_left: robot.battery_left.map(usable),
            });
        let (robots, battery) = (&ports.collect::<Vec<_>>(), self.job.battery.map(usable));
        let values = &(0..order.len()).map(|task| 1 + times.service(task)).collect::<Vec<_>>();
        let fleet = Fleet { costs: times, robots, battery, trips: self.job.trips, values };
        fleet.share_in_order(order, search).map_err(|Stranded(robot)| self.stranded(times, robot))
    }

    fn drive(&self, times: &TripTimes<'_>, trips: &[Vec<Trip>]) -> Result<Vec<Vec<Driven>>> {
        let of_robot = |(trips, stops): (&Vec<Trip>, &Stops)| {
            let trip = |(number, trip): (usize, &Trip)| {
                let from = if number == 0 { stops.start } else { stops.dock.0 };
                let to = if number + 1 == trips.len() { stops.finish } else { Some(stops.dock.0) };
                let course = times.course(from, trip, to).map_err(|place| self.no_way(place))?;
                Ok((self.terminals.endpoints[from].at, course))
            };
            trips.iter().enumerate().map(trip).collect()
        };
        trips.iter().zip(&self.terminals.stops).map(of_robot).collect()
    }

    /// The milliseconds of a trip for this task alone, from the best dock.
    fn round_trip(&self, times: &TripTimes<'_>, task: usize) -> i64 {
        let from = |stops: &Stops| {
            let (dock, port) = (times.transits.terminal(stops.dock.0), 2 * task as Port);
            times.transit(dock, port) + times.service(task) + times.transit(port ^ 1, dock)
        };
        self.terminals.stops.iter().map(from).min().unwrap_or(0)
    }

    /// A battery with which every robot could do any task, and get from one terminal to another.
    fn enough(&self, times: &TripTimes<'_>) -> f64 {
        let port = |terminal: usize| times.transits.terminal(terminal);
        let needs = self.terminals.stops.iter().flat_map(|stops| {
            let dock = port(stops.dock.0);
            let finish = stops.finish.map_or(0, |finish| times.transit(dock, port(finish)));
            let tasks = (0..times.tasks()).map(move |task| {
                times.transit(dock, 2 * task as Port)
                    + times.service(task)
                    + times.transit(2 * task as Port + 1, dock)
            });
            tasks.chain([times.transit(port(stops.start), dock), finish])
        });
        let most = needs.filter(|&need| need < APART).max().unwrap_or(0) as f64 / 1e3;
        (ADVICE_RESERVE * most + ADVICE_TURNS * self.roadmap.linker.turning.u_turn()).ceil()
    }

    fn too_far(&self, times: &TripTimes<'_>, place: Coord) -> Error {
        let Some(battery) = self.job.battery else { return self.no_way(place) };
        no_trip(battery, self.frame.to_position(place), self.enough(times))
    }

    /// For the region's robot at `index`.
    fn stranded(&self, times: &TripTimes<'_>, index: usize) -> Error {
        let (stops, robot) = (self.terminals.stops[index], self.fleet.robots[index]);
        if self.job.battery.is_none() {
            return self.no_way(self.terminals.endpoints[stops.start].at);
        }
        let port = |terminal: usize| times.transits.terminal(terminal);
        let direct =
            stops.finish.map_or(0, |finish| times.transit(port(stops.start), port(finish)));
        let message = format!(
            "no way was found for robot {} to get to its end on its battery; {} s would do",
            self.fleet.numbers[index],
            (ADVICE_RESERVE * direct as f64 / 1e3).ceil()
        );
        Error::undecided(message).about(if robot.battery_left.is_some() {
            "battery-left"
        } else {
            "battery"
        })
    }

    fn no_way(&self, place: Coord) -> Error {
        Error::undecided(format!(
            "no way was found for the machine at {}; try a slightly different turning radius",
            self.frame.to_position(place)
        ))
        .about("turn-radius")
    }
}

fn every_task(courses: &[Course]) -> Trip {
    (0..courses.len() as Port).map(|task| 2 * task).collect()
}

/// True times, for tasks that keep their direction. A dock is left by one endpoint and entered by
/// another, so these differ between the two directions of a transit.
struct TripTimes<'a> {
    transits: Transits<'a>,
    terminals: &'a Terminals,
}

impl TripTimes<'_> {
    /// The port by which a transit really arrives; none if the machine stands there already.
    fn arrival(&self, from: Port, to: Port) -> Option<Port> {
        let terminal =
            |port: Port| port.checked_sub(self.transits.terminal(0)).map(|number| number as usize);
        let Some(goal) = terminal(to) else { return Some(to) };
        let place = |terminal: usize| self.terminals.endpoints[terminal].at;
        let dock = self.terminals.stops.iter().find(|stops| stops.dock.0 == goal);
        let is_there = terminal(from).is_some_and(|from| place(from) == place(goal));
        (!is_there).then(|| self.transits.terminal(dock.map_or(goal, |stops| stops.dock.1)))
    }

    /// The whole of a trip, or the place from which it finds no way on.
    fn course(&self, from: usize, trip: &[Port], to: Option<usize>) -> Result<Course, Coord> {
        let exits =
            std::iter::once(self.transits.terminal(from)).chain(trip.iter().map(|port| port ^ 1));
        let goals = trip.iter().copied().chain(to.map(|to| self.transits.terminal(to)));
        let transit = |&(exit, goal): &(Port, Port)| match self.arrival(exit, goal) {
            Some(goal) => self.transits.course(exit, goal).ok_or(self.transits.place(exit)),
            None => Ok(Course::default()),
        };
        let transits: Vec<_> =
            exits.zip(goals).collect::<Vec<_>>().par_iter().map(transit).collect();
        let mut tasks = trip.iter().map(|&port| self.transits.entered(port));
        transits.into_iter().try_fold(Course::default(), |course, transit| {
            Ok(course.then(transit?).then(tasks.next().unwrap_or_default()))
        })
    }
}

impl Costs for TripTimes<'_> {
    fn tasks(&self) -> usize {
        self.transits.tasks()
    }

    fn service(&self, task: usize) -> i64 {
        self.transits.service(task)
    }

    fn transit(&self, from: Port, to: Port) -> i64 {
        self.arrival(from, to)
            .map_or(0, |to| self.transits.seconds(from, to).map_or(APART, milliseconds))
    }

    fn near(&self, port: Port) -> &[Port] {
        self.transits.near(port)
    }
}
