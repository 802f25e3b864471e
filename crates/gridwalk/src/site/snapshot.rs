//! An exact copy of a site as text, for sending it to another process.

use geo::{LineString, MultiPolygon, Polygon};
use serde::{Deserialize, Serialize};

use super::{
    AbLine, DockWay, Driven, Frame, Label, MapFormat, NamedArea, Position, ReadOptions, Site,
};
use crate::error::{Error, Result};
use crate::warning::Warnings;

/// Polygons, each an outline and then its holes.
type Rings = Vec<Vec<Vec<(f64, f64)>>>;

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Snapshot {
    /// The longitude and latitude that a field is projected about.
    centre: Option<(f64, f64)>,
    free: Rings,
    work: Rings,
    paths: Rings,
    forbidden: Rings,
    driven_areas: Rings,
    channels: Rings,
    areas: Vec<AreaSnapshot>,
    ab_lines: Vec<(Option<String>, Vec<Position>, bool)>,
    outdoors: bool,
    margin: f64,
    dock: Option<Position>,
    dock_way: Option<DockWay>,
    format: Option<MapFormat>,
    options: ReadOptions,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct AreaSnapshot {
    number: usize,
    name: Option<String>,
    attributes: Vec<(String, String)>,
    ground: Rings,
    angle: Option<f64>,
    edge_laps: Option<u32>,
    ignored: Vec<String>,
}

impl Site {
    /// All of it but the reader's warnings. Only the same release reads it, and it is no promised API.
    #[doc(hidden)]
    pub fn to_snapshot(&self) -> String {
        let area = |area: NamedArea| AreaSnapshot {
            number: area.number,
            name: area.label.name,
            attributes: area.label.attributes,
            ground: rings(&area.ground),
            angle: area.angle,
            edge_laps: area.edge_laps,
            ignored: area.ignored,
        };
        let line =
            |line: &AbLine| (line.name().map(str::to_owned), line.points.clone(), line.is_edge);
        let snapshot = Snapshot {
            centre: match self.frame {
                Frame::Metres => None,
                Frame::Around { lon, lat } => Some((lon, lat)),
            },
            free: rings(&self.free),
            work: rings(&self.work),
            paths: rings(&self.paths),
            forbidden: rings(&self.forbidden),
            driven_areas: rings(&self.driven.areas),
            channels: rings(&self.driven.channels),
            areas: self.areas.iter().cloned().map(area).collect(),
            ab_lines: self.ab_lines.iter().map(line).collect(),
            outdoors: self.outdoors,
            margin: self.margin,
            dock: self.dock,
            dock_way: self.dock_way.clone(),
            format: self.format,
            options: self.options,
        };
        serde_json::to_string(&snapshot).expect("every key is text")
    }

    /// Takes what [`to_snapshot`](Self::to_snapshot) gave, and trusts its geometry.
    #[doc(hidden)]
    pub fn from_snapshot(text: &str) -> Result<Self> {
        let snapshot: Snapshot = serde_json::from_str(text).map_err(|cause| {
            Error::bad_input(format!("not a site of this release: {cause}; read the map again"))
        })?;
        let area = |area: AreaSnapshot| NamedArea {
            number: area.number,
            label: Label { name: area.name, attributes: area.attributes },
            ground: ground(area.ground),
            angle: area.angle,
            edge_laps: area.edge_laps,
            ignored: area.ignored,
        };
        let lines = snapshot.ab_lines.into_iter();
        Ok(Self {
            frame: snapshot.centre.map_or(Frame::Metres, |(lon, lat)| Frame::Around { lon, lat }),
            free: ground(snapshot.free),
            work: ground(snapshot.work),
            paths: ground(snapshot.paths),
            forbidden: ground(snapshot.forbidden),
            driven: Driven {
                areas: ground(snapshot.driven_areas),
                channels: ground(snapshot.channels),
            },
            areas: snapshot.areas.into_iter().map(area).collect(),
            ab_lines: lines
                .map(|(name, points, is_edge)| AbLine { name, points, is_edge })
                .collect(),
            outdoors: snapshot.outdoors,
            margin: snapshot.margin,
            dock: snapshot.dock,
            dock_way: snapshot.dock_way,
            format: snapshot.format,
            options: snapshot.options,
            warnings: Warnings::default(),
        })
    }
}

fn rings(ground: &MultiPolygon) -> Rings {
    let corners = |ring: &LineString| ring.coords().map(|corner| corner.x_y()).collect();
    let of =
        |it: &Polygon| [it.exterior()].into_iter().chain(it.interiors()).map(corners).collect();
    ground.iter().map(of).collect()
}

fn ground(polygons: Rings) -> MultiPolygon {
    let polygon = |rings: Vec<Vec<(f64, f64)>>| {
        let mut rings = rings.into_iter().map(LineString::from);
        Polygon::new(rings.next().unwrap_or_else(LineString::empty), rings.collect())
    };
    polygons.into_iter().map(polygon).collect()
}
