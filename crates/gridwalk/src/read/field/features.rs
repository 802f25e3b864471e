//! A drawing as GeoJSON features, for an editor.

use serde_json::{Map, Value, json};

use super::{Feature, Field, Numbers, Role, closed};
use crate::ReadOptions;
use crate::error::Result;

impl Field {
    /// A JSON list with a `MultiPolygon` for each shape, and the dock as a `LineString` from it
    /// outwards. `None` where the numbers are metres, since GeoJSON would not be read back so.
    pub(crate) fn into_features(
        self,
        options: ReadOptions,
        choices: &[String],
    ) -> Result<Option<String>> {
        let dock = self.features.iter().find(|it| matches!(it.role, Role::Dock | Role::DockWay));
        let name = dock.and_then(|dock| dock.label.name.clone());
        let mut drawing = self.into_drawing(options)?;
        drawing.keep_chosen(choices)?;
        let dock = drawing.docks.first().map(|(way, _)| {
            let kind = if way.is_path { "path" } else { "heading" };
            let properties = json!({"type": "dock", "name": name, "way": kind});
            let geometry = (way.points.len() > 1)
                .then(|| json!({"type": "LineString", "coordinates": way.points}));
            json!({"type": "Feature", "properties": properties, "geometry": geometry})
        });
        let features = drawing.shapes.into_iter().map(feature).chain(dock);
        Ok((drawing.numbers != Numbers::Metres).then(|| features.collect::<Value>().to_string()))
    }
}

fn feature(Feature { role, label, polygons, .. }: Feature) -> Value {
    let mut properties: Map<_, _> =
        label.attributes.into_iter().map(|(key, value)| (key, value.into())).collect();
    properties.extend(label.name.map(|name| ("name".into(), name.into())));
    let role = match role {
        Role::Exclusion => "exclusion",
        Role::Navigation => "navigation",
        _ => "work",
    };
    properties.insert("type".into(), role.into());
    let polygons: Vec<Vec<_>> =
        polygons.into_iter().map(|rings| rings.into_iter().map(closed).collect()).collect();
    let geometry = json!({"type": "MultiPolygon", "coordinates": polygons});
    json!({"type": "Feature", "properties": properties, "geometry": geometry})
}
