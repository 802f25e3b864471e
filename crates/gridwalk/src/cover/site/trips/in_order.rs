//! Shares strips between robots and trips without changing their order or direction.
//!
//! Each robot takes one run of the strips. Bisection finds the lowest makespan at which they get
//! through all, and dynamic programming (Prins's split) cuts each run into trips.

use std::ops::Range;

use super::budget::Budget;
use super::pieces::Pieces;
use crate::cover::site::links::{Linker, TerminalStop};
use crate::cover::site::region_job::RegionJob;
use crate::cover::site::route::{Move, StretchKind};
use crate::geometry::Vector;

/// A trip would rather be this share of its time longer than end within a strip, or within an area.
const BROKEN_STRIP: f64 = 0.1;
const BROKEN_AREA: f64 = 0.05;
/// The ends of a trip that are tried, from the furthest that fits its budget back.
const ENDS_TRIED: usize = 24;
/// A load is all but used up before the next is mixed.
const ENDS_WITH_A_TANK: usize = 3;
const BISECTIONS: usize = 24;

/// The pieces left out, and the makespan.
type Score = (usize, f64);

/// Where a trip ends, as the number of the first piece that it leaves; and its seconds.
type End = (usize, f64);

pub(super) struct InOrder<'a, L> {
    region: &'a RegionJob<'a>,
    pieces: &'a Pieces<'a, L>,
}

impl<'a, L: Linker> InOrder<'a, L> {
    pub fn new(region: &'a RegionJob<'a>, pieces: &'a Pieces<'a, L>) -> Self {
        Self { region, pieces }
    }

    /// The pieces of each robot's trips; `None` if no way was found to keep the order.
    pub fn shares(&self) -> Option<Vec<Vec<Range<usize>>>> {
        self.runs()?.into_iter().enumerate().map(|(robot, run)| self.trips(robot, run)).collect()
    }

    fn budget(&self, robot: usize, trip: usize) -> f64 {
        Budget::new(self.region).of_trip(&self.region.fleet.robots[robot], trip)
    }

    /// The pieces of each robot.
    fn runs(&self) -> Option<Vec<Range<usize>>> {
        let (robots, pieces) = (self.pieces.linker.robots(), &self.pieces.all);
        let nearest = |&robot: &usize| {
            let distance = |piece: &usize| {
                (pieces[*piece].course.start().at - robots[robot].start.place).norm()
            };
            // Laps pass everywhere, so only the lanes tell where a robot belongs.
            let lanes = (0..pieces.len()).filter(|&piece| !pieces[piece].course.is_lap());
            lanes.min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        let mut turns: Vec<usize> = (0..robots.len()).collect();
        turns.sort_by_cached_key(nearest);
        let mut best = self.balanced(&turns);
        for place in 1..robots.len() {
            turns.swap(place - 1, place);
            match self.balanced(&turns) {
                Some(other) if best.as_ref().is_none_or(|best| other.0 < best.0) => {
                    best = Some(other)
                }
                _ => turns.swap(place - 1, place),
            }
        }
        let ((left_out, _), runs) = best?;
        (left_out == 0 || self.region.job.trips.is_some()).then_some(runs)
    }

    /// Each robot's run, where they take these `turns`.
    fn balanced(&self, turns: &[usize]) -> Option<(Score, Vec<Range<usize>>)> {
        let pieces = &self.pieces.all;
        let rooms = pieces.chunk_by(|a, b| a.area == b.area).count();
        let has_whole_rooms = self.region.has_whole_rooms && rooms >= turns.len();
        let room_start = |end: usize| {
            pieces.get(end).map_or(end, |next| pieces.partition_point(|it| it.area < next.area))
        };
        let within = |limit: f64| {
            let (mut runs, mut next, mut makespan) = (vec![0..0; turns.len()], 0, 0f64);
            for &robot in turns {
                let (end, seconds) = self.furthest(robot, next, limit)?;
                let end = if has_whole_rooms { room_start(end).max(next) } else { end };
                (runs[robot], next, makespan) = (next..end, end, makespan.max(seconds));
            }
            Some(((self.pieces.all.len() - next, makespan), runs))
        };
        let (mut best, mut low) = (within(f64::INFINITY)?, 0.0);
        for _ in 0..if turns.len() > 1 { BISECTIONS } else { 0 } {
            let limit = best.0.1.midpoint(low);
            match within(limit) {
                Some(other) if other.0 < best.0 => best = other,
                _ => low = limit,
            }
        }
        Some(best)
    }

    /// How far `robot` gets from piece `first` on within `limit` seconds, filling each trip, and its
    /// time. `None` if it cannot get to its end at all.
    fn furthest(&self, robot: usize, first: usize, limit: f64) -> Option<End> {
        let (stops, all) = (self.pieces.linker.robots()[robot], self.pieces.all.len());
        let (mut best, mut from, mut spent) = (None, first, 0.0);
        for trip in 0..self.region.job.trips.map_or(usize::MAX, |trips| trips as usize) {
            let (origin, budget) = (stops.origin(trip), self.budget(robot, trip));
            // An idle robot gets to its end however long that takes.
            let idle = Some((from, self.pieces.trip(origin, from..from, stops.finish)))
                .filter(|idle| best.is_none() && idle.1 <= budget);
            let last = self.ends(origin, from..all, stops.finish, budget.min(limit - spent)).next();
            if let Some((end, seconds)) =
                last.or(idle).filter(|last| best.is_none_or(|best: End| last.0 > best.0))
            {
                best = Some((end, spent + seconds));
            }
            let Some(dock) = stops.charging() else { break };
            match self.ends(origin, from..all, Some(dock), budget).next() {
                Some((end, seconds))
                    if (end > from || trip == 0)
                        && best.is_none_or(|best| best.0 < all && spent + seconds < limit) =>
                {
                    (from, spent) = (end, spent + seconds);
                }
                _ => break,
            }
        }
        best
    }

    /// Where a trip from `origin` over the first of `pieces` to `goal` can end within `budget`,
    /// the furthest first.
    fn ends(
        &self,
        origin: TerminalStop,
        pieces: Range<usize>,
        goal: Option<TerminalStop>,
        budget: f64,
    ) -> impl Iterator<Item = End> {
        let left =
            pieces.clone().next().map_or(0.0, |first| budget - self.pieces.out(origin, first));
        let (first, starts) = (pieces.start, &self.pieces.starts[pieces.clone()]);
        let begun = starts.partition_point(|start| start - starts[0] < left);
        let begun = begun.min(self.pieces.within_a_load(pieces));
        let trip = move |end| (end, self.pieces.trip(origin, first..end, goal));
        let trips = (first..=first + begun).rev().map(trip);
        trips.filter(move |&(_, seconds)| seconds <= budget && seconds.is_finite())
    }

    /// The trips of `robot` over `run`: as few as can be, and then the quickest and tidiest.
    fn trips(&self, robot: usize, run: Range<usize>) -> Option<Vec<Range<usize>>> {
        /// The trips so far, their seconds with penalties, and the state before the last of them.
        type Arrival = (usize, f64, usize);
        let (stops, pieces) = (self.pieces.linker.robots()[robot], self.pieces);
        let tried = if self.region.job.tank.is_some() { ENDS_WITH_A_TANK } else { ENDS_TRIED };
        // State 0 is the robot's start, and state s is its dock with s − 1 pieces done.
        let mut arrivals: Vec<Option<Arrival>> = vec![None; run.len() + 2];
        arrivals[0] = Some((0, 0.0, 0));
        let (mut last, done) =
            (None::<Arrival>, |state: usize| run.start + state.saturating_sub(1));
        let keep = |known: &mut Option<Arrival>, new: Arrival| {
            if known.is_none_or(|known| (new.0, new.1) < (known.0, known.1)) {
                *known = Some(new);
            }
        };
        for state in 0..arrivals.len() {
            let Some((trips, cost, _)) = arrivals[state] else { continue };
            let (from, origin, budget) =
                (done(state), stops.origin(state), self.budget(robot, state));
            let whole = pieces.trip(origin, from..run.end, stops.finish);
            if whole <= budget && whole.is_finite() {
                keep(&mut last, (trips + 1, cost + whole, state));
            }
            let dock @ Some(_) = stops.charging() else { break };
            let mut ends: Vec<_> =
                self.ends(origin, from..run.end, dock, budget).take(tried).collect();
            let furthest = ends.first().map_or(from, |end| end.0);
            let area_end =
                (from + 1..furthest).rfind(|&end| pieces.all[end].area != pieces.all[end - 1].area);
            let others = area_end.into_iter().chain([from]);
            ends.extend(others.map(|end| (end, pieces.trip(origin, from..end, dock))));
            ends.retain(|&(end, seconds)| {
                seconds <= budget && seconds.is_finite() && end - run.start + 1 > state
            });
            for (end, seconds) in ends {
                let cost = cost + seconds + self.break_penalty(end);
                keep(&mut arrivals[end - run.start + 1], (trips + 1, cost, state));
            }
        }
        let states = std::iter::successors(Some(last?.2), |&state| {
            arrivals[state].filter(|_| state > 0).map(|arrival| arrival.2)
        });
        let mut bounds: Vec<_> = std::iter::once(run.end).chain(states.map(done)).collect();
        bounds.reverse();
        Some(bounds.windows(2).map(|pair| pair[0]..pair[1]).collect())
    }

    /// What it costs to end a trip before this piece.
    fn break_penalty(&self, piece: usize) -> f64 {
        let Some([before, after]) = self.pieces.all.get(piece.saturating_sub(1)..=piece) else {
            return 0.0;
        };
        let is_lane = |step: &Move| step.kind == StretchKind::Lane;
        let begins_lane =
            is_lane(&after.course.0[0]) && !before.course.0.last().is_some_and(is_lane);
        let strip = BROKEN_STRIP * f64::from(after.goes_on && !begins_lane);
        self.pieces.usual_trip * (strip + BROKEN_AREA * f64::from(before.area == after.area))
    }
}
