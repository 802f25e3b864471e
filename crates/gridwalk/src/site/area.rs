//! Zones and keep-outs on a site.

use std::ops::Range;

use geo::{BoundingRect, Intersects, LineString, MultiPolygon, Polygon};
use serde::{Deserialize, Serialize};

use super::{Frame, Label, Position, mend};
use crate::error::{Error, Result};
use crate::limits;
use crate::units::Units;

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
    /// What the file says about each run of polygons.
    #[serde(skip)]
    pub(crate) labels: Vec<(Label, Range<usize>)>,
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
        Self { polygons: vec![vec![corners.to_vec()]], ..Self::default() }
    }

    /// The ground of polygons that may overlap, each an outline and then its holes.
    pub fn polygons(polygons: Vec<Vec<Vec<Position>>>) -> Self {
        Self { polygons, ..Self::default() }
    }

    /// Makes all of it one named area of a site.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        let label = Label { name: Some(name.into()), attributes: Vec::new() };
        Self { labels: vec![(label, 0..self.polygons.len())], ..self }
    }

    #[cfg(feature = "read")]
    pub(crate) fn of_metres(ground: &MultiPolygon) -> Self {
        let polygons = ground.iter().map(|polygon| Frame::Metres.to_rings(polygon)).collect();
        Self { polygons, units: Some(Units::Metres), labels: Vec::new() }
    }

    /// Each feature's label and polygons. An area that no file gave is one feature.
    pub(super) fn labelled(&self) -> impl Iterator<Item = (Label, Range<usize>)> {
        let whole = self.labels.is_empty().then(|| (Label::default(), 0..self.polygons.len()));
        self.labels.iter().cloned().chain(whole)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.polygons.is_empty()
    }

    /// The union of the polygons, as valid geometry in metres that is safe to clip `ground` with.
    /// Polygons away from the ground would only cost precision, and are left out.
    pub(crate) fn near(&self, frame: Frame, ground: &MultiPolygon) -> Result<MultiPolygon> {
        near(self.projected(frame)?, ground)
    }

    /// The polygons in metres, as they were drawn.
    pub(crate) fn projected(&self, frame: Frame) -> Result<Vec<Polygon>> {
        if self.units.is_some_and(|units| units != frame.units()) {
            return Err(Error::bad_input(
                "one of the area and the map is in degrees, the other in metres; use the map's units",
            ));
        }
        limits::CORNERS
            .admit(self.polygons.iter().flatten().map(|ring| ring.len() as u64).sum())?;
        let ring =
            |ring: &Vec<Position>| ring.iter().map(|&p| frame.to_metres(p)).collect::<LineString>();
        let mut polygons = Vec::new();
        for rings in &self.polygons {
            let mut rings: Vec<_> = rings.iter().map(ring).collect();
            if rings.iter().flatten().any(|corner| !corner.x.is_finite()) {
                return Err(Error::bad_input(
                    "a latitude of the area is past ±90°; give longitude, then latitude",
                ));
            }
            let outline = if rings.is_empty() { LineString::empty() } else { rings.remove(0) };
            polygons.push(Polygon::new(outline, rings));
        }
        Ok(polygons)
    }
}

/// The union of those of the drawn polygons that may meet `ground`.
pub(super) fn near(mut polygons: Vec<Polygon>, ground: &MultiPolygon) -> Result<MultiPolygon> {
    let bounds = ground.bounding_rect();
    polygons.retain(|polygon| {
        polygon.bounding_rect().zip(bounds).is_some_and(|(a, b)| a.intersects(&b))
    });
    mend::admit(&[&polygons[..], &ground.0].concat())?;
    Ok(mend::region(&polygons))
}

#[cfg(test)]
mod tests {
    use geo::Area as _;

    use super::*;

    fn rectangle(left: f64, bottom: f64, right: f64, top: f64) -> Area {
        Area::rectangle(Position(left, bottom), Position(right, top))
    }

    fn ground(area: &Area) -> MultiPolygon {
        mend::region(&area.projected(Frame::Metres).unwrap())
    }

    #[test]
    fn a_polygon_far_from_the_ground_is_left_out() {
        let mut area = rectangle(1.0, 1.0, 2.0, 3.0);
        area.polygons.extend(rectangle(7e6, 0.0, 7.1e6, 9.0).polygons);
        let near = area.near(Frame::Metres, &ground(&rectangle(0.0, 0.0, 5.0, 5.0))).unwrap();
        assert_eq!(near.unsigned_area(), 2.0);
    }

    #[test]
    fn an_area_that_would_shred_the_ground_is_refused() {
        let stripes = |stripe: fn(f64) -> Area| Area {
            polygons: (0..250).flat_map(|count| stripe(f64::from(count)).polygons).collect(),
            ..Area::default()
        };
        let rows = ground(&stripes(|y| rectangle(-1.0, y, 251.0, y + 0.5)));
        let columns = stripes(|x| rectangle(x, -1.0, x + 0.5, 251.0));
        let error = columns.near(Frame::Metres, &rows).unwrap_err();
        assert!(error.to_string().contains("limit of 200000"), "{error}");
    }
}
