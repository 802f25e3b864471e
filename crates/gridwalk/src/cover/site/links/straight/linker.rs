//! The linker of every machine that turns on the spot: a lead to where it can, a way of the
//! router, and a lead from there.

use std::sync::Arc;

use geo::{Coord, Line, MultiPolygon};

use super::crop::Crop;
use super::roadmap::Roadmap;
use super::router::Router;
use super::widen::Widener;
use crate::cover::site::links::{Known, Linker, Memo, RobotStops, Terminals, Way};
use crate::cover::site::route::{Course, Joint, Polyline, Stop, StretchKind};
use crate::cover::site::rules::TransitRules;
use crate::geometry::segments;
use crate::machine::{Drive, Machine};

/// The widened links whose times are remembered.
const MEMORY: usize = 200_000;

/// The moves between a terminal or a strip and a place where the body can turn right round.
#[derive(Clone)]
pub(crate) struct Lead {
    /// As it is driven.
    pub moves: Polyline,
    /// At that place.
    pub stop: Stop,
    pub seconds: f64,
}

impl Lead {
    /// The body has this `heading` at the strip, or any at a terminal.
    pub fn new(moves: Polyline, heading: Option<f64>, way: Way, drive: Drive) -> Self {
        let (stop, facing) = match way {
            Way::Out => (moves.exit(), [heading, None]),
            Way::In => (moves.entry(), [None, heading]),
        };
        let stop = Stop { heading: stop.heading.or(heading), ..stop };
        Self { seconds: drive.seconds_over(moves.moves(), facing), moves, stop }
    }
}

/// What a [`StraightLinker`] has to know of a body.
pub(crate) trait Spinning: Sync {
    fn machine(&self) -> &Machine;

    /// For the disc round the body, and the ground that it is on.
    fn roadmap(&self) -> (&Roadmap<'_>, &MultiPolygon);

    fn terminals(&self) -> &Terminals<Lead>;

    /// From a strip that ends at `stop`, or into one that begins there.
    fn lead(&self, stop: Stop, way: Way) -> Option<Lead>;

    /// Of one step of the router. `joins_strips` if it is all of the way from one to the next.
    fn kind_of(&self, step: Line, joins_strips: bool) -> StretchKind;

    fn finished(&self, trip: Polyline) -> Polyline;
}

pub(crate) struct StraightLinker<'a> {
    body: &'a dyn Spinning,
    pub router: Router<'a>,
    crop: Option<Arc<Crop>>,
    widener: Option<Arc<Widener>>,
    widened_seconds: Memo<[[u64; 3]; 2], f64>,
}

impl<'a> StraightLinker<'a> {
    /// `crop` has the zones of the stripes.
    pub fn new(body: &'a dyn Spinning, crop: &[MultiPolygon], rules: TransitRules) -> Self {
        let (roadmap, ground) = body.roadmap();
        let has_crop = rules.keeps_off_stripes && !crop.is_empty();
        Self {
            body,
            router: Router::new(roadmap),
            crop: has_crop.then(|| Crop::new(roadmap.space, ground, crop).into()),
            widener: (rules.clearance > 0.0)
                .then(|| Widener::new(roadmap.space, rules.clearance).into()),
            widened_seconds: Memo::new(MEMORY),
        }
    }

    fn leads(&self, from: Stop, to: Stop) -> Option<(Lead, Lead)> {
        let lead = |stop: Stop, way| match stop.lead {
            Some(number) => Some(self.body.terminals().leads[number].clone()),
            None => self.body.lead(stop, way),
        };
        lead(from, Way::Out).zip(lead(to, Way::In))
    }
}

impl Linker for StraightLinker<'_> {
    fn machine(&self) -> &Machine {
        self.body.machine()
    }

    fn robots(&self) -> &[RobotStops] {
        &self.body.terminals().robots
    }

    fn link(&self, from: Stop, to: Stop) -> Option<Course> {
        let (out, into) = self.leads(from, to)?;
        let way = self.router.widened_way(out.stop, into.stop, self.widener.as_deref())?;
        let joins_strips = way.len() == 2 && from.lead.or(to.lead).is_none();
        let mut link = out.moves;
        segments(&way).for_each(|step| link.push(step.end, self.body.kind_of(step, joins_strips)));
        link.extend(&into.moves);
        Some((&link).into())
    }

    fn seconds(&self, from: Stop, to: Stop) -> f64 {
        let Some((out, into)) = self.leads(from, to) else { return f64::INFINITY };
        let (from, to) = (out.stop, into.stop);
        let widened = |widener| {
            let way = self.router.widened_way(from, to, Some(widener));
            way.map_or(f64::INFINITY, |way| self.router.time(from, &way, to))
        };
        let between = match self.widener.as_deref() {
            Some(widener) => {
                self.widened_seconds.get_or_find([from.key(), to.key()], || widened(widener))
            }
            None => self.router.seconds(from, to),
        };
        out.seconds + between + into.seconds
    }

    fn estimate(&self, from: Stop, to: Stop) -> f64 {
        self.router.seconds(from, to)
    }

    fn estimate_below(&self, from: Stop, to: Stop, limit: f64) -> Known {
        self.router.seconds_below(from, to, limit)
    }

    fn corners(&self) -> usize {
        self.body.roadmap().0.hops.len()
    }

    fn can_break(&self, joint: Joint) -> bool {
        self.leads(Stop::facing(joint.arriving), Stop::facing(joint.leaving)).is_some()
    }

    fn for_rows(&self, headings: Vec<Option<f64>>, lanes: &[Vec<Coord>]) -> Option<Self> {
        Some(Self {
            body: self.body,
            router: self.router.around(self.crop.as_ref()?, headings, lanes),
            crop: self.crop.clone(),
            widener: self.widener.clone(),
            widened_seconds: Memo::new(MEMORY),
        })
    }

    fn finished(&self, trip: Course) -> Course {
        if trip.0.is_empty() { trip } else { (&self.body.finished(trip.polyline())).into() }
    }
}
