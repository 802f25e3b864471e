//! Where each piece ends, and the way that its goal faces, so that the robot stops on the corner
//! and turns there.

use std::f64::consts::FRAC_PI_2;

use geo::{Coord, Line};

use super::Pose;
use crate::LegKind;
use crate::error::Result;
use crate::geometry::{Clearance, Vector, shorter_turn, toward};
use crate::machine::{Gear, Outline};
use crate::write::placed::Placed;

/// The share of the clearance that the body keeps at a goal. The robot never gets there, but the
/// controller tests the way there for collisions.
const SHARE_OF_CLEARANCE: f64 = 0.5;
/// A goal's distance from its corner is tried in this many steps.
const TRIES: u8 = 5;
/// In radians. A controller takes the shorter way round, which for a larger turn may be the other.
const LARGEST_SPIN: f64 = 1.5 * FRAC_PI_2;

pub(super) struct Piece {
    pub poses: Vec<Pose>,
    /// Whether it is one pose, to which the robot turns on the spot.
    pub is_spin: bool,
}

pub(super) struct Goals {
    /// `None` where no ground is free.
    clearance: Option<Clearance>,
    /// `None` for a round body.
    outline: Option<Outline>,
    tolerance: f64,
    /// Of the poses.
    spacing: f64,
    steers: bool,
    is_shaped: bool,
}

impl Goals {
    pub fn new(placed: Placed<'_>, tolerance: f64, spacing: f64) -> Result<Self> {
        let job = &placed.plan.job;
        let (free, outline) = (job.ground(placed.site)?.free, job.outline());
        let radius = if outline.is_some() { 0.0 } else { job.robot_radius };
        let distance = radius + SHARE_OF_CLEARANCE * job.clearance;
        Ok(Self {
            clearance: (!free.0.is_empty()).then(|| Clearance::new(&free, distance)),
            outline,
            tolerance,
            spacing,
            steers: job.turn_radius > 0.0,
            is_shaped: job.machine().is_shaped(),
        })
    }

    /// The pieces for the stretches of one trip.
    pub fn pieces(&self, stretches: &[&[Pose]]) -> Vec<Piece> {
        let mut pieces = Vec::new();
        // Where the robot stands, and how it got there.
        let mut standing: Option<Pose> = None;
        for (index, stretch) in stretches.iter().enumerate() {
            let (first, corner) = (stretch[0], stretch[stretch.len() - 1]);
            if self.is_shaped && !self.steers {
                pieces.extend(spins(standing, first));
            }
            let mut poses = stretch[..stretch.len() - 1].to_vec();
            let arrival = Pose { at: corner.at, wait: 0.0, ..poses[poses.len() - 1] };
            let way =
                toward(arrival.heading) * if arrival.gear == Gear::Reverse { -1.0 } else { 1.0 };
            let overrun = self.overrun(arrival, way);
            let steps = (overrun / self.spacing).ceil();
            let beyond = |metres: f64| Pose { at: arrival.at + way * metres, ..arrival };
            poses.push(arrival);
            poses.extend((1..=steps as u32).map(|step| beyond(overrun * f64::from(step) / steps)));
            if !self.is_shaped && !self.steers && index + 1 < stretches.len() {
                let last = poses.len() - 1;
                poses[last].heading = corner.heading;
            }
            standing = Some(beyond(overrun - self.tolerance));
            pieces.push(Piece { poses, is_spin: false });
        }
        pieces
    }

    /// How far past its corner a goal lies. A controller stops short by its tolerance, so the goal
    /// lies that much further on, as far as the body has room.
    fn overrun(&self, arrival: Pose, way: Coord) -> f64 {
        let mut distances =
            (1..=TRIES).rev().map(|k| self.tolerance * f64::from(k) / f64::from(TRIES));
        distances.find(|&it| self.fits(arrival.at + way * it, arrival.heading)).unwrap_or(0.0)
    }

    fn fits(&self, at: Coord, heading: f64) -> bool {
        let place = |corner: Coord| at + corner.turned(toward(heading));
        self.clearance.as_ref().is_some_and(|clearance| match &self.outline {
            Some(outline) => outline
                .sides()
                .all(|side| clearance.holds(Line::new(place(side.start), place(side.end)))),
            None => clearance.holds(Line::new(at, at)),
        })
    }
}

/// The turns on the spot before `first`. Even where the route goes straight on, the robot has its
/// heading to mend. At a trip's start it may face any way.
fn spins(standing: Option<Pose>, first: Pose) -> Vec<Piece> {
    let spin = |pose: Pose| Piece {
        poses: vec![Pose { gear: Gear::Forward, wait: 0.0, ..pose }],
        is_spin: true,
    };
    let Some(standing) = standing else {
        return vec![spin(Pose { kind: LegKind::Transit, ..first })];
    };
    let turn = shorter_turn(standing.heading, first.heading);
    let count = 1 + u8::from(turn.abs() > LARGEST_SPIN);
    // The tool works in a turn only between two legs that work.
    let kind = if standing.kind.is_working() { first.kind } else { standing.kind };
    let heading = |step: u8| standing.heading + turn * f64::from(step) / f64::from(count);
    (1..=count).map(|step| spin(Pose { heading: heading(step), kind, ..standing })).collect()
}
