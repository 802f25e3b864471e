//! Starts, docks and ends for a shaped machine: its ways between them and the turning places.

use geo::Line;

use super::space::SpinSpace;
use crate::cover::site::links::straight::Lead;
use crate::cover::site::links::{LeadFinder, Way};
use crate::cover::site::region_job::RegionJob;
use crate::cover::site::route::{Course, Polyline, Stop, StretchKind};
use crate::cover::site::space::{ROUNDING, Terminal, TerminalFinder};
use crate::machine::{Collisions, Gear, Pose, Segment};
use crate::plan::rules;

pub(super) struct TerminalLeads<'a> {
    spins: &'a SpinSpace<'a>,
    finder: &'a TerminalFinder<'a>,
    /// The body with nothing to spare.
    tight: Collisions,
}

impl LeadFinder for TerminalLeads<'_> {
    type Lead = Lead;

    /// The quickest, with a dock leg only if there is no other.
    fn lead(&self, terminal: Terminal, heading: Option<f64>, way: Way) -> Option<Lead> {
        let headings = self.finder.headings(terminal, heading).into_iter();
        let moves =
            headings.filter_map(|heading| self.moves(Pose { at: terminal.at, heading }, way));
        let leads = moves.map(|moves| Lead::new(moves, None, way, self.spins.machine.drive));
        leads.min_by_key(|lead| (self.dock_leg(lead).is_some(), lead.seconds.to_bits()))
    }

    fn dock_leg(&self, lead: &Lead) -> Option<f64> {
        Course::from(&lead.moves).dock_leg()
    }

    fn stop(&self, lead: &Lead) -> Stop {
        lead.stop
    }
}

impl<'a> TerminalLeads<'a> {
    pub fn new(spins: &'a SpinSpace<'a>, region: &RegionJob<'a>) -> Self {
        let (job, free) = (region.job, &spins.space.free);
        let radius = spins.machine.footprint.swing() - job.clearance;
        let tight = Collisions::new(free, job.outline().as_ref(), radius, job.clearance + ROUNDING);
        Self { spins, finder: region.finder, tight }
    }

    /// Where the body has no room to spare, it first drives straight to where it has.
    fn moves(&self, pose: Pose, way: Way) -> Option<Polyline> {
        let (spins, arrives) = (self.spins, way == Way::In);
        let onward = |pose| spins.lead(pose, way);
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
            let mut lead = Polyline::through(vec![pose.at, rest.points[0]], kind);
            lead.extend(&rest);
            Some(lead)
        };
        straight(false).or_else(|| spins.machine.drive.reverses.then(|| straight(true))?)
    }
}
