//! GeoJSON (RFC 7946), with the types and the dock of OpenMowerNext.
//!
//! It is read straight into positions, so that a fault has its line and a corner takes 32 bytes.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::field::{self, Field, Role};
use super::file::quoted;
use crate::Position;
use crate::error::{Error, Result};
use crate::limits::{self, Limit};
use crate::site::Label;
use crate::warning::WarningKind;

const OBJECTS: Limit = Limit::new(1_000_000, "JSON objects", "export only the site's own polygons");
/// Each corner is a list, and so is each ring and each polygon.
const LISTS: Limit = Limit::new(
    2 * limits::CORNERS.most,
    "JSON lists, one for each corner,",
    "simplify the outlines",
);

/// A collection, a feature or a geometry.
#[derive(Deserialize)]
#[serde(remote = "Self")]
struct Object {
    #[serde(rename = "type")]
    kind: Option<String>,
    features: Option<Vec<Object>>,
    geometry: Option<Box<Object>>,
    geometries: Option<Vec<Object>>,
    coordinates: Option<Coordinates>,
    properties: Option<Properties>,
    crs: Option<Crs>,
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
                let mut label = Label::default();
                while let Some((key, value)) = map.next_entry()? {
                    match value {
                        Value::Null => {}
                        Value::String(text) => label.attributes.push((key, text)),
                        other => label.attributes.push((key, other.to_string())),
                    }
                }
                label.name = label.attribute("name").map(str::to_owned);
                Ok(Properties(label))
            }
        }
        deserializer.deserialize_map(Pairs)
    }
}

#[derive(Deserialize)]
struct Crs {
    #[serde(default)]
    properties: Properties,
}

enum Coordinates {
    Number(f64),
    Position(Position),
    List(Vec<Coordinates>),
}

impl<'de> Deserialize<'de> for Coordinates {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CoordinatesVisitor)
    }
}

struct CoordinatesVisitor;

impl<'de> Visitor<'de> for CoordinatesVisitor {
    type Value = Coordinates;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number of degrees, or a list")
    }

    fn visit_f64<E>(self, number: f64) -> Result<Coordinates, E> {
        Ok(Coordinates::Number(number))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Coordinates, E> {
        Ok(Coordinates::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Coordinates, E> {
        Ok(Coordinates::Number(number as f64))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Coordinates, E> {
        let number = text.trim().parse().map(Coordinates::Number);
        number.map_err(|_| E::custom(format!("{} is no number", quoted(text))))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Coordinates, A::Error> {
        let malformed = || de::Error::custom("a position is not [longitude, latitude]");
        let mut list = Vec::new();
        while let Some(item) = items.next_element()? {
            let Coordinates::Number(lon) = item else {
                list.push(item);
                continue;
            };
            let Some(Coordinates::Number(lat)) = items.next_element()? else {
                return Err(malformed());
            };
            // A height may follow, and a measure after that.
            let mut extras = 0;
            while let Some(extra) = items.next_element::<Option<Coordinates>>()? {
                extras += 1;
                if !matches!(extra, None | Some(Coordinates::Number(_))) {
                    return Err(malformed());
                }
            }
            if !list.is_empty() || extras > 2 {
                return Err(malformed());
            }
            return Position::new(lon, lat).map(Coordinates::Position).map_err(de::Error::custom);
        }
        Ok(Coordinates::List(list))
    }
}

impl Coordinates {
    fn list<T>(self, item: impl Fn(Self) -> Option<T>) -> Option<Vec<T>> {
        let Self::List(items) = self else {
            return None;
        };
        items.into_iter().map(item).collect()
    }

    fn position(self) -> Option<Position> {
        if let Self::Position(position) = self { Some(position) } else { None }
    }

    fn polygon(self) -> Option<Vec<Vec<Position>>> {
        self.list(|ring| ring.list(Self::position))
    }

    fn first_position(&self) -> Option<Position> {
        match self {
            Self::Number(_) => None,
            Self::Position(position) => Some(*position),
            Self::List(items) => items.first()?.first_position(),
        }
    }
}

/// The text may also be a sequence of features, one after the other.
pub(super) fn parse(text: &str) -> Result<Field> {
    admit(text)?;
    let mut field = Field::default();
    field.may_be_metres = true;
    for root in serde_json::Deserializer::from_str(text).into_iter() {
        add_root(root.map_err(|cause| fault_in(text, &cause))?, &mut field)?;
    }
    Ok(field)
}

fn fault_in(text: &str, cause: &serde_json::Error) -> Error {
    let place = format!(" at line {} column {}", cause.line(), cause.column());
    let words = cause.to_string().replace(&place, "");
    // A fault that the readers above raise brings its own way out.
    let message = if words.contains("; ") {
        words
    } else {
        let line = text.lines().nth(cause.line().saturating_sub(1)).unwrap_or_default();
        let rest = &line[line.floor_char_boundary(cause.column().saturating_sub(10))..];
        format!("not GeoJSON near {}: {words}; mend it there", quoted(rest.trim()))
    };
    Error::bad_input(message).on_line(cause.line())
}

fn add_root(root: Object, field: &mut Field) -> Result<()> {
    if root.job.is_some() && root.kind.is_none() {
        return Err(Error::bad_input("this is a stored plan, not a map; give the map's file"));
    }
    let system = root.crs.as_ref().and_then(|crs| crs.properties.0.name.as_deref());
    if let Some(system) = system.filter(|name| !name.ends_with("CRS84") && !name.ends_with(":4326"))
    {
        field.warnings.add(WarningKind::Ignored, format!(
            "the crs {} is ignored, and positions are taken as longitude and latitude in WGS 84",
            quoted(system)
        ));
    }
    collect(root, &Properties::default(), field)
}

/// Holds the text to the limits before anything is built from it.
fn admit(text: &str) -> Result<()> {
    field::BYTES.admit(text.len() as u64)?;
    let (mut depth, mut deepest, mut lists, mut objects) = (0_u64, 0, 0, 0);
    let (mut bytes, mut in_string) = (text.bytes(), false);
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => drop(bytes.next()),
            _ if in_string => {}
            b'[' | b'{' => {
                *(if byte == b'[' { &mut lists } else { &mut objects }) += 1;
                depth += 1;
                deepest = deepest.max(depth);
            }
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    field::NESTING.admit(deepest).and(LISTS.admit(lists)).and(OBJECTS.admit(objects))
}

/// A geometry has the properties of the feature that holds it.
fn collect(object: Object, inherited: &Properties, field: &mut Field) -> Result<()> {
    let properties = object.properties.as_ref().unwrap_or(inherited);
    let is_feature = object.geometry.is_some();
    let lists = object.features.into_iter().chain(object.geometries).flatten();
    for child in lists.chain(object.geometry.map(|geometry| *geometry)) {
        collect(child, properties, field)?;
    }
    if is_feature {
        field.labels.push(properties.0.clone());
    }
    let kind = object.kind.unwrap_or_default();
    let marked = properties.0.attribute("type").unwrap_or_default();
    let name = properties.0.name.as_deref();
    let fault = |what: &str| {
        let name = name.and_then(field::label).map_or(String::new(), |name| format!(" {name}"));
        Error::bad_input(format!("the geometry{name} of type {} {what}", quoted(&kind)))
    };
    let polygons = match (kind.to_ascii_lowercase().as_str(), object.coordinates) {
        ("polygon", list) => list.and_then(Coordinates::polygon).map(|polygon| vec![polygon]),
        ("multipolygon", list) => list.and_then(|list| list.list(Coordinates::polygon)),
        (_, None) => return Ok(()),
        ("point" | "multipoint" | "linestring" | "multilinestring", Some(list)) => {
            match list.first_position().filter(|_| field::names_a_dock(marked)) {
                Some(dock) => field.docks.push(dock),
                None => field.marks += 1,
            }
            return Ok(());
        }
        _ => return Err(fault("is unknown; give it the type Polygon or MultiPolygon")),
    };
    let polygons = polygons.ok_or_else(|| {
        fault("has its coordinates missing or nested wrongly; a Polygon's are [[[lon, lat], ...]]")
    })?;
    let role = Role::named(marked);
    if role == Role::Work {
        field.suspect(marked);
        name.filter(|_| marked.is_empty()).inspect(|name| field.suspect(name));
    }
    polygons.into_iter().try_for_each(|rings| field.add(role, name, rings))
}
