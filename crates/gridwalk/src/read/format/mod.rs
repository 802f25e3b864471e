//! The table of formats. The content picks a file's reader where it can, and else the extension.

mod data_set;
mod document;
mod foreign;

use std::path::Path;

pub(super) use data_set::companions;
pub(super) use document::{Document, refuse_image_options};

use super::farm::{agopengps, geopackage, isoxml, shapefile, wkt};
use super::field::{geojson, kml};
use super::home::valetudo;
use super::input::{Archive, Files, Input, Reading};
use super::picture::{self, Picture};
use super::vehicle::{fence, gpx, openmower, qgc_plan};
use super::{grid, ros};
use crate::error::Result;
use crate::site::MapFormat;

struct Format {
    kind: MapFormat,
    /// Whether the content shows this format.
    shows: fn(&Input<'_>) -> bool,
    extensions: &'static [&'static str],
    read: fn(&Input<'_>) -> Result<Document>,
}

/// The first that fits is taken, so a special kind of JSON or XML stands before the general one.
const FORMATS: &[Format] = &[
    Format {
        kind: MapFormat::Image,
        shows: |input| picture::shows(input.bytes) && !valetudo::shows(input),
        extensions: &[
            "png", "pgm", "pbm", "ppm", "pnm", "bmp", "jpg", "jpeg", "gif", "tif", "tiff", "webp",
        ],
        read: |input| Picture::as_viewed(input.bytes).map(Document::Picture),
    },
    Format {
        kind: MapFormat::Shapefile,
        shows: shapefile::shows,
        extensions: &["shp"],
        read: |input| shapefile::read(input).map(Document::Field),
    },
    Format {
        kind: MapFormat::GeoPackage,
        shows: geopackage::shows,
        extensions: &["gpkg"],
        read: |input| geopackage::read(input).map(Document::Field),
    },
    Format {
        kind: MapFormat::Valetudo,
        shows: valetudo::shows,
        extensions: &[],
        read: |input| valetudo::read(input).map(|site| Document::Floor(site.into())),
    },
    Format {
        kind: MapFormat::Ros,
        shows: ros::shows,
        extensions: &["yaml", "yml"],
        read: |input| ros::Layer::read(input).map(Document::Ros),
    },
    Format {
        kind: MapFormat::OpenMower,
        shows: openmower::shows,
        extensions: &[],
        read: |input| openmower::read(input).map(Document::Field),
    },
    Format {
        kind: MapFormat::QgcPlan,
        shows: qgc_plan::shows,
        extensions: &["plan"],
        read: |input| qgc_plan::read(input).map(Document::Field),
    },
    Format {
        kind: MapFormat::GeoJson,
        shows: |input| input.words().starts_with(['{', geojson::RECORD_SEPARATOR]),
        extensions: &["geojson", "json", "geojsons", "geojsonl"],
        read: |input| geojson::read(input).map(Document::Field),
    },
    Format {
        kind: MapFormat::IsoXml,
        shows: isoxml::shows,
        extensions: &[],
        read: |input| isoxml::read(input).map(Document::Field),
    },
    Format {
        kind: MapFormat::Gpx,
        shows: gpx::shows,
        extensions: &["gpx"],
        read: |input| gpx::read(input).map(Document::Field),
    },
    Format {
        kind: MapFormat::Kml,
        shows: |input| input.words().starts_with('<'),
        extensions: &["kml", "kmz"],
        read: |input| kml::read(input).map(Document::Field),
    },
    Format {
        kind: MapFormat::Wkt,
        shows: wkt::shows,
        extensions: &["wkt"],
        read: |input| wkt::read(input).map(Document::Field),
    },
    Format {
        kind: MapFormat::AgOpenGps,
        shows: agopengps::shows,
        extensions: &[],
        read: |input| agopengps::read(input).map(Document::Field),
    },
    Format {
        kind: MapFormat::Fence,
        shows: fence::shows_items,
        extensions: &[],
        read: |input| fence::read_items(input).map(Document::Field),
    },
    Format {
        kind: MapFormat::Polygon,
        shows: fence::shows_points,
        extensions: &["poly", "fen"],
        read: |input| fence::read_points(input).map(Document::Field),
    },
];

/// What is left when nothing else fits.
const GRID: Format = Format {
    kind: MapFormat::TextGrid,
    shows: |_| true,
    extensions: &[],
    read: |input| grid::parse(input.text()?).map(Document::Cells),
};

/// Parses a file, or the data set in a folder or an archive. Returns its format as well.
pub(super) fn read(
    files: &dyn Files,
    path: &Path,
    reading: &Reading,
) -> Result<(MapFormat, Document)> {
    if let Some(paths) = files.list(path)? {
        return data_set::read(files, &paths, reading, read_file);
    }
    Input::open(files, path, reading, |input| match input.bytes {
        [b'P', b'K', 3 | 5, 4 | 6, ..] => {
            foreign::refuse_by_name(path)?;
            let archive = Archive::open(path, input.bytes)?;
            data_set::read(&archive, archive.paths(), reading, read_file)
        }
        _ => read_file(input),
    })
}

fn read_file(input: &Input<'_>) -> Result<(MapFormat, Document)> {
    input.refuse_empty()?;
    foreign::refuse_by_content(input)?;
    let format = match FORMATS.iter().find(|format| (format.shows)(input)) {
        Some(format) => format,
        None => {
            foreign::refuse_by_name(input.path)?;
            let extension = input.extension();
            let named = FORMATS.iter().find(|format| format.extensions.contains(&&*extension));
            named.unwrap_or(&GRID)
        }
    };
    Ok((format.kind, (format.read)(input)?))
}
