//! Simulated annealing over steps of ruin and recreation.
//!
//! The energy is smooth where the score is not. A soft maximum stands for the makespan, and a
//! reward for uneven trips drains the shortest one until it can go.

use rand::RngExt;

use super::routes::Routes;
use super::step::Step;
use super::{Score, Shares};
use crate::Search;
use crate::cover::routing::{APART, Costs, Port};

/// The weight of the total cost, where the makespan has 1 for each robot.
const TOTAL_WEIGHT: f64 = 0.3;
/// The share of a full trip's cost that is taken off, for one robot and in a fleet.
const FULLNESS_REWARD: f64 = 0.45;
const FLEET_FULLNESS_REWARD: f64 = 0.12;
/// That reward is paid while one trip fewer could hold this share of the total cost.
const SAVABLE: f64 = 0.9;
/// It falls at this rate, to nothing at this share of the steps.
const FADING_RATE: f64 = 3.0;
const FADED: f64 = 0.9;
/// What a trip weighs in a fleet, in multiples of the heat.
const FLEET_TRIP_PRICE: f64 = 4.0;
/// The range of heat, in typical transits.
const HOTTEST: f64 = 2.0;
const COLDEST: f64 = 0.05;
/// With fewer steps than this for each task, the search starts cooler.
const AMPLE_STEPS: f64 = 250.0;
/// How far below the makespan a load still matters, in multiples of the heat.
const SOFTNESS: f64 = 6.0;
/// A load is ignored if it is this multiple of the softness below the makespan.
const NEGLIGIBLE_LAG: f64 = 12.0;
/// What the work left out weighs, in multiples of the cost of as much work that is done.
const PRIZE: f64 = 3.0;

/// The best shares found in `steps` steps.
pub(super) fn run<C: Costs>(
    mut routes: Routes<'_, C>,
    search: &Search<'_>,
    steps: u64,
) -> (Score, Shares) {
    let tasks = routes.fleet.costs.tasks();
    let (mut best, mut saved) = (routes.score(), Vec::new());
    routes.save(&mut saved);
    let (mut step, mut rng) = (Step::new(&routes, search.rng()), search.part(0).rng());
    // A search with few steps for each task could not mend what heat breaks.
    let (scale, ampleness) =
        (typical_transit(&routes), steps as f64 / (AMPLE_STEPS * tasks as f64));
    let hottest = HOTTEST * scale * ampleness.min(1.0);
    let coldest = hottest.min(COLDEST * scale);
    let batch = (tasks as u64 / 16 + 64).min(steps);
    let mut done = if batch == 0 || tasks == 0 { 1.0 } else { search.advance(0.0) };
    while done < 1.0 {
        let heat = hottest * (coldest / hottest).powf(done);
        let energy = Energy::new(&routes, best, heat, done);
        let mut present = energy.of(&routes);
        step.survey(&routes);
        for _ in 0..batch {
            if !step.take(&mut routes, energy.softness) {
                routes.revert();
                continue;
            }
            let (score, proposed) = (routes.score(), energy.of(&routes));
            if score.left < best.left || proposed < present - heat * rng.random::<f64>().ln() {
                present = proposed;
                routes.commit();
            }
            if score < best {
                best = score;
                routes.save(&mut saved);
            }
            routes.revert();
        }
        done = search.advance(done + batch as f64 / steps as f64);
    }
    (best, routes.shares(&saved))
}

/// The mean cost of the way to one of a port's nearer neighbours, which sets the scale of heat.
fn typical_transit<C: Costs>(routes: &Routes<'_, C>) -> f64 {
    let costs = routes.fleet.costs;
    let ways = (0..2 * costs.tasks() as Port).filter_map(|port| {
        costs.near(port).iter().take(3).next_back().map(|&near| costs.transit(port, near))
    });
    let (sum, count) = ways.filter(|&way| way < APART).fold((1, 1), |(s, n), w| (s + w, n + 1));
    sum as f64 / f64::from(count)
}

/// The weights of what the search minimises, for one batch of steps.
struct Energy {
    /// How far below the makespan a robot's load still matters.
    softness: f64,
    per_value_left: f64,
    per_trip: f64,
    per_square: f64,
}

impl Energy {
    fn new<C: Costs>(routes: &Routes<'_, C>, best: Score, heat: f64, done: f64) -> Self {
        let (fleet, score) = (routes.fleet, routes.score());
        let value_done = fleet.values.iter().sum::<i64>() - score.left;
        let choosing = fleet.trips.is_some() && best.left > 0;
        let battery = fleet.battery.filter(|_| !choosing).map(|battery| battery.max(1) as f64);
        let fading = (FADING_RATE * (FADED - done)).clamp(0.0, 1.0);
        let alone = fleet.robots.len() == 1;
        let could_save_a_trip =
            |battery: &f64| (score.trips - 1) as f64 * battery > SAVABLE * score.total as f64;
        let reward = fading * if alone { FULLNESS_REWARD } else { FLEET_FULLNESS_REWARD };
        Self {
            softness: SOFTNESS * heat,
            per_value_left: if choosing {
                PRIZE * (score.total + 1) as f64 / (value_done + 1) as f64
            } else {
                APART as f64
            },
            per_trip: battery
                .map_or(0.0, |battery| if alone { battery } else { FLEET_TRIP_PRICE * heat }),
            per_square: battery.filter(could_save_a_trip).map_or(0.0, |battery| -reward / battery),
        }
    }

    fn of<C: Costs>(&self, routes: &Routes<'_, C>) -> f64 {
        let Score { left, makespan, trips, total } = routes.score();
        let driving = if makespan == 0 || self.per_value_left < APART as f64 {
            total as f64
        } else {
            let lags = routes.loads.iter().map(|load| (load - makespan) as f64 / self.softness);
            let ties: f64 = lags.filter(|&lag| lag > -NEGLIGIBLE_LAG).map(f64::exp).sum();
            let soft_makespan = makespan as f64 + self.softness * ties.ln();
            TOTAL_WEIGHT * total as f64 + routes.loads.len() as f64 * soft_makespan
        };
        driving
            + self.per_value_left * left as f64
            + self.per_trip * trips as f64
            + self.per_square * routes.squares
    }
}
