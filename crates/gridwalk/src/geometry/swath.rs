//! The ground that a straight bar passes over in one short move.

use geo::{ConvexHull, Coord, Line, LineString, Polygon};

use super::Vector;

/// The convex hull of the bar's ends before the move and after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Swath(pub [Coord; 4]);

impl Swath {
    pub fn map(self, place: impl Fn(Coord) -> Coord) -> Self {
        Self(self.0.map(place))
    }

    /// The least and the greatest y.
    pub fn extent(&self) -> (f64, f64) {
        bounds(self.0.iter().map(|corner| corner.y)).unwrap_or_default()
    }

    /// Its part of the level line at `y`.
    pub fn span(&self, y: f64) -> Option<(f64, f64)> {
        let crossing = |Line { start, end }| {
            let (start, end): (Coord, Coord) = (start, end);
            ((start.y <= y) != (end.y <= y))
                .then(|| start.x + (y - start.y) / (end.y - start.y) * (end.x - start.x))
        };
        let [a, b, c, d] = self.0;
        let pairs = [(a, b), (a, c), (a, d), (b, c), (b, d), (c, d)];
        bounds(pairs.into_iter().filter_map(|(start, end)| crossing(Line::new(start, end))))
    }

    pub fn holds(&self, point: Coord) -> bool {
        self.span(point.y).is_some_and(|(from, to)| (from..=to).contains(&point.x))
    }

    /// The centre and the radius of a disc round it.
    pub fn disc(&self) -> (Coord, f64) {
        let centre = self.0.iter().fold(Coord::zero(), |sum, &corner| sum + corner) / 4.0;
        (centre, self.0.iter().map(|&corner| (corner - centre).norm()).fold(0.0, f64::max))
    }

    /// Counter-clockwise.
    pub fn polygon(&self) -> Polygon {
        LineString(self.0.to_vec()).convex_hull()
    }
}

fn bounds(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    values.map(|value| (value, value)).reduce(|(low, high), (it, _)| (low.min(it), high.max(it)))
}
