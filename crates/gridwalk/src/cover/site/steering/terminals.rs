//! Starts, docks and ends for a machine that steers: the headings with which it can leave them and
//! arrive at them.

use std::f64::consts::{PI, TAU};

use geo::{Coord, Line};

use super::course::Course;
use super::transit::{Endpoint, Roadmap};
use crate::LegKind;
use crate::cover::site::fleet::RegionFleet;
use crate::cover::site::space::{Terminal, TerminalFinder};
use crate::error::{Error, Result};
use crate::geometry::{EdgeIndex, Vector, edges};
use crate::machine::{Pose, Segment};
use crate::plan::rules::{self, JOINT, SLACK};
use crate::site::Frame;

/// A free heading is one of so many, or runs along the nearest wall.
const HEADINGS: u32 = 12;
/// The lengths that are tried for the first move from beside a wall.
const LEAD_LENGTHS: u32 = 64;

/// A robot's terminals, as numbers of endpoints.
#[derive(Clone, Copy)]
pub(super) struct Stops {
    pub start: usize,
    /// How it leaves its dock after charging, and how it arrives there to charge.
    pub dock: (usize, usize),
    pub finish: Option<usize>,
}

pub(super) struct Terminals {
    pub endpoints: Vec<Endpoint>,
    /// For each robot of the region.
    pub stops: Vec<Stops>,
    /// The docks that no machine can leave as it has arrived.
    pub turned_by_hand: Vec<Coord>,
}

impl Terminals {
    /// With `charges`, the robots come back to their docks between trips.
    pub fn new(
        roadmap: &Roadmap<'_>,
        finder: &TerminalFinder<'_>,
        fleet: &RegionFleet,
        charges: bool,
        frame: Frame,
    ) -> Result<Self> {
        let walls = EdgeIndex::new(edges(&roadmap.linker.turning.places).map(|edge| (edge, ())));
        let ways = Ways { roadmap, finder, walls };
        let mut all = Self { endpoints: Vec::new(), stops: Vec::new(), turned_by_hand: Vec::new() };
        for robot in &fleet.robots {
            let mut add = |terminal: Terminal, leads: Vec<(Course, Pose)>, setting| {
                if leads.is_empty() {
                    return Err(ways.refusal(terminal, setting, robot.heading, frame));
                }
                all.endpoints.push(Endpoint::terminal(roadmap, terminal.at, leads));
                Ok(all.endpoints.len() - 1)
            };
            let (place, given) = (fleet.terminals[robot.start], robot.heading.map(f64::to_radians));
            let start = add(place, ways.out(place, given), "start")?;
            let finish = robot.finish().map(|finish| {
                let setting =
                    if finish == robot.dock && finish != robot.start { "dock" } else { "end" };
                add(fleet.terminals[finish], ways.back(fleet.terminals[finish], None), setting)
            });
            let (finish, mut dock) = (finish.transpose()?, (start, start));
            if charges {
                let place = fleet.terminals[robot.dock];
                let heading = ways.through(place, given.filter(|_| robot.dock == robot.start));
                dock = (
                    add(place, ways.out(place, heading), "dock")?,
                    add(place, ways.back(place, heading), "dock")?,
                );
                all.turned_by_hand.extend(heading.is_none().then_some(place.at));
            }
            all.stops.push(Stops { start, dock, finish });
        }
        Ok(all)
    }
}

struct Ways<'a> {
    roadmap: &'a Roadmap<'a>,
    finder: &'a TerminalFinder<'a>,
    walls: EdgeIndex,
}

impl Ways<'_> {
    /// The likeliest come first.
    fn headings(&self, Terminal { at, exit, .. }: Terminal, given: Option<f64>) -> Vec<f64> {
        if let Some(heading) = given {
            return vec![heading];
        }
        let wall = self.walls.nearest(at).map(|(wall, ())| wall.delta().heading());
        let special = (exit != at).then(|| (exit - at).heading()).into_iter().chain(wall);
        let even = (0..HEADINGS).map(|number| TAU * f64::from(number) / f64::from(HEADINGS));
        special.flat_map(|heading| [heading, heading + PI]).chain(even).collect()
    }

    /// The ways to set off, each with the pose at which the body is clear of the walls.
    fn out(&self, terminal: Terminal, heading: Option<f64>) -> Vec<(Course, Pose)> {
        let poses = self
            .headings(terminal, heading)
            .into_iter()
            .map(|heading| Pose { at: terminal.at, heading });
        poses
            .flat_map(|pose| self.leads(pose))
            .filter(|(_, pose)| self.roadmap.can_leave(*pose))
            .collect()
    }

    /// The ways to arrive with this heading, each as the way out that is its reverse.
    fn back(&self, terminal: Terminal, heading: Option<f64>) -> Vec<(Course, Pose)> {
        let poses = self
            .headings(terminal, heading)
            .into_iter()
            .map(|heading| Pose { at: terminal.at, heading });
        let leads = poses.flat_map(|pose| self.leads(pose.flipped()));
        leads.filter(|(_, pose)| self.roadmap.can_enter(pose.flipped())).collect()
    }

    /// A heading with which a machine can both arrive and leave.
    fn through(&self, terminal: Terminal, preferred: Option<f64>) -> Option<f64> {
        let mut headings = preferred.into_iter().chain(self.headings(terminal, None)).map(Some);
        headings.find(|&way| {
            !self.out(terminal, way).is_empty() && !self.back(terminal, way).is_empty()
        })?
    }

    /// The shortest moves from a pose to where the body has room to spare: none in the open, and
    /// a dock leg from too near a wall.
    fn leads(&self, pose: Pose) -> Vec<(Course, Pose)> {
        let turning = self.roadmap.linker.turning;
        if turning.holds(pose.at) {
            return vec![(Course::default(), pose)];
        }
        let space = turning.space;
        let longest = rules::longest_dock_leg(space.room());
        let lenience = SLACK / 2.0 / space.machine.footprint.standoff();
        let kept = (self.finder.share_kept(pose.at) - lenience).max(1e-9);
        let lead = |(gear, steer): (f64, f64)| {
            let lengths =
                (1..LEAD_LENGTHS).map(|step| longest * f64::from(step) / f64::from(LEAD_LENGTHS));
            let mut moves = lengths.map(|metres| {
                Segment::steered(pose, gear * metres.max(JOINT), steer / turning.radius)
            });
            let lead = moves.find(|lead| turning.holds(lead.end().at))?;
            let is_dock_leg = || {
                steer == 0.0 && space.clearance.clear_by(Line::new(pose.at, lead.end().at), kept)
            };
            let kind = match lead.chords(turning.sag).all(|chord| space.is_clear_enough(chord)) {
                true => LegKind::Transit,
                false => is_dock_leg().then_some(LegKind::Dock)?,
            };
            Some((Course::of([lead], kind), lead.end()))
        };
        let gears = [1.0, -1.0].into_iter().filter(|&gear| gear > 0.0 || turning.drive.reverses);
        gears
            .flat_map(|gear| [0.0, 1.0, -1.0].map(|steer| (gear, steer)))
            .filter_map(lead)
            .collect()
    }

    fn refusal(
        &self,
        terminal: Terminal,
        setting: &'static str,
        heading: Option<f64>,
        frame: Frame,
    ) -> Error {
        let (drive, place) = (self.roadmap.linker.turning.drive, frame.to_position(terminal.at));
        let heading = heading.filter(|_| setting == "start");
        let way = match heading {
            Some(degrees) => {
                format!("from the start {place}, facing {degrees}°, to the open ground")
            }
            None => format!("between the {setting} {place} and the open ground"),
        };
        let turn = if heading.is_some() { " or turn it" } else { "" };
        let gear = if drive.reverses { "" } else { ", or allow `reverse`" };
        let message = format!(
            "no way was found {way} with a turning radius of {} m; move it{turn}{gear}",
            drive.radius
        );
        Error::undecided(message).naming("reverse").about(setting)
    }
}
