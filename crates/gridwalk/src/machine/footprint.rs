//! The body's measures, and where it fits.

use geo::MultiPolygon;

use super::{Outline, Side, wobble};
use crate::geometry::{Clearance, offset};

/// Distances from the point that follows the route, each with the clearance.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    standoff: f64,
    swing: f64,
    /// To the left and to the right.
    sides: [f64; 2],
    sway: f64,
}

impl Footprint {
    pub fn disc(radius: f64, clearance: f64) -> Self {
        let standoff = radius + clearance;
        Self { standoff, swing: standoff, sides: [standoff; 2], sway: 0.0 }
    }

    /// Of a machine with this turning radius.
    pub fn around(outline: &Outline, clearance: f64, turn_radius: f64) -> Self {
        let (inner, outer) = (outline.inner_radius(), outline.farthest_from(0.0));
        let farthest = outline.farthest_from(turn_radius).max(outline.farthest_from(-turn_radius));
        let wobble = if turn_radius > 0.0 { wobble(outer) } else { 0.0 };
        Self {
            standoff: inner + clearance,
            swing: outer + clearance,
            sides: [Side::Left, Side::Right].map(|side| outline.beside(side) + clearance),
            sway: farthest - turn_radius - inner + wobble,
        }
    }

    pub fn is_round(self) -> bool {
        self.standoff == self.swing
    }

    /// How far that point stays from every edge, whichever way the body faces.
    pub fn standoff(self) -> f64 {
        self.standoff
    }

    /// How far from every edge it is where the body can turn right round on the spot.
    pub fn swing(self) -> f64 {
        self.swing
    }

    /// How far from a straight edge it is when the body drives along with this side to it.
    pub fn beside(self, side: Side) -> f64 {
        self.sides[usize::from(side == Side::Right)]
    }

    /// How much more room than the standoff the nose and the tail need outside a turning circle.
    pub fn sway(self) -> f64 {
        self.sway
    }

    /// The disc that holds the body however it faces.
    pub fn outer(self) -> Self {
        Self::disc(self.swing, 0.0)
    }

    /// Where on `free` ground the standoff is kept with `spare` metres left. Arcs are true to `sag`.
    pub fn places(self, free: &MultiPolygon, spare: f64, sag: f64) -> MultiPolygon {
        offset(free, -(self.standoff + spare), sag)
    }

    /// A test of whether drives on `free` ground keep the standoff, and `spare` metres more.
    pub fn clearance(self, free: &MultiPolygon, spare: f64) -> Clearance {
        Clearance::new(free, self.standoff + spare)
    }
}
