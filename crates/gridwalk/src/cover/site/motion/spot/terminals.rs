//! A round body leaves a terminal that is too near a wall by one straight dock leg.

use geo::Line;

use crate::cover::site::links::straight::Lead;
use crate::cover::site::links::{LeadFinder, Way};
use crate::cover::site::route::{Polyline, Stop, StretchKind};
use crate::cover::site::space::{FreeSpace, Terminal};

pub(super) struct DockLegs<'a>(pub &'a FreeSpace);

impl LeadFinder for DockLegs<'_> {
    type Lead = Lead;

    fn lead(&self, terminal: Terminal, _: Option<f64>, way: Way) -> Option<Lead> {
        let mut moves = Polyline::at(terminal.at);
        moves.push(terminal.exit, StretchKind::Dock);
        if way == Way::In {
            moves.reverse();
        }
        Some(Lead::new(moves, None, way, self.0.machine.drive))
    }

    fn dock_leg(&self, lead: &Lead) -> Option<f64> {
        let leg = Line::new(lead.moves.points[0], lead.moves.end());
        (!self.0.is_clear_enough(leg)).then(|| lead.moves.metres())
    }

    fn stop(&self, lead: &Lead) -> Stop {
        lead.stop
    }
}
