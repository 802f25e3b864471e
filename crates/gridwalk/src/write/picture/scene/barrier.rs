//! Scenes of barriers: the two sides, the blocks, and the paths of the proof.

use super::{Pen, Scene, Shape, Size, Symbol, cells, palette};
use crate::error::Result;
use crate::plan::BarrierPlan;
use crate::write::cells::board::{Board, Tile};
use crate::write::timed_route::{TimedRoute, centre};
use crate::write::trips::Trip;
use crate::{Cell, Grid};

/// With more blocks than this, their cells alone show them well.
const MARKED_BLOCKS: usize = 20_000;

pub(super) fn of_barrier(map: &Grid, plan: &BarrierPlan) -> Result<Scene> {
    let board = Board::of_barrier(map, plan)?;
    let (window, mut scene) = cells::ground(&board);
    let place = |cell: Cell| centre(cell) - window.corner();

    let paths = || plan.paths.iter().map(|path| &path.0);
    let stride = cells::stride(window, paths());
    let line = |path| {
        let corners = TimedRoute::on_cells(Trip::ONLY, path, 0.0, stride).corners;
        corners.iter().map(|corner| corner.at - window.corner()).collect()
    };
    let pen = Pen::solid(palette::PROOF, Size { ground: 0.26, least: 0.6, most: 5.0 });
    scene.layer("path of the proof", Shape::Lines { lines: paths().map(line).collect(), pen });

    if plan.blocked.len() <= MARKED_BLOCKS {
        let places = plan.blocked.iter().map(|&block| (place(block), 0.0)).collect();
        let size = Size { least: 2.5, ..Size::true_to_scale(0.5) };
        let colour = palette::BLOCK;
        scene.layer("block", Shape::Marks { symbol: Symbol::Square, places, colour, size });
    }
    for (side, text, colour) in [(Tile::From, "from", palette::FROM), (Tile::To, "to", palette::TO)]
    {
        let mut members = (0_u32..).zip(&board.tiles).filter(|&(_, &tile)| tile == side);
        let middle = members.clone().count() / 2;
        if let Some((at, _)) = members.nth(middle) {
            let at = place(Cell::new(at / board.cols, at % board.cols));
            scene.layer(text, Shape::Tag { text: text.into(), at, colour });
        }
    }
    Ok(scene)
}
