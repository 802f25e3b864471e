//! One round of annealing on a large board, tile by tile on all threads.
//!
//! A tile changes only its own cells. It sees a frozen margin around them, and takes all that
//! leaves the margin to be connected. So a round can split the walk, though seldom, and the
//! caller joins it again. The tiles shift from round to round.

use std::ops::Range;

use rand::RngExt;
use rayon::prelude::*;

use super::chains::{Annealer, ChainSettings, is_promising};
use super::heat::Heat;
use crate::Search;
use crate::cover::cells::tour::board::{Board, Role, State};
use crate::cover::cells::tour::relaxation::Shifts;

const SIDE: usize = 96;
const MARGIN: usize = 16;

struct Tile {
    rows: Range<usize>,
    cols: Range<usize>,
}

/// Gives each tile `steps_a_cell` for each of its promising cells. Any `shifts` guide the chains.
pub fn anneal_tiles(
    board: &mut Board,
    heat: &Heat,
    shifts: Option<&Shifts>,
    chains: ChainSettings,
    steps_a_cell: f64,
    search: &Search<'_>,
) {
    let mut rng = search.rng();
    let mut cuts = |length: usize| -> Vec<Range<usize>> {
        let shift = rng.random_range(0..SIDE as u32) as usize;
        let cut =
            |from: usize| from.saturating_sub(shift).max(1)..(from + SIDE - shift).min(length - 1);
        (0..length + shift).step_by(SIDE).map(cut).filter(|cut| !cut.is_empty()).collect()
    };
    let (rows, cols) = (cuts(board.rows()), cuts(board.stride));
    let tiles: Vec<Tile> = rows
        .iter()
        .flat_map(|rows| cols.iter().map(|cols| Tile { rows: rows.clone(), cols: cols.clone() }))
        .collect();
    let anneal = |(number, tile): (usize, &Tile)| {
        let promising = tile
            .spans(board.stride)
            .flat_map(|span| &board.cells[span])
            .filter(|&&state| is_promising(state))
            .count();
        if promising == 0 || search.is_over() {
            return None;
        }
        let (part, core) = tile.cut_out(board);
        let whole = tile.with_margin(board);
        let shifts =
            shifts.map(|shifts| whole.spans(board.stride).flatten().map(|at| shifts.around(at)));
        let mut annealer = Annealer::new(part, chains, search.part(number as u64).rng());
        annealer.run(heat, shifts, (steps_a_cell * promising as f64) as u64);
        let part = annealer.into_board();
        Some(core.spans(part.stride).flat_map(|span| &part.cells[span]).copied().collect())
    };
    let results: Vec<Option<Vec<State>>> =
        tiles.par_iter().with_max_len(1).enumerate().map(anneal).collect();
    for (tile, states) in tiles.iter().zip(results) {
        for (span, row) in
            tile.spans(board.stride).zip(states.unwrap_or_default().chunks(tile.cols.len()))
        {
            board.cells[span].copy_from_slice(row);
        }
    }
}

impl Tile {
    /// The places of each row.
    fn spans(&self, stride: usize) -> impl Iterator<Item = Range<usize>> + '_ {
        self.rows
            .clone()
            .map(move |row| row * stride + self.cols.start..row * stride + self.cols.end)
    }

    fn with_margin(&self, board: &Board) -> Self {
        let widened = |range: &Range<usize>, length: usize| {
            range.start.saturating_sub(MARGIN)..(range.end + MARGIN).min(length)
        };
        Self { rows: widened(&self.rows, board.rows()), cols: widened(&self.cols, board.stride) }
    }

    /// The tile with its margin as a board of its own, and where the tile lies on that.
    fn cut_out(&self, board: &Board) -> (Board, Self) {
        let Self { rows, cols } = self.with_margin(board);
        let mut cells = Vec::with_capacity(rows.len() * cols.len());
        for row in rows.clone() {
            cells.extend(cols.clone().map(|col| match board.cells[row * board.stride + col] {
                state
                    if state == State::WALL
                        || self.rows.contains(&row) && self.cols.contains(&col) =>
                {
                    state
                }
                state
                    if [rows.start, rows.end - 1].contains(&row)
                        || [cols.start, cols.end - 1].contains(&col) =>
                {
                    state.with_role(Role::Rim)
                }
                state => state.with_role(Role::Frozen),
            }));
        }
        let within = |range: &Range<usize>, outer: &Range<usize>| {
            range.start - outer.start..range.end - outer.start
        };
        (
            Board { cells, stride: cols.len() },
            Self { rows: within(&self.rows, &rows), cols: within(&self.cols, &cols) },
        )
    }
}
