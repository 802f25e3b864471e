//! Maps, areas, tracks and plans from files, or from bytes through a [`Source`].
//!
//! A file as people really save it gives the clean file's result, or an error that names the
//! file, the line, the cause and the way out. What a reader had to assume or repair is among the
//! map's [`warnings`](Map::warnings). Input past a stated limit is refused.
//!
//! ```
//! let floor = gridwalk::read::grid("..#\n.~.\n".as_bytes())?;
//! assert_eq!((floor.rows(), floor.cols()), (2, 3));
//! # Ok::<(), gridwalk::Error>(())
//! ```

mod farm;
mod field;
mod format;
mod grid;
mod home;
mod input;
mod json;
mod picture;
mod ros;
mod source;
#[cfg(test)]
mod tests;
mod text;
mod track;
mod vehicle;
mod xml;

use std::path::{Path, PathBuf};

pub use field::{Parcel, Parcels};
pub(crate) use format::named as format_named;
#[cfg(feature = "settings")]
pub(crate) use grid::mask as cells_of_mask;
pub use source::{Contents, Source};

use crate::error::Result;
use crate::{Area, CellSet, Grid, Map, Plan, ReadOptions, Track};

/// Reads a map in any of the known formats. [`Source::map`] also chooses among parcels.
///
/// # Errors
/// Bad input, with the file, the line and the way out.
pub fn map(path: impl AsRef<Path>, options: ReadOptions) -> Result<Map> {
    Source::path(path).map(options, &[])
}

/// Reads a text, CSV or Moving AI grid from its bytes.
///
/// # Errors
/// Bad input, with the line and the way out.
pub fn grid(source: impl std::io::Read) -> Result<Grid> {
    grid::parse(&text::decode(&input::read_all(source, 0)?)?)
}

/// Reads a zone or a keep-out for a site, as [`Source::area`] does.
///
/// # Errors
/// Bad input, with the file, the line and the way out.
pub fn area(path: impl AsRef<Path>, options: ReadOptions) -> Result<Area> {
    Source::path(path).area(options)
}

/// Reads a zone or a keep-out for `map`, at `scale`: the blocked cells of a cell map of its size.
///
/// # Errors
/// Bad input, with the file, the line and the way out.
pub fn mask(path: impl AsRef<Path>, map: &Grid, scale: u32) -> Result<CellSet> {
    Source::path(path).mask(map, scale)
}

/// Reads a driven track from CSV or GPX. The file may be cut short.
///
/// # Errors
/// Bad input, with the file, the line and the way out.
pub fn track(path: impl AsRef<Path>) -> Result<Track> {
    Source::path(path).track()
}

/// Reads a stored plan.
///
/// # Errors
/// Bad input, with the file, the line and the way out.
pub fn plan(path: impl AsRef<Path>) -> Result<Plan> {
    Source::path(path).plan()
}

/// The files that reading `path` opens: itself, and such others as a ROS map's image, a
/// Shapefile's parts or the data set in a folder.
pub fn sources(path: impl AsRef<Path>) -> Vec<PathBuf> {
    let path = path.as_ref();
    std::iter::once(path.to_owned()).chain(format::companions(path)).collect()
}
