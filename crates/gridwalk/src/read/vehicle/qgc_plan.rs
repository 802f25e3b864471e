//! QGroundControl's `.plan`: its surveys, and its fence. Positions have the latitude first.

use serde::Deserialize;

use super::fence::{FOLLOWS_HOME, Fence};
use crate::Position;
use crate::error::{Error, Result};
use crate::limits::setting_within;
use crate::read::field::{Feature, Field, Numbers, Path, closed};
use crate::read::input::Input;
use crate::read::json;
use crate::site::Label;
use crate::warning::WarningKind;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    geo_fence: Option<GeoFence>,
    mission: Option<Mission>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct GeoFence {
    polygons: Vec<Polygon>,
    circles: Vec<Circle>,
    /// The only fence of version 1.
    polygon: Vec<Place>,
}

#[derive(Deserialize)]
struct Polygon {
    inclusion: bool,
    polygon: Vec<Place>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Circle {
    inclusion: bool,
    circle: Disc,
    #[serde(default)]
    home_centered: bool,
}

#[derive(Deserialize)]
struct Disc {
    center: Place,
    radius: f64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Mission {
    items: Vec<Item>,
    planned_home_position: Option<Vec<Option<f64>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Item {
    complex_item_type: String,
    polygon: Vec<Place>,
    polyline: Vec<Place>,
    #[serde(rename = "CorridorWidth")]
    corridor_width: f64,
    /// Of the lanes, in degrees clockwise from north.
    angle: Option<f64>,
}

#[derive(Deserialize)]
#[serde(try_from = "Vec<Option<f64>>")]
struct Place(Position);

impl TryFrom<Vec<Option<f64>>> for Place {
    type Error = Error;

    fn try_from(numbers: Vec<Option<f64>>) -> Result<Self> {
        match numbers[..] {
            [Some(lat), Some(lon), ..] => Position::degrees(lon, lat).map(Self),
            _ => Err(Error::bad_input("a position is not [latitude, longitude]")),
        }
    }
}

fn line(places: Vec<Place>) -> Vec<Position> {
    places.into_iter().map(|place| place.0).collect()
}

pub(crate) fn shows(input: &Input<'_>) -> bool {
    json::has_words(input, &["fileType"]) || json::has_words(input, &["geoFence"])
}

pub(crate) fn read(input: &Input<'_>) -> Result<Field> {
    let file: File = json::parse(input.text()?, "a QGroundControl plan")?;
    let (drawn, mission) = (file.geo_fence.unwrap_or_default(), file.mission.unwrap_or_default());
    let mut fence = Fence::default();
    if !drawn.polygon.is_empty() {
        fence.add(true, line(drawn.polygon));
    }
    for Polygon { inclusion, polygon } in drawn.polygons {
        fence.add(inclusion, line(polygon));
    }
    let home = mission.planned_home_position.and_then(|home| Place::try_from(home).ok());
    for Circle { inclusion, circle, home_centered } in &drawn.circles {
        let centre = home.as_ref().filter(|_| *home_centered).unwrap_or(&circle.center);
        fence.add_circle(*inclusion, centre.0, circle.radius)?;
    }
    let mut surveys = Vec::new();
    for item in mission.items {
        let polygons = match item.complex_item_type.to_ascii_lowercase().as_str() {
            "survey" => vec![vec![closed(line(item.polygon))]],
            "corridorscan" if !item.polyline.is_empty() => {
                setting_within("corridor-width", item.corridor_width, 0.01..=10_000.0)
                    .map_err(Error::without_setting)?;
                let strip = Path::new(&line(item.polyline), Numbers::Degrees)
                    .widened(item.corridor_width / 2.0)?;
                strip.into_iter().map(|rings| rings.into_iter().map(closed).collect()).collect()
            }
            // Its polygon is a building.
            "structurescan" => {
                fence.add(false, line(item.polygon));
                continue;
            }
            _ => continue,
        };
        let angle =
            item.angle.map(|angle| ("angle".into(), (90.0 - angle).rem_euclid(180.0).to_string()));
        let label = Label::of(angle.into_iter().collect());
        surveys.push(Feature { label, polygons, ..Feature::default() });
    }
    let mut field = fence.into_field(surveys)?;
    if drawn.circles.iter().any(|circle| circle.home_centered) {
        field.warnings.add(WarningKind::Assumed, FOLLOWS_HOME);
    }
    Ok(field)
}
