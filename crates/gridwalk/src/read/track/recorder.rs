//! Gathers the fixes of a track, in driving order, into the stretches with the tool on.

use std::collections::VecDeque;

use crate::error::{Error, Result};
use crate::units::Units;
use crate::{Position, Track, limits};

pub(super) struct Recorder {
    units: Option<Units>,
    strokes: Vec<Vec<[f64; 2]>>,
    /// Whether the next fix with the tool on lengthens the last stroke.
    joined: bool,
    tail: VecDeque<[f64; 2]>,
    fixes: u64,
}

impl Recorder {
    pub fn new(units: Option<Units>) -> Self {
        Self { units, strokes: Vec::new(), joined: false, tail: VecDeque::new(), fixes: 0 }
    }

    /// The way to the next fix does not count as swept.
    pub fn lift(&mut self) {
        self.joined = false;
    }

    /// A fix with the tool on.
    pub fn sweep(&mut self, fix: [f64; 2]) -> Result<()> {
        if !self.admit(fix)? {
            return Ok(());
        }
        match self.strokes.last_mut().filter(|_| self.joined) {
            Some(stroke) if stroke.last() == Some(&fix) => {}
            Some(stroke) => stroke.push(fix),
            None => self.strokes.push(vec![fix]),
        }
        self.joined = true;
        Ok(())
    }

    /// A fix with the tool off.
    pub fn pass(&mut self, fix: [f64; 2]) -> Result<()> {
        self.lift();
        self.admit(fix).map(drop)
    }

    /// The latest fix.
    pub fn last(&self) -> Option<[f64; 2]> {
        self.tail.back().copied()
    }

    /// Whether the fix is a place at all.
    fn admit(&mut self, [a, b]: [f64; 2]) -> Result<bool> {
        self.fixes += 1;
        limits::POINTS.admit(self.fixes)?;
        let in_degrees = self.units == Some(Units::Degrees);
        // A receiver with no fix logs NaN, or 0° north and 0° east.
        if a.is_nan() || b.is_nan() || (in_degrees && a == 0.0 && b == 0.0) {
            self.lift();
            return Ok(false);
        }
        if in_degrees { Position::degrees(a, b) } else { Position::new(a, b) }?;
        if self.tail.len() == Track::TAIL {
            self.tail.pop_front();
        }
        self.tail.push_back([a, b]);
        Ok(true)
    }

    pub fn finish(self) -> Result<Track> {
        let last = self.last().ok_or_else(|| {
            Error::bad_input("the track has no position; give a file with the points driven")
        })?;
        Ok(Track { units: self.units, strokes: self.strokes, last, tail: self.tail.into() })
    }
}
