//! Cuts the sequence into the robots' trips, and joins each trip by transits.
//!
//! The order is kept, so every robot and every trip takes an unbroken part of it. A task is cut
//! only where the machine can turn round, or has leads to such places.

use std::f64::consts::PI;

use geo::{Coord, Line};
use rayon::prelude::*;

use super::sequence::Task;
use super::space::SpinSpace;
use super::terminals::Leads;
use crate::End;
use crate::cover::site::fleet::{InOrder, Piece, RegionFleet, Sharing, no_trip};
use crate::cover::site::path::{Path, StretchKind};
use crate::cover::site::space::Terminal;
use crate::cover::site::transit::{Router, Stop, no_way};
use crate::error::{Error, Result};
use crate::limits;
use crate::machine::{Gear, Pose};
use crate::plan::{PlacedRobot, SiteJob};

/// The work is cut into so many pieces a trip; and if some do not fit, into pieces of so many spacings.
const PIECES_A_TRIP: f64 = 12.0;
const FINEST_PIECE: f64 = 2.0;
/// The advised size of a battery is this much over what the trips take.
const ADVICE_RESERVE: f64 = 1.02;

/// A part of a task.
pub(super) struct Part {
    pub core: Path,
    /// The ways into it and out of it, for a trip that begins or ends with it.
    before: Path,
    after: Path,
    pass: usize,
    /// Whether it follows a part of the same task.
    goes_on: bool,
}

impl Part {
    fn piece(&self, spins: &SpinSpace<'_>) -> Piece {
        let mut path = self.before.clone();
        path.extend(&self.core);
        path.extend(&self.after);
        // A transit takes an end that backs up to face the way that it drives.
        let ends = [path.kinds[0], path.kinds[path.kinds.len() - 1]];
        let backing = ends.iter().filter(|kind| kind.gear() == Gear::Reverse).count();
        let drive = spins.machine.drive;
        let seconds = path.seconds(drive) + backing as f64 * drive.turning(PI);
        Piece { path, seconds, pass: self.pass, goes_on: self.goes_on }
    }
}

/// `task` in parts of about so many `metres`. With `anywhere`, it is cut beside walls too.
pub(super) fn cut(spins: &SpinSpace<'_>, task: &Task, metres: f64, anywhere: bool) -> Vec<Part> {
    let (path, shortest) = (task.path(), spins.shortest());
    let part = |before: Path, goes_on| {
        let core = Path::at(before.end());
        Part { after: core.clone(), core, before, pass: task.pass, goes_on }
    };
    let (mut parts, mut current, mut driven) =
        (Vec::new(), part(Path::at(path.points[0]), false), 0.0);
    for ((line, kind), step) in path.stretches().zip(path.moves()) {
        let count = (step.length / (metres / 4.0).max(2.0 * shortest)).ceil().max(2.0);
        for number in (1..count as u32).filter(|_| kind.sweeps() && step.length >= 2.0 * shortest) {
            let along = step.length * f64::from(number) / count;
            let pose: Pose = step.from.ahead(along);
            let may_cut = driven + along >= metres && (anywhere || spins.can_spin(pose.at));
            if let Some((after, before)) =
                may_cut.then(|| spins.lead_out(pose).zip(spins.lead_in(pose))).flatten()
            {
                current.core.push(pose.at, kind);
                parts.push(Part { after, ..std::mem::replace(&mut current, part(before, true)) });
                driven = -along;
            }
        }
        current.core.push(line.end, kind);
        driven += step.length;
    }
    parts.push(Part { after: Path::at(path.end()), ..current });
    parts
}

pub(super) struct Trips<'a> {
    pub spins: &'a SpinSpace<'a>,
    pub sharing: &'a Sharing<'a>,
    pub router: &'a Router<'a>,
    pub leads: &'a [Leads],
}

impl Trips<'_> {
    /// Each robot's trips.
    pub fn share(&self, tasks: &[Task]) -> Result<Vec<Vec<Path>>> {
        let (spins, Sharing { job, fleet, .. }) = (self.spins, *self.sharing);
        let drive = spins.machine.drive;
        let parts = |metres: f64| -> Vec<_> {
            tasks.par_iter().flat_map_iter(|task| cut(spins, task, metres, true)).collect()
        };
        let mut whole = tasks.iter().map(|task| task.path().seconds(drive)).sum();
        if let [robot] = &fleet.robots[..] {
            let leads = &self.leads[0];
            let trip = self.drive(&leads.start, &parts(f64::INFINITY), leads.finish.as_ref())?;
            whole = trip.seconds(drive);
            if robot
                .battery_left
                .or(job.battery)
                .is_none_or(|budget| whole <= self.sharing.usable(budget))
            {
                return Ok(vec![vec![trip]]);
            }
        }
        self.sharing.admit_trips(whole)?;

        let (job, fleet, reserve) = self.between_turning_places();
        let sharing = Sharing { job: &job, fleet: &fleet, ..*self.sharing };
        let finest = FINEST_PIECE * spins.space.spacing().max(spins.machine.footprint.swing());
        let usual = (self.sharing.usual_trip(whole) / drive.driving(PIECES_A_TRIP)).max(finest);
        let mut farthest = (0.0, fleet.terminals[0].at);
        for metres in [usual, finest] {
            let mut parts = parts(metres);
            let alone =
                |part: &Part| (self.round_trip(&fleet, &part.piece(spins)), part.core.points[0]);
            if let Some(battery) = job.battery {
                parts
                    .retain(|part| job.trips.is_none() || alone(part).0 <= sharing.usable(battery));
                farthest =
                    parts.iter().map(alone).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or(farthest);
            }
            let pieces = parts.iter().map(|part| part.piece(spins)).collect();
            if let Some(shares) =
                InOrder::of_pieces(&sharing, self.router, pieces).ok_or_else(no_way)?.shares()
            {
                limits::TRIPS.admit(shares.iter().map(|trips| trips.len() as u64).sum())?;
                let of_robot = |(trips, leads): (&Vec<std::ops::Range<usize>>, &Leads)| {
                    let trip = |(number, range): (usize, &std::ops::Range<usize>)| {
                        let dock = leads.dock.as_ref();
                        let from = dock.filter(|_| number > 0).map_or(&leads.start, |dock| &dock.1);
                        let to = if number + 1 == trips.len() {
                            leads.finish.as_ref()
                        } else {
                            dock.map(|dock| &dock.0)
                        };
                        self.drive(from, &parts[range.clone()], to)
                    };
                    trips.iter().enumerate().map(trip).collect()
                };
                return shares.iter().zip(self.leads).map(of_robot).collect();
            }
        }
        Err(self.too_far(&fleet, farthest, reserve))
    }

    /// The job and its fleet with each terminal at the far end of a lead, and the seconds that are
    /// taken off every budget for the leads.
    fn between_turning_places(&self) -> (SiteJob, RegionFleet, f64) {
        let (drive, mut fleet) = (self.spins.machine.drive, self.sharing.fleet.clone());
        fleet.terminals.clear();
        let mut reserve = 0f64;
        for (robot, leads) in fleet.robots.iter_mut().zip(self.leads) {
            let mut terminal = |at: Coord| {
                fleet.terminals.iter().position(|known| known.at == at).unwrap_or_else(|| {
                    fleet.terminals.push(Terminal { at, exit: at, component: 0 });
                    fleet.terminals.len() - 1
                })
            };
            let start = terminal(leads.start.end());
            let end = leads
                .finish
                .as_ref()
                .map_or(End::Anywhere, |lead| End::At(terminal(lead.points[0])));
            let dock = leads.dock.as_ref().map_or(start, |dock| terminal(dock.1.end()));
            *robot = PlacedRobot { start, dock, end, ..*robot };
            let seconds = |lead: &Path| {
                if lead.kinds.is_empty() { 0.0 } else { lead.seconds(drive) + drive.turning(PI) }
            };
            let (back, out) = leads.dock.as_ref().map_or((0.0, 0.0), |(back, out)| {
                let aside = [out.end(), back.points[0]].map(|at| Stop { at, heading: None });
                let between = if aside[0].at == aside[1].at {
                    0.0
                } else {
                    self.router.seconds(aside[0], aside[1]) + drive.turning(PI)
                };
                (between + seconds(back), seconds(out))
            });
            reserve = reserve.max(
                seconds(&leads.start).max(out)
                    + leads.finish.as_ref().map_or(0.0, seconds).max(back),
            );
        }
        let less = |budget: Option<f64>| budget.map(|budget| (budget - reserve).max(0.0));
        fleet.robots.iter_mut().for_each(|robot| robot.battery_left = less(robot.battery_left));
        (
            SiteJob {
                battery: less(self.sharing.job.battery),
                done: Vec::new(),
                ..self.sharing.job.clone()
            },
            fleet,
            reserve,
        )
    }

    /// The seconds of a trip for this piece alone, from the best dock.
    fn round_trip(&self, fleet: &RegionFleet, piece: &Piece) -> f64 {
        let from = |robot: &PlacedRobot<usize>| {
            let dock = Stop::leaving(fleet.terminals[robot.dock]);
            self.router.seconds(dock, Stop::start_of(&piece.path))
                + self.router.seconds(Stop::end_of(&piece.path), dock)
        };
        piece.seconds + fleet.robots.iter().map(from).fold(f64::INFINITY, f64::min)
    }

    fn drive(&self, from: &Path, parts: &[Part], to: Option<&Path>) -> Result<Path> {
        if parts.is_empty() && to.is_none_or(|to| to.end() == from.points[0]) {
            return Ok(Path::at(from.points[0]));
        }
        let mut trip = from.clone();
        let mut here = Stop { at: from.end(), heading: None };
        let go = |trip: &mut Path, from: Stop, to: Stop| {
            // The tool stays on through a passage, whose threshold no lap gets to.
            let drive_to = |corner: Coord| {
                let is_open = self.spins.discs.clearance.clear(Line::new(trip.end(), corner));
                trip.push(corner, if is_open { StretchKind::Transit } else { StretchKind::Link });
            };
            self.router
                .way(from, to)
                .ok_or_else(no_way)
                .map(|way| way.into_iter().for_each(drive_to))
        };
        for run in parts.chunk_by(|a, b| b.goes_on && a.core.end() == b.core.points[0]) {
            let mut strip = run[0].before.clone();
            run.iter().for_each(|part| strip.extend(&part.core));
            strip.extend(&run[run.len() - 1].after);
            go(&mut trip, here, Stop::start_of(&strip))?;
            trip.extend(&strip);
            here = Stop::end_of(&strip);
        }
        if let Some(to) = to {
            go(&mut trip, here, Stop { at: to.points[0], heading: None })?;
            trip.extend(to);
        }
        Ok(self.spins.lifted(&trip))
    }

    /// `farthest` is the longest trip for one piece, and its place.
    fn too_far(&self, fleet: &RegionFleet, farthest: (f64, Coord), reserve: f64) -> Error {
        let Some(battery) = self.sharing.job.battery else { return no_way() };
        let way = |from: usize, to: usize| {
            self.router
                .seconds(Stop::leaving(fleet.terminals[from]), Stop::leaving(fleet.terminals[to]))
        };
        let home = |robot: &PlacedRobot<usize>| {
            way(robot.start, robot.dock)
                .max(robot.finish().map_or(0.0, |finish| way(robot.dock, finish)))
        };
        let is_short = |robot: &PlacedRobot<usize>| {
            robot.battery_left.is_some_and(|left| left < way(robot.start, robot.dock))
        };
        if let Some(robot) = fleet.robots.iter().position(is_short) {
            let needed = (ADVICE_RESERVE
                * (way(fleet.robots[robot].start, fleet.robots[robot].dock) + reserve))
                .ceil();
            let message = format!(
                "no way was found for robot {} to get to its dock on the battery that is left; {needed} s would do",
                fleet.numbers[robot]
            );
            return Error::undecided(message).about("battery-left");
        }
        let needed = fleet.robots.iter().map(home).fold(farthest.0, f64::max) + reserve;
        let enough = (ADVICE_RESERVE * needed + self.spins.machine.u_turn()).ceil();
        no_trip(battery, self.sharing.frame.to_position(farthest.1), enough)
    }
}
