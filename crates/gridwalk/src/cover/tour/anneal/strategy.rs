//! Which runs of annealing to make, and how to share the steps between them.
//!
//! Several short runs from the best walk so far, each blended into it patch by patch, beat one
//! long run. A generation is two runs side by side: a hot one that can change how rooms and aisles
//! connect, and a warm one that keeps long lanes. Temperatures and prices count thousandths of a
//! move, and were tuned on maps of rooms, aisles, mazes, caves and scattered walls.

use super::chains::Style;
use super::cooling::Cooling;
use super::crossover::crossover;
use super::edit::Patience;
use super::rings::flip_ring;
use crate::cover::tour::walk::{Board, CHEAP_TURN, Prices};
use crate::{Effort, Search};

/// Up to so many cells to visit, threads anneal whole boards side by side; above it, tiles too.
const LARGEST_UNTILED: usize = 9000;
/// The share of the steps that the last, cold run takes.
const POLISH: f64 = 0.1;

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
        let normal = share * 60e6 * (1.0 + cells / 1e4).min(22.0).min(cells / 400.0);
        let (steps, generations, slack) = match search.effort {
            // On a huge board, a quench would spend its time in sweeps.
            Effort::Fast if cells > 2e6 => return best,
            Effort::Fast => {
                let quenched =
                    self.run(self.quench(), &best, share * (2.5e5 + 15.0 * cells), search);
                return self.better(best, quenched);
            }
            Effort::Normal => (normal, (normal / (2500.0 * cells)).min(10.0), 1.0015),
            Effort::Best => (18.0 * normal, (18.0 * normal / (8000.0 * cells)).min(30.0), 1.0),
        };
        // With so few steps a cell, a hot run would undo more than it could mend.
        let is_hurried = generations < 0.7 && cells > LARGEST_UNTILED as f64;
        let generations = generations.round().max(1.0);
        let (mut best, mut fresh, mut used) = (best, fresh, 0.0);
        for number in 0..generations as u64 {
            if best.rank(self.turn_cost).0 as f64 <= slack * self.floor as f64 || search.is_over() {
                break;
            }
            let until = used + (1.0 - POLISH) / generations;
            let (stage, each) =
                (search.stage(used, until).reseeded(number), steps * (until - used) / 2.0);
            let first = if number == 0 || !self.moves_first() { self.warm() } else { self.hot() };
            best = if is_hurried {
                self.blend(self.run(first, &best, 2.0 * each, &stage), best)
            } else {
                let flip = || flip_ring(&best, &Prices::guiding(self.turn_cost), &mut stage.rng());
                let from = fresh.or_else(|| (number % 2 == 1).then(flip)?);
                let (one, other) = rayon::join(
                    || self.run(first, &best, each, &stage),
                    || {
                        self.run(
                            self.hot(),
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
        let polished =
            self.run(self.polish(), &best, (1.0 - used) * steps, &search.stage(used, 1.0));
        // A long, cold run changes too much to be taken apart.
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

    fn moves_first(&self) -> bool {
        self.turn_cost < CHEAP_TURN
    }

    fn turn(&self) -> f64 {
        f64::from(self.turn_cost.max(50))
    }

    /// The temperature at which the walk hardly changes any more.
    fn frozen(&self) -> f64 {
        (0.4 * self.turn()).min(420.0)
    }

    /// Where turns are cheap they are priced up at first: without their pull, chains seldom close.
    fn hot(&self) -> Cooling {
        let style = Style::thorough(5000.0, 0.3);
        if self.moves_first() {
            return Cooling {
                temperature: [800.0, 250.0],
                turn: [600.0, self.turn().max(150.0)],
                style,
            };
        }
        let turn = self.turn().max(1000.0);
        Cooling { temperature: [turn, 1.15 * self.frozen()], turn: [turn, self.turn()], style }
    }

    fn warm(&self) -> Cooling {
        if self.moves_first() {
            let turn = [f64::from(self.turn_cost.max(10)); 2];
            return Cooling {
                temperature: [250.0, 100.0],
                turn,
                style: Style::thorough(100.0, 0.7),
            };
        }
        let temperature = [0.65 * self.turn(), self.frozen()];
        Cooling { temperature, turn: [self.turn(); 2], style: Style::thorough(100.0, 0.0) }
    }

    fn polish(&self) -> Cooling {
        let first = if self.moves_first() { 3.0 } else { 1.5 };
        let temperature = [first * self.frozen(), 0.7 * self.frozen()];
        Cooling { temperature, turn: [self.turn(); 2], style: Style::thorough(15.0, 0.0) }
    }

    fn quench(&self) -> Cooling {
        let focus = if self.moves_first() { 0.9 } else { 0.2 };
        let style = Style {
            reach: 20.0,
            longest: 200,
            patience: Patience { cells: 200, repairs: 3 },
            focus,
        };
        Cooling {
            temperature: [self.frozen().max(100.0); 2],
            turn: [self.turn().max(100.0); 2],
            style,
        }
    }
}
