//! The odds of each step of a chain, at one temperature.

use crate::cover::cells::tour::board::{ILLEGAL, Prices, Role, State, Step, side_and_change};

/// The states with a role that a chain can enter and leave another way than it came.
pub const CHANGEABLE_STATES: usize = (Role::Frozen as usize) << 8;
const ROWS: usize = 8 * CHANGEABLE_STATES;
const CERTAIN: u32 = 1 << 16;
const SLICES: usize = 64;
const SLICE: u32 = CERTAIN / SLICES as u32;
/// Marks a slice of luck that lies within one step's odds.
const SETTLED: u8 = 8;

/// How the head of a chain, having entered a place and given it a state, chooses its way out.
pub trait Odds {
    /// For 16 random bits. `undo` is the step back.
    fn draw(&self, at: usize, state: State, undo: Step, luck: u16) -> Step;

    fn is_no_dearer(&self, at: usize, state: State, one: Step, other: Step) -> bool;
}

/// The price that each step leaves a cell with.
pub fn step_prices(prices: &Prices, state: State) -> [i32; 8] {
    std::array::from_fn(|step| step_price(prices, state, step))
}

fn step_price(prices: &Prices, state: State, step: Step) -> i32 {
    let (side, change) = side_and_change(step);
    if state.allows(side, change) { prices.of(state.plus(side, change)) } else { ILLEGAL }
}

pub struct Heat {
    pub prices: Prices,
    pub temperature: f32,
    /// For a cell that a chain has just entered, and the step that would undo that: the running
    /// odds of each step out. All 0 where there is no way but back.
    odds: Vec<[u32; 8]>,
    /// The same by slices of luck, since the search spends most of its time on this one lookup.
    slices: Vec<u8>,
}

impl Heat {
    pub fn new(prices: Prices, temperature: f32) -> Self {
        let (mut odds, mut slices) = (vec![[0; 8]; ROWS], vec![0; ROWS * SLICES]);
        for code in 0..CHANGEABLE_STATES {
            let costs = step_prices(&prices, State(code as u16));
            let least = costs.into_iter().fold(ILLEGAL, i32::min);
            let weight = |cost| {
                if cost == ILLEGAL { 0.0 } else { ((least - cost) as f32 / temperature).exp() }
            };
            let weights = costs.map(weight);
            for undo in (0..8).filter(|&undo| costs[undo] < ILLEGAL) {
                let row = 8 * code + undo;
                odds[row] = running_odds(weights, undo);
                let mut from = 0_u32;
                for (step, to) in (0..).zip(odds[row]) {
                    let within = from.div_ceil(SLICE) as usize..(to / SLICE) as usize;
                    slices[row * SLICES..].get_mut(within).unwrap_or_default().fill(SETTLED | step);
                    from = to;
                }
            }
        }
        Self { prices, temperature, odds, slices }
    }
}

impl Odds for Heat {
    #[inline]
    fn draw(&self, _: usize, state: State, undo: Step, luck: u16) -> Step {
        let (row, luck) = (8 * state.0 as usize + undo, u32::from(luck));
        match self.slices.get(row * SLICES + (luck / SLICE) as usize) {
            Some(&slice) if slice >= SETTLED => (slice % SETTLED).into(),
            Some(_) => self.odds[row].iter().position(|&running| luck < running).unwrap_or(undo),
            None => undo,
        }
    }

    #[inline]
    fn is_no_dearer(&self, _: usize, state: State, one: Step, other: Step) -> bool {
        step_price(&self.prices, state, one) <= step_price(&self.prices, state, other)
    }
}

/// Metropolised Gibbs sampling, which turns back less often than a plain heat bath.
fn running_odds(weights: [f32; 8], undo: Step) -> [u32; 8] {
    let total: f32 = weights.iter().sum();
    let chance = |step: Step| weights[step] / (total - weights[step].min(weights[undo])).max(1e-9);
    let mut shares: [u32; 8] =
        std::array::from_fn(|step| (chance(step).min(1.0) * CERTAIN as f32) as u32);
    shares[undo] = 0;
    shares[undo] = CERTAIN.saturating_sub(shares.iter().sum());
    let mut sum = 0;
    shares.map(|share| {
        sum += share;
        sum.min(CERTAIN)
    })
}
