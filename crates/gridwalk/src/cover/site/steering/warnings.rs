//! What a steered machine's plan cannot do as it was asked.

use super::Steering;
use super::layout::Lap;
use super::order::Ordering;
use super::terminals::Terminals;
use crate::warning::{Warning, WarningKind, Warnings};

/// Ground is worth a warning from so many squares of a lane's spacing on.
const WORTH_A_WARNING: f64 = 1.0;

pub(super) fn warn_of_sides(
    steering: &Steering<'_>,
    ordering: &Ordering<'_>,
    laps: &[Lap],
    warnings: &mut Warnings,
) {
    if let Some(lap) = laps.iter().find(|lap| !ordering.keeps_side(lap)) {
        let place = steering.site.frame.to_position(lap.course.start().at);
        let message = format!(
            "the lap at {place} can be driven only with the other side to the edge than `edge-side` asks"
        );
        warnings.push(Warning::new(WarningKind::Ignored, message).naming("edge-side"));
    }
}

/// `cramped` square metres lie beyond the turning circles, and are not swept.
pub(super) fn warn_of_limits(
    steering: &Steering<'_>,
    terminals: &Terminals,
    cramped: f64,
    warnings: &mut Warnings,
) {
    if !steering.job.reverse && cramped > WORTH_A_WARNING * steering.space.spacing().powi(2) {
        let message = format!(
            "corners and dead ends are too tight to drive forwards; `reverse` would gain up to {cramped:.2} m²"
        );
        warnings.push(Warning::new(WarningKind::LeftOut, message).naming("reverse"));
    }
    if let Some(&dock) = terminals.turned_by_hand.first() {
        let message = format!(
            "the machine cannot leave the dock {} facing as it arrives; it has to be turned round there between trips",
            steering.site.frame.to_position(dock)
        );
        warnings.add(WarningKind::NearEdge, message);
    }
}
