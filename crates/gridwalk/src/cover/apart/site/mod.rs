//! A robot's course on a site. It may wait at close `stations` along its route, or leave one for a
//! lay-by (`lay_bys`). It comes back to the same station or, on a transit, to a later one.

mod lay_bys;
mod legs;
mod stations;
mod sweep;
mod transit_rules;

use geo::{Coord, Line};

use self::lay_bys::{LayBys, Path, compass};
use self::stations::Station;
use self::sweep::{Body, Sweep};
use self::transit_rules::TransitRules;
use super::course::{Clock, Course, Move};
use super::holds::{Hold, Patch, Time};
use super::{priorities, time_or_replan};
use crate::error::{Error, Result};
use crate::geometry::shorter_turn;
use crate::machine::{Drive, Gear, Pose, Segment};
use crate::plan::{Berths, Queueing, SiteJob, SitePlan, StepTime, Timeline};
use crate::site::Frame;
use crate::warning::{WarningKind, Warnings};
use crate::{LegKind, Search, Site, SiteRoute};

/// Waits are whole seconds, which is how autopilots count a hold.
const SECOND: Time = 1_000_000;
/// How long ground stays empty between two robots: these seconds, plus this share of a turn's time.
/// That also covers what the rounding of stored points does to the times.
const HEADWAY_SECONDS: f64 = 0.2;
const HEADWAY_TURNS: f64 = 0.02;
/// The routes get no more stations than this, beside their own corners.
const MOST_CUTS: f64 = 5e5;
/// In turning radii. Shorter steps than an arc's own would make the turn into it too sharp.
const SHORTEST_CUT: f64 = 0.25;
/// In widths of the body along a transit: where a detour may join it again.
const BYPASSES: [f64; 4] = [1.0, 2.0, 4.0, 8.0];

fn time(seconds: f64) -> Time {
    (seconds * SECOND as f64).round() as Time
}

/// Refuses robots whose outlines touch at their starts, where they do not queue.
pub(in crate::cover) fn admit(job: &SiteJob, frame: Frame) -> Result<()> {
    let Berths { job, queueing } = Berths::new(job, frame);
    let body = Body::new(&job, job.machine().footprint.swing());
    let standing = |number: usize| {
        let robot = job.robots[number];
        let heading = robot.heading.filter(|_| !queueing[number].at_start)?;
        Some(body.standing(frame.to_metres(robot.start), Some(heading.to_radians())))
    };
    let mut pairs = (0..job.robots.len()).flat_map(|other| (0..other).map(move |one| (one, other)));
    let touch = |&(one, other): &(usize, usize)| {
        standing(one).zip(standing(other)).is_some_and(|(a, b)| a.touches(&b))
    };
    let Some((one, other)) = pairs.find(touch) else { return Ok(()) };
    let message = format!(
        "robot {one} and robot {other} would touch where they start, at {} and {}; move them apart, or give both one `start` to queue at",
        job.robots[one].start, job.robots[other].start
    );
    Err(Error::bad_input(message).about("start").naming("start"))
}

/// The plan's routes, or others that `replan` makes on a share of the battery, with waits and detours.
/// Detours keep to the rules on transits, unless no timing is found that way.
pub(in crate::cover) fn timed(
    site: &Site,
    plan: &SitePlan,
    replan: impl Fn(f64, &Search<'_>) -> Result<Vec<SiteRoute>>,
    search: &Search<'_>,
    warnings: &mut Warnings,
) -> Result<Vec<SiteRoute>> {
    let (job, frame) = (&plan.job, site.frame);
    let (machine, lay_bys) = (job.machine(), LayBys::new(job, site)?);
    let (drive, swing) = (machine.drive, machine.footprint.swing());
    let clock = Clock {
        beat: SECOND,
        headway: time(HEADWAY_SECONDS + HEADWAY_TURNS * job.turn_time),
        pace: time(drive.driving(2.0 * swing + drive.radius) + job.turn_time).max(SECOND),
    };
    let berths = Berths::new(job, frame);
    let time_routes = |routes: &[SiteRoute], keeps_rules: bool, search: &Search<'_>| {
        let trips: Vec<_> = routes.iter().map(|it| (it, Timeline::of(it, frame, drive))).collect();
        let metres: f64 = trips.iter().map(|(_, timeline)| timeline.metres).sum();
        let cut = swing.max(SHORTEST_CUT * drive.radius).max(metres / MOST_CUTS);
        let body = Body::new(&berths.job, cut);
        let rules = keeps_rules.then(|| TransitRules::new(job, site, lay_bys.free(), routes));
        let course = |robot: usize| {
            let own: Vec<_> = trips.iter().filter(|(route, _)| route.robot == robot).collect();
            let stations = stations::along(job, job.robots[robot], &own, cut);
            let trips = own.iter().map(|&&(route, _)| route).collect();
            let (queueing, rules) = (berths.queueing[robot], rules.as_ref());
            SiteCourse {
                job,
                robot,
                frame,
                drive,
                body: &body,
                lay_bys: &lay_bys,
                rules,
                queueing,
                trips,
                stations,
            }
        };
        let courses: Vec<_> = (0..job.robots.len()).map(course).collect();
        priorities::timing(&courses, clock, legs::routes, search)
    };
    let attempt = |keeps_rules: bool| {
        time_or_replan(
            &plan.routes,
            |routes, search| time_routes(routes, keeps_rules, search),
            &replan,
            search,
        )
    };
    let has_rules = TransitRules::apply(job, site);
    match attempt(has_rules) {
        Err(_) if has_rules => {
            let message = "the robots can get past each other only by crossing the stripes, or nearer to an edge than the transits keep";
            attempt(false).inspect(|_| warnings.add(WarningKind::Ignored, message))
        }
        timed => timed,
    }
}

/// What a robot did last, which says how its next turn counts.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
enum Last {
    /// Its first turn takes no time.
    Nothing,
    /// It turns in its dock, and draws no charge for that.
    Charged,
    Drove {
        backwards: bool,
    },
}

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
struct Node {
    /// The latest that the robot has been to.
    station: usize,
    /// The bits of x and y, if it is in a lay-by.
    lay_by: Option<[u64; 2]>,
    /// The bits of its heading; `None` if it may face any way.
    facing: Option<u64>,
    last: Last,
}

impl Node {
    fn heading(self) -> Option<f64> {
        self.facing.map(f64::from_bits)
    }

    /// The heading and the gear from which a step in this `gear` takes its time.
    fn before(self, gear: Gear) -> Option<(f64, Gear)> {
        self.heading().zip(match self.last {
            Last::Nothing => None,
            Last::Charged => Some(gear),
            Last::Drove { backwards: true } => Some(Gear::Reverse),
            Last::Drove { backwards: false } => Some(Gear::Forward),
        })
    }
}

struct SiteCourse<'a> {
    job: &'a SiteJob,
    robot: usize,
    frame: Frame,
    drive: Drive,
    body: &'a Body,
    lay_bys: &'a LayBys,
    rules: Option<&'a TransitRules>,
    queueing: Queueing,
    trips: Vec<&'a SiteRoute>,
    stations: Vec<Station>,
}

impl SiteCourse<'_> {
    fn at(&self, node: Node) -> Coord {
        node.lay_by.map_or(self.stations[node.station].at, |bits| bits.map(f64::from_bits).into())
    }

    /// The move over `steps`, which leaves the robot where `to` says.
    fn moving(&self, from: Node, steps: &[Segment], to: Node, path: Path) -> Move<Self> {
        let (mut node, mut now, mut free, mut holds) = (from, 0, 0, Vec::new());
        for &step in steps {
            let seconds = StepTime::of(step, node.before(step.gear), self.drive);
            let sets_off = now + time(seconds.shifting + seconds.turning);
            free += if node.last == Last::Charged { sets_off } else { 0 };
            let facing = Pose { heading: node.heading().unwrap_or(step.from.heading), ..step.from };
            let turn = shorter_turn(facing.heading, step.from.heading);
            let turning = self.body.turning(facing, turn).into_iter();
            holds.extend(turning.map(|patch| Hold { patch, since: now, until: sets_off }));
            let when = |share: f64| sets_off + time(seconds.driving * share);
            holds.extend(self.body.driving(step).map(|(patch, shares)| Hold {
                patch,
                since: when(shares.start),
                until: when(shares.end),
            }));
            now = when(1.0);
            let last = Last::Drove { backwards: step.gear == Gear::Reverse };
            node = Node { facing: Some(step.from.heading.to_bits()), last, ..to };
        }
        Move { to: node, path, takes: now, draws: Some(now - free), holds }
    }

    fn detour(&self, from: Node, path: Path, to: Node) -> Move<Self> {
        self.moving(from, &path.clone(), to, path)
    }

    /// A shaped body with no heading given stands as its first step has it, from time 0.
    fn is_yet_to_face(&self, node: Node) -> bool {
        node.last == Last::Nothing
            && self.job.footprint.is_some()
            && self.job.robots[self.robot].heading.is_none()
    }

    /// Moves that take no time: the robot is put down facing another way, and leaves by that.
    fn other_headings(&self, node: Node) -> Vec<Move<Self>> {
        let facing = |heading: f64| {
            let to = Node { facing: Some(heading.to_bits()), ..node };
            Move { to, path: Path::new(), takes: 0, draws: Some(0), holds: Vec::new() }
        };
        compass(node.heading()).skip(1).map(facing).collect()
    }

    /// The stations at which a robot that has left this one may join its route.
    fn joins(&self, station: usize) -> Vec<usize> {
        let mut joins = vec![station];
        let mut marks = BYPASSES.iter().map(|widths| widths * self.lay_bys.width()).peekable();
        let (mut next, mut metres) = (station, 0.0);
        while let (Some(step), Some(&mark)) = (self.stations[next].onward, marks.peek())
            && step.kind == LegKind::Transit
        {
            (next, metres) = (next + 1, metres + step.segment.length);
            let goes_on = self.stations[next].onward.is_some_and(|it| it.kind == LegKind::Transit);
            if metres >= mark || !goes_on {
                joins.push(next);
                marks.next();
            }
        }
        joins
    }

    /// The time from setting off at a node to the end.
    fn rest(&self, node: Node) -> Time {
        if self.is_on_route(node) || self.is_end(node) {
            return self.stations[node.station].rest;
        }
        let by = |station: usize| {
            let Station { at, onward, rest, .. } = self.stations[station];
            let back = step(self.at(node), at, Gear::Forward);
            let turn = |heading: f64| shorter_turn(heading, back.from.heading).abs();
            let headings =
                node.heading().into_iter().chain(onward.map(|it| it.segment.from.heading));
            time(self.drive.seconds(back) + self.drive.turning(headings.map(turn).sum())) + rest
        };
        self.joins(node.station).into_iter().map(by).min().unwrap_or(0)
    }
}

impl Course for SiteCourse<'_> {
    type Node = Node;
    type Patch = Sweep;
    /// Empty on the route itself.
    type Path = Path;

    fn start(&self) -> Node {
        let first = self.stations.iter().find_map(|station| station.onward);
        let given = self.job.robots[self.robot].heading.map(f64::to_radians);
        let facing = given.or(first.map(|step| step.segment.from.heading)).map(f64::to_bits);
        Node { station: 0, lay_by: None, facing, last: Last::Nothing }
    }

    fn is_end(&self, node: Node) -> bool {
        let ends_anywhere = self.job.robots[self.robot].finish().is_none();
        node.station + 1 == self.stations.len() && (ends_anywhere || self.is_on_route(node))
    }

    fn is_on_route(&self, node: Node) -> bool {
        node.lay_by.is_none()
    }

    fn standing(&self, node: Node) -> Option<Sweep> {
        let Queueing { at_start, at_dock, at_end } = self.queueing;
        let is_queued = at_start && node.last == Last::Nothing
            || at_dock && node.last == Last::Charged && !self.is_end(node)
            || at_end && self.is_end(node);
        (!is_queued).then(|| self.body.standing(self.at(node), node.heading()))
    }

    fn draws_while_waiting(&self, node: Node) -> bool {
        matches!(node.last, Last::Drove { .. })
    }

    fn parking(&self) -> Option<Sweep> {
        let last = self.stations.iter().rev().find_map(|station| station.onward);
        let end = self.job.robots[self.robot].finish().and(self.stations.last());
        let end = end.filter(|_| !self.queueing.at_end)?;
        Some(self.body.standing(end.at, last.map(|step| step.segment.from.heading)))
    }

    fn onward(&self, node: Node) -> Option<Move<Self>> {
        if node.last == Last::Nothing && node.facing != self.start().facing {
            return None;
        }
        let to = Node { station: node.station + 1, ..node };
        match self.stations[node.station].onward {
            Some(step) => Some(self.moving(node, &[step.segment], to, Path::new())),
            None => (to.station < self.stations.len()).then(|| {
                let last = if node.last == Last::Nothing { Last::Nothing } else { Last::Charged };
                Move::recharging(Node { last, ..to }, Path::new())
            }),
        }
    }

    fn detours(&self, node: Node) -> Vec<Move<Self>> {
        let (at, heading) = (self.at(node), node.heading());
        if !self.is_on_route(node) {
            let join = |station: usize| {
                let Station { at: goal, onward, .. } = self.stations[station];
                let onward = onward.map(|step| step.segment.from.heading);
                let path = self.lay_bys.back(Pose { at, heading: heading? }, goal, onward)?;
                self.rules.is_none_or(|rules| rules.allow(&path)).then_some(())?;
                Some(self.detour(node, path, Node { station, lay_by: None, ..node }))
            };
            return self.joins(node.station).into_iter().filter_map(join).collect();
        }
        if !self.stations[node.station].is_exit {
            return Vec::new();
        }
        let aside = |path: Path| {
            let end = path.last()?.end().at;
            self.rules
                .is_none_or(|rules| rules.has_room(end) && rules.allow(&path))
                .then_some(())?;
            let lay_by = Some([end.x, end.y].map(f64::to_bits));
            Some(self.detour(node, path, Node { lay_by, ..node }))
        };
        let paths = match heading.filter(|_| self.is_yet_to_face(node)) {
            Some(_) if node.facing == self.start().facing => return self.other_headings(node),
            Some(heading) => self.lay_bys.ahead(Pose { at, heading }),
            None => self.lay_bys.around(at, heading),
        };
        paths.into_iter().filter_map(aside).collect()
    }

    fn remaining(&self, node: Node) -> Time {
        let onward = self.stations[node.station].onward.filter(|_| self.is_on_route(node));
        let standing = onward.map_or(0.0, |step| {
            let seconds = StepTime::of(step.segment, node.before(step.segment.gear), self.drive);
            seconds.shifting + seconds.turning
        });
        time(standing) + self.rest(node)
    }

    fn may_have_drawn(&self, node: Node) -> Time {
        self.stations[node.station].range - self.rest(node)
    }

    fn place(&self, node: Node) -> String {
        self.frame.to_position(self.at(node)).to_string()
    }
}

/// The straight step between two places.
fn step(from: Coord, to: Coord, gear: Gear) -> Segment {
    Segment::along(Line::new(from, to), gear)
}
