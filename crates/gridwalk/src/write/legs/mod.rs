//! The formats that list a plan leg by leg, for spreadsheets and GIS programs.

pub(super) mod csv;
pub(super) mod geojson;
pub(super) mod gpx;
pub(super) mod kml;
