//! Maps of cells: text and CSV grids, Moving AI maps and bare images.

mod moving_ai;
mod preamble;
mod text;
mod tokens;

use super::picture::Picture;
use crate::error::{Error, Result};
use crate::warning::WarningKind;
use crate::{CellSet, Grid, Ground};

pub(super) fn parse(text: &str) -> Result<Grid> {
    if moving_ai::has_header(text) { moving_ai::parse(text) } else { text::parse(text) }
}

/// One cell a pixel. Dark is blocked.
pub(super) fn of_picture(picture: &Picture) -> Result<Grid> {
    let mut dark = picture.dark();
    let mut grid = Grid::from_fn(picture.height, picture.width, |_| {
        if dark.next() == Some(true) { Ground::Forbidden } else { Ground::Work }
    })?;
    if let Some(warning) = picture.warning() {
        grid.warnings.add(WarningKind::Assumed, warning);
    }
    Ok(grid)
}

/// The blocked cells of `mask`, for `map` at `scale`.
pub(crate) fn mask(mask: &Grid, map: &Grid, scale: u32) -> Result<CellSet> {
    if (mask.rows(), mask.cols()) != (map.rows(), map.cols()) {
        return Err(Error::bad_input(format!(
            "the mask has {}x{} cells, but the map has {}x{}; make them the same size",
            mask.rows(),
            mask.cols(),
            map.rows(),
            map.cols()
        )));
    }
    let mask = mask.scaled(scale)?;
    let blocked = (0..mask.len()).filter(|&index| mask.ground[index] == Ground::Forbidden);
    Ok(blocked.map(|index| mask.cell(index)).collect())
}
