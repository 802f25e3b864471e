//! GeoJSON (RFC 7946), also as a sequence, and as OpenMowerNext and CaSSAndRA mark it.
//!
//! It is read straight into positions, so that a fault has its line and a corner takes 32 bytes.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::coordinates::Coordinates;
use super::{Feature, Field, Numbers, crs};
use crate::Position;
use crate::error::{Error, Result};
use crate::read::input::{Input, admit_json};
use crate::read::json;
use crate::read::text::quoted;
use crate::site::Label;
use crate::warning::{Warning, WarningKind};

/// It opens each text of a sequence (RFC 8142).
pub(crate) const RECORD_SEPARATOR: char = '\x1e';
/// The largest of a mower's own coordinates, in metres. Those of a projection are larger.
const LARGEST_GARDEN: f64 = 10_000.0;
/// The metres that CaSSAndRA takes a degree to be, at the equator.
const CASSANDRA_DEGREE: f64 = 111_111.0;

/// A collection, a feature or a geometry.
#[derive(Deserialize)]
#[serde(remote = "Self")]
struct Object {
    #[serde(rename = "type")]
    kind: Option<String>,
    features: Option<Vec<Option<Object>>>,
    geometry: Option<Box<Object>>,
    geometries: Option<Vec<Option<Object>>>,
    coordinates: Option<Coordinates>,
    properties: Option<Properties>,
    crs: Option<Value>,
    /// Only other kinds of JSON for maps have these.
    #[serde(rename = "rings", alias = "arcs")]
    foreign: Option<IgnoredAny>,
    /// Only a stored plan has it.
    job: Option<IgnoredAny>,
}

/// The derived reader alone would also take a list for an object.
impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OnlyMaps;
        impl<'de> Visitor<'de> for OnlyMaps {
            type Value = Object;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a geometry, a Feature or a FeatureCollection")
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Object, A::Error> {
                Object::deserialize(de::value::MapAccessDeserializer::new(map))
            }
        }
        deserializer.deserialize_map(OnlyMaps)
    }
}

/// Keys and values as text, in the file's order. Null is left out.
#[derive(Default)]
struct Properties(Label);

impl<'de> Deserialize<'de> for Properties {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Pairs;
        impl<'de> Visitor<'de> for Pairs {
            type Value = Properties;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object of properties")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Properties, A::Error> {
                let mut attributes = Vec::new();
                while let Some((key, value)) = map.next_entry()? {
                    attributes.extend(json::text_of(value).map(|text| (key, text)));
                }
                Ok(Properties(Label::of(attributes)))
            }

            /// PHP and Lua write an empty object as a list.
            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Properties, A::Error> {
                match items.next_element::<IgnoredAny>()? {
                    Some(_) => Err(de::Error::invalid_type(de::Unexpected::Seq, &self)),
                    None => Ok(Properties::default()),
                }
            }
        }
        deserializer.deserialize_any(Pairs)
    }
}

pub(crate) fn read(input: &Input<'_>) -> Result<Field> {
    let mut text = std::borrow::Cow::Borrowed(input.text()?);
    if text.contains(RECORD_SEPARATOR) {
        text = text.replace(RECORD_SEPARATOR, " ").into();
    }
    admit_json(&text)?;
    let (mut field, mut system) = (Field::new(Numbers::Unnamed), None);
    for root in serde_json::Deserializer::from_str(&text).into_iter() {
        let root: Object = root.map_err(|cause| json::fault_in(&text, "GeoJSON", &cause))?;
        if root.job.is_some() && root.kind.is_none() {
            return Err(Error::bad_input("this is a stored plan, not a map; give the map's file"));
        }
        collect(root, &mut field, &mut system)?;
    }
    match system {
        Some(system) => field.place_named(&system, input.reading)?,
        None => as_cassandra_means_it(&mut field)?,
    }
    Ok(field)
}

/// CaSSAndRA's messages have the layout of its export, in metres. Its export counts from a reference
/// point, which is 0° north and 0° east until the owner sets one.
fn as_cassandra_means_it(field: &mut Field) -> Result<()> {
    let is_perimeter = |feature: &Feature| feature.label.name.as_deref() == Some("perimeter");
    let farthest = field.positions().map(|p| p.0.abs().max(p.1.abs())).fold(0.0, f64::max);
    if !field.features.iter().any(is_perimeter) {
        return Ok(());
    } else if farthest < LARGEST_GARDEN / CASSANDRA_DEGREE {
        field
            .convert(|Position(x, y)| Position::new(x * CASSANDRA_DEGREE, y * CASSANDRA_DEGREE))?;
        field.numbers = Numbers::Metres;
        let message = "the map lies at 0° N, 0° E, where CaSSAndRA puts a garden with no reference point, so it is read in metres; `datum` places it";
        field.warnings.push(Warning::new(WarningKind::Assumed, message).naming("datum"));
    } else if farthest < LARGEST_GARDEN && !field.may_be_degrees() {
        field.numbers = Numbers::Metres;
    }
    Ok(())
}

/// The coordinate system that a `crs` names, in any of the forms of before RFC 7946.
fn system_of(crs: &Value) -> Option<String> {
    let inner = &crs["properties"];
    let named = [crs, &inner["name"], &inner["code"], &inner["href"], &crs["name"]];
    match named.into_iter().find(|value| value.is_string() || value.is_number())? {
        Value::String(name) if name.parse::<u32>().is_err() => Some(name.clone()),
        code => Some(format!("EPSG:{}", code.to_string().trim_matches('"'))),
    }
    .filter(|name| !name.trim().is_empty() && !crs::is_wgs84(name))
}

/// Adds a feature, a bare geometry, or each feature of a collection.
fn collect(mut object: Object, field: &mut Field, system: &mut Option<String>) -> Result<()> {
    for crs in
        [Some(&object), object.geometry.as_deref()].into_iter().flatten().flat_map(|o| &o.crs)
    {
        if let Some(named) =
            system_of(crs).filter(|named| system.get_or_insert(named.clone()) != named)
        {
            return Err(Error::bad_input(format!(
                "the file has {} and another coordinate system; export it in one",
                quoted(&named)
            )));
        }
    }
    // The properties of a collection are not those of its features.
    if let Some(features) = object.features.take() {
        return features.into_iter().flatten().try_for_each(|child| collect(child, field, system));
    }
    let mut feature = Feature::marked(object.properties.take().unwrap_or_default().0);
    add_geometry(object, &mut feature, field)?;
    field.add(feature)
}

fn add_geometry(object: Object, feature: &mut Feature, field: &mut Field) -> Result<()> {
    let parts = object.geometries.into_iter().flatten().flatten();
    for mut part in parts.chain(object.geometry.map(|geometry| *geometry)) {
        // Some writers put the properties on the geometry.
        let own = part.properties.take().map(|properties| Feature::marked(properties.0));
        match own.filter(|own| own.role > feature.role) {
            Some(mut own) => add_geometry(part, &mut own, field).and_then(|()| field.add(own))?,
            None => add_geometry(part, feature, field)?,
        }
    }
    let kind = object.kind.unwrap_or_default();
    let name = feature.label.name.as_ref().map_or(String::new(), |n| format!(" {}", quoted(n)));
    let fault =
        |what| Error::bad_input(format!("the geometry{name} of type {} {what}", quoted(&kind)));
    let Some(list) = object.coordinates else {
        return match object.foreign {
            Some(_) => Err(Error::bad_input(
                "this is Esri JSON or TopoJSON, which gridwalk does not read; export it as GeoJSON",
            )),
            None => Ok(()),
        };
    };
    let is_empty = list.is_empty();
    let point = |list: Coordinates| list.position().map(|position| vec![position]);
    let added = match kind.to_ascii_lowercase().as_str() {
        "polygon" => list.polygon().map(|rings| feature.polygons.push(rings)),
        "multipolygon" => list.list(Coordinates::polygon).map(|all| feature.polygons.extend(all)),
        "linestring" => list.line().map(|line| feature.lines.push(line)),
        "multilinestring" => list.list(Coordinates::line).map(|all| feature.lines.extend(all)),
        "point" => point(list).map(|line| feature.lines.push(line)),
        "multipoint" => list.list(point).map(|all| feature.lines.extend(all)),
        _ => return Err(fault("is unknown; give it the type Polygon or MultiPolygon")),
    };
    added.or(is_empty.then_some(())).ok_or_else(|| {
        fault("has its coordinates nested wrongly; a Polygon's are [[[lon, lat], ...]]")
    })
}
