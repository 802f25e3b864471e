//! The station of a map's dock, which only the way in and out may enter.

use std::f64::consts::PI;

use geo::{Coord, LineString, MultiPolygon, Polygon};

use super::SiteJob;
use crate::geometry::{Vector, toward};
use crate::plan::rules::{self, JOINT};
use crate::{Position, Site};

/// The corners of the polygon round a station.
const CORNERS: u32 = 12;
/// In metres: how far off the ground a dock with a heading may stand.
const OFF_THE_GROUND: f64 = 3.0;

/// In metres.
pub(crate) struct Station {
    pub dock: Coord,
    /// The same, as the map has it.
    pub position: Position,
    pub radius: f64,
    /// The map's path to the dock, from the dock outwards. Without one it is the dock alone.
    pub path: Vec<Coord>,
    /// The unit vector along which the way may go on from the end of `path`; `None` for any.
    pub outwards: Option<Coord>,
    /// The most that it goes on.
    pub longest: f64,
    /// The free ground with the station in it.
    pub ground: MultiPolygon,
    /// The work ground that the station takes.
    pub work_m2: f64,
}

impl Station {
    pub(super) fn of(job: &SiteJob, site: &Site, ground: &MultiPolygon) -> Option<Self> {
        let mut position = site.dock.filter(|_| job.dock_radius > 0.0 && !job.flying)?;
        let (mut path, mut outwards) = (vec![site.frame.to_metres(position)], None);
        if let Some(way) = &site.dock_way {
            let mut points: Vec<_> =
                way.points.iter().map(|&at| site.frame.to_metres(at)).collect();
            points.dedup_by(|next, kept| (*next - *kept).norm() < 2.0 * JOINT);
            // A machine that steers cannot follow the corners of a path.
            if !way.is_path || job.turn_radius > 0.0 {
                points.truncate(2);
            }
            if let [.., before, last] = points[..] {
                points.truncate(if way.is_path && job.turn_radius == 0.0 {
                    points.len()
                } else {
                    1
                });
                (position, path, outwards) = (way.points[0], points, Some((last - before).unit()));
            }
        }
        let room = job.machine().footprint.swing() + site.margin;
        let off_the_ground = if outwards.is_some() { OFF_THE_GROUND } else { 0.0 };
        Some(Self {
            dock: path[0],
            position,
            radius: job.dock_radius,
            path,
            outwards,
            longest: job.dock_radius + rules::longest_dock_leg(room) + off_the_ground,
            ground: ground.clone(),
            work_m2: 0.0,
        })
    }

    /// The end of the map's path.
    pub fn mouth(&self) -> Coord {
        self.path[self.path.len() - 1]
    }

    /// How far the corners of its outline lie from the dock.
    pub fn outer_radius(&self) -> f64 {
        self.radius / (PI / f64::from(CORNERS)).cos()
    }

    pub fn outline(&self) -> MultiPolygon {
        let first = self.outwards.map_or(0.0, Vector::heading);
        let corner = |number: u32| {
            let heading = first + PI * f64::from(2 * number + 1) / f64::from(CORNERS);
            self.dock + toward(heading) * self.outer_radius()
        };
        Polygon::new(LineString::from_iter((0..CORNERS).map(corner)), Vec::new()).into()
    }
}
