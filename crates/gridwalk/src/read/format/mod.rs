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
use super::input::{Archive, Files, Input};
use super::picture::{self, Picture};
use super::vehicle::{fence, gpx, openmower, qgc_plan};
use super::{grid, ros};
use crate::ReadOptions;
use crate::error::Result;

struct Format {
    name: &'static str,
    /// Whether the content shows this format.
    shows: fn(&Input<'_>) -> bool,
    extensions: &'static [&'static str],
    read: fn(&Input<'_>) -> Result<Document>,
}

/// The first that fits is taken, so a special kind of JSON or XML stands before the general one.
const FORMATS: &[Format] = &[
    Format {
        name: "image",
        shows: |input| picture::shows(input.bytes),
        extensions: &[
            "png", "pgm", "pbm", "ppm", "pnm", "bmp", "jpg", "jpeg", "gif", "tif", "tiff", "webp",
        ],
        read: |input| Picture::as_viewed(input.bytes).map(Document::Picture),
    },
    Format {
        name: "Shapefile",
        shows: shapefile::shows,
        extensions: &["shp"],
        read: |input| shapefile::read(input).map(Document::Field),
    },
    Format {
        name: "GeoPackage",
        shows: geopackage::shows,
        extensions: &["gpkg"],
        read: |input| geopackage::read(input).map(Document::Field),
    },
    Format {
        name: "Valetudo map",
        shows: valetudo::shows,
        extensions: &[],
        read: |input| valetudo::read(input).map(Document::Floor),
    },
    Format {
        name: "ROS map",
        shows: ros::shows,
        extensions: &["yaml", "yml"],
        read: |input| ros::Layer::read(input).map(Document::Ros),
    },
    Format {
        name: "OpenMower map",
        shows: openmower::shows,
        extensions: &[],
        read: |input| openmower::read(input).map(Document::Field),
    },
    Format {
        name: "QGroundControl plan",
        shows: qgc_plan::shows,
        extensions: &["plan"],
        read: |input| qgc_plan::read(input).map(Document::Field),
    },
    Format {
        name: "GeoJSON",
        shows: |input| input.words().starts_with(['{', geojson::RECORD_SEPARATOR]),
        extensions: &["geojson", "json", "geojsons", "geojsonl"],
        read: |input| geojson::read(input).map(Document::Field),
    },
    Format {
        name: "ISOXML",
        shows: isoxml::shows,
        extensions: &[],
        read: |input| isoxml::read(input).map(Document::Field),
    },
    Format {
        name: "GPX",
        shows: gpx::shows,
        extensions: &["gpx"],
        read: |input| gpx::read(input).map(Document::Field),
    },
    Format {
        name: "KML",
        shows: |input| input.words().starts_with('<'),
        extensions: &["kml", "kmz"],
        read: |input| kml::read(input).map(Document::Field),
    },
    Format {
        name: "WKT",
        shows: wkt::shows,
        extensions: &["wkt"],
        read: |input| wkt::read(input).map(Document::Field),
    },
    Format {
        name: "AgOpenGPS field",
        shows: agopengps::shows,
        extensions: &[],
        read: |input| agopengps::read(input).map(Document::Field),
    },
    Format {
        name: "fence",
        shows: fence::shows_items,
        extensions: &[],
        read: |input| fence::read_items(input).map(Document::Field),
    },
    Format {
        name: "Mission Planner polygon",
        shows: fence::shows_points,
        extensions: &["poly", "fen"],
        read: |input| fence::read_points(input).map(Document::Field),
    },
];

/// What is left when nothing else fits.
const GRID: Format = Format {
    name: "text grid",
    shows: |_| true,
    extensions: &[],
    read: |input| grid::parse(input.text()?).map(Document::Cells),
};

/// The table's own copy of a format's name.
pub(crate) fn named(name: &str) -> Option<&'static str> {
    FORMATS.iter().map(|format| format.name).find(|&known| known == name)
}

/// Parses a file, or the data set in a folder or an archive. Returns the format's name as well.
pub(super) fn read(
    files: &dyn Files,
    path: &Path,
    options: ReadOptions,
) -> Result<(&'static str, Document)> {
    if let Some(paths) = files.list(path)? {
        return data_set::read(files, &paths, options, read_file);
    }
    Input::open(files, path, options, |input| match input.bytes {
        [b'P', b'K', 3 | 5, 4 | 6, ..] => {
            foreign::refuse_by_name(path)?;
            let archive = Archive::open(path, input.bytes)?;
            data_set::read(&archive, archive.paths(), options, read_file)
        }
        _ => read_file(input),
    })
}

fn read_file(input: &Input<'_>) -> Result<(&'static str, Document)> {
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
    Ok((format.name, (format.read)(input)?))
}
