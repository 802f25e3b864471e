//! Starts, docks and ends for a machine that steers: the headings with which it can leave them and
//! arrive at them.

use geo::Line;

use super::links::{Endpoint, PoseRoadmap};
use crate::cover::site::links::{LeadFinder, Way};
use crate::cover::site::route::{Course, Stop, StretchKind};
use crate::cover::site::space::{Terminal, TerminalFinder};
use crate::machine::{Pose, Segment};
use crate::plan::rules::{self, JOINT};

/// The lengths that are tried for the first move from beside a wall.
const LEAD_LENGTHS: u32 = 64;

pub(super) struct TerminalLeads<'a> {
    pub roadmap: &'a PoseRoadmap<'a>,
    pub finder: &'a TerminalFinder<'a>,
}

impl LeadFinder for TerminalLeads<'_> {
    type Lead = Endpoint;

    /// Every way to set off or to arrive. One that arrives is kept as the way out that is its reverse.
    fn lead(&self, terminal: Terminal, heading: Option<f64>, way: Way) -> Option<Endpoint> {
        let (roadmap, arrives) = (self.roadmap, way == Way::In);
        let poses = self.finder.headings(terminal, heading).into_iter().map(|heading| {
            let pose = Pose { at: terminal.at, heading };
            if arrives { pose.flipped() } else { pose }
        });
        let mut leads: Vec<_> = poses.flat_map(|pose| self.leads(pose, arrives)).collect();
        leads.retain(|&(_, pose)| {
            if arrives { roadmap.can_enter(pose.flipped()) } else { roadmap.can_leave(pose) }
        });
        // A body that is not round takes a dock leg only where it fits no way round.
        let is_round = roadmap.curves.turning.space.machine.footprint.is_round();
        if !is_round && leads.iter().any(|(lead, _)| lead.dock_leg().is_none()) {
            leads.retain(|(lead, _)| lead.dock_leg().is_none());
        }
        (!leads.is_empty()).then(|| Endpoint::terminal(roadmap, terminal.at, leads))
    }

    fn dock_leg(&self, lead: &Endpoint) -> Option<f64> {
        lead.dock_leg()
    }

    fn stop(&self, lead: &Endpoint) -> Stop {
        Stop::new(lead.at, None)
    }
}

impl TerminalLeads<'_> {
    /// The shortest moves from a pose to where the body has room to spare: none in the open, and
    /// a dock leg from too near a wall. One that `arrives` is driven from its end.
    fn leads(&self, pose: Pose, arrives: bool) -> Vec<(Course, Pose)> {
        let turning = self.roadmap.curves.turning;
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
                true => StretchKind::Transit,
                false => is_dock_leg().then_some(StretchKind::Dock)?,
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
