//! Starts, docks and ends for a machine that steers: the headings with which it can leave them and
//! arrive at them.

use geo::{Coord, Line};

use super::course::Course;
use super::transit::{Endpoint, Roadmap};
use crate::LegKind;
use crate::cover::site::fleet::{RegionFleet, no_way_out};
use crate::cover::site::region_plan::RegionPlanner;
use crate::cover::site::space::{Terminal, TerminalFinder};
use crate::error::Result;
use crate::machine::{Pose, Segment};
use crate::plan::rules::{self, JOINT};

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

#[derive(Default)]
pub(super) struct Terminals {
    pub endpoints: Vec<Endpoint>,
    /// For each robot of the region.
    pub stops: Vec<Stops>,
    /// The docks that no machine can leave as it has arrived.
    pub turned_by_hand: Vec<Coord>,
    /// The terminals that only a dock leg leaves, each with its setting and that leg's metres.
    pub dock_legs: Vec<(&'static str, Coord, f64)>,
}

impl Terminals {
    pub fn new(
        roadmap: &Roadmap<'_>,
        planner: &RegionPlanner<'_>,
        fleet: &RegionFleet,
    ) -> Result<Self> {
        let (ways, charges) =
            (Ways { roadmap, finder: planner.finder }, planner.job.battery.is_some());
        let mut all = Self::default();
        for robot in &fleet.robots {
            let mut add = |terminal: Terminal, leads: Vec<(Course, Pose)>, setting| {
                let Some((lead, _)) = leads.first() else {
                    return Err(no_way_out(
                        planner.job,
                        (setting, planner.frame.to_position(terminal.at)),
                        robot.heading,
                    ));
                };
                if is_dock_leg(lead) && all.dock_legs.iter().all(|known| known.1 != terminal.at) {
                    all.dock_legs.push((setting, terminal.at, lead.metres()));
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

fn is_dock_leg(lead: &Course) -> bool {
    lead.0.iter().any(|step| step.kind == LegKind::Dock)
}

struct Ways<'a> {
    roadmap: &'a Roadmap<'a>,
    finder: &'a TerminalFinder<'a>,
}

impl Ways<'_> {
    /// The ways to set off, each with the pose at which the body is clear of the walls.
    fn out(&self, terminal: Terminal, heading: Option<f64>) -> Vec<(Course, Pose)> {
        let poses = self
            .finder
            .headings(terminal, heading)
            .into_iter()
            .map(|heading| Pose { at: terminal.at, heading });
        let leads = poses.flat_map(|pose| self.leads(pose, false));
        self.safest(leads.filter(|(_, pose)| self.roadmap.can_leave(*pose)).collect())
    }

    /// The ways to arrive with this heading, each as the way out that is its reverse.
    fn back(&self, terminal: Terminal, heading: Option<f64>) -> Vec<(Course, Pose)> {
        let poses = self
            .finder
            .headings(terminal, heading)
            .into_iter()
            .map(|heading| Pose { at: terminal.at, heading });
        let leads = poses.flat_map(|pose| self.leads(pose.flipped(), true));
        self.safest(leads.filter(|(_, pose)| self.roadmap.can_enter(pose.flipped())).collect())
    }

    /// A body that is not round takes a dock leg only where it fits no way round.
    fn safest(&self, mut leads: Vec<(Course, Pose)>) -> Vec<(Course, Pose)> {
        let is_round = self.roadmap.linker.turning.space.machine.footprint.is_round();
        if !is_round && leads.iter().any(|(lead, _)| !is_dock_leg(lead)) {
            leads.retain(|(lead, _)| !is_dock_leg(lead));
        }
        leads
    }

    /// A heading with which a machine can both arrive and leave.
    fn through(&self, terminal: Terminal, preferred: Option<f64>) -> Option<f64> {
        let mut headings =
            preferred.into_iter().chain(self.finder.headings(terminal, None)).map(Some);
        headings.find(|&way| {
            !self.out(terminal, way).is_empty() && !self.back(terminal, way).is_empty()
        })?
    }

    /// The shortest moves from a pose to where the body has room to spare: none in the open, and
    /// a dock leg from too near a wall. One that `arrives` is driven from its end.
    fn leads(&self, pose: Pose, arrives: bool) -> Vec<(Course, Pose)> {
        let turning = self.roadmap.linker.turning;
        if turning.holds(pose) {
            return vec![(Course::default(), pose)];
        }
        let space = turning.space;
        let longest = rules::longest_dock_leg(space.room_to_spin());
        let lead = |(gear, steer): (f64, f64)| {
            let lengths =
                (1..LEAD_LENGTHS).map(|step| longest * f64::from(step) / f64::from(LEAD_LENGTHS));
            let mut moves = lengths.map(|metres| {
                Segment::steered(pose, gear * metres.max(JOINT), steer / turning.radius)
            });
            let lead = moves.find(|lead| turning.holds(lead.end()))?;
            let driven = if arrives { lead.reversed() } else { lead };
            let docked = Segment::line(if arrives { pose.flipped() } else { pose }, 0.0, lead.gear);
            let is_clear = match &turning.true_body {
                Some(body) => steer == 0.0 && body.clears(driven),
                None => lead.chords(turning.sag).all(|chord| space.is_clear_enough(chord)),
            };
            let is_dock_leg = || {
                let overhangs = turning.true_body.as_ref().is_none_or(|body| !body.clears(docked));
                steer == 0.0
                    && overhangs
                    && self.finder.leads_away(Line::new(pose.at, lead.end().at))
            };
            let kind = match is_clear {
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
}
