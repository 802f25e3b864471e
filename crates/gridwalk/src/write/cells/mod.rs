//! Maps of cells and their routes, as letters.

pub(super) mod board;
pub(super) mod cell_map;
pub(super) mod moves;
