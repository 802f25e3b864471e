//! Shares a region's tour between its robots and their trips.

use geo::Coord;

use super::bound::driving_times;
use super::path::Path;
use super::strips::{Grain, strips};
use super::tour::{Ledger, Tour, no_way};
use super::transits::Transits;
use crate::Search;
use crate::cover::routing::fleet::{Fleet, Shares, Shift, Stranded};
use crate::cover::routing::{Costs, Trip};
use crate::error::{Error, Result};
use crate::limits;
use crate::site::Frame;

/// A robot's duty, as numbers of berths.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub robot: usize,
    pub start: usize,
    pub dock: usize,
    pub finish: Option<usize>,
    pub battery_left: Option<f64>,
}

/// The robots of one region.
pub(super) struct Crew<'a> {
    pub tour: &'a Tour<'a>,
    pub members: &'a [Member],
    pub frame: Frame,
}

impl Crew<'_> {
    /// Each member's trips.
    pub fn share(
        &self,
        path: Path,
        mut ledger: Ledger,
        search: &Search<'_>,
    ) -> Result<Vec<Vec<Path>>> {
        let (job, terrain) = (self.tour.job, self.tour.region.terrain);
        let whole = terrain.pace.seconds(&path.points);
        if let [only] = self.members
            && whole <= self.budget(only, 0)
        {
            return Ok(vec![vec![path]]);
        }
        let strips = self.cut(&path, whole)?;
        let mut rest = ledger.coverage.swept.clone();
        let value = |strip: &Path| {
            let before = rest.missed();
            rest.replace(&strip.swept().collect::<Vec<_>>(), &[]);
            1 + ((rest.missed() - before) / terrain.spacing().powi(2) * 100.0) as i64
        };
        let mut values: Vec<_> = strips.iter().rev().map(value).collect();
        values.reverse();

        let transits = Transits::new(self.tour.roadmap, &strips, self.tour.berths);
        let robots: Vec<_> =
            self.members.iter().map(|member| self.shift(member, &transits)).collect();
        let battery = job.battery.map(|battery| (1e3 * self.usable(battery)) as i64);
        let fleet =
            Fleet { costs: &transits, robots: &robots, battery, trips: job.trips, values: &values };
        let order: Trip = (0..strips.len() as u32).map(|task| 2 * task).collect();
        let steps = (100.0 * strips.len() as f64).min(40_000.0) * self.tour.effort;
        let Shares { trips, left } = fleet
            .share(&order, &search.stage(0.0, 0.6), steps as u64)
            .map_err(|Stranded(member)| self.stranded(&self.members[member], &transits))?;
        if job.trips.is_none() && !left.is_empty() {
            return Err(self.too_far(&strips, &transits, &left));
        }
        limits::TRIPS.admit(trips.iter().map(|trips| trips.len() as u64).sum())?;

        let mut paths = Vec::new();
        for (member, trips) in self.members.iter().zip(&trips) {
            for (number, trip) in trips.iter().enumerate() {
                let from = if number == 0 { member.start } else { member.dock };
                let to = if number + 1 == trips.len() { member.finish } else { Some(member.dock) };
                let path = transits.drive(from, trip, to).ok_or_else(no_way)?;
                let share = trip.len() as f64 / strips.len() as f64;
                let stage = search.part(paths.len() as u64).stage(0.6, 0.7);
                paths.push((
                    self.reordered(path, (from, to), share, &stage)?,
                    self.budget(member, number),
                ));
            }
        }
        let paths = match left.is_empty() {
            true => self.tour.polish(
                paths,
                &mut ledger,
                self.tour.effort / 8.0,
                &search.stage(0.7, 1.0),
            ),
            false => paths.into_iter().map(|(path, _)| path).collect(),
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
        if share < 0.02 || search.is_over() {
            return Ok(path);
        }
        let effort = self.tour.effort * share.sqrt() / 8.0;
        let other = Tour { ends, ..*self.tour }.rejoin(&path, Vec::new(), effort, search)?;
        let seconds = |path: &Path| self.tour.region.terrain.pace.seconds(&path.points);
        Ok(if seconds(&other) < seconds(&path) { other } else { path })
    }

    /// A budget less a reserve for the rounding of a stored route's corners.
    fn usable(&self, budget: f64) -> f64 {
        (0.9995 * budget - 0.01 * self.tour.job.turn_time).max(0.0)
    }

    fn budget(&self, member: &Member, trip: usize) -> f64 {
        let budget = member.battery_left.filter(|_| trip == 0).or(self.tour.job.battery);
        budget.map_or(f64::INFINITY, |budget| self.usable(budget))
    }

    fn shift(&self, member: &Member, transits: &Transits<'_>) -> Shift {
        Shift {
            start: transits.terminal(member.start),
            dock: transits.terminal(member.dock),
            finish: member.finish.map(|finish| transits.terminal(finish)),
            battery_left: member.battery_left.map(|left| (1e3 * self.usable(left)) as i64),
        }
    }

    /// Strips that are short beside a trip, and shorter still where a trip can barely get to them.
    fn cut(&self, path: &Path, whole: f64) -> Result<Vec<Path>> {
        let (job, terrain) = (self.tour.job, self.tour.region.terrain);
        let lane = terrain.spacing() * terrain.pace.per_metre;
        let trip = (whole / self.members.len() as f64).min(job.battery.unwrap_or(f64::INFINITY));
        let longest = (trip / 12.0).max(lane).max(whole / 50_000.0);
        let shortest = (whole / 1500.0).min(longest / 2.0);
        let grain = Grain { shortest, longest_lap: longest, longest_lane: longest, mixed: true };
        let coarse = strips(path, terrain.pace, grain);
        let Some(battery) = job.battery.filter(|_| job.trips.is_none()) else { return Ok(coarse) };

        let transits = Transits::new(self.tour.roadmap, &coarse, self.tour.berths);
        let longest = lane.max(whole / 50_000.0);
        let fine =
            Grain { shortest: 0.0, longest_lap: longest, longest_lane: longest, mixed: true };
        let (mut cut, mut hopeless) = (Vec::new(), Vec::new());
        for (task, strip) in coarse.iter().enumerate() {
            let round_trip = self.round_trip(&transits, task);
            if round_trip <= self.usable(battery) {
                cut.push(strip.clone());
                continue;
            }
            // Not even a first or a last trip, which need go only one way, would get there.
            let one_way = |berth| transits.transit(transits.terminal(berth), 2 * task as u32);
            let nearest = (0..self.tour.berths.len()).map(one_way).min().unwrap_or(0);
            hopeless.extend((nearest as f64 / 1e3 > battery + terrain.u_turn()).then_some(task));
            cut.extend(strips(strip, terrain.pace, fine));
        }
        if !hopeless.is_empty() {
            return Err(self.too_far(&coarse, &transits, &hopeless));
        }
        limits::TRIPS
            .admit((whole / battery.max(lane) / 2.0) as u64)
            .map_err(|e| e.about("battery"))?;
        Ok(cut)
    }

    /// The seconds of a trip for this task alone, from the best dock.
    fn round_trip(&self, transits: &Transits<'_>, task: usize) -> f64 {
        let from = |member: &Member| {
            let ways = [0, 1]
                .map(|end| transits.transit(transits.terminal(member.dock), 2 * task as u32 + end));
            ways[0] + transits.service(task) + ways[1]
        };
        self.members.iter().map(from).min().unwrap_or(0) as f64 / 1e3
    }

    /// The seconds of the transit between two berths.
    fn between(transits: &Transits<'_>, from: usize, to: Option<usize>) -> f64 {
        let way = |to| transits.transit(transits.terminal(from), transits.terminal(to));
        to.filter(|&to| to != from).map_or(0, way) as f64 / 1e3
    }

    /// A battery that does for every strip and every way between berths.
    fn enough(&self, transits: &Transits<'_>) -> f64 {
        let tasks = (0..transits.tasks()).map(|task| self.round_trip(transits, task));
        let ways = self.members.iter().flat_map(|member| {
            [Some(member.start), member.finish]
                .map(|berth| Self::between(transits, member.dock, berth))
        });
        // Another battery cuts the tour elsewhere, where the turns to and from a strip may be worse.
        let turns = 2.0 * self.tour.region.terrain.u_turn();
        (1.02 * tasks.chain(ways).fold(0.0, f64::max) + turns).ceil()
    }

    fn places(&self) -> Vec<Coord> {
        self.tour.berths.iter().map(|berth| berth.at).collect()
    }

    fn too_far(&self, strips: &[Path], transits: &Transits<'_>, left: &[usize]) -> Error {
        let (region, battery) = (self.tour.region, self.tour.job.battery);
        let trips = left.iter().map(|&task| (self.round_trip(transits, task), task));
        let farthest =
            trips.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, task)| strips[task].points[0]);
        let spot = farthest.and_then(|point| region.nearest_stand(point));
        let Some(((spot, _), battery)) = spot.zip(battery) else { return no_way() };
        let times = driving_times(region.terrain, spot, region.terrain.tool_width, &self.places());
        let least = |member: &Member| {
            let last = member.finish.map_or(0.0, |finish| times[finish]);
            let there = times[member.start].min(times[member.dock]);
            // A trip that goes somewhere and comes back to where it began turns half round at least.
            let loops = member.start == member.dock && member.finish == Some(member.dock);
            let turning = if loops && there > 0.0 { 1.95 * self.tour.job.turn_time } else { 0.0 };
            there + last.min(times[member.dock]) + turning
        };
        let least = self.members.iter().map(least).fold(f64::INFINITY, f64::min);
        let (place, enough) = (self.frame.to_position(spot), self.enough(transits));
        let way_out =
            format!("a battery of {enough} s would do, or limit the trips to cover only a part");
        let error = if exceeds(least, battery) {
            Error::impossible(format!(
                "a battery of {battery} s is too small: a trip to the ground at {place} takes over {} s; {way_out}",
                least.floor()
            ))
        } else {
            Error::undecided(format!(
                "no trip within a battery of {battery} s was found for the ground at {place}; {way_out}"
            ))
        };
        error.about("battery")
    }

    fn stranded(&self, member: &Member, transits: &Transits<'_>) -> Error {
        let (job, places) = (self.tour.job, self.places());
        let Some(battery) = job.battery else { return no_way() };
        let from =
            |berth: usize| driving_times(self.tour.region.terrain, places[berth], 0.0, &places);
        let to_end = |times: &[f64]| member.finish.map_or(0.0, |finish| times[finish]);
        let (first, from_start) = (member.battery_left.unwrap_or(battery), from(member.start));
        let no_recharge = job.trips == Some(1)
            || exceeds(from_start[member.dock], first)
            || exceeds(to_end(&from(member.dock)), battery);
        let direct = Self::between(transits, member.start, member.finish);
        let to_dock = Self::between(transits, member.start, Some(member.dock));
        let (setting, enough) = match member.battery_left {
            Some(_) if job.trips == Some(1) => ("battery-left", direct),
            Some(left) if to_dock > self.usable(left) => ("battery-left", direct.min(to_dock)),
            _ => ("battery", direct.max(self.enough(transits))),
        };
        let (robot, enough) = (member.robot, (1.02 * enough + 0.01 * job.turn_time).ceil());
        let error = match exceeds(to_end(&from_start), first) && no_recharge {
            true => Error::impossible(format!(
                "robot {robot} cannot get to its end on its battery, even with no work; {enough} s would do"
            )),
            false => Error::undecided(format!(
                "no way was found for robot {robot} to get to its end on its battery; {enough} s would do"
            )),
        };
        error.about(setting)
    }
}

/// Whether no check would let a trip of so many seconds pass on this budget.
fn exceeds(seconds: f64, budget: f64) -> bool {
    seconds > 1.001 * budget + 0.2
}
