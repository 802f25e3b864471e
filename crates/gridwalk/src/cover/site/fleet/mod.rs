//! Shares a region's route between its robots and their trips.

mod any_order;
mod in_order;
mod messages;
mod placement;
mod refusals;

pub(crate) use self::in_order::{InOrder, Piece};
pub(crate) use self::messages::{
    no_trip, no_way_out, warn_of_dock_leg, warn_of_forward_only, warn_of_turning_by_hand,
};
pub(crate) use self::placement::{RegionFleet, place};
use super::path::Path;
use super::pattern::Sequence;
use super::single_route::SingleRoute;
use super::transit::no_way;
use crate::error::Result;
use crate::limits;
use crate::plan::{PlacedRobot, SiteJob, rules};
use crate::site::Frame;

/// A strip that no trip can hold is halved, down to this share of a spacing.
const FINEST: f64 = 0.125;
/// The radians by which rounding may add to a trip's turns, beyond the share that grows with it.
const ROUNDED_TURNS: f64 = 0.016;

#[derive(Clone, Copy)]
pub(crate) struct Sharing<'a> {
    pub route: &'a SingleRoute<'a>,
    pub fleet: &'a RegionFleet,
    pub job: &'a SiteJob,
    pub frame: Frame,
}

impl Sharing<'_> {
    /// Each robot's trips, with the strips in their order; `None` if no such trips were found.
    pub fn share_in_order(&self, sequence: &Sequence<'_>) -> Result<Option<Vec<Vec<Path>>>> {
        let (terminals, robot) = (&self.fleet.terminals, &self.fleet.robots[0]);
        let finish = robot.finish().map(|finish| terminals[finish]);
        let path = sequence
            .router
            .drive(terminals[robot.start], &sequence.strips, finish)
            .ok_or_else(no_way)?;
        let whole = self.route.region.space.machine.drive.seconds_along(&path.points);
        if self.fleet.robots.len() == 1 && whole <= self.budget(robot, 0) {
            return Ok(Some(vec![vec![path]]));
        }
        let Some(in_order) = InOrder::new(self, sequence) else { return Ok(None) };
        self.admit_trips(whole)?;
        let trips = in_order.share();
        limits::TRIPS.admit(trips.iter().flatten().map(|trips| trips.len() as u64).sum())?;
        Ok(trips)
    }

    /// About the seconds of a trip, where all the work takes `whole`.
    pub fn usual_trip(&self, whole: f64) -> f64 {
        (whole / self.fleet.robots.len() as f64).min(self.job.battery.unwrap_or(f64::INFINITY))
    }

    /// Refuses a route of so many seconds if it surely needs too many trips.
    pub fn admit_trips(&self, whole: f64) -> Result<()> {
        let Some(battery) = self.job.battery.filter(|_| self.job.trips.is_none()) else {
            return Ok(());
        };
        let machine = self.route.region.space.machine;
        let trips = whole / battery.max(machine.drive.driving(machine.tool.spacing())) / 2.0;
        limits::TRIPS.admit(trips as u64).map_err(|error| error.about("battery"))
    }

    /// A budget less a reserve for the rounding of a stored route's corners.
    pub fn usable(&self, budget: f64) -> f64 {
        let turns = self.route.region.space.machine.drive.turning(ROUNDED_TURNS);
        ((1.0 - rules::BATTERY_SLACK_SHARE) * budget - turns).max(0.0)
    }

    fn budget(&self, robot: &PlacedRobot<usize>, trip: usize) -> f64 {
        let budget = robot.battery_left.filter(|_| trip == 0).or(self.job.battery);
        budget.map_or(f64::INFINITY, |budget| self.usable(budget))
    }
}
