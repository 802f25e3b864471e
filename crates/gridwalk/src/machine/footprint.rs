//! The body, and where it fits.

use geo::MultiPolygon;

use crate::geometry::{Clearance, offset};

/// A disc, with its clearance.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    standoff: f64,
}

impl Footprint {
    pub fn disc(radius: f64, clearance: f64) -> Self {
        Self { standoff: radius + clearance }
    }

    /// How far the body's centre stays from every edge.
    pub fn standoff(self) -> f64 {
        self.standoff
    }

    /// Where on `free` ground the centre can be with `spare` metres left. Arcs are true to `sag`.
    pub fn places(self, free: &MultiPolygon, spare: f64, sag: f64) -> MultiPolygon {
        offset(free, -(self.standoff + spare), sag)
    }

    /// A test of whether drives on `free` ground clear its edges by `spare` metres.
    pub fn clearance(self, free: &MultiPolygon, spare: f64) -> Clearance {
        Clearance::new(free, self.standoff + spare)
    }
}
