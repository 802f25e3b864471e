//! Gathers the fixes of a track, in driving order, and the stretches with the tool on.

use crate::error::{Error, Result};
use crate::track::{Arrival, Fix};
use crate::units::Units;
use crate::{Position, Track, limits};

pub(in crate::read) struct Recorder {
    units: Option<Units>,
    strokes: Vec<Vec<[f64; 2]>>,
    fixes: Vec<Fix>,
    /// How the robot gets to the next fix, if its tool is on there.
    leaving: Arrival,
    rows: u64,
}

impl Recorder {
    pub fn new(units: Option<Units>) -> Self {
        Self { units, strokes: Vec::new(), fixes: Vec::new(), leaving: Arrival::Unknown, rows: 0 }
    }

    /// The way to the next fix is not known.
    pub fn lift(&mut self) {
        self.leaving = Arrival::Unknown;
    }

    pub fn add(&mut self, at @ [a, b]: [f64; 2], time: Option<f64>, tool_on: bool) -> Result<()> {
        self.rows += 1;
        limits::POINTS.admit(self.rows)?;
        let in_degrees = self.units == Some(Units::Degrees);
        // A receiver with no fix logs NaN, or 0° north and 0° east.
        if a.is_nan() || b.is_nan() || (in_degrees && a == 0.0 && b == 0.0) {
            self.lift();
            return Ok(());
        }
        if in_degrees { Position::degrees(a, b) } else { Position::new(a, b) }?;
        let arrival = match self.leaving {
            Arrival::Working if !tool_on => Arrival::ToolOff,
            leaving => leaving,
        };
        match self.strokes.last_mut().filter(|_| arrival == Arrival::Working) {
            Some(stroke) if stroke.last() == Some(&at) => {}
            Some(stroke) => stroke.push(at),
            None => self.strokes.extend(tool_on.then(|| vec![at])),
        }
        self.fixes.push(Fix { at, time, arrival });
        self.leaving = if tool_on { Arrival::Working } else { Arrival::ToolOff };
        Ok(())
    }

    /// The latest fix.
    pub fn last(&self) -> Option<[f64; 2]> {
        self.fixes.last().map(|fix| fix.at)
    }

    pub fn finish(self) -> Result<Track> {
        let last = self.last().ok_or_else(|| {
            Error::bad_input("the track has no position; give a file with the points driven")
        })?;
        Ok(Track { units: self.units, strokes: self.strokes, last, fixes: self.fixes })
    }
}
