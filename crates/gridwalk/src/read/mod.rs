//! Maps, areas, tracks and plans from files.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::{Area, CellSet, Grid, Map, Plan, ReadOptions, Track};

/// Reads a map in any of the known formats.
///
/// # Errors
/// Bad input, with the file, the line and the way out.
pub fn map(path: impl AsRef<Path>, options: ReadOptions) -> Result<Map> {
    todo!()
}

/// Reads a text, CSV or Moving AI grid from its bytes.
///
/// # Errors
/// Bad input, with the line and the way out.
pub fn grid(source: impl std::io::Read) -> Result<Grid> {
    todo!()
}

/// Reads a zone or a keep-out for a site: a Nav2 mask, GeoJSON, KML or KMZ.
///
/// # Errors
/// Bad input, with the file, the line and the way out.
pub fn area(path: impl AsRef<Path>, options: ReadOptions) -> Result<Area> {
    todo!()
}

/// Reads a zone or a keep-out for `map`, at `scale`: the blocked cells of a cell map of its size.
///
/// # Errors
/// Bad input, with the file, the line and the way out.
pub fn mask(path: impl AsRef<Path>, map: &Grid, scale: u32) -> Result<CellSet> {
    todo!()
}

/// Reads a driven track from CSV or GPX.
///
/// # Errors
/// Bad input, with the file, the line and the way out.
pub fn track(path: impl AsRef<Path>) -> Result<Track> {
    todo!()
}

/// Reads a stored plan.
///
/// # Errors
/// Bad input, with the file, the line and the way out.
pub fn plan(path: impl AsRef<Path>) -> Result<Plan> {
    todo!()
}

/// The files that reading `path` opens: itself and, for a ROS map, its image.
pub fn sources(path: impl AsRef<Path>) -> Vec<PathBuf> {
    vec![path.as_ref().to_owned()]
}
