//! The way between the map's dock and the open ground. Trips are planned from its outer end, the
//! gate, and the way is added to them afterwards.

use std::f64::consts::{PI, TAU};

use geo::{Coord, Line};

use super::messages::{no_way_out, warn_of_turning_by_hand, warn_of_unused_dock};
use super::space::{FreeSpace, TerminalFinder};
use crate::error::Result;
use crate::geometry::{Clearance, EdgeIndex, Vector, distance_to, edges, gap, segments, toward};
use crate::machine::{Gear, Segment};
use crate::plan::rules::SLACK;
use crate::plan::{PlacedRobot, SiteJob, Station};
use crate::warning::{Warning, WarningKind, Warnings};
use crate::{End, Leg, LegKind, Position, Side, Site, SiteRoute};

/// The directions that are tried from a dock with no heading.
const DIRECTIONS: u32 = 72;
/// In swings: the step of the search for the gate.
const STEP: f64 = 0.125;
/// In metres: how much nearer to an edge the map's heading may lead, as beside a hedge that was
/// recorded by driving.
const WAVER: f64 = 0.02;
/// In metres: a place that is taken for the dock from further off is warned of.
const NOTICED: f64 = 0.05;

pub(crate) struct Docking {
    /// From the dock to the gate.
    points: Vec<Position>,
    /// The number of steps that it backs when it leaves.
    backed: usize,
    /// The ways that the body faces at the gate, as it leaves and as it arrives.
    pub facing: [f64; 2],
    /// No less than the ways out and in add to a trip.
    pub seconds: f64,
}

impl Docking {
    /// Moves the places of the job's robots that lie in the `station` to its dock, and finds the way
    /// from there. `None` if no robot uses the dock, or none can.
    pub fn new(
        job: &mut SiteJob,
        station: &Station,
        site: &Site,
        space: &FreeSpace,
        finder: &TerminalFinder<'_>,
        warnings: &mut Warnings,
    ) -> Result<Option<Self>> {
        let (frame, dock) = (site.frame, station.position);
        let away = |place: Position| (frame.to_metres(place) - station.dock).norm();
        let is_docked =
            |place: Position| Some(place) == site.dock || away(place) <= station.outer_radius();
        let mut places =
            job.robots.iter().flat_map(|it| [it.start, it.dock].into_iter().chain(it.finish()));
        if let Some(place) =
            places.clone().find(|&it| is_docked(it) && Some(it) != site.dock && away(it) > NOTICED)
        {
            let message = format!(
                "{place} lies in the station of the map's dock, and is taken for the dock at {dock}"
            );
            warnings.add(WarningKind::Assumed, message);
        }
        if !places.any(is_docked) {
            return Ok(None);
        }
        let given = job
            .robots
            .iter()
            .filter(|robot| is_docked(robot.start))
            .find_map(|robot| robot.heading);
        let heading = given.filter(|_| job.needs_heading() && station.outwards.is_none());
        let Some(docking) = GateSearch::new(job, station, site, space, finder)?.find(heading)
        else {
            if heading.is_some() {
                return Err(no_way_out(job, "start", dock, heading));
            }
            let nearest = frame.to_position(finder.nearest_good(station.mouth()));
            warn_of_unused_dock(dock, nearest, warnings);
            job.robots = moved(&job.robots, is_docked, nearest);
            return Ok(None);
        };
        if given.is_some() && station.outwards.is_some() {
            let message = "the map gives the way that a robot faces in its dock, so `heading` is not used there";
            warnings.push(Warning::new(WarningKind::Ignored, message).naming("heading"));
        }
        if docking.backed == 0 && station.outwards.is_some() {
            let message = format!(
                "the machine leaves the dock {dock} forwards, and has to be turned round there; with `reverse` it backs out"
            );
            warnings.push(Warning::new(WarningKind::NearEdge, message).naming("reverse"));
        } else if docking.backed == 0 && job.needs_heading() && job.has_budget() {
            warn_of_turning_by_hand(dock, warnings);
        }
        job.robots = moved(&job.robots, is_docked, dock);
        for robot in job.robots.iter_mut().filter(|robot| robot.start == dock) {
            robot.heading = heading;
        }
        Ok(Some(docking))
    }

    pub fn gate(&self) -> Position {
        self.points[self.points.len() - 1]
    }

    pub fn backs_out(&self) -> bool {
        self.backed > 0
    }

    /// `robots` as they are planned for.
    pub fn at_the_gate(&self, robots: &[PlacedRobot<Position>]) -> Vec<PlacedRobot<Position>> {
        moved(robots, |place| place == self.points[0], self.gate())
    }

    /// Adds the ways out and in to `routes`, which were planned for `robots` at the gate.
    pub fn join(&self, robots: &[PlacedRobot<Position>], routes: &mut [SiteRoute]) {
        let dock = self.points[0];
        let leg = |points: &[Position], reverse| Leg {
            reverse,
            ..Leg::new(LegKind::Dock, points.to_vec())
        };
        let out =
            [leg(&self.points[..=self.backed], true), leg(&self.points[self.backed..], false)];
        let back = leg(&Vec::from_iter(self.points.iter().rev().copied()), false);
        for trips in routes.chunk_by_mut(|a, b| a.robot == b.robot) {
            let count = trips.len();
            for (number, SiteRoute { robot, legs }) in trips.iter_mut().enumerate() {
                let (start, end) = robots[*robot].ends_of_trip(number, count);
                let is_idle = |leg: &Leg| {
                    !leg.kind.is_working() && leg.points.iter().all(|&it| it == self.gate())
                };
                if start == dock && end.is_none_or(|end| end == dock) && legs.iter().all(is_idle) {
                    *legs = vec![Leg::new(LegKind::Transit, vec![dock; 2])];
                    continue;
                }
                if start == dock {
                    legs.splice(..0, out.iter().filter(|leg| leg.points.len() > 1).cloned());
                }
                legs.extend((end == Some(dock)).then(|| back.clone()));
            }
        }
    }
}

/// `robots` with each of their places that `is_moved` at `to`.
fn moved(
    robots: &[PlacedRobot<Position>],
    is_moved: impl Fn(Position) -> bool,
    to: Position,
) -> Vec<PlacedRobot<Position>> {
    let place = |place: Position| if is_moved(place) { to } else { place };
    let robot = |robot: &PlacedRobot<Position>| PlacedRobot {
        start: place(robot.start),
        dock: place(robot.dock),
        end: if let End::At(end) = robot.end { End::At(place(end)) } else { robot.end },
        ..*robot
    };
    robots.iter().map(robot).collect()
}

struct GateSearch<'a> {
    job: &'a SiteJob,
    station: &'a Station,
    site: &'a Site,
    space: &'a FreeSpace,
    finder: &'a TerminalFinder<'a>,
    /// With the station as an obstacle, and without it.
    walls: [EdgeIndex; 2],
    /// Keeps the wider `flank` of the body from the walls without the station.
    flanks: Clearance,
    flank: f64,
    keepouts: Vec<Line>,
}

impl<'a> GateSearch<'a> {
    fn new(
        job: &'a SiteJob,
        station: &'a Station,
        site: &'a Site,
        space: &'a FreeSpace,
        finder: &'a TerminalFinder<'a>,
    ) -> Result<Self> {
        let footprint = space.machine.footprint;
        let flank = footprint.beside(Side::Left).max(footprint.beside(Side::Right));
        let (flanks, walls) = (
            Clearance::new(&station.ground, flank),
            [&space.free, &station.ground].map(EdgeIndex::of),
        );
        let rings = job.keepout.projected(site.frame)?;
        let keepouts = edges(&rings.into_iter().collect()).collect();
        Ok(Self { job, station, site, space, finder, walls, flanks, flank, keepouts })
    }

    /// `heading` is the robot's in a dock that has none of its own, in degrees.
    fn find(&self, heading: Option<f64>) -> Option<Docking> {
        let (reverses, swing) = (self.job.reverse, self.space.machine.footprint.swing());
        let even =
            |number: u32| (toward(TAU * f64::from(number) / f64::from(DIRECTIONS)), reverses);
        let tries: Vec<_> = match (self.station.outwards, heading.map(|it| toward(it.to_radians())))
        {
            (Some(outwards), _) => vec![(outwards, reverses)],
            (_, Some(ahead)) => {
                [(ahead, false)].into_iter().chain(reverses.then_some((-ahead, true))).collect()
            }
            _ => (0..DIRECTIONS).map(even).collect(),
        };
        // The best leads soonest to where there is most room.
        let scored = |(way, backs): (Coord, bool)| {
            let gate = self.gate(way)?;
            let beyond = gate + way * (swing + self.job.steering_radius());
            let openness = |at: Coord| {
                if self.flanks.contain(at) { distance(&self.walls[1], at) } else { 0.0 }
            };
            Some((
                openness(gate) + openness(beyond) - (gate - self.station.dock).norm(),
                gate,
                backs,
            ))
        };
        let (_, gate, backs) =
            tries.into_iter().filter_map(scored).max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(self.docking(gate, backs))
    }

    /// The metres from the nearest wall or the station; none off the ground.
    fn room(&self, at: Coord) -> f64 {
        if self.space.clearance.contain(at) { distance(&self.walls[0], at) } else { 0.0 }
    }

    fn can_spin(&self, at: Coord) -> bool {
        self.room(at) >= self.space.room_to_spin() + SLACK
    }

    fn is_past_the_station(&self, at: Coord) -> bool {
        (at - self.station.dock).norm() >= self.station.outer_radius() + self.space.room_to_spin()
    }

    /// The first place beyond the map's path, along this unit vector, where the body can turn. If
    /// there is none, as along a hedge, it is the first from which a dock leg leads on.
    fn gate(&self, way: Coord) -> Option<Coord> {
        let (machine, mouth) = (self.space.machine, self.station.mouth());
        let is_kept_out = |step: Line| {
            self.keepouts.iter().any(|&edge| gap(edge, step) < machine.footprint.standoff())
        };
        if segments(&self.station.path).any(is_kept_out) {
            return None;
        }
        let step = (STEP * machine.footprint.swing()).max(machine.shortest_step());
        let lenience = if self.station.outwards.is_some() { WAVER } else { SLACK / 2.0 };
        let (mut landed, mut tight) = (None::<Coord>, None);
        for number in 0..(self.station.longest / step) as u32 {
            let at = mouth + way * (f64::from(number) * step);
            landed = landed.or(self.flanks.contain(at).then_some(at));
            let leads_away = |from: Coord| {
                let least = distance(&self.walls[1], from).min(self.flank) - lenience;
                self.flanks.clear_by(Line::new(from, at), (least / self.flank).max(1e-9))
            };
            // Only a heading can show the way onto the ground.
            if !landed.map_or(self.station.outwards.is_some(), leads_away)
                || is_kept_out(Line::new(mouth, at))
            {
                break;
            }
            if self.can_spin(at) {
                return Some(at);
            }
            let leads_on =
                || self.is_past_the_station(at) && self.finder.terminal(at, "dock").is_ok();
            tight = tight.or_else(|| leads_on().then_some(at));
        }
        tight
    }

    fn docking(&self, gate: Coord, backs: bool) -> Docking {
        let (frame, machine) = (self.site.frame, self.space.machine);
        let beyond = self.station.path[1..].iter().chain([&gate]).map(|&at| frame.to_position(at));
        let mut points: Vec<_> = std::iter::once(self.station.position).chain(beyond).collect();
        points.dedup();
        let way: Vec<_> = points.iter().map(|&point| frame.to_metres(point)).collect();
        // It backs no further than to the first corner at which it can turn round.
        let can_turn = |at: Coord| {
            self.can_spin(at) || machine.footprint.is_round() && self.is_past_the_station(at)
        };
        let last = way.len() - 1;
        let backed =
            if backs { (1..last).find(|&corner| can_turn(way[corner])).unwrap_or(last) } else { 0 };
        let gear = |number: usize| if number < backed { Gear::Reverse } else { Gear::Forward };
        let out: Vec<_> = segments(&way)
            .zip(0..)
            .map(|(step, number)| Segment::along(step, gear(number)))
            .collect();
        let facing = [out[last - 1].from.heading, (way[last - 1] - way[last]).heading()];
        let drive = machine.drive;
        let at_the_gate = if drive.radius > 0.0 { 0.0 } else { 2.0 * drive.corner(PI) };
        let seconds = drive.seconds_over(out.into_iter(), [None; 2])
            + drive.seconds_along(&way)
            + at_the_gate;
        Docking { points, backed, facing, seconds }
    }
}

fn distance(walls: &EdgeIndex, at: Coord) -> f64 {
    walls.nearest(at).map_or(0.0, |(edge, ())| distance_to(edge, at))
}
