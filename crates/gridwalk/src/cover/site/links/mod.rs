//! The ways between strips, and between strips and terminals.
//!
//! Each motion has a [`Linker`]. Those that turn on the spot share the `straight` one.

mod memo;
pub(crate) mod straight;
mod terminals;

use geo::Coord;

pub(crate) use self::memo::{Known, Memo, PortMemo};
pub(crate) use self::terminals::{LeadFinder, RobotStops, TerminalStop, Terminals, Way};
use super::headlands::Lap;
use super::route::{Course, Joint, Stop};
use crate::cover::routing::APART;
use crate::machine::Machine;

pub(crate) fn milliseconds(seconds: f64) -> i64 {
    ((seconds * 1e3).ceil() as i64).min(APART)
}

/// Finds links and their times. A link back need not be the same, nor take as long.
pub(crate) trait Linker: Send + Sync + Sized {
    fn machine(&self) -> &Machine;

    /// For each robot of the region.
    fn robots(&self) -> &[RobotStops];

    /// The link itself, with the lead of a terminal at either end.
    fn link(&self, from: Stop, to: Stop) -> Option<Course>;

    /// No less than the link takes, with the turns at both ends; infinite if there is none.
    fn seconds(&self, from: Stop, to: Stop) -> f64;

    /// What the search for an order takes the link to cost. It is no less than the straight drive.
    fn estimate(&self, from: Stop, to: Stop) -> f64;

    /// The estimate, by a search that may end once it passes `limit`.
    fn estimate_below(&self, from: Stop, to: Stop, _limit: f64) -> Known {
        Known::Exactly(self.estimate(from, to))
    }

    /// The corners of its roadmap, where each estimate takes a search of that.
    fn corners(&self) -> usize {
        0
    }

    /// Whether a trip can leave its work at `joint`, and another take it up there.
    fn can_break(&self, joint: Joint) -> bool;

    /// The linker for one way of laying the rows, where that makes a difference. `headings` has
    /// their direction in each zone of the crop, unless they are curved, and links may run along the `lanes`.
    fn for_rows(&self, _headings: Vec<Option<f64>>, _lanes: &[Vec<Coord>]) -> Option<Self> {
        None
    }

    /// A closed `lap`, begun about `near` where it is quickest to get to. `None` where the
    /// nearest point will do.
    fn entered(&self, _lap: &Lap, _from: Stop, _near: Coord) -> Option<Course> {
        None
    }

    /// A whole trip, as it is stored.
    fn finished(&self, trip: Course) -> Course {
        trip
    }
}
