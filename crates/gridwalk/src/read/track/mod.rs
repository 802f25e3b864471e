//! Driven tracks, in CSV or GPX, or the path in a Valetudo map.

mod csv;
mod gpx;
mod recorder;
mod time;

pub(super) use self::recorder::Recorder;
use super::home::valetudo;
use super::input::Input;
use crate::Track;
use crate::error::Result;

pub(super) fn read(input: &Input<'_>) -> Result<Track> {
    if valetudo::shows(input) { valetudo::track(input) } else { parse(input.text()?) }
}

fn parse(text: &str) -> Result<Track> {
    if text.trim_start().starts_with('<') { gpx::parse(text) } else { csv::parse(text) }
}
