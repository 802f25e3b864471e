//! A map as the page needs it: features to edit, a scene to draw on, or parcels to choose from.

use gridwalk::read::{Contents, Parcel};
use gridwalk::{AbLine, Map, Site};
use serde_json::{Value, json};

use super::reply::{self, Reply, Result};
use super::request::Request;

pub fn show(request: &Request) -> Result<Reply> {
    let (settings, source) = (&request.settings, &request.map.source);
    let map = match settings.contents(source)? {
        Contents::Parcels(parcels) => {
            let parcel = |it: &Parcel| json!({"number": it.number(), "name": it.name(), "work_m2": it.work_m2()});
            let parcels: Value = parcels.list().iter().map(parcel).collect();
            return Ok(reply::json(&json!({"parcels": parcels})));
        }
        Contents::Map(map) => map,
        _ => settings.read(source)?,
    };
    let map = settings.shown(map)?;
    let features = match &map {
        Map::Site(_) => settings.features(source)?,
        Map::Cells(_) => None,
    };
    let site = map.as_site();
    let line = |it: &AbLine| json!({"name": it.name(), "ends": it.ends()});
    let facts = json!({
        "format": site.and_then(Site::format),
        "dock": site.and_then(Site::dock),
        "ab_lines": site.map_or(&[][..], Site::ab_lines).iter().map(line).collect::<Value>(),
        "marks": request.map.marks,
        "warnings": map.warnings(),
    });
    let (key, text) = match features {
        Some(features) => ("features", features),
        None => ("scene", request.report(&map)?.scene_json()?),
    };
    Ok(reply::json_with(&facts, &[(key, &text)]))
}
