//! What is drawn on a project's map.

use std::collections::BTreeMap;

use gridwalk::read::Source;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Fault, Result, Units};

/// The property by which a job chooses a figure, whatever its name and its number.
const ID: &str = "gridwalk:figure";
/// The property that states a role, so that a lawn called "Obstacle" stays a lawn.
const ROLE: &str = "gridwalk:role";

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FigureKind {
    Work,
    Exclusion,
    Navigation,
    Zone,
    Line,
    Start,
    Dock,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Figure {
    pub id: String,
    pub kind: FigureKind,
    #[serde(default)]
    name: String,
    /// An outline and its holes, none closed; the points of a line; or one place, which for a
    /// dock its way out may follow. On cells they are column and row, and an area is two
    /// opposite corners.
    pub rings: Vec<Vec<[f64; 2]>>,
    /// In degrees counter-clockwise from +x or east.
    pub heading: Option<f64>,
    #[serde(default)]
    properties: BTreeMap<String, String>,
}

pub fn is_on_earth([longitude, latitude]: [f64; 2]) -> bool {
    longitude.abs() <= 180.0 && latitude.abs() <= 90.0
}

impl Figure {
    pub(super) fn vet(&self, units: Units, is_finished: bool) -> Result<()> {
        use FigureKind::*;
        let (corners, rings) = match (self.kind, units) {
            _ if !is_finished => (0..=usize::MAX, 1),
            (Dock, Units::Degrees) => (1..=usize::MAX, 1),
            (Start | Dock, _) => (1..=1, 1),
            (_, Units::Cells) => (2..=2, 1),
            (Line, _) => (2..=usize::MAX, 1),
            _ => (3..=usize::MAX, usize::MAX),
        };
        let fault = if matches!(self.kind, Work | Navigation) && units != Units::Degrees
            || (self.kind == Line || self.heading.is_some()) && units == Units::Cells
        {
            "has no place on this kind of map"
        } else if !(1..=rings).contains(&self.rings.len())
            || self.rings.iter().any(|ring| !corners.contains(&ring.len()))
        {
            "has too few or too many corners"
        } else if units == Units::Degrees && !self.rings.iter().flatten().all(|&it| is_on_earth(it))
        {
            "has a corner that is no longitude and latitude"
        } else if self.id.is_empty()
            || !self.id.chars().all(|it| matches!(it, 'a'..='z' | '0'..='9' | '-'))
        {
            "needs an id of small letters, digits and hyphens"
        } else {
            return Ok(());
        };
        Err(Fault::damaged(format!("the figure {:?} {fault}", self.id)))
    }

    /// As `area` takes it.
    pub fn choice(&self) -> String {
        format!("{ID}={}", self.id)
    }

    pub fn has_own_lanes(&self) -> bool {
        ["angle", "edge_laps"].iter().any(|&key| self.properties.contains_key(key))
    }

    /// Whether it is an AB line that marks the edge of a pass, as those of AgOpenGPS do.
    pub fn is_edge_line(&self) -> bool {
        self.kind == FigureKind::Line && self.properties.get("marks").is_some_and(|it| it == "edge")
    }

    /// `number` counts among its kind, from 1.
    fn feature(&self, number: usize) -> Value {
        // Keys are read in any letter case, so another spelling could beat the figure's own.
        let is_own =
            |key: &str| [ID, ROLE, "name"].iter().any(|own| key.trim().eq_ignore_ascii_case(own));
        let others = self.properties.iter().filter(|(key, _)| !is_own(key));
        let mut properties: Map<_, _> =
            others.map(|(key, text)| (key.clone(), json!(text))).collect();
        // Only a zone with a name can be chosen.
        let is_bare_zone = self.kind == FigureKind::Zone && self.name.trim().is_empty();
        let name = if is_bare_zone { format!("Zone {number}") } else { self.name.clone() };
        // Only a way that is drawn towards its dock can be a path of two corners.
        let is_path = self.kind == FigureKind::Dock
            && self.rings[0].len() > 1
            && self.properties.get("way").is_some_and(|it| it == "path");
        let role = if is_path { json!("dockpoints") } else { json!(self.kind) };
        properties.extend(
            [(ID, json!(self.id)), (ROLE, role), ("name", json!(name))]
                .map(|(key, value)| (key.into(), value)),
        );
        let closed = |ring: &Vec<[f64; 2]>| [ring, &ring[..1]].concat();
        let geometry = match (self.kind, &self.rings[0][..]) {
            (FigureKind::Dock, [dock]) => json!({"type": "Point", "coordinates": dock}),
            (FigureKind::Dock, way) if is_path => {
                json!({"type": "LineString", "coordinates": Vec::from_iter(way.iter().rev())})
            }
            (FigureKind::Dock, way) => json!({"type": "LineString", "coordinates": way}),
            _ => {
                json!({"type": "Polygon", "coordinates": self.rings.iter().map(closed).collect::<Vec<_>>()})
            }
        };
        json!({"type": "Feature", "properties": properties, "geometry": geometry})
    }
}

/// Areas and docks as a GeoJSON file, which messages call `name`.
pub(super) fn drawing(name: &str, figures: &[&Figure], units: Units) -> Source {
    let features: Value =
        (1..).zip(figures).map(|(number, figure)| figure.feature(number)).collect();
    let source =
        Source::bytes(name, json!({"type": "FeatureCollection", "features": features}).to_string());
    if units == Units::Metres { source.in_metres() } else { source }
}
