//! The machine: its body, its tool, and the way it moves.
//!
//! The planner asks it whether a move clears ([`Footprint`], [`Collisions`]), what it sweeps
//! ([`Tool`]) and what it costs ([`Drive`]). Lengths are in metres, angles in radians and times in seconds.

pub(crate) mod collision;
mod curve;
mod drive;
mod footprint;
mod outline;
mod segment;
mod side;
mod tool;

use std::f64::consts::FRAC_PI_2;

pub(crate) use collision::Collisions;
pub(crate) use curve::Curve;
pub(crate) use drive::Drive;
pub(crate) use footprint::Footprint;
pub(crate) use outline::Outline;
pub(crate) use segment::{Gear, Pose, SHAPED_ARC_STEP, SLACK, Segment, wobble};
pub use side::Side;
pub use tool::ToolShape;
pub(crate) use tool::{SAG, Tool};

use crate::geometry::Vector;

/// A body, its tool and its drive.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Machine {
    pub footprint: Footprint,
    pub tool: Tool,
    pub drive: Drive,
}

impl Machine {
    /// The seconds from the end of one lane to the start of the next.
    pub fn u_turn(&self) -> f64 {
        self.drive.driving(self.tool.spacing()) + 2.0 * self.drive.corner(FRAC_PI_2)
    }

    /// In metres. Rounding could turn a shorter step enough to move the nose into a wall.
    pub fn shortest_step(&self) -> f64 {
        const SWINGS: f64 = 0.08;
        const METRES: f64 = 0.02;
        (SWINGS * self.footprint.swing()).max(METRES)
    }

    /// How far a tool ahead of the axle or behind it swings out from a turning circle.
    pub fn tool_sway(&self) -> f64 {
        match self.drive.radius {
            0.0 => 0.0,
            radius => radius.hypot(self.tool.offset.x) - radius + wobble(self.tool.offset.norm()),
        }
    }

    /// Whether the way that it faces changes what it touches or what it sweeps.
    pub fn is_shaped(&self) -> bool {
        !self.footprint.is_round() || !self.tool.is_plain()
    }

    /// How far beside its track the ground is swept, whichever way round a turning circle it goes.
    pub fn sure_reach(&self) -> f64 {
        let aside = if self.drive.radius > 0.0 { self.tool.offset.y.abs() } else { 0.0 };
        (self.tool.reach() - aside).max(0.0)
    }
}
