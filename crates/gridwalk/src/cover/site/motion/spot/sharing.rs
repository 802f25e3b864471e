//! Shares strips between robots and trips in whatever order and direction is quickest.

use super::fastest::{FastestRoute, MissedGround};
use crate::Search;
use crate::cover::routing::fleet::{Fleet, RobotPorts, Shares, Stranded};
use crate::cover::routing::{Costs, Trip};
use crate::cover::site::coverage::scan_heading;
use crate::cover::site::fleet::RegionFleet;
use crate::cover::site::links::straight::Transits;
use crate::cover::site::messages::no_way;
use crate::cover::site::region_job::RegionJob;
use crate::cover::site::route::{Polyline, StripSize, strips};
use crate::cover::site::trips::{Budget, FINEST_PIECE};
use crate::cover::site::tuning;
use crate::error::Result;
use crate::geometry::Vector;
use crate::limits;
use crate::plan::{PlacedRobot, SiteJob};
use crate::site::Frame;

/// The shares of the progress at which the strips are shared out, and the trips are ordered.
const SHARED: f64 = 0.6;
const ORDERED: f64 = 0.7;
/// Ordering and polishing the trips get this share of the work that the whole route had.
const TRIP_WORK: f64 = 0.125;
/// A trip with a smaller share of the strips is not worth ordering again.
const LEAST_TO_REORDER: f64 = 0.02;
/// The fewest strips in a trip, so that they can be shared evenly.
const STRIPS_A_TRIP: f64 = 12.0;
/// The most strips that a route is cut into.
pub(super) const MOST_STRIPS: f64 = 50_000.0;
/// Short stretches are joined until a route has about this many strips.
const USUAL_STRIPS: f64 = 1500.0;
/// The value of a strip that sweeps a square of a lane's spacing.
const SQUARE_VALUE: f64 = 100.0;

pub(super) struct Sharing<'a> {
    pub route: &'a FastestRoute<'a>,
    pub fleet: &'a RegionFleet,
    pub job: &'a SiteJob,
    pub frame: Frame,
    pub budget: Budget<'a>,
}

impl<'a> Sharing<'a> {
    pub fn new(region: &RegionJob<'a>, route: &'a FastestRoute<'a>) -> Self {
        let RegionJob { fleet, job, frame, .. } = *region;
        Self { route, fleet, job, frame, budget: Budget::new(region) }
    }

    /// Each robot's trips, with the strips in any order. Given the ground `missed`, they are polished.
    pub fn share(
        &self,
        path: Polyline,
        missed: Option<MissedGround>,
        search: &Search<'_>,
    ) -> Result<Vec<Vec<Polyline>>> {
        let (job, space, robots) = (self.job, self.route.region.space, &self.fleet.robots);
        let whole = path.seconds(space.machine.drive);
        let strips = self.cut(&path, whole)?;
        let counted = || {
            let heading = scan_heading(path.swept(), 0.0);
            let mut swept =
                self.route.region.scanlines(self.route.done, heading, tuning::SCANLINES_TO_SEARCH);
            swept.sweep(path.swept());
            swept
        };
        let mut rest = missed.as_ref().map_or_else(counted, |missed| missed.coverage.swept.clone());
        let value = |strip: &Polyline| {
            let before = rest.missed();
            rest.replace(&strip.swept().collect::<Vec<_>>(), &[]);
            1 + ((rest.missed() - before) / space.spacing().powi(2) * SQUARE_VALUE) as i64
        };
        let mut values: Vec<_> = strips.iter().rev().map(value).collect();
        values.reverse();

        let transits = Transits::new(self.route.roadmap, &strips, &self.fleet.terminals);
        let ports = self.ports(&transits);
        let fleet = self.fleet(&transits, &ports, &values);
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
                let (from, to) = robot.ends_of_trip(number, trips.len());
                let path = transits.drive(from, trip, to).ok_or_else(no_way)?;
                let share = trip.len() as f64 / strips.len() as f64;
                let stage = search.part(paths.len() as u64).stage(SHARED, ORDERED);
                paths.push((
                    self.reordered(path, (from, to), share, &stage)?,
                    self.budget.of_trip(robot, number),
                ));
            }
        }
        let (effort, stage) = (TRIP_WORK * self.route.effort, search.stage(ORDERED, 1.0));
        let paths = match missed.filter(|_| left.is_empty()) {
            Some(mut missed) => self.route.polish(paths, &mut missed, effort, &stage),
            None => paths.into_iter().map(|(path, _)| path).collect(),
        };
        if let ([only], true) = (&robots[..], left.is_empty()) {
            let fewer = self.in_fewer_trips(only, &paths, &search.part(u64::MAX));
            return Ok(vec![fewer.unwrap_or(paths)]);
        }
        let mut paths = paths.into_iter();
        Ok(trips.iter().map(|trips| paths.by_ref().take(trips.len()).collect()).collect())
    }

    /// Ordering and polishing make room in the trips, which may now hold the work of the shortest.
    fn in_fewer_trips(
        &self,
        robot: &PlacedRobot<usize>,
        trips: &[Polyline],
        search: &Search<'_>,
    ) -> Option<Vec<Polyline>> {
        let machine = self.route.region.space.machine;
        let work = |trip: &Polyline| {
            machine.drive.driving(trip.swept().map(|line| line.delta().norm()).sum())
        };
        let (shortest, least) =
            trips.iter().map(work).enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let room = |number: usize| {
            self.budget.of_trip(robot, number) - trips[number].seconds(machine.drive)
        };
        if trips.len() < 2
            || (0..trips.len()).filter(|&number| number != shortest).map(room).sum::<f64>() < least
        {
            return None;
        }
        let longest = machine.drive.driving(machine.tool.spacing()).max(least / STRIPS_A_TRIP);
        let size = StripSize {
            shortest: longest / 2.0,
            longest_lap: longest,
            longest_lane: longest,
            mixed: true,
        };
        let (mut all, mut ports) = (Vec::new(), Vec::<Trip>::new());
        for trip in trips {
            let first = all.len() as u32;
            all.extend(strips(trip, machine.drive, size));
            ports.push((first..all.len() as u32).map(|task| 2 * task).collect());
        }
        if all.len() > MOST_STRIPS as usize {
            return None;
        }
        let transits = Transits::new(self.route.roadmap, &all, &self.fleet.terminals);
        let (robots, values) = (self.ports(&transits), vec![1; all.len()]);
        let fleet = self.fleet(&transits, &robots, &values);
        // A transit that polishing had shortened may now be longer, so the last tasks may have to go.
        let count = ports.len();
        for (number, trip) in ports.iter_mut().enumerate() {
            let (from, to) = robot.ends_of_trip(number, count);
            let seconds = |trip: &Trip| {
                fleet.trip_cost(transits.terminal(from), trip, to.map(|to| transits.terminal(to)))
                    as f64
                    / 1e3
            };
            while seconds(trip) > self.budget.of_trip(robot, number) - 1e-3 {
                trip.pop()?;
            }
        }
        let steps = tuning::sharing_steps(all.len()) * self.route.effort;
        let Shares { trips: mut shares, left } = fleet.improve(&[ports], search, steps as u64);
        let fewer = shares.pop().filter(|fewer| left.is_empty() && fewer.len() < trips.len())?;
        let drive = |(number, trip): (usize, &Trip)| {
            let (from, to) = robot.ends_of_trip(number, fewer.len());
            transits.drive(from, trip, to)
        };
        fewer.iter().enumerate().map(drive).collect()
    }

    fn fleet<'b>(
        &self,
        costs: &'b Transits<'b>,
        robots: &'b [RobotPorts],
        values: &'b [i64],
    ) -> Fleet<'b, Transits<'b>> {
        let battery = self.job.battery.map(|battery| (1e3 * self.budget.usable(battery)) as i64);
        Fleet { costs, robots, battery, trips: self.job.trips, values }
    }

    /// The trip in a quicker order, if it has enough of a `share` of the work to be worth a search.
    fn reordered(
        &self,
        path: Polyline,
        ends: (usize, Option<usize>),
        share: f64,
        search: &Search<'_>,
    ) -> Result<Polyline> {
        if share < LEAST_TO_REORDER || search.is_over() {
            return Ok(path);
        }
        let effort = TRIP_WORK * self.route.effort * share.sqrt();
        let other =
            FastestRoute { ends, ..*self.route }.rejoin(&path, Vec::new(), effort, search)?;
        let seconds = |path: &Polyline| path.seconds(self.route.region.space.machine.drive);
        Ok(if seconds(&other) < seconds(&path) { other } else { path })
    }

    fn ports(&self, transits: &Transits<'_>) -> Vec<RobotPorts> {
        let ports = |robot: &PlacedRobot<usize>| RobotPorts {
            start: transits.terminal(robot.start),
            dock: transits.terminal(robot.dock),
            finish: robot.finish().map(|finish| transits.terminal(finish)),
            battery_left: robot.battery_left.map(|left| (1e3 * self.budget.usable(left)) as i64),
        };
        self.fleet.robots.iter().map(ports).collect()
    }

    /// Strips that are short beside a trip, and shorter still where a trip can barely hold them.
    fn cut(&self, path: &Polyline, whole: f64) -> Result<Vec<Polyline>> {
        let (job, machine) = (self.job, self.route.region.space.machine);
        let terminals = &self.fleet.terminals;
        let finest = machine.drive.driving(machine.tool.spacing()).max(whole / MOST_STRIPS);
        let size = |shortest, longest| StripSize {
            shortest,
            longest_lap: longest,
            longest_lane: longest,
            mixed: true,
        };
        let longest = (self.budget.usual_trip(whole) / STRIPS_A_TRIP).max(finest);
        let coarse =
            strips(path, machine.drive, size((whole / USUAL_STRIPS).min(longest / 2.0), longest));
        let Some(battery) = job.battery.filter(|_| job.trips.is_none()) else { return Ok(coarse) };

        let transits = Transits::new(self.route.roadmap, &coarse, terminals);
        // Not even a first or a last trip, which need go only one way, would get to these.
        let is_hopeless = |&task: &usize| {
            let one_way = |terminal| transits.transit(transits.terminal(terminal), 2 * task as u32);
            self.round_trip(&transits, task) > self.budget.usable(battery)
                && (0..terminals.len()).map(one_way).min().unwrap_or(0) as f64 / 1e3
                    > job.less_reserve(battery) + machine.u_turn()
        };
        let hopeless: Vec<_> = (0..coarse.len()).filter(is_hopeless).collect();
        if !hopeless.is_empty() {
            return Err(self.too_far(&coarse, &transits, &hopeless));
        }
        self.budget.admit_trips(whole)?;
        let mut cut = self.with_round_trips(coarse);
        while cut.len() < 2 * MOST_STRIPS as usize
            && self.halve_over(&mut cut, self.budget.usable(battery))
        {
            // One crumb that is out of reach settles it, and the rest need not be cut up.
            let is_lost = |(strip, seconds): &(Polyline, f64)| {
                *seconds > job.less_reserve(battery) && self.halves(strip).is_none()
            };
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

    pub(super) fn halves(&self, strip: &Polyline) -> Option<[Polyline; 2]> {
        strip.halves(FINEST_PIECE * self.route.region.space.spacing())
    }

    /// Each strip with the seconds of a trip for it alone.
    pub(super) fn with_round_trips(&self, strips: Vec<Polyline>) -> Vec<(Polyline, f64)> {
        let transits = Transits::new(self.route.roadmap, &strips, &self.fleet.terminals);
        let seconds: Vec<_> =
            (0..strips.len()).map(|task| self.round_trip(&transits, task)).collect();
        strips.into_iter().zip(seconds).collect()
    }

    /// Halves the strips whose trips take over `limit` seconds, and tells whether any could be.
    pub(super) fn halve_over(&self, strips: &mut Vec<(Polyline, f64)>, limit: f64) -> bool {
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
    pub(super) fn round_trip(&self, transits: &Transits<'_>, task: usize) -> f64 {
        let from = |robot: &PlacedRobot<usize>| {
            let ways = [0, 1]
                .map(|end| transits.transit(transits.terminal(robot.dock), 2 * task as u32 + end));
            ways[0] + transits.service(task) + ways[1]
        };
        self.fleet.robots.iter().map(from).min().unwrap_or(0) as f64 / 1e3
    }
}
