//! The pieces of work between which a trip may end, and the time of a trip over some of them.

use std::ops::Range;

use geo::Coord;
use rayon::prelude::*;

use super::budget::{Budget, FINEST_PIECE};
use crate::cover::site::links::{Linker, RobotStops, TerminalStop};
use crate::cover::site::region_job::RegionJob;
use crate::cover::site::route::{Course, Joint, StretchKind, Strip, Trip};
use crate::geometry::turn;

/// The points at which a lap may be broken in the time of one trip.
const PARTS_A_TRIP: f64 = 24.0;
/// In lane spacings. Where ground may be left out, no shorter piece is halved to make it fit.
const SHORTEST_PART: f64 = 8.0;

/// A strip, or a part of one.
pub(super) struct Piece {
    pub course: Course,
    pub seconds: f64,
    pub area: usize,
    /// Whether it goes on from the piece before with no link.
    pub goes_on: bool,
}

pub(super) struct Pieces<'a, L> {
    pub linker: &'a L,
    pub all: Vec<Piece>,
    /// The seconds from the start of the first piece to the start of each.
    pub starts: Vec<f64>,
    /// The metres of work before each piece, and to its end. Links count only where there is a tank.
    worked: Vec<(f64, f64)>,
    /// The most of them in one trip.
    load: f64,
    /// About the seconds of a trip.
    pub usual_trip: f64,
}

impl<'a, L: Linker> Pieces<'a, L> {
    /// Lanes stay whole unless no trip can hold them. `None` if some ground is too far for every
    /// robot, and may not be left out.
    pub fn new(region: &RegionJob<'_>, linker: &'a L, strips: &[Strip]) -> Option<Self> {
        let machine = linker.machine();
        let whole = strips.iter().map(|strip| strip.course.seconds(machine.drive)).sum();
        let usual_trip = Budget::new(region).usual_trip(whole);
        let part = (usual_trip / machine.drive.driving(PARTS_A_TRIP)).max(machine.tool.spacing());
        let may_cut =
            |joint: Joint| joint.kinds != [StretchKind::Lane; 2] && linker.can_break(joint);
        let of_strip = |strip: &Strip| {
            let (mut pieces, mut goes_on) = (Vec::new(), false);
            let mut pending = strip.course.cut(part, machine.shortest_step(), may_cut);
            pending.reverse();
            while let Some(course) = pending.pop() {
                let seconds = course.seconds(machine.drive);
                if fits(region, linker, &course, seconds) {
                    pieces.push(Piece { course, seconds, area: strip.area, goes_on });
                    goes_on = true;
                } else if let Some(halves) = halves(region, linker, &course) {
                    pending.extend(halves.into_iter().rev());
                } else {
                    region.job.trips?;
                    goes_on = false;
                }
            }
            Some(pieces)
        };
        let all: Vec<_> = strips.par_iter().map(of_strip).collect::<Option<_>>()?;
        let all: Vec<_> = all.into_iter().flatten().collect();

        let step = |pair: &[Piece]| {
            let (from, to) = (&pair[0].course, &pair[1].course);
            let corner = || machine.drive.corner(turn(from.end().heading, to.start().heading));
            pair[0].seconds
                + if pair[1].goes_on { corner() } else { linker.seconds(from.exit(), to.entry()) }
        };
        let mut starts = vec![0.0];
        for seconds in all.par_windows(2).map(step).collect::<Vec<_>>() {
            starts.push(starts[starts.len() - 1] + seconds);
        }
        let (load, mut worked) = (Budget::new(region).working_metres(), Vec::<(f64, f64)>::new());
        for (number, piece) in all.iter().enumerate() {
            let before = number.checked_sub(1).filter(|_| load.is_finite() && !piece.goes_on);
            let link =
                before.and_then(|it| linker.link(all[it].course.exit(), piece.course.entry()));
            let from = worked.last().map_or(0.0, |last| last.1)
                + link.map_or(0.0, |link| link.working_metres());
            worked.push((from, from + piece.course.working_metres()));
        }
        let is_linked = starts[starts.len() - 1].is_finite();
        is_linked.then_some(Self { linker, all, starts, worked, load, usual_trip })
    }

    /// How many of `pieces`, from the first on, one load is enough for.
    pub fn within_a_load(&self, pieces: Range<usize>) -> usize {
        let worked = &self.worked[pieces];
        worked.partition_point(|piece| piece.1 - worked[0].0 <= self.load)
    }

    /// The seconds from `origin` over some `pieces` to `goal`, or to anywhere. Infinite if the tank
    /// runs dry.
    pub fn trip(
        &self,
        origin: TerminalStop,
        pieces: Range<usize>,
        goal: Option<TerminalStop>,
    ) -> f64 {
        let Some(last) = pieces.clone().next_back() else {
            return between(self.linker, origin, goal);
        };
        if self.worked[last].1 - self.worked[pieces.start].0 > self.load {
            return f64::INFINITY;
        }
        let home =
            |goal: TerminalStop| self.linker.seconds(self.all[last].course.exit(), goal.stop);
        self.out(origin, pieces.start)
            + (self.starts[last] - self.starts[pieces.start] + self.all[last].seconds)
            + goal.map_or(0.0, home)
    }

    /// The seconds from `origin` to the start of a piece.
    pub fn out(&self, origin: TerminalStop, piece: usize) -> f64 {
        self.linker.seconds(origin.stop, self.all[piece].course.entry())
    }

    /// Some `pieces`, made whole again where no link lies between them.
    pub fn runs(&self, pieces: Range<usize>) -> Vec<Course> {
        let whole =
            |run: &[Piece]| Course(run.iter().flat_map(|it| &it.course.0).copied().collect());
        self.all[pieces].chunk_by(|_, next| next.goes_on).map(whole).collect()
    }
}

/// The seconds of a trip with no work.
pub(super) fn between(
    linker: &impl Linker,
    origin: TerminalStop,
    goal: Option<TerminalStop>,
) -> f64 {
    let elsewhere = goal.filter(|goal| goal.place != origin.place);
    elsewhere.map_or(0.0, |goal| linker.seconds(origin.stop, goal.stop))
}

/// The seconds from a robot's dock to `course`, and from its end back.
pub(super) fn there_and_back(linker: &impl Linker, robot: &RobotStops, course: &Course) -> f64 {
    robot.dock.map_or(0.0, |[back, out]| {
        linker.seconds(out.stop, course.entry()) + linker.seconds(course.exit(), back.stop)
    })
}

/// Whether a trip of some robot can hold `course`, which takes `seconds`.
fn fits(region: &RegionJob<'_>, linker: &impl Linker, course: &Course, seconds: f64) -> bool {
    let budget = Budget::new(region);
    course.working_metres() <= budget.working_metres()
        && region.job.battery.map(|battery| budget.usable(battery)).is_none_or(|budget| {
            linker
                .robots()
                .iter()
                .any(|robot| there_and_back(linker, robot, course) + seconds <= budget)
        })
}

/// `course` in two parts or more, unless it is too short or cannot be broken.
fn halves(region: &RegionJob<'_>, linker: &impl Linker, course: &Course) -> Option<Vec<Course>> {
    let (machine, metres) = (linker.machine(), course.metres());
    let finest = if region.job.trips.is_some() { SHORTEST_PART } else { FINEST_PIECE };
    let cut =
        |share: f64| course.cut(share * metres, machine.shortest_step(), |it| linker.can_break(it));
    let shares = [0.499, 0.1].into_iter().filter(|_| metres > finest * machine.tool.spacing());
    shares.map(cut).find(|parts| parts.len() > 1)
}

/// A whole trip over `runs`, or the place from which no link leads on.
pub(super) fn joined(
    region: &RegionJob<'_>,
    linker: &impl Linker,
    origin: TerminalStop,
    runs: Vec<Course>,
    goal: Option<TerminalStop>,
) -> Result<Trip, Coord> {
    let goal = goal.filter(|goal| !runs.is_empty() || goal.place != origin.place);
    let exits = std::iter::once(origin.stop).chain(runs.iter().map(Course::exit));
    let entries = runs.iter().map(Course::entry).chain(goal.map(|goal| goal.stop));
    let gaps: Vec<_> = exits.zip(entries).collect();
    let links: Vec<_> =
        gaps.par_iter().map(|&(from, to)| linker.link(from, to).ok_or(from.at)).collect();
    let (mut course, mut runs) = (Course::default(), runs.into_iter());
    for (number, link) in links.into_iter().enumerate() {
        let mut link = link?;
        // No load is counted for the ways out and home.
        if region.job.tank.is_some() && (number == 0 || runs.len() == 0) {
            let working = link.0.iter_mut().filter(|step| step.kind.sweeps());
            working.for_each(|step| step.kind = StretchKind::Transit);
        }
        course = course.then(link).then(runs.next().unwrap_or_default());
    }
    Ok(Trip { start: origin.place, course })
}
