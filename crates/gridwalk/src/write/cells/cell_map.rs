//! A cell map written again, as a text grid or a Moving AI map, with a barrier's blocks in it.

use crate::Grid;
use crate::error::Result;
use crate::plan::{BarrierPlan, CellPlan};
use crate::warning::WarningKind;
use crate::write::cells::board::{Board, Tile};
use crate::write::{Format, Output};

/// The map as a job on routes saw it.
pub(in crate::write) fn under_routes(map: &Grid, plan: &CellPlan) -> Result<Board> {
    Ok(Board::of_map(&plan.job.ground(map)?))
}

/// The scaled map with the blocks in it.
pub(in crate::write) fn with_blocks(map: &Grid, plan: &BarrierPlan) -> Result<Board> {
    let mut board = Board::of_map(&map.scaled(plan.job.scale)?);
    for &block in &plan.blocked {
        if let Some(at) = board.index(block) {
            board.tiles[at] = Tile::Block;
        }
    }
    Ok(board)
}

pub(in crate::write) fn render(board: &Board, format: Format) -> Output {
    if format == Format::MovingAi { moving_ai(board) } else { text_grid(board) }
}

fn text_grid(board: &Board) -> Output {
    Output::single(letters(board, |tile| match tile {
        Tile::Wall => '#',
        Tile::Block => 'X',
        Tile::Transit => '~',
        _ => '.',
    }))
}

fn moving_ai(board: &Board) -> Output {
    let head = format!("type octile\nheight {}\nwidth {}\nmap\n", board.rows, board.cols);
    let rows =
        letters(board, |tile| if matches!(tile, Tile::Wall | Tile::Block) { '@' } else { '.' });
    let mut output = Output::single(head + &rows);
    if board.tiles.contains(&Tile::Transit) {
        output.warnings.add(
            WarningKind::Export,
            "a Moving AI map has no transit cells, so they become work; a text grid keeps them",
        );
    }
    output
}

fn letters(board: &Board, letter: fn(Tile) -> char) -> String {
    board.lines().flat_map(|line| line.iter().copied().map(letter).chain(['\n'])).collect()
}
