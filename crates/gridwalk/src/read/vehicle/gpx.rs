//! GPX as a map: each track or route is a walk round an edge, and a waypoint may be an obstacle.

use std::mem::take;

use crate::Position;
use crate::error::Result;
use crate::read::field::{Feature, Field, Numbers, OUTLINE_GAP, Path};
use crate::read::input::Input;
use crate::read::xml::{self, Handler, Tag};
use crate::site::Label;

pub(crate) fn shows(input: &Input<'_>) -> bool {
    xml::root(input.words()).is_some_and(|root| root == "gpx")
}

pub(crate) fn read(input: &Input<'_>) -> Result<Field> {
    let mut walks = Walks::default();
    xml::walk_whole(input.text()?, &mut walks)?;
    Ok(walks.field)
}

#[derive(Default)]
struct Walks {
    field: Field,
    attributes: Vec<(String, String)>,
    segments: Vec<Vec<Position>>,
    points: Vec<Position>,
    /// The open point, unless the receiver had no fix.
    fix: Option<Position>,
}

impl Handler for Walks {
    fn open(&mut self, path: &[String], tag: &Tag<'_>) -> Result<()> {
        if let "trkpt" | "rtept" | "wpt" = xml::name(path, 0) {
            let (lon, lat) = (tag.degrees("lon")?, tag.degrees("lat")?);
            let is_lost = lon.is_nan() || lat.is_nan() || (lon, lat) == (0.0, 0.0);
            self.fix = (!is_lost).then(|| Position::degrees(lon, lat)).transpose()?;
        }
        Ok(())
    }

    fn close(&mut self, path: &[String], text: &str) -> Result<()> {
        let (name, text) = (xml::name(path, 0), text.trim());
        match (name, xml::name(path, 1)) {
            ("fix", _) if text == "none" => self.fix = None,
            ("name" | "type", "trk" | "rte" | "wpt") => {
                self.attributes.push((name.into(), text.into()))
            }
            // Only gridwalk's own routes have these.
            ("type", "trkpt") if matches!(text, "lap" | "lane") && self.points.is_empty() => {
                self.attributes.push(("leg".into(), text.into()));
            }
            ("trkpt" | "rtept" | "wpt", _) => self.points.extend(self.fix.take()),
            _ => {}
        }
        if let "trkseg" | "trk" | "rte" | "wpt" = name {
            self.segments.extend(Some(take(&mut self.points)).filter(|points| !points.is_empty()));
        }
        if let "trk" | "rte" | "wpt" = name {
            // A receiver opens a new segment after each pause.
            let is_ring =
                |line: &Vec<_>| Path::new(line, Numbers::Degrees).round(OUTLINE_GAP).is_some();
            let lines = take(&mut self.segments);
            let lines = if lines.len() < 2 || lines.iter().all(is_ring) {
                lines
            } else {
                vec![lines.concat()]
            };
            self.field
                .add(Feature { lines, ..Feature::marked(Label::of(take(&mut self.attributes))) })?;
        }
        Ok(())
    }
}
