//! Which runs of annealing to make, and how to share the steps between them.

use super::board::Board;
use super::chains::Style;
use super::cooling::Cooling;
use super::crossover::crossover;
use super::knob;
use super::state::Prices;
use crate::{Effort, Search};

/// Up to so many cells to visit, threads anneal whole boards side by side; above it, tiles.
const LARGEST_UNTILED: usize = 9000;
/// Below this turn cost, in thousandths, moves come first and turns mostly break ties.
pub(super) const CHEAP_TURN: i32 = 250;

/// The price of a turn that orders changes nearly as (cost, turns) does.
pub(super) fn guiding_prices(turn_cost: i32) -> Prices {
    Prices::with_turn(turn_cost.max(20))
}

pub(super) struct Strategy<'a> {
    pub turn_cost: i32,
    /// The cells that the walk must visit.
    pub cells: usize,
    pub search: Search<'a>,
}

impl Strategy<'_> {
    /// A board no worse than `best`. The hot run starts from `fresh`.
    pub fn anneal(&self, best: Board, fresh: Board, share: f64) -> Board {
        let (cells, search) = (self.cells as f64, &self.search);
        let normal = share * knob("STEPS", 40e6) * (1.0 + cells / 1e4).min(28.0);
        match search.effort {
            Effort::Fast => self.run(
                self.quench(),
                best,
                share * (knob("FS", 3e5) + knob("FC", 10.0) * cells).min(3e7),
                search,
            ),
            Effort::Normal => self.generation(best, fresh, normal, search),
            Effort::Best => {
                let generations = knob("GEN", 4.0) as u64;
                let stage = |number: u64| {
                    search
                        .stage(
                            number as f64 / generations as f64,
                            (number + 1) as f64 / generations as f64,
                        )
                        .reseeded(number)
                };
                let steps = 18.0 * normal / generations as f64;
                let first = self.generation(best, fresh, steps, &stage(0));
                (1..generations).fold(first, |best, number| {
                    self.generation(best.clone(), best, steps, &stage(number))
                })
            }
        }
    }

    fn run(&self, cooling: Cooling, board: Board, steps: f64, search: &Search<'_>) -> Board {
        cooling.run(board, self.turn_cost, steps, self.cells > LARGEST_UNTILED, search)
    }

    fn generation(&self, best: Board, fresh: Board, steps: f64, search: &Search<'_>) -> Board {
        let (main, last) = (search.stage(0.0, 0.85), search.stage(0.85, 1.0).reseeded(2));
        let hot = knob("HOT", 0.5);
        let (warm, hot) = rayon::join(
            || self.run(self.warm(), best, 0.85 * (1.0 - hot) * steps, &main),
            || self.run(self.hot(), fresh, 0.85 * hot * steps, &main.part(1 << 32)),
        );
        if knob("W", 0.0) > 0.0 {
            eprint!("warm {:?} hot {:?}", warm.rank(self.turn_cost), hot.rank(self.turn_cost));
        }
        let x = self.blend(warm, hot);
        if knob("W", 0.0) > 0.0 {
            eprintln!(" x {:?}", x.rank(self.turn_cost));
        }
        self.run(self.finish(), x, 0.15 * steps, &last)
    }

    fn blend(&self, one: Board, other: Board) -> Board {
        let prices = guiding_prices(self.turn_cost);
        let blends =
            [crossover(one.clone(), &other, &prices), crossover(other.clone(), &one, &prices)];
        blends
            .into_iter()
            .chain([one, other])
            .min_by_key(|board| board.rank(self.turn_cost))
            .expect("there are four")
    }

    fn turn(&self) -> f64 {
        f64::from(self.turn_cost.max(50))
    }

    /// The temperature at which the walk hardly changes any more.
    fn frozen(&self) -> f64 {
        (0.4 * self.turn()).min(knob("LO", 450.0))
    }

    fn style(&self) -> Style {
        let focus = if self.turn_cost < CHEAP_TURN { 0.7 } else { knob("FOC", 0.0) as f32 };
        Style { reach: knob("SHORT", 100.0) as f32, longest: 1 << 14, patience: 5000, focus }
    }

    fn hot(&self) -> Cooling {
        let turn = self.turn().max(1000.0);
        let last = self.turn().max(knob("HTW", 100.0));
        Cooling {
            temperature: [knob("HI", 1.0) * turn, self.frozen().max(0.7 * last.min(200.0))],
            turn: [turn, last],
            style: self.style(),
        }
    }

    fn warm(&self) -> Cooling {
        let turn = self.turn();
        if self.turn_cost < CHEAP_TURN {
            let turn = turn.min(f64::from(self.turn_cost.max(knob("WT", 10.0) as i32)));
            return Cooling {
                temperature: [knob("WA", 250.0), knob("WB", 100.0)],
                turn: [turn; 2],
                style: self.style(),
            };
        }
        Cooling {
            temperature: [knob("WARM", 0.65) * turn, self.frozen()],
            turn: [turn; 2],
            style: self.style(),
        }
    }

    fn finish(&self) -> Cooling {
        let style = Style { focus: 0.0, reach: knob("FR", 30.0) as f32, ..self.style() };
        Cooling {
            temperature: [knob("FA", 1.4) * self.frozen(), knob("FB", 0.7) * self.frozen()],
            turn: [self.turn(); 2],
            style,
        }
    }

    fn quench(&self) -> Cooling {
        let style = Style {
            reach: knob("QR", 8.0) as f32,
            longest: knob("QL", 60.0) as usize,
            patience: 200,
            focus: knob("QF", 0.9) as f32,
        };
        let t = knob("QT", 1.0) * self.frozen();
        Cooling { temperature: [t; 2], turn: [self.turn(); 2], style }
    }
}
