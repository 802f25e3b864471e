//! From a path in metres to the legs that a plan stores.

use geo::{Coord, Line};

use super::passes::Pass;
use super::path::{Path, StretchKind};
use crate::geometry::{Clearance, offset};
use crate::machine::Gear;
use crate::plan::rules::SLACK;
use crate::site::Frame;
use crate::{Leg, LegKind};

/// Tells which named pass a point belongs to.
pub(super) struct AreaNames<'a>(Vec<(&'a str, Option<Clearance>)>);

impl<'a> AreaNames<'a> {
    pub fn new(passes: &'a [Pass]) -> Self {
        // A lane may run along the very edge of its area.
        let index = |ground| Clearance::new(&offset(ground, SLACK, SLACK), 0.0);
        Self(
            passes
                .iter()
                .filter_map(|pass| Some((pass.name.as_deref()?, pass.ground.as_ref().map(index))))
                .collect(),
        )
    }

    fn at(&self, point: Coord) -> Option<&'a str> {
        let holding = self
            .0
            .iter()
            .find(|(_, ground)| ground.as_ref().is_none_or(|ground| ground.contain(point)));
        holding.map(|&(name, _)| name)
    }
}

/// A lane starts a leg of its own, and a link goes on with the leg before it. A dock leg that
/// `is_clear` is a transit.
pub(super) fn of(
    path: &Path,
    is_clear: impl Fn(Line) -> bool,
    frame: Frame,
    names: &AreaNames<'_>,
) -> Vec<Leg> {
    let mut legs: Vec<Leg> = Vec::new();
    for (line, stretch) in path.stretches() {
        let needs_no_dock = stretch == StretchKind::Dock && is_clear(line);
        let reverse = stretch.gear() == Gear::Reverse;
        let kind = if needs_no_dock { LegKind::Transit } else { stretch.leg_kind() };
        let area = kind.is_working().then(|| names.at((line.start + line.end) / 2.0)).flatten();
        let goes_on = |leg: &&mut Leg| match stretch {
            StretchKind::Link => leg.kind.is_working(),
            _ => {
                (leg.kind, leg.reverse, leg.area()) == (kind, reverse, area)
                    && matches!(kind, LegKind::Lap | LegKind::Transit)
            }
        };
        let end = frame.to_position(line.end);
        match legs.last_mut().filter(goes_on) {
            Some(leg) => leg.points.push(end),
            None => legs.push(Leg {
                reverse,
                area: area.map(str::to_owned),
                ..Leg::new(kind, vec![frame.to_position(line.start), end])
            }),
        }
    }
    if legs.is_empty() {
        legs.push(Leg::new(LegKind::Transit, vec![frame.to_position(path.end()); 2]));
    }
    legs
}
