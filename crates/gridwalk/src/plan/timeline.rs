//! When a robot is where on its route. The check, the summary, the exports and the page all take
//! their times from here. O(points).

use geo::{Coord, Line};

use super::rules::SLACK;
use super::{CellRoute, LegKind, MOVE, SitePlan, SiteRoute};
use crate::Cell;
use crate::geometry::{Vector, shorter_turn};
use crate::machine::{Drive, Gear, Segment};
use crate::site::Frame;

/// A corner of a route, in metres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Waypoint {
    pub at: Coord,
    /// Seconds, or cost, from the start of the trip.
    pub time: f64,
    /// Of the step that arrives here. The first waypoint has `Transit`.
    pub kind: LegKind,
    pub gear: Gear,
    /// The number of that step's leg.
    pub leg: usize,
    /// How long the robot waits before that step.
    pub wait: f64,
}

impl Waypoint {
    /// Where a trip begins.
    pub fn first(at: Coord) -> Self {
        Self { at, time: 0.0, kind: LegKind::Transit, gear: Gear::Forward, leg: 0, wait: 0.0 }
    }
}

/// The seconds of a straight step: the robot stands to change gear and to turn, and then drives.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepTime {
    pub shifting: f64,
    pub turning: f64,
    pub driving: f64,
}

impl StepTime {
    /// `before` is the heading and the gear of the step before.
    pub fn of(step: Segment, before: Option<(f64, Gear)>, drive: Drive) -> Self {
        let (heading, gear) = before.unwrap_or((step.from.heading, step.gear));
        Self {
            shifting: if gear == step.gear { 0.0 } else { drive.shifting() },
            turning: drive.corner(shorter_turn(heading, step.from.heading).abs()),
            driving: drive.driving(step.length),
        }
    }
}

/// One trip as timed waypoints.
#[derive(Clone, Debug, Default)]
pub(crate) struct Timeline {
    /// No two in a row at one place: a step too short to have a heading is joined to the next.
    pub waypoints: Vec<Waypoint>,
    pub metres: f64,
    /// When the trip begins, on the clock that all robots share.
    pub begins: f64,
    /// The seconds to set out and to come to rest. The shared clock leaves them out, as it does
    /// the charging between them.
    pub overhead: f64,
    /// The seconds of the waits after the robot has set out.
    pub waits: f64,
    /// The seconds that are no driving: all waits, and a turn in the dock.
    idle: f64,
    /// Those of them that come after the last step.
    lingers: f64,
    /// The heading of the robot's latest step.
    facing: Option<f64>,
}

impl Timeline {
    /// Of one trip on its own.
    pub fn of(route: &SiteRoute, frame: Frame, drive: Drive) -> Self {
        Self::default().along(route, frame, drive)
    }

    /// Of each of a plan's routes. A robot that keeps apart takes time to turn between its trips.
    pub fn all(plan: &SitePlan, frame: Frame) -> Vec<Self> {
        let drive = plan.job.machine().drive;
        let mut latest = std::collections::HashMap::new();
        let timeline = |route: &SiteRoute| {
            let (begins, facing) = latest.get(&route.robot).copied().unwrap_or_default();
            let trip = Self { begins, facing, ..Self::default() }.along(route, frame, drive);
            latest.insert(route.robot, (trip.ends(), trip.facing.filter(|_| plan.job.apart)));
            trip
        };
        plan.routes.iter().map(timeline).collect()
    }

    fn along(mut self, route: &SiteRoute, frame: Frame, drive: Drive) -> Self {
        for (number, leg) in route.legs.iter().enumerate() {
            let gear = if leg.reverse { Gear::Reverse } else { Gear::Forward };
            self.idle += leg.wait_s;
            self.lingers += leg.wait_s;
            for at in leg.points.iter().map(|&point| frame.to_metres(point)) {
                let Some(&last) = self.waypoints.last() else {
                    self.waypoints.push(Waypoint::first(at));
                    continue;
                };
                if (at - last.at).norm() > SLACK {
                    let step = Segment::along(Line::new(last.at, at), gear);
                    let sets_out = self.waypoints.len() == 1;
                    let engaged = if sets_out { gear } else { last.gear };
                    let StepTime { shifting, turning, driving } =
                        StepTime::of(step, self.facing.map(|heading| (heading, engaged)), drive);
                    let wait = std::mem::take(&mut self.lingers);
                    let time = last.time + wait + shifting + turning + driving;
                    let kind = leg.kind;
                    self.waypoints.push(Waypoint { at, time, kind, gear, leg: number, wait });
                    self.idle += if sets_out { turning } else { 0.0 };
                    self.waits += if sets_out { 0.0 } else { wait };
                    self.overhead = drive.per_trip();
                    self.metres += step.length;
                    self.facing = Some(step.from.heading);
                }
            }
        }
        self
    }

    /// Each step, with the waypoints that it leaves and reaches.
    pub fn steps(&self) -> impl Iterator<Item = (Segment, Waypoint, Waypoint)> {
        self.waypoints.windows(2).map(|pair| {
            (Segment::along(Line::new(pair[0].at, pair[1].at), pair[1].gear), pair[0], pair[1])
        })
    }

    /// The metres with the tool on.
    pub fn worked_metres(&self) -> f64 {
        self.steps().filter(|(.., to)| to.kind.is_working()).map(|(step, ..)| step.length).sum()
    }

    /// Without the waits.
    pub fn seconds(&self) -> f64 {
        (self.elapsed() - self.idle).max(0.0) + self.overhead
    }

    /// When the trip ends, on the clock that all robots share.
    pub fn ends(&self) -> f64 {
        self.begins + self.elapsed()
    }

    /// With the waits.
    pub fn elapsed(&self) -> f64 {
        self.waypoints.last().map_or(0.0, |waypoint| waypoint.time) + self.lingers
    }
}

/// A robot on one cell of its trip. Times are in thousandths of a move, from the start of the trip.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "write"), expect(dead_code, reason = "only outputs show all of it"))]
pub(crate) struct Stay {
    pub cell: Cell,
    pub arrives: u64,
    pub wait: u64,
    /// The quarter turns that it makes here.
    pub turns: u32,
    /// After the wait and the turns.
    pub leaves: u64,
}

impl CellRoute {
    /// At the start, and then after each move.
    pub(crate) fn stays(&self, turn_cost: u64) -> impl Iterator<Item = Stay> + '_ {
        let mut arrives = 0;
        self.cells().enumerate().map(move |(driven, cell)| {
            let around = self.moves[..driven].last().zip(self.moves.get(driven));
            let turns = around.map_or(0, |(before, &next)| before.turns_to(next));
            let wait = self.wait_after(driven) * MOVE;
            let leaves = arrives + wait + u64::from(turns) * turn_cost;
            let arrives = std::mem::replace(&mut arrives, leaves + MOVE);
            Stay { cell, arrives, wait, turns, leaves }
        })
    }

    /// Of its moves and turns, in thousandths of a move.
    pub(crate) fn cost(&self, turn_cost: u64) -> u64 {
        self.moves.len() as u64 * MOVE + self.turns() * turn_cost
    }

    /// The same with its waits.
    pub(crate) fn elapsed(&self, turn_cost: u64) -> u64 {
        self.cost(turn_cost) + self.waits.values().sum::<u64>() * MOVE
    }
}
