//! Shares a region's route between its robots and their trips.

mod in_order;
mod placement;
mod refusals;

use self::in_order::InOrder;
pub(crate) use self::placement::{RegionFleet, place};
use super::coverage::scan_heading;
use super::layout::{StripSize, strips};
use super::path::Path;
use super::pattern::Sequence;
use super::single_route::{MissedGround, SingleRoute};
use super::transit::{Transits, no_way};
use super::tuning;
use crate::Search;
use crate::cover::routing::fleet::{Fleet, RobotPorts, Shares, Stranded};
use crate::cover::routing::{Costs, Trip};
use crate::error::Result;
use crate::limits;
use crate::plan::{PlacedRobot, SiteJob, rules};
use crate::site::Frame;

/// The shares of the progress at which the strips are shared out, and the trips are ordered.
const SHARED: f64 = 0.6;
const ORDERED: f64 = 0.7;
/// Ordering and polishing the trips get this share of the work that the whole route had.
const TRIP_WORK: f64 = 0.125;
/// A trip with a smaller share of the strips is not worth ordering again.
const LEAST_TO_REORDER: f64 = 0.02;
/// A trip holds at least so many strips; a route is cut into at most so many, and its short
/// stretches are joined until it has about so many.
const STRIPS_A_TRIP: f64 = 12.0;
const MOST_STRIPS: f64 = 50_000.0;
const USUAL_STRIPS: f64 = 1500.0;
/// A strip that no trip can hold is halved, down to this share of a spacing.
const FINEST: f64 = 0.125;
/// The value of a strip that sweeps a square of a lane's spacing.
const SQUARE_VALUE: f64 = 100.0;
/// The radians by which rounding may add to a trip's turns, beyond the share that grows with it.
const ROUNDED_TURNS: f64 = 0.016;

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

    /// Refuses a route of so many seconds if it surely needs too many trips.
    fn admit_trips(&self, whole: f64) -> Result<()> {
        let Some(battery) = self.job.battery.filter(|_| self.job.trips.is_none()) else {
            return Ok(());
        };
        let machine = self.route.region.space.machine;
        let trips = whole / battery.max(machine.drive.driving(machine.tool.spacing())) / 2.0;
        limits::TRIPS.admit(trips as u64).map_err(|error| error.about("battery"))
    }

    /// Each robot's trips, with the strips in any order. Given the ground `missed`, they are polished.
    pub fn share(
        &self,
        path: Path,
        missed: Option<MissedGround>,
        search: &Search<'_>,
    ) -> Result<Vec<Vec<Path>>> {
        let (job, space, robots) = (self.job, self.route.region.space, &self.fleet.robots);
        let whole = space.machine.drive.seconds_along(&path.points);
        if let [only] = &robots[..]
            && whole <= self.budget(only, 0)
        {
            return Ok(vec![vec![path]]);
        }
        let strips = self.cut(&path, whole)?;
        let counted = || {
            let heading = scan_heading(path.swept(), 0.0);
            let mut swept =
                self.route.region.scanlines(self.route.done, heading, tuning::SCANLINES_TO_SEARCH);
            swept.sweep(path.swept());
            swept
        };
        let mut rest = missed.as_ref().map_or_else(counted, |missed| missed.coverage.swept.clone());
        let value = |strip: &Path| {
            let before = rest.missed();
            rest.replace(&strip.swept().collect::<Vec<_>>(), &[]);
            1 + ((rest.missed() - before) / space.spacing().powi(2) * SQUARE_VALUE) as i64
        };
        let mut values: Vec<_> = strips.iter().rev().map(value).collect();
        values.reverse();

        let transits = Transits::new(self.route.roadmap, &strips, &self.fleet.terminals);
        let ports: Vec<_> = robots.iter().map(|robot| self.ports(robot, &transits)).collect();
        let battery = job.battery.map(|battery| (1e3 * self.usable(battery)) as i64);
        let fleet =
            Fleet { costs: &transits, robots: &ports, battery, trips: job.trips, values: &values };
        let order: Trip = (0..strips.len() as u32).map(|task| 2 * task).collect();
        let steps = tuning::sharing_steps(strips.len()) * self.route.effort;
        let Shares { trips, left } = fleet
            .share(&order, &search.stage(0.0, SHARED), steps as u64)
            .map_err(|Stranded(robot)| self.stranded(robot, &strips, &transits))?;
        if job.trips.is_none() && !left.is_empty() {
            return Err(self.too_far(&strips, &transits, &left));
        }
        limits::TRIPS.admit(trips.iter().map(|trips| trips.len() as u64).sum())?;

        let mut paths = Vec::new();
        for (robot, trips) in robots.iter().zip(&trips) {
            for (number, trip) in trips.iter().enumerate() {
                let from = if number == 0 { robot.start } else { robot.dock };
                let to = if number + 1 == trips.len() { robot.finish() } else { Some(robot.dock) };
                let path = transits.drive(from, trip, to).ok_or_else(no_way)?;
                let share = trip.len() as f64 / strips.len() as f64;
                let stage = search.part(paths.len() as u64).stage(SHARED, ORDERED);
                paths.push((
                    self.reordered(path, (from, to), share, &stage)?,
                    self.budget(robot, number),
                ));
            }
        }
        let (effort, stage) = (TRIP_WORK * self.route.effort, search.stage(ORDERED, 1.0));
        let paths = match missed.filter(|_| left.is_empty()) {
            Some(mut missed) => self.route.polish(paths, &mut missed, effort, &stage),
            None => paths.into_iter().map(|(path, _)| path).collect(),
        };
        let mut paths = paths.into_iter();
        Ok(trips.iter().map(|trips| paths.by_ref().take(trips.len()).collect()).collect())
    }

    /// The trip in a quicker order, if it has enough of a `share` of the work to be worth a search.
    fn reordered(
        &self,
        path: Path,
        ends: (usize, Option<usize>),
        share: f64,
        search: &Search<'_>,
    ) -> Result<Path> {
        if share < LEAST_TO_REORDER || search.is_over() {
            return Ok(path);
        }
        let effort = TRIP_WORK * self.route.effort * share.sqrt();
        let other =
            SingleRoute { ends, ..*self.route }.rejoin(&path, Vec::new(), effort, search)?;
        let seconds =
            |path: &Path| self.route.region.space.machine.drive.seconds_along(&path.points);
        Ok(if seconds(&other) < seconds(&path) { other } else { path })
    }

    /// A budget less a reserve for the rounding of a stored route's corners.
    fn usable(&self, budget: f64) -> f64 {
        let turns = self.route.region.space.machine.drive.turning(ROUNDED_TURNS);
        ((1.0 - rules::BATTERY_SLACK_SHARE) * budget - turns).max(0.0)
    }

    fn budget(&self, robot: &PlacedRobot<usize>, trip: usize) -> f64 {
        let budget = robot.battery_left.filter(|_| trip == 0).or(self.job.battery);
        budget.map_or(f64::INFINITY, |budget| self.usable(budget))
    }

    fn ports(&self, robot: &PlacedRobot<usize>, transits: &Transits<'_>) -> RobotPorts {
        RobotPorts {
            start: transits.terminal(robot.start),
            dock: transits.terminal(robot.dock),
            finish: robot.finish().map(|finish| transits.terminal(finish)),
            battery_left: robot.battery_left.map(|left| (1e3 * self.usable(left)) as i64),
        }
    }

    /// Strips that are short beside a trip, and shorter still where a trip can barely hold them.
    fn cut(&self, path: &Path, whole: f64) -> Result<Vec<Path>> {
        let (job, machine) = (self.job, self.route.region.space.machine);
        let terminals = &self.fleet.terminals;
        let finest = machine.drive.driving(machine.tool.spacing()).max(whole / MOST_STRIPS);
        let size = |shortest, longest| StripSize {
            shortest,
            longest_lap: longest,
            longest_lane: longest,
            mixed: true,
        };
        let trip =
            (whole / self.fleet.robots.len() as f64).min(job.battery.unwrap_or(f64::INFINITY));
        let longest = (trip / STRIPS_A_TRIP).max(finest);
        let coarse =
            strips(path, machine.drive, size((whole / USUAL_STRIPS).min(longest / 2.0), longest));
        let Some(battery) = job.battery.filter(|_| job.trips.is_none()) else { return Ok(coarse) };

        let transits = Transits::new(self.route.roadmap, &coarse, terminals);
        // Not even a first or a last trip, which need go only one way, would get to these.
        let is_hopeless = |&task: &usize| {
            let one_way = |terminal| transits.transit(transits.terminal(terminal), 2 * task as u32);
            self.round_trip(&transits, task) > self.usable(battery)
                && (0..terminals.len()).map(one_way).min().unwrap_or(0) as f64 / 1e3
                    > battery + machine.u_turn()
        };
        let hopeless: Vec<_> = (0..coarse.len()).filter(is_hopeless).collect();
        if !hopeless.is_empty() {
            return Err(self.too_far(&coarse, &transits, &hopeless));
        }
        self.admit_trips(whole)?;
        let mut cut = self.with_round_trips(coarse);
        while cut.len() < 2 * MOST_STRIPS as usize
            && self.halve_over(&mut cut, self.usable(battery))
        {
            // One crumb that is out of reach settles it, and the rest need not be cut up.
            let is_lost =
                |(strip, seconds): &(Path, f64)| *seconds > battery && self.halves(strip).is_none();
            if cut.iter().any(is_lost)
                && self
                    .fleet
                    .robots
                    .iter()
                    .all(|robot| robot.start == robot.dock && robot.finish() == Some(robot.dock))
            {
                break;
            }
        }
        Ok(cut.into_iter().map(|(strip, _)| strip).collect())
    }

    fn halves(&self, strip: &Path) -> Option<[Path; 2]> {
        strip.halves(FINEST * self.route.region.space.spacing())
    }

    /// Each strip with the seconds of a trip for it alone.
    fn with_round_trips(&self, strips: Vec<Path>) -> Vec<(Path, f64)> {
        let transits = Transits::new(self.route.roadmap, &strips, &self.fleet.terminals);
        let seconds: Vec<_> =
            (0..strips.len()).map(|task| self.round_trip(&transits, task)).collect();
        strips.into_iter().zip(seconds).collect()
    }

    /// Halves the strips whose trips take over `limit` seconds, and tells whether any could be.
    fn halve_over(&self, strips: &mut Vec<(Path, f64)>, limit: f64) -> bool {
        let halves: Vec<_> = strips
            .iter()
            .map(|(strip, seconds)| self.halves(strip).filter(|_| *seconds > limit))
            .collect();
        let mut new =
            self.with_round_trips(halves.iter().flatten().flatten().cloned().collect()).into_iter();
        let (old, changed) = (std::mem::take(strips), new.len() > 0);
        for (strip, halves) in old.into_iter().zip(halves) {
            match halves {
                Some(_) => strips.extend(new.by_ref().take(2)),
                None => strips.push(strip),
            }
        }
        changed
    }

    /// The seconds of a trip for this task alone, from the best dock.
    fn round_trip(&self, transits: &Transits<'_>, task: usize) -> f64 {
        let from = |robot: &PlacedRobot<usize>| {
            let ways = [0, 1]
                .map(|end| transits.transit(transits.terminal(robot.dock), 2 * task as u32 + end));
            ways[0] + transits.service(task) + ways[1]
        };
        self.fleet.robots.iter().map(from).min().unwrap_or(0) as f64 / 1e3
    }
}
