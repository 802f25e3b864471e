//! The tool, and what it sweeps.

use geo::MultiPolygon;

use crate::geometry::offset;

/// A disc on the body's centre.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tool {
    width: f64,
    /// The share of the width that does not count as sweeping.
    overlap: f64,
}

impl Tool {
    pub fn round(width: f64, overlap: f64) -> Self {
        Self { width, overlap }
    }

    /// The whole width, overlap included.
    pub fn width(self) -> f64 {
        self.width
    }

    /// How far to each side of a lap or a lane the ground counts as swept.
    pub fn reach(self) -> f64 {
        self.width * (1.0 - self.overlap) / 2.0
    }

    /// Between two lanes whose swaths just touch.
    pub fn spacing(self) -> f64 {
        2.0 * self.reach()
    }

    /// The ground that it sweeps from `places`. Arcs are true to `sag`.
    pub fn swath(self, places: &MultiPolygon, sag: f64) -> MultiPolygon {
        offset(places, self.reach(), sag)
    }
}
