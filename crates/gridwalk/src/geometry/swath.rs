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

    /// Hands on its part of each level line at a whole y from 0 to under `rows`. This is several
    /// times as quick as asking for each [`span`](Self::span).
    #[inline]
    pub fn spans(&self, rows: usize, mut found: impl FnMut(usize, (f64, f64))) {
        let mut corners = self.0;
        for (low, high) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            if corners[low].y > corners[high].y {
                corners.swap(low, high);
            }
        }
        let [first, second, third, last] = corners.map(|it| (it.y.ceil() as usize).min(rows));
        if first == last {
            return;
        }
        let side = |low: usize, high: usize| {
            let way = corners[high] - corners[low];
            (corners[low], way.x / way.y)
        };
        let (long, lower, upper) = (side(0, 3), side(0, 2), side(1, 3));
        // Between two corners, the same pairs of corners lie to either side of every line.
        for (rows, sides) in [
            (first..second, [side(0, 1), lower, long, long]),
            (second..third, [side(1, 2), lower, long, upper]),
            (third..last, [side(2, 3), long, long, upper]),
        ] {
            for row in rows {
                let at = |(from, slope): (Coord, f64)| from.x + (row as f64 - from.y) * slope;
                let (a, b, c, d) = (at(sides[0]), at(sides[1]), at(sides[2]), at(sides[3]));
                found(row, (a.min(b).min(c.min(d)), a.max(b).max(c.max(d))));
            }
        }
    }

    pub fn holds(&self, point: Coord) -> bool {
        let below = self.0.iter().filter(|corner| corner.y <= point.y).count();
        (1..4).contains(&below)
            && self.span(point.y).is_some_and(|(from, to)| (from..=to).contains(&point.x))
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

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::search::Rng;

    #[test]
    fn all_spans_at_once_are_those_of_each_row() {
        let (rng, mut seen) = (&mut Rng::seed_from_u64(0), 0);
        // Whole numbers give level sides, and corners on the rows.
        for parts in [1.0, 977.0].repeat(300) {
            let mut number = || (rng.random_range(-2.0..12.0_f64) * parts).round() / parts;
            let (swath, mut found) =
                (Swath([(); 4].map(|()| (number(), number()).into())), [None; 10]);
            swath.spans(found.len(), |row, span| found[row] = Some(span));
            for (row, found) in (0..).zip(found) {
                let alone = swath.span(f64::from(row));
                assert_eq!(found.is_some(), alone.is_some(), "{swath:?}");
                if let Some((found, alone)) = found.zip(alone) {
                    assert!((found.0 - alone.0).abs() + (found.1 - alone.1).abs() < 1e-9);
                    seen += 1;
                }
            }
        }
        assert!(seen > 3000, "{seen}");
    }
}
