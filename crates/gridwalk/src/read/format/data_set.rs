//! Finds the map in a folder or an archive, and the files that belong to a map.

use std::path::{Path, PathBuf};

use super::{Document, foreign};
use crate::error::{Error, Result};
use crate::read::farm::{agopengps, shapefile};
use crate::read::input::{Disk, Files, Input, Reading, extension};
use crate::read::ros;
use crate::site::MapFormat;

/// What several files of one kind mean.
#[derive(Clone, Copy, PartialEq)]
enum Several {
    /// The first is the document, and may link to the others.
    First,
    /// Each adds its parcels.
    Joined,
    Ambiguous,
}

/// By the ends of their paths, in lower case. The first kind that is there is the data set.
const KINDS: &[(&[&str], Several)] = &[
    (&["/boundary.txt"], Several::Joined),
    (&["/taskdata.xml"], Several::Joined),
    (&[".kml"], Several::First),
    (&[".shp", ".gpkg"], Several::Joined),
    (&[".geojson", ".wkt"], Several::Ambiguous),
    (&[".yaml", ".yml"], Several::Ambiguous),
    (&[".json", ".plan", ".poly", ".fen", ".gpx"], Several::Ambiguous),
];

/// The files that the data set is read from. There are none if it is of no known kind.
fn main_files(paths: &[PathBuf], in_archive: bool) -> Result<Vec<&PathBuf>> {
    for &(ends, several) in KINDS {
        let fits = |path: &&PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            ends.iter().any(|end| format!("/{name}").ends_with(end))
        };
        let found: Vec<_> = paths.iter().filter(fits).collect();
        match (&found[..], several) {
            ([], _) => {}
            ([_], _) | (_, Several::Joined) => return Ok(found),
            ([first, ..], Several::First) if in_archive => return Ok(vec![first]),
            ([one, other, ..], _) => {
                return Err(Error::bad_input(format!(
                    "it holds several maps, such as {one:?} and {other:?}; give one of them"
                )));
            }
        }
    }
    Ok(Vec::new())
}

/// Why none of `paths` is a map.
fn refusal(files: &dyn Files, paths: &[PathBuf], reading: &Reading) -> Error {
    /// GML often has the extension `.xml`. The most such files that are opened to look for it.
    const OPENED: usize = 4;
    let mut xml = paths.iter().filter(|path| extension(path) == "xml").take(OPENED);
    let by_content =
        |path: &PathBuf| Input::open(files, path, reading, foreign::refuse_by_content).err();
    foreign::among(paths).or_else(|| xml.find_map(by_content)).unwrap_or_else(|| {
        Error::bad_input(match paths {
            [] => "it is empty; give the map's own file",
            _ => "it holds no .kml file, and no other map that gridwalk reads; give the map's own file, and a spreadsheet as CSV",
        })
    })
}

pub(super) fn read(
    files: &dyn Files,
    paths: &[PathBuf],
    reading: &Reading,
    read_file: fn(&Input<'_>) -> Result<(MapFormat, Document)>,
) -> Result<(MapFormat, Document)> {
    let found = main_files(paths, files.is_archive())?;
    let first = found.first().ok_or_else(|| refusal(files, paths, reading))?;
    let (format, mut document) = Input::open(files, first, reading, read_file)?;
    for path in &found[1..] {
        match (&mut document, Input::open(files, path, reading, read_file)?) {
            (Document::Field(field), (_, Document::Field(more))) => field.join(more)?,
            _ => return Err(Error::bad_input("this is not what its name says").in_file(path)),
        }
    }
    Ok((format, document))
}

/// The other files on disk that reading `path` may open.
pub(crate) fn companions(path: &Path) -> Vec<PathBuf> {
    if let Ok(Some(paths)) = Disk.list(path) {
        let found = main_files(&paths, false).unwrap_or_default();
        return found
            .into_iter()
            .flat_map(|path| companions(path).into_iter().chain([path.clone()]))
            .collect();
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let in_field_folder = agopengps::FILES;
    let named: Vec<_> = if extension(path) == "shp" {
        shapefile::PARTS.map(|part| path.with_extension(part)).into()
    } else if in_field_folder.iter().any(|known| known.eq_ignore_ascii_case(&name)) {
        in_field_folder.map(|name| path.with_file_name(name)).into()
    } else if name == "taskdata.xml" {
        let beside =
            Path::new(".").join(path.with_file_name("")).read_dir().into_iter().flatten().flatten();
        let holds_fields = |name: &std::ffi::OsString| {
            name.to_string_lossy().to_ascii_uppercase().starts_with("PFD")
        };
        beside
            .map(|entry| entry.file_name())
            .filter(holds_fields)
            .map(|name| path.with_file_name(name))
            .collect()
    } else {
        ros::image_on_disk(path).into_iter().collect()
    };
    named.iter().filter_map(|other| Disk.find(other)).filter(|other| other != path).collect()
}
