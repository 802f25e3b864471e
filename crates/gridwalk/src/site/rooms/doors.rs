//! Tells a door from the narrows of a corridor, or the gap beside a cupboard.

use super::triangles::Side;

/// In metres: no room is narrower.
const NARROWEST_ROOM: f64 = 1.0;

/// One look that a door may have. The plainer its jambs, the wider it may be.
struct Door {
    least_openness: f64,
    /// In metres.
    widest: f64,
    /// The rooms on both sides are at least this many times as wide.
    narrowing: f64,
}

const DOORS: [Door; 3] = [
    // The end of a wall points across it.
    Door { least_openness: 1.35, widest: 3.5, narrowing: 1.0 },
    // A thick wall does, or a door stands open.
    Door { least_openness: 1.2, widest: 2.0, narrowing: 1.3 },
    // A passage between two far wider rooms.
    Door { least_openness: 0.0, widest: 3.0, narrowing: 2.2 },
];

/// `room` is the width of the narrower of the two rooms that meet at `side`.
pub(super) fn is_door(side: &Side, room: f64) -> bool {
    let fits = |door: &Door| {
        side.openness >= door.least_openness
            && side.length <= door.widest
            && room >= door.narrowing * side.length
    };
    room >= NARROWEST_ROOM && DOORS.iter().any(fits)
}
