//! Driven tracks in GPX. A logger that lost power leaves a file cut short, which reads up to the cut.

use super::recorder::Recorder;
use super::time;
use crate::Track;
use crate::error::{Error, Result};
use crate::read::xml::{self, Handler, Tag};
use crate::units::Units;

pub(super) fn parse(text: &str) -> Result<Track> {
    let mut reader = Gpx { recorder: Recorder::new(Some(Units::Degrees)), point: None, time: None };
    xml::walk(text, &mut reader)?;
    if reader.recorder.last().is_none() {
        return Err(Error::bad_input(
            "the file has no GPX track point (trkpt); export what was driven as a track, not as a route or waypoints",
        ));
    }
    reader.recorder.finish()
}

struct Gpx {
    recorder: Recorder,
    /// The open `trkpt`, and whether the tool is on there.
    point: Option<([f64; 2], bool)>,
    time: Option<f64>,
}

impl Handler for Gpx {
    fn open(&mut self, path: &[String], tag: &Tag<'_>) -> Result<()> {
        match xml::name(path, 0) {
            "trk" | "trkseg" => self.recorder.lift(),
            "trkpt" => self.point = Some(([tag.degrees("lon")?, tag.degrees("lat")?], true)),
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, path: &[String], text: &str) -> Result<()> {
        match (xml::name(path, 0), &mut self.point) {
            ("type", Some((_, tool_on))) => *tool_on = !matches!(text.trim(), "transit" | "dock"),
            ("time", Some(_)) => self.time = time::of_text(text),
            ("fix", Some((fix, _))) if text.trim() == "none" => *fix = [f64::NAN; 2],
            ("trkpt", point) => {
                if let Some((fix, tool_on)) = point.take() {
                    self.recorder.add(fix, self.time.take(), tool_on)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
