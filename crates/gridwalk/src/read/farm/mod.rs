//! The files of farm portals and of tractors' terminals.

pub(super) mod agopengps;
mod dbf;
pub(super) mod geopackage;
pub(super) mod isoxml;
mod layer;
pub(super) mod shapefile;
mod sqlite;
mod wkb;
pub(super) mod wkt;
