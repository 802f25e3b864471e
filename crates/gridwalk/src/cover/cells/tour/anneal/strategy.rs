//! Which runs of annealing to make, and how to share the steps between them.
//!
//! Several short runs from the best walk so far, each blended into it patch by patch, beat one
//! long run. A generation is two runs side by side: a hot one that can change how rooms and aisles
//! connect, and a warm one that keeps long lanes. Where turns are dear, the linear relaxation
//! guides all but the hot runs.

use super::cooling::Cooling;
use super::crossover::crossover;
use super::rings::flip_ring;
use super::schedules::Schedules;
use crate::Search;
use crate::cover::cells::tour::board::{Board, Prices, Role};
use crate::cover::cells::tour::problem::Problem;
use crate::cover::cells::tour::relaxation::Shifts;
use crate::cover::cells::tuning::{Tuning, search_units};

/// The most cells to visit for which threads anneal only whole boards. Larger boards are tiled too.
const LARGEST_UNTILED: usize = 9000;
/// The share of the steps that the last, cold run takes, and where it is guided.
const POLISH: f64 = 0.1;
const GUIDED_POLISH: f64 = 0.17;
/// The steps in a unit of work.
const STEPS_A_UNIT: f64 = 60e6;
/// A map with fewer cells than this gets only part of a unit.
const SMALL_MAP: f64 = 400.0;
/// With steps for less than this share of a generation, a hot run on a large board would undo more
/// than it could mend.
const LEAST_FOR_HOT_RUNS: f64 = 0.7;
/// The steps of a quench: a fixed number, and more for each cell.
const QUENCH_STEPS: f64 = 2.5e5;
const QUENCH_STEPS_A_CELL: f64 = 15.0;
/// The most cells that get a quench. On more, it would spend its time on reading the board.
const LARGEST_QUENCHED: f64 = 2e6;
/// The same where turns are cheap: on more cells, a matching leaves it next to nothing to gain.
const LARGEST_QUENCHED_FOR_MOVES: f64 = 2e5;
/// A hurried search gains slowly, so it stops within this factor of the lowest cost to expect.
const GOOD_ENOUGH_IN_A_HURRY: f64 = 1.0025;
/// The most units of work spent on removing turns from a walk that is good enough from the start.
const UNITS_TO_STRAIGHTEN: f64 = 1.5;
/// The relaxation is worth its time as a guide if the runs have this number of steps for each cell
/// that it passes over.
const STEPS_A_RELAXED_CELL: f64 = 3.0;
/// The share of the search that it may take under a time limit.
const RELAXED: f64 = 0.15;
/// A guided step takes longer, so such a run gets this share of its steps.
const GUIDED_STEPS: f64 = 0.65;

pub struct Strategy<'a> {
    pub problem: &'a Problem,
    /// The cells that the walk must visit.
    pub cells: usize,
    /// A cost that the walk is not expected to get below.
    pub floor: i64,
    pub search: Search<'a>,
}

impl Strategy<'_> {
    /// A board no worse than `best`. The first hot run starts from `fresh`.
    pub fn anneal(&self, best: Board, fresh: Option<Board>, share: f64) -> Board {
        let (cells, search) = (self.cells.max(1) as f64, &self.search);
        let turn_cost = self.problem.turn_cost;
        let schedules = Schedules { turn_cost };
        let Some(tuning) = Tuning::of(search.effort).annealing else {
            let largest =
                if schedules.moves_first() { LARGEST_QUENCHED_FOR_MOVES } else { LARGEST_QUENCHED };
            if cells > largest {
                return best;
            }
            let steps = share * (QUENCH_STEPS + QUENCH_STEPS_A_CELL * cells);
            let quenched = self.run(schedules.quench(), None, &best, steps, search);
            return self.better(best, quenched);
        };
        let units = search_units(cells).min(cells / SMALL_MAP);
        let steps = tuning.work * (share * STEPS_A_UNIT * units);
        let generations = (steps / (tuning.generation_steps * cells)).min(tuning.most_generations);
        let is_hurried = generations < LEAST_FOR_HOT_RUNS && self.is_tiled();
        let shifts = if schedules.moves_first() { None } else { self.shifts(steps) };
        let good_enough = if is_hurried { GOOD_ENOUGH_IN_A_HURRY } else { tuning.good_enough };
        let good_enough = good_enough * self.floor as f64;
        let generations = generations.round().max(1.0);
        // A walk that fell apart would lose its ways across transit ground.
        let is_loose = shifts.is_some() && self.problem.blank.count(Role::Transit) == 0;
        let last = if shifts.is_some() { GUIDED_POLISH } else { POLISH };
        let (mut best, mut fresh, mut used) = (best, fresh, 0.0);
        for number in 0..generations as u64 {
            if best.rank(turn_cost).0 as f64 <= good_enough || search.is_over() {
                break;
            }
            let until = used + (1.0 - last) / generations;
            let (stage, each) =
                (search.stage(used, until).reseeded(number), steps * (until - used) / 2.0);
            best = if is_hurried {
                self.blend(self.run(schedules.loose(), shifts, &best, 2.0 * each, &stage), best)
            } else {
                let is_warm = number == 0 || !schedules.moves_first();
                let first = match (is_loose, is_warm) {
                    (true, _) => schedules.loose(),
                    (_, true) => schedules.warm(),
                    _ => schedules.hot(),
                };
                let flip = || flip_ring(&best, &Prices::guiding(turn_cost), &mut stage.rng());
                let from = fresh.or_else(|| (number % 2 == 1).then(flip)?);
                let (one, other) = rayon::join(
                    || self.run(first, shifts, &best, each, &stage),
                    || {
                        self.run(
                            schedules.hot(),
                            None,
                            from.as_ref().unwrap_or(&best),
                            each,
                            &stage.part(1 << 32),
                        )
                    },
                );
                self.blend(self.blend(best, one), other)
            };
            (fresh, used) = (None, until);
        }
        let most = if is_hurried && used == 0.0 { UNITS_TO_STRAIGHTEN } else { f64::INFINITY };
        let steps = ((1.0 - used) * steps).min(most * STEPS_A_UNIT);
        let polish = if shifts.is_some() { schedules.guided_polish() } else { schedules.polish() };
        let polished = self.run(polish, shifts, &best, steps, &search.stage(used, 1.0));
        // If the cold run had all the steps, it differs almost everywhere, and has no patches to blend.
        if used > 0.0 { self.blend(best, polished) } else { self.better(best, polished) }
    }

    /// The guide for runs that take `steps` in all.
    fn shifts(&self, steps: f64) -> Option<&Shifts> {
        let work = Shifts::work(&self.problem.blank, self.search.effort)?;
        let stage = self.search.stage(0.0, RELAXED).part(0);
        (steps >= STEPS_A_RELAXED_CELL * work).then(|| self.problem.shifts(&stage))?
    }

    fn is_tiled(&self) -> bool {
        self.cells > LARGEST_UNTILED
    }

    fn run(
        &self,
        cooling: Cooling,
        shifts: Option<&Shifts>,
        board: &Board,
        steps: f64,
        search: &Search<'_>,
    ) -> Board {
        let steps = if shifts.is_some() { GUIDED_STEPS * steps } else { steps };
        cooling.run(board.clone(), steps, self.is_tiled(), shifts, search)
    }

    fn better(&self, one: Board, other: Board) -> Board {
        if other.rank(self.problem.turn_cost) < one.rank(self.problem.turn_cost) {
            other
        } else {
            one
        }
    }

    fn blend(&self, one: Board, other: Board) -> Board {
        let prices = Prices::guiding(self.problem.turn_cost);
        let blend = self.better(
            crossover(one.clone(), &other, &prices),
            crossover(other.clone(), &one, &prices),
        );
        self.better(blend, self.better(one, other))
    }
}
