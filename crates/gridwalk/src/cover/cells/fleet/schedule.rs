//! How a fleet's work is spread over its rounds, and how finely each round cuts the routes.

use super::reassign::Round;
use crate::Effort;
use crate::cover::cells::problem::{Problem, RegionFleet};
use crate::cover::cells::tuning::{Tuning, job_units, tour_units};
use crate::plan::MOVE;

/// The first round's steps, in multiples of a later round's. It decides which robot goes where.
const FIRST_ROUND: usize = 4;
/// The work of all polish, as a share of one robot's.
const POLISH_SHARE: f64 = 0.65;
/// In a unit of work: the cells that the rounds may search for costs, and the steps of sharing.
const SEARCHED_A_UNIT: f64 = 5e6;
const STEPS_A_UNIT: f64 = 1.1e5;
/// The steps are divided by this power of a tour's units, as polish gains more on a large map.
const LARGE_MAP_DAMPING: f64 = 0.4;
/// The steps that the first round has for each piece.
const STEPS_A_PIECE: f64 = 200.0;
/// Its fewest pieces, in multiples of the square root of the work cells.
const LEAST_PIECES_A_ROOT: f64 = 2.5;
/// How many times as many pieces the last round has as the first.
const GROWTH: f64 = 8.0;
/// The fewest pieces that each trip, and each robot, should have.
const PIECES_A_TRIP: usize = 16;

/// How much each round does.
pub(super) struct Schedule {
    pub work: usize,
    pub rounds: usize,
    /// Of ruin and recreation, in each round but the first.
    steps: f64,
    /// How many ports around each get an exact cost.
    pub near: usize,
    /// The most cells in a piece, so that a trip or a robot has several.
    longest: usize,
    /// Whether work may be left, which then stays in pieces as long as the rest.
    chooses: bool,
}

impl Schedule {
    pub fn new(problem: &Problem<'_>, fleets: &[RegionFleet], effort: Effort) -> Self {
        let work: usize = fleets.iter().map(|fleet| fleet.work.len()).sum();
        let Tuning { sharing, sharing_rounds: rounds, near_ports: near, .. } = Tuning::of(effort);
        let units = sharing * job_units(work);
        // A round searches the whole map from each terminal, and around each port.
        let searched = problem.grid.len() * (near + 2 * problem.terminals().len());
        let rounds = ((SEARCHED_A_UNIT * units / searched as f64) as usize)
            .clamp(*rounds.start(), *rounds.end());
        let steps = STEPS_A_UNIT * units
            / tour_units(work).powf(LARGE_MAP_DAMPING)
            / (rounds + FIRST_ROUND - 1) as f64;
        let by_battery =
            problem.battery.map_or(usize::MAX, |battery| (battery / MOVE) as usize / PIECES_A_TRIP);
        let longest = by_battery.min(work / (PIECES_A_TRIP * problem.robots.len())).max(1);
        Self { work, rounds, steps, near, longest, chooses: problem.trips.is_some() }
    }

    /// The share of all the rounds' work that comes before this one.
    pub fn begins(&self, round: usize) -> f64 {
        let before = |round: usize| if round == 0 { 0.0 } else { (round + FIRST_ROUND - 1) as f64 };
        before(round) / before(self.rounds)
    }

    /// The more steps, the more pieces; and each round has more than the last.
    pub fn round(&self, round: usize) -> Round {
        let growth = GROWTH.powf(round as f64 / self.rounds as f64);
        let pieces = (self.steps / STEPS_A_PIECE)
            .max(LEAST_PIECES_A_ROOT * (self.work as f64).sqrt())
            * growth;
        let length = ((self.work as f64 / pieces).round() as usize).clamp(1, self.longest);
        let afresh = round == 0;
        let steps = self.steps as u64 * if afresh { FIRST_ROUND as u64 } else { 1 };
        Round {
            afresh,
            length,
            left_length: if afresh || self.chooses { length } else { 1 },
            steps,
        }
    }

    /// The units of work of one round's polish.
    pub fn polish(&self) -> f64 {
        POLISH_SHARE * job_units(self.work) / self.rounds as f64
    }
}
