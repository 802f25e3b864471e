//! The only place where a map's own coordinates and the planner's metres meet.

use geo::Coord;
use geographiclib_rs::{DirectGeodesic, Geodesic, InverseGeodesic};

use super::{Position, steady_round};
use crate::units::Units;

/// How a site's positions become metres on a plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Frame {
    /// The map is in metres already.
    Metres,
    /// An azimuthal equidistant projection of WGS 84 about this place, with true north up.
    Around { lon: f64, lat: f64 },
}

impl Frame {
    /// The projection about the middle of these longitudes and latitudes, in whatever order they come.
    pub fn centred_on<'a>(corners: impl Iterator<Item = &'a Position> + Clone) -> Self {
        let span = |value: fn(&Position) -> f64| {
            let widen = |(least, most): (f64, f64), value: f64| (least.min(value), most.max(value));
            corners.clone().map(value).fold((f64::MAX, f64::MIN), widen)
        };
        // Rounded, so that the last digits of a corner do not move it.
        let middle = |(least, most): (f64, f64)| steady_round((least + most) * 5e3) / 1e4;
        let mut longitudes = span(|corner| corner.0);
        if longitudes.1 - longitudes.0 > 180.0 {
            // The site lies across the antimeridian.
            longitudes = span(|corner| corner.0.rem_euclid(360.0));
        }
        Self::Around { lon: middle(longitudes), lat: middle(span(|corner| corner.1)) }
    }

    pub fn units(self) -> Units {
        match self {
            Self::Metres => Units::Metres,
            Self::Around { .. } => Units::Degrees,
        }
    }

    /// Not a number for a latitude past ±90°.
    pub fn to_metres(self, position: Position) -> Coord {
        let Self::Around { lon, lat } = self else {
            return Coord { x: position.0, y: position.1 };
        };
        let (distance, azimuth, _, _): (f64, f64, f64, f64) =
            earth().inverse(lat, lon, position.1, position.0);
        let (east, north) = azimuth.to_radians().sin_cos();
        Coord { x: distance * east, y: distance * north }
    }

    /// Rounded to about a tenth of a millimetre, as plans store it.
    pub fn to_position(self, point: Coord) -> Position {
        let rounded = |value: f64, parts: f64| (value * parts).round() / parts + 0.0;
        let Self::Around { lon, lat } = self else {
            return Position(rounded(point.x, 1e4), rounded(point.y, 1e4));
        };
        let (lat, lon) =
            earth().direct(lat, lon, point.x.atan2(point.y).to_degrees(), point.x.hypot(point.y));
        Position(rounded(lon, 1e9), rounded(lat, 1e9))
    }

    /// The outline and then the holes, each without its closing corner.
    pub fn to_rings(self, polygon: &geo::Polygon) -> Vec<Vec<Position>> {
        let corners =
            |ring: &geo::LineString| ring.0.iter().skip(1).map(|&c| self.to_position(c)).collect();
        std::iter::once(polygon.exterior()).chain(polygon.interiors()).map(corners).collect()
    }
}

fn earth() -> &'static Geodesic {
    static EARTH: std::sync::LazyLock<Geodesic> = std::sync::LazyLock::new(Geodesic::wgs84);
    &EARTH
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thousandth_of_a_degree_at_sixty_north_has_its_known_length_and_comes_back() {
        let (frame, position) = (Frame::Around { lon: 10.0, lat: 60.0 }, Position(10.001, 60.001));
        let point = frame.to_metres(position);
        assert!((point.x - 55.80).abs() < 0.01 && (point.y - 111.41).abs() < 0.01, "{point:?}");
        assert_eq!(frame.to_position(point), position);
    }
}
