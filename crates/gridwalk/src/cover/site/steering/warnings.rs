//! What a steered machine's plan cannot do as it was asked.

use super::layout::Lap;
use super::order::Ordering;
use super::terminals::Terminals;
use crate::cover::site::fleet::{warn_of_dock_leg, warn_of_forward_only, warn_of_turning_by_hand};
use crate::cover::site::region_plan::RegionPlanner;
use crate::warning::{Warning, WarningKind, Warnings};

pub(super) fn warn_of_sides(
    planner: &RegionPlanner<'_>,
    ordering: &Ordering<'_>,
    laps: &[Lap],
    warnings: &mut Warnings,
) {
    if let Some(lap) = laps.iter().find(|lap| !ordering.keeps_side(lap)) {
        let place = planner.frame.to_position(lap.course.start().at);
        let message = format!(
            "the lap at {place} can be driven only with the other side to the edge than `edge-side` asks"
        );
        warnings.push(Warning::new(WarningKind::Ignored, message).naming("edge-side"));
    }
}

/// `cramped` square metres lie beyond the turning circles, and are not swept.
pub(super) fn warn_of_limits(
    planner: &RegionPlanner<'_>,
    terminals: &Terminals,
    cramped: f64,
    warnings: &mut Warnings,
) {
    warn_of_forward_only(planner.job, cramped, warnings);
    if let Some(&dock) = terminals.turned_by_hand.first() {
        warn_of_turning_by_hand(planner.frame.to_position(dock), warnings);
    }
    // A round body's dock legs are known, and warned of, before it is planned for.
    for &(setting, at, metres) in
        terminals.dock_legs.iter().filter(|_| planner.space.machine.is_shaped())
    {
        warn_of_dock_leg(setting, planner.frame.to_position(at), metres, warnings);
    }
}
