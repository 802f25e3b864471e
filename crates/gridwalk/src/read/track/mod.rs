//! Driven tracks, in CSV or GPX.

mod csv;
mod gpx;
mod recorder;

use crate::Track;
use crate::error::Result;

pub(super) fn parse(text: &str) -> Result<Track> {
    if text.trim_start().starts_with('<') { gpx::parse(text) } else { csv::parse(text) }
}
