//! Which reader a map file needs. The content decides where it can, and else the extension.

use std::path::Path;

use crate::error::{Error, Result};

/// Names the way out for files that people take for maps, but that no reader here reads.
pub(super) fn refuse_foreign(path: &Path) -> Result<()> {
    let extension = extension(path);
    let way_out = match extension.as_str() {
        "shp" | "gpkg" | "gml" | "dxf" => "export it as GeoJSON or KML in WGS 84",
        "xls" | "xlsx" | "ods" => "save the sheet as CSV",
        "svg" | "pdf" => "export the drawing as PNG",
        "scen" => "give the .map file that the scenario names",
        _ => return Ok(()),
    };
    Err(Error::bad_input(format!("gridwalk reads no map from a .{extension} file; {way_out}")))
}

/// A file that is not text.
pub(super) enum Binary {
    Image,
    Zip,
}

impl Binary {
    pub fn of(path: &Path, bytes: &[u8]) -> Option<Self> {
        const IMAGES: [&str; 12] =
            ["png", "pgm", "pbm", "ppm", "pnm", "bmp", "jpg", "jpeg", "gif", "tif", "tiff", "webp"];
        match bytes {
            [b'P', b'K', 3 | 5, 4 | 6, ..] => Some(Self::Zip),
            [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => Some(Self::Image),
            [b'P', b'1'..=b'6', b'\n' | b'\r', ..] => Some(Self::Image),
            _ => IMAGES.contains(&extension(path).as_str()).then_some(Self::Image),
        }
    }
}

pub(super) enum Text {
    Grid,
    Ros,
    GeoJson,
    Kml,
}

impl Text {
    pub fn of(path: &Path, text: &str) -> Self {
        let names_an_image = || text.lines().take(20).any(|line| line.starts_with("image:"));
        match (extension(path).as_str(), text.trim_start().chars().next()) {
            ("yaml" | "yml", _) => Self::Ros,
            (_, Some('<')) => Self::Kml,
            ("geojson" | "json", _) | (_, Some('{')) => Self::GeoJson,
            ("kml" | "kmz", _) => Self::Kml,
            _ if names_an_image() => Self::Ros,
            _ => Self::Grid,
        }
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
