//! One run of annealing, from hot to cold.

use super::board::Board;
use super::chains::{Annealer, Style, is_promising};
use super::heat::Heat;
use super::join::join;
use super::state::Prices;
use super::tiles::anneal_tiles;
use crate::Search;

/// More steps than this for each promising cell would find nothing new in one run.
const MOST_STEPS_A_CELL: f64 = 100_000.0;

/// A schedule. Both the temperature and the price of a turn fall geometrically, and both count
/// thousandths of a move.
#[derive(Clone, Copy)]
pub(super) struct Cooling {
    pub temperature: [f64; 2],
    pub turn: [f64; 2],
    pub style: Style,
}

impl Cooling {
    /// The best board that the run passes through, by the true `turn_cost`.
    pub fn run(
        &self,
        mut board: Board,
        turn_cost: i32,
        steps: f64,
        tiled: bool,
        search: &Search<'_>,
    ) -> Board {
        // A round has to outweigh its own tables and its sweeps over the board.
        let rounds = (steps / (2e5 + 30.0 * board.cells.len() as f64)).clamp(1.0, 60.0).floor();
        let mut best = None;
        let mut round = 0.0;
        loop {
            // Short of time, rounds are skipped, so that the run still ends cold.
            round = f64::max(round, (search.advance(round / rounds) * rounds + 1e-6).floor());
            if round >= rounds {
                return best.map_or(board, |(_, best)| best);
            }
            let fall = |[from, to]: [f64; 2]| from * (to / from).powf((round + 1.0) / rounds);
            let heat = Heat::new(
                Prices::with_turn(fall(self.turn).round() as i32),
                fall(self.temperature) as f32,
            );
            let promising =
                board.cells.iter().filter(|&&state| is_promising(state)).count().max(1) as f64;
            let steps_a_cell = (steps / promising).min(MOST_STEPS_A_CELL) / rounds;
            let (part, (record, holder)) = (
                search.part(round as u64),
                best.get_or_insert_with(|| (board.rank(turn_cost), board.clone())),
            );
            if tiled {
                anneal_tiles(&mut board, &heat, self.style, steps_a_cell, &part);
                join(&mut board, &heat.prices);
            } else {
                let mut annealer = Annealer::new(board, self.style, part.rng());
                annealer.run(&heat, (steps_a_cell * promising) as u64);
                board = annealer.board().clone();
            }
            let rank = board.rank(turn_cost);
            if super::knob("V", 0.0) > 0.0 {
                eprintln!("{round} T{:.0} {rank:?}", heat.temperature);
            }
            if rank < *record {
                *record = rank;
                holder.clone_from(&board);
            }
            round += 1.0;
        }
    }
}
