//! Zones and keep-outs on a site.

use geo::{LineString, MultiPolygon, Polygon};
use serde::{Deserialize, Serialize};

use super::{Frame, Position};
use crate::error::{Error, Result};
use crate::plan::Units;

/// Some ground in a site's own coordinates: a zone or a keep-out.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(description = "Polygons, each an outline and then its holes. They may overlap.")
)]
#[serde(transparent)]
pub struct Area {
    /// Each is an outline and then its holes. Polygons may overlap; rings need not be closed.
    pub(crate) polygons: Vec<Vec<Vec<Position>>>,
    /// What the file says that its numbers are.
    #[serde(skip)]
    pub(crate) units: Option<Units>,
}

impl Area {
    /// The rectangle with these opposite corners, its sides along the axes.
    pub fn rectangle(corner: Position, opposite: Position) -> Self {
        Self::polygon(&[
            corner,
            Position(opposite.0, corner.1),
            opposite,
            Position(corner.0, opposite.1),
        ])
    }

    /// The ground inside an outline, in either winding.
    pub fn polygon(corners: &[Position]) -> Self {
        Self { polygons: vec![vec![corners.to_vec()]], units: None }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.polygons.is_empty()
    }

    /// The union of the polygons, as valid geometry in metres.
    pub(crate) fn in_metres(&self, frame: Frame) -> Result<MultiPolygon> {
        use geo::BooleanOps;
        if self.units.is_some_and(|units| units != frame.units()) {
            return Err(Error::bad_input(
                "one of the area and the map is in degrees, the other in metres; use the map's units",
            ));
        }
        let corners = self.polygons.iter().flatten().map(Vec::len).sum::<usize>();
        crate::limits::CORNERS.admit(corners as u64)?;
        let ring =
            |ring: &Vec<Position>| ring.iter().map(|&p| frame.to_metres(p)).collect::<LineString>();
        let mut parts = Vec::new();
        for rings in &self.polygons {
            let mut rings: Vec<_> = rings.iter().map(ring).collect();
            if rings.iter().flatten().any(|corner| !corner.x.is_finite()) {
                return Err(Error::bad_input(
                    "a latitude of the area is past ±90°; give longitude, then latitude",
                ));
            }
            if !rings.is_empty() {
                let outline = rings.remove(0);
                // The union mends a ring that crosses itself, and winds every outline one way.
                parts.extend(Polygon::new(outline, rings).union(&MultiPolygon::empty()));
            }
        }
        Ok(geo::unary_union(&parts))
    }
}
