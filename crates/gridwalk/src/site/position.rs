//! A place on a site, in the map's own coordinates.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// No map on Earth needs more, and the geometry stays far from overflow below it.
const FARTHEST: f64 = 1e8;

/// A place in a site's own coordinates: x and y in metres on a ROS map, and longitude and
/// latitude in degrees on a field.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(description = "x and y in metres, or longitude and latitude in degrees.")
)]
#[serde(try_from = "Pair")]
pub struct Position(pub(crate) f64, pub(crate) f64);

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
struct Pair(f64, f64);

impl Position {
    /// The position at x and y, or at a longitude and a latitude.
    ///
    /// # Errors
    /// Refuses NaN, and numbers too large for any map.
    pub fn new(x: f64, y: f64) -> Result<Self> {
        if x.abs() <= FARTHEST && y.abs() <= FARTHEST {
            return Ok(Self(x, y));
        }
        Err(Error::bad_input(format!(
            "{x:e},{y:e} is no position; give numbers within the limit of ±{FARTHEST:e}"
        )))
    }

    /// Refuses numbers that are not degrees. A longitude may be off by one turn.
    pub(crate) fn degrees(lon: f64, lat: f64) -> Result<Self> {
        if lon.abs() <= 540.0 && lat.abs() <= 90.0 {
            return Ok(Self(
                if lon.abs() > 180.0 { lon - 360_f64.copysign(lon) } else { lon },
                lat,
            ));
        }
        Err(Error::bad_input(format!(
            "{lon:?},{lat:?} is not a longitude and a latitude, in that order; export the file in degrees of WGS 84 (EPSG:4326)"
        )))
    }

    /// x in metres, or the longitude.
    pub fn x(self) -> f64 {
        self.0
    }

    /// y in metres, or the latitude.
    pub fn y(self) -> f64 {
        self.1
    }
}

impl TryFrom<Pair> for Position {
    type Error = Error;

    fn try_from(Pair(x, y): Pair) -> Result<Self> {
        Self::new(x, y)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.0, self.1)
    }
}
