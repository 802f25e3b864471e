//! Follows all bodies through time.
//!
//! Each robot's day is cut into short motions, which are taken in the order of their starts and
//! looked up by the squares that they cover. Two that share ground at different times give a rule
//! of passing. Two that share ground and time are halved until they part, or are too short to.
//! [`SLACK`] is forgiven. O(n log n) for n motions, where few share a square.

use std::collections::HashMap;
use std::f64::consts::PI;

use geo::{Buffer, ConvexHull, Coord, Distance, Euclidean, Line, LineString, Point, Polygon};

use super::{collision, condensed};
use crate::error::Result;
use crate::geometry::{Vector, shorter_turn, squares_round};
use crate::limits::Limit;
use crate::machine::{Footprint, Pose};
use crate::plan::rules::{HALF_TURN_DOUBT, SLACK};
use crate::plan::{Berths, Queueing, SiteJob, SitePlan, Timeline};
use crate::site::Frame;
use crate::sorting::SortByNumber;
use crate::{Passing, Position};

const MEETINGS: Limit =
    Limit::new(200_000_000, "meetings of two robots' paths", "plan the map in zones");
/// The routes are cut into no more steps than this, beside their own corners.
const MOST_CUTS: f64 = 1e6;
/// The most radians of one motion.
const WIDEST_TURN: f64 = 0.5;
/// In seconds: a turn that the clock does not count still comes after the wait before it.
const INSTANT: f64 = 1e-5;

/// A robot stands, turns on the spot or drives straight, at an even pace.
#[derive(Clone, Copy)]
struct Motion {
    robot: usize,
    from: Pose,
    to: Pose,
    since: f64,
    until: f64,
    /// The body may face any way.
    is_disc: bool,
}

impl Motion {
    fn turn(self) -> f64 {
        (self.to.heading - self.from.heading).abs()
    }

    fn line(self) -> Line {
        Line::new(self.from.at, self.to.at)
    }

    /// It must end, unless it is left whole.
    fn parts(self, count: usize) -> impl Iterator<Item = Self> {
        let cut = move |number: usize| match number as f64 / count as f64 {
            0.0 => (self.from, self.since),
            1.0 => (self.to, self.until),
            share => {
                let heading = self.from.heading + (self.to.heading - self.from.heading) * share;
                let at = self.from.at + self.line().delta() * share;
                (Pose { at, heading }, self.since + (self.until - self.since) * share)
            }
        };
        (0..count).map(move |number| {
            let ((from, since), (to, until)) = (cut(number), cut(number + 1));
            Self { from, to, since, until, ..self }
        })
    }
}

struct Replay {
    frame: Frame,
    footprint: Footprint,
    /// `None` for a round body.
    core: Option<Polygon>,
    /// With the core, it makes the outline and its clearance, less the slack.
    margin: f64,
    rules: Vec<Passing<Coord>>,
    meetings: u64,
}

/// The routes must have passed their own checks.
pub(in crate::check) fn passings(
    plan: &SitePlan,
    timelines: &[Timeline],
    frame: Frame,
) -> Result<Vec<Passing<Position>>> {
    let Berths { job, queueing } = &Berths::new(&plan.job, frame);
    let footprint = job.machine().footprint;
    // The slack comes off the clearance first, since a shrunk outline loses more at its corners.
    let (margin, inset) = ((job.clearance - SLACK).max(0.0), (SLACK - job.clearance).max(0.0));
    let core = job.outline().map(|outline| outline.polygon().buffer(-inset).convex_hull());
    let metres: f64 = timelines.iter().map(|timeline| timeline.metres).sum();
    let longest = (2.0 * footprint.swing()).max(metres / MOST_CUTS);
    let mut motions = Vec::new();
    for (robot, &queueing) in queueing.iter().enumerate() {
        let trips = plan.routes.iter().zip(timelines).filter(|(route, _)| route.robot == robot);
        for motion in motions_of(job, frame, robot, queueing, trips.map(|(_, timeline)| timeline)) {
            let cuts = (motion.line().delta().norm() / longest).max(motion.turn() / WIDEST_TURN);
            motions.extend(motion.parts((cuts.ceil() as usize).max(1)));
        }
    }
    motions.sort_rising(|it| it.since);
    let mut replay = Replay { frame, footprint, core, margin, rules: Vec::new(), meetings: 0 };
    replay.run(&motions, job.robots.len(), 2.0 * longest)?;
    Ok(condensed(replay.rules).into_iter().map(|rule| stored(rule, frame)).collect())
}

/// With times in hundredths, rounded to the safe side where there is the time for that.
fn stored(rule: Passing<Coord>, frame: Frame) -> Passing<Position> {
    let Passing { robot, at, time, lets_pass, until } = rule;
    let (sooner, later) = ((time * 100.0).floor() / 100.0, (until * 100.0).ceil() / 100.0);
    let (time, until) = if later <= sooner { (sooner, later) } else { (time, until) };
    Passing { robot, at: frame.to_position(at), time, lets_pass, until }
}

/// All that a robot does, from time 0 and for good, but for its time in a queue.
fn motions_of<'a>(
    job: &SiteJob,
    frame: Frame,
    robot: usize,
    queueing: Queueing,
    trips: impl Iterator<Item = &'a Timeline>,
) -> Vec<Motion> {
    let (placed, drive, is_round) =
        (job.robots[robot], job.machine().drive, job.footprint.is_none());
    let steps = trips.flat_map(|trip| trip.steps().map(|step| (trip.begins, step)));
    let mut steps = steps.peekable();
    let first_heading = steps.peek().map(|(_, (step, ..))| step.from.heading);
    let heading = placed.heading.map(f64::to_radians).or(first_heading);
    let start = Pose { at: frame.to_metres(placed.start), heading: heading.unwrap_or(0.0) };
    let is_disc = is_round || heading.is_none();
    let mut last = Motion { robot, from: start, to: start, since: 0.0, until: 0.0, is_disc };
    if queueing.at_start {
        let Some((begins, (_, _, first))) = steps.peek() else { return Vec::new() };
        last.until = begins + first.wait;
    }
    let mut motions = Vec::new();
    let mut add = |last: &mut Motion, to: Pose, until: f64, is_disc: bool| {
        let (from, since) = (last.to, last.until);
        if until > since || to != from {
            *last = Motion { robot, from, to, since, until: until.max(since + INSTANT), is_disc };
            motions.push(*last);
        }
    };
    for (begins, (step, from, to)) in steps {
        let (here, sets_off) = (last.to, begins + to.time - drive.driving(step.length));
        let turn = if is_round { 0.0 } else { shorter_turn(here.heading, step.from.heading) };
        let turned = Pose { heading: here.heading + turn, ..here };
        if queueing.at_dock && begins > 0.0 && from.time == 0.0 {
            last.until = last.until.max(begins + to.wait);
        }
        add(&mut last, here, begins + from.time + to.wait, is_round);
        add(&mut last, turned, sets_off, is_round || turn.abs() > PI - HALF_TURN_DOUBT);
        add(&mut last, Pose { at: to.at, ..turned }, begins + to.time, is_round);
    }
    if !queueing.at_end {
        let parked = last.to;
        add(&mut last, parked, f64::INFINITY, is_disc);
    }
    motions
}

impl Replay {
    /// `motions` are in the order of their starts. `across` is the side of a square, in metres.
    fn run(&mut self, motions: &[Motion], robots: usize, across: f64) -> Result<()> {
        let mut squares: HashMap<[i64; 2], Vec<Vec<Motion>>> = HashMap::new();
        // How far each robot knows each other one to have got, by the rules so far.
        let mut passed = vec![vec![0.0_f64; robots]; robots];
        for &motion in motions {
            let ends = [motion.from.at, motion.to.at];
            for square in squares_round(ends, self.footprint.swing(), across) {
                let by_robot = squares.entry(square).or_default();
                for earlier in by_robot.iter().filter(|list| list[0].robot != motion.robot) {
                    let passed = &mut passed[motion.robot][earlier[0].robot];
                    for &other in earlier.iter().rev() {
                        if other.until <= *passed {
                            break;
                        }
                        if self.meet(other, motion)? && other.until <= motion.since {
                            *passed = other.until;
                        }
                    }
                }
                match by_robot.iter_mut().find(|list| list[0].robot == motion.robot) {
                    Some(own) => own.push(motion),
                    None => by_robot.push(vec![motion]),
                }
            }
        }
        Ok(())
    }

    /// Whether two motions share ground. If so, it notes who goes first.
    fn meet(&mut self, one: Motion, other: Motion) -> Result<bool> {
        self.meetings += 1;
        MEETINGS.admit(self.meetings)?;
        if !self.share_ground(one, other) {
            return Ok(false);
        }
        let (first, next) = if one.since <= other.since { (one, other) } else { (other, one) };
        if first.until <= next.since {
            let Motion { robot, from: Pose { at, .. }, since: time, .. } = next;
            self.rules.push(Passing {
                robot,
                at,
                time,
                lets_pass: first.robot,
                until: first.until,
            });
            return Ok(true);
        }
        let (long, short) =
            if self.travel(first) >= self.travel(next) { (first, next) } else { (next, first) };
        if self.travel(long) <= SLACK / 4.0 {
            let place = self.frame.to_position((first.from.at + next.from.at) / 2.0);
            return Err(collision(
                [one.robot, other.robot],
                place,
                &format!("{:.1} s", next.since),
            ));
        }
        for half in long.parts(2) {
            self.meet(half, short)?;
        }
        Ok(true)
    }

    /// The most metres that any point of the body moves.
    fn travel(&self, motion: Motion) -> f64 {
        let turn = if motion.is_disc { 0.0 } else { motion.turn() };
        motion.line().delta().norm() + turn * self.footprint.swing()
    }

    fn share_ground(&self, one: Motion, other: Motion) -> bool {
        let between = Euclidean.distance(&one.line(), &other.line()) + SLACK;
        if between >= 2.0 * self.footprint.swing() {
            return false;
        }
        between < 2.0 * self.footprint.standoff() || {
            let ((one, round_one), (other, round_other)) = (self.ground(one), self.ground(other));
            one.distance(&other) <= round_one + round_other
        }
    }

    /// A shape, and the distance in metres round it that the motion covers.
    fn ground(&self, motion: Motion) -> (Shape, f64) {
        let swing = self.footprint.swing();
        let Some(core) = self.core.as_ref().filter(|_| !motion.is_disc) else {
            return (Shape::Centre(Point(motion.from.at)), swing - SLACK);
        };
        let placed = |pose: Pose| core.exterior().coords().map(move |&corner| pose.place(corner));
        let hull =
            LineString::from_iter(placed(motion.from).chain(placed(motion.to))).convex_hull();
        // A corner's arc bulges past its chord.
        (Shape::Hull(hull), self.margin + swing * motion.turn().powi(2) / 8.0)
    }
}

/// What a motion's ground is grown from. `geo::Geometry` would do, but its distance compiles code
/// for a hundred pairs of shapes.
enum Shape {
    Centre(Point),
    Hull(Polygon),
}

impl Shape {
    fn distance(&self, other: &Self) -> f64 {
        match (self, other) {
            (Self::Centre(one), Self::Centre(other)) => Euclidean.distance(one, other),
            (Self::Hull(one), Self::Hull(other)) => Euclidean.distance(one, other),
            (Self::Centre(centre), Self::Hull(hull)) | (Self::Hull(hull), Self::Centre(centre)) => {
                Euclidean.distance(centre, hull)
            }
        }
    }
}
