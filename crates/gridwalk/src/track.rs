//! Where a robot has really driven.

use crate::Position;
use crate::error::{Error, Result};
use crate::limits;
use crate::units::Units;

/// A driven track, for resuming a job.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// What the file says that its numbers are; `None` where it has no column names.
    pub(crate) units: Option<Units>,
    /// The stretches driven with the tool on: row and column, x and y, or longitude and latitude.
    pub(crate) strokes: Vec<Vec<[f64; 2]>>,
    /// Where the robot stands, which may be at the end of a transit.
    pub(crate) last: [f64; 2],
    /// Its latest positions in their order, which tell the way that the robot faces.
    pub(crate) tail: Vec<[f64; 2]>,
}

impl Track {
    /// The positions of the tail. A receiver may log hundreds while the robot stands.
    pub(crate) const TAIL: usize = 2000;

    /// A track from its points in driving order, each with whether the tool is on there. They are
    /// in the map's own coordinates, which on a map of cells are row and column. The way between
    /// two points is swept only if the tool is on at both.
    ///
    /// # Errors
    /// Refuses a track with no point, and one past the limit on points.
    pub fn from_points(points: &[(Position, bool)]) -> Result<Self> {
        limits::POINTS.admit(points.len() as u64)?;
        let pair = |&(position, _): &(Position, bool)| [position.0, position.1];
        let last = points.last().map(pair).ok_or_else(|| {
            Error::bad_input("the track has no position; give the points that were driven")
        })?;
        let strokes = points.split(|&(_, tool_on)| !tool_on).filter(|stroke| !stroke.is_empty());
        Ok(Self {
            units: None,
            strokes: strokes.map(|s| s.iter().map(pair).collect()).collect(),
            last,
            tail: points[points.len().saturating_sub(Self::TAIL)..].iter().map(pair).collect(),
        })
    }
}
