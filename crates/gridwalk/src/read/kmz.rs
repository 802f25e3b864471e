//! KMZ: a ZIP archive round a KML document, and perhaps the layers that it links to.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use crate::error::{Error, Result};
use crate::limits::Limit;

const UNPACKED: Limit =
    Limit::new(1 << 26, "bytes of unpacked KML", "save only the site's own polygons");
const LAYERS: Limit = Limit::new(1000, "linked layers", "save only the site's own polygons");

pub(super) struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// The bytes and the entries unpacked so far.
    unpacked: u64,
    layers: u64,
}

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        Ok(Self {
            zip: ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?,
            unpacked: 0,
            layers: 0,
        })
    }

    /// The first entry whose name ends in `.kml`.
    pub fn document(&mut self) -> Result<Vec<u8>> {
        // The Finder of macOS adds a shadow of each file, which holds no KML.
        let is_document = |name: &str| {
            name.to_ascii_lowercase().ends_with(".kml") && !name.starts_with("__MACOSX/")
        };
        let index =
            self.zip.file_names().position(|name| name.is_ok_and(|name| is_document(&name)));
        self.unpack(index.ok_or_else(|| {
            Error::bad_input(
                "the archive holds no .kml file; save a field as KML or GeoJSON, and a spreadsheet as CSV",
            )
        })?)
    }

    /// The entry that a link names. GDAL and QGIS put each layer in one.
    pub fn layer(&mut self, href: &str) -> Result<Option<Vec<u8>>> {
        self.layers += 1;
        LAYERS.admit(self.layers)?;
        self.zip.index_for_name(href).map(|index| self.unpack(index)).transpose()
    }

    fn unpack(&mut self, index: usize) -> Result<Vec<u8>> {
        let entry = self.zip.by_index(index).map_err(damaged)?;
        UNPACKED.admit(self.unpacked.saturating_add(entry.size()))?;
        // The stated size may be false.
        let mut bytes = Vec::new();
        entry.take(UNPACKED.most + 1 - self.unpacked).read_to_end(&mut bytes).map_err(damaged)?;
        self.unpacked += bytes.len() as u64;
        UNPACKED.admit(self.unpacked)?;
        Ok(bytes)
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::bad_input(format!("the archive cannot be unpacked: {cause}; save it again, or as KML"))
}
