//! All that the stages know of the job in one region.

use geo::MultiPolygon;

use super::coverage::DoneLines;
use super::fleet::RegionFleet;
use super::rules::Rules;
use super::space::{FreeSpace, TerminalFinder};
use crate::plan::SiteJob;
use crate::site::Frame;

#[derive(Clone, Copy)]
pub(crate) struct RegionJob<'a> {
    pub job: &'a SiteJob,
    pub rules: Rules,
    pub frame: Frame,
    pub space: &'a FreeSpace,
    pub finder: &'a TerminalFinder<'a>,
    /// The robots that start in the region.
    pub fleet: &'a RegionFleet,
    /// The seconds that the ways out of a station and into it may add to a trip.
    pub docking: f64,
    pub done: &'a [DoneLines],
    /// Whether the robots share out whole rooms, if there are enough.
    pub has_whole_rooms: bool,
    /// The work that a search may spend, where 1 is normal.
    pub effort: f64,
}

impl RegionJob<'_> {
    /// Where the body's centre has the margin to spare.
    pub fn component(&self) -> MultiPolygon {
        self.space.components.0[self.fleet.component].clone().into()
    }
}
