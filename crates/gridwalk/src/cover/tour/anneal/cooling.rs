//! One run of annealing, from hot to cold.

use super::chains::{Annealer, Style, is_promising};
use super::heat::Heat;
use super::tiles::anneal_tiles;
use crate::Search;
use crate::cover::tour::build::join;
use crate::cover::tour::walk::{Board, Prices};

/// More steps than this for each promising cell would find nothing new in one run.
const MOST_STEPS_A_CELL: f64 = 50_000.0;

/// A schedule. Both the temperature and the price of a turn fall geometrically.
#[derive(Clone, Copy)]
pub struct Cooling {
    pub temperature: [f64; 2],
    pub turn: [f64; 2],
    pub style: Style,
}

impl Cooling {
    /// The board is one valid walk after every round, though it may be worse than at first.
    pub fn run(&self, mut board: Board, steps: f64, tiled: bool, search: &Search<'_>) -> Board {
        // A round has to outweigh its own tables and its sweeps over the board. But a short run
        // needs a few all the same, or it would never be hot.
        let affordable = |tables: f64| steps / (tables + 50.0 * board.cells.len() as f64);
        let rounds = affordable(4e5).max(affordable(1e4).min(6.0)).clamp(1.0, 60.0).floor();
        let mut round = 0.0;
        loop {
            // Short of time, rounds are skipped, so that the run still ends cold.
            round = f64::max(round, (search.advance(round / rounds) * rounds + 1e-6).floor());
            if round >= rounds {
                return board;
            }
            round += 1.0;
            let fall = |[from, to]: [f64; 2]| from * (to / from).powf(round / rounds);
            let prices = Prices::with_turn(fall(self.turn).round() as i32);
            let heat = Heat::new(prices, fall(self.temperature) as f32);
            let promising =
                board.cells.iter().filter(|&&state| is_promising(state)).count().max(1) as f64;
            let steps_a_cell = (steps / promising).min(MOST_STEPS_A_CELL) / rounds;
            let part = search.part(round as u64);
            if tiled {
                anneal_tiles(&mut board, &heat, self.style, steps_a_cell, &part);
                join(&mut board, &heat.prices);
            } else {
                let mut annealer = Annealer::new(board, self.style, part.rng());
                annealer.run(&heat, (steps_a_cell * promising) as u64);
                board = annealer.into_board();
            }
        }
    }
}
