//! From a trip in metres to the legs that a plan stores.

use geo::{Coord, MultiPolygon};

use super::course::{Move, Trip};
use super::kind::StretchKind;
use crate::geometry::{Clearance, Vector, offset, turn};
use crate::machine::{Gear, Machine, Pose};
use crate::plan::rules::SLACK;
use crate::site::Frame;
use crate::{Leg, LegKind};

/// In metres. A machine that steers has no shorter step, so that rounding leaves each a heading.
const SHORTEST_STEERED_STEP: f64 = 2.0 * SLACK;
/// In radians. A lane goes on through a joint that turns by less.
const SMOOTH: f64 = 1e-6;

pub(crate) struct LegWriter<'a> {
    machine: Machine,
    frame: Frame,
    /// Whether a lane goes on through a bend.
    has_curves: bool,
    /// Each named area, with its ground unless that is all.
    names: Vec<(&'a str, Option<Clearance>)>,
}

impl<'a> LegWriter<'a> {
    pub fn new(
        machine: Machine,
        frame: Frame,
        names: impl Iterator<Item = (&'a str, Option<&'a MultiPolygon>)>,
    ) -> Self {
        // A lane may run along the very edge of its area.
        let index = |ground| Clearance::new(&offset(ground, SLACK, SLACK), 0.0);
        Self {
            machine,
            frame,
            has_curves: machine.drive.radius > 0.0,
            names: names.map(|(name, ground)| (name, ground.map(index))).collect(),
        }
    }

    pub fn with_curves(self, has_curves: bool) -> Self {
        Self { has_curves: self.has_curves || has_curves, ..self }
    }

    /// With chords within `sag` of the arcs. A lane starts a leg of its own, and a link goes on
    /// with the leg before it.
    pub fn legs(&self, trip: &Trip, sag: f64) -> Vec<Leg> {
        let (mut legs, mut here) = (Vec::<Leg>::new(), trip.start);
        let mut before: Option<&Move> = None;
        for (point, step) in self.steps(trip, sag) {
            let (kind, reverse) = (step.kind.leg_kind(), step.segment.gear == Gear::Reverse);
            let area = kind.is_working().then(|| self.area(here, point)).flatten();
            let goes_on = |leg: &&mut Leg| {
                let is_alike = (leg.kind, leg.reverse, leg.area()) == (kind, reverse, area);
                match step.kind {
                    StretchKind::Link => leg.kind.is_working(),
                    StretchKind::Lane => {
                        is_alike && before.is_some_and(|before| self.is_one_lane(before, step))
                    }
                    _ => is_alike && kind != LegKind::Dock,
                }
            };
            let end = self.frame.to_position(point);
            match legs.last_mut().filter(goes_on) {
                Some(leg) => leg.points.push(end),
                None => legs.push(Leg {
                    reverse,
                    area: area.map(str::to_owned),
                    ..Leg::new(kind, vec![self.frame.to_position(here), end])
                }),
            }
            (here, before) = (point, Some(step));
        }
        if legs.is_empty() {
            legs.push(Leg::new(LegKind::Transit, vec![self.frame.to_position(here); 2]));
        }
        legs
    }

    fn steers(&self) -> bool {
        self.machine.drive.radius > 0.0
    }

    fn is_one_lane(&self, before: &Move, step: &Move) -> bool {
        let headings = [before, step].map(|it| it.segment.from.heading);
        before.kind == StretchKind::Lane
            && (self.has_curves || turn(headings[0], headings[1]) < SMOOTH)
    }

    /// The area that the tool is in, halfway through a step.
    fn area(&self, from: Coord, to: Coord) -> Option<&'a str> {
        let middle = Pose { at: (from + to) / 2.0, heading: (to - from).heading() };
        let tool = middle.place(self.machine.tool.offset);
        let holds = |ground: &Option<Clearance>| ground.as_ref().is_none_or(|it| it.contain(tool));
        self.names.iter().find(|(_, ground)| holds(ground)).map(|&(name, _)| name)
    }

    /// The end of each stored step, and the move that it is a part of.
    fn steps<'t>(&self, trip: &'t Trip, sag: f64) -> Vec<(Coord, &'t Move)> {
        if !self.steers() {
            return trip.course.0.iter().map(|step| (step.end, step)).collect();
        }
        let mut steps: Vec<(Coord, &Move)> = Vec::new();
        for run in trip.course.0.chunk_by(|a, b| a.segment.gear == b.segment.gear) {
            let (first, mut passed) = (steps.len(), None);
            for step in run {
                for end in step.segment.chords(sag).map(|chord| chord.end) {
                    let last = steps.last().map_or(trip.start, |&(point, _)| point);
                    passed = Some(end).filter(|&end| (end - last).norm() < SHORTEST_STEERED_STEP);
                    steps.extend(passed.is_none().then_some((end, step)));
                }
            }
            // A run in one gear has to end at its cusp.
            if let Some((last, end)) = steps[first..].last_mut().zip(passed) {
                last.0 = end;
            }
        }
        steps
    }
}
