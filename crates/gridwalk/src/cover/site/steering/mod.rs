//! The `cover` job for a machine that steers.
//!
//! Everything is kept as exact lines and arcs (`course`), and sampled only when it is stored. In
//! each region (`turning`), every pass over some ground (`work`) gets a headland and lanes
//! (`layout`), and short passes over what those miss (`patches`). A roadmap of poses (`transit`)
//! says which of them the machine can get to and leave, and what the ways between them take. They
//! are put in order (`order`) and shared between robots and trips (`trips`). Plans keep the radius
//! and clear the edges by construction; their time is heuristic.

mod bound;
mod course;
mod layout;
mod order;
mod patches;
mod region;
mod terminals;
#[cfg(test)]
mod tests;
mod transit;
mod trips;
mod turning;
mod warnings;
mod work;

use geo::algorithm::orient::Direction;
use geo::{Area, Coord, MultiPolygon, Orient};

use super::coverage::DoneLines;
use super::fleet::RegionFleet;
use super::passes::Pass;
use super::space::{FreeSpace, TerminalFinder};
use crate::error::{Error, Result};
use crate::geometry::Vector;
use crate::plan::SiteJob;
use crate::warning::Warnings;
use crate::{Leg, Pattern, Search, Site};

/// The most of the ground within reach that can be asked for. The last slivers would each need a
/// pass of their own, with two turns.
const MOST_TO_SWEEP: f64 = 0.999;

#[derive(Clone, Copy)]
pub(super) struct Steering<'a> {
    pub site: &'a Site,
    pub job: &'a SiteJob,
    pub pattern: Pattern,
    pub passes: &'a [Pass],
    pub space: &'a FreeSpace,
    pub finder: &'a TerminalFinder<'a>,
    pub done: &'a [DoneLines],
}

/// The plan of one region.
pub(super) struct Steered {
    /// For each robot, the legs of each trip.
    pub trips: Vec<Vec<Vec<Leg>>>,
    /// Ground that any plan has to count as within reach.
    pub sure: MultiPolygon,
}

impl Steering<'_> {
    pub fn plan(
        &self,
        fleet: &RegionFleet,
        search: &Search<'_>,
        warnings: &mut Warnings,
    ) -> Result<Steered> {
        if self.job.share_to_sweep() > MOST_TO_SWEEP {
            let message = format!(
                "a machine with a turning radius cannot be planned to sweep more than {MOST_TO_SWEEP} of the ground; give that or less"
            );
            return Err(Error::bad_input(message).about("sweep"));
        }
        region::plan(self, fleet, search, warnings)
    }
}

/// A start on the headland, by the longest edge and on a turning circle.
pub(super) fn edge_spot(space: &FreeSpace) -> Option<Coord> {
    let centres =
        space.working_places(&space.offset(&space.components, -space.machine.drive.radius));
    let largest = centres.iter().max_by(|a, b| a.unsigned_area().total_cmp(&b.unsigned_area()))?;
    let largest = largest.orient(Direction::Default);
    let longest =
        largest.exterior().lines().max_by(|a, b| a.delta().norm().total_cmp(&b.delta().norm()))?;
    let outwards = -longest.delta().unit().left();
    Some((longest.start + longest.end) / 2.0 + outwards * space.machine.drive.radius)
}
