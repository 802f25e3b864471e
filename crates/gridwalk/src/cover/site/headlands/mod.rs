//! The laps along the edges, and the infield that they leave for the lanes.
//!
//! How an edge is followed is up to the motion. A round body has `concentric` laps in stripes and
//! rings, and `smoothed` ones in the fastest pattern.

mod concentric;
mod lap;
mod smoothed;

pub(crate) use self::concentric::{Infield, concentric};
pub(crate) use self::lap::{FIRST_LAP_INSET, Lap, nests};
pub(crate) use self::smoothed::smoothed_laps;
