//! The steps of a chain, drawn with each edge's price split as the relaxation splits it.
//!
//! The split changes the price of no closed chain. But with even shares, a chain's head falls into
//! places that look cheap only until the next cell is mended, and spends most of its steps there.
//! Odds that differ from cell to cell cannot be tabled, so a step is drawn as the cheapest of eight
//! noisy prices (the Gumbel-max trick), in one vector.

use fearless_simd::i16x8;
use fearless_simd::prelude::*;
use rand::RngExt;

use super::heat::{CHANGEABLE_STATES, Heat, Odds, step_prices};
use crate::cover::cells::tour::board::{ILLEGAL, State, Step};
use crate::plan::MOVE;
use crate::search::Rng;
use crate::simd::{Baseline, baseline};

/// Units of score in one temperature. Below the score, three bits hold its step.
const PARTS: f32 = 16.0;
/// In temperatures: the most that a price and a shift count for, and the score of an illegal step.
/// The sums fit in 16 bits, and no shift or noise makes up for being illegal.
const DEAREST: f32 = 80.0;
const LARGEST_SHIFT: f32 = 40.0;
const FORBIDDEN: f32 = 200.0;
/// The surcharge for turning back, in temperatures.
const TURNING_BACK: f32 = 2.5;
/// With that surcharge chains climb as if it were hotter, so they get this share of the
/// temperature.
const COOLER: f32 = 0.5;
/// A step's noise is a window on one list of random draws. This is the number of windows.
const WINDOWS: usize = 4096;
const LEAST_DRAW: f32 = 1e-6;

/// A score for each of the eight steps.
type Scores = i16x8<Baseline>;

pub struct Guide {
    by_state: Vec<Scores>,
    by_place: Vec<Scores>,
    by_undo: [Scores; 8],
    noise: Box<[i16; WINDOWS + 8]>,
}

fn score(temperatures: f32) -> i16 {
    8 * (PARTS * temperatures + 0.5_f32.copysign(temperatures)) as i16
}

fn each_step(score: impl Fn(Step) -> i16) -> Scores {
    Scores::load_array(baseline(), std::array::from_fn(score))
}

impl Guide {
    /// `shifts` are in moves, at each side of each place of a board.
    pub fn new(heat: &Heat, shifts: impl Iterator<Item = [f32; 4]>, rng: &mut Rng) -> Self {
        let coldness = 1.0 / (COOLER * heat.temperature);
        let by_state = (0..CHANGEABLE_STATES as u16).map(|code| {
            let prices = step_prices(&heat.prices, State(code));
            let least = prices.into_iter().fold(ILLEGAL, i32::min);
            each_step(|step| {
                let above = ((prices[step] - least) as f32 * coldness).min(DEAREST);
                score(if prices[step] == ILLEGAL { FORBIDDEN } else { above }) + step as i16
            })
        });
        let by_place = shifts.map(|shifts| {
            let side = |side: usize| {
                score((shifts[side] * MOVE as f32 * coldness).clamp(-LARGEST_SHIFT, LARGEST_SHIFT))
            };
            let [a, b, c, d] = [side(0), side(1), side(2), side(3)];
            Scores::load_array(baseline(), [a, b, c, d, -a, -b, -c, -d])
        });
        let by_undo = |undo| each_step(|step| if step == undo { score(TURNING_BACK) } else { 0 });
        let gumbel = |_| (-rng.random_range(LEAST_DRAW..1.0 - LEAST_DRAW).ln()).ln();
        Self {
            by_state: by_state.collect(),
            by_place: by_place.collect(),
            by_undo: std::array::from_fn(by_undo),
            noise: Box::new(std::array::from_fn(gumbel).map(score)),
        }
    }

    #[inline]
    fn scores(&self, at: usize, state: State) -> Option<Scores> {
        Some(*self.by_state.get(state.0 as usize)? + self.by_place[at])
    }
}

impl Odds for Guide {
    #[inline]
    fn draw(&self, at: usize, state: State, undo: Step, luck: u16) -> Step {
        let window = usize::from(luck) % WINDOWS;
        let noise = self.noise[window..window + 8].try_into().expect("the length fits");
        let noise = Scores::load_array(baseline(), noise) + self.by_undo[undo & 7];
        self.scores(at, state).map_or(undo, |scores| (scores + noise).reduce_min() as Step & 7)
    }

    fn is_no_dearer(&self, at: usize, state: State, one: Step, other: Step) -> bool {
        let scores = self.scores(at, state).map(Scores::to_array);
        scores.is_some_and(|scores| scores[one] >> 3 <= scores[other] >> 3)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::cover::cells::tour::board::{Prices, Role};

    /// A work cell that has one pass too many, or too few, as a chain's head finds it.
    fn entered(rng: &mut Rng) -> State {
        let open = std::array::from_fn(|side| side == 0 || rng.random_bool(0.8));
        let sides = (0..4).filter(|&side| open[side]);
        let state = sides.fold(State::unused(Role::Work, open), |state, side| {
            state.plus(side, rng.random_range(0..=2))
        });
        if state.degree() % 2 == 1 { state } else { entered(rng) }
    }

    #[test]
    fn steps_are_drawn_as_a_heat_bath_on_the_shifted_prices_draws_them() {
        let mut rng = Rng::seed_from_u64(1);
        for (turn, temperature) in [(2000, 1300.0), (500, 300.0), (1_000_000, 420.0)].repeat(30) {
            let heat = Heat::new(Prices::with_turn(turn), temperature);
            let (state, shifts) =
                (entered(&mut rng), [(); 4].map(|()| rng.random_range(-2.0..2.0)));
            let prices = step_prices(&heat.prices, state);
            let undo = (0..8).find(|&step| prices[step] < ILLEGAL).unwrap();
            let logs: [f64; 8] = std::array::from_fn(|step| {
                let shift = f64::from(shifts[step & 3]) * if step < 4 { 1000.0 } else { -1000.0 };
                let back = if step == undo { f64::from(TURNING_BACK) } else { 0.0 };
                -(f64::from(prices[step]) + shift) / f64::from(COOLER * temperature) - back
            });
            let guide = Guide::new(&heat, [shifts].into_iter(), &mut rng);
            let mut shares = [0.0; 8];
            for luck in 0..WINDOWS as u16 {
                shares[guide.draw(0, state, undo, luck)] += 1.0 / WINDOWS as f64;
            }
            for (step, share) in shares.into_iter().enumerate() {
                let expected = 1.0 / logs.iter().map(|log| (log - logs[step]).exp()).sum::<f64>();
                assert!((share - expected).abs() < 0.05, "{state:?}, {step}: {share}, {expected}");
                assert!(prices[step] < ILLEGAL || share == 0.0, "{state:?}, {step}");
            }
        }
    }
}
