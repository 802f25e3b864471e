//! The machine: its body, its tool, and the way it moves.
//!
//! The planner asks it whether a move clears ([`Footprint`]), what a move sweeps ([`Tool`]) and
//! what a move costs ([`Drive`]). Lengths are in metres, angles in radians and times in seconds.

mod curve;
mod drive;
mod footprint;
mod segment;
mod tool;

pub(crate) use curve::Curve;
pub(crate) use drive::Drive;
pub(crate) use footprint::Footprint;
pub(crate) use segment::{Gear, Pose, Segment};
pub(crate) use tool::Tool;

/// A round body with a round tool on its centre.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Machine {
    pub footprint: Footprint,
    pub tool: Tool,
    pub drive: Drive,
}

impl Machine {
    /// The seconds from the end of one lane to the start of the next.
    pub fn u_turn(&self) -> f64 {
        self.drive.driving(self.tool.spacing()) + self.drive.turning(std::f64::consts::PI)
    }

    /// How far the tool passes an edge that the body drives along; negative if it stays short.
    pub fn overhang(&self) -> f64 {
        self.tool.width() / 2.0 - self.footprint.standoff()
    }
}
