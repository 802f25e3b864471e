//! Maps, areas, tracks and plans from files, or from bytes through a [`Source`].
//!
//! A file as people really save it gives the clean file's result, or an error that names the
//! file, the line, the cause and the way out. What a reader had to assume or repair is among the
//! map's [`warnings`](Map::warnings). Input past a stated limit is refused.
//!
//! ```
//! let floor = gridwalk::read::Source::bytes("floor.txt", "..#\n.~.\n").grid()?;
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
mod terrain;
#[cfg(test)]
mod tests;
mod text;
mod track;
mod vehicle;
mod xml;

use std::path::Path;

pub use field::{Parcel, Parcels};
#[cfg(feature = "settings")]
pub(crate) use grid::mask as cells_of_mask;
pub use source::{Contents, Source};

use crate::error::Result;
use crate::{Map, ReadOptions};

/// Reads a map in any of the known formats. [`Source::map`] also chooses among parcels.
///
/// # Errors
/// Bad input, with the file, the line and the way out.
pub fn map(path: impl AsRef<Path>, options: ReadOptions) -> Result<Map> {
    Source::path(path).map(options, &[])
}
