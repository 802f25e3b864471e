//! One run of annealing, from hot to cold.

use super::chains::{Annealer, ChainSettings, is_promising};
use super::heat::Heat;
use super::tiles::anneal_tiles;
use crate::Search;
use crate::cover::cells::tour::board::{Board, Prices};
use crate::cover::cells::tour::build::join;
use crate::cover::cells::tour::relaxation::Shifts;

/// More steps than this for each promising cell would find nothing new in one run.
const MOST_STEPS_A_CELL: f64 = 50_000.0;
/// The fewest steps of a round: a fixed number, and more for each cell. A shorter round is not
/// worth building its tables and reading the whole board.
const ROUND_STEPS: f64 = 4e5;
const ROUND_STEPS_A_CELL: f64 = 50.0;
/// A run of one round is never hot, so a short run gets up to a few shorter rounds.
const SHORT_ROUND_STEPS: f64 = 1e4;
const FEW_ROUNDS: f64 = 6.0;
const MOST_ROUNDS: f64 = 60.0;
/// What a round's tables cost, in steps. Charging them keeps even a short run's time in proportion
/// to its steps.
const TABLE_STEPS: f64 = 8e4;
/// The share of its steps that a round keeps after that charge.
const LEAST_KEPT: f64 = 0.6;

/// A schedule. Both the temperature and the price of a turn fall geometrically.
#[derive(Clone, Copy)]
pub struct Cooling {
    pub temperature: [f64; 2],
    pub turn: [f64; 2],
    pub chains: ChainSettings,
}

impl Cooling {
    /// The board is one valid walk at the end, though it may be worse than at first. Any
    /// `shifts` guide the chains.
    pub fn run(
        &self,
        mut board: Board,
        steps: f64,
        tiled: bool,
        shifts: Option<&Shifts>,
        search: &Search<'_>,
    ) -> Board {
        let rounds_of =
            |least: f64| steps / (least + ROUND_STEPS_A_CELL * board.cells.len() as f64);
        let rounds = rounds_of(ROUND_STEPS).max(rounds_of(SHORT_ROUND_STEPS).min(FEW_ROUNDS));
        let rounds = rounds.clamp(1.0, MOST_ROUNDS).floor();
        let steps = (steps - rounds * TABLE_STEPS).max(LEAST_KEPT * steps);
        let mut round = 0.0;
        loop {
            // Short of time, rounds are skipped, so that the run still ends cold.
            round = f64::max(round, (search.advance(round / rounds) * rounds + 1e-6).floor());
            if round >= rounds {
                if self.chains.repair.is_none() {
                    join(&mut board, &Prices::with_turn(self.turn[1].round() as i32));
                }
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
                anneal_tiles(&mut board, &heat, shifts, self.chains, steps_a_cell, &part);
                if self.chains.repair.is_some() {
                    join(&mut board, &heat.prices);
                }
            } else {
                let places = 0..board.cells.len();
                let shifts = shifts.map(|shifts| places.map(|at| shifts.around(at)));
                let mut annealer = Annealer::new(board, self.chains, part.rng());
                annealer.run(&heat, shifts, (steps_a_cell * promising) as u64);
                board = annealer.into_board();
            }
        }
    }
}
