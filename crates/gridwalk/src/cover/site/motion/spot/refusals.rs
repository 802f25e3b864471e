//! Says why a battery does not do, whether that is proved, and what size would.

use std::f64::consts::PI;

use geo::Coord;

use super::sharing::{MOST_STRIPS, Sharing};
use crate::cover::routing::Costs;
use crate::cover::site::bound::{driving_times, round_trip_time};
use crate::cover::site::coverage::DoneLines;
use crate::cover::site::links::straight::Transits;
use crate::cover::site::messages::{no_trip, no_way, stranded};
use crate::cover::site::route::Polyline;
use crate::error::Error;
use crate::geometry::distance_to;
use crate::plan::{PlacedRobot, rules};

/// Strips whose trips take this share of the longest are halved along with it.
const HALVED_TOGETHER: f64 = 0.98;
/// A trip that comes back to where it began turns half round, less what rounding may hide.
const LEAST_LOOP_TURN: f64 = 0.975 * PI;

impl Sharing<'_> {
    /// The seconds of the transit between two terminals.
    fn between(transits: &Transits<'_>, from: usize, to: Option<usize>) -> f64 {
        let way = |to| transits.transit(transits.terminal(from), transits.terminal(to));
        to.filter(|&to| to != from).map_or(0, way) as f64 / 1e3
    }

    /// A battery that does for every strip and every way between terminals.
    fn enough(&self, strips: &[Polyline], transits: &Transits<'_>) -> f64 {
        let ways = self.fleet.robots.iter().flat_map(|robot| {
            [Some(robot.start), robot.finish()]
                .map(|terminal| Self::between(transits, robot.dock, terminal))
        });
        ways.fold(self.longest_round_trip(strips), f64::max)
    }

    /// The seconds of the longest trip for a crumb of `strips`. A trip for a half takes no longer
    /// than one for the whole, so only the longest are halved.
    fn longest_round_trip(&self, strips: &[Polyline]) -> f64 {
        let mut strips = self.with_round_trips(strips.to_vec());
        loop {
            let (longest, seconds) = match strips.iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((strip, seconds)) => (strip, *seconds),
                None => return 0.0,
            };
            if self.halves(longest).is_none() || strips.len() > 4 * MOST_STRIPS as usize {
                return seconds;
            }
            self.halve_over(&mut strips, HALVED_TOGETHER * seconds);
        }
    }

    fn places(&self) -> Vec<Coord> {
        self.fleet.terminals.iter().map(|terminal| terminal.at).collect()
    }

    pub(super) fn too_far(
        &self,
        strips: &[Polyline],
        transits: &Transits<'_>,
        left: &[usize],
    ) -> Error {
        let (region, battery) = (self.route.region, self.job.battery);
        let machine = region.space.machine;
        let trips = left.iter().map(|&task| (self.round_trip(transits, task), task));
        let farthest =
            trips.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, task)| strips[task].points[0]);
        let spot = farthest.and_then(|point| region.nearest_place(point));
        let Some(((spot, _), battery)) = spot.zip(battery) else { return no_way() };
        let times = driving_times(region.space, spot, machine.tool.width(), &self.places());
        let least = |robot: &PlacedRobot<usize>| {
            let last = robot.finish().map_or(0.0, |finish| times[finish]);
            let there = times[robot.start].min(times[robot.dock]);
            let loops = robot.start == robot.dock && robot.finish() == Some(robot.dock);
            let turning =
                if loops && there > 0.0 { machine.drive.turning(LEAST_LOOP_TURN) } else { 0.0 };
            let dock = self.fleet.terminals[robot.dock].at;
            let exact = if loops {
                round_trip_time(region.space, dock, spot, machine.tool.width())
            } else {
                0.0
            };
            exact.max(there + last.min(times[robot.dock]) + turning)
        };
        let least = self.fleet.robots.iter().map(least).fold(f64::INFINITY, f64::min);
        let (place, enough) =
            (self.frame.to_position(spot), self.budget.advice(self.enough(strips, transits)));
        let way_out =
            format!("a battery of {enough} s would do, or limit the trips to cover only a part");
        let reserve = match self.job.reserve {
            0.0 => String::new(),
            share => format!(", and {:.0}% is held in reserve", 100.0 * share),
        };
        // No trip has to go to ground that earlier work has come near.
        let is_near = |done: &DoneLines| {
            let near = machine.tool.width().max(2.0 * done.reach) + rules::SLACK;
            done.lines.iter().any(|&line| distance_to(line, spot) <= near)
        };
        let error = if self.budget.rules_out(least, battery) && !self.route.done.iter().any(is_near)
        {
            Error::impossible(format!(
                "a battery of {battery} s is too small: a trip to the ground at {place} takes over {} s{reserve}; {way_out}",
                (least + machine.drive.per_trip()).floor()
            ))
        } else {
            no_trip(battery, place, enough)
        };
        error.about("battery")
    }

    /// For the region's robot at `index`.
    pub(super) fn stranded(
        &self,
        index: usize,
        strips: &[Polyline],
        transits: &Transits<'_>,
    ) -> Error {
        let (job, space, places) = (self.job, self.route.region.space, self.places());
        let (robot, number) = (self.fleet.robots[index], self.fleet.numbers[index]);
        let Some(battery) = job.battery else { return no_way() };
        let from = |terminal: usize| driving_times(space, places[terminal], 0.0, &places);
        let to_end = |times: &[f64]| robot.finish().map_or(0.0, |finish| times[finish]);
        let (first, from_start) = (robot.battery_left.unwrap_or(battery), from(robot.start));
        let no_recharge = job.trips == Some(1)
            || self.budget.rules_out(from_start[robot.dock], first)
            || self.budget.rules_out(to_end(&from(robot.dock)), battery);
        let direct = Self::between(transits, robot.start, robot.finish());
        let to_dock = Self::between(transits, robot.start, Some(robot.dock));
        let (setting, enough) = match robot.battery_left {
            Some(_) if job.trips == Some(1) => ("battery-left", direct),
            Some(left) if to_dock > self.budget.usable(left) => {
                ("battery-left", direct.min(to_dock))
            }
            _ => ("battery", direct.max(self.enough(strips, transits))),
        };
        let enough = self.budget.advice(enough);
        let error = match self.budget.rules_out(to_end(&from_start), first) && no_recharge {
            true => Error::impossible(format!(
                "robot {number} cannot get to its end on its battery, even with no work; {enough} s would do"
            )),
            false => stranded(number, enough),
        };
        error.about(setting)
    }
}
