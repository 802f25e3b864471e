//! KMZ: a ZIP archive round a KML document.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use crate::error::{Error, Result};
use crate::limits::Limit;

const UNPACKED: Limit =
    Limit::new(1 << 26, "bytes of unpacked KML", "save only the site's own polygons");

/// The first entry whose name ends in `.kml`.
pub(super) fn document(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    // The Finder of macOS adds a shadow of each file, which holds no KML.
    let is_document =
        |name: &str| name.to_ascii_lowercase().ends_with(".kml") && !name.starts_with("__MACOSX/");
    let index = archive.file_names().position(|name| name.is_ok_and(|name| is_document(&name)));
    let index = index.ok_or_else(|| {
        Error::bad_input(
            "the archive holds no .kml file; save a field as KML or GeoJSON, and a spreadsheet as CSV",
        )
    })?;
    let entry = archive.by_index(index).map_err(damaged)?;
    UNPACKED.admit(entry.size())?;
    // The stated size may be false.
    let mut document = Vec::new();
    entry.take(UNPACKED.most + 1).read_to_end(&mut document).map_err(damaged)?;
    UNPACKED.admit(document.len() as u64)?;
    Ok(document)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::bad_input(format!("the archive cannot be unpacked: {cause}; save it again, or as KML"))
}
