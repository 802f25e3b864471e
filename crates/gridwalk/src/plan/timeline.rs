//! When a robot is where on its route. The check, the summary, the exports and the page all take
//! their times from here. O(points).

use geo::Coord;

use super::rules::SLACK;
use super::{LegKind, SiteRoute};
use crate::geometry::{Vector, shorter_turn};
use crate::machine::{Drive, Gear, Pose, Segment};
use crate::site::Frame;

/// A corner of a route, in metres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Waypoint {
    pub at: Coord,
    /// Seconds, or cost, from the start of the trip.
    pub time: f64,
    /// Of the step that arrives here. The first waypoint has `Transit`.
    pub kind: LegKind,
    pub gear: Gear,
    /// The number of that step's leg.
    pub leg: usize,
}

impl Waypoint {
    /// Where a trip begins.
    pub fn first(at: Coord) -> Self {
        Self { at, time: 0.0, kind: LegKind::Transit, gear: Gear::Forward, leg: 0 }
    }
}

/// One trip as timed waypoints.
#[derive(Clone, Debug, Default)]
pub(crate) struct Timeline {
    /// No two in a row at one place: a step too short to have a heading is joined to the next.
    pub waypoints: Vec<Waypoint>,
    pub metres: f64,
}

impl Timeline {
    pub fn of(route: &SiteRoute, frame: Frame, drive: Drive) -> Self {
        let (mut timeline, mut facing) = (Self::default(), None);
        for (number, leg) in route.legs.iter().enumerate() {
            let gear = if leg.reverse { Gear::Reverse } else { Gear::Forward };
            for at in leg.points.iter().map(|&point| frame.to_metres(point)) {
                let Some(&last) = timeline.waypoints.last() else {
                    timeline.waypoints.push(Waypoint::first(at));
                    continue;
                };
                let step = at - last.at;
                if step.norm() > SLACK {
                    let heading = if leg.reverse { -step } else { step }.heading();
                    let from = Pose { at: last.at, heading: facing.unwrap_or(heading) };
                    let turn = shorter_turn(from.heading, heading);
                    let spin = Segment::spin(from, turn);
                    let line = Segment::line(spin.end(), step.norm(), gear);
                    let shifts = facing.is_some() && gear != last.gear;
                    let shifting = if shifts { drive.shifting() } else { 0.0 };
                    let time = last.time + shifting + drive.seconds(spin) + drive.seconds(line);
                    timeline.waypoints.push(Waypoint {
                        at,
                        time,
                        kind: leg.kind,
                        gear,
                        leg: number,
                    });
                    timeline.metres += line.length;
                    facing = Some(heading);
                }
            }
        }
        timeline
    }

    pub fn seconds(&self) -> f64 {
        self.waypoints.last().map_or(0.0, |waypoint| waypoint.time)
    }
}
