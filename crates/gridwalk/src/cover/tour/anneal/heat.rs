//! The odds of each step of a chain, at one temperature.

use crate::cover::tour::walk::{ILLEGAL, Prices, Role, State, Step, side_and_change};

/// Roles up to `Frozen`, with every count.
const ROWS: usize = (Role::Frozen as usize + 1) << 8;
const CERTAIN: f32 = 32767.0;

pub struct Heat {
    pub prices: Prices,
    pub temperature: f32,
    /// For a cell that a chain has just entered, and the step that would undo that: the running
    /// odds of each step out.
    odds: Vec<[i16; 8]>,
}

impl Heat {
    pub fn new(prices: Prices, temperature: f32) -> Self {
        let mut odds = vec![[0; 8]; 8 * ROWS];
        for (code, rows) in odds.chunks_exact_mut(8).enumerate() {
            let state = State(code as u16);
            let after = |step: Step| {
                let (side, change) = side_and_change(step);
                let legal = state.allows(side, change) && state.role() != Role::Frozen;
                if legal { prices.of(state.plus(side, change)) } else { ILLEGAL }
            };
            let costs: [i32; 8] = std::array::from_fn(after);
            let least = costs.into_iter().min().unwrap_or(ILLEGAL);
            if least == ILLEGAL {
                // There is no way but back.
                for (undo, row) in rows.iter_mut().enumerate() {
                    row[undo..].fill(CERTAIN as i16);
                }
                continue;
            }
            let weights = costs.map(|cost| {
                if cost == ILLEGAL { 0.0 } else { ((least - cost) as f32 / temperature).exp() }
            });
            let total: f32 = weights.iter().sum();
            for (undo, row) in rows.iter_mut().enumerate() {
                // Metropolised Gibbs sampling: it turns back less often than a plain heat bath.
                let chance = |step: Step| {
                    weights[step] / (total - weights[step].min(weights[undo])).max(1e-9)
                };
                let mut shares: [i32; 8] =
                    std::array::from_fn(|step| (chance(step).min(1.0) * CERTAIN) as i32);
                shares[undo] = 0;
                shares[undo] = (CERTAIN as i32 - shares.iter().sum::<i32>()).max(0);
                let mut sum = 0;
                *row = shares.map(|share| {
                    sum += share;
                    sum.min(CERTAIN as i32) as i16
                });
            }
        }
        Self { prices, temperature, odds }
    }

    /// The step out of `state`, for 16 random bits.
    #[inline]
    pub fn draw(&self, state: State, undo: Step, bits: u16) -> Step {
        let luck = ((bits >> 1) as i16).min(CERTAIN as i16 - 1);
        let row = &self.odds[8 * state.0 as usize + undo];
        row.iter().map(|&running| u16::from(running <= luck)).sum::<u16>() as Step & 7
    }
}
