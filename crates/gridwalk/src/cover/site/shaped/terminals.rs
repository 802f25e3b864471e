//! Starts, docks and ends for a shaped machine: its ways between them and the turning places.

use geo::Line;

use super::space::SpinSpace;
use crate::cover::site::fleet::{
    RegionFleet, no_way_out, warn_of_dock_leg, warn_of_turning_by_hand,
};
use crate::cover::site::path::{Path, StretchKind};
use crate::cover::site::region_plan::RegionPlanner;
use crate::cover::site::space::{ROUNDING, Terminal, TerminalFinder};
use crate::error::Result;
use crate::geometry::Vector;
use crate::machine::{Collisions, Gear, Pose, Segment};
use crate::plan::{PlacedRobot, rules};
use crate::warning::Warnings;

/// One robot's ways out of its terminals, and into them.
pub(super) struct Leads {
    pub start: Path,
    /// Into its dock and out of it, where it charges.
    pub dock: Option<(Path, Path)>,
    pub finish: Option<Path>,
}

/// For each robot of `fleet`.
pub(super) fn leads(
    spins: &SpinSpace<'_>,
    planner: &RegionPlanner<'_>,
    fleet: &RegionFleet,
    warnings: &mut Warnings,
) -> Result<Vec<Leads>> {
    let RegionPlanner { job, finder, frame, .. } = *planner;
    let radius = spins.machine.footprint.swing() - job.clearance;
    let tight = Collisions::new(
        &spins.space.free,
        job.outline().as_ref(),
        radius,
        job.clearance + ROUNDING,
    );
    let ways = Ways { spins, finder, tight };
    let mut warned = Vec::new();
    let of_robot = |robot: &PlacedRobot<usize>| {
        let (given, mut by_hand) = (robot.heading.map(f64::to_radians), None);
        let mut lead = |setting, terminal: usize, heading, arrives| {
            let place = frame.to_position(fleet.terminals[terminal].at);
            let lead = ways.best(fleet.terminals[terminal], heading, arrives);
            let lead = lead.ok_or_else(|| no_way_out(job, (setting, place), robot.heading))?;
            if let Some(leg) = dock_leg(&lead).filter(|_| !warned.contains(&terminal)) {
                warned.push(terminal);
                warn_of_dock_leg(setting, place, leg.delta().norm(), warnings);
            }
            Ok::<_, crate::Error>(lead)
        };
        let start = lead("start", robot.start, given, false)?;
        let finish = robot.finish().map(|finish| {
            lead(
                if finish == robot.dock && finish != robot.start { "dock" } else { "end" },
                finish,
                None,
                true,
            )
        });
        let dock = job.battery.map(|_| {
            let heading = ways
                .through(fleet.terminals[robot.dock], given.filter(|_| robot.dock == robot.start));
            by_hand = heading.is_none().then_some(fleet.terminals[robot.dock].at);
            Ok::<_, crate::Error>((
                lead("dock", robot.dock, heading, true)?,
                lead("dock", robot.dock, heading, false)?,
            ))
        });
        by_hand.inspect(|&dock| warn_of_turning_by_hand(frame.to_position(dock), warnings));
        Ok(Leads { start, dock: dock.transpose()?, finish: finish.transpose()? })
    };
    fleet.robots.iter().map(of_robot).collect()
}

fn dock_leg(lead: &Path) -> Option<Line> {
    lead.stretches().find(|(_, kind)| kind.leg_kind() == crate::LegKind::Dock).map(|(line, _)| line)
}

struct Ways<'a> {
    spins: &'a SpinSpace<'a>,
    finder: &'a TerminalFinder<'a>,
    /// The body with nothing to spare.
    tight: Collisions,
}

impl Ways<'_> {
    /// The quickest way out of a terminal, or into it; with a dock leg only if there is no other.
    fn best(&self, terminal: Terminal, heading: Option<f64>, arrives: bool) -> Option<Path> {
        let poses = self
            .finder
            .headings(terminal, heading)
            .into_iter()
            .map(|heading| Pose { at: terminal.at, heading });
        let rank = |lead: &Path| {
            (dock_leg(lead).is_some(), lead.seconds(self.spins.machine.drive).to_bits())
        };
        poses.filter_map(|pose| self.lead(pose, arrives)).min_by_key(rank)
    }

    /// A heading with which the machine can both arrive and leave.
    fn through(&self, terminal: Terminal, preferred: Option<f64>) -> Option<f64> {
        let headings = preferred.into_iter().chain(self.finder.headings(terminal, None));
        let dock_legs = |heading: f64| {
            let [out, back] =
                [false, true].map(|arrives| self.lead(Pose { at: terminal.at, heading }, arrives));
            Some((dock_leg(&out?).or(dock_leg(&back?)).is_some(), heading))
        };
        headings
            .filter_map(dock_legs)
            .min_by_key(|&(has_any, _)| has_any)
            .map(|(_, heading)| heading)
    }

    /// Where the body has no room to spare, it first drives straight to where it has.
    fn lead(&self, pose: Pose, arrives: bool) -> Option<Path> {
        let spins = self.spins;
        let onward = |pose| if arrives { spins.lead_in(pose) } else { spins.lead_out(pose) };
        if spins.holds(pose) {
            return onward(pose);
        }
        let steps = (rules::longest_dock_leg(spins.discs.room()) / spins.shortest()) as u32;
        let fits = self.tight.clears(Segment::line(pose, 0.0, Gear::Forward));
        let straight = |backs: bool| {
            let sign = if backs == arrives { 1.0 } else { -1.0 };
            let mut moves = (1..steps)
                .map(|step| Segment::steered(pose, sign * f64::from(step) * spins.shortest(), 0.0));
            let segment = moves.find(|segment| spins.holds(segment.end()))?;
            let kinds = match fits {
                true => self
                    .tight
                    .clears(segment)
                    .then_some([StretchKind::Transit, StretchKind::Backing]),
                false => self
                    .finder
                    .leads_away(Line::new(pose.at, segment.end().at))
                    .then_some([StretchKind::Dock, StretchKind::BackingDock]),
            };
            let (kind, mut rest) = (kinds?[usize::from(backs)], onward(segment.end())?);
            if arrives {
                rest.push(pose.at, kind);
                return Some(rest);
            }
            let mut lead = Path::through(vec![pose.at, rest.points[0]], kind);
            lead.extend(&rest);
            Some(lead)
        };
        straight(false).or_else(|| spins.machine.drive.reverses.then(|| straight(true))?)
    }
}
