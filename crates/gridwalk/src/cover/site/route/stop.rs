//! The places between which links run.

use geo::Coord;

use crate::geometry::reverse;
use crate::machine::Pose;

/// A place where a link begins or ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop {
    pub at: Coord,
    /// The way that the body faces there; `None` where it may face any way.
    pub heading: Option<f64>,
    /// The number of the lead that joins it to a terminal. A link takes in that lead.
    pub lead: Option<usize>,
}

impl Stop {
    pub fn new(at: Coord, heading: Option<f64>) -> Self {
        Self { at, heading, lead: None }
    }

    pub fn facing(pose: Pose) -> Self {
        Self::new(pose.at, Some(pose.heading))
    }

    pub fn pose(self) -> Option<Pose> {
        self.heading.map(|heading| Pose { at: self.at, heading })
    }

    pub fn turned_round(self) -> Self {
        Self { heading: self.heading.map(reverse), ..self }
    }

    /// Tells stops apart in a hash map.
    pub fn key(self) -> [u64; 3] {
        let heading = self.heading.unwrap_or(f64::INFINITY).to_bits();
        [self.at.x.to_bits(), self.at.y.to_bits(), self.lead.map_or(heading, |lead| !(lead as u64))]
    }
}
