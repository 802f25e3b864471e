//! Joins two poses by one curve, and says what a transit costs beyond its time.

use geo::{Coord, Line, MultiPolygon};

use crate::cover::site::motion::steered::turning::TurningSpace;
use crate::geometry::{Clearance, EdgeIndex, Vector, distance_to, skew, toward};
use crate::machine::{Curve, Gear, Pose, Segment};
use crate::sorting::SortByNumber;

/// In radii: no change of gear is made for a shorter drive.
const SHORTEST_RUN: f64 = 0.1;
/// The metres that are added for each metre across the lanes, for each too near an edge, and for
/// each in reverse.
const ACROSS_LANES: f64 = 4.0;
const NEAR_EDGE: f64 = 8.0;
const BACKWARDS: f64 = 0.5;
/// Radians within which a transit runs along the lanes.
const ALONG_LANES: f64 = 0.005;
/// In metres: a wheel this near to a track runs in it.
const ON_TRACK: f64 = 0.25;
/// The most points of one move at which its penalty is measured.
const MOST_SAMPLES: f64 = 16.0;

/// What a transit takes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Price {
    pub seconds: f64,
    /// The seconds with their penalties.
    pub cost: f64,
}

impl std::ops::Add for Price {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { seconds: self.seconds + other.seconds, cost: self.cost + other.cost }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub curve: Curve,
    pub price: Price,
}

pub(crate) struct CurveFinder<'a> {
    pub turning: &'a TurningSpace<'a>,
    /// How much further from the edges transits are to keep.
    pub clearance: f64,
    /// For each direction of lanes, the ground that transits cross only along those.
    striped: Vec<(Option<f64>, Clearance)>,
    tracks: Option<EdgeIndex>,
    wide_berth: Option<Clearance>,
}

impl<'a> CurveFinder<'a> {
    /// For transits that may go anywhere.
    pub fn new(turning: &'a TurningSpace<'a>) -> Self {
        Self { turning, clearance: 0.0, striped: Vec::new(), tracks: None, wide_berth: None }
    }

    /// Transits keep this much further from the edges, where they can.
    pub fn keeping_clear(self, clearance: f64) -> Self {
        let (space, footprint) = (self.turning.space, self.turning.space.machine.footprint);
        let wide_berth = (clearance > 0.0)
            .then(|| footprint.clearance(&space.free, clearance + footprint.sway()));
        Self { clearance, wide_berth, ..self }
    }

    /// They cross each ground only along its heading, and not at all where its lanes are curved.
    pub fn along_stripes(self, striped: impl Iterator<Item = (Option<f64>, MultiPolygon)>) -> Self {
        let striped = striped.map(|(heading, ground)| (heading, Clearance::new(&ground, 0.0)));
        Self { striped: striped.collect(), ..self }
    }

    /// They keep to these tracks.
    pub fn on_tracks(self, tracks: &[Line]) -> Self {
        Self { tracks: Some(EdgeIndex::new(tracks.iter().map(|&line| (line, ())))), ..self }
    }

    /// The cheapest curve between two poses that is clear.
    pub fn clear_curve(&self, from: Pose, to: Pose) -> Option<Curve> {
        Some(self.link((from, to), f64::INFINITY, f64::INFINITY, true).0?.curve)
    }

    /// The cheapest clear curve that costs less than `limit` and turns no more than `most_turn`;
    /// and the seconds of the quickest, were nothing in the way.
    pub(super) fn link(
        &self,
        (from, to): (Pose, Pose),
        limit: f64,
        most_turn: f64,
        may_reverse: bool,
    ) -> (Option<Link>, f64) {
        let TurningSpace { drive, radius, .. } = *self.turning;
        let (mut best, mut quickest) = (None::<Link>, f64::INFINITY);
        let mut try_all = |curves: Vec<Curve>| {
            let timed = curves.into_iter().map(|curve| (curve.seconds(drive), curve));
            let mut timed: Vec<_> = timed
                .inspect(|(seconds, _)| quickest = quickest.min(*seconds))
                .filter(|(seconds, curve)| *seconds < limit && curve.turning() <= most_turn)
                .collect();
            timed.sort_rising(|it| it.0);
            for (seconds, curve) in timed {
                let to_beat = best.map_or(limit, |best| best.price.cost);
                if seconds >= to_beat {
                    break;
                }
                // A move's penalty may rule the curve out before the next move is tested.
                let cost = curve.segments(from, radius).try_fold(seconds, |cost, segment| {
                    let cost = self.turning.clears(segment).then(|| cost + self.penalty(segment));
                    cost.filter(|&cost| cost < to_beat)
                });
                if let Some(cost) = cost {
                    best = Some(Link { curve, price: Price { seconds, cost } });
                }
            }
            best.map_or(limit, |best| best.price.cost)
        };
        let to_beat = try_all(Curve::forward(from, to, radius));
        let least = drive.driving((to.at - from.at).norm()) + 2.0 * drive.shifting();
        if may_reverse && drive.reverses && least < to_beat {
            let mut curves = Curve::reversing(from, to, radius);
            curves.retain(|curve| curve.shortest_run() >= SHORTEST_RUN);
            try_all(curves);
        }
        (best, quickest)
    }

    fn penalty(&self, segment: Segment) -> f64 {
        let backwards = BACKWARDS * f64::from(segment.gear == Gear::Reverse);
        self.turning.drive.driving(backwards * segment.length + self.trespass(segment))
    }

    /// The penalty, in metres, for where a move goes.
    fn trespass(&self, segment: Segment) -> f64 {
        if self.striped.is_empty() && self.tracks.is_none() && self.wide_berth.is_none() {
            return 0.0;
        }
        let is_along = |heading: f64| {
            segment.turn.abs() < ALONG_LANES && skew(heading, segment.from.heading) < ALONG_LANES
        };
        let at = |point: Coord| {
            let mut lanes =
                self.striped.iter().filter(|(_, ground)| ground.contain(point)).peekable();
            let across = lanes.peek().is_some() && !lanes.any(|it| it.0.is_some_and(is_along));
            let track = self.tracks.as_ref().and_then(|tracks| tracks.nearest(point));
            let across = across || track.is_some_and(|(it, ())| distance_to(it, point) > ON_TRACK);
            let near =
                self.wide_berth.as_ref().is_some_and(|edges| !edges.clear(Line::new(point, point)));
            ACROSS_LANES * f64::from(across) + NEAR_EDGE * f64::from(near)
        };
        let apart = if self.tracks.is_some() {
            self.turning.radius / 4.0
        } else {
            2.0 * self.turning.step()
        };
        let count = (segment.length / apart).ceil().min(MOST_SAMPLES);
        let each = segment.length / count;
        let first =
            Segment { length: each / 2.0, turn: segment.turn / count / 2.0, ..segment }.end();
        let step = Segment { from: first, length: each, turn: segment.turn / count, ..segment };
        let (mut middle, mut way, bend) = (first.at, step.end().at - first.at, toward(step.turn));
        let mut shares = 0.0;
        for _ in 0..count as u32 {
            shares += at(middle);
            (middle, way) = (middle + way, way.turned(bend));
        }
        shares * each
    }
}
