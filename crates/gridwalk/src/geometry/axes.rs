//! A frame of reference along a heading.

use geo::{Coord, Line};

use super::{Vector, toward};

/// Turned and scaled axes, in which a set of points starts at the origin.
#[derive(Clone, Copy, Default)]
pub(crate) struct Axes {
    origin: Coord,
    along: Coord,
    /// Metres to a unit.
    pub unit: f64,
    /// The extent of the points, in units.
    pub size: Coord,
}

impl Axes {
    /// Axes with x along `heading`, around `points` and `border` metres beyond them.
    pub fn around(points: impl Iterator<Item = Coord>, heading: f64, border: f64) -> Self {
        let along = toward(heading);
        let turned = points.map(|point| Coord { x: along.dot(point), y: along.cross(point) });
        let bounds = turned.map(|point| (point, point)).reduce(|(low, high), (point, _)| {
            (
                Coord { x: low.x.min(point.x), y: low.y.min(point.y) },
                Coord { x: high.x.max(point.x), y: high.y.max(point.y) },
            )
        });
        let (low, high) = bounds.unwrap_or_default();
        let border = Coord { x: border, y: border };
        let corner = low - border;
        let origin = along * corner.x + along.left() * corner.y;
        Self { origin, along, unit: 1.0, size: high + border - corner }
    }

    pub fn with_unit(self, unit: f64) -> Self {
        Self { unit, size: self.size * (self.unit / unit), ..self }
    }

    #[inline]
    pub fn local(&self, point: Coord) -> Coord {
        self.local_way((point - self.origin) * self.unit.recip())
    }

    /// A direction in these axes. It keeps its length.
    #[inline]
    pub fn local_way(&self, way: Coord) -> Coord {
        Coord { x: self.along.dot(way), y: self.along.cross(way) }
    }

    pub fn local_line(&self, line: Line) -> Line {
        Line::new(self.local(line.start), self.local(line.end))
    }

    #[inline]
    pub fn world(&self, x: f64, y: f64) -> Coord {
        self.origin + (self.along * x + self.along.left() * y) * self.unit
    }
}
