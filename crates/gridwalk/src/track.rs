//! Where a robot has really driven.

use geo::Line;

use crate::Position;
use crate::error::{Error, Result};
use crate::geometry::{Clearance, Vector};
use crate::limits;
use crate::units::Units;

/// A driven track, for resuming a job or reporting on it.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// What the file says that its numbers are; `None` where it has no column names.
    pub(crate) units: Option<Units>,
    /// The stretches driven with the tool on: row and column, x and y, or longitude and latitude.
    pub(crate) strokes: Vec<Vec<[f64; 2]>>,
    /// Where the robot stands, which may be at the end of a transit.
    pub(crate) last: [f64; 2],
    /// All its positions, in their order.
    pub(crate) fixes: Vec<Fix>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fix {
    pub at: [f64; 2],
    /// Seconds, from any origin.
    pub time: Option<f64>,
    pub arrival: Arrival,
}

/// How the robot got to a fix from the one before.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Arrival {
    Working,
    ToolOff,
    /// As after a lost fix, or on a new trip.
    Unknown,
}

/// Whether the robot cannot have driven straight along this step of its track. `walls` is asked only
/// for a long one.
pub(crate) fn is_jump<'a>(
    step: Line,
    tool_width: f64,
    walls: impl FnOnce() -> &'a Clearance,
) -> bool {
    /// In tool widths, beyond the noise.
    const JUMP: f64 = 2.0;
    step.delta().norm() > Track::NOISE + JUMP * tool_width && !walls().clear(step)
}

impl Track {
    /// In metres. A shorter step may be no more than an error of position.
    pub(crate) const NOISE: f64 = 0.3;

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
        let fix = |index: usize| {
            let arrival = match index.checked_sub(1) {
                None => Arrival::Unknown,
                Some(before) if points[before].1 && points[index].1 => Arrival::Working,
                Some(_) => Arrival::ToolOff,
            };
            Fix { at: pair(&points[index]), time: None, arrival }
        };
        Ok(Self {
            units: None,
            strokes: strokes.map(|s| s.iter().map(pair).collect()).collect(),
            last,
            fixes: (0..points.len()).map(fix).collect(),
        })
    }

    /// The same track with a time for each of its points, in seconds from any origin.
    ///
    /// # Errors
    /// Refuses another number of times than of points.
    pub fn timed(mut self, seconds: &[f64]) -> Result<Self> {
        if seconds.len() != self.fixes.len() {
            let (times, points) = (seconds.len(), self.fixes.len());
            return Err(Error::bad_input(format!(
                "{times} times for {points} points; give one for each"
            )));
        }
        for (fix, &time) in self.fixes.iter_mut().zip(seconds) {
            fix.time = Some(time).filter(|time| time.is_finite());
        }
        Ok(self)
    }
}
