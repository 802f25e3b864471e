//! Exact lines and arcs to drive, what each is for, and the legs that a plan stores for them.

use geo::{Coord, Line};

use crate::geometry::Vector;
use crate::machine::{Drive, Gear, Pose, Segment};
use crate::plan::rules::SLACK;
use crate::site::Frame;
use crate::{Leg, LegKind};

/// A stored step is at least this long, so that rounding leaves it a heading.
const SHORTEST_STEP: f64 = 2.0 * SLACK;
/// In metres: a move this short is left out.
const NO_MOVE: f64 = 1e-7;

#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub segment: Segment,
    pub kind: LegKind,
    /// The number of the pass that it belongs to.
    pub pass: usize,
}

/// Moves, each from the pose at which the one before ends: a lap, a lane, a transit or a trip.
#[derive(Clone, Debug, Default)]
pub(super) struct Course(pub Vec<Move>);

impl Course {
    pub fn of(segments: impl IntoIterator<Item = Segment>, kind: LegKind) -> Self {
        let moving = segments.into_iter().filter(|segment| segment.length > NO_MOVE);
        Self(moving.map(|segment| Move { segment, kind, pass: 0 }).collect())
    }

    /// It must have a move.
    pub fn start(&self) -> Pose {
        self.0[0].segment.from
    }

    /// It must have a move.
    pub fn end(&self) -> Pose {
        self.0[self.0.len() - 1].segment.end()
    }

    pub fn then(mut self, next: Self) -> Self {
        self.0.extend(next.0);
        self
    }

    pub fn reversed(&self) -> Self {
        let back = |step: &Move| Move { segment: step.segment.reversed(), ..*step };
        Self(self.0.iter().rev().map(back).collect())
    }

    pub fn metres(&self) -> f64 {
        self.0.iter().map(|step| step.segment.length).sum()
    }

    pub fn seconds(&self, drive: Drive) -> f64 {
        drive.seconds_of(self.0.iter().map(|step| (step.segment.gear, drive.seconds(step.segment))))
    }

    pub fn is_lap(&self) -> bool {
        self.0.iter().any(|step| step.kind == LegKind::Lap)
    }

    /// Each move's segment, with the metres from the start to its own.
    fn measured(&self) -> impl Iterator<Item = (f64, Move)> + '_ {
        self.0.iter().scan(0.0, |driven: &mut f64, &step| {
            Some((std::mem::replace(driven, *driven + step.segment.length), step))
        })
    }

    /// The stretch between two distances from its start.
    pub fn part(&self, from: f64, to: f64) -> Self {
        let within = |(start, step): (f64, Move)| {
            let (from, to) = ((from - start).max(0.0), (to - start).min(step.segment.length));
            (to - from > NO_MOVE).then(|| Move { segment: step.segment.part(from, to), ..step })
        };
        Self(self.measured().filter_map(within).collect())
    }

    /// A closed course, from so many metres on and round to there again.
    pub fn begun_at(&self, metres: f64) -> Self {
        self.part(metres, f64::INFINITY).then(self.part(0.0, metres))
    }

    /// Poses no more than `apart` from each other, each after its distance from the start. The
    /// start is one of them, and the end is not.
    pub fn stations(&self, apart: f64) -> impl Iterator<Item = (f64, Pose)> + '_ {
        Segment::stations(self.0.iter().map(|step| step.segment), apart)
    }

    /// The points of each run with the tool on, on chords within `sag` of its moves.
    pub fn working_runs(&self, sag: f64) -> impl Iterator<Item = Vec<Coord>> + '_ {
        let runs = self.0.chunk_by(|a, b| a.kind.is_working() == b.kind.is_working());
        runs.filter(|run| run[0].kind.is_working()).map(move |run| {
            let chords = run.iter().flat_map(|step| step.segment.chords(sag));
            std::iter::once(run[0].segment.from.at).chain(chords.map(|chord| chord.end)).collect()
        })
    }

    /// As a trip from `start`, with chords within `sag` of its arcs. `names` has the area of each pass.
    pub fn legs(&self, start: Coord, sag: f64, frame: Frame, names: &[Option<String>]) -> Vec<Leg> {
        let mut steps: Vec<(Coord, &Move)> = Vec::new();
        for run in self.0.chunk_by(|a, b| a.segment.gear == b.segment.gear) {
            let first = steps.len();
            let mut passed = None;
            for step in run {
                for Line { end, .. } in step.segment.chords(sag) {
                    let last = steps.last().map_or(start, |&(point, _)| point);
                    passed = Some(end).filter(|&end| (end - last).norm() < SHORTEST_STEP);
                    steps.extend(passed.is_none().then_some((end, step)));
                }
            }
            // A run in one gear has to end at its cusp.
            if let Some((last, end)) = steps[first..].last_mut().zip(passed) {
                last.0 = end;
            }
        }
        let (mut legs, mut here) = (Vec::<Leg>::new(), frame.to_position(start));
        for (point, &Move { segment, kind, pass }) in steps {
            let (reverse, point) = (segment.gear == Gear::Reverse, frame.to_position(point));
            let area = kind.is_working().then(|| names[pass].as_ref()).flatten();
            let goes_on = |leg: &&mut Leg| {
                (leg.kind, leg.reverse, leg.area.as_ref()) == (kind, reverse, area)
                    && kind != LegKind::Dock
            };
            match legs.last_mut().filter(goes_on) {
                Some(leg) => leg.points.push(point),
                None => legs.push(Leg {
                    reverse,
                    area: area.cloned(),
                    ..Leg::new(kind, vec![here, point])
                }),
            }
            here = point;
        }
        if legs.is_empty() {
            legs.push(Leg::new(LegKind::Transit, vec![here; 2]));
        }
        legs
    }
}
