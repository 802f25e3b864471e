//! Plans fleets and batteries on cells.
//!
//! A good tour of each region is cut into pieces and shared out. Each later round cuts the trips
//! afresh, trades the pieces between them, and improves each trip on its own. Neither step makes
//! a trip dearer than it was priced, so every round ends on a valid plan.

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::bound::lower_bound;
use super::paths::{Paths, Pose, depths};
use super::pieces::{Pieces, claims};
use super::polish::{Polish, tour_effort};
use super::problem::{Crew, Problem};
use super::range::Range;
use super::transits::Transits;
use crate::cover::routing::fleet::{Fleet, Shares, Shift, knob};
use crate::cover::routing::{Port, Trip};
use crate::error::Result;
use crate::plan::{MOVE, thousandths};
use crate::search::Rng;
use crate::{Cell, CellRoute, Effort, Grid, Ground, Search, limits};

/// Where the bound, and then the tours, end in the whole run.
const BOUNDED: f64 = 0.05;
const TOURED: f64 = 0.25;

/// The routes, and a lower bound in thousandths of a move.
pub(super) fn plan(problem: &Problem<'_>, search: &Search<'_>) -> Result<(Vec<CellRoute>, u64)> {
    let crews = problem.crews();
    let work: Vec<u32> = crews.iter().flat_map(|crew| &crew.work).copied().collect();
    let survey = |battery| Range::survey(problem, battery, &work);
    let range = problem.battery.map(survey).transpose()?;
    if let Some(((range, battery), trips)) = range.as_ref().zip(problem.battery).zip(problem.trips)
    {
        let grid = within_reach(problem, &crews, range, battery, trips);
        let problem = Problem { grid: &grid, ..*problem };
        return Ok((
            Team::new(&problem, &problem.crews(), Some(range), search).plan(search, 0)?,
            0,
        ));
    }
    if let Some((range, battery)) = range.as_ref().zip(problem.battery) {
        range.require_all(problem, battery)?;
    }
    let bound = lower_bound(problem, &crews, &search.stage(0.0, BOUNDED))?;
    let routes = Team::new(problem, &crews, range.as_ref(), search).plan(search, bound)?;
    Ok((routes, bound))
}

/// The map with only as much work as so many trips could choose from.
fn within_reach(
    problem: &Problem<'_>,
    crews: &[Crew],
    range: &Range,
    battery: u64,
    trips: u32,
) -> Grid {
    let mut grid = problem.grid.clone();
    grid.ground.iter_mut().filter(|g| **g == Ground::Work).for_each(|g| *g = Ground::Transit);
    let depths = depths(problem.grid, problem.terminals());
    let room = (battery / MOVE + 1).saturating_mul(trips.into());
    for crew in crews {
        let most = room.saturating_mul(4 * crew.robots.len() as u64).max(1000);
        let mut nearest: Vec<u32> =
            crew.work.iter().copied().filter(|&cell| range.reaches(cell)).collect();
        nearest.sort_by_key(|&cell| depths[cell as usize]);
        nearest.truncate(usize::try_from(most).unwrap_or(usize::MAX));
        nearest.into_iter().for_each(|cell| grid.ground[cell as usize] = Ground::Work);
    }
    grid
}

/// How much a run does.
struct Budget {
    rounds: usize,
    /// Of ruin and recreation, in all the rounds.
    steps: f64,
    /// How many ports around each get an exact cost.
    near: usize,
}

struct Team<'a> {
    problem: &'a Problem<'a>,
    range: Option<&'a Range>,
    /// One for each region.
    tours: Vec<CellRoute>,
    /// Whether each robot has a region to itself, and so can drive its tour as it is.
    tours_suffice: bool,
    work: usize,
    /// The distinct cells at which trips begin and end.
    terminals: Vec<usize>,
    paths: Paths,
    budget: Budget,
    rng: Rng,
}

impl<'a> Team<'a> {
    fn new(
        problem: &'a Problem<'a>,
        crews: &[Crew],
        range: Option<&'a Range>,
        search: &Search<'_>,
    ) -> Self {
        let work: usize = crews.iter().map(|crew| crew.work.len()).sum();
        let tours_suffice = crews.len() == problem.robots.len();
        let is_final = tours_suffice && problem.battery.is_none();
        let (share, stage) = if is_final {
            (1.0, search.stage(BOUNDED, 1.0))
        } else {
            (knob("TOUR", 0.4), search.stage(BOUNDED, TOURED))
        };
        let mut toured = 0;
        let tour = |crew: &Crew| {
            let part = |cells: usize| cells as f64 / work.max(1) as f64;
            let stage = stage.stage(part(toured), part(toured + crew.work.len()));
            toured += crew.work.len();
            let share =
                share * tour_effort(work) * part(crew.work.len()) / tour_effort(crew.work.len());
            let (robot, tour) = (crew.robots[0], problem.tour(crew.robots[0]));
            CellRoute { robot, start: tour.start, moves: tour.solve(&stage, share) }
        };
        let tours = crews.iter().map(tour).collect();

        let terminals: Vec<usize> =
            problem.terminals().into_iter().map(|cell| problem.grid.index(cell)).collect();
        let (effort, near) = match search.effort {
            Effort::Fast => (0.0, 12),
            Effort::Normal => (1.0, knob("NEAR", 32.0) as usize),
            Effort::Best => (15.0, 48),
        };
        // A small job is solved long before its time is up.
        let units = effort * tour_effort(work) * (work as f64 / 500.0).min(1.0);
        // Each round searches the whole map from each terminal, and around each port.
        let searches = (problem.grid.len() * (near + 2 * terminals.len())) as f64;
        let rounds = (units * 4e6 / searches)
            .min(knob("ROUNDS", 8.0) * effort.sqrt())
            .max(1.0 + effort.min(1.0)) as usize;
        let budget = Budget { rounds, steps: knob("STEPS", 1.2e5) * units, near };
        let paths = Paths::new(problem.grid, problem.turn_cost);
        Self {
            problem,
            range,
            tours,
            tours_suffice,
            work,
            terminals,
            paths,
            budget,
            rng: search.rng(),
        }
    }

    fn plan(mut self, search: &Search<'_>, bound: u64) -> Result<Vec<CellRoute>> {
        let problem = self.problem;
        let fits = |tour: &CellRoute| {
            let cost = super::paths::walk_cost(&tour.moves, problem.turn_cost);
            problem.first_budget(tour.robot).is_none_or(|budget| cost <= budget)
        };
        let mut routes = Vec::new();
        if self.tours_suffice && self.tours.iter().all(fits) {
            if problem.battery.is_none() {
                return Ok(self.tours);
            }
            routes.clone_from(&self.tours);
        }
        let search = search.stage(TOURED, 1.0);
        let (rounds, mut best) = (self.budget.rounds, None);
        for round in 0..rounds {
            let stage =
                search.stage(round as f64 / rounds as f64, (round + 1) as f64 / rounds as f64);
            if best.is_some() && stage.is_over() {
                continue;
            }
            let (trading, seed) = (stage.stage(0.0, 0.6), stage.part(round as u64));
            let traded = if routes.is_empty() {
                self.first_routes(&trading)?
            } else {
                self.trade(&routes, self.length(round), Trade::Improve, &trading.part(round as u64))
            };
            let polished = self.polish(traded, &seed);
            let score = problem.score(&polished, self.work);
            if knob("LOG", 0.0) > 0.0 {
                eprintln!("{round} {score:?}");
            }
            if best.is_none_or(|best| score <= best) {
                (best, routes) = (Some(score), polished);
            }
            stage.advance(1.0);
            if score.left == 0 && score.trips == 1 && score.total as u64 == bound {
                break;
            }
        }
        limits::TRIPS.admit(routes.len() as u64).map_err(|error| error.about("battery"))?;
        Ok(routes)
    }

    /// Shares out the tours. Pieces that fit no trip are cut finer, down to single cells.
    fn first_routes(&mut self, search: &Search<'_>) -> Result<Vec<CellRoute>> {
        let length = self.length(0);
        let mut routes = self.trade(&[], length, Trade::Share(length), search);
        let Some(range) = self.range.filter(|_| self.problem.trips.is_none()) else {
            return Ok(routes);
        };
        let retries = [Trade::Share(length.div_ceil(4)), Trade::Share(1), Trade::Improve];
        for retry in retries.map(Some).into_iter().chain([None]) {
            match (self.problem.score(&routes, self.work).left, retry) {
                (0, _) => break,
                (_, Some(trade)) => routes = self.trade(&routes, length, trade, search),
                (left, None) => return Err(range.undecided(left)),
            }
        }
        Ok(routes)
    }

    fn steps(&self) -> u64 {
        (self.budget.steps / self.budget.rounds as f64) as u64
    }

    /// The cells in a piece: as few as the steps can look after, and fewer in each round.
    fn length(&self, round: usize) -> usize {
        let late = round as f64 / self.budget.rounds as f64;
        let pieces = (self.steps() as f64 / knob("SPP", 100.0) * knob("GROW", 4.0).powf(late))
            .max(self.work.isqrt() as f64 * 4.0);
        let by_battery =
            self.problem.battery.map_or(usize::MAX, |battery| (battery / MOVE / 16) as usize);
        let by_robots = self.work / (16 * self.problem.robots.len());
        ((self.work as f64 / pieces).round() as usize).min(by_battery).min(by_robots).max(1)
    }

    /// The order in which routes claim the cells that they share.
    fn priorities(&mut self, routes: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..routes).collect();
        order.shuffle(&mut self.rng);
        order
    }

    /// Cuts `routes`, and the work that they leave, into pieces, and drives the shares of those.
    fn trade(
        &mut self,
        routes: &[CellRoute],
        length: usize,
        trade: Trade,
        search: &Search<'_>,
    ) -> Vec<CellRoute> {
        let problem = self.problem;
        let mut order = self.priorities(routes.len());
        let walks: Vec<&CellRoute> = routes.iter().chain(&self.tours).collect();
        order.extend(routes.len()..walks.len());
        let left_length = match trade {
            Trade::Share(length) => length,
            Trade::Improve if problem.trips.is_some() => length,
            Trade::Improve => 1,
        };
        let mut pieces = Pieces::new(problem.turn_cost);
        for (number, claimed) in claims(problem.grid, &walks, &order).iter().enumerate() {
            let length = if number < routes.len() { length } else { left_length };
            pieces.cut(problem.grid, walks[number], claimed, length, &mut self.rng);
        }
        // A cell at the very end of the battery's range has to be passed in the right direction.
        if let Some(range) = self.range.filter(|_| left_length == 1 && !routes.is_empty()) {
            for piece in pieces.all.iter_mut().filter(|piece| piece.walk >= routes.len()) {
                let cell = piece.tips[0].leaving.cell();
                let pose = Pose::new(cell, range.best_heading(cell));
                (piece.tips[0].leaving, piece.tips[1].leaving) = (pose.turned(2), pose);
            }
        }

        let costs = Transits::new(&pieces, &self.terminals, &self.paths, self.budget.near);
        let robots = self.shifts(2 * pieces.all.len());
        let values: Vec<i64> = pieces.all.iter().map(|piece| piece.work).collect();
        let battery = problem.battery.map(|battery| battery as i64);
        let fleet = Fleet {
            costs: &costs,
            robots: &robots,
            battery,
            trips: problem.trips,
            values: &values,
        };
        let ports = (0..).step_by(2).zip(&pieces.all);
        let steps = self.steps().max(2 * values.len() as u64).min(2000 * values.len() as u64);
        let shares = if let Trade::Share(_) = trade {
            let order: Vec<Port> = ports.map(|(port, _)| port).collect();
            fleet
                .share(&order, search, steps)
                .expect("the survey of the range found no robot stranded")
        } else {
            let mut held = vec![Trip::new(); walks.len()];
            ports.for_each(|(port, piece)| held[piece.walk].push(port));
            let mut trips = vec![Vec::new(); robots.len()];
            routes.iter().zip(held).for_each(|(route, trip)| trips[route.robot].push(trip));
            fleet.improve(&trips, search, steps)
        };
        self.drive(&shares, &robots, &pieces, &costs)
    }

    fn shifts(&self, ports: usize) -> Vec<Shift> {
        let port = |cell: Cell| {
            (ports + self.terminals.partition_point(|&t| t < self.problem.grid.index(cell))) as Port
        };
        let shift = |duty: &crate::plan::Duty<Cell>| Shift {
            start: port(duty.start),
            dock: port(if self.problem.battery.is_some() { duty.dock } else { duty.start }),
            finish: duty.finish().map(port),
            battery_left: duty.battery_left.map(|left| thousandths(left) as i64),
        };
        self.problem.robots.iter().map(shift).collect()
    }

    fn drive(
        &self,
        shares: &Shares,
        robots: &[Shift],
        pieces: &Pieces<'_>,
        costs: &Transits<'_>,
    ) -> Vec<CellRoute> {
        let (mut routes, mut transits) = (Vec::new(), Vec::new());
        for (robot, (trips, shift)) in shares.trips.iter().zip(robots).enumerate() {
            let duty = &self.problem.robots[robot];
            for (number, trip) in trips.iter().enumerate() {
                let (start, from) =
                    if number == 0 { (duty.start, shift.start) } else { (duty.dock, shift.dock) };
                let to = if number + 1 == trips.len() { shift.finish } else { Some(shift.dock) };
                let exits = [from].into_iter().chain(trip.iter().map(|port| port ^ 1));
                let first = transits.len();
                transits.extend(exits.zip(trip.iter().copied().chain(to)));
                routes.push((
                    CellRoute { robot, start, moves: Vec::new() },
                    trip,
                    first..transits.len(),
                ));
            }
        }
        let ways = costs.drive(&transits, &self.paths);
        let join = |(mut route, trip, own): (CellRoute, &Trip, std::ops::Range<usize>)| {
            for (number, way) in ways[own].iter().enumerate() {
                route.moves.extend(way);
                route.moves.extend(
                    trip.get(number)
                        .into_iter()
                        .flat_map(|&port| pieces.moves_along(port, port ^ 1)),
                );
            }
            route
        };
        routes.into_iter().map(join).collect()
    }

    /// Improves each trip over the cells that fall to it.
    fn polish(&mut self, routes: Vec<CellRoute>, search: &Search<'_>) -> Vec<CellRoute> {
        let problem = self.problem;
        let order = self.priorities(routes.len());
        let claims = claims(problem.grid, &routes.iter().collect::<Vec<_>>(), &order);
        let covered = claims.iter().flatten().filter(|&&claimed| claimed).count();
        let effort = knob("POLISH", 0.7) * tour_effort(self.work)
            / (self.budget.rounds * covered.max(1)) as f64;
        let polish = Polish { grid: problem.grid, turn_cost: problem.turn_cost, effort };
        let improve = |(number, route): (usize, &CellRoute)| {
            let is_last = routes.get(number + 1).is_none_or(|next| next.robot != route.robot);
            let is_open = is_last && problem.robots[route.robot].finish().is_none();
            let moves = polish.route(route, &claims[number], is_open, &search.part(number as u64));
            CellRoute { moves, ..*route }
        };
        if search.is_over() { routes } else { routes.par_iter().enumerate().map(improve).collect() }
    }
}

/// How pieces are given to trips.
#[derive(Clone, Copy)]
enum Trade {
    /// Afresh, with the work that no route holds in pieces of this length.
    Share(usize),
    /// From the trips that hold them now.
    Improve,
}
