//! From a path in metres to the legs that a plan stores.

use super::path::{Path, StretchKind};
use super::space::FreeSpace;
use crate::site::Frame;
use crate::{Leg, LegKind};

/// A lane starts a leg of its own, and a link goes on with the leg before it.
pub(super) fn of(path: &Path, space: &FreeSpace, frame: Frame) -> Vec<Leg> {
    let mut legs: Vec<Leg> = Vec::new();
    for (line, stretch) in path.stretches() {
        let needs_no_dock = stretch == StretchKind::Dock && space.is_clear_enough(line);
        let kind = if needs_no_dock { LegKind::Transit } else { stretch.leg_kind() };
        let goes_on = |leg: &&mut Leg| match stretch {
            StretchKind::Link => leg.kind.is_working(),
            _ => leg.kind == kind && matches!(kind, LegKind::Lap | LegKind::Transit),
        };
        let end = frame.to_position(line.end);
        match legs.last_mut().filter(goes_on) {
            Some(leg) => leg.points.push(end),
            None => legs.push(Leg::new(kind, vec![frame.to_position(line.start), end])),
        }
    }
    if legs.is_empty() {
        legs.push(Leg::new(LegKind::Transit, vec![frame.to_position(path.end()); 2]));
    }
    legs
}
