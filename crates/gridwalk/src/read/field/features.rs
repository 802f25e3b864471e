//! A drawing as GeoJSON features, for an editor.

use serde_json::{Map, Value, json};

use super::drawing::Drawing;
use super::{Feature, Numbers, Role, closed};
use crate::error::Result;

impl Drawing {
    /// A JSON list with a `MultiPolygon` for each shape. `None` where the numbers are metres, since
    /// GeoJSON would not be read back so.
    pub(crate) fn into_features(mut self, choices: &[String]) -> Result<Option<String>> {
        self.keep_chosen(choices)?;
        let features = self.shapes.into_iter().map(feature);
        Ok((self.numbers != Numbers::Metres).then(|| features.collect::<Value>().to_string()))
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
