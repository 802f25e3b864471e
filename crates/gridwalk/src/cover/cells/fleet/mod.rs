//! Plans fleets and batteries on cells.
//!
//! A good tour of each region is cut into pieces and shared out, unless territories do better.
//! Each later round cuts the trips
//! afresh, moves the pieces between them, and improves each trip on its own. Every round ends on
//! a valid plan. The whole takes a little longer than one robot's tour.

mod battery_range;
mod bound;
mod branches;
mod polish;
mod reassign;
mod schedule;
mod territories;

use rayon::prelude::*;

use self::battery_range::BatteryRange;
use self::bound::lower_bound;
use self::polish::Polish;
use self::reassign::{Reassigner, Round};
use self::schedule::Schedule;
use super::paths::{depths, walk_cost};
use super::pieces::claims_in_random_order;
use super::problem::{Problem, RegionFleet};
use super::tuning::tour_units;
use crate::cover::routing::fleet::Score;
use crate::error::Result;
use crate::plan::MOVE;
use crate::{CellRoute, Grid, Ground, Search, limits};

/// Where the bound, and then the tours, end in the whole run.
const BOUNDED: f64 = 0.1;
const TOURED: f64 = 0.25;
/// The share of a round that sharing takes. Polish has the rest.
const SHARED: f64 = 0.6;
/// The share of the first sharing that territories may take. Where they are found, the pieces get
/// only the steps of a later round.
const DIVIDED: f64 = 0.6;
/// Territories leave little to gain, so the search ends after this number of idle rounds in a row.
const IDLE_ROUNDS: u32 = 3;
/// A round is idle unless it saves a trip or brings the cost under this share.
const WORTHWHILE: f64 = 0.999;
/// Trips take turns on the threads, so each trip's polish is hurried only from this share on.
const POLISH_HURRIES: f64 = 0.95;
/// The work of the first tours, as a share of one robot's.
const TOUR_SHARE: f64 = 0.3;
/// With `trips`, the cells to choose from, in multiples of those that the trips could cover.
const CHOICE: u64 = 4;
/// The fewest cells to choose from.
const LEAST_CHOICE: u64 = 1000;

/// The routes, and a lower bound in thousandths of a move.
pub(super) fn plan(problem: &Problem<'_>, search: &Search<'_>) -> Result<(Vec<CellRoute>, u64)> {
    let fleets = problem.fleets();
    let work: Vec<u32> = fleets.iter().flat_map(|fleet| &fleet.work).copied().collect();
    let range =
        problem.battery.map(|battery| BatteryRange::survey(problem, battery, &work)).transpose()?;
    if let Some((range, battery)) = range.as_ref().zip(problem.battery) {
        if let Some(trips) = problem.trips {
            let grid = within_reach(problem, &fleets, range, battery.saturating_mul(trips.into()));
            let problem = Problem { grid: &grid, ..*problem };
            return Ok((routes(&problem, &problem.fleets(), Some(range), search)?, 0));
        }
        range.require_all(problem, battery)?;
    }
    let bound = lower_bound(problem, &fleets, &search.stage(0.0, BOUNDED))?;
    Ok((routes(problem, &fleets, range.as_ref(), search)?, bound))
}

/// The map with only the nearest work that trips can reach: a few times what the `charge` of
/// each robot covers.
fn within_reach(
    problem: &Problem<'_>,
    fleets: &[RegionFleet],
    range: &BatteryRange,
    charge: u64,
) -> Grid {
    let mut grid = problem.grid.clone();
    grid.ground.iter_mut().filter(|g| **g == Ground::Work).for_each(|g| *g = Ground::Transit);
    let depths = depths(problem.grid, problem.terminals());
    for fleet in fleets {
        let most =
            (charge / MOVE).saturating_mul(CHOICE * fleet.robots.len() as u64).max(LEAST_CHOICE);
        let mut nearest: Vec<u32> =
            fleet.work.iter().copied().filter(|&c| range.reaches(c)).collect();
        nearest.sort_by_cached_key(|&cell| depths[cell as usize]);
        nearest.truncate(usize::try_from(most).unwrap_or(usize::MAX));
        nearest.into_iter().for_each(|cell| grid.ground[cell as usize] = Ground::Work);
    }
    grid
}

fn routes(
    problem: &Problem<'_>,
    fleets: &[RegionFleet],
    range: Option<&BatteryRange>,
    search: &Search<'_>,
) -> Result<Vec<CellRoute>> {
    let each_alone = fleets.len() == problem.robots.len();
    if each_alone && problem.battery.is_none() {
        return Ok(tours(problem, fleets, 1.0, &search.stage(BOUNDED, 1.0)));
    }
    let tours = tours(problem, fleets, TOUR_SHARE, &search.stage(BOUNDED, TOURED));
    let fits = |tour: &CellRoute| {
        Some(walk_cost(&tour.moves, problem.turn_cost)) <= problem.first_budget(tour.robot)
    };
    let schedule = Schedule::new(problem, fleets, search.effort);
    let reassigner = Reassigner::new(problem, range, &tours, schedule.near);

    let search = search.stage(TOURED, 1.0);
    let (mut routes, mut best) = (Vec::new(), None::<Score>);
    let (mut is_divided, mut idle) = (false, 0);
    for round in 0..schedule.rounds {
        let stage =
            search.stage(schedule.begins(round), schedule.begins(round + 1)).reseeded(round as u64);
        let sharing = stage.stage(0.0, SHARED);
        let shared = match round {
            0 if each_alone && tours.iter().all(fits) => tours.clone(),
            0 => {
                let own = territories::trips(
                    problem,
                    &tours[0],
                    schedule.polish(),
                    &sharing.stage(0.0, DIVIDED),
                );
                let first = match own {
                    Some(_) => Round { steps: schedule.round(1).steps, ..schedule.round(0) },
                    None => schedule.round(0),
                };
                let shared =
                    first_routes(problem, &reassigner, range, first, schedule.work, &sharing)?;
                let score = |routes: &[CellRoute]| problem.score(routes, schedule.work);
                // Later rounds drop spare trips more easily than they drop waste.
                let own = own.filter(|own| score(own).total < score(&shared).total);
                is_divided = own.is_some();
                own.unwrap_or(shared)
            }
            _ if stage.is_over() || is_divided && idle >= IDLE_ROUNDS => continue,
            _ => reassigner.reassign(&routes, schedule.round(round), &sharing),
        };
        let polished = polish(problem, shared, schedule.polish(), &stage);
        let score = problem.score(&polished, schedule.work);
        let gains = |best: Score| {
            score.trips < best.trips || (score.total as f64) < WORTHWHILE * best.total as f64
        };
        idle = if best.is_none_or(gains) { 0 } else { idle + 1 };
        if best.is_none_or(|best| score <= best) {
            (best, routes) = (Some(score), polished);
        }
        stage.advance(1.0);
    }
    limits::TRIPS.admit(routes.len() as u64).map_err(|error| error.about("battery"))?;
    Ok(routes)
}

/// For each region, its first robot's way over all of it. Together they take `share` of one tour.
fn tours(
    problem: &Problem<'_>,
    fleets: &[RegionFleet],
    share: f64,
    search: &Search<'_>,
) -> Vec<CellRoute> {
    let work: usize = fleets.iter().map(|fleet| fleet.work.len()).sum();
    let mut done = 0.0;
    let tour = |fleet: &RegionFleet| {
        let part = (fleet.work.len() + 1) as f64 / (work + fleets.len()) as f64;
        let stage = search.stage(done, done + part);
        done += part;
        let share = share * part * tour_units(work) / tour_units(fleet.work.len());
        let (robot, tour) = (fleet.robots[0], problem.tour(fleet.robots[0]));
        CellRoute::new(robot, tour.start, tour.prepare().solve(&stage, share))
    };
    fleets.iter().map(tour).collect()
}

/// Shares out the tours. Pieces that fit no trip are cut finer, down to single cells.
fn first_routes(
    problem: &Problem<'_>,
    reassigner: &Reassigner<'_>,
    range: Option<&BatteryRange>,
    round: Round,
    work: usize,
    search: &Search<'_>,
) -> Result<Vec<CellRoute>> {
    let mut routes = reassigner.reassign(&[], round, search);
    let Some(range) = range.filter(|_| problem.trips.is_none()) else { return Ok(routes) };
    let mut retries = [(true, round.length.div_ceil(4)), (true, 1), (false, 1)].into_iter();
    loop {
        match (problem.score(&routes, work).left, retries.next()) {
            (0, _) => return Ok(routes),
            (left, None) => return Err(range.undecided(left)),
            (_, Some((afresh, left_length))) => {
                let round = Round { afresh, left_length, steps: round.steps / 4, ..round };
                routes = reassigner.reassign(&routes, round, search);
            }
        }
    }
}

/// Improves each trip over the cells that fall to it. All trips share the `units` of work.
fn polish(
    problem: &Problem<'_>,
    routes: Vec<CellRoute>,
    units: f64,
    search: &Search<'_>,
) -> Vec<CellRoute> {
    let walks: Vec<&CellRoute> = routes.iter().collect();
    let claims = claims_in_random_order(problem.grid, &walks, walks.len(), &mut search.rng());
    let covered = claims.iter().flatten().filter(|&&claimed| claimed).count();
    let units = units / covered.max(1) as f64;
    let polish = Polish { grid: problem.grid, turn_cost: problem.turn_cost, units };
    let improve = |(number, route): (usize, &CellRoute)| {
        if search.is_over() {
            return route.clone();
        }
        let is_last = routes.get(number + 1).is_none_or(|next| next.robot != route.robot);
        let is_open = is_last && problem.robots[route.robot].finish().is_none();
        let own = search.stage(POLISH_HURRIES, 1.0).part(number as u64);
        CellRoute::new(
            route.robot,
            route.start,
            polish.route(route, &claims[number], is_open, &own),
        )
    };
    routes.par_iter().enumerate().map(improve).collect()
}
