//! Metres on the UTM grid, which is turned and scaled against true north and true metres.

use geo::Coord;

use super::Position;

const SCALE_ON_THE_MERIDIAN: f64 = 0.9996;
/// The square of WGS 84's second eccentricity.
const ECCENTRICITY: f64 = 0.006_739_497;

/// True metres east and north of `datum`, from grid metres in its own zone. The error is under a
/// centimetre within a kilometre.
pub(crate) fn to_true_metres(datum: Position, grid: Coord) -> Coord {
    let lon = (datum.0 + 180.0).rem_euclid(360.0) - 180.0;
    let (aside, lat) = ((lon - central_meridian(lon, datum.1)).to_radians(), datum.1.to_radians());
    let (sin, cos) = (aside.tan() * lat.sin()).atan().sin_cos();
    let stretch = (aside * lat.cos()).powi(2) * (1.0 + ECCENTRICITY * lat.cos().powi(2)) / 2.0;
    Coord { x: grid.x * cos + grid.y * sin, y: grid.y * cos - grid.x * sin }
        / (SCALE_ON_THE_MERIDIAN * (1.0 + stretch))
}

fn central_meridian(lon: f64, lat: f64) -> f64 {
    match (lon, lat) {
        // The zones of southern Norway and of Svalbard are wider.
        (3.0..12.0, 56.0..64.0) => 9.0,
        (0.0..42.0, 72.0..84.0) => ((lon + 3.0) / 12.0).floor() * 12.0 + 3.0,
        _ => (lon / 6.0).floor() * 6.0 + 3.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Vector;

    /// The true metres are those of PROJ.
    #[test]
    fn grid_metres_are_turned_and_scaled_as_in_their_zone() {
        for (datum, expected) in [
            (Position(6.1, 52.1), (283.760, 411.629)),
            (Position(174.8, -41.3), (310.037, 392.261)),
            (Position(5.3, 60.4), (277.041, 416.166)),
        ] {
            let found = to_true_metres(datum, Coord { x: 300.0, y: 400.0 });
            assert!((found - expected.into()).norm() < 0.005, "{datum}: {found:?}");
        }
    }
}
