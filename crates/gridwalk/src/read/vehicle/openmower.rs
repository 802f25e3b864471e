//! OpenMower's `map.json`: areas and docks in metres on the UTM grid, from the mower's datum.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::Position;
use crate::error::Result;
use crate::read::field::{Feature, Field, Numbers, Role, closed};
use crate::read::input::Input;
use crate::read::json;
use crate::site::Label;

#[derive(Deserialize)]
struct File {
    areas: Vec<Area>,
    docking_stations: Option<Vec<Dock>>,
}

#[derive(Deserialize)]
struct Area {
    id: Option<Value>,
    outline: Vec<Point>,
    properties: Option<Map<String, Value>>,
}

#[derive(Deserialize)]
struct Dock {
    position: Point,
    /// In radians: the way that the mower faces in it.
    heading: Option<f64>,
    properties: Option<Map<String, Value>>,
}

#[derive(Deserialize)]
struct Point {
    x: f64,
    y: f64,
}

pub(crate) fn shows(input: &Input<'_>) -> bool {
    json::has_words(input, &["docking_stations"]) || json::has_words(input, &["areas", "outline"])
}

pub(crate) fn read(input: &Input<'_>) -> Result<Field> {
    let file: File = json::parse(input.text()?, "an OpenMower map")?;
    let mut field = Field::new(Numbers::Metres);
    for Area { id, outline, properties } in file.areas {
        let properties =
            properties.unwrap_or_default().into_iter().chain(id.map(|id| ("id".into(), id)));
        let label = Label::of(properties.filter_map(in_our_terms).collect());
        // Only the type counts, and the mower leaves out an area of any other.
        let role = match label.attribute("type").unwrap_or_default() {
            _ if label.attribute("active") == Some("false") => Role::Inactive,
            kind if kind.eq_ignore_ascii_case("mow") => Role::Work,
            kind => match Role::named(kind) {
                role @ (Role::Navigation | Role::Exclusion) => role,
                _ => Role::Inactive,
            },
        };
        let outline = outline.iter().map(|p| Position::new(p.x, p.y)).collect::<Result<_>>()?;
        field.add(Feature {
            role,
            label,
            polygons: vec![vec![closed(outline)]],
            ..Feature::default()
        })?;
    }
    for Dock { position: Point { x, y }, heading, properties } in
        file.docking_stations.into_iter().flatten()
    {
        if properties.is_none_or(|all| all.get("active") != Some(&Value::Bool(false))) {
            let behind = heading.map(|it| Position::new(x - it.cos(), y - it.sin()));
            let lines =
                vec![behind.into_iter().chain([Position::new(x, y)]).collect::<Result<_>>()?];
            field.add(Feature {
                role: Role::DockWay,
                lines,
                is_heading: true,
                ..Feature::default()
            })?;
        }
    }
    Ok(field)
}

/// Its angle is in radians, and a negative count of outlines asks for the default.
fn in_our_terms((key, value): (String, Value)) -> Option<(String, String)> {
    match (key.as_str(), value.as_f64()) {
        ("angle", Some(radians)) => {
            let degrees = radians.to_degrees().rem_euclid(360.0);
            Some((key, ((degrees * 1e6).round() / 1e6).to_string()))
        }
        ("outline_count", Some(laps)) => {
            (laps >= 0.0).then(|| ("edge_laps".into(), laps.to_string()))
        }
        _ => Some((key, json::text_of(value)?)),
    }
}
