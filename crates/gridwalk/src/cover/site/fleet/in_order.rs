//! Shares strips between robots and trips without changing their order or direction.
//!
//! Each robot takes one run of the strips. Bisection finds the lowest makespan at which they get
//! through all, and dynamic programming (Prins's split) cuts each run into trips.

use std::ops::Range;

use super::{FINEST, Sharing};
use crate::cover::site::layout::{StripSize, strips};
use crate::cover::site::path::{Path, StretchKind};
use crate::cover::site::pattern::Sequence;
use crate::cover::site::transit::{Router, Stop};
use crate::geometry::Vector;
use crate::plan::PlacedRobot;

/// A lap may be broken at so many points in the time of a trip.
const PARTS_A_TRIP: f64 = 24.0;
/// A trip would rather be this share of its time longer than end within a lap, or within an area.
const BROKEN_LAP: f64 = 0.1;
const BROKEN_AREA: f64 = 0.05;
/// The last so many ends that fit a trip's budget are tried.
const ENDS_TRIED: usize = 24;
const BISECTIONS: usize = 24;
/// Where ground may be left out, a strip is not halved below so many spacings.
const SHORTEST_PART: f64 = 8.0;

/// The pieces left out, and the makespan.
type Score = (usize, f64);

/// A strip, or a part of one.
pub(crate) struct Piece {
    pub path: Path,
    pub seconds: f64,
    pub pass: usize,
    /// Whether a trip that ends before it breaks a strip.
    pub goes_on: bool,
}

pub(crate) struct InOrder<'a> {
    sharing: &'a Sharing<'a>,
    router: &'a Router<'a>,
    pieces: Vec<Piece>,
    /// The seconds from the start of the first piece to the start of each.
    starts: Vec<f64>,
    /// About the time of a trip.
    usual_trip: f64,
}

impl<'a> InOrder<'a> {
    /// `None` if some ground is too far for every robot, and may not be left out.
    pub fn new(sharing: &'a Sharing<'a>, sequence: &'a Sequence<'a>) -> Option<Self> {
        let (router, drive) = (&sequence.router, sequence.router.space().machine.drive);
        let whole: f64 =
            sequence.strips.iter().map(|strip| drive.seconds_along(&strip.points)).sum();
        let usual_trip = sharing.usual_trip(whole);
        let part = (usual_trip / PARTS_A_TRIP).max(drive.driving(router.space().spacing()));
        let size = StripSize {
            shortest: part,
            longest_lap: part,
            longest_lane: f64::INFINITY,
            mixed: true,
        };
        let mut this = Self { sharing, router, pieces: Vec::new(), starts: Vec::new(), usual_trip };
        for (strip, &pass) in sequence.strips.iter().zip(&sequence.passes) {
            for (number, path) in strips(strip, drive, size).into_iter().enumerate() {
                let goes_on = number > 0 && path.kinds[0] != StretchKind::Lane;
                this.add(path, pass, goes_on)?;
            }
        }
        this.timed()
    }

    /// For `pieces` that cannot be cut. `None` if no transit joins two of them.
    pub fn of_pieces(
        sharing: &'a Sharing<'a>,
        router: &'a Router<'a>,
        pieces: Vec<Piece>,
    ) -> Option<Self> {
        let usual_trip = sharing.usual_trip(pieces.iter().map(|piece| piece.seconds).sum());
        Self { sharing, router, pieces, starts: Vec::new(), usual_trip }.timed()
    }

    fn timed(mut self) -> Option<Self> {
        let mut seconds = 0.0;
        for (number, piece) in self.pieces.iter().enumerate() {
            self.starts.push(seconds);
            let next = self.pieces.get(number + 1).map(|next| Stop::start_of(&next.path));
            seconds += piece.seconds
                + next.map_or(0.0, |next| self.router.seconds(Stop::end_of(&piece.path), next));
        }
        seconds.is_finite().then_some(self)
    }

    /// Adds `path` in as few halves as each fit into a trip.
    fn add(&mut self, path: Path, pass: usize, goes_on: bool) -> Option<()> {
        let (machine, job) = (self.router.space().machine, self.sharing.job);
        let seconds = machine.drive.seconds_along(&path.points);
        let fits = |robot: &PlacedRobot<usize>| {
            self.out(robot.dock, &path) + seconds + self.home(&path, Some(robot.dock))
                <= self.sharing.budget(robot, 1)
        };
        if job.battery.is_none() || self.sharing.fleet.robots.iter().any(fits) {
            self.pieces.push(Piece { path, seconds, pass, goes_on });
            return Some(());
        }
        let finest =
            machine.tool.spacing() * if job.trips.is_some() { SHORTEST_PART } else { FINEST };
        match path.halves(finest) {
            Some([first, second]) => {
                self.add(first, pass, goes_on).and_then(|()| self.add(second, pass, true))
            }
            None => job.trips.map(drop),
        }
    }

    /// Each robot's trips; `None` if no way was found to keep the order.
    pub fn share(&self) -> Option<Vec<Vec<Path>>> {
        let robots = self.sharing.fleet.robots.iter();
        robots.zip(self.shares()?).map(|(robot, trips)| self.drive(robot, &trips)).collect()
    }

    /// The same, as the numbers of each trip's pieces.
    pub fn shares(&self) -> Option<Vec<Vec<Range<usize>>>> {
        let robots = self.sharing.fleet.robots.iter();
        robots.zip(self.runs()?).map(|(robot, run)| self.trips(robot, run)).collect()
    }

    /// The pieces of each robot.
    fn runs(&self) -> Option<Vec<Range<usize>>> {
        let (robots, terminals) = (&self.sharing.fleet.robots, &self.sharing.fleet.terminals);
        let nearest = |&robot: &usize| {
            let distance = |piece: &usize| {
                (self.pieces[*piece].path.points[0] - terminals[robots[robot].start].at).norm()
            };
            // Laps pass everywhere, so only the lanes tell where a robot belongs.
            let lanes = (0..self.pieces.len())
                .filter(|&piece| self.pieces[piece].path.kinds[0] != StretchKind::Lap);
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
        let (_, runs) = best?;
        let done = runs.iter().map(|run| run.end).max().unwrap_or(0);
        (done == self.pieces.len() || self.sharing.job.trips.is_some()).then_some(runs)
    }

    /// Each robot's run, where they take these `turns`.
    fn balanced(&self, turns: &[usize]) -> Option<(Score, Vec<Range<usize>>)> {
        let within = |limit: f64| {
            let (mut runs, mut next, mut makespan) = (vec![0..0; turns.len()], 0, 0f64);
            for &robot in turns {
                let (end, seconds) =
                    self.furthest(&self.sharing.fleet.robots[robot], next, limit)?;
                (runs[robot], next, makespan) = (next..end, end, makespan.max(seconds));
            }
            Some(((self.pieces.len() - next, makespan), runs))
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
    fn furthest(
        &self,
        robot: &PlacedRobot<usize>,
        first: usize,
        limit: f64,
    ) -> Option<(usize, f64)> {
        let (mut best, mut from, mut spent) = (None, first, 0.0);
        let all = self.pieces.len();
        for trip in 0..self.sharing.job.trips.map_or(usize::MAX, |trips| trips as usize) {
            let (origin, budget) = (
                if trip == 0 { robot.start } else { robot.dock },
                self.sharing.budget(robot, trip),
            );
            // An idle robot gets to its end however long that takes.
            let idle = Some((from, self.trip(origin, from..from, robot.finish())))
                .filter(|idle| best.is_none() && idle.1 <= budget);
            let last = self
                .ends(origin, from..all, robot.finish(), budget.min(limit - spent))
                .next()
                .or(idle);
            if let Some((end, seconds)) =
                last.filter(|last| best.is_none_or(|best: (usize, f64)| last.0 > best.0))
            {
                best = Some((end, spent + seconds));
            }
            match self.ends(origin, from..all, Some(robot.dock), budget).next() {
                Some((end, seconds))
                    if (end > from || trip == 0)
                        && best.is_none_or(|best| best.0 < all && spent + seconds < limit) =>
                {
                    (from, spent) = (end, spent + seconds);
                }
                _ => break,
            }
            if self.sharing.job.battery.is_none() {
                break;
            }
        }
        best
    }

    /// Where a trip from `origin` over the first of `pieces` to `goal` can end within `budget`,
    /// the furthest first, each with its seconds.
    fn ends(
        &self,
        origin: usize,
        pieces: Range<usize>,
        goal: Option<usize>,
        budget: f64,
    ) -> impl Iterator<Item = (usize, f64)> {
        let (first, starts) = (pieces.start, &self.starts[pieces]);
        let left =
            self.pieces.get(first).map_or(0.0, |piece| budget - self.out(origin, &piece.path));
        let begun = starts.partition_point(|start| start - starts[0] < left);
        let trips = (first..=first + begun)
            .rev()
            .map(move |end| (end, self.trip(origin, first..end, goal)));
        trips.filter(move |&(_, seconds)| seconds <= budget && seconds.is_finite())
    }

    /// The trips of `robot` over `run`: as few as can be, and then the quickest and tidiest.
    fn trips(&self, robot: &PlacedRobot<usize>, run: Range<usize>) -> Option<Vec<Range<usize>>> {
        /// The trips so far, their seconds with penalties, and the state before the last of them.
        type Arrival = (usize, f64, usize);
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
            let (from, origin) = (done(state), if state == 0 { robot.start } else { robot.dock });
            let budget = self.sharing.budget(robot, state);
            let whole = self.trip(origin, from..run.end, robot.finish());
            if whole <= budget && whole.is_finite() {
                keep(&mut last, (trips + 1, cost + whole, state));
            }
            let ends = self
                .ends(origin, from..run.end, Some(robot.dock), budget)
                .filter(|_| self.sharing.job.battery.is_some());
            let mut ends: Vec<_> = ends.take(ENDS_TRIED).collect();
            let furthest = ends.first().map_or(from, |end| end.0);
            let area_end = (from + 1..furthest)
                .rfind(|&end| self.pieces[end].pass != self.pieces[end - 1].pass);
            ends.extend(
                area_end
                    .into_iter()
                    .chain([from])
                    .map(|end| (end, self.trip(origin, from..end, Some(robot.dock)))),
            );
            for (end, seconds) in ends
                .into_iter()
                .filter(|&(end, seconds)| seconds <= budget && end - run.start + 1 > state)
            {
                keep(
                    &mut arrivals[end - run.start + 1],
                    (trips + 1, cost + seconds + self.break_penalty(end), state),
                );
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
        let (Some(before), Some(after)) =
            (piece.checked_sub(1).map(|before| &self.pieces[before]), self.pieces.get(piece))
        else {
            return 0.0;
        };
        let share = |is_broken: bool, share: f64| if is_broken { share } else { 0.0 };
        self.usual_trip
            * (share(after.goes_on, BROKEN_LAP) + share(before.pass == after.pass, BROKEN_AREA))
    }

    fn trip(&self, origin: usize, pieces: Range<usize>, goal: Option<usize>) -> f64 {
        let Some(last) = pieces.clone().next_back() else {
            let start = Stop::leaving(self.sharing.fleet.terminals[origin]);
            let way = |goal| self.dock_leg(origin) + self.home_from(start, goal);
            return goal.filter(|&goal| goal != origin).map_or(0.0, way);
        };
        let work = self.starts[last] - self.starts[pieces.start] + self.pieces[last].seconds;
        self.out(origin, &self.pieces[pieces.start].path)
            + work
            + self.home(&self.pieces[last].path, goal)
    }

    fn out(&self, origin: usize, to: &Path) -> f64 {
        self.dock_leg(origin)
            + self
                .router
                .seconds(Stop::leaving(self.sharing.fleet.terminals[origin]), Stop::start_of(to))
    }

    fn home(&self, from: &Path, goal: Option<usize>) -> f64 {
        goal.map_or(0.0, |goal| self.home_from(Stop::end_of(from), goal))
    }

    fn home_from(&self, from: Stop, goal: usize) -> f64 {
        self.router.seconds(from, Stop::entering(self.sharing.fleet.terminals[goal]))
            + self.dock_leg(goal)
    }

    fn dock_leg(&self, terminal: usize) -> f64 {
        let terminal = self.sharing.fleet.terminals[terminal];
        self.router.space().machine.drive.driving((terminal.exit - terminal.at).norm())
    }

    fn drive(&self, robot: &PlacedRobot<usize>, trips: &[Range<usize>]) -> Option<Vec<Path>> {
        let terminals = &self.sharing.fleet.terminals;
        let drive = |(number, pieces): (usize, &Range<usize>)| {
            let (from, to) = robot.ends_of_trip(number, trips.len());
            let strips: Vec<_> =
                self.pieces[pieces.clone()].iter().map(|piece| piece.path.clone()).collect();
            self.router.drive(terminals[from], &strips, to.map(|to| terminals[to]))
        };
        trips.iter().enumerate().map(drive).collect()
    }
}
