//! Ground that a map gives as the places where the machine's centre has driven.
//!
//! Guarantee: a body that stays on the widened ground has its centre within [`STRAY`] of the driven
//! areas, or near a channel. Obstacles still bound the body.

use geo::{BooleanOps, MultiPolygon};

use super::Site;
use crate::geometry::offset;

/// How far outside a driven outline the centre may be, in metres.
const STRAY: f64 = 0.001;
/// How true arcs are, in metres.
const SAG: f64 = 0.0005;
/// The depths outside an outline, as shares of the body's radius, at which its notches are kept
/// open. The deepest that will do is taken, since a shallower one costs more of the ground beside it.
const NOTCH_DEPTHS: [f64; 8] = [0.97, 0.92, 0.85, 0.78, 0.7, 0.55, 0.3, 0.0];

/// In the site's metres.
#[derive(Clone, Debug)]
pub(crate) struct Driven {
    /// Areas whose outlines bound the centre, less the obstacles.
    pub areas: MultiPolygon,
    /// Thin strips along the lines that the centre may follow.
    pub channels: MultiPolygon,
}

impl Default for Driven {
    fn default() -> Self {
        Self { areas: MultiPolygon::empty(), channels: MultiPolygon::empty() }
    }
}

impl Site {
    /// Where the body may be. `radius` is that of the largest disc in it about its centre, and
    /// `swing` is the room that it needs to turn round, with its `clearance`.
    pub(crate) fn free_for_body(&self, radius: f64, clearance: f64, swing: f64) -> MultiPolygon {
        let Driven { areas, channels } = &self.driven;
        if areas.0.is_empty() && channels.0.is_empty() {
            return self.free.clone();
        }
        let mut added =
            offset(channels, swing, SAG).union(&widened(areas, &self.forbidden, radius));
        if clearance > 0.0 {
            // A path between lawns is recorded no wider than it was driven, as a channel is.
            let ways = areas.difference(&self.work);
            added = added.union(&widened(&ways, &self.forbidden, radius + clearance));
        }
        self.free.union(&added.difference(&self.forbidden))
    }
}

/// The ground that a disc may cover while its centre is in `areas`.
///
/// A plain offset would fill the notches and the narrow gaps of the outline, and so let the centre
/// across them. Where it does, some of the outside is taken out again.
fn widened(areas: &MultiPolygon, obstacles: &MultiPolygon, radius: f64) -> MultiPolygon {
    let mut ground = offset(areas, radius, SAG).difference(obstacles);
    let allowed = offset(areas, STRAY, SAG);
    for depth in NOTCH_DEPTHS {
        let strays = offset(&ground, -radius - STRAY, SAG).difference(&allowed);
        if strays.0.is_empty() {
            break;
        }
        let outside =
            offset(&strays, radius, 0.1 * radius).difference(&offset(areas, depth * radius, SAG));
        ground = ground.difference(&outside);
    }
    ground
}
