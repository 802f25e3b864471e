//! Where a robot has really driven.

use crate::units::Units;

/// A driven track, as `read::track` gives it, for resuming a job.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// What the file says that its numbers are; `None` where it has no column names.
    pub(crate) units: Option<Units>,
    /// The stretches driven with the tool on: row and column, x and y, or longitude and latitude.
    pub(crate) strokes: Vec<Vec<[f64; 2]>>,
    /// Where the robot stands, which may be at the end of a transit.
    pub(crate) last: [f64; 2],
}
