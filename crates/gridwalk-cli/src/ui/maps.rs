//! A map as the page needs it: features to edit, a scene to draw on, or parcels to choose from.

use gridwalk::read::{Contents, Parcel};
use gridwalk::{AbLine, Map, NamedArea, Position, Site};
use serde_json::{Value, json};

use super::reply::{self, Reply, Result};
use super::request::Request;

/// About the most corners of all parcels together. Their outlines are thinned to fit.
const PARCEL_CORNERS: usize = 200_000;

pub fn show(request: &Request) -> Result<Reply> {
    let (settings, source) = (&request.settings, &request.map.ground.source);
    let map = match settings.contents(source)? {
        Contents::Parcels(parcels) => return Ok(reply::json(&listed(parcels.list()))),
        Contents::Map(map) => map,
        _ => settings.read(source)?,
    };
    let map = settings.shown(map)?;
    let features = match &map {
        Map::Site(_) => settings.features(source)?,
        Map::Cells(_) => None,
    };
    let site = map.as_site();
    let line =
        |it: &AbLine| json!({"name": it.name(), "points": it.points(), "is_edge": it.is_edge()});
    let floor = site.filter(|_| features.is_none());
    let facts = json!({
        "format": site.and_then(Site::format),
        "dock": site.and_then(Site::dock),
        "ab_lines": site.map_or(&[][..], Site::ab_lines).iter().map(line).collect::<Value>(),
        "rooms": floor.map_or_else(Vec::new, rooms),
        "names_rooms": floor.is_some_and(|it| !it.areas().is_empty()),
        "rows": map.as_grid().map(|grid| grid.rows()),
        "warnings": map.warnings(),
    });
    let (key, text) = match features {
        Some(features) => ("features", features),
        None => ("scene", request.report(&map)?.scene_json()?),
    };
    Ok(reply::json_with(&facts, &[(key, &text)]))
}

/// Those that the floor names, or else those that are found. A floor on which the search gives up
/// still has to open, and a job that asks for its rooms says why it has none.
fn rooms(floor: &Site) -> Vec<Value> {
    let room = |it: &NamedArea| json!({"number": it.number(), "name": it.name(), "rings": floor.rings_of(it), "work_m2": it.work_m2()});
    floor.rooms_with(&[]).unwrap_or_default().iter().map(room).collect()
}

fn listed(parcels: &[Parcel]) -> Value {
    let corners = (PARCEL_CORNERS / parcels.len().max(1)).max(4);
    let thinned = |ring: &Vec<Position>| {
        json!(ring.iter().step_by(ring.len().div_ceil(corners).max(1)).collect::<Vec<_>>())
    };
    let parcel = |it: &Parcel| {
        json!({
            "number": it.number(),
            "name": it.name(),
            "work_m2": it.work_m2(),
            "attributes": it.attributes(),
            "position": it.position(),
            "outlines": it.outlines().iter().map(thinned).collect::<Value>(),
        })
    };
    json!({"parcels": parcels.iter().map(parcel).collect::<Value>()})
}
