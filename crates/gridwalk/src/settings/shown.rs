//! A map as a job with zones or chosen areas would see it: the other ground is for transit.

use geo::BooleanOps;

use super::given::Given;
use crate::error::Result;
use crate::plan::CellJob;
use crate::{CellSet, Map};

pub(super) fn zones(map: Map, zones: Given<'_>) -> Result<Map> {
    match map {
        Map::Cells(grid) => {
            let mut zone = CellSet::default();
            for one in zones.each() {
                zone.add(&one.cells()?);
            }
            let mut zoned = CellJob { zone: Some(zone), ..CellJob::default() }.ground(&grid)?;
            zoned.warnings = grid.warnings;
            Ok(zoned.into())
        }
        Map::Site(mut site) => {
            let zones = zones.each().map(Given::area).collect::<Result<Vec<_>>>()?;
            site.areas = site.areas_with(&zones)?;
            let grounds = zones.iter().map(|zone| zone.near(site.frame, &site.work));
            let grounds =
                grounds.collect::<Result<Vec<_>>>().map_err(|error| error.about("zone"))?;
            site.work = site.work.intersection(&geo::unary_union(&grounds));
            Ok(site.into())
        }
    }
}

pub(super) fn rooms(map: Map, rooms: Given<'_>) -> Result<Map> {
    let Map::Site(mut site) = map else { return Ok(map) };
    if rooms.is_on() {
        site.areas = site.rooms_with(&[])?;
    }
    Ok(site.into())
}

pub(super) fn areas(map: Map, which: Given<'_>) -> Result<Map> {
    let Map::Site(mut site) = map else { return Ok(map) };
    site.areas = site.select_areas(&[], &which.texts()?)?;
    let chosen = geo::unary_union(site.areas.iter().map(|area| &area.ground));
    site.work = site.work.intersection(&chosen);
    Ok(site.into())
}
