//! Maps, areas, tracks and plans from files.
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

mod csv_track;
mod field;
mod file;
mod format;
mod geojson;
mod gpx;
mod kml;
mod kmz;
mod moving_ai;
mod outline;
mod picture;
mod preamble;
mod recorder;
mod ros;
mod ros_settings;
#[cfg(test)]
mod tests;
mod text_grid;
mod xml;

use std::path::{Path, PathBuf};

use self::field::Field;
use self::format::{Binary, Text};
use self::ros_settings::Settings;
use crate::error::{Error, Result};
use crate::{Area, CellSet, Grid, Ground, Map, Plan, ReadOptions, Track};

/// Reads a map in any of the known formats: a text, CSV or Moving AI grid, a bare image, a ROS
/// map, GeoJSON, KML or KMZ.
///
/// # Errors
/// Bad input, with the file, the line and the way out.
pub fn map(path: impl AsRef<Path>, options: ReadOptions) -> Result<Map> {
    let path = path.as_ref();
    file::with_bytes(path, |bytes| match Document::parse(path, bytes)? {
        Document::Cells(grid) => Ok(grid.into()),
        Document::Ros(settings) => ros::site(&settings, path, options).map(Map::from),
        Document::Field(field) => field.into_site().map(Map::from),
    })
}

/// Reads a text, CSV or Moving AI grid from its bytes.
///
/// # Errors
/// Bad input, with the line and the way out.
pub fn grid(source: impl std::io::Read) -> Result<Grid> {
    grid_from_text(&file::text(&file::read_all(source, 0)?)?)
}

/// Reads a zone or a keep-out for a site: the occupied pixels of a Nav2 mask, or every polygon
/// of a GeoJSON, KML or KMZ file.
///
/// # Errors
/// Bad input, with the file, the line and the way out.
pub fn area(path: impl AsRef<Path>, options: ReadOptions) -> Result<Area> {
    let path = path.as_ref();
    file::with_bytes(path, |bytes| match Document::parse(path, bytes)? {
        Document::Cells(_) => Err(Error::bad_input(
            "a map of cells has no place on a site; give the mask's YAML file, GeoJSON or KML",
        )),
        Document::Ros(settings) => ros::mask(&settings, path, options),
        Document::Field(field) => field.into_area(),
    })
}

/// Reads a zone or a keep-out for `map`, at `scale`: the blocked cells of a cell map of its size.
///
/// # Errors
/// Bad input, with the file, the line and the way out.
pub fn mask(path: impl AsRef<Path>, map: &Grid, scale: u32) -> Result<CellSet> {
    let path = path.as_ref();
    file::with_bytes(path, |bytes| {
        let Document::Cells(mask) = Document::parse(path, bytes)? else {
            return Err(Error::bad_input(
                "an area in metres or degrees has no place on a map of cells; give a grid or an image",
            ));
        };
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
    })
}

/// Reads a driven track from CSV or GPX. The file may be cut short.
///
/// # Errors
/// Bad input, with the file, the line and the way out.
pub fn track(path: impl AsRef<Path>) -> Result<Track> {
    file::with_bytes(path.as_ref(), |bytes| {
        let text = file::text(bytes)?;
        if text.trim_start().starts_with('<') { gpx::parse(&text) } else { csv_track::parse(&text) }
    })
}

/// Reads a stored plan.
///
/// # Errors
/// Bad input, with the file, the line and the way out.
pub fn plan(path: impl AsRef<Path>) -> Result<Plan> {
    file::with_bytes(path.as_ref(), |bytes| Plan::from_json(&file::text(bytes)?))
}

/// The files that reading `path` opens: itself and, for a ROS map, its image.
pub fn sources(path: impl AsRef<Path>) -> Vec<PathBuf> {
    let path = path.as_ref();
    // A pipe can be read only once, and has no folder for an image to lie in.
    let may_be_ros = std::fs::metadata(path)
        .is_ok_and(|about| about.is_file() && about.len() <= ros_settings::BYTES.most);
    let image = may_be_ros.then(|| {
        file::with_bytes(path, |bytes| Settings::parse(&file::text(bytes)?)?.find_image(path))
    });
    std::iter::once(path.to_owned()).chain(image.and_then(Result::ok)).collect()
}

/// A parsed file, before it is known whether it is a map or an area.
enum Document {
    Cells(Grid),
    Ros(Settings),
    Field(Field),
}

impl Document {
    fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        format::refuse_foreign(path)?;
        match Binary::of(path, bytes) {
            Some(Binary::Image) => return picture::grid(bytes).map(Self::Cells),
            Some(Binary::Zip) => {
                let mut archive = kmz::Archive::open(bytes)?;
                let document = archive.document()?;
                return kml::parse(&file::text(&document)?, Some(archive)).map(Self::Field);
            }
            None => {}
        }
        let text = file::text(bytes)?;
        match Text::of(path, &text) {
            Text::Grid => grid_from_text(&text).map(Self::Cells),
            Text::Ros => Settings::parse(&text).map(Self::Ros),
            Text::GeoJson => geojson::parse(&text).map(Self::Field),
            Text::Kml => kml::parse(&text, None).map(Self::Field),
        }
    }
}

fn grid_from_text(text: &str) -> Result<Grid> {
    if moving_ai::has_header(text) { moving_ai::parse(text) } else { text_grid::parse(text) }
}
