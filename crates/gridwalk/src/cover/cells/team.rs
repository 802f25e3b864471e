//! Plans fleets and batteries on cells.
//!
//! A good tour of each region is cut into pieces and shared out. Each later round cuts the trips
//! afresh, trades the pieces between them, and improves each trip on its own. Every round ends on
//! a valid plan. The whole takes a little longer than one robot's tour.

use rayon::prelude::*;

use super::bound::lower_bound;
use super::paths::{depths, walk_cost};
use super::pieces::claims_by_lot;
use super::polish::{Polish, size_factor, tour_effort};
use super::problem::{Crew, Problem};
use super::range::Range;
use super::trade::{Market, Terms};
use crate::error::Result;
use crate::plan::MOVE;
use crate::{CellRoute, Effort, Grid, Ground, Search, limits};

/// Where the bound, and then the tours, end in the whole run.
const BOUNDED: f64 = 0.1;
const TOURED: f64 = 0.25;
/// The first round decides who goes where, so it gets the steps of so many later ones.
const FIRST_ROUND: usize = 4;
/// The effort of the first tours, and of all polish, as shares of one robot's.
const TOUR_SHARE: f64 = 0.3;
const POLISH_SHARE: f64 = 0.65;
const STEPS_A_PIECE: f64 = 200.0;
/// How many times as many pieces the last round has as the first.
const GROWTH: f64 = 8.0;

/// The routes, and a lower bound in thousandths of a move.
pub(super) fn plan(problem: &Problem<'_>, search: &Search<'_>) -> Result<(Vec<CellRoute>, u64)> {
    let crews = problem.crews();
    let work: Vec<u32> = crews.iter().flat_map(|crew| &crew.work).copied().collect();
    let range =
        problem.battery.map(|battery| Range::survey(problem, battery, &work)).transpose()?;
    if let Some((range, battery)) = range.as_ref().zip(problem.battery) {
        if let Some(trips) = problem.trips {
            let grid = within_reach(problem, &crews, range, battery.saturating_mul(trips.into()));
            let problem = Problem { grid: &grid, ..*problem };
            return Ok((routes(&problem, &problem.crews(), Some(range), search)?, 0));
        }
        range.require_all(problem, battery)?;
    }
    let bound = lower_bound(problem, &crews, &search.stage(0.0, BOUNDED))?;
    Ok((routes(problem, &crews, range.as_ref(), search)?, bound))
}

/// The map with only the nearest work that trips can reach: a few times what the `charge` of
/// each robot covers.
fn within_reach(problem: &Problem<'_>, crews: &[Crew], range: &Range, charge: u64) -> Grid {
    let mut grid = problem.grid.clone();
    grid.ground.iter_mut().filter(|g| **g == Ground::Work).for_each(|g| *g = Ground::Transit);
    let depths = depths(problem.grid, problem.terminals());
    for crew in crews {
        let most = (charge / MOVE).saturating_mul(4 * crew.robots.len() as u64).max(1000);
        let mut nearest: Vec<u32> =
            crew.work.iter().copied().filter(|&c| range.reaches(c)).collect();
        nearest.sort_by_key(|&cell| depths[cell as usize]);
        nearest.truncate(usize::try_from(most).unwrap_or(usize::MAX));
        nearest.into_iter().for_each(|cell| grid.ground[cell as usize] = Ground::Work);
    }
    grid
}

fn routes(
    problem: &Problem<'_>,
    crews: &[Crew],
    range: Option<&Range>,
    search: &Search<'_>,
) -> Result<Vec<CellRoute>> {
    let each_alone = crews.len() == problem.robots.len();
    if each_alone && problem.battery.is_none() {
        return Ok(tours(problem, crews, 1.0, &search.stage(BOUNDED, 1.0)));
    }
    let tours = tours(problem, crews, TOUR_SHARE, &search.stage(BOUNDED, TOURED));
    let fits = |tour: &CellRoute| {
        Some(walk_cost(&tour.moves, problem.turn_cost)) <= problem.first_budget(tour.robot)
    };
    let schedule = Schedule::new(problem, crews, search.effort);
    let market = Market::new(problem, range, &tours, schedule.near);

    let search = search.stage(TOURED, 1.0);
    let (mut routes, mut best) = (Vec::new(), None);
    for round in 0..schedule.rounds {
        let stage =
            search.stage(schedule.begins(round), schedule.begins(round + 1)).reseeded(round as u64);
        let (terms, trading) = (schedule.terms(round), stage.stage(0.0, 0.6));
        let traded = match round {
            0 if each_alone && tours.iter().all(fits) => tours.clone(),
            0 => first_routes(problem, &market, range, &schedule, &trading)?,
            _ if stage.is_over() => continue,
            _ => market.trade(&routes, terms, &trading),
        };
        let polished = polish(problem, traded, schedule.polish(), &stage);
        let score = problem.score(&polished, schedule.work);
        if best.is_none_or(|best| score <= best) {
            (best, routes) = (Some(score), polished);
        }
        stage.advance(1.0);
    }
    limits::TRIPS.admit(routes.len() as u64).map_err(|error| error.about("battery"))?;
    Ok(routes)
}

/// Each crew's first robot's way over its whole region. Together they take `share` of one tour.
fn tours(problem: &Problem<'_>, crews: &[Crew], share: f64, search: &Search<'_>) -> Vec<CellRoute> {
    let work: usize = crews.iter().map(|crew| crew.work.len()).sum();
    let mut done = 0.0;
    let tour = |crew: &Crew| {
        let part = (crew.work.len() + 1) as f64 / (work + crews.len()) as f64;
        let stage = search.stage(done, done + part);
        done += part;
        let share = share * part * tour_effort(work) / tour_effort(crew.work.len());
        let (robot, tour) = (crew.robots[0], problem.tour(crew.robots[0]));
        CellRoute { robot, start: tour.start, moves: tour.solve(&stage, share) }
    };
    crews.iter().map(tour).collect()
}

/// Shares out the tours. Pieces that fit no trip are cut finer, down to single cells.
fn first_routes(
    problem: &Problem<'_>,
    market: &Market<'_>,
    range: Option<&Range>,
    schedule: &Schedule,
    search: &Search<'_>,
) -> Result<Vec<CellRoute>> {
    let terms = schedule.terms(0);
    let mut routes = market.trade(&[], terms, search);
    let Some(range) = range.filter(|_| problem.trips.is_none()) else { return Ok(routes) };
    let mut retries = [(true, terms.length.div_ceil(4)), (true, 1), (false, 1)].into_iter();
    loop {
        match (problem.score(&routes, schedule.work).left, retries.next()) {
            (0, _) => return Ok(routes),
            (left, None) => return Err(range.undecided(left)),
            (_, Some((afresh, left_length))) => {
                let terms = Terms { afresh, left_length, steps: terms.steps / 4, ..terms };
                routes = market.trade(&routes, terms, search);
            }
        }
    }
}

/// Improves each trip over the cells that fall to it, with this `effort` in all.
fn polish(
    problem: &Problem<'_>,
    routes: Vec<CellRoute>,
    effort: f64,
    search: &Search<'_>,
) -> Vec<CellRoute> {
    let walks: Vec<&CellRoute> = routes.iter().collect();
    let claims = claims_by_lot(problem.grid, &walks, walks.len(), &mut search.rng());
    let covered = claims.iter().flatten().filter(|&&claimed| claimed).count();
    let effort = effort / covered.max(1) as f64;
    let polish = Polish { grid: problem.grid, turn_cost: problem.turn_cost, effort };
    let improve = |(number, route): (usize, &CellRoute)| {
        if search.is_over() {
            return route.clone();
        }
        let is_last = routes.get(number + 1).is_none_or(|next| next.robot != route.robot);
        let is_open = is_last && problem.robots[route.robot].finish().is_none();
        // Trips take turns on the threads, so each may run on to the end of the stage.
        let own = search.stage(0.95, 1.0).part(number as u64);
        CellRoute { moves: polish.route(route, &claims[number], is_open, &own), ..*route }
    };
    routes.par_iter().enumerate().map(improve).collect()
}

/// How much each round does.
struct Schedule {
    work: usize,
    rounds: usize,
    /// Of ruin and recreation, in each round but the first.
    steps: f64,
    /// How many ports around each get an exact cost.
    near: usize,
    /// The most cells in a piece, so that a trip or a robot has several.
    longest: usize,
    /// Whether work may be left, which then stays in pieces as long as the rest.
    chooses: bool,
}

impl Schedule {
    fn new(problem: &Problem<'_>, crews: &[Crew], effort: Effort) -> Self {
        let work: usize = crews.iter().map(|crew| crew.work.len()).sum();
        let (effort, near, rounds) = match effort {
            Effort::Fast => (0.0, 12, 1..=1),
            Effort::Normal => (1.0, 32, 2..=8),
            Effort::Best => (15.0, 48, 2..=30),
        };
        let units = effort * tour_effort(work) * size_factor(work);
        // A round searches the whole map from each terminal, and around each port.
        let searched = problem.grid.len() * (near + 2 * problem.terminals().len());
        let rounds =
            ((5e6 * units / searched as f64) as usize).clamp(*rounds.start(), *rounds.end());
        // On a large map the polish gains more than further steps would.
        let steps = 1.1e5 * units / tour_effort(work).powf(0.4) / (rounds + FIRST_ROUND - 1) as f64;
        let by_battery =
            problem.battery.map_or(usize::MAX, |battery| (battery / MOVE / 16) as usize);
        let longest = by_battery.min(work / (16 * problem.robots.len())).max(1);
        Self { work, rounds, steps, near, longest, chooses: problem.trips.is_some() }
    }

    /// The share of all the rounds' work that comes before this one.
    fn begins(&self, round: usize) -> f64 {
        let before = |round: usize| if round == 0 { 0.0 } else { (round + FIRST_ROUND - 1) as f64 };
        before(round) / before(self.rounds)
    }

    /// Pieces are as many as the steps can look after, and more in each round.
    fn terms(&self, round: usize) -> Terms {
        let growth = GROWTH.powf(round as f64 / self.rounds as f64);
        let pieces = (self.steps / STEPS_A_PIECE).max(2.5 * (self.work as f64).sqrt()) * growth;
        let length = ((self.work as f64 / pieces).round() as usize).clamp(1, self.longest);
        let afresh = round == 0;
        let steps = self.steps as u64 * if afresh { FIRST_ROUND as u64 } else { 1 };
        Terms {
            afresh,
            length,
            left_length: if afresh || self.chooses { length } else { 1 },
            steps,
        }
    }

    /// The effort of one round's polish.
    fn polish(&self) -> f64 {
        POLISH_SHARE * tour_effort(self.work) * size_factor(self.work) / self.rounds as f64
    }
}
