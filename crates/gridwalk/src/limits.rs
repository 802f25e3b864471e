//! The stated limits. Input past one is refused before memory is taken for it.

use crate::error::{Error, Result};

/// The most of something that gridwalk takes.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub most: u64,
    unit: &'static str,
    way_out: &'static str,
}

impl Limit {
    pub const fn new(most: u64, unit: &'static str, way_out: &'static str) -> Self {
        Self { most, unit, way_out }
    }

    /// Refuses `count` if it is past the limit. Saturate a product rather than let it wrap.
    pub fn admit(self, count: u64) -> Result<()> {
        if count <= self.most {
            return Ok(());
        }
        let Self { most, unit, way_out } = self;
        Err(Error::bad_input(format!("{count} {unit} is past the limit of {most}; {way_out}")))
    }
}

pub(crate) const CELLS: Limit = Limit::new(1 << 26, "cells", "crop the map or use larger cells");
pub(crate) const CORNERS: Limit =
    Limit::new(2_000_000, "corners", "simplify the outlines, or clean the map of specks");
pub(crate) const ROBOTS: Limit = Limit::new(64, "robots", "split the map between smaller fleets");
pub(crate) const TRIPS: Limit = Limit::new(10_000, "trips", "use a larger battery, or zones");
pub(crate) const MOVES: Limit = Limit::new(1 << 28, "moves in a plan", "plan the map in zones");
pub(crate) const TIMED_MOVES: Limit =
    Limit::new(4_000_000, "moves of robots that keep apart", "plan the map in zones, or `untimed`");
pub(crate) const POINTS: Limit = Limit::new(5_000_000, "points in a plan", "plan the map in zones");

/// Refuses a setting outside `range`, and NaN.
pub(crate) fn setting_within(
    setting: &'static str,
    value: f64,
    range: std::ops::RangeInclusive<f64>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let (name, (least, most)) = (setting.replace('-', " "), range.into_inner());
    let message =
        format!("{name} {value} is outside its limits; give a number from {least} to {most}");
    Err(Error::bad_input(message).about(setting))
}
