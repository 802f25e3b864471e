//! Which runs of annealing to make, and how to share the steps between them.
//!
//! Several short runs from the best walk so far, each blended into it patch by patch, beat one
//! long run. A generation is two runs side by side: a hot one that can change how rooms and aisles
//! connect, and a warm one that keeps long lanes.

use super::cooling::Cooling;
use super::crossover::crossover;
use super::rings::flip_ring;
use super::schedules::Schedules;
use crate::Search;
use crate::cover::cells::tour::board::{Board, Prices};
use crate::cover::cells::tuning::{Tuning, search_units};

/// Up to so many cells to visit, threads anneal whole boards side by side; above it, tiles too.
const LARGEST_UNTILED: usize = 9000;
/// The share of the steps that the last, cold run takes.
const POLISH: f64 = 0.1;
/// The steps in a unit of work. A map of fewer than so many cells gets only part of a unit.
const STEPS_A_UNIT: f64 = 60e6;
const SMALL_MAP: f64 = 400.0;
/// With steps for less than this share of a generation, a hot run on a large board would undo more
/// than it could mend.
const LEAST_FOR_HOT_RUNS: f64 = 0.7;
/// The steps of a quench: so many, and more for each cell.
const QUENCH_STEPS: f64 = 2.5e5;
const QUENCH_STEPS_A_CELL: f64 = 15.0;
/// Above so many cells, a quench would spend its time on reading the board.
const LARGEST_QUENCHED: f64 = 2e6;
/// Where turns are cheap, a matching leaves it next to nothing to gain above so many.
const LARGEST_QUENCHED_FOR_MOVES: f64 = 2e5;
/// A hurried search gains slowly, so it stops within this factor of the lowest cost to expect.
const GOOD_ENOUGH_IN_A_HURRY: f64 = 1.0025;
/// A walk that is good enough from the start gets at most so many units to lose its turns.
const UNITS_TO_STRAIGHTEN: f64 = 1.5;

pub struct Strategy<'a> {
    pub turn_cost: i32,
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
        let schedules = Schedules { turn_cost: self.turn_cost };
        let Some(tuning) = Tuning::of(search.effort).annealing else {
            let largest =
                if schedules.moves_first() { LARGEST_QUENCHED_FOR_MOVES } else { LARGEST_QUENCHED };
            if cells > largest {
                return best;
            }
            let steps = share * (QUENCH_STEPS + QUENCH_STEPS_A_CELL * cells);
            let quenched = self.run(schedules.quench(), &best, steps, search);
            return self.better(best, quenched);
        };
        let units = search_units(cells).min(cells / SMALL_MAP);
        let steps = tuning.work * (share * STEPS_A_UNIT * units);
        let generations = (steps / (tuning.generation_steps * cells)).min(tuning.most_generations);
        let is_hurried = generations < LEAST_FOR_HOT_RUNS && cells > LARGEST_UNTILED as f64;
        let good_enough = if is_hurried { GOOD_ENOUGH_IN_A_HURRY } else { tuning.good_enough };
        let good_enough = good_enough * self.floor as f64;
        let generations = generations.round().max(1.0);
        let (mut best, mut fresh, mut used) = (best, fresh, 0.0);
        for number in 0..generations as u64 {
            if best.rank(self.turn_cost).0 as f64 <= good_enough || search.is_over() {
                break;
            }
            let until = used + (1.0 - POLISH) / generations;
            let (stage, each) =
                (search.stage(used, until).reseeded(number), steps * (until - used) / 2.0);
            best = if is_hurried {
                self.blend(self.run(schedules.hurried(), &best, 2.0 * each, &stage), best)
            } else {
                let is_warm = number == 0 || !schedules.moves_first();
                let first = if is_warm { schedules.warm() } else { schedules.hot() };
                let flip = || flip_ring(&best, &Prices::guiding(self.turn_cost), &mut stage.rng());
                let from = fresh.or_else(|| (number % 2 == 1).then(flip)?);
                let (one, other) = rayon::join(
                    || self.run(first, &best, each, &stage),
                    || {
                        self.run(
                            schedules.hot(),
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
        let polished = self.run(schedules.polish(), &best, steps, &search.stage(used, 1.0));
        // If the cold run had all the steps, it differs almost everywhere, and has no patches to blend.
        if used > 0.0 { self.blend(best, polished) } else { self.better(best, polished) }
    }

    fn run(&self, cooling: Cooling, board: &Board, steps: f64, search: &Search<'_>) -> Board {
        cooling.run(board.clone(), steps, self.cells > LARGEST_UNTILED, search)
    }

    fn better(&self, one: Board, other: Board) -> Board {
        if other.rank(self.turn_cost) < one.rank(self.turn_cost) { other } else { one }
    }

    fn blend(&self, one: Board, other: Board) -> Board {
        let prices = Prices::guiding(self.turn_cost);
        let blend = self.better(
            crossover(one.clone(), &other, &prices),
            crossover(other.clone(), &one, &prices),
        );
        self.better(blend, self.better(one, other))
    }
}
