//! A plan on its site, in whichever units a format needs. A datum ties metres to degrees.

use geo::Coord;

use super::timed_route::TimedRoute;
use crate::error::{Error, Result};
use crate::geometry::{Vector, toward};
use crate::plan::SitePlan;
use crate::site::{Frame, MapFormat, utm};
use crate::{Position, Site};

/// In metres. A datum farther than this from a field is a slip, such as latitude first.
const FARTHEST_DATUM: f64 = 100_000.0;

#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub site: &'a Site,
    pub plan: &'a SitePlan,
    /// Where x = y = 0 lies, with y to true north, or to UTM's on an OpenMower map.
    pub datum: Option<Position>,
}

impl Placed<'_> {
    pub fn routes(self) -> Vec<TimedRoute> {
        TimedRoute::all_on_site(self.site, self.plan)
    }

    /// The longitude and latitude of a point in the site's metres.
    pub fn degrees(self, point: Coord) -> Position {
        match (self.site.frame, self.datum) {
            (Frame::Metres, Some(datum)) if self.site.format == Some(MapFormat::OpenMower) => {
                around(datum).to_position(utm::to_true_metres(datum, point))
            }
            (Frame::Metres, Some(datum)) => around(datum).to_position(point),
            (own, _) => own.to_position(point),
        }
    }

    /// The longitude and latitude of one of the plan's positions, which keeps its digits on a field.
    pub fn on_globe(self, position: Position) -> Position {
        match self.site.frame {
            Frame::Metres => self.degrees(Frame::Metres.to_metres(position)),
            Frame::Around { .. } => position,
        }
    }

    /// A point in the site's metres, as x and y in the robot's map.
    pub fn on_map(self, point: Coord) -> Coord {
        match (self.site.frame, self.datum) {
            (own @ Frame::Around { .. }, Some(datum)) => {
                around(datum).to_metres(own.to_position(point))
            }
            _ => point,
        }
    }

    /// A heading at that point, in the robot's map.
    pub fn heading_on_map(self, point: Coord, heading: f64) -> f64 {
        if self.datum.is_none() || self.site.frame == Frame::Metres {
            return heading;
        }
        // A long sight line keeps the rounding of degrees out of the angle.
        (self.on_map(point + toward(heading) * 100.0) - self.on_map(point)).heading()
    }
}

fn around(datum: Position) -> Frame {
    Frame::Around { lon: datum.x(), lat: datum.y() }
}

pub(super) fn admit_datum(datum: Position, site: &Site) -> Result<()> {
    let fault = if datum.x().abs() > 360.0 || datum.y().abs() > 90.0 {
        "is no place on Earth".into()
    } else {
        match site.frame.to_metres(datum).norm() {
            far if site.frame != Frame::Metres && far > FARTHEST_DATUM => {
                format!("lies {:.0} km from the map", far / 1000.0)
            }
            _ => return Ok(()),
        }
    };
    Err(Error::bad_input(format!("{datum} {fault}; give longitude, then latitude")).about("datum"))
}
