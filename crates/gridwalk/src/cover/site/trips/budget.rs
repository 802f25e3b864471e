//! What a trip may take, and the battery to advise where that is too little.

use crate::cover::site::region_job::RegionJob;
use crate::error::Result;
use crate::limits;
use crate::machine::Machine;
use crate::plan::{PlacedRobot, SiteJob, rules};

/// The radians by which rounding may add to a trip's turns, beyond the share that grows with it.
const ROUNDED_TURNS: f64 = 0.016;
/// The advised size is this many times what the trips take.
const ADVICE_RESERVE: f64 = 1.015;
/// In lane spacings. Work that no trip can hold is halved down to this length.
pub(crate) const FINEST_PIECE: f64 = 0.125;

#[derive(Clone, Copy)]
pub(crate) struct Budget<'a> {
    job: &'a SiteJob,
    machine: Machine,
    robots: usize,
    docking: f64,
}

impl<'a> Budget<'a> {
    pub fn new(region: &RegionJob<'a>) -> Self {
        let RegionJob { job, space, fleet, docking, .. } = *region;
        Self { job, machine: space.machine, robots: fleet.robots.len(), docking }
    }

    /// The seconds that the trip of this number may take, counted from 0.
    pub fn of_trip(&self, robot: &PlacedRobot<usize>, trip: usize) -> f64 {
        let charge = robot.battery_left.filter(|_| trip == 0).or(self.job.battery);
        charge.map_or(f64::INFINITY, |charge| self.usable(charge))
    }

    /// The metres that a trip may drive with the tool on.
    pub fn working_metres(&self) -> f64 {
        self.job.tank.map_or(f64::INFINITY, |tank| tank / self.job.tool_width)
    }

    /// The seconds of a charge that are left for the way between a trip's terminals.
    pub fn usable(&self, charge: f64) -> f64 {
        ((1.0 - rules::BATTERY_SLACK_SHARE) * self.job.less_reserve(charge) - self.overhead())
            .max(0.0)
    }

    /// Whether no check would let a trip pass on this charge that takes `seconds` between its
    /// terminals. One that leaves a station by another gate gains less than the ways take.
    pub fn rules_out(&self, seconds: f64, charge: f64) -> bool {
        let least = seconds + self.machine.drive.per_trip() - self.docking;
        seconds > 0.0 && least > rules::longest_trip(self.job.less_reserve(charge))
    }

    /// What any trip takes besides, with the rounding of a stored route's corners.
    fn overhead(&self) -> f64 {
        let drive = self.machine.drive;
        drive.corner(ROUNDED_TURNS) + drive.per_trip() + self.docking
    }

    /// About the seconds of a trip, where all the work takes `whole`.
    pub fn usual_trip(&self, whole: f64) -> f64 {
        (whole / self.robots as f64)
            .min(self.machine.drive.driving(self.working_metres()))
            .min(self.job.battery.map_or(f64::INFINITY, |it| self.job.less_reserve(it)))
    }

    /// Refuses a route of `whole` seconds if it surely needs too many trips.
    pub fn admit_trips(&self, whole: f64) -> Result<()> {
        let Some(battery) = self.job.battery.filter(|_| self.job.trips.is_none()) else {
            return Ok(());
        };
        let least = self.machine.drive.driving(self.machine.tool.spacing());
        let trips = whole / battery.max(least) / 2.0;
        limits::TRIPS.admit(trips as u64).map_err(|error| error.about("battery"))
    }

    /// The size of battery to advise for trips that take `seconds`.
    pub fn advice(&self, seconds: f64) -> f64 {
        let enough =
            ADVICE_RESERVE * seconds + self.overhead() * (1.0 + rules::BATTERY_SLACK_SHARE);
        let enough = enough / self.job.less_reserve(1.0);
        if enough < 100.0 { (10.0 * enough).ceil() / 10.0 } else { enough.ceil() }
    }
}
