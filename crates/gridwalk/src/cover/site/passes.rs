//! Divides a job into passes: each area in its order, once at each angle.

use geo::{Coord, MultiPolygon};

use super::resume::in_metres;
use crate::error::{Error, Result};
use crate::geometry::Vector;
use crate::plan::{ChosenArea, SiteJob};
use crate::site::Frame;

/// The ends of an AB line lie at least so many metres apart.
const SHORTEST_AB_LINE: f64 = 0.01;

/// Some ground that is covered whole before the next.
#[derive(Clone, Debug)]
pub(crate) struct Pass {
    /// What its working legs call their area.
    pub name: Option<String>,
    /// In metres; `None` for all the work ground.
    pub ground: Option<MultiPolygon>,
    /// The lanes' directions in radians, with the ground covered once at each. Where there is
    /// none, the planner chooses.
    pub angles: Vec<f64>,
    /// A point on the line of a lane, from an AB line.
    pub anchor: Option<Coord>,
    pub edge_laps: u32,
}

impl Pass {
    /// In their order. An area's own angle and laps beat the job's.
    pub fn all(job: &SiteJob, frame: Frame, work: &MultiPolygon) -> Result<Vec<Self>> {
        let mut whole = Self {
            name: None,
            ground: None,
            angles: job.angle.iter().chain(&job.angles).map(|angle| angle.to_radians()).collect(),
            anchor: None,
            edge_laps: job.edge_laps,
        };
        if let Some([a, b]) = job.along {
            let (a, b) = (in_metres(frame, a, "along")?, in_metres(frame, b, "along")?);
            if (b - a).norm() < SHORTEST_AB_LINE {
                let message = "the two ends of the AB line are one place; give two that lie apart";
                return Err(Error::bad_input(message).about("along"));
            }
            (whole.angles, whole.anchor) = (vec![(b - a).heading()], Some(a));
        }
        if job.areas.is_empty() {
            return Ok(vec![whole]);
        }
        let pass = |area: &ChosenArea| {
            let ground = Some(area.ground.near(frame, work)?);
            Ok(Self { ground, ..whole.of_area(&area.name, area.angle, area.edge_laps) })
        };
        job.areas.iter().map(pass).collect()
    }

    /// The same pass over an area that may have an angle, in degrees, and laps of its own.
    pub fn of_area(&self, name: &str, angle: Option<f64>, edge_laps: Option<u32>) -> Self {
        Self {
            name: Some(name.to_owned()),
            ground: None,
            angles: angle.map_or_else(|| self.angles.clone(), |angle| vec![angle.to_radians()]),
            anchor: self.anchor.filter(|_| angle.is_none()),
            edge_laps: edge_laps.unwrap_or(self.edge_laps),
        }
    }
}
